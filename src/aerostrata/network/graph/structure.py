"""Connected components, local clustering coefficients and k-core decomposition."""

import numpy as np

from aerostrata.cluster.compiled import jit
from aerostrata.core.arrays import Floats, Ints
from aerostrata.network.graph.graph import Graph, Nodes


def components(graph: Graph, volume: Floats | None = None) -> Ints:
    """Each node's component, from 0 for the one with most nodes.

    Ties go to the greater total `volume` (by default the degree), then to the lowest node.
    """
    labels = np.full(graph.n, -1, np.int64)
    _label_components(graph.starts, graph.heads, labels, np.empty(graph.n, np.uint32))
    volumes = np.bincount(labels, graph.degrees if volume is None else volume)
    return np.lexsort((-volumes, -np.bincount(labels))).argsort()[labels]


def clustering(graph: Graph) -> Floats:
    """The local clustering coefficient: the share of pairs of neighbours that are linked.

    It is 0 for a node of degree 0 or 1.
    """
    closed = np.zeros(graph.n, np.int64)
    _count_closed_pairs(graph.starts, graph.heads, np.zeros(graph.n, np.uint32), closed)
    return np.asarray(closed / np.maximum(graph.degrees * (graph.degrees - 1), 1))


def coreness(graph: Graph) -> Ints:
    """Each node's core number: the largest k for which it is in a subgraph of minimum degree k."""
    degrees = graph.degrees
    _peel(graph.starts, graph.heads, degrees, np.empty(graph.n, np.uint32))
    return degrees


@jit
def _label_components(starts: Nodes, heads: Nodes, labels: Ints, stack: Nodes) -> None:
    """Label the components by depth-first search."""
    count = 0
    for first in range(len(labels)):
        if labels[first] >= 0:
            continue
        labels[first], stack[0], height = count, first, 1
        while height:
            height -= 1
            node = stack[height]
            for arc in range(starts[node], starts[node + 1]):
                if labels[heads[arc]] < 0:
                    labels[heads[arc]], stack[height] = count, heads[arc]
                    height += 1
        count += 1


@jit
def _count_closed_pairs(starts: Nodes, heads: Nodes, marked: Nodes, closed: Ints) -> None:
    """Count each node's ordered pairs of linked neighbours."""
    for node in range(len(closed)):
        for arc in range(starts[node], starts[node + 1]):
            marked[heads[arc]] = 1
        total = 0
        for arc in range(starts[node], starts[node + 1]):
            for onward in range(starts[heads[arc]], starts[heads[arc] + 1]):
                total += marked[heads[onward]]
        closed[node] = total
        for arc in range(starts[node], starts[node + 1]):
            marked[heads[arc]] = 0


@jit
def _peel(starts: Nodes, heads: Nodes, degrees: Ints, queue: Nodes) -> None:
    """Remove nodes of degree 0, then 1, and so on, which leaves the core numbers in `degrees`."""
    done = queued = core = 0
    while done < len(degrees):
        for node in range(len(degrees)):
            if degrees[node] == core:
                queue[queued] = node
                queued += 1
        while done < queued:
            for arc in range(starts[queue[done]], starts[queue[done] + 1]):
                other = heads[arc]
                if degrees[other] > core:
                    degrees[other] -= 1
                    if degrees[other] == core:
                        queue[queued] = other
                        queued += 1
            done += 1
        core += 1
