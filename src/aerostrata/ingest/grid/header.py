"""The one header finder: titles, then a header of one or several rows, then the data."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from aerostrata.ingest.files.sheet import Row, UnrecognisedError
from aerostrata.ingest.layouts.layout import Layout
from aerostrata.ingest.layouts.publishers import PUBLISHED_LAYOUTS
from aerostrata.ingest.layouts.results import result_table
from aerostrata.ingest.lexicon.lookup import senses
from aerostrata.ingest.values.stamps import date_and_clock
from aerostrata.ingest.values.words import squeeze, tidy

_TITLE_ROWS = 60
_ROWS_COMPARED = 10
_LOWER_ROWS = 2
# A title fills less than this share of the table's width.
_WIDE = 0.6
_FIGURE = re.compile(r"[-+(]?\d")
FLIGHT = re.compile(r"[A-Z\d][A-Z]{1,2} ?\d{2,4}|[A-Z]\d ?\d{2,4}")


@dataclass(frozen=True)
class Header:
    """`rows` is the number of rows before the data. `layout` is None for a user's own table.

    `above` has a label for each column where the row over the header groups the columns.
    """

    titles: list[Row]
    cells: Row
    rows: int
    layout: Layout | None = None
    above: Row | None = None


def find_header(head: list[Row], named: Collection[str] = (), kind: str = "") -> Header:
    """`named` are headers that the user has given, and `kind` is what their mapping holds."""
    top = [[tidy(cell) for cell in row] for row in head[: _TITLE_ROWS + _ROWS_COMPARED]]
    if not any(map(any, top)):
        raise UnrecognisedError("it is empty.", "Give a file with a header and rows.")
    at = 0 if _publisher(head[0], kind) else _header_row(top, set(map(squeeze, named)))
    for n in range(at + 1):
        if (result := result_table(head[n])) and not result.holds_traffic:
            raise UnrecognisedError(
                f"this is a table of results ({result.name}), in a form that aerostrata writes. "
                "It holds no traffic.",
                "Give the flight files, hourly.csv or routes.csv.",
            )
        if layout := _publisher(head[n], kind):
            cells, rows = ([], 0) if layout.unnamed else (head[n], n + 1)
            return Header(top[:n], cells, rows, layout)
    if not all(cell.replace("\t", " ").isprintable() or "\n" in cell for cell in top[at]):
        raise UnrecognisedError(
            "it is not a table.", "Give CSV, JSON, Parquet, Excel or SSIM, plain or packed."
        )
    width = max(map(len, head[at:]))
    if _is_data(top[at], top[at + 1 :]):
        return Header(top[:at], [""] * max(map(len, top[at:])), at)
    while at and _is_lower_row(top, at) and _filled(top[at - 1]) > 1:
        at -= 1
    last = at
    while last < at + _LOWER_ROWS and _is_lower_row(top, last + 1):
        last += 1
    if last == at and not _repeats(top[at]):
        return Header(top[:at], top[at], at + 1)
    return _of_several_rows([[*row, *[""] * (width - len(row))] for row in top[: last + 1]], at)


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _header_row(top: list[Row], named: set[str]) -> int:
    """The row with most known headers before the data starts, else the first wide row."""
    filled = [0 if _is_caption("".join(row[:1])) else _filled(row) for row in top]
    wide = [n for n, count in enumerate(filled) if count >= max(_WIDE * max(filled), 1)]
    first = next(iter(wide), 0)
    data = next((n for n in wide if _is_data(top[n], top[n + 1 :])), first + 1)

    def known(n: int) -> int:
        return sum(squeeze(c) in named or _is_known(c) for c in top[n] if c and filled[n] > 1)

    rows = range(min(max(data, first + 1), len(top)))
    best = max((n for n in rows if n >= first or filled[n] > 2), key=known)
    return best if known(best) > max(known(first), 1) else first


def _is_caption(cell: str) -> bool:
    """A comment, or a setting such as `Year: 2011`. NumPy and pandas write headers so too."""
    return bool(
        re.match(r"(?!Unnamed)[^\d:]+: \S", cell) or (re.match("#.", cell) and not _is_known(cell))
    )


def _is_known(cell: str) -> bool:
    return any(meant and not unknown for meant, unknown in senses(cell))


def _columns_of_figures(rows: list[Row]) -> set[int]:
    rows = [row for row in rows if _filled(row) > 1][:_ROWS_COMPARED] or rows[:_ROWS_COMPARED]
    columns = {p for row in rows for p, cell in enumerate(row) if cell}
    cells = {p: [row[p] for row in rows if p < len(row) and row[p]] for p in columns}
    return {p for p in columns if sum(map(_is_figure, cells[p])) * 2 > len(cells[p])}


def _is_figure(cell: str) -> bool:
    return bool(_FIGURE.match(cell)) or date_and_clock(cell)[0]


def _is_data(row: Row, below: list[Row]) -> bool:
    """Whether a row has a time, a flight or a word of the rows below, and heads no figures."""
    has_values = any(date_and_clock(cell)[0] or re.search(r"\d:[0-5]\d", cell) for cell in row)
    if below and not any(map(_is_known, row)):
        for p, cell in enumerate(row):
            under = ["".join(cells[p : p + 1]) for cells in below if cells != row]
            has_values |= all(map(FLIGHT.fullmatch, [cell, *under[:3]]))
            has_values |= cell.isalpha() and cell in under
    worded = [p for p in _columns_of_figures(below) if p < len(row) and _is_known(row[p])]
    # Dates over columns of plain counts are a header, and the table is laid out across.
    dates = [p for p, cell in enumerate(row) if date_and_clock(cell)[0]]
    under = [cells[p] for cells in below[:_ROWS_COMPARED] for p in dates if p < len(cells)]
    across = len(dates) > 1 and any(under) and all(len(cell) < 6 for cell in under)
    return has_values and not worded and not across


def _is_lower_row(top: list[Row], n: int) -> bool:
    """Whether a row continues the header: it has only words, mostly over columns of figures."""
    if n >= len(top) - 1 or any(map(_is_figure, top[n])):
        return False
    filled = {p for p, cell in enumerate(top[n]) if cell}
    continues = not top[n][0] or _repeats(top[n]) if filled else False
    over_figures = len(filled & _columns_of_figures(top[n + 1 :]))
    return continues and len(filled) > 1 and over_figures * 2 >= len(filled)


def _repeats(row: Row) -> bool:
    return len(set(filter(None, row))) < _filled(row)


def _of_several_rows(rows: list[Row], at: int) -> Header:
    """Join the rows of a header. Where labels repeat, a merged row above tells them apart."""
    titles, own = rows[:at], rows[at:]
    over = next((n for n in reversed(range(at)) if any(rows[n])), None)
    if over is not None and any(rows[over][1:]) and _repeats(own[0]):
        titles, own = rows[:over], [rows[over], *own]
    if len(own) == 1:
        return Header(titles, own[0], len(rows))
    above = list(own[0])
    for p in range(1, len(above)):
        above[p] = above[p] or above[p - 1]
    lower = [" ".join(filter(None, column)) for column in zip(*own[1:], strict=True)]
    # A label with nothing under it heads its own column alone.
    cells = [low or alone for low, alone in zip(lower, own[0], strict=True)]
    above = [label if low else "" for label, low in zip(above, lower, strict=True)]
    return Header(titles, cells, len(rows), above=above)


def _publisher(row: Row, kind: str) -> Layout | None:
    spellings = ",".join(map(squeeze, row)) + "\n=" + " ".join(row).lower()
    wanted = (layout for layout in PUBLISHED_LAYOUTS if kind in ("", layout.kind))
    return next((w for w in wanted if w.marks and re.search(w.marks, spellings, re.M)), None)


def labels(header: Row, width: int = 0) -> list[str]:
    """The headers, with the column's number added to one that is blank or repeated."""
    found: list[str] = []
    # A header that is wrapped in its cell could not be typed in an option.
    cells = [re.sub(r"\s*\n\s*", " ", tidy(cell)) for cell in header]
    for n, cell in enumerate([*cells, *[""] * (width - len(header))], 1):
        found.append(f"{cell} (column {n})" if cell in found else cell or f"column {n}")
    return found
