"""Find a sheet's header row, and whether a publisher's layout has that header."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from aerostrata.ingest.files.sheet import Row, UnrecognisedError
from aerostrata.ingest.layouts.layout import Layout
from aerostrata.ingest.layouts.publishers import PUBLISHED_LAYOUTS
from aerostrata.ingest.layouts.results import result_named
from aerostrata.ingest.mapping.infer.sample import CLOCK, DATE
from aerostrata.ingest.mapping.layouts import names
from aerostrata.ingest.values.glossary import translations
from aerostrata.ingest.values.words import squeeze, tidy

_TITLE_ROWS = 60
# Titles may give a first and a last date, and that of the export.
_DATED_TITLES = 4
_ASIDE = re.compile(
    "^(utc|gmt|local)|(in)?((utc|gmt)[0-9]*|zulu|z|local(time)?|lt|minutes|mins?|hhmm|(北京|当地)时间?"
    "|(ddmm|mmdd)y+(hhmm)?|y+mmdd(hhmm)?)$"
)


@dataclass(frozen=True)
class Header:
    """`rows` is the number of rows before the data. `layout` is None for a user's own table."""

    cells: Row
    rows: int
    layout: Layout | None = None


def find_header(head: list[Row], named: Collection[str], kind: str = "") -> Header:
    """The row that most names a table's fields. `named` are headers that the user has given."""
    given = set(map(squeeze, named)) - {""}
    best, most, dated = None, (0, 0), 0
    for n, row in enumerate(head[:_TITLE_ROWS]):
        if result := result_named(row):
            raise UnrecognisedError(
                f"this is {result}, which aerostrata wrote. It holds no traffic.",
                "Give the flight files, hourly.csv or routes.csv.",
            )
        cells, found = [cell for cell in map(tidy, row) if cell], most[0] > 1
        data = _is_data(cells)
        dated += data and len(cells) > 1
        if dated > _DATED_TITLES or (found and data and len(cells) > 2):
            break
        if (layout := next(_published(row, kind), None)) and not (found and layout.unnamed):
            return Header([], 0, layout) if layout.unnamed else Header(row, n + 1, layout)
        # A title is a row of one cell, and so is the header of a bare list of times or routes.
        lone = len(cells) == 1 and any(sum(map(bool, below)) > 1 for below in head[n + 1 : n + 4])
        if cells and not lone and not data:
            known = sum(squeeze(cell) in given or names_a_field(cell) for cell in cells)
            merit = (known, 0) if known > 1 else (1, len(row) if any(row[1:]) else 0)
            if best is None or merit > most:
                best, most = n, merit
    if best is None and not any(cell.strip() for row in head for cell in row):
        raise UnrecognisedError("it is empty.", "Give a file with a header and rows.")
    best = best or 0
    if not all(cell.isprintable() or "\n" in cell for cell in map(tidy, head[best])):
        raise UnrecognisedError(
            "it is not a table.", "Give CSV, JSON, Parquet, Excel or SSIM, plain or packed."
        )
    return Header(head[best], best + 1)


def _is_data(cells: list[str]) -> bool:
    """Words such as Departed can pass for headers, and the rows above would be lost as a title."""
    return any(DATE.match(cell) or CLOCK.match(cell) for cell in cells)


def _published(row: Row, kind: str) -> Iterator[Layout]:
    spellings = ",".join(map(squeeze, row)) + "\n=" + " ".join(row).lower()
    for layout in PUBLISHED_LAYOUTS:
        wanted = kind in ("", layout.kind)
        if wanted and layout.marks and re.search(layout.marks, spellings, re.MULTILINE):
            yield layout


@lru_cache(maxsize=1 << 12)
def names_a_field(header: str) -> bool:
    return any(is_named(pattern, header) or is_translated(pattern, header) for pattern in _every())


@cache
def _every() -> tuple[str, ...]:
    tables = (names.LOG, names.COUNTS, names.ROUTES)
    return tuple(dict.fromkeys(p for table in tables for found in table.values() for p in found))


def is_named(pattern: str, header: str, *, exactly: bool = False) -> bool:
    """Whether the header is the pattern, but for asides such as "(UTC)" and "minutes"."""
    return bool(_lines(pattern).search(_spellings(header, exactly)))


def is_translated(pattern: str, header: str) -> bool:
    """Whether the header is the pattern in another language, or with its words in another order."""
    return bool(_lines(pattern).search(_translations(header)))


@cache
def _lines(pattern: str) -> re.Pattern[str]:
    return re.compile(f"^(?=.)(?:{pattern})$", re.MULTILINE)


@lru_cache(maxsize=1 << 12)
def _spellings(header: str, exactly: bool) -> str:
    word = squeeze(header)
    bare = word if exactly else _ASIDE.sub("", word)
    return "\n".join({word, re.sub("(?<=^date)mmddyyyy$", "", bare)})


@lru_cache(maxsize=1 << 12)
def _translations(header: str) -> str:
    return "\n".join(translations(header))
