"""A table's rows with further columns, which are computed as each piece is read."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl

from aerostrata.ingest.files.sheet import Block, Body, Piece

# It takes `line` and the cells, under "0", "1" and so on, and may add columns and repeat rows.
Step = Callable[[pl.DataFrame], pl.DataFrame]


@dataclass(frozen=True)
class Computation:
    """The `added` columns that the `steps` make come after the table's own `width`."""

    width: int
    steps: Sequence[Step]
    added: Sequence[str] = ()

    def __call__(self, cells: pl.DataFrame) -> pl.DataFrame:
        for step in self.steps:
            cells = step(cells)
        return cells

    def on(self, body: Body) -> Body:
        return replace(body, pieces=[_ComputedPiece(piece, self) for piece in body.pieces])


@dataclass(frozen=True)
class _ComputedPiece:
    piece: Piece
    computation: Computation

    def blocks(self) -> Iterator[Block]:
        return (_ComputedBlock(block, self.computation) for block in self.piece.blocks())


@dataclass(frozen=True)
class _ComputedBlock:
    block: Block
    computation: Computation

    def read(
        self, positions: Mapping[str, int], types: Mapping[str, pl.DataType]
    ) -> tuple[pl.DataFrame, int]:
        own = {str(n): n for n in range(self.computation.width)}
        cells, lines = self.block.read(own, {})
        names = [*own, *self.computation.added]
        wanted = {
            field: pl.col(names[p]) if p < len(names) else pl.lit(None, pl.String)
            for field, p in positions.items()
        }
        return self.computation(cells).select("line", **wanted), lines

    def text(self, lines: Sequence[int]) -> list[str]:
        return self.block.text(lines)
