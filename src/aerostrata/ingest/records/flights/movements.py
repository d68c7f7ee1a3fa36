"""From a flight's instants to the times at which it counts, on each airport's own clock."""

import polars as pl

from aerostrata.ingest.layouts.layout import Direction
from aerostrata.ingest.records.batch import Status
from aerostrata.ingest.records.cells import Cells
from aerostrata.ingest.records.facts import Facts
from aerostrata.ingest.records.flights.flags import Flags
from aerostrata.ingest.records.flights.times import Resolver, Times
from aerostrata.ingest.values.series import either, only
from aerostrata.ingest.values.stamps import DAY
from aerostrata.ingest.values.zones import LOCAL, Clocks

Columns = dict[str, pl.Series]


def movements(
    cells: Cells, resolver: Resolver, times: Times, flags: Flags
) -> tuple[Columns, Facts]:
    """The columns of times and delays, and the facts that the audit tells of them.

    A movement is at the runway where that is known, and a delay at the gate.
    """
    flown = flags.flown
    left = only(flown, either(times.takeoff, times.off_block))
    came = only(flown & ~flags.elsewhere, either(times.landing, times.in_block))
    backwards, both_ends = (came < left).sum(), (came - left).count()
    on_time = cells.all_false
    if cells.plan.layout.flown and "status" in cells:
        on_time = flown & left.is_null() & came.is_null()
        left = either(left, only(on_time, times.scheduled_departure))
        came = either(came, only(on_time, times.scheduled_arrival))
    late_out = either(times.off_block, left) - times.scheduled_departure
    late_in = either(times.in_block, came) - times.scheduled_arrival
    columns = {
        "scheduled_departure": resolver.local(times.scheduled_departure, "departure"),
        "scheduled_arrival": resolver.local(times.scheduled_arrival, "arrival"),
        "departure": resolver.local(left, "departure"),
        "arrival": resolver.local(came, "arrival"),
        "utc_scheduled_departure": resolver.instant(times.scheduled_departure, "departure"),
        "utc_scheduled_arrival": resolver.instant(times.scheduled_arrival, "arrival"),
        "departure_delay": _delay(cells, "departure", flown, late_out),
        "arrival_delay": _delay(cells, "arrival", flown & ~flags.diverted, late_in),
    }
    origin, destination = (end.code for end in resolver.ends.values())
    if not cells.plan.timed:
        midnight = only(flown, cells.day() * DAY)
        columns["departure"] = only(origin.is_not_null(), midnight)
        columns["arrival"] = only(destination.is_not_null() & ~flags.diverted, midnight)
    if resolver.absolute:
        planned = times.scheduled_arrival - times.scheduled_departure
        columns["minutes"] = either(came - left, planned).cast(pl.Int16, strict=False)
    columns["start"] = _start(cells, resolver, times, columns)
    return columns, Facts(
        departures=columns["departure"].count(),
        arrivals=columns["arrival"].count(),
        scheduled_departures=columns["scheduled_departure"].count(),
        scheduled_arrivals=columns["scheduled_arrival"].count(),
        runway_departures=int((times.takeoff.is_not_null() & flown).sum()),
        runway_arrivals=int((times.landing.is_not_null() & flown).sum()),
        at_planned_times=int((on_time & (left.is_not_null() | came.is_not_null())).sum()),
        both_ends=both_ends,
        backwards=int(backwards),
        round_trips=int((origin == destination).sum()),
        unreadable_times=cells.unreadable_times,
        marks=_marks(cells, flags),
        absolute=resolver.absolute,
        offsets=resolver.offsets,
        dates_only=not cells.plan.timed,
    )


def actual_instants(resolver: Resolver, times: Times, flags: Flags) -> Columns:
    """The four actual times in UTC. A landing elsewhere is no arrival at the destination."""
    flown, arrived = flags.flown, flags.flown & ~flags.elsewhere
    return {
        "utc_actual_departure": resolver.instant(only(flown, times.off_block), "departure"),
        "utc_takeoff": resolver.instant(only(flown, times.takeoff), "departure"),
        "utc_landing": resolver.instant(only(arrived, times.landing), "arrival"),
        "utc_actual_arrival": resolver.instant(only(arrived, resolver.in_block(times)), "arrival"),
    }


def _marks(cells: Cells, flags: Flags) -> frozenset[str]:
    """The outcomes that the table would show, so that having none of them means zero."""
    has_column = any(field in cells for field in ("cancelled", "operated", "status"))
    shown = {
        Status.CANCELLED: cells.plan.layout.mend or has_column or flags.cancelled.any(),
        Status.DIVERTED: any(f in cells.plan.positions for f in ("diverted", "diverted_to")),
    }
    return frozenset(str(status) for status, is_shown in shown.items() if is_shown)


def _delay(cells: Cells, side: Direction, known: pl.Series, late: pl.Series) -> pl.Series:
    if (late.is_null() & known).any():
        late = either(late, cells.minutes(f"{side}_delay"))
    return only(known, late).cast(pl.Int16, strict=False)


def _start(cells: Cells, resolver: Resolver, times: Times, local: Columns) -> pl.Series:
    """When the flight starts on the file's own clock, which is what exports are cut by."""
    if resolver.absolute:
        zone = cells.plan.zone
        first = either(times.first("departure"), times.first("arrival"))
        first = first if zone == LOCAL else Clocks((zone,)).to_local(first)
    else:
        first = either(local["scheduled_departure"], local["departure"])
    if not first.has_nulls():
        return first
    midnight = cells.day() * DAY
    arrival = either(local["scheduled_arrival"], local["arrival"])
    if cells.plan.layout.dated_by:
        arrival = midnight + arrival % DAY
    noon = midnight + DAY // 2
    start = either(first, arrival, noon)
    for side, end in resolver.ends.items():
        # A flight that never left has no movement to start at, but may have a time all the same.
        if start.has_nulls():
            start = either(start, end.clocks.to_local(times.first(side)))
    return start
