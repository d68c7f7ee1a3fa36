"""From reconciled batches to the store that tables are made from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from aerostrata.ingest.clean.overlaps import FLIGHTS, as_batches, count_rows
from aerostrata.ingest.clean.precedence import unless_planned
from aerostrata.ingest.clean.reconcile import Reconciled
from aerostrata.ingest.clean.route_lists import cleaned_lists, without_summaries
from aerostrata.ingest.flight_file.layout import manifest_of
from aerostrata.ingest.mapping.plan import Plan
from aerostrata.ingest.records.batch import USED, Batch, Reason
from aerostrata.ingest.records.counts import AMOUNTS
from aerostrata.ingest.records.endpoints import Gazetteer
from aerostrata.ingest.values.stamps import DAY
from aerostrata.traffic.coverage import scope
from aerostrata.traffic.coverage.blanks import unknown_days
from aerostrata.traffic.store.counts import CountStore
from aerostrata.traffic.store.flights import FlightStore
from aerostrata.traffic.store.stated import beyond_dates, stated
from aerostrata.traffic.store.store import TrafficStore

# Rows with these reasons can leave their day incomplete.
_FLAWED_REASONS = (Reason.USED, Reason.NO_COUNT, Reason.NO_TIME, Reason.RAGGED)


def build_store(
    reconciled: Reconciled, plans: Sequence[Plan], gazetteer: Gazetteer
) -> tuple[TrafficStore, list[Batch], list[str]]:
    """The store, the batches that were gathered into this process, and notes on overlaps.

    Flights stay with their workers. Counts and routes are small, and are gathered.
    """
    flights, counts, routes = (
        {n: plan for n, plan in enumerate(plans) if plan.layout.kind == kind}
        for kind in ("flights", "counts", "routes")
    )
    codes = pl.Enum(reconciled.codes)
    flight_store = _flight_store(reconciled, flights, codes, gazetteer) if flights else None
    store = TrafficStore(
        codes, reconciled.carriers, gazetteer, flight_store, None, None, dict.fromkeys(flights, "")
    )
    gathered: list[Batch] = []
    notes: list[str] = []
    if counts:
        batches = list(reconciled.partitions.of(list(counts)).each(_identity))
        rows, notes = count_rows(batches, counts, reconciled.facts, gazetteer, _flown_hours(store))
        if flights and store.basis == "scheduled":
            rows = unless_planned(rows, store.bins(None, 60, None))
        used = rows.filter(USED)
        flawed = rows.filter("flawed", pl.col("reason").is_in(_FLAWED_REASONS))
        blanks = rows.filter(~pl.col("flawed"), reason=Reason.NO_COUNT)
        flawed = pl.concat([flawed["airport", "time"].drop_nulls(), unknown_days(used, blanks)])
        gathered += as_batches(rows, batches)
        if used.height or not flights:
            store = replace(store, counts=CountStore(used, flawed), _bins={})
    if routes:
        batches = list(reconciled.partitions.of(list(routes)).each(_identity))
        lists = cleaned_lists(
            batches, [n for n, plan in routes.items() if plan.rows_may_be_flights]
        )
        if flight_store:
            own = (n for n, plan in routes.items() if plan.layout.is_inferred)
            lists = without_summaries(lists, {*own}, flight_store.pairs.filter("used"))
        gathered += lists
        used = pl.concat(batch.rows for batch in lists).filter(USED)
        store = replace(store, lists=used, country=one_country(list(routes.values())))
    return store, gathered, notes


def one_country(plans: Sequence[Plan]) -> str | None:
    """The country, if all these sources are the same country's official statistics."""
    countries = {plan.layout.country for plan in plans}
    return countries.pop() if len(countries) == 1 else None


def _identity(batch: Batch) -> Batch:
    return batch


def _flight_store(
    reconciled: Reconciled, plans: Mapping[int, Plan], codes: pl.Enum, gazetteer: Gazetteer
) -> FlightStore:
    facts = {n: reconciled.facts[n] for n in plans}
    partitions = reconciled.partitions.of(list(plans))
    routes = pl.concat(partitions.each(scope.pairs))
    manifests = {n: manifest for n, plan in plans.items() if (manifest := manifest_of(plan))}
    given = stated(manifests, reconciled.codes, gazetteer)
    others = routes.filter(~pl.col("source").is_in(list(manifests)))
    source_groups = [*scope.source_groups(others, plans, gazetteer), *given]
    unplaced = {code for found in partitions.each(scope.unplaced) for code in found}
    beyond = beyond_dates(manifests, codes, gazetteer)
    return FlightStore(
        partitions, codes, plans, facts, source_groups, routes, unplaced, given, beyond
    )


def _flown_hours(store: TrafficStore) -> pl.DataFrame | None:
    """The flights' actual movements as the rows of a count table, which they are compared with."""
    if store.flights is None:
        return None
    days = store.coverage(None, None).filter(pl.col("coverage") != "missing")
    # A schedule has no actual movements to compare.
    days = days if store.basis == "actual" else days.clear()
    bins = store.bins(None, 60, None).with_columns(day=pl.col("time") // DAY)
    airports = store.totals.select("airport", "seen_in_part", "minutes")
    rows = days.join(bins, ["airport", "day"], "left").join(airports, "airport")
    return rows.with_columns(pl.col(AMOUNTS).fill_null(0), source=FLIGHTS)
