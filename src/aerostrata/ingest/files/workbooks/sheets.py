"""The sheets of a workbook, as text."""

import re
from dataclasses import replace

import fastexcel
import polars as pl

from aerostrata.core.words import some
from aerostrata.ingest.files.frames import cells_sheet
from aerostrata.ingest.files.sheet import Sheet
from aerostrata.ingest.files.streams import Stream, damage_refused
from aerostrata.ingest.files.workbooks.strays import without_strays
from aerostrata.ingest.files.workbooks.struck import struck_rows, with_marks
from aerostrata.ingest.lexicon.lookup import concepts

_NOTE_LINES = 40


def workbook_sheets(stream: Stream) -> dict[str, Sheet]:
    """The sheets that are not empty, by title."""
    content, strays = without_strays(stream.whole())
    with damage_refused(fastexcel.FastExcelError):
        book = fastexcel.read_excel(content)
        loaded = (
            book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")
            for title in book.sheet_names
        )
        tables = {s.name: (s.to_polars(), s.visible != "visible") for s in loaded if s.width}
    notes = (f"Stray cells far from the table are not read: {some(strays)}.",) if strays else ()
    cover = " ".join(line for cells, _ in tables.values() for line in _on_clocks(cells))
    struck = struck_rows(content)
    return {
        title: replace(
            cells_sheet(with_marks(cells, struck.get(title, ()))),
            notes=notes,
            cover=cover,
            hidden=hidden,
        )
        for title, (cells, hidden) in tables.items()
    }


def _on_clocks(cells: pl.DataFrame) -> list[str]:
    """The lines such as "All times are UTC" on a sheet of notes."""
    if cells.height > _NOTE_LINES or cells.width > 2:
        return []
    lines = (" ".join(filter(None, row)) for row in cells.cast(pl.String).rows())
    return [line for line in lines if _says_all_are_utc(line)]


def _says_all_are_utc(line: str) -> bool:
    """Not "converted from UTC", "UTC+1", "GMT/BST" or "total flight time"."""
    meant = concepts(line)
    other = meant & {"local", "origin", "record", "weather"} or re.search("(?i)[+/]|total", line)
    return meant >= {"total", "time", "utc"} and not other
