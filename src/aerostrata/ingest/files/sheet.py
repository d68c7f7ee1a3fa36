"""What every saved form comes down to: a sheet, read in pieces of bounded size."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import polars as pl

from aerostrata.core.errors import InputError

HEAD_ROWS = 400
# The text of a cell that is added to each row which its workbook shows struck through.
STRUCK = "struck through"

Row = list[str]


class UnrecognisedError(InputError):
    """The sheet holds no traffic that we know of. In a folder or a workbook it is passed over."""


class Block(Protocol):
    """Consecutive rows that fit in memory."""

    def read(
        self, positions: Mapping[str, int], types: Mapping[str, pl.DataType]
    ) -> tuple[pl.DataFrame, int]:
        """The columns at these positions, and how many lines of the file the block spans.

        A further column, `line`, counts from 0 within the block. `types` are hints: a column
        that does not fit its hint comes as text.
        """

    def text(self, lines: Sequence[int]) -> list[str]:
        """These lines as the file has them."""


class Piece(Protocol):
    """A part of a sheet that one thread or worker reads. It is cheap to send."""

    def blocks(self) -> Iterator[Block]: ...


@dataclass(frozen=True)
class Body:
    """The rows under a header. `first_line` counts from 1, as editors and spreadsheets do."""

    pieces: Sequence[Piece]
    first_line: int

    def blocks(self) -> Iterator[Block]:
        return (block for piece in self.pieces for block in piece.blocks())


@dataclass(frozen=True)
class Sheet:
    """One table in a file. `head` is its first rows as text; `body(n)` is all but the first n.

    metadata: a Parquet file's keys and values.
    form: what it was before it became a table, such as "edge list".
    fields: the header of each field whose meaning that form has settled.
    notes: what the user should know of how it was read.
    refusal: why a file of a form that is not read has no rows.
    cover: what another sheet of its workbook says of its clock.
    hidden: its workbook does not show it, and the user has not named it.
    """

    head: list[Row]
    body: Callable[[int], Body]
    metadata: Mapping[str, str] = field(default_factory=dict)
    form: str = ""
    fields: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    refusal: UnrecognisedError | None = None
    cover: str = ""
    hidden: bool = False
