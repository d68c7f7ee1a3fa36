"""Cells as text: airport codes, routes, flight numbers and flags."""

import re
import unicodedata
import zlib
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import Any

import polars as pl

from aerostrata.ingest.lexicon.meanings import word_in, yes_or_no
from aerostrata.ingest.values.series import distinct

_NO_VALUE = {"", "\\N", "-", "--", "—", "?", "N/A", "#N/A", "NULL", "NONE", "UNKNOWN"}
_NO_AIRPORT = _NO_VALUE | {"ZZZZ", "AFIL", "***", "[]", "['']"}
_NO_NAME = _NO_VALUE | {"NA", "NAN", "0"}

# Delhi (DEL), Oslo (OSL/ENGM), DEL., Rome/FCO, 北京PEK, ['DEL'], (DEL) Delhi, DEL - Delhi.
_CODE_IN_NAME = re.compile(
    r".*[(\[] ?([A-Z]{3,4})(?: ?/ ?[A-Z]{3,4})? ?[)\]]|([A-Z]{3,4})[.*]"
    r"|.*(?:[a-z]/|[a-z] - |\) |[\u3400-\u9fff] ?)([A-Z]{3})|(?:\{.*)?\[['\"]([A-Z]{3,4})['\"]\].*"
    r"|\(([A-Z]{3,4})\) .+|([A-Z]{3})(?: - |: | \()[A-Z][a-z].+"
)
_BOTH_WAYS = re.compile(r"(?i)(.+) \(?(?:v[./]? ?v\.?|vice versa)\)?")
_EXPONENT = re.compile(r"[0-9](\.[0-9]+)?[eE]\+0?[0-9]")


def tidy(value: Any) -> str:
    """A cell without padding, a spreadsheet's wrappers around text, or its exponent form."""
    text = unicodedata.normalize("NFKC", str(value)).replace("\0", "").strip()
    if text.startswith(("'", '="', '"')):
        text = re.sub(r"""^'(.*)'$|^'(?=[=+\-@\d])|^=?"(.*)"$""", r"\1\2", text).strip()
    return f"{float(text):.15g}" if _EXPONENT.fullmatch(text) else text


def squeeze(header: str) -> str:
    """A header without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", header).lower()))


def each(cells: pl.Series, read: Callable[[str], Any], dtype: Any) -> pl.Series:
    """Read each distinct value once: a million rows hold a few hundred codes or dates."""
    values, position = distinct(cells)
    return pl.Series([read(tidy(value)) for value in values], dtype=dtype).gather(position)


def says_yes(cells: pl.Series) -> pl.Series:
    if cells.dtype.is_numeric() or cells.dtype == pl.Boolean:
        return (cells.cast(pl.Float32) > 0).fill_null(False)
    return each(cells, lambda text: yes_or_no(word_in(text)) == "yes", pl.Boolean).fill_null(False)


@lru_cache(maxsize=1 << 15)
def airport_code(cell: str) -> str | None:
    """The code in a cell such as `pek` or `Beijing (PEK)`. Any other name stays as typed."""
    text = tidy(cell)
    if inside := _CODE_IN_NAME.fullmatch(text):
        return next(filter(None, inside.groups()))
    if text.upper() in _NO_AIRPORT:
        return None
    return text.upper() if len(text) <= 4 else text


def stops_of(route: str) -> list[str]:
    """The airports in `PEK-XIY-URC`, `AMS to LIS` or `MUC HAM`. `v.v.` adds the way back."""
    if there := _BOTH_WAYS.fullmatch(route):
        stops = stops_of(there[1])
        return [*stops, *stops[-2::-1]]
    stops = [stop for stop in re.split(r"\s*(?:[-–—=/:→>－]+| to )\s*", route) if stop]
    spaced = len(stops) == 1 and re.fullmatch(r"\w{3,4}(\s+\w{3,4})*\s*", route)
    return route.split() if spaced else stops


def listed_codes(cell: str) -> list[str]:
    """The airports of a cell that has several codes and nothing else.

    >>> listed_codes("AMM, BKK"), listed_codes("['CGK', 'KUL']"), listed_codes("SAN JOSE")
    (['AMM', 'BKK'], ['CGK', 'KUL'], [])
    """
    inner = re.search(r"\[(.*?)\]", cell)
    codes = [code.strip(" '\"") for code in re.split(r"[,;/|>-]", inner[1] if inner else cell)]
    return codes if codes[1:] and all(re.fullmatch("[A-Z]{3,4}", code) for code in codes) else []


def stops_around(route: str, home: str | None) -> tuple[str | None, str | None] | None:
    """The stops before and after `home` in a route, if it calls there.

    >>> stops_around("UIO-NLU-LAX", "NLU"), stops_around("NLU-LAX-NLU", "NLU")
    (('UIO', 'LAX'), ('LAX', 'LAX'))
    """
    stops = [airport_code(stop) for stop in stops_of(route)]
    before = (one for one, other in pairwise(stops) if other == home)
    after = (one for one, other in pairwise(reversed(stops)) if other == home)
    return (next(before, None), next(after, None)) if home and home in stops else None


def name(text: str) -> str | None:
    """An airline, a flight number or a registration, in capitals and with no spaces."""
    text = re.sub(r"[.,]0+$|[\s*]", "", text.upper())
    return None if text in _NO_NAME else text


@lru_cache(maxsize=1 << 16)
def flight_parts(text: str) -> tuple[str | None, str | None]:
    """The airline and the number in `LH 0400` or `400`. Other call signs are all number."""
    whole = name(text)
    parts = re.fullmatch(r"([A-Z]{2,3}|[A-Z]\d|\d[A-Z](?=\d))?-?0*(\d{1,7}[A-Z]{0,2})", whole or "")
    return (parts[1], name(parts[2])) if parts else (None, whole)


def digest(text: str | None) -> int | None:
    """A number that stands for a name. A plain number stands for itself."""
    if text is None:
        return None
    return int(text) if text.isascii() and text.isdigit() and len(text) < 8 else _checksum(text)


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
