"""Brandes's betweenness with Dijkstra's algorithm, where a route's length is 1 / its traffic."""

from heapq import heappop, heappush

import numpy as np

from aerostrata.cluster.compiled import jit
from aerostrata.core.arrays import Floats
from aerostrata.network.graph.betweenness import add_dependencies, sum_over_sources
from aerostrata.network.graph.graph import ROUNDING_NOISE, Graph, Nodes

LANDMARKS = 16


def weighted_betweenness(graph: Graph, weights: Floats, sources: Nodes) -> Floats:
    """Each node's betweenness, given each edge's traffic. Edges of weight 0 are left out."""
    graph = _prune_long_edges(graph.with_arcs(weights[graph.edges] > 0), weights)
    arcs = (graph.starts, graph.heads, 1 / weights[graph.edges])

    def add(batch: Nodes, total: Floats) -> None:
        order, rank = np.zeros((2, graph.n), np.uint32)
        parents, children = np.empty((2, len(graph.heads)), np.uint32)
        paths, dependency, distance = np.zeros((3, graph.n))
        for source in batch:
            distance.fill(np.inf)
            reached = order[: _dijkstra(*arcs, source, distance, order, rank)]
            paths[source] = 1
            dag_arcs = _count_shortest_paths(
                *arcs, distance, reached, rank, parents, children, paths
            )
            add_dependencies(reached, parents[:dag_arcs], children, paths, dependency, total)

    return sum_over_sources(graph, sources, add)


def _prune_long_edges(graph: Graph, weights: Floats) -> Graph:
    """Drop each edge that is longer than a path between its ends through a large hub.

    Such an edge is on no shortest path. Most edges are of this kind, so the searches run faster.
    """
    lengths = 1 / weights[graph.edges]
    order, rank = np.zeros((2, graph.n), np.uint32)
    useful = np.ones(len(lengths), np.bool_)
    for hub in np.argsort(-graph.sum_at_nodes(weights))[:LANDMARKS].astype(np.uint32):
        distance = np.full(graph.n, np.inf)
        _dijkstra(graph.starts, graph.heads, lengths, hub, distance, order, rank)
        useful &= lengths <= (distance[graph.tails] + distance[graph.heads]) * (1 + ROUNDING_NOISE)
    return graph.with_arcs(useful)


@jit
def _dijkstra(
    starts: Nodes,
    heads: Nodes,
    lengths: Floats,
    source: int,
    distance: Floats,
    order: Nodes,
    rank: Nodes,
) -> int:
    """Dijkstra's algorithm. Returns the number of nodes reached.

    It fills `distance`, lists the nodes in `order` of distance, and gives each its `rank` there.
    """
    distance[source], reached = 0.0, 0
    heap = [(0.0, source)]
    while len(heap):
        node_distance, node = heappop(heap)
        if node_distance > distance[node]:
            continue
        order[reached], rank[node] = node, reached
        reached += 1
        for arc in range(starts[node], starts[node + 1]):
            if node_distance + lengths[arc] < distance[heads[arc]]:
                distance[heads[arc]] = node_distance + lengths[arc]
                heappush(heap, (node_distance + lengths[arc], heads[arc]))
    return reached


@jit
def _count_shortest_paths(
    starts: Nodes,
    heads: Nodes,
    lengths: Floats,
    distance: Floats,
    order: Nodes,
    rank: Nodes,
    parents: Nodes,
    children: Nodes,
    paths: Floats,
) -> int:
    """Count shortest `paths`, and list the arcs of their DAG. Returns the number of arcs."""
    dag_arcs = 0
    for position in range(len(order)):
        node = order[position]
        for arc in range(starts[node], starts[node + 1]):
            other = heads[arc]
            shortest = distance[node] + lengths[arc] <= distance[other] * (1 + ROUNDING_NOISE)
            if shortest and rank[other] > position:
                parents[dag_arcs], children[dag_arcs] = node, other
                paths[other] += paths[node]
                dag_arcs += 1
    return dag_arcs
