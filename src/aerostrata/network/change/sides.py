"""The dates of each side of a comparison: parsing them, and the defaults that the app suggests."""

from datetime import date, timedelta
from typing import TypeAlias

from aerostrata.core.declaration.markers import DataSummary
from aerostrata.core.errors import InputError
from aerostrata.network.source.options import NetworkFilters

DateSpan: TypeAlias = str | date | tuple[date | str | None, date | str | None] | None

_DAY = timedelta(days=1)


def date_limits(dates: DateSpan) -> NetworkFilters:
    """The `start` and `end` of a pair, of "FROM..TO" or of one date. An open end is left out."""
    if isinstance(dates, str) and ".." in dates:
        first, _, last = dates.partition("..")
        dates = first, last
    ends = dates if isinstance(dates, tuple) else (dates, dates)
    if len(ends) != 2:
        raise InputError(f"{dates!r} is not a period.", "Give its first and last date.")
    limits = NetworkFilters()
    if ends[0]:
        limits["start"] = ends[0]
    if ends[1]:
        limits["end"] = ends[1]
    return limits


def second_file(data: DataSummary) -> str | None:
    """With exactly two files, suggest the second. Otherwise the dates are split into halves."""
    return data.files[1] if len(data.files) == 2 else None


def earlier_half(data: DataSummary) -> str | None:
    return f"..{middle - _DAY}" if (middle := _start_of_later_half(data)) else None


def later_half(data: DataSummary) -> str | None:
    return f"{middle}.." if (middle := _start_of_later_half(data)) else None


def _start_of_later_half(data: DataSummary) -> date | None:
    if data.span is None or second_file(data):
        return None
    first, last = data.span
    middle = first + (last - first) // 2 + _DAY
    # Lists such as T-100 have whole months only, so the nearest start of a month is preferred.
    month = (middle + 15 * _DAY).replace(day=1)
    return month if first < month <= last else middle
