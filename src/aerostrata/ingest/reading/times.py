"""Which times are planned and which are actual, where the headers leave that open.

Planned times keep to the five-minute marks, and actual ones scatter around them.
"""

from collections.abc import Iterator

import polars as pl

from aerostrata.core.arrays import Floats
from aerostrata.ingest.lexicon.lookup import senses
from aerostrata.ingest.lexicon.meanings import UNKNOWN, has_happened, is_blank, outcome, word_in
from aerostrata.ingest.mapping import fields as f
from aerostrata.ingest.mapping.table import Question
from aerostrata.ingest.profiles.kinds import WRITTEN_TIMES, Values
from aerostrata.ingest.profiles.profile import Profile
from aerostrata.ingest.reading import rules
from aerostrata.ingest.reading.reading import Reading, with_options
from aerostrata.ingest.values.stamps import DAY, date_and_clock
from aerostrata.ingest.values.weekdays import operates_on, weekday_column

# The usual flight is within these minutes of its plan. Boarding is earlier.
_EARLY, _LATE = -14, 45
# In a list of delayed flights, the usual one may be this late.
_VERY_LATE = 120
_NEAR = 90
_RARE = 0.01
# With this many times, the five-minute marks tell a plan from what happened.
_ENOUGH_TIMES = 10
# Delays that are mostly above this are in seconds.
_LONG_DELAY = 240
_SAYS_WHICH = {"scheduled", "actual", "estimated", "runway", "block"}


def settle_times(reading: Reading) -> Iterator[Question]:
    _settle_period(reading)
    _settle_dates(reading)
    if reading.kind == "counts" and reading.has("hour", "time"):
        reading.fields.pop("bin_end", None)
    if reading.kind != "flights":
        return
    for name, at_ends in f.AT_HOME.items():
        # With both ends timed and no direction, a row has no airport of its own to be timed at.
        timed = len(reading.timed_sides()) == 2
        spare = len(reading.has(*at_ends)) == 2 or (timed and not reading.has("direction"))
        if spare and (len(reading.has(*f.ENDS)) == 2 or reading.turnarounds):
            reading.drop(name)
    _drop_strays(reading)
    _drop_copies_of_estimates(reading)
    _ends_by_distance(reading)
    _arrival_by_distance(reading)
    _place_estimate(reading)
    for estimate, plan in f.ESTIMATES.items():
        # Where a table has no other times at that end, its estimates are its plan.
        if reading.inferred(estimate) and not any(
            f.same_end(estimate, t) and is_near(reading, estimate, t) for t in reading.has(*f.TIMES)
        ):
            reading.move(estimate, estimate if reading.has(plan) else plan)
    if reading.has(*f.PERIOD, "weekdays", "monday"):
        for actual in reading.has(*f.PLAN_OF):
            reading.fields.setdefault(f.PLAN_OF[actual], reading.fields.pop(actual))
        return
    _pair_plans_with_actuals(reading)
    _to_the_timed_end(reading)
    _drop_copies_of_plans(reading)
    _drop_rare_actuals(reading)
    _settle_delays(reading)
    yield from _times_in_status(reading)


def is_near(reading: Reading, one: str | Profile, other: str, most: int = _NEAR) -> bool:
    usual = reading.minutes_after(one, other).abs().quantile(0.5)
    return usual is not None and usual <= most


def same_instants(reading: Reading, one: str | Profile, other: str) -> bool:
    """Whether a column has a field's times again, perhaps on another clock."""
    apart = reading.minutes_after(one, other).drop_nulls()
    return len(apart) > 0 and (apart % 30 == 0).sum() >= 0.98 * len(apart)


def scatters_around(
    reading: Reading, actual: str | Profile, plan: str | Profile, latest: int = _LATE
) -> bool:
    late = reading.minutes_after(actual, plan).drop_nulls()
    near = _EARLY <= (late.quantile(0.5) or 0) <= latest
    return near and late.n_unique() > 1 and bool((late % 30 != 0).any())


def on_the_marks(reading: Reading, column: str | Profile) -> float:
    """The share of the times that are whole multiples of five minutes."""
    clocks = reading.stamps(column)["clock"].drop_nulls()
    return int((clocks % 5 == 0).sum()) / max(len(clocks), 1)


def has_minutes_within(reading: Reading, step: int) -> bool:
    """Whether some time is not at the start of a bin of so many minutes."""
    return any((reading.stamps(name)["clock"] % step > 0).any() for name in reading.has(*f.TIMES))


