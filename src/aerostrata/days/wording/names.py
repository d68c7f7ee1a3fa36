"""A plain name for each type: its season and weekdays, or how busy it is and at what hours."""

from collections import Counter

import numpy as np

from aerostrata.core.arrays import Flags, Floats, Ints
from aerostrata.days.counts import DayCounts
from aerostrata.days.dates import WEEK
from aerostrata.days.model.model import DayClassifier
from aerostrata.days.model.type_calendar import TypeCalendar
from aerostrata.days.types.periods import cells_of
from aerostrata.days.wording.seasons import (
    half_year_name,
    month_words,
    nearly_all,
    season_in_years,
    season_name,
)
from aerostrata.days.wording.when import usual_weekdays, week_words

_LEVEL_WORDS = (
    ("Ordinary",),
    ("Busy", "Quiet"),
    ("Busy", "Medium", "Quiet"),
    ("Busiest", "Busy", "Quiet", "Quietest"),
    ("Busiest", "Busy", "Medium", "Quiet", "Quietest"),
)
# Types are equally busy if their means differ by less than this share and their totals overlap.
_SAME_LEVEL = 0.08
# Of two levels of traffic, one that has more than this share of the days is called "Ordinary".
_ORDINARY_SHARE = 0.8
# The weekdays or periods in a name may leave out this share of the type's days.
_MAX_UNNAMED_SHARE = 0.1
# A type must have this share of the days that its name describes, or it is "Busier" or "Quieter".
_MIN_FILLED_SHARE = 0.8
# If one period is this many times as busy as another, a name by months also says how busy it is.
_LARGE_LEVEL_RATIO = 2
_PARTS_OF_DAY = {"night": range(6), "morning": range(6, 10), "midday": range(10, 14)}
_PARTS_OF_DAY |= {"afternoon": range(14, 18), "evening": range(18, 24)}


def type_names(
    days: DayCounts,
    labels: Ints,
    profiles: Floats,
    classifier: DayClassifier,
    latitude: float | None,
) -> tuple[str, ...]:
    """A distinct name, such as "Summer Saturdays", for each type from the busiest.

    Types that would share a name are told apart by their months, then by their hours, their daily
    total, and at last their number.
    """
    totals = [days.totals[labels == label] for label in range(len(profiles))]
    names, fallbacks, calendar = [], [], classifier.type_calendar
    for label, level in enumerate(_level_words(totals)):
        if (
            classifier.discriminant.non_calendar[label]
            or not calendar
            or label not in calendar.grid
        ):
            name = f"{level} {usual_weekdays(days.dates, labels == label) or 'days'}"
            choices = name, name
        else:
            choices = _calendar_names(days, calendar, label, level, latitude)
        names.append(choices[0] if totals[label].any() else "No flights")
        fallbacks.append(choices[1])
    names = [
        name if names.count(name) == 1 else fallback
        for name, fallback in zip(names, fallbacks, strict=True)
    ]
    if days.hourly:
        shapes = [
            _hours_phrase(profiles, label, names, days.directions) for label in range(len(names))
        ]
        names = _disambiguated(names, shapes)
    names = _disambiguated(names, [f"about {t.mean():,.0f} a day" for t in totals])
    return tuple(_disambiguated(names, [f"type {label + 1}" for label in range(len(names))]))


