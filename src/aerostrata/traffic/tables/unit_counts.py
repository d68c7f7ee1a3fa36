"""The tables of `counts`, in seats or passengers."""

from dataclasses import replace

import polars as pl

from aerostrata.ingest.records.batch import ENDS
from aerostrata.traffic.store.counts import as_integers_if_whole
from aerostrata.traffic.tables.counts import Counts
from aerostrata.traffic.tables.route_file import service_parts
from aerostrata.traffic.tables.routes import sum_known
from aerostrata.traffic.tables.units import Loading, binned

_SIDES = ("arrivals", "departures")


def in_unit(
    counts: Counts, loading: Loading, movements: pl.DataFrame, flown: pl.DataFrame
) -> Counts:
    """The counts in another unit: the hours from `movements`, and the routes from `flown`."""
    unit, movements = loading.unit, loading.loaded(movements)
    totals = counts.hourly.select(_SIDES if "movements" not in counts.hourly else "movements")
    estimate = loading.estimate(movements, totals.sum().sum_horizontal().item())
    hours = binned(movements, unit, 60).with_columns(hour=pl.col("minute") // 60).drop("minute")
    hourly = (
        counts.hourly.drop(_SIDES)
        .join(hours, on=["airport", "date", "hour"], how="left", maintain_order="left")
        .with_columns(pl.col(_SIDES).fill_null(0))
        .select(*counts.hourly.columns, unit=pl.lit(unit))
    )
    flown = loading.loaded(flown)
    parts = service_parts(flown, [unit]) if "services" in counts.routes else []
    loads = flown.group_by(ENDS).agg(part.round(2) for part in (sum_known(pl.col(unit)), *parts))
    amounts = loads.drop(ENDS).columns
    routes = counts.routes.drop(amounts, strict=False)
    routes = routes.join(loads, on=ENDS, how="left", maintain_order="left")
    return replace(
        counts,
        hourly=as_integers_if_whole(hourly, _SIDES),
        routes=as_integers_if_whole(routes, amounts),
        estimate=estimate,
    )
