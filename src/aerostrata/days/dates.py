"""Weekdays, months, timetable seasons and holidays of arrays of dates."""

from functools import lru_cache

import numpy as np

from aerostrata.core.arrays import Dates, Flags, Ints
from aerostrata.reference.holidays import Holidays

WEEK = 7
SUNDAY = 6
_MARCH, _OCTOBER = 2, 9


def weekdays_of(dates: Dates) -> Ints:
    """Each date's weekday, from 0 for Monday to 6 for Sunday."""
    return (dates.astype(np.int64) + 3) % WEEK


def weeks_of(dates: Dates) -> Ints:
    """Each date's week, from Monday to Sunday, as a serial number."""
    return (dates.astype(np.int64) + 3) // WEEK


def months_of(dates: Dates) -> Ints:
    """Each date's month, from 0 for January to 11 for December."""
    return dates.astype("datetime64[M]").astype(np.int64) % 12


def years_of(dates: Dates) -> Ints:
    return dates.astype("datetime64[Y]").astype(np.int64) + 1970


def season_changes(years: Ints) -> Dates:
    """The first days of IATA's summer and winter seasons, shape (years, 2).

    They are the last Sundays of March and October, all over the world.
    """
    after = (years[:, None] - 1970) * 12 + [_MARCH + 1, _OCTOBER + 1]
    last = after.astype("datetime64[M]").astype("datetime64[D]") - 1
    return np.asarray(last - (weekdays_of(last) - SUNDAY) % WEEK)


def in_iata_summer(dates: Dates) -> Flags:
    start, end = season_changes(years_of(dates)).T
    return np.asarray((start <= dates) & (dates < end))


def holidays_on(region: str | None, dates: Dates) -> Holidays:
    """The public holidays at or near `dates`, which must be ascending and not empty.

    Whole years are cached, so that all the airports of a country share one look-up.
    """
    first, last = years_of(dates[[0, -1]]).tolist()
    # Always take two years or more: a year's data often runs a day into the next, and it should hit
    # the same cache entry as data that does not.
    return _holidays_in(region, first, max(last, first + 1)).at(dates)


@lru_cache(maxsize=64)
def _holidays_in(region: str | None, first: int, last: int) -> Holidays:
    start, stop = (
        (np.array([first, last + 1]) - 1970).astype("datetime64[Y]").astype("datetime64[D]")
    )
    return Holidays.of(region, np.arange(start, stop))


def add_years(dates: Dates, years: int | Ints) -> Dates:
    """The same day and month, `years` later. 29 February may become 1 March."""
    months = dates.astype("datetime64[M]")
    return np.asarray((months + 12 * years).astype(dates.dtype) + (dates - months))