def true_times(reading: Reading) -> list[str]:
    """The fields that say when a flight did fly. A bare "Time" may be its plan."""

    def is_true(name: str) -> bool:
        if not reading.own or not _is_plain(reading, name) or reading.has(f.PLAN_OF[name]):
            return True
        return name != "time" and (reading.confirmed(name) or on_the_marks(reading, name) < 0.5)

    return list(filter(is_true, reading.has(*f.PLAN_OF)))


def flew(reading: Reading) -> pl.Series:
    """The rows with an actual time that is no mere copy of the plan."""
    found = pl.repeat(False, reading.rows, eager=True)
    for name in true_times(reading):
        timed = (reading.stamps(name)["clock"] > 0).fill_null(False)
        if reading.has(f.PLAN_OF[name]):
            timed &= reading.minutes_after(name, f.PLAN_OF[name]).ne_missing(0)
        found |= timed
    return found


def second_plans(reading: Reading) -> Iterator[tuple[str, Profile]]:
    """Further planned times, such as the runway's, for the flights that lack their first."""
    for name in reading.inferred(*f.ACTUAL_OF):
        cells = reading.fields[name].cells
        if not (reading.own and cells.has_nulls() and cells.dtype == pl.String):
            continue
        for column in reading.unread():
            fills = column.cells.filter(cells.is_null()).count() and column.holds(*WRITTEN_TIMES)
            named = name in rules.named_by(column.header)
            if fills and named and is_near(reading, column, name, 30):
                yield name, column


def _is_plain(reading: Reading, name: str) -> bool:
    return not reading.fields[name].concepts & _SAYS_WHICH


def _settle_period(reading: Reading) -> None:
    """Two dates are a period only if they span days, and weekdays belong only to a period."""
    fields, days = reading.fields, reading.fields.get("weekdays")
    several = reading.has("monday") or (days and days.holds(Values.WEEKDAYS))
    later = [c for c in reading.free() if c.holds(Values.DATES) and "record" not in c.concepts]
    if several and later and reading.has("date", *f.PERIOD) == ["date"]:
        fields["valid_from"], fields["valid_to"] = fields.pop("date"), later[0]
    if several and days and reading.has("valid_from") and reading.inferred("date"):
        # A report by month or by week repeats a period under each of them.
        dates = reading.days().cast(pl.Date)
        rows = pl.DataFrame({"weekdays": weekday_column(days.cells), "date": dates})
        if rows.filter(operates_on(pl.col("date"))).height < 0.9 * rows.height:
            reading.set_aside.append(fields.pop("date"))
    if not (first := fields.get("valid_from")):
        reading.drop("valid_to")
    elif reading.has("date") or _dated_apart(reading, first):
        reading.drop(*f.PERIOD)
    elif not several and not _spans_days(reading):
        fields.pop("valid_to", None)
        reading.move("valid_from", "date")
    if not reading.has(*f.PERIOD) and (reading.has("month") or reading.days().count()):
        reading.drop("weekdays", *f.DAYS_OF_WEEK)


def _dated_apart(reading: Reading, first: Profile) -> bool:
    """Whether the rows' times have dates of their own, and not just the first of their periods."""
    later = reading.days() - reading.stamps(first)["day"]
    return later.count() > 0 and (first.holds(Values.STAMPS) or bool((later > 1).any()))


def _settle_dates(reading: Reading) -> None:
    """A date that is named for a time which the table lacks is the date of the whole row."""
    fields = reading.fields
    for name in reading.inferred(*f.DATES[1:]):
        time = name.removesuffix("_date")
        at_end = f.FIELDS_AT.get(time.removeprefix("actual_"), ())[1:]
        if not reading.has(time, *at_end, f"scheduled_{time}"):
            # "Arrival date" is surer than "Onset date".
            if any(min(s.unknown for s in senses(c.header)) for c in reading.of("date")):
                reading.drop("date")
            fields.setdefault("date", fields.pop(name))
        elif reading.has(time) and (
            fields[time].holds(Values.STAMPS) or same_instants(reading, name, time)
        ):
            del fields[name]
    untimed = reading.kind != "routes" and not reading.has(*f.CLOCKS, *f.ESTIMATES)
    if untimed and reading.has("date") and (reading.stamps("date")["clock"] > 0).any():
        reading.move("date", "time")


