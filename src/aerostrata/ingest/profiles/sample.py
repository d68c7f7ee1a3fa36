"""Rows that stand for a whole table: its first rows, runs from all over, and every word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
import polars as pl

from aerostrata.ingest.files.joined import read_each
from aerostrata.ingest.files.sheet import Block
from aerostrata.ingest.grid.sections import breaks
from aerostrata.ingest.grid.table import PlainTable
from aerostrata.ingest.lexicon.lookup import pattern

ROWS = 30_000
_FIRST_ROWS, _FOOTER_ROWS = 400, 8
# Rows are kept in runs, so that codeshares and the parts of a total stay together.
_RUN = 30
# A column with more values than this is not one of words.
MOST_WORDS = 2_000
_FEW_VALUES = 60
_OUTCOMES = ("cancelled", "cancelled alone", "diverted", "diverted+returned", "not")
MENTIONS = rf"(?i)\b({pattern('status', *_OUTCOMES)})\b"
MENTIONS += rf"|[^\x00-\x7f]({pattern('status', 'cancelled', 'diverted')})|^[^\x00-\x7f]{{2,4}}$"
# It only narrows down the cells to look up. With Unicode's classes it would take 60 ms to compile.
MENTIONS = MENTIONS.replace(r"\w*", ".*").replace(r"[\W_]+", ".+")


@dataclass(frozen=True)
class Sample:
    """`rows` has the cells under "0", "1" and so on. `divided` says that headings stand in them.

    `size` is the number of rows in the table, if they are all in one block.
    """

    rows: pl.DataFrame
    complete: bool = False
    divided: bool = False
    size: int | None = None

    @property
    def footer(self) -> str:
        last = self.rows.tail(_FOOTER_ROWS).select(pl.col(pl.String)).iter_rows()
        lone = [row[0] for row in last if len(row) > 2 and row[0] and not any(row[1:])]
        return " ".join(lone)


def first_rows(table: PlainTable) -> Sample:
    """The rows at hand, which are enough for a layout whose publisher has said what they hold."""
    width = len(table.header) or max(map(len, table.head), default=0)
    columns = list(zip_longest(*table.head))[:width]
    columns += [(None,) * len(table.head)] * (width - len(columns))
    cells = {str(n): column for n, column in enumerate(columns)}
    return Sample(pl.DataFrame(cells, dict.fromkeys(cells, pl.String)))


def whole_tables(tables: Sequence[PlainTable], most: int) -> list[Sample]:
    """A sample of each of several tables that have one header, drawn from all its rows.

    One cancellation on the last line of a large file bears on it as one on the first does.
    """
    positions = {str(n): n for n in range(len(tables[0].header))}
    owners: list[int] = []

    def blocks() -> Iterator[Block]:
        for n, table in enumerate(tables):
            for block in table.body.blocks():
                owners.append(n)
                yield block

    parts: list[list[Sample]] = [[] for _ in tables]
    for number, rows in enumerate(read_each(blocks(), positions, {})):
        table, cells = tables[owners[number]], rows[:, 1:]
        share = max(most // len(table.body.pieces), _FIRST_ROWS)
        part = Sample(
            _thinned(cells, share), cells.height <= share, _is_divided(table, cells), cells.height
        )
        parts[owners[number]].append(part)
    return [own[0] if len(own) == 1 else _stacked(own) for own in parts]


def _stacked(samples: Sequence[Sample]) -> Sample:
    rows = pl.concat((sample.rows for sample in samples), how="vertical_relaxed", rechunk=True)
    return Sample(rows, all(s.complete for s in samples), any(s.divided for s in samples))


def pooled(samples: Sequence[Sample]) -> Sample:
    """One sample of several files that have the same columns."""
    whole = _stacked(samples)
    if len(samples) == 1 or whole.rows.height <= ROWS:
        return whole
    return Sample(_thinned(whole.rows, ROWS))


def _is_divided(table: PlainTable, rows: pl.DataFrame) -> bool:
    """Headings and further headers are rare, so most tables get only a glance at two columns."""
    if table.form or rows.width < 2 or set(rows.dtypes) != {pl.String}:
        return False
    edge = zip(map(rows.to_series, (0, 1)), table.cells, strict=False)
    if not any(cells.has_nulls() or (cells == name).any() for cells, name in edge):
        return False
    return bool(rows.select(pl.all().replace("", None)).select(breaks(table.cells)).item())


def _thinned(rows: pl.DataFrame, most: int) -> pl.DataFrame:
    if rows.height <= most:
        return rows
    starts = np.random.default_rng(0).integers(rows.height - _RUN, size=most // _RUN)
    runs = (starts[:, None] + np.arange(_RUN)).ravel()
    ends = [*range(_FIRST_ROWS), *range(rows.height - _FOOTER_ROWS, rows.height)]
    kept = [pl.Series(np.r_[ends, runs], dtype=pl.UInt32)]
    tried = rows[runs[:: max(len(runs) // MOST_WORDS, 1)]]
    kept += [_first_of_each_word(rows[cells.name]) for cells in tried if _may_hold_words(cells)]
    return rows[pl.concat(kept).unique().sort()]


def worded(cells: pl.Series, letters: int) -> pl.Series:
    """The cells with so many letters in a row, but for the hexadecimal keys of a database."""
    lettered = cells.filter(cells.str.contains(rf"\p{{L}}{{{letters}}}|\p{{Lo}}"))
    return lettered.filter(~lettered.str.contains(r"^[0-9a-fA-F-]{16,}$"))


def _may_hold_words(cells: pl.Series) -> bool:
    if cells.dtype.is_temporal():
        return False
    lettered = cells.dtype == pl.String and len(worded(cells, letters=3)) > 0
    return lettered or cells.n_unique() < _FEW_VALUES


def _first_of_each_word(cells: pl.Series) -> pl.Series:
    """The rows in which a word comes for the first time."""
    places = cells.arg_unique()
    if cells.dtype != pl.String or len(places) <= MOST_WORDS // 4:
        return places if len(places) < MOST_WORDS else places.clear()
    words = cells.gather(places).str.replace_all(r"\d+", "")
    first = words.is_first_distinct()
    return places.filter(first & ((first.cum_sum() < MOST_WORDS) | words.str.contains(MENTIONS)))
