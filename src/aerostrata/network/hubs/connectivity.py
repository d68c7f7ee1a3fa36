"""Connections at every airport of a network, each airport counted on its own."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
import polars as pl

from aerostrata.cluster.compiled import in_threads
from aerostrata.network.hubs.connections import CARRIER_SPAN, Board, Side, connect
from aerostrata.network.hubs.legs import Legs
from aerostrata.network.hubs.quality import nonstop_minutes
from aerostrata.network.hubs.rules import ConnectionRules
from aerostrata.reference.distance import great_circle_km
from aerostrata.traffic import map_items

_CARRIERS = pl.Schema(
    {
        **dict.fromkeys(["airport", "carrier"], pl.String()),
        "connections": pl.Int64(),
        **dict.fromkeys(["connections_a_day", "arrivals_a_day"], pl.Float64()),
        "spokes": pl.Int64(),
    }
)
_MARKETS = pl.Schema(
    {
        **dict.fromkeys(["airport", "origin", "destination"], pl.String()),
        **dict.fromkeys(["connections_a_day", "connectivity"], pl.Float64()),
    }
)


@dataclass(frozen=True, repr=False)
class Connectivity:
    """Rates are for the mean whole day.

    Attributes:
        carriers: For each `airport` and `carrier` with timed arrivals and departures there:
            `connections` in the whole period; `connections_a_day`, `arrivals_a_day`; and
            `spokes`, the airports that those come from.
        markets: For each `airport`, and `origin` and `destination` that it connects:
            `connections_a_day`, and `connectivity`, the same weighted by quality.
    """

    carriers: pl.DataFrame
    markets: pl.DataFrame


def connectivity(
    legs: Legs, rules: ConnectionRules | None = None, *, scheduler: str | None = None
) -> Connectivity:
    """Count the feasible one-stop connections, on threads or on a Dask scheduler."""
    found = map_items(
        partial(connect, rules or ConnectionRules()), _boards(legs), scheduler=scheduler
    )
    if not found:
        return Connectivity(pl.DataFrame(schema=_CARRIERS), pl.DataFrame(schema=_MARKETS))
    codes, names = legs.places["code"], legs.carriers

    def code(column: str) -> pl.Expr:
        return pl.lit(codes).gather(pl.col(column)).alias(column)

    carriers, markets = (
        pl.DataFrame({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})
        for parts in zip(*found, strict=True)
    )
    return Connectivity(
        carriers.select(
            code("airport"),
            pl.lit(names).gather(pl.col("carrier")).alias("carrier"),
            pl.col("connections").cast(pl.Int64),
            connections_a_day=pl.col("whole_connections") / legs.days,
            arrivals_a_day=pl.col("arrivals") / legs.days,
            spokes="spokes",
        ).sort("connections", "airport", "carrier", descending=[True, False, False]),
        markets.select(
            *map(code, ("airport", "origin", "destination")),
            connections_a_day=pl.col("connections") / legs.days,
            connectivity=pl.col("quality") / legs.days,
        ),
    )


def _boards(legs: Legs) -> Iterator[Board]:
    coordinates = legs.places.select("lat", "lon").to_numpy()
    table = legs.table.filter("connects").with_columns(
        pl.col("carrier", "origin", "destination").to_physical().cast(pl.Int32),
        block=pl.col("lands") - pl.col("leaves"),
    )
    if table["block"].has_nulls():
        # An airport's own log does not time the far end.
        ends = (coordinates[table[end].to_numpy()].T for end in ("origin", "destination"))
        usual = pl.Series(nonstop_minutes(great_circle_km(*np.concatenate(list(ends)))))
        table = table.with_columns(pl.col("block").fill_null(usual.fill_nan(0).cast(pl.Int32)))
    ends_timed = [("destination", "origin", "lands"), ("origin", "destination", "leaves")]
    arrivals, departures = in_threads(lambda columns: _sides(table, *columns), ends_timed)
    for airport in sorted(arrivals.keys() & departures.keys()):
        yield Board(airport, arrivals[airport], departures[airport], coordinates)


def _sides(table: pl.DataFrame, here: str, other: str, minute: str) -> dict[int, Side]:
    """Each airport's flights at one end, as slices of one sorted table."""
    table = table.drop_nulls(minute)
    key = table["carrier"].to_numpy() * np.int64(CARRIER_SPAN) + table[minute].to_numpy()
    airport = table[here].to_numpy()
    # NumPy sorts 16-bit numbers in one pass.
    order = np.argsort(airport.astype(np.min_scalar_type(airport.max(initial=0))), kind="stable")
    columns = [key[order], *(table[name].to_numpy()[order] for name in (other, "block", "whole"))]
    edges = pairwise([0, *np.bincount(airport).cumsum()])
    return {n: Side(*(c[a:b] for c in columns)) for n, (a, b) in enumerate(edges) if b > a}
