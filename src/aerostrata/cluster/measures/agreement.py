"""Agreement between two partitions of the same rows."""

import numpy as np

from aerostrata.cluster.inputs import Labels, as_codes
from aerostrata.core.arrays import Ints


def adjusted_rand(a: Labels, b: Labels) -> float:
    """The adjusted Rand index (Hubert and Arabie): 1 if identical, about 0 if independent."""
    first = as_codes(a)
    second = as_codes(b, len(first))
    in_first, in_second = _pairs_in_same_cluster(first), _pairs_in_same_cluster(second)
    in_both = _pairs_in_same_cluster(first * len(first) + second)
    if in_first == in_second == in_both:
        return 1.0
    expected = in_first * in_second / (len(first) * (len(first) - 1) // 2)
    return (in_both - expected) / ((in_first + in_second) / 2 - expected)


def _pairs_in_same_cluster(codes: Ints) -> int:
    sizes = np.unique(codes, return_counts=True)[1]
    return int(np.sum(sizes * (sizes - 1) // 2))