def _spans_days(reading: Reading) -> bool:
    if not reading.has("valid_to"):
        return False
    days = reading.stamps("valid_to")["day"] - reading.stamps("valid_from")["day"]
    return not days.count() or bool((days.abs() > 2).any())


def _drop_strays(reading: Reading) -> None:
    """A bare "Time" may be far from the others, or the moment of the export."""
    if not reading.inferred("time") or "actual" in reading.fields["time"].concepts:
        return
    column, others = reading.fields["time"], reading.has(*f.TIMES, *f.ESTIMATES)
    others.remove("time")
    comparable = [name for name in others if reading.minutes_after("time", name).count()]
    far = comparable and not any(is_near(reading, "time", name) for name in comparable)
    twin = any(same_instants(reading, "time", name) for name in comparable)
    exported = column.distinct * 12 < reading.rows and column.distinct <= (6 if others else 1)
    if far or twin or exported or (others and "time" in reading.by_values):
        del reading.fields["time"]


def _to_the_timed_end(reading: Reading) -> None:
    """In a table with both ends, "Actual" beside STD is the actual departure."""
    sides, both = reading.timed_sides(), len(reading.has(*f.ENDS)) == 2 or reading.has("route")
    if len(sides) != 1 or not both or reading.has("direction", "airport"):
        return
    others = reading.has(*f.FIELDS_AT[sides[0]])
    for name in reading.inferred(*f.EITHER_END):
        own = f.AT_HOME[name][sides[0] == "arrival"]
        near = [other for other in others if is_near(reading, name, other)]
        plain = name == "time" and _is_plain(reading, name)
        paired = not plain or any(_is_plan_of(reading, other, name) for other in near)
        if not near:
            reading.drop(name)
        elif paired and not reading.has(own):
            reading.move(name, own)
        else:
            reading.set_aside.append(reading.fields.pop(name))


def _says_little(column: Profile) -> bool:
    vague = rules.is_vague(column.header) or rules.says_only(column.header, "time", "last")
    return vague and column.distinct > 1


def _ends_by_distance(reading: Reading) -> None:
    """Two unnamed times are a flight's ends, if the one follows the other by a block time."""
    names = reading.inferred(*f.TIMES)
    timed = [c for c in reading.free() if c.holds(*WRITTEN_TIMES) and _says_little(c)]
    if len(names) != 1 or len(timed) != 1 or reading.has(*f.TIMES) != names:
        return
    first, second = reading.fields[names[0]], timed[0]
    if names[0] not in reading.by_values and "first" not in first.concepts:
        return
    minutes = reading.minutes_after(second, first).drop_nulls() % DAY
    in_order = minutes.is_between(5, 15 * 60).sum() > 0.9 * len(minutes)
    in_order &= (minutes.quantile(0.5) or 0) >= 20
    varies = len(reading.has(*f.ENDS)) == 2 and minutes.n_unique() > 3 and (minutes.std() or 0) > 20  # type: ignore[operator]
    if in_order and varies and len(minutes) >= _ENOUGH_TIMES:
        planned = min(on_the_marks(reading, column) for column in (first, second)) > 0.9
        del reading.fields[names[0]]
        left, came = f.SCHEDULED if planned else f.AT_HOME["time"]
        reading.fields |= {left: first, came: second}


def _arrival_by_distance(reading: Reading) -> None:
    """Beside departures alone, a time or a duration that fits the distances gives the arrivals."""
    ends = [end.codes for end in reading.of(*f.ENDS)]
    for route in reading.of("route") if len(ends) < 2 else ():
        ends = [
            route.cells.cast(pl.String).str.extract(end)
            for end in ("^([A-Z]{3,4})", "([A-Z]{3,4})$")
        ]
    if reading.timed_sides() != ["departure"] or len(ends) < 2:
        return
    left, km = reading.has(*f.FIELDS_AT["departure"])[-1], reading.places.km_between(*ends)
    for column in reading.free():
        if column.concepts & {"duration", "block"} or column.concepts >= {"flight", "time"}:
            names, minutes = ("elapsed", "scheduled_elapsed"), column.minutes
        elif column.holds(*WRITTEN_TIMES) and _says_little(column):
            names = ("actual_arrival", "scheduled_arrival")
            minutes = reading.minutes_after(column, left) % DAY
        else:
            continue
        fits = is_block_time(minutes, km).drop_nulls()
        if len(fits) >= _ENOUGH_TIMES and fits.sum() > 0.7 * len(fits):
            reading.fields[names[left in f.SCHEDULED]] = column
            return


