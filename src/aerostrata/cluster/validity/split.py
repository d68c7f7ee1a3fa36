"""The cluster that is split between k and k + 1, for the Duda-Hart, pseudo t² and Beale tests."""

from typing import NamedTuple

import numpy as np

from aerostrata.cluster.validity.partition_stats import PartitionStats


class Split(NamedTuple):
    """A cluster's size m, and its sum of squares before (J1) and after (J2) it is split."""

    size: int
    before: float
    after: float


def find_split(coarse: PartitionStats, fine: PartitionStats) -> Split:
    """Find the split of a cluster of `coarse` that lowers the sum of squares most.

    A cluster's successor is the cluster of `fine` that receives most of its members. Its candidate
    split separates those members from the rest. If the partitions are nested, as in hierarchical
    clustering, only the cluster that was really split has any such rest.
    """
    contingency = np.bincount(coarse.labels * fine.k + fine.labels, minlength=coarse.k * fine.k)
    successors = contingency.reshape(coarse.k, fine.k).argmax(axis=1)
    stays = fine.labels == successors[coarse.labels]
    staying = np.bincount(coarse.labels, stays)
    leaving_sums = np.zeros_like(coarse.centres)
    np.add.at(leaving_sums, coarse.labels[~stays], coarse.residuals[~stays])
    leaving = coarse.sizes - staying
    gains = np.where(
        leaving > 0, (leaving_sums**2).sum(axis=1) * coarse.sizes / (staying * leaving), -1.0
    )
    cluster = gains.argmax()
    before = coarse.squares[cluster].sum()
    # If both halves consist of identical rows, the remainder is only rounding error.
    after = before - gains[cluster] if gains[cluster] < before * (1 - 1e-13) else np.float64(0)
    return Split(coarse.sizes[cluster], before, after)
