"""The kinds of value that a column can hold, and the kind of one cell of text."""

import re
from enum import Enum, auto
from functools import lru_cache

from aerostrata.ingest.lexicon.lookup import pattern
from aerostrata.ingest.values.dates import is_date, month_number, year_first, yearless
from aerostrata.ingest.values.numbers import DURATION, ON_TIME
from aerostrata.ingest.values.stamps import date_and_clock
from aerostrata.ingest.values.words import airport_code, stops_of
from aerostrata.reference.aircraft import aircraft_type


class Values(Enum):
    """A column may be of several kinds: 915 and 1045 are counts, and could be clocks."""

    BLANK = auto()
    ANY = auto()
    TEXT = auto()
    NUMBERS = auto()
    COUNTS = auto()  # whole numbers from 0 up, which do not merely number the rows
    SMALL_NUMBERS = auto()  # below 60, as hours, days and months are
    ROW_NUMBERS = auto()
    DATES = auto()
    DAY_NUMBERS = auto()  # a spreadsheet's, or such as 240513
    YEARLESS = auto()  # dates with no year, whether or not they have a time
    YEARLESS_DATES = auto()
    MONTHS = auto()
    PERIODS = auto()
    STAMPS = auto()  # a date and a time
    CLOCKS = auto()
    CLOCK_NUMBERS = auto()  # such as 915, a part of a day, or minutes since midnight
    GARBLED_CLOCKS = auto()  # text with something like a clock, which cannot be read
    DURATIONS = auto()  # such as +12 min, or 0:12, which is a clock too
    WEEKDAYS = auto()  # several in one cell, as 1.3.5..
    WEEKDAY = auto()  # any that could be weekdays, such as 7 or 135
    FREQUENCIES = auto()  # in words, as 3x weekly
    AIRPORTS = auto()
    CODES = auto()  # three or four capitals, which may be airports
    NAMES = auto()
    ROUTES = auto()
    FLIGHTS = auto()
    REGISTRATIONS = auto()
    AIRCRAFT = auto()
    LISTS = auto()  # several times in one cell
    FLAGS = auto()  # a yes or a no
    DIRECTIONS = auto()
    DIRECTION_LETTERS = auto()
    FEW_WORDS = auto()
    STATUSES = auto()
    ROLES = auto()  # operating or marketing
    SERVICE_TYPES = auto()  # IATA's letters, of which most are J
    MODES = auto()  # trains or buses among aircraft
    UTC = auto()


WRITTEN_TIMES = (Values.STAMPS, Values.CLOCKS)

_NUMBER = re.compile(r"[-+]?[\d\s.,'’]*\d[\d\s.,]*(e[-+]?\d+)?", re.IGNORECASE)
_MONTH = re.compile(
    r"(19|20)\d\d(?:[-/. ]|-?M|年)?(0[1-9]|1[0-2])月?|(19|20)\d\d[-/年][1-9]月?"
    r"|(0?[1-9]|1[0-2])[-/.](19|20)\d\d|(19|20)\d\d[- ]?Q[1-4]|Q[1-4][- ]?(19|20)\d\d"
)
_NAMED_MONTH = re.compile(r"(?:\d{4}[-/ ])?([^\W\d]{3,9})\.?(?:[-/ ']+(?:\d\d){1,2})?")
_SPAN = re.compile(
    rf"(.{{5,}}?)(?:\s+(?:[-–/]|{pattern('clock', 'to')})\s+|\s*(?:[–~至]|\.\.)\s*"
    r"|(?<=\d{4}-\d\d-\d\d)/"
    r"|(?<=\d[A-Z]{3})-|(?<=\w{7})-|(?<=\d[A-Z]{3}\d\d)\s*)(.{5,})"
)
OPEN_END = re.compile(rf"(?i){pattern('cell', 'open')}|.*(9999|2099|2999).*")
_DURATION = f"{ON_TIME}|{DURATION}"
_CLOCK_WITHIN = re.compile(r"(?<![\d:+-])\d\d?:[0-5]\d(?!\d)")
_FLIGHT = re.compile(r"([A-Z]{2,3}|[A-Z]\d|\d[A-Z])[ -]?\d{1,4}[A-Z]{0,2}")
_REGISTRATION = re.compile(r"[A-Z\d]{1,2}-[A-Z]{3,4}|N\d{2,5}[A-Z]{0,2}|B-?\d{4}")
_CODE = re.compile(r"[A-Z]{3,4}")
# A database's key may start as the name of an aircraft type does.
_KEY = re.compile(r"\w{13,}")


def period_in(text: str) -> tuple[str, str] | None:
    """The two dates in `03JUN24-30JUN24` or `2024-06-03 to 2024-06-30`."""
    parts = _SPAN.fullmatch(text) if len(text) < 50 else None
    dated = parts and all(
        is_date(d) or yearless(d) or OPEN_END.fullmatch(d) for d in parts.groups()
    )
    return (parts[1], parts[2]) if parts and dated else None


@lru_cache(maxsize=1 << 14)
def kinds_of(text: str) -> frozenset[Values]:
    if _NUMBER.fullmatch(text) and not re.search(r"\d\.\d\d?\.\d", text):
        digits = re.sub(r"\.0+$", "", text)
        found = {Values.DATES: year_first(digits), Values.MONTHS: _MONTH.fullmatch(digits)}
        return frozenset({Values.NUMBERS, *(kind for kind in found if found[kind] is not None)})
    lasting = [Values.DURATIONS] if re.match(_DURATION, text) else []
    return frozenset({Values.TEXT, *lasting, *(_of_times(text) or _of_words(text))})


def _of_times(text: str) -> set[Values]:
    dated, clock = date_and_clock(text)
    if dated:
        return {Values.STAMPS if clock is not None else Values.DATES}
    if clock is not None and not _FLIGHT.fullmatch(text):
        return {Values.CLOCKS}
    if period_in(text):
        return {Values.PERIODS}
    if (parts := yearless(text)) and date_and_clock("".join(parts))[1] is not None:
        return {Values.YEARLESS, Values.STAMPS}
    named = _NAMED_MONTH.fullmatch(text)
    found = {
        Values.MONTHS: _MONTH.fullmatch(text) or (named and month_number(named[1])),
        Values.YEARLESS: parts,
        Values.YEARLESS_DATES: parts,
        Values.LISTS: len(_CLOCK_WITHIN.findall(text)) > 2,
        Values.GARBLED_CLOCKS: len(text) < 30 and re.search(r"\d:\d\d", text),
    }
    # MAR and DEC are airports too.
    return {kind for kind in found if found[kind]} if re.search(r"\d", text) else set()


def _of_words(text: str) -> set[Values]:
    code, stops = airport_code(text) or "", stops_of(text)
    is_route = len(stops) > 1 and all(
        _CODE.fullmatch(c := airport_code(s) or "") and c in s for s in stops
    )
    aircraft = not _KEY.fullmatch(text) and aircraft_type(text)
    found = {
        Values.CODES: _CODE.fullmatch(code) and (code in text or text.islower()) and not is_route,
        Values.ROUTES: is_route,
        Values.AIRCRAFT: aircraft,
        Values.REGISTRATIONS: _REGISTRATION.fullmatch(text) and not aircraft,
        Values.FLIGHTS: _FLIGHT.fullmatch(text) and not aircraft,
        Values.NAMES: re.search(r"[^\W\d_]{2}|[^\x00-\x7f]", text) and not _FLIGHT.fullmatch(text),
        Values.MONTHS: _NAMED_MONTH.fullmatch(text) and month_number(text),
    }
    return {kind for kind in found if found[kind]}
