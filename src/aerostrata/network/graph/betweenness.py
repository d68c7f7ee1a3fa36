"""Betweenness centrality by Brandes's algorithm (2001): unnormalised, each pair counted once.

Sources are summed in fixed batches, and the batches in order, so that the floating-point result
does not depend on the number of threads.
"""

from collections.abc import Callable

import numpy as np

from aerostrata.cluster.compiled import in_threads, jit
from aerostrata.core.arrays import Floats, Ints
from aerostrata.network.graph.graph import Graph, Nodes, merge_rounding_ties

BATCH_SOURCES = 128


def betweenness(graph: Graph, sources: Nodes) -> tuple[Floats, Ints]:
    """Each node's betweenness, and each source's sum of distances to the nodes that it reaches."""
    distance_sums = np.zeros(graph.n, np.int64)

    def add(batch: Nodes, total: Floats) -> None:
        order, seen = np.zeros((2, graph.n + 1), np.uint32)
        parents, children = np.empty((2, len(graph.heads)), np.uint32)
        paths, dependency = np.zeros((2, graph.n))
        for source in batch:
            seen.fill(0)
            reached, dag_arcs, distance_sums[source] = _count_shortest_paths(
                graph.starts, graph.heads, source, seen, order, parents, children, paths
            )
            add_dependencies(
                order[:reached], parents[:dag_arcs], children, paths, dependency, total
            )

    return sum_over_sources(graph, sources, add), distance_sums


def sum_over_sources(graph: Graph, sources: Nodes, add: Callable[[Nodes, Floats], None]) -> Floats:
    """Sum the dependencies that `add` accumulates for each batch of sources, in threads.

    The sum is halved, since each pair is seen from both ends, and a sample is scaled up to all
    nodes.
    """

    def batch_total(first: int) -> Floats:
        total = np.zeros(graph.n)
        add(sources[first : first + BATCH_SOURCES], total)
        return total

    from_both_ends = np.sum(in_threads(batch_total, range(0, len(sources), BATCH_SOURCES)), axis=0)
    return merge_rounding_ties(from_both_ends * (graph.n / len(sources) / 2))


@jit
def _count_shortest_paths(
    starts: Nodes,
    heads: Nodes,
    source: int,
    seen: Nodes,
    order: Nodes,
    parents: Nodes,
    children: Nodes,
    paths: Floats,
) -> tuple[int, int, int]:
    """Brandes's forward phase: a breadth-first search that counts shortest `paths` from `source`.

    It lists the nodes in `order` of distance, and the arcs of the shortest-path DAG in `parents`
    and `children`. Returns the numbers of nodes and of arcs listed, and the sum of the distances.
    """
    order[0], seen[source], paths[source] = source, 1, 1.0
    done, reached, dag_arcs = np.uint64(0), np.uint64(1), np.uint64(0)
    level = distance_sum = 0
    while done < reached:
        distance_sum += level * int(reached - done)
        first = dag_arcs
        # Branchless: always write the next slot, and advance only if the node is new. An `if` would
        # be mispredicted about half the time.
        for position in range(done, reached):
            node = order[position]
            for arc in range(starts[node], starts[node + 1]):
                parents[dag_arcs], children[dag_arcs] = node, heads[arc]
                dag_arcs += np.uint64(seen[heads[arc]] == 0)
        done, level = reached, level + 1
        for dag_arc in range(first, dag_arcs):
            child = children[dag_arc]
            order[reached] = child
            reached += np.uint64(seen[child] == 0)
            seen[child] = 1
            paths[child] += paths[parents[dag_arc]]
    return int(reached), int(dag_arcs), distance_sum


@jit
def add_dependencies(
    order: Nodes, parents: Nodes, children: Nodes, paths: Floats, dependency: Floats, total: Floats
) -> None:
    """Brandes's backward phase: add each node's dependency for the source `order[0]` to `total`.

    The DAG's arcs are listed by distance, so in reverse each child is complete before its parents
    read it. `paths` is left at zero for the next source.
    """
    for position in range(len(order)):
        dependency[order[position]] = 0.0
        paths[order[position]] = 1 / paths[order[position]]
    for step in range(len(parents) - 1, -1, -1):
        dependency[parents[step]] += dependency[children[step]] + paths[children[step]]
    dependency[order[0]] = 0.0
    for position in range(len(order)):
        total[order[position]] += dependency[order[position]] / paths[order[position]]
        paths[order[position]] = 0.0
