"""Public holidays, the days around them, and the weekend days that are worked in their place."""

import re
import warnings
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from aerostrata.core.arrays import Dates, Flags, Ints
from aerostrata.core.errors import InputError
from aerostrata.core.settings import setting

# A holiday affects travel for about this many days on either side.
REACH_DAYS = 3

_LONGEST_BREAK = 10
_MONDAY, _FRIDAY, _SATURDAY = 0, 4, 5
_NAME_SUFFIX = re.compile(r" \((observed|estimated|observed, estimated)\)")
_BRIDGE = "Day off"


class _DayFeatures(NamedTuple):
    holiday: str
    offset: int
    day_off: bool
    close: bool
    name: str
    weekday: int


@dataclass(frozen=True, repr=False)
class Holidays:
    """The holiday features of some days. `holiday` and `offset` recur from year to year.

    >>> days = np.array(["2021-02-07", "2021-02-11"], "datetime64[D]")
    >>> china = Holidays.of("CN", days)
    >>> china.weekday.tolist(), china.offset.tolist(), str(china.holiday[1])
    ([0, 3], [0, -1], 'Chinese New Year (Spring Festival)')

    Attributes:
        days: Days since 1970-01-01.
        holiday: The holiday that the day belongs to or is near; empty on other days.
        offset: Days from that holiday's first day.
        day_off: Whether the day is itself a public holiday.
        close: Whether it is a public holiday, or the day before or after one.
        names: Such as "Christmas Day" or "the day before Christmas Day"; empty on other days.
        weekday: 0 is Monday. A Saturday that is worked counts as Friday, and a Sunday as Monday.
    """

    days: Ints
    holiday: NDArray[np.str_]
    offset: Ints
    day_off: Flags
    close: Flags
    names: NDArray[np.str_]
    weekday: Ints

    @classmethod
    def of(cls, region: str | None, days: Ints | Dates) -> Self:
        """For the distinct `days`, sorted, in a country (`DE`), a subdivision (`DE-HE`) or None."""
        numbers = np.unique(days).astype(np.int64)
        named, worked = _calendar(region, numbers) if region else ({}, set())
        starts = _holiday_starts(named)
        features = [_day_features(day, named, starts, worked) for day in numbers.tolist()]
        return cls(numbers, *map(np.array, zip(*features, strict=True)))

    def at(self, days: Ints | Dates) -> Self:
        """Some of the days, in the order given."""
        rows = np.searchsorted(self.days, days.astype(np.int64))
        return type(self)(*(column[rows] for column in vars(self).values()))


def has_holidays(country: str) -> bool:
    """Whether the `holidays` library knows this ISO 3166 country code."""
    import holidays

    return len(country) == 2 and hasattr(holidays, country)


def holiday_region(country: str | None, given: str | None = None) -> str | None:
    """The region that the user gave, else the airport's country if its holidays are known."""
    return given or (country if country and has_holidays(country) else None)


def _calendar(region: str, days: Ints) -> tuple[dict[int, str], set[int]]:
    """The names of the days off, and the weekend days that are worked."""
    import holidays

    country, _, part = region.strip().upper().partition("-")
    around = np.concatenate([days - _LONGEST_BREAK, days + _LONGEST_BREAK]).astype("datetime64[D]")
    numbers = np.unique(around.astype("datetime64[Y]")).astype(int) + 1970
    years = [year for year in numbers.tolist() if 1 <= year <= 9999]

    def holidays_of(part: str | None) -> holidays.HolidayBase:
        # Some countries warn of years that their lunar tables lack, and give the other holidays.
        with warnings.catch_warnings(action="ignore"):
            return holidays.country_holidays(country, part, years, language="en_US")

    try:
        official = holidays_of(part or None)
    except NotImplementedError:
        raise InputError(
            f"No public holidays are known for {region!r}.",
            f"Give {setting('holidays')} the ISO 3166 code of a country or a part of one, "
            "such as DE or DE-HE.",
            setting="holidays",
        ) from None
    # Add the holidays of most subdivisions: Switzerland's Easter is cantonal, not national.
    parts = [] if part else [holidays_of(code) for code in official.subdivisions]
    votes = Counter(day for one in parts for day in one)
    majority = {
        day: name for one in parts for day, name in one.items() if 2 * votes[day] > len(parts)
    }
    named = {_number(day): name for day, name in (majority | dict(official)).items()}
    return named, set(map(_number, official.weekend_workdays))


def _number(day: object) -> int:
    return int(np.datetime64(str(day)).astype(int))


def _holiday_starts(named: dict[int, str]) -> dict[int, tuple[str, int]]:
    """For each day off, the holiday that it belongs to and that holiday's first day."""
    titles = {day: _NAME_SUFFIX.sub("", name).split("; ") for day, name in named.items()}
    starts = {}
    for day, own in titles.items():
        span = range(day - _LONGEST_BREAK, day + _LONGEST_BREAK + 1)
        near = [(t, d) for d in span for t in titles.get(d, ()) if not t.startswith(_BRIDGE)]
        lengths = Counter(title for title, _ in near)
        # A bridging day, or one with two names, goes with the longest holiday.
        choices = [title for title in own if title in lengths] or list(lengths) or own
        title = max(choices, key=lambda title: lengths[title])
        proper = [d for t, d in near if t == title]
        on_own_date = [d for d in proper if "observed" not in named[d]]
        starts[day] = title, min(on_own_date or proper or [day])
    return starts


def _day_features(
    day: int, named: dict[int, str], starts: dict[int, tuple[str, int]], worked: set[int]
) -> _DayFeatures:
    weekday = (day + 3) % 7
    if day in worked:
        weekday = _FRIDAY if weekday == _SATURDAY else _MONDAY
    gaps = (gap * side for gap in range(REACH_DAYS + 1) for side in (1, -1))
    gap = next((gap for gap in gaps if day + gap in named), None)
    if gap is None:
        return _DayFeatures("", 0, False, False, "a make-up working day" * (day in worked), weekday)
    holiday, first = starts[day + gap]
    if gap == 0:
        name = holiday if named[day].startswith(_BRIDGE) else named[day]
    else:
        distance = "the day" if abs(gap) == 1 else f"{abs(gap)} days"
        name = f"{distance} {'before' if gap > 0 else 'after'} {holiday}"
        name += ", a make-up working day" * (day in worked)
    return _DayFeatures(holiday, day - first, gap == 0, abs(gap) <= 1, name, weekday)
