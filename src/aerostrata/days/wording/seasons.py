"""Describing a set of dates as a season or as a range of months.

Throughout, `dates` is every date of the span, and `selected` is a mask of those to describe.
"""

import numpy as np

from aerostrata.core.arrays import Dates, Flags, Ints
from aerostrata.core.words import MONTHS, listed
from aerostrata.days.dates import in_iata_summer, months_of, years_of

# Nearer the equator than this, nobody speaks of summer and winter.
_TROPICS = 20
# Each season's name in the northern and in the southern hemisphere, whether it lies in IATA's
# summer (None for either), and its months, from 0 for January.
_SEASONS = (
    ("Summer", "Winter", True, range(12)),
    ("Winter", "Summer", False, range(12)),
    ("Spring", "Autumn", True, (2, 3, 4)),
    ("Autumn", "Spring", None, (8, 9, 10)),
    ("Autumn", "Spring", True, (8, 9)),
    ("High summer", "Midwinter", True, (5, 6, 7)),
    ("High summer", "Midwinter", True, (5, 6, 7, 8)),
    ("Summer", "Winter", True, range(4, 10)),
    ("Early winter", "Early summer", False, (9, 10, 11)),
    ("Late winter", "Late summer", False, (0, 1, 2)),
)
# The Jaccard index that the selected dates must have with a season to take its name.
_MIN_OVERLAP = 0.75
_NEARLY_ALL = 0.9
_MAX_RUNS, _ABOUT_A_YEAR = 2, 400
# A month is named if this share of its days is selected, or it has this share of those selected.
_PART_OF_MONTH, _PART_OF_TYPE = 0.4, 0.12


def nearly_all(selected: Flags) -> bool:
    return bool(selected.mean() >= _NEARLY_ALL)


def season_name(dates: Dates, selected: Flags, latitude: float | None) -> str | None:
    """The name of the season that best matches the selected dates, or None if none matches well."""
    if latitude is None or abs(latitude) < _TROPICS:
        return None
    # A few months of data may hold only part of a season, which must not take the whole season's
    # name. So the span is padded to a year, and each added date counts a quarter.
    padding = np.arange(dates[-1] + 1, dates[0] + 365)
    dates, selected = np.append(dates, padding), np.append(selected, np.zeros(len(padding), bool))
    weights = np.where(np.arange(len(dates)) < len(dates) - len(padding), 1, 0.25)
    summer, months, overlaps = in_iata_summer(dates), months_of(dates), []
    for _, _, in_summer, season_months in _SEASONS:
        season = np.bincount(season_months, minlength=12)[months] > 0
        if in_summer is not None:
            season &= summer == in_summer
        overlaps.append((season & selected).sum() / (weights @ (season | selected)))
    best = int(np.argmax(overlaps))
    north, south, _, _ = _SEASONS[best]
    if overlaps[best] < _MIN_OVERLAP:
        return None
    return south if latitude < 0 else north


def season_in_years(
    dates: Dates, selected: Flags, latitude: float | None
) -> tuple[str, str] | None:
    """In a span of several years: a season that the selected dates fill, and in which years."""
    years = years_of(dates)
    days_per_year = np.bincount(years[selected] - years[0])
    named = years[0] + np.flatnonzero(days_per_year > _PART_OF_TYPE * days_per_year.sum())
    if len(dates) <= _ABOUT_A_YEAR or not len(named):
        return None
    within = (named[0] <= years) & (years <= named[-1])
    season = season_name(dates[within], selected[within], latitude)
    return (season, " to ".join(map(str, np.unique(named[[0, -1]])))) if season else None


def half_year_name(dates: Dates, selected: Flags, latitude: float | None) -> str | None:
    """The word "Summer" or "Winter", if nearly all the selected dates are in one IATA season."""
    summer = in_iata_summer(dates[selected])
    if latitude is None or abs(latitude) < _TROPICS:
        return None
    if not nearly_all(summer) and not nearly_all(~summer):
        return None
    return "Summer" if nearly_all(summer) == (latitude > 0) else "Winter"


def month_words(dates: Dates, selected: Flags) -> str | None:
    """A phrase such as "November to March" or, if it does not recur, "April 2020 to June 2021".

    None if it would take more than two ranges.
    """
    months = months_of(dates)
    filled = _months_to_name(months, selected, 12)
    recurs_yearly = selected[filled[months]].mean() > _MIN_OVERLAP and not filled.all()
    if len(dates) <= _ABOUT_A_YEAR or recurs_yearly:
        turn = int(filled.argmin())
        runs = [(run + turn) % 12 for run in _runs(np.roll(filled, -turn))]
        words = [[MONTHS[run[0]], MONTHS[run[-1]]] for run in sorted(runs, key=lambda r: r[0])]
    else:
        year = int(years_of(dates)[0])
        serial = (years_of(dates) - year) * 12 + months
        runs = _runs(_months_to_name(serial, selected, int(serial[-1]) + 1))
        words = [_month_range(int(run[0]), int(run[-1]), year) for run in runs]
        if len(words) > _MAX_RUNS:
            words = [[str(year + run // 12) for run in (runs[0][0], runs[-1][-1])]]
    if len(words) > _MAX_RUNS:
        return None
    return listed(" to ".join(dict.fromkeys(ends)) for ends in words)


def _months_to_name(of_day: Ints, selected: Flags, count: int) -> Flags:
    """A mask of the months that hold enough selected dates, or else of the one that holds most."""
    type_days, all_days = np.bincount(of_day, selected, count), np.bincount(of_day, minlength=count)
    filled = (type_days > _PART_OF_MONTH * all_days) | (type_days > _PART_OF_TYPE * type_days.sum())
    return np.asarray(filled if filled.any() else np.arange(count) == type_days.argmax())


def _runs(flags: Flags) -> list[Ints]:
    """The positions in each run of consecutive true values."""
    places = np.flatnonzero(flags)
    return np.split(places, 1 + np.flatnonzero(np.diff(places) > 1))


def _month_range(first: int, last: int, year: int) -> list[str]:
    """The words for both ends of a range of months, which are numbered from January of `year`."""
    years = year + first // 12, year + last // 12
    if first % 12 == 0 and last % 12 == 11:
        return list(map(str, years))
    end = f"{MONTHS[last % 12]} {years[1]}"
    start = MONTHS[first % 12]
    if years[0] != years[1]:
        start += f" {years[0]}"
    return [end] if first == last else [start, end]
