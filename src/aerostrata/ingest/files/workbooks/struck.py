"""Rows that are struck through, as people mark a flight that is cancelled, or one that is done."""

import io
import re
import zipfile
from collections.abc import Collection, Iterator
from xml.etree import ElementTree

import polars as pl

from aerostrata.ingest.files.sheet import STRUCK
from aerostrata.ingest.files.streams import damage_refused

_STYLES = "xl/styles.xml"
_ROW = re.compile(rb'<row r="(\d+)"[^>]*(?<!/)>(.*?)</row>', re.DOTALL)
_FILLED_CELL = re.compile(rb'<c (?:[^>]*?\bs="(\d+)")?[^>]*(?<!/)>')


def struck_rows(content: bytes) -> dict[str, list[int]]:
    """By each sheet's title, the rows in which most cells are struck through, counted from 1."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return {}
    with damage_refused(ElementTree.ParseError), zipfile.ZipFile(io.BytesIO(content)) as archive:
        if _STYLES not in archive.namelist() or not (styles := _struck_styles(archive)):
            return {}
        return {title: [*_rows(archive.read(part), styles)] for title, part in _parts(archive)}


def with_marks(cells: pl.DataFrame, rows: Collection[int]) -> pl.DataFrame:
    """With a last column that says so, which the checks then ask about."""
    struck = pl.int_range(1, pl.len() + 1).is_in(rows)
    return cells.with_columns(struck=pl.when(struck).then(pl.lit(STRUCK))) if rows else cells


def _elements(archive: zipfile.ZipFile, part: str, path: str) -> list[ElementTree.Element]:
    return ElementTree.fromstring(archive.read(part)).findall(path)


def _struck_styles(archive: zipfile.ZipFile) -> set[bytes]:
    fonts = {
        str(n)
        for n, font in enumerate(_elements(archive, _STYLES, "{*}fonts/{*}font"))
        if any(line.get("val") not in ("0", "false") for line in font.findall("{*}strike"))
    }
    styles = _elements(archive, _STYLES, "{*}cellXfs/{*}xf") if fonts else []
    return {b"%d" % n for n, style in enumerate(styles) if style.get("fontId") in fonts}


def _parts(archive: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    """Each sheet's title, and its name in the archive."""
    links = _elements(archive, "xl/_rels/workbook.xml.rels", "*")
    parts = {link.get("Id"): link.attrib["Target"].removeprefix("/xl/") for link in links}
    for sheet in _elements(archive, "xl/workbook.xml", "{*}sheets/{*}sheet"):
        ids = (value for key, value in sheet.items() if key.endswith("}id") and value in parts)
        yield from ((sheet.attrib["name"], f"xl/{parts[key]}") for key in ids)


def _rows(sheet: bytes, styles: set[bytes]) -> Iterator[int]:
    for row in _ROW.finditer(sheet):
        cells = _FILLED_CELL.findall(row[2])
        if len(cells) > 1 and sum(style in styles for style in cells) * 2 > len(cells):
            yield int(row[1])
