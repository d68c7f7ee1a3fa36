"""The plan for reading a table's pieces, and the body that they are then read from."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import polars as pl

from aerostrata.ingest.files.held import held_body, held_rows
from aerostrata.ingest.files.sheet import Body, Row
from aerostrata.ingest.files.text.blocks import R_BLANK
from aerostrata.ingest.forms import cells, periods, turnarounds
from aerostrata.ingest.forms.seats import LARGEST_AIRCRAFT
from aerostrata.ingest.grid.computed import Computation, Step
from aerostrata.ingest.grid.table import FILLED
from aerostrata.ingest.layouts.layout import SCHEDULE_QUIET_DAYS
from aerostrata.ingest.lexicon.lookup import senses
from aerostrata.ingest.lexicon.meanings import SIDES
from aerostrata.ingest.mapping import fields as f
from aerostrata.ingest.mapping.plan import Plan
from aerostrata.ingest.profiles.kinds import Values
from aerostrata.ingest.reading.assignment import stays
from aerostrata.ingest.reading.boards import sorted_by
from aerostrata.ingest.reading.ends import place_names
from aerostrata.ingest.reading.reading import Reading
from aerostrata.ingest.reading.rules import TURNAROUNDS
from aerostrata.ingest.reading.times import second_plans, true_times

_AS_NUMBERS = (*f.DURATIONS, *f.TIMES, "cancelled", "diverted", "flight", "year", "month", "day")


def is_periodic(reading: Reading) -> bool:
    return reading.kind == "flights" and bool(reading.has("weekdays", *f.DAYS_OF_WEEK))


def used_estimates(reading: Reading) -> list[str]:
    """The estimates that stand in for actual times at the gate, which the table lacks."""
    if reading.has(*f.ACTUAL_OF.values(), "delay", "departure_delay", "arrival_delay"):
        return []
    names = [
        name
        for name, plan in f.ESTIMATES.items()
        if len(reading.has(name, plan)) == 2 and reading.zones[name] == reading.zones[plan]
    ]
    revised = any((reading.minutes_after(name, f.ESTIMATES[name]) != 0).any() for name in names)
    return names if revised or reading.confirmed(*names) else []


class Planner:
    """Plans each file of one reading. What they share is worked out once."""

    def __init__(self, reading: Reading, header: Row) -> None:
        self._reading, self._width = reading, len(reading.columns)
        positions = {name: column.position for name, column in reading.fields.items()}
        self._steps = list(_steps(reading))
        if self._steps or is_periodic(reading):
            self._steps.insert(0, partial(cells.named, positions))
        self._plan = _plan(reading, header, positions)
        self._added: list[str] = []
        if self._steps:
            first = reading.sample().head(50)
            made = Computation(self._width, self._steps)(first.with_row_index("line"))
            self._added = [name for name in made.columns[1:] if not name.isdigit()]

    def planned(self, name: str, body: Body) -> tuple[Plan, Body]:
        plan = replace(self._plan, name=name)
        if not self._steps:
            return plan, body
        computation = Computation(self._width, self._steps, self._added)
        if not is_periodic(self._reading):
            return self._with_fields(plan, self._added), computation.on(body)
        rows = computation(held_rows(body, self._width).filter(FILLED > 1))
        rows = periods.with_periods(rows, self._reading)
        plan = self._with_fields(plan, [*rows.columns[2 + self._width :], "date"])
        layout = replace(plan.layout, quiet_days=SCHEDULE_QUIET_DAYS)
        return replace(plan, layout=layout), held_body(rows, periods.each_date)

    def _with_fields(self, plan: Plan, added: list[str]) -> Plan:
        """The plan with its fields in the columns that are added after the table's own."""
        headers = plan.headers()
        made = [headers.get(name) or headers.get(f"arrival_{name}") or name for name in added]
        own = [*plan.header, *[""] * self._width][: self._width]
        positions = {name: self._width + n for n, name in enumerate(added)}
        if is_periodic(self._reading):
            del positions["weekdays"]
        return replace(
            plan, positions=positions, header=[*own, *made], types={}, timed=_is_timed(positions)
        )


def _is_timed(positions: dict[str, int]) -> bool:
    return any(name in positions for name in (*f.TIMES, "hour"))


def _steps(reading: Reading) -> Iterator[Step]:
    yield from _steps_for_amounts(reading)
    if reading.has("via") and (far_ends := reading.has("other", *f.ENDS)):
        yield partial(cells.by_way_of_stops, far_ends[0])
    if reading.has("period"):
        yield cells.period_as_two_dates
    if reading.first_day is not None:
        yield partial(cells.with_years, reading.first_day, reading.order)
    if reading.has("operating") and not reading.has("codeshare"):
        yield cells.operating_as_codeshare
    if reading.turnarounds and reading.has(*turnarounds.ROUTES):
        yield partial(turnarounds.route_as_far_ends, reading.viewpoint.home)
    if reading.kind == "flights":
        yield from _steps_for_flights(reading)
    elif reading.turnarounds:
        yield turnarounds.as_routes
    elif reading.kind == "routes" and len(reading.has("arrivals", "departures")) == 2:
        yield cells.both_directions


