"""Shortest-path lengths by bit-parallel, multi-source breadth-first search.

A path's length is its number of legs (edges). Each node holds one bit for each source, so one
64-bit operation advances 64 searches.
"""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from aerostrata.cluster.compiled import jit
from aerostrata.core.arrays import Ints
from aerostrata.network.graph.graph import Graph, Nodes

Bits: TypeAlias = NDArray[np.uint64]
Legs: TypeAlias = NDArray[np.uint16]

# The number of sources searched together. Memory is three bits for each node and source.
BLOCK_SOURCES = 4096


@dataclass(frozen=True, eq=False)
class PathLengths:
    """A histogram: `counts[d]` (source, node) pairs are d legs apart. `counts[0]` is 0."""

    counts: Ints

    @property
    def closeness(self) -> float:
        """The sum of 1 / length over all connected pairs: the total harmonic closeness."""
        return float(np.sum(self.counts[1:] / np.arange(1, len(self.counts))))

    @property
    def mean(self) -> float:
        return float(np.average(np.arange(len(self.counts)), weights=self.counts))


def path_lengths(graph: Graph, sources: Nodes | None = None) -> PathLengths:
    """The histogram of shortest-path lengths from `sources`, which by default are all nodes."""
    if sources is None:
        sources = graph.nodes
    counts = np.zeros(graph.n + 1, np.int64)
    sources = sources[graph.degrees[sources] > 0]
    for first in range(0, len(sources), BLOCK_SOURCES):
        _search(graph, sources[first : first + BLOCK_SOURCES], counts, np.zeros((0, 0), np.uint16))
    return PathLengths(counts)


def distances_from(graph: Graph, sources: Nodes) -> Legs:
    """Shortest-path lengths, shape (nodes, sources). They are 0 where there is no path."""
    legs = np.zeros((graph.n, len(sources)), np.uint16)
    _search(graph, sources, np.zeros(graph.n + 1, np.int64), legs)
    return legs


def _search(graph: Graph, sources: Nodes, counts: Ints, legs: Legs) -> None:
    """Count the path lengths from `sources` in `counts`, and fill `legs` unless it is empty."""
    words = math.ceil(len(sources) / 64)
    seen, frontier, arriving = np.zeros((3, graph.n, words), np.uint64)
    word, bit = np.divmod(np.arange(len(sources), dtype=np.uint64), np.uint64(64))
    seen[sources, word] = frontier[sources, word] = np.uint64(1) << bit
    active, touched, touched_at_level = np.zeros((3, graph.n), np.uint32)
    active[: len(sources)] = sources
    arrays = (seen, frontier, arriving, active, touched, touched_at_level, counts, legs)
    _expand_frontiers(graph.starts, graph.heads, len(sources), *arrays)


@jit
def _expand_frontiers(
    starts: Nodes,
    heads: Nodes,
    n_active: int,
    seen: Bits,
    frontier: Bits,
    arriving: Bits,
    active: Nodes,
    touched: Nodes,
    touched_at_level: Nodes,
    counts: Ints,
    legs: Legs,
) -> None:
    """Run the searches level by level. The bit arrays have shape (nodes, words of 64 sources).

    `frontier` marks the sources that reached a node at the last level, `seen` all that have reached
    it, and `arriving` those that its neighbours pass on at this level.
    """
    words, level = seen.shape[1], 0
    while n_active:
        level += 1
        n_touched = 0
        for position in range(n_active):
            node = active[position]
            for arc in range(starts[node], starts[node + 1]):
                other = heads[arc]
                if touched_at_level[other] != level:
                    touched_at_level[other], touched[n_touched] = level, other
                    n_touched += 1
                for word in range(words):
                    arriving[other, word] |= frontier[node, word]
        n_active = 0
        for position in range(n_touched):
            node, found = touched[position], np.int64(0)
            for word in range(words):
                fresh = arriving[node, word] & ~seen[node, word]
                frontier[node, word], arriving[node, word] = fresh, 0
                seen[node, word] |= fresh
                found += _popcount(fresh)
            if found:
                counts[level] += found
                active[n_active] = node
                n_active += 1
                if len(legs):
                    _record_lengths(frontier, node, level, legs)


@jit
def _record_lengths(frontier: Bits, node: int, level: int, legs: Legs) -> None:
    for word in range(frontier.shape[1]):
        bits = frontier[node, word]
        while bits:
            below = bits - np.uint64(1)
            legs[node, 64 * word + _popcount(below & ~bits)] = level
            bits &= below


@jit
def _popcount(bits: np.uint64) -> np.int64:
    """The number of set bits. LLVM recognises this idiom and compiles it to one instruction."""
    bits -= (bits >> np.uint64(1)) & np.uint64(0x5555555555555555)
    pairs = np.uint64(0x3333333333333333)
    bits = (bits & pairs) + ((bits >> np.uint64(2)) & pairs)
    bits = (bits + (bits >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64((bits * np.uint64(0x0101010101010101)) >> np.uint64(56))