def is_block_time(minutes: pl.Series, km: Floats) -> pl.Series:
    """A jet's time from gate to gate is about half an hour, and a minute for each 13.3 km."""
    usual = pl.Series(30 + km / 13.3).fill_nan(None)
    return (minutes - usual).abs() < 20 + 0.12 * usual


def _place_estimate(reading: Reading) -> None:
    """A bare "Estimated" belongs to the one planned time that it is near."""
    if reading.inferred("estimated_time") and not reading.has("scheduled_time", "time"):
        near = [p for p in reading.has(*f.SCHEDULED) if is_near(reading, "estimated_time", p, 45)]
        if len(near) == 1 and not reading.has(name := near[0].replace("scheduled", "estimated")):
            reading.move("estimated_time", name)


def _pair_plans_with_actuals(reading: Reading) -> None:
    # "Time" beside "Actual" or "Estimated" is the plan, unless that keeps to the marks far more.
    for name in reading.inferred("time", "actual_departure", "actual_arrival"):
        flown = (t for t in reading.has(*f.PLAN_OF, *f.ESTIMATES) if f.same_end(t, name))
        sure = [t for t in flown if not _is_plain(reading, t) or _is_plan_of(reading, name, t)]
        beside = [t for t in sure if is_near(reading, t, name)]
        runway = all(t in f.AT_RUNWAY for t in beside)
        planned = not runway or on_the_marks(reading, name) > 0.9
        planned &= not any(_is_plan_of(reading, other, name) for other in beside)
        taken = any(f.same_end(p, name) for p in reading.has(*f.ACTUAL_OF))
        # So is one that keeps to the marks beside its delay.
        delay = "delay" if name == "time" else f"{name.removeprefix('actual_')}_delay"
        delayed = reading.has(delay) and reading.stamps(name)["clock"].n_unique() >= _ENOUGH_TIMES
        if _is_plain(reading, name) and (beside or delayed) and planned and not taken:
            reading.move(name, f.PLAN_OF[name])
    for column in reading.free():
        if column.holds(*WRITTEN_TIMES) and column.distinct > 1:
            _pair_with(reading, column)


def _is_plan_of(reading: Reading, plan: str | Profile, actual: str | Profile) -> bool:
    """Whether the one keeps to the five-minute marks, and the other scatters around it."""
    enough = reading.minutes_after(actual, plan).count() >= _ENOUGH_TIMES
    stricter = on_the_marks(reading, plan) > max(0.8, on_the_marks(reading, actual) + 0.3)
    return enough and stricter and scatters_around(reading, actual, plan)


def _pair_with(reading: Reading, column: Profile) -> None:
    """A further column of times may be the other half of a pair, if its header says little.

    A header that is another column's over again says nothing.
    """
    vague = rules.says_only(column.header, "time", "date", "status")
    for plan, actual in f.ACTUAL_OF.items():
        known, named = reading.has(plan, actual), actual in rules.named_by(column.header)
        if len(known) != 1 or not (named or vague or column.label != column.header):
            continue
        estimates = [] if "block" in column.concepts else reading.has(*f.ESTIMATES)
        other, flown = reading.fields[known[0]], [*true_times(reading), *estimates]
        # "Departure" beside "Actual departure" is the plan, on the marks or not.
        plain = named and not column.concepts & _SAYS_WHICH and not _is_plain(reading, known[0])
        plain = plain and scatters_around(reading, other, column, _VERY_LATE)
        if known == [actual] and (plain or _is_plan_of(reading, column, other)):
            reading.fields[plan] = column
            return
        if not any(f.same_end(t, plan) for t in flown) and _is_plan_of(reading, other, column):
            reading.fields[plan], reading.fields[actual] = other, column
            return


def _drop_copies_of_plans(reading: Reading) -> None:
    """A plain "Arrival" that is the planned time on every row is no actual one."""
    for name in (name for name in reading.inferred(*f.PLAN_OF) if reading.has(f.PLAN_OF[name])):
        late = reading.minutes_after(name, f.PLAN_OF[name])
        if _is_plain(reading, name) and late.count() >= _ENOUGH_TIMES and (late == 0).all():
            reading.set_aside.append(reading.fields.pop(name))


