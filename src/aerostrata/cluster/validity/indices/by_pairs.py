"""Indices computed from the pairwise distances between rows.

dw and db are the distances within and between clusters, Nw and Nb their numbers, and N = Nw + Nb.
s+ and s- count the concordant (db > dw) and discordant (db < dw) comparisons.
"""

import numpy as np

from aerostrata.cluster.validity.partition_stats import lengths
from aerostrata.cluster.validity.sweep import Sweep
from aerostrata.core.arrays import Floats


def cindex(s: Sweep, k: int) -> float:
    """The C-index, as NbClust defines it: (mean dw - min dw) / (max dw - min dw)."""
    d = s.distances[k]
    if k == 1 or d.max_within == d.min_within:
        return np.nan
    return (d.mean_within - d.min_within) / (d.max_within - d.min_within)


def silhouette(s: Sweep, k: int) -> float:
    """The mean silhouette."""
    return s.distances[k].silhouette


def ptbiserial(s: Sweep, k: int) -> float:
    """Point-biserial correlation: (mean db - mean dw) sqrt(Nw Nb) / N / sd(all distances)."""
    d, pairs = s.distances[k], _pair_count(s)
    # The squares of all pair distances add up to n tr T.
    variance = (s.n * s.total - pairs * s.distances[1].mean_within ** 2) / (pairs - 1)
    balance = (d.pairs_within * d.pairs_between) ** 0.5 / pairs
    return float((d.mean_between - d.mean_within) * balance / np.sqrt(variance))


def frey(s: Sweep, k: int) -> float:
    """Frey: the change in mean db divided by the change in mean dw, from k to k + 1."""
    at, after = s.distances[k], s.distances[k + 1]
    return (after.mean_between - at.mean_between) / (after.mean_within - at.mean_within)


def mcclain(s: Sweep, k: int) -> float:
    """McClain-Rao, as NbClust defines it: (mean dw / Nw) / (mean db / Nb)."""
    d = s.distances[k]
    return d.mean_within / d.pairs_within * d.pairs_between / d.mean_between


def dunn(s: Sweep, k: int) -> float:
    """Dunn: min db / max dw."""
    return s.distances[k].min_between / s.distances[k].max_within


def gamma(s: Sweep, k: int) -> float:
    """Baker-Hubert gamma: (s+ - s-) / (s+ + s-)."""
    concordant, discordant, _ = s.concordance[k]
    return (concordant - discordant) / (concordant + discordant)


def gplus(s: Sweep, k: int) -> float:
    """G+: s- / N."""
    return s.concordance[k].discordant / _pair_count(s) if 1 < k < s.n else np.nan


def tau(s: Sweep, k: int) -> float:
    """(s+ - s-) / sqrt((N - t) N), where t counts the tied comparisons."""
    concordant, discordant, tied = s.concordance[k]
    if not 1 < k < s.n or tied >= _pair_count(s):
        return np.nan
    return float((concordant - discordant) / np.sqrt((_pair_count(s) - tied) * _pair_count(s)))


def hubert(s: Sweep, k: int) -> float:
    """Hubert's statistic: the covariance of P and Q, over the norms of their column variances.

    P holds the n x n distances between rows, and Q those between the rows' centroids. Neither
    matrix is built.
    """
    d, partition, n = s.distances[k], s[k], s.n
    p_means = d.row_totals / n
    p_variances = lengths(s.x) ** 2 + s.total / n - p_means**2
    q_means = partition.separations @ partition.sizes / n
    q_variances: Floats = (partition.separations - q_means[:, None]) ** 2 @ partition.sizes / n
    p, q, pairs = p_means.sum() / n, q_means @ partition.sizes / n, _pair_count(s)
    # p and q average all n² entries, including the zero diagonal, so the sums of P and Q over the
    # pairs are p n²/2 and q n²/2.
    covariance = (d.centre_cross_product - p * q * (n * n - pairs)) / pairs
    return float(covariance / (lengths(p_variances) * np.sqrt(q_variances**2 @ partition.sizes)))


def _pair_count(s: Sweep) -> float:
    return s.n * (s.n - 1) / 2
