"""An airport's function: connecting (a hub) or local (mainly origin and destination traffic)."""

from dataclasses import dataclass
from typing import Self

import polars as pl

from aerostrata.network.hubs.connectivity import connectivity
from aerostrata.network.hubs.legs import Legs

CONNECTING, LOCAL = "connecting", "local"

_CONNECTIONS, _ARRIVALS = pl.col("connections_a_day"), pl.col("arrivals_a_day")


@dataclass(frozen=True)
class HubRule:
    """The thresholds for a hub: its minimum connections per arrival, and number of spokes."""

    per_arrival: float
    spokes: int

    @classmethod
    def of(cls, legs: Legs) -> Self:
        """The thresholds for this data. They grow with the network's size, up to 4.5 and 12.

        The cap of 4.5 connections per arrival excludes airports whose connections come from size
        alone, such as Orlando. That of 12 spokes excludes resorts served from a few hubs, such as
        Aspen.
        """
        airports = len(legs.airports)
        per_arrival, spokes = legs.flights_per_day**0.5 / 4, airports * 2 // 3
        # Only for a real network: one airport's log names few airports, however large its network.
        if len(legs.seen_in_part) < airports / 2:
            per_arrival, spokes = min(per_arrival, airports / 12), airports // 4
        return cls(min(max(round(per_arrival, 1), 1.0), 4.5), min(spokes, 12))

    def is_met(self, per_arrival: pl.Expr, spokes: pl.Expr) -> pl.Expr:
        return (per_arrival >= self.per_arrival) & (spokes >= self.spokes)


def carrier_functions(carriers: pl.DataFrame, rule: HubRule) -> pl.DataFrame:
    """`Connectivity.carriers`, with each row's `per_arrival` and `function`."""
    per_arrival = _per_arrival(_CONNECTIONS, _ARRIVALS)
    function = _function(rule.is_met(per_arrival, pl.col("spokes")))
    return carriers.with_columns(per_arrival=per_arrival, function=function)


def airport_functions(legs: Legs, carriers: pl.DataFrame | None = None) -> pl.DataFrame:
    """Airport, function, connections, connections_a_day, per_arrival and main_carrier.

    An airport is connecting if it meets the `HubRule` as a whole, or if most of its arrivals are on
    carriers that meet it there. The function is null for an airport that is seen in part, and for
    all
    airports in a sparse sample. Pass `Connectivity.carriers` if it has been computed already.
    """
    rule = HubRule.of(legs)
    carriers = connectivity(legs).carriers if carriers is None else carriers
    per_arrival = _per_arrival(_CONNECTIONS.sum(), _ARRIVALS.sum())
    mostly_on_hub_carriers = (
        _ARRIVALS.filter(pl.col("function") == CONNECTING).sum() > _ARRIVALS.sum() / 2
    )
    counted = (
        carrier_functions(carriers, rule)
        .group_by("airport")
        .agg(
            pl.sum("connections"),
            _CONNECTIONS.sum().round(9),
            per_arrival=per_arrival,
            main_carrier=pl.col("carrier").filter(pl.col("connections") > 0).first(),
            connects=rule.is_met(per_arrival, pl.max("spokes")) | mostly_on_hub_carriers,
        )
    )
    can_be_judged = ~pl.col("seen_in_part") & (not legs.is_sparse_sample)
    return (
        legs.places.select("seen_in_part", airport="code")
        .filter(pl.col("airport").is_in(legs.airports.implode()))
        .join(counted, on="airport", how="left")
        .select(
            "airport",
            pl.when(can_be_judged).then(_function(pl.col("connects"))).alias("function"),
            pl.col("connections", "connections_a_day", "per_arrival").fill_null(0),
            "main_carrier",
        )
        .sort("connections", "airport", descending=[True, False])
    )


def _per_arrival(connections: pl.Expr, arrivals: pl.Expr) -> pl.Expr:
    # Rounded, so that an airport exactly at the threshold meets it whatever the order of the sums.
    return (connections / arrivals).fill_nan(0).round(9)


def _function(connects: pl.Expr) -> pl.Expr:
    return pl.when(connects).then(pl.lit(CONNECTING)).otherwise(pl.lit(LOCAL))