def _steps_for_amounts(reading: Reading) -> Iterator[Step]:
    if reading.holds("flights", Values.FREQUENCIES):
        yield cells.frequencies_as_flights
    if reading.scaled_seats:
        yield reading.scaled_seats
    if loads := _loads_by_direction(reading):
        yield partial(cells.load_by_direction, reading.viewpoint, loads)


def _loads_by_direction(reading: Reading) -> list[str]:
    """The two columns such as "Pax in" and "Pax out", in a log that has no other passengers."""
    directed = reading.kind == "flights" and (reading.has("direction") or reading.viewpoint.side)
    if not directed or reading.turnarounds or "passengers" in reading.fixed:
        return []
    read = reading.of("passengers")
    found = [
        column
        for side in SIDES
        for column in (*read, *reading.free())
        if column.holds(Values.COUNTS)
        and TURNAROUNDS[f"{side}_passengers"].header_score(senses(column.header))
    ]
    is_pair = len(found) == len({*found, *read}) == 2
    return [str(column.position) for column in found] if is_pair else []


def _steps_for_flights(reading: Reading) -> Iterator[Step]:
    for name, column in second_plans(reading):
        yield partial(cells.filled_from, name, str(column.position))
    if reading.in_minutes:
        names = [t for t in reading.has(*f.TIMES) if reading.fields[t].may_be_minutes]
        yield partial(cells.minutes_as_clocks, names)
    if reading.dated_by_actual:
        yield partial(cells.with_planned_dates, reading.dated_by_actual, reading.order)
    if reading.past_midnight:
        yield partial(cells.with_days_passed, sorted_by(reading))
    if reading.has("route") and len(reading.has(*f.ENDS)) < 2 and not reading.turnarounds:
        yield partial(cells.route_as_ends, reading.viewpoint)
    if estimates := used_estimates(reading):
        yield partial(cells.estimates_as_times, estimates, reading.order)
    if reading.unmarked_codeshares:
        yield partial(cells.with_codeshares, reading.unmarked_codeshares)
    if reading.turnarounds:
        if reading.towed:
            yield partial(turnarounds.without_tows, reading.towed)
        yield partial(turnarounds.as_flights, reading.order, follow_each_other(reading))


def follow_each_other(reading: Reading) -> bool:
    """Whether most departures follow their row's arrival, unlike in two lists side by side."""
    minutes, _ = stays(reading, *(reading.first_time(side) for side in SIDES))
    return (minutes > 0).sum() >= 0.7 * minutes.count()


def _plan(reading: Reading, header: Row, positions: dict[str, int]) -> Plan:
    positions, zones = dict(positions), dict(reading.zones)
    if bins_end := "bin_end" in positions:
        name = "time" if reading.fields["bin_end"].holds(Values.STAMPS) else "hour"
        positions[name], zones[name] = positions.pop("bin_end"), zones["bin_end"]
    for name in used_estimates(reading):
        zones[f.ACTUAL_OF[f.ESTIMATES[name]]] = zones[name]
    # A time at the log's airport is moved to its end.
    for time, ends in f.AT_HOME.items():
        if reading.has(time, "estimated_time"):
            zones |= {end: zones[time] for end in ends if end not in positions}
    # A plan may be worked out from an actual time and its delay.
    for plan in f.SCHEDULED:
        if not reading.has(plan, "scheduled_time"):
            zones[plan] = zones[f.ACTUAL_OF[plan]]
    words: dict[str, dict[str, str]] = {}
    for name, said in reading.words.items():
        words.setdefault(f.without_half(name), {}).update(said)
    layout = reading.layout
    loads = (reading.fields[name].numbers for name in reading.has("passengers", "seats"))
    if layout.kind == "routes" and any((load > LARGEST_AIRCRAFT).any() for load in loads):
        layout = replace(layout, rows_are_flights=False)
    return Plan(
        name=reading.name,
        layout=layout,
        positions=positions,
        header=header,
        zones=zones,
        order=reading.order,
        viewpoint=reading.viewpoint,
        timed=_is_timed(positions),
        types=_types(reading),
        words=words,
        true_times=tuple(true_times(reading)),
        bins_end=bins_end,
        place_names=tuple(place_names(reading)),
        local_dates=reading.local_dates,
    )


def _types(reading: Reading) -> dict[str, pl.DataType]:
    """Numbers are far quicker to parse in the reader than by way of text."""
    exact = reading.layout.by_minutes
    names = (*f.AMOUNTS, "hour") if reading.kind == "counts" else _AS_NUMBERS if exact else ()
    types: dict[str, pl.DataType] = {}
    for name in reading.has(*names):
        if reading.fields[name].cells.dtype != pl.String:
            continue
        written = reading.fields[name].cells.replace(R_BLANK, None)
        if written.count() and written.str.contains(r"^-?[0-9]{1,9}$").all():
            types[name] = pl.Int32()
        # 1.234 may be over a thousand, which only `numbers` can tell, from the text.
        elif exact and written.str.contains(r"^-?[0-9]+(\.[0-9]{0,2})?$").all():
            types[name] = pl.Float32()
    return types