def _drop_copies_of_estimates(reading: Reading) -> None:
    """Times that the user calls estimates may stand again on another clock."""
    for name in reading.inferred(*f.PLAN_OF):
        if any(reading.confirmed(e) and same_instants(reading, name, e) for e in f.ESTIMATES):
            reading.set_aside.append(reading.fields.pop(name))


def _drop_rare_actuals(reading: Reading) -> None:
    """Boards that were saved each day before it began are a schedule, with a few early flights."""
    for actual in reading.inferred(*f.PLAN_OF):
        plans = [p for p in reading.has(*f.ACTUAL_OF) if f.same_end(p, actual)]
        rare = 0 < reading.fields[actual].filled < _RARE and not reading.has("status")
        if plans and rare and reading.days().n_unique() > 7 and len(true_times(reading)) == 1:
            del reading.fields[actual]
            reading.notes.append(
                f"{reading.name} has next to no actual times, so it is read as a schedule."
            )


def _settle_delays(reading: Reading) -> None:
    """A delay in minutes and a planned time give the actual one."""
    delays = reading.inferred("delay", "departure_delay", "arrival_delay")
    if any(_in_seconds(reading.fields[name]) for name in delays):
        reading.drop(*delays)
    for name in reading.inferred(*delays):
        # Where the actual time is blank, a delay is only expected, and its flight has not flown.
        actuals = reading.has(*f.FIELDS_AT.get(name.removesuffix("_delay"), f.PLAN_OF))
        blank = [reading.stamps(time)["clock"].is_null() for time in actuals if time in f.PLAN_OF]
        if blank and reading.fields[name].minutes.filter(blank[0]).count() > _RARE * reading.rows:
            del reading.fields[name]
    for name in reading.inferred(*delays) if not true_times(reading) else ():
        # Where no flight is on time, the blanks may be those that were.
        column = reading.fields[name]
        if column.filled < 0.8 and not (column.minutes <= 0).any() and reading.has(*f.SCHEDULED):
            del reading.fields[name]
    times = reading.has(*f.TIMES)
    if reading.has("delay") and len(times) == 1 and times[0] in f.ACTUAL_OF:
        column = reading.fields["delay"]
        if not ((column.minutes <= 0).any() and column.distinct > 2 and column.filled >= 0.8):
            reading.drop("delay")
        elif times[0] in f.SCHEDULED:
            side = times[0].removeprefix("scheduled_")
            reading.fields.setdefault(f"{side}_delay", reading.fields.pop("delay"))


def _in_seconds(delays: Profile) -> bool:
    late = delays.numbers.fill_null(delays.minutes)
    late = late.filter(late > 0)
    long = (late > _LONG_DELAY).sum() * 2 > len(late)
    return long and (len(late) > 2 or bool((late % 60 == 0).all()))


def _times_in_status(reading: Reading) -> Iterator[Question]:
    """A board may give the actual time only as "Landed 9:05", beside the planned one."""
    times = reading.has(*f.TIMES)
    if not reading.has("status") or len(times) != 1 or true_times(reading):
        return
    status, (planned,) = reading.fields["status"], times
    # On a live board, most flights may be still to come.
    said = [text for text in status.examples if has_happened(text)] or status.examples
    timed = sum(date_and_clock(text)[1] is not None for text in said) * 2 >= max(len(said), 1)
    if reading.confirmed("time") or not timed:
        return
    # Every row without a time must be a flight that has not flown, since it will not count.
    untimed = status.cells.filter(reading.stamps(status)["clock"].is_null()).drop_nulls()
    flown = [cell for cell in untimed if has_happened(cell) and not is_blank(cell)]
    flown += [c for c in untimed if outcome(word_in(c)) == UNKNOWN and ":" in c]
    plan = f.PLAN_OF.get(planned, planned)
    if not flown:
        reading.move(planned, plan)
        reading.fields[f.ACTUAL_OF[plan]] = status
    elif len(flown) <= max(1, 0.1 * reading.rows):
        both = f"{plan}={reading.fields[planned].label},{f.ACTUAL_OF[plan]}={status.label}"
        yield with_options(
            f"the column {status.label!r} gives actual times, but none can be read in "
            f"{flown[0]!r}.",
            "columns",
            {
                both: "such rows are to be left out",
                f"remarks={status.label}": "all flights are to count at their planned times",
            },
        )
