"""What a user must be told of their data, in plain sentences."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from aerostrata.core.audit import Audit, Note
from aerostrata.core.settings import setting
from aerostrata.core.words import counted, some, verb
from aerostrata.ingest.records.batch import ACTUAL, SCHEDULED, Reason
from aerostrata.ingest.records.facts import Facts
from aerostrata.ingest.sources import Planned
from aerostrata.ingest.values.stamps import DAY
from aerostrata.traffic.audit.rows import times_of
from aerostrata.traffic.store.store import TrafficStore

_TROUGH_HOURS = 5
_AIRPORTS_CHECKED = 10
_BACKWARDS_SHARE = 0.02
_AS_WRITTEN = (
    "Movements are counted at the times as written; the headers do not say whether these are "
    "runway or gate times."
)


def notes(
    store: TrafficStore, audit: Audit, planned: Sequence[Planned], facts: Sequence[Facts]
) -> list[str]:
    return [
        *_times(store, audit, planned, facts),
        *dict.fromkeys(source.plan.layout.note for source in planned if source.plan.layout.note),
        *_sources(planned, facts),
        *_duplicates(audit, planned),
        *_directions(store),
        *_places(store, facts),
        *_time_zone_warnings(store, planned),
    ]


def _times(
    store: TrafficStore, audit: Audit, planned: Sequence[Planned], facts: Sequence[Facts]
) -> Iterator[str]:
    texts, schedules = set(), []
    used = {source.name for source in audit.sources if source.used}
    for found, known in zip(planned, facts, strict=True):
        layout = found.plan.layout
        timed = found.plan.timed
        if layout.kind == "routes" or not (timed or found.plan.name in used):
            continue
        if not timed:
            texts.add("There are dates but no times, so only daily totals are known.")
        elif layout.kind == "counts":
            continue
        elif known.is_schedule:
            schedules += [file.name for file in found.files]
        elif layout.times == "as written" and not any(map(known.at_runway, ACTUAL)):
            texts.add(_AS_WRITTEN)
        else:
            texts.add(f"Times counted: {times_of(found, known)}.")
    yield from (Note.of("movement times", text) for text in sorted(texts))
    if schedules and store.basis == "actual":
        yield f"Only planned times are in {some(schedules)}, so they give no actual movements."
    elif schedules:
        text = "The times are a schedule: these are planned movements, not actual ones."
        yield Note.of("schedule", text)
    if untimed := sum(known.at_planned_times for known in facts):
        yield f"With no actual times, so counted at the planned ones: {counted(untimed, 'flight')}."


def _sources(planned: Sequence[Planned], facts: Sequence[Facts]) -> Iterator[str]:
    for source, known in zip(planned, facts, strict=True):
        plan = source.plan
        fields = plan.positions.keys()
        if known.unreadable_times:
            yield (
                f"{known.unreadable_times:,} of the times in {plan.name} cannot be read, and "
                "are taken as blank."
            )
        if known.backwards > _BACKWARDS_SHARE * known.both_ends + 1:
            yield (
                f"In {plan.name}, {counted(known.backwards, 'flight')} "
                f"{verb(known.backwards, 'lands', 'land')} before taking off. If its times are all "
                f"on one clock, give that with {setting('timezone')}."
            )
        if not plan.layout.by_minutes or plan.layout.only:
            continue
        if fields & {"actual_departure", "takeoff"}:
            continue
        if "minutes_late" in fields and "departure_delay" not in fields:
            yield f"{plan.name} has only delays cut off at 0, so early departures count as on time."
        if plan.timed and not fields & {"scheduled_departure", "scheduled_elapsed"}:
            yield (
                f"{plan.name} has no departure times, so an overnight flight arrives on the date "
                "that it left. Download CRSDepTime too."
            )


def _duplicates(audit: Audit, planned: Sequence[Planned]) -> Iterator[str]:
    unnumbered = [
        source.plan.name
        for source in planned
        if source.plan.layout.kind == "flights" and "flight" not in source.plan.positions
    ]
    if unnumbered and Reason.DUPLICATE in audit.dropped:
        yield (
            f"There are no flight numbers in {some(unnumbered)}. A row there is a duplicate when "
            "another file has the same airports and times."
        )


def _directions(store: TrafficStore) -> Iterator[str]:
    busiest = store.totals.filter(pl.col("movements") > 0).sort(
        "movements", "airport", descending=[True, False]
    )
    details = [(code, store.details[code]) for code in busiest["airport"]]
    if far := [code for code, detail in details if detail.seen_in_part]:
        text = "Seen in part, only as the far end of other airports' flights: {airports}."
        yield Note.of("far ends", text, far)
    full = [(code, detail) for code, detail in details if not detail.seen_in_part]
    kinds = {(False, True): "departures", (True, False): "arrivals", (False, False): "totals"}
    for sides, kind in kinds.items():
        codes = [code for code, detail in full if (detail.arrivals, detail.departures) == sides]
        # Any network has a few tiny airports with flights one way only, which need no note.
        if codes and (codes[0] == full[0][0] or len(codes) * 2 > len(full)):
            yield Note.of("directions", f"Only {kind} are known at {{airports}}.", codes)


def _places(store: TrafficStore, facts: Sequence[Facts]) -> Iterator[str]:
    codes = sorted(store.codes_used())
    zones = store.gazetteer.zones(codes)
    if unknown := [code for code, zone in zip(codes, zones, strict=True) if not zone]:
        lost = any(known.absolute for known in facts)
        effect = ", so movements there with times on another clock are not counted" if lost else ""
        yield Note.of(
            "unplaced",
            f"No place or time zone is known for {{airports}}{effect}. "
            f"Add them in a file, with {setting('airports')}.",
            unknown,
        )


def _time_zone_warnings(store: TrafficStore, planned: Sequence[Planned]) -> Iterator[str]:
    """Check for a wrong time zone at each file's busiest airport, unless a publisher fixes it."""
    unverified = [
        n
        for n, source in enumerate(planned)
        if not source.plan.layout.marks or source.plan.zone != source.plan.layout.zone
    ]
    tables = []
    if store.flights:
        counts = pl.sum_horizontal(*ACTUAL, *SCHEDULED).cast(pl.Float64)
        tables.append(store.flights.totals.select("source", "airport", movements=counts))
    if store.counts:
        tables.append(store.counts.rows.group_by("source", "airport").agg(pl.sum("movements")))
    if not tables or not unverified:
        return
    files = pl.concat(tables).filter(pl.col("source").is_in(unverified))
    busiest = files.sort("movements", "airport").unique("source", keep="last")["airport"]
    for airport in sorted(set(busiest))[:_AIRPORTS_CHECKED]:
        if store.details[airport].minutes <= 60:
            yield from _daytime_trough(store, airport)


def _daytime_trough(store: TrafficStore, airport: str) -> Iterator[str]:
    """Airports are quietest at night, so a trough in the daytime suggests a wrong time zone."""
    bins = store.bins((airport,), 60, None)
    if bins.is_empty() or np.ptp(bins["time"].to_numpy()) < DAY - 60 * _TROUGH_HOURS:
        # A board of some hours is empty for the rest of the day.
        return
    hours = np.bincount(bins["time"].to_numpy() % DAY // 60, bins["movements"].to_numpy(), 24)
    # The movements in the window that starts at each hour.
    windows = np.sum([np.roll(hours, -n) for n in range(_TROUGH_HOURS)], axis=0)
    quietest, night = int(np.argmin(windows[6:21])) + 6, windows[[23, 0, 1, 2]].min()
    if night > 2 * windows[quietest] + 3 * np.sqrt(hours.mean() * _TROUGH_HOURS):
        yield (
            f"The times look shifted: {airport} is quietest from {quietest:02}:00 to "
            f"{(quietest + _TROUGH_HOURS) % 24:02}:00 local time, and not at night. If the file "
            f"is on another clock, such as UTC, give it with {setting('timezone')}."
        )
