"""Summary statistics of the pairwise distances, which the distance-based indices share."""

from dataclasses import dataclass

import numpy as np

from aerostrata.cluster.measures.pairs import PairBlock, map_distance_blocks
from aerostrata.cluster.measures.silhouette import block_silhouettes
from aerostrata.cluster.validity.partition_stats import PartitionStats
from aerostrata.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Distances:
    """Statistics of one partition's distances, within clusters (dw) and between them (db).

    Attributes:
        centre_cross_product: The sum, over pairs of rows, of their distance multiplied by the
            distance between their clusters' centroids. Hubert's statistic uses it.
        row_totals: The sum of each row's distances to all rows.
    """

    pairs_within: int
    pairs_between: int
    mean_within: float
    mean_between: float
    min_within: float
    max_within: float
    min_between: float
    silhouette: float
    centre_cross_product: float
    row_totals: Floats


def measure_distances(x: Floats, partitions: list[PartitionStats]) -> list[Distances]:
    """Compute the `Distances` of each partition of `x`, in one pass over the pairs of rows."""
    rows = len(x)
    row_totals = np.empty(rows)

    def summarise(block: PairBlock) -> tuple[Floats, Floats, Floats]:
        row_totals[block.rows] = block.total[: partitions[0].k].sum(axis=0)
        totals = np.split(block.total, block.offsets[1:])
        centre_cross_product = [
            np.einsum("gi,ig->", total, g.separations.take(g.labels[block.rows], axis=0))
            for total, g in zip(totals, partitions, strict=True)
        ]
        within_sums, silhouettes = block.within(block.total), block_silhouettes(block)
        return (
            np.array([within_sums.sum(axis=1), silhouettes.sum(axis=1), centre_cross_product]),
            np.min(
                [block.within(block.minimum), block.min_over_other_clusters(block.minimum)], axis=2
            ),
            block.within(block.maximum).max(axis=1),
        )

    labelings = np.array([partition.labels for partition in partitions])
    sums, minima, maxima = zip(*map_distance_blocks(x, labelings, summarise), strict=True)
    within_sums, silhouettes, centre_cross_product = np.sum(sums, axis=0)
    (min_within, min_between), max_within = np.min(minima, axis=0), np.max(maxima, axis=0)
    total, statistics = row_totals.sum(), []
    for i, partition in enumerate(partitions):
        within = int(partition.sizes @ (partition.sizes - 1)) // 2
        between = rows * (rows - 1) // 2 - within
        statistics.append(
            Distances(
                pairs_within=within,
                pairs_between=between,
                mean_within=within_sums[i] / (2 * within),
                mean_between=(total - within_sums[i]) / (2 * between) if between else np.nan,
                min_within=min_within[i],
                max_within=max_within[i] if within else np.nan,
                min_between=min_between[i] if between else np.nan,
                silhouette=silhouettes[i] / rows if between else np.nan,
                centre_cross_product=centre_cross_product[i] / 2,
                row_totals=row_totals,
            )
        )
    return statistics
