"""A block of flight records as one compact table."""

from dataclasses import replace

import polars as pl

from aerostrata.ingest.files.sheet import Block
from aerostrata.ingest.mapping.direction import (
    common_airport,
    inbound,
    with_both_ends,
    with_times_at_ends,
)
from aerostrata.ingest.mapping.fields import EITHER_END
from aerostrata.ingest.mapping.plan import Plan
from aerostrata.ingest.records.batch import (
    ACTUAL,
    ENDS,
    SCHEDULED,
    STATUSES,
    Batch,
    Reason,
    Status,
    first_reason,
    flag_non_data_rows,
)
from aerostrata.ingest.records.carriers import airframe, carrier_and_flight, codeshares, registered
from aerostrata.ingest.records.cells import Cells
from aerostrata.ingest.records.endpoints import Gazetteer, endpoints, nearest_stops
from aerostrata.ingest.records.facts import Facts
from aerostrata.ingest.records.flights import particulars
from aerostrata.ingest.records.flights.diversions import name_landings, stops, with_stops
from aerostrata.ingest.records.flights.flags import Flags, read_flags
from aerostrata.ingest.records.flights.movements import actual_instants, movements
from aerostrata.ingest.records.flights.times import Resolver, Times
from aerostrata.ingest.records.schemas import AT_EACH_END
from aerostrata.ingest.records.services import Service, services
from aerostrata.ingest.values.numbers import numbers
from aerostrata.ingest.values.series import only
from aerostrata.ingest.values.words import digest, each, name
from aerostrata.reference.aircraft import aircraft_type


def read_flights(block: Block, plan: Plan, gazetteer: Gazetteer, *, in_full: bool = False) -> Batch:
    """`in_full` adds the particulars, which only the flight table needs."""
    needed = {f: p for f, p in plan.positions.items() if in_full or f not in particulars.FIELDS}
    cells = Cells(block, replace(plan, positions=needed))
    written = cells.table
    arrives = _make_two_ended(cells, gazetteer)
    if arrives is None:
        name_landings(cells)
    origin, destination = endpoints([cells["origin"], cells["destination"]], gazetteer)
    flags = read_flags(cells, arrives, origin, destination, gazetteer)
    resolver = Resolver(cells, origin, destination, flags.flown)
    times = resolver.resolve(arrives)
    timed, facts = movements(cells, resolver, times, flags)
    columns = {"line": cells["line"], "origin": origin.code, "destination": destination.code}
    columns |= timed | carrier_and_flight(cells)
    columns |= codeshares(cells, columns["carrier"]) | services(cells, columns["carrier"])
    for load in (field for field in ("seats", "passengers") if field in cells):
        columns[load] = numbers([cells[load]])[0].round().cast(pl.Int32, strict=False)
    if "charter" in columns and "seats" in columns and "line_type" not in cells:
        # A schedule gives the cabin also of a flight that sells none of it. ANAC gives seats sold.
        empty = ((columns["service"] != Service.PASSENGER) & ~columns["charter"]).fill_null(False)
        columns["seats"] = pl.select(pl.when(empty).then(0).otherwise(columns["seats"])).to_series()
    columns |= _codeshare_evidence(cells, flags, facts, columns["flight"])
    if "connects" in cells:
        columns["connects"] = cells["connects"]
    if in_full:
        _place_labels(cells, arrives, gazetteer)
        columns |= particulars.particulars(cells, flags) | actual_instants(resolver, times, flags)
    rows = _with_status_and_reason(pl.DataFrame(columns), flags, times, absolute=resolver.absolute)
    landings = list(stops(cells, rows, times, flags, gazetteer)) if flags.diverted.any() else []
    rows = flag_non_data_rows(rows, written, plan.headers(), rows["start"].is_null())
    return Batch(with_stops(rows, landings), cells.lines, facts)


