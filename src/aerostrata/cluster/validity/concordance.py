"""Concordance counts for the gamma, G+ and tau indices.

Every within-cluster distance is compared with every between-cluster distance. Sorting the
distances, one range at a time, does that without holding them all in memory.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from aerostrata.cluster.compiled import in_threads, jit
from aerostrata.cluster.inputs import random_stream
from aerostrata.cluster.measures.distance import squared_distances
from aerostrata.cluster.partition import UniqueRows
from aerostrata.core.arrays import Floats, Ints

BAND_PAIRS = 2_000_000
SAMPLED_PAIRS = 20_000
# The rows of the counts that `_count_sorted_pairs` fills.
_WITHIN, _BETWEEN, _DISCORDANT, _TIED, _WITHIN_AT_DISTANCE = range(5)


class Concordance(NamedTuple):
    """Counts of comparisons with the within-cluster distance smaller (s+), larger (s-) or equal."""

    concordant: float
    discordant: float
    tied: float


def count_concordance(x: Floats, labelings: Ints) -> list[Concordance]:
    """The `Concordance` of each partition in `labelings`, of shape (partitions, rows).

    The distances are divided into bands: consecutive ranges of about `BAND_PAIRS` pairs each. Each
    band is sorted and counted separately. Comparisons between bands follow from the bands' totals.
    """
    points = UniqueRows.of(np.column_stack([x, labelings.T]))
    rows, labels = x[points.first_row], labelings.T[points.first_row].copy()
    # The distance loop needs the data in both memory orders. A weight counts a row's duplicates.
    columns, weights = rows.T.copy(), points.weights.astype(np.int64)

    def count_band(band: tuple[float, float]) -> Ints:
        capacity = min(BAND_PAIRS * 3 // 2, len(rows) ** 2)
        while True:
            squares, pairs = np.empty(capacity), np.empty(capacity, np.int64)
            found = _collect_pairs(columns, rows, *band, squares, pairs)
            if found <= capacity:
                break
            capacity = found
        order = squares[:found].argsort()
        counts = np.zeros((5, len(labelings)), np.int64)
        _count_sorted_pairs(squares[order], pairs[order], labels, weights, counts)
        return counts

    bands = np.array(in_threads(count_band, pairwise(_band_edges(rows))))
    within, between, discordant, tied, _ = bands.transpose(1, 0, 2)
    # A within-cluster pair is also discordant with every between-cluster pair of an earlier band.
    discordant = (discordant + within * (between.cumsum(axis=0) - between)).sum(axis=0)
    tied = tied.sum(axis=0)
    concordant = within.sum(axis=0) * between.sum(axis=0) - discordant - tied
    return [
        Concordance(*row) for row in np.column_stack([concordant, discordant, tied]).astype(float)
    ]


def _band_edges(rows: Floats) -> list[float]:
    """Quantiles of the squared distances, estimated from a sample. They affect speed only."""
    bands = 1 + len(rows) ** 2 // (2 * BAND_PAIRS)
    a, b = random_stream(0).integers(len(rows), size=(2, SAMPLED_PAIRS if bands > 1 else 1))
    sample = np.sum((rows[a] - rows[b]) ** 2, axis=1)
    return [0.0, *np.unique(np.quantile(sample, np.arange(1, bands) / bands)), np.inf]


@jit
def _collect_pairs(
    columns: Floats, rows: Floats, low: float, high: float, squares: Floats, pairs: Ints
) -> int:
    """Count the pairs of rows whose squared distance is in [low, high).

    As many as fit are stored in `squares` and in `pairs`, which packs two 32-bit row indices. Each
    row is also paired with itself, which stands for the pairs among its duplicates.
    """
    count, found = len(rows), 0
    row_squares = np.empty(count)
    for i in range(count):
        squared_distances(columns, rows, i, row_squares)
        for j in range(i + 1):
            if (low <= row_squares[j]) & (row_squares[j] < high):
                if found < len(squares):
                    squares[found], pairs[found] = row_squares[j], i << 32 | j
                found += 1
    return found


@jit
def _count_sorted_pairs(
    squares: Floats, pairs: Ints, labels: Ints, weights: Ints, counts: Ints
) -> None:
    """Scan pairs in order of distance, and fill `counts`, of shape (5, partitions).

    Its rows hold the within-cluster pairs, the between-cluster pairs, the discordant comparisons,
    the tied comparisons, and a running count of within-cluster pairs at the current distance.
    """
    at_distance = 0
    for n in range(len(pairs)):
        i, j = pairs[n] >> 32, pairs[n] & 0xFFFFFFFF
        row_pairs = weights[i] * weights[j] if i != j else weights[i] * (weights[i] - 1) // 2
        at_distance += row_pairs
        for p in range(labels.shape[1]):
            counts[_WITHIN_AT_DISTANCE, p] += row_pairs * (labels[i, p] == labels[j, p])
        if n + 1 == len(pairs) or squares[n + 1] != squares[n]:
            for p in range(labels.shape[1]):
                within = counts[_WITHIN_AT_DISTANCE, p]
                between = at_distance - within
                counts[_DISCORDANT, p] += within * counts[_BETWEEN, p]
                counts[_TIED, p] += within * between
                counts[_WITHIN, p] += within
                counts[_BETWEEN, p] += between
                counts[_WITHIN_AT_DISTANCE, p] = 0
            at_distance = 0
