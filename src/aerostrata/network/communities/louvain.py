"""Community detection by the Louvain method (Blondel et al. 2008), on the unweighted graph."""

import numpy as np

from aerostrata.cluster.compiled import in_threads, jit
from aerostrata.cluster.inputs import random_stream
from aerostrata.core.arrays import Ints
from aerostrata.network.graph.graph import Graph, Nodes
from aerostrata.network.graph.structure import components

RUNS = 8
# The usual threshold for significant community structure (Newman and Girvan 2004).
SIGNIFICANT_MODULARITY = 0.3


def communities(graph: Graph, *, seed: int = 0) -> Ints:
    """Each node's community in the Louvain run of highest modularity.

    Communities are connected, and are numbered from 0 for the largest.
    """
    runs = in_threads(lambda start: _louvain(graph, random_stream(seed, start)), range(RUNS))
    return max(runs, key=lambda labels: modularity(graph, labels))


def modularity(graph: Graph, labels: Ints) -> float:
    """Newman's modularity: the share of edges inside communities, minus that expected by chance."""
    at_tails = labels[graph.tails]
    expected = np.sum((np.bincount(at_tails) / len(at_tails)) ** 2)
    return float(np.mean(at_tails == labels[graph.heads]) - expected)


def _louvain(graph: Graph, random: np.random.Generator) -> Ints:
    """One run: move nodes, then merged communities, until none merge. Then refine node by node."""
    labels, count = np.arange(graph.n), graph.n + 1
    while labels.max() + 1 < count:
        count = labels.max() + 1
        labels = _move_blocks(graph, labels, np.arange(count), random)[labels]
    labels = _move_blocks(graph, np.arange(graph.n), labels, random)
    # A node's departure can disconnect its community. Splitting that always raises modularity.
    return components(graph.with_arcs(labels[graph.tails] == labels[graph.heads]))


def _move_blocks(
    graph: Graph, blocks: Ints, community_of: Ints, random: np.random.Generator
) -> Ints:
    """Louvain's local moving phase, on the graph in which each block of nodes is one node.

    `blocks` gives each node's block, and `community_of` each block's starting community. Returns
    each block's final community, numbered from 0.
    """
    count = len(community_of)
    pairs, links = np.unique(blocks[graph.tails] * count + blocks[graph.heads], return_counts=True)
    tails, heads = np.divmod(pairs, count)
    degrees = np.bincount(tails, links, count).astype(np.int64)
    between = tails != heads
    starts = np.searchsorted(tails[between], np.arange(count + 1)).astype(np.uint32)
    community_degrees = np.bincount(community_of, degrees, count).astype(np.int64)
    arcs = (starts, heads[between].astype(np.uint32), links[between], len(graph.heads))
    order = random.permutation(count)
    while _local_moving_pass(
        *arcs, order, degrees, community_of, community_degrees, np.zeros(count, np.int64)
    ):
        pass
    return np.unique(community_of, return_inverse=True)[1]


@jit
def _local_moving_pass(
    starts: Nodes,
    heads: Nodes,
    links: Ints,
    arc_count: int,
    order: Ints,
    degrees: Ints,
    community_of: Ints,
    community_degrees: Ints,
    links_to: Ints,
) -> bool:
    """Move each block to the neighbouring community that raises modularity most. True if any moved.

    Gains are scaled to integers, so that comparisons are exact. `links_to` is scratch space.
    """
    moved = False
    for position in range(len(order)):
        block = order[position]
        current = best = community_of[block]
        community_degrees[current] -= degrees[block]
        for arc in range(starts[block], starts[block + 1]):
            links_to[community_of[heads[arc]]] += links[arc]
        best_gain = links_to[current] * arc_count - community_degrees[current] * degrees[block]
        for arc in range(starts[block], starts[block + 1]):
            community = community_of[heads[arc]]
            gain = links_to[community] * arc_count - community_degrees[community] * degrees[block]
            if gain > best_gain:
                best, best_gain = community, gain
            links_to[community] = 0
        community_of[block] = best
        community_degrees[best] += degrees[block]
        moved |= best != current
    return moved