def _make_two_ended(cells: Cells, gazetteer: Gazetteer) -> pl.Series | None:
    """Give the cells of one airport's own log both ends. Returns which rows arrive there."""
    viewpoint = cells.plan.viewpoint
    arrives = inbound(cells.table, viewpoint)
    cells.table = with_both_ends(cells.table, viewpoint, arrives)
    if viewpoint.home or "airport" in cells:
        ends = [cells[end].cast(pl.String) for end in ENDS]
        legs = (nearest_stops(far, near, gazetteer.places) for far, near in (ends, ends[::-1]))
        cells.table = cells.table.with_columns(**dict(zip(ENDS, legs, strict=True)))
    either_end = any(field in cells for field in EITHER_END)
    if arrives is None and (either_end or (viewpoint.home and cells.plan.day is not None)):
        home = cells.get("airport", pl.Series([viewpoint.home], dtype=pl.String))
        here, origin, to = map(gazetteer.key_of, (home, cells["origin"], cells["destination"]))
        arrives = (to == here).fill_null(False)
        arrives = only(arrives | (origin == here).fill_null(False), arrives)
    if arrives is not None and either_end:
        cells.table = with_times_at_ends(cells.table, arrives)
    return arrives


def _place_labels(cells: Cells, arrives: pl.Series | None, gazetteer: Gazetteer) -> None:
    """A log's terminal or link belongs to the end of the flight that is at the log's airport."""
    if not (fields := [field for field in AT_EACH_END if field in cells]):
        return
    if arrives is None:
        ends = [gazetteer.key_of(cells[end]) for end in ENDS]
        named = cells.plan.viewpoint.home or common_airport(ends)
        home = gazetteer.key_of(cells.get("airport", pl.Series([named], dtype=pl.String)))
        at_home = [end == home for end in ends]
    else:
        at_home = [~arrives, arrives]
    cells.table = cells.table.with_columns(
        pl.when(here).then(field).alias(label)
        for field in fields
        for label, here in zip(AT_EACH_END[field], at_home, strict=True)
        if label not in cells
    )


def _codeshare_evidence(
    cells: Cells, flags: Flags, facts: Facts, flight: pl.Series
) -> dict[str, pl.Series]:
    """The columns by which `clean.duplicates` finds one aircraft under several flight numbers.

    Publishers list each aircraft once, or flag a second report. A user's own log may not.
    """
    if not cells.plan.layout.is_inferred:
        return {"suspect": flags.duplicate} if flags.duplicate.any() else {}
    marks = registered(cells)
    if not any(facts.scheduled(side) and facts.actual(side) for side in ACTUAL):
        # With no registration, a tracker may list one number under two airlines. It may also put
        # one registration on rivals' flights by mistake, so a table's own marks prevail.
        tail = marks.get("registered", flight if cells.plan.timed else None)
        unmarked = "flight" in cells and "codeshare" not in cells
        return marks | ({"tail": tail} if tail is not None and unmarked else {})
    known = airframe(cells)
    if not known.count() and "aircraft" in cells:
        known = each(cells["aircraft"], _type_number, pl.UInt32)
    numbers = pl.repeat(flight.count() > 0, len(flight), eager=True)
    return marks | {"suspect": flags.flown, "airframe": known, "has_numbers": numbers}


def _type_number(text: str) -> int | None:
    """Equal for a type's spellings, which differ between an operator's row and a seller's."""
    return digest(kind.name if (kind := aircraft_type(text)) else name(text))


def _with_status_and_reason(
    rows: pl.DataFrame, flags: Flags, times: Times, *, absolute: bool
) -> pl.DataFrame:
    """A schedule's rows get NO_ACTUAL here, and `reconcile` then makes them count."""

    def lacks(*names: str) -> pl.Series:
        return rows.select(pl.all_horizontal(pl.col(names).is_null())).to_series()

    untimed = lacks(*ACTUAL, *SCHEDULED)
    left, came = (times.first(side).is_not_null() for side in ("departure", "arrival"))
    named = (left & ~lacks("origin")) | (came & ~lacks("destination"))
    reason = first_reason(
        (flags.undirected & untimed, Reason.NO_DIRECTION),
        (lacks("start"), Reason.NO_TIME),
        (lacks("origin", "destination"), Reason.NO_AIRPORT),
        (flags.surface, Reason.SURFACE),
        (flags.cancelled, Reason.CANCELLED),
        (flags.unconfirmed, Reason.NOT_FLOWN),
        (untimed & named & absolute, Reason.NO_ZONE),
        (untimed & (left | came), Reason.NO_AIRPORT),
        (untimed, Reason.NO_TIME),
        (lacks(*ACTUAL), Reason.NO_ACTUAL),
    )
    status = pl.lit(Status.FLOWN, STATUSES)
    for kind in (Status.DIVERTED, Status.CANCELLED, Status.THROUGH):
        status = pl.when(getattr(flags, kind)).then(pl.lit(kind, STATUSES)).otherwise(status)
    return rows.with_columns(reason, status=status)
