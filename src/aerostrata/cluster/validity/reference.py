"""The gap statistic's null distribution: the sums of squares of data without clusters."""

import numpy as np

from aerostrata.cluster.compiled import in_threads
from aerostrata.cluster.inputs import random_stream
from aerostrata.cluster.methods.registry import partitions_by
from aerostrata.cluster.validity.partition_stats import PartitionStats
from aerostrata.core.arrays import Floats

REFERENCE_SETS = 20


def reference_log_dispersions(
    scores: Floats, ks: list[int], method: str, seed: int
) -> dict[int, Floats]:
    """log w(k) of each reference data set, by k.

    Each set is drawn uniformly from the bounding box of the principal component `scores`.
    """

    def draw(number: int) -> list[float]:
        x = random_stream(seed, 0, number).random(scores.shape) * np.ptp(scores, axis=0)
        partitions = partitions_by(method, x, ks, seed)
        return [PartitionStats(x, partitions[k]).within for k in ks]

    logs = np.log(in_threads(draw, range(REFERENCE_SETS)))
    return dict(zip(ks, logs.T, strict=True))
