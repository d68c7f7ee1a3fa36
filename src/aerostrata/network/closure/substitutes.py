"""How much of a closed airport's traffic could be diverted to nearby airports."""

import numpy as np
import polars as pl

from aerostrata.core.arrays import Floats, Ints
from aerostrata.network.source.network import Network

# About an hour and a half by road, the usual edge of an airport's catchment.
NEARBY_KM = 100
_EARTH_RADIUS_KM = 6371


def carried_nearby(network: Network, traffic: Floats, closed: Ints, closures: Ints) -> Floats:
    """For each closure, the lost traffic that open airports nearby could carry.

    A nearby airport can take traffic only on routes that it already has, and can at most double
    each.

    Args:
        traffic: Each route's traffic.
        closed: The nodes that close.
        closures: For each of those nodes, the scenario that it closes in, numbered from 0.
    """
    graph = network.graph
    arcs = pl.DataFrame(
        {"node": graph.tails, "far": graph.heads, "traffic": traffic[graph.edges]},
        schema_overrides={"node": pl.Int64, "far": pl.Int64},
    ).filter(pl.col("traffic") > 0)
    closed_nodes = pl.DataFrame({"closure": closures, "node": closed})
    lost, capacity = pl.col("traffic"), pl.col("capacity")
    carried = (
        closed_nodes.join(_neighbours(network), "node")
        .join(closed_nodes.rename({"node": "nearby"}), ["closure", "nearby"], "anti")
        .join(arcs, "node")
        .join(closed_nodes.rename({"node": "far"}), ["closure", "far"], "anti")
        .join(arcs.rename({"node": "nearby", "traffic": "capacity"}), ["nearby", "far"])
        .sort("closure", "node", "far", "nearby")
        # Closed airports that divert to the same route share its capacity in proportion.
        .with_columns(capacity * lost / lost.sum().over("closure", "nearby", "far"))
        .group_by("closure", "node", "far", maintain_order=True)
        .agg(carried=pl.min_horizontal(lost.first(), capacity.sum()))
    )
    totals = np.bincount(carried["closure"], carried["carried"], closures.max() + 1)
    return totals.astype(np.float64)


def _neighbours(network: Network) -> pl.DataFrame:
    """Pairs of `node` and `nearby`: airports within `NEARBY_KM` in the same country."""
    from scipy.spatial import KDTree

    located = network.airports.with_row_index("node").drop_nulls(["lat", "lon"])
    lat, lon = np.radians(located["lat", "lon"].to_numpy().astype(np.float64)).T
    points = np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
    pairs = KDTree(points * _EARTH_RADIUS_KM).query_pairs(NEARBY_KM, output_type="ndarray")
    one, other = (located[ends] for ends in np.concatenate([pairs, pairs[:, ::-1]]).T)
    table = pl.DataFrame({"node": one["node"], "nearby": other["node"]}).cast(pl.Int64)
    return table.filter(one["country"].eq_missing(other["country"]))
