"""Which single closures cost most, and how the network fails as more airports close."""

import logging
from collections.abc import Iterator
from typing import Annotated, Unpack

import numpy as np
import polars as pl

from aerostrata.core.arrays import Floats, Ints
from aerostrata.core.declaration.decorators import checked
from aerostrata.core.declaration.options import ROUTE_FILES, Seed, Weight
from aerostrata.network.closure.curves import RANDOM_ORDERS, failure_curves
from aerostrata.network.closure.result import Criticality
from aerostrata.network.closure.stranding import stranded
from aerostrata.network.closure.substitutes import carried_nearby
from aerostrata.network.connecting import connections, legs_within
from aerostrata.network.graph.graph import Mask, Nodes, sample_nodes, with_true_ties
from aerostrata.network.graph.reach import journeys
from aerostrata.network.graph.vitality import closeness_vitality
from aerostrata.network.source.network import ENDS, PLACE, WEIGHTS, Network
from aerostrata.network.source.options import Slice
from aerostrata.network.source.selection import SelectedNetwork, select_network
from aerostrata.network.source.sizes import LINKS, choose_weight, counted_traffic
from aerostrata.traffic import NetworkSource, as_traffic_or_graph

# Origins x routes x mean legs. Past this, origins are sampled. The world's network is 0.27e9.
EXACT_WORK = 4e9
FEWEST_ORIGINS = 32
_QUICK_AIRPORTS = 1000
_COLUMNS = (
    *("airport", "rank", "efficiency_fall", "cut_off", "degree", "share_of_flights_lost", *PLACE),
    *("flights_lost", "seats_lost", "share_of_seats_lost"),
    *("passengers_lost", "share_of_passengers_lost", "share_carried_nearby"),
    *("connections_lost", "share_of_connections_lost", "seen_in_part"),
)


@checked
def critical_airports(
    source: Annotated["NetworkSource", ROUTE_FILES],
    *,
    weight: Weight = None,
    seed: Seed = 0,
    **chosen: Unpack[Slice],
) -> Criticality:
    """Close each airport in turn and rank them by the traffic lost; then close ever more.

    With the weight "links", they are ranked by the fall in efficiency.

    Examples:
        >>> import aerostrata as ae
        >>> ae.critical_airports(ae.sample("us_2008")).ranking["airport"].head(3).to_list()
        ['ATL', 'ORD', 'DFW']
    """
    selected = select_network(as_traffic_or_graph(source), chosen)
    network, graph = selected.network, selected.network.graph
    used = choose_weight([network], weight)
    intact = journeys(graph)
    affordable = int(EXACT_WORK / (network.routes.height * intact.mean_legs))
    sources = sample_nodes(graph.n, max(affordable, FEWEST_ORIGINS), seed)
    if graph.n > _QUICK_AIRPORTS:
        logging.getLogger(__name__).info(f"Closing each of {graph.n:,} airports in turn")
    losses, parts = closeness_vitality(graph, sources)
    airports = network.airports.select("airport", pl.Series("degree", graph.degrees), *PLACE)
    ranking = airports.with_columns(
        *_traffic_lost(network),
        *_connections_lost(selected),
        efficiency_fall=with_true_ties(np.minimum(losses / intact.closeness, 1)),
        cut_off=_cut_off(network, parts, sources),
        share_carried_nearby=_share_carried_nearby(network, used),
        seen_in_part=network.seen_in_part,
        node=graph.nodes,
    )
    costs = [*([] if used == LINKS else [f"{used}_lost"]), "efficiency_fall", "degree"]
    ranking = ranking.sort(costs, descending=True, maintain_order=True)
    curves = failure_curves(graph, ranking["node"].to_numpy(), sources, seed)
    notes = list(network.notes)
    if len(sources) < graph.n:
        notes.append(
            f"The network is too large to try in full, so efficiency is sampled from "
            f"{len(sources):,} of {graph.n:,} origins. Traffic and the numbers cut off are exact."
        )
    if in_part := int(network.seen_in_part.sum()):
        notes.append(
            f"{in_part:,} of {graph.n:,} airports are seen in part. They lose only the traffic "
            "that the data has, and are never counted as cut off."
        )
    return Criticality(
        ranking=ranking.with_columns(rank=pl.int_range(1, pl.len() + 1)).select(_COLUMNS),
        curves=curves.points,
        halved_after=curves.halved_after,
        routes=network.routes,
        airports=airports,
        weight=used,
        efficiency=intact.closeness / (graph.n * (graph.n - 1)),
        exact=len(sources) == graph.n,
        random_orders=RANDOM_ORDERS,
        notes=tuple(notes),
        provenance=selected.provenance("critical", seed, weight=weight),
    )


def _traffic_lost(network: Network) -> Iterator[pl.Series]:
    for weight in WEIGHTS:
        own = network.at_airports(weight)
        yield own.alias(f"{weight}_lost")
        yield (own / network.traffic(weight).sum()).alias(f"share_of_{weight}_lost")


def _connections_lost(selected: SelectedNetwork) -> Iterator[pl.Expr]:
    lost, whole = pl.lit(None, pl.Int64), 1
    if (legs := legs_within(selected)) is not None:
        offered = connections(selected, legs)
        stops = pl.concat_list("airport", *ENDS).list.unique()
        each = offered.select("connections", stop=stops).explode("stop", empty_as_null=False)
        sums = each.group_by("stop").agg(pl.sum("connections"))
        lost = pl.col("airport").replace_strict(*sums, default=0, return_dtype=pl.Int64)
        whole = int(offered["connections"].sum()) or 1
    yield lost.alias("connections_lost")
    yield (lost / whole).alias("share_of_connections_lost")


def _share_carried_nearby(network: Network, weight: str) -> Floats:
    traffic, each = counted_traffic(network, weight), np.arange(network.graph.n)
    own = network.graph.sum_at_nodes(traffic)
    return carried_nearby(network, traffic, each, each) / np.where(own > 0, own, 1)


def _cut_off(network: Network, parts: Mask, sources: Nodes) -> Ints:
    """How many airports each closure cuts off. Only one that `parts` two others can cut any off.

    That is known only where a component has sources enough to part, so the rest are all tried.
    """
    graph, pieces = network.graph, network.components
    unsure = np.bincount(pieces[sources], minlength=pieces.max() + 1)[pieces] < 3
    counts = np.zeros(graph.n, np.int64)
    for node in np.flatnonzero((parts | unsure) & (graph.degrees > 0)):
        closed = graph.nodes == node
        counts[node] = stranded(network, closed, graph.without(closed))[0].sum()
    return counts
