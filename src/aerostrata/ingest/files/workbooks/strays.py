"""Cells far from a sheet's table, which would make it too large to hold."""

import io
import re
import zipfile
from typing import IO

import polars as pl

from aerostrata.core.errors import InputError
from aerostrata.ingest import limits
from aerostrata.ingest.files.streams import damage_refused

_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')
_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)>.*?</c>', re.DOTALL)
# A cell is stray beyond so many empty rows or columns, if there are only a few.
_GAPS = {"row": 1000, "column": 100}
_MOST_STRAYS = 20
_CHUNK_BYTES = 1 << 22


def without_strays(content: bytes) -> tuple[bytes, list[str]]:
    """The reader would hold every empty cell up to a stray one: 17 billion, at worst."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return content, []
    with damage_refused(), zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = archive.namelist()
        trimmed = {name: _trimmed(archive.read(name)) for name in names if _is_vast(archive, name)}
        strays = [cell for _, cells in trimmed.values() for cell in cells]
        if not strays:
            return content, []
        with zipfile.ZipFile(saved := io.BytesIO(), "w") as copy:
            for name in names:
                copy.writestr(name, trimmed[name][0] if name in trimmed else archive.read(name))
    return saved.getvalue(), strays


def _is_vast(archive: zipfile.ZipFile, name: str) -> bool:
    """Whether the part is a sheet that spans many more cells than it could fill.

    A sheet that could fill its span has no strays to cut, and is held to the limit as it stands.
    """
    if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
        return False
    with archive.open(name) as part:
        stated = _DIMENSION.search(part.read(4096))
        part.seek(0)
        column, row = stated.groups() if stated else _last_cell(part)
    if (span := _column(column) * int(row)) > archive.getinfo(name).file_size:
        return True
    _check_span(span, column + row)
    return False


def _last_cell(sheet: IO[bytes]) -> tuple[bytes, bytes]:
    """The last column and row of a sheet that does not state them, as streaming writers do not."""
    columns, rows, rest = {b"A"}, [b"1"], b""
    while chunk := sheet.read(_CHUNK_BYTES):
        text = rest + chunk
        columns.update(re.findall(rb'<c r="([A-Z]{1,3})', text))
        rows = [max(rows + re.findall(rb'<row r="(\d{1,7})"', text), key=int)]
        rest = text[-32:]
    return max(columns, key=_column), rows[0]


def _check_span(cells: int, last: bytes) -> None:
    if cells > limits.WORKBOOK_CELLS:
        raise InputError(
            f"a sheet spans over {limits.WORKBOOK_CELLS:,} cells, which is the limit: its last is "
            f"{last.decode()}.",
            "Delete the cells that lie far from the table, or save it as CSV.",
        )


def _column(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**n for n, letter in enumerate(reversed(letters)))


def _trimmed(sheet: bytes) -> tuple[bytes, list[str]]:
    """A sheet's XML without its stray cells, and their names."""
    places = _CELL.findall(sheet)
    if not places:
        return sheet, []
    numbers = {letters: _column(letters) for letters in {letters for letters, _ in places}}
    cells = pl.DataFrame(
        {"column": [numbers[c] for c, _ in places], "row": [int(row) for _, row in places]}
    )
    beyond = (
        pl.col(axis) >= pl.col(axis).sort().filter(pl.col(axis).sort().diff() > gap).min()
        for axis, gap in _GAPS.items()
    )
    far = cells.select(pl.any_horizontal(beyond).fill_null(False)).to_series()
    strays = {places[n] for n in far.arg_true()} if far.sum() <= _MOST_STRAYS else set()
    columns, rows = (cells.filter(~far) if strays else cells).max().row(0)
    _check_span(columns * rows, b"".join(places[-1]))
    kept = _CELL.sub(lambda cell: b"" if cell.groups() in strays else cell[0], sheet)
    return kept, sorted(b"".join(place).decode() for place in strays)