def _calendar_names(
    days: DayCounts, type_calendar: TypeCalendar, label: int, level: str, latitude: float | None
) -> tuple[str, str]:
    """A calendar type's name, by its season if it fills one, and a fallback by its months."""
    dates = np.arange(type_calendar.starts[0], type_calendar.last + 1)
    cells = cells_of(dates, type_calendar.starts)
    own_cells = type_calendar.grid == label
    sizes = np.bincount(cells, minlength=own_cells.size).reshape(own_cells.shape)
    weekdays, periods = (_main_groups((sizes * own_cells).sum(axis=axis)) for axis in (0, 1))
    named_cells = np.outer(periods, weekdays)
    in_periods = periods[cells // WEEK]
    season, months = season_name(dates, in_periods, latitude), month_words(dates, in_periods)
    if (sizes * own_cells)[named_cells].sum() < _MIN_FILLED_SHARE * sizes[named_cells].sum():
        # Another type shares these weekdays and periods, so the name says which of them is busier.
        week = "days" if weekdays[5:].any() else "weekdays"
        of_day = cells_of(days.dates, type_calendar.starts)
        inside, others = own_cells.ravel()[of_day], (named_cells & ~own_cells).ravel()[of_day]
        busier = days.totals @ inside * others.sum() > days.totals @ others * inside.sum()
        season = season or half_year_name(dates, in_periods, latitude)
        level = "Busier" if busier else "Quieter"
        plain = f"{level} {week}"
        dated = f"{plain}, {months}" if months and not nearly_all(in_periods) else plain
        return f"{level} {season.lower()} {week}" if season else dated, dated
    week = week_words(np.flatnonzero(weekdays).tolist(), brief=True)
    by_level = f"{level} {week}"
    plain = by_level if weekdays.all() else week[0].upper() + week[1:]
    if nearly_all(in_periods):
        return plain, by_level
    dated = f"{plain}, {months}" if months else by_level
    steady = type_calendar.totals.max() < _LARGE_LEVEL_RATIO * type_calendar.totals.min()
    if in_years := season_in_years(dates, in_periods, latitude):
        dated = f"{in_years[0]} {week}, {in_years[1]}"
    elif months and weekdays.all() and steady and len(dates) <= 366:
        dated = f"{months} days"
    return f"{season} {week}" if season else dated, dated


def _main_groups(days: Ints) -> Flags:
    """Which weekdays or periods to name, given the type's days in each: all but the least."""
    sizes = np.unique(days)
    up_to = np.array([days[days <= size].sum() for size in sizes])
    return np.asarray(days >= sizes[up_to > _MAX_UNNAMED_SHARE * days.sum()][0])


def _level_words(totals: list[Floats]) -> list[str]:
    """A word such as "Busy" or "Quiet" for each type. Equally busy types share one."""
    level, busiest = [0], totals[0]
    for own in totals[1:]:
        apart = own.mean() < (1 - _SAME_LEVEL) * busiest.mean() or own.max() <= busiest.min()
        apart &= own.mean() < busiest.mean()
        level.append(level[-1] + int(apart))
        busiest = own if apart else busiest
    count = level[-1] + 1
    words = list(_LEVEL_WORDS[min(count, len(_LEVEL_WORDS)) - 1])
    sizes = np.bincount(level, [len(t) for t in totals])
    if count == 2 and sizes.max() > _ORDINARY_SHARE * sizes.sum():
        words[sizes.argmax()] = "Ordinary"
    return [words[round(i * (len(words) - 1) / max(count - 1, 1))] for i in level]


def _hours_phrase(
    profiles: Floats, label: int, names: list[str], directions: tuple[str, ...]
) -> str:
    """A phrase for the part of the day in which this type most exceeds its namesakes."""
    rivals = [other for other, name in enumerate(names) if name == names[label] and other != label]
    if not rivals:
        return ""
    shares = np.stack(
        [profiles[:, :, hours].sum(axis=2) for hours in _PARTS_OF_DAY.values()], axis=2
    )
    shares /= np.maximum(shares.sum(axis=(1, 2), keepdims=True), 1e-9)
    lead = shares[label] - shares[rivals].max(axis=0)
    own_peak = profiles[label].sum(axis=0) - profiles[rivals].sum(axis=1).max(axis=0)
    if lead.max() < 0.01:
        return f"more at {own_peak.argmax():02}:00" if own_peak.max() >= 1 else "even hours"
    direction, period = np.unravel_index(lead.argmax(), lead.shape)
    one_sided = len(directions) == 2 and lead[:, period].min() < lead.max() / 2
    return f"more {list(_PARTS_OF_DAY)[period]} {directions[direction] if one_sided else 'flights'}"


def _disambiguated(names: list[str], qualifiers: list[str]) -> list[str]:
    """Append its qualifier to each name that is shared, unless the qualifiers are all the same."""
    shared, same = Counter(names), Counter(zip(names, qualifiers, strict=True))
    return [
        f"{name}, {qualifier}" if same[name, qualifier] < shared[name] else name
        for name, qualifier in zip(names, qualifiers, strict=True)
    ]
