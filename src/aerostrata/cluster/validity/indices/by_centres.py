"""Indices that compare the dispersion of clusters with the distances between their centroids."""

import numpy as np

from aerostrata.cluster.validity.partition_stats import PartitionStats, lengths
from aerostrata.cluster.validity.sweep import Sweep
from aerostrata.core.arrays import Ints


def db(s: Sweep, k: int) -> float:
    """Davies-Bouldin: the mean over clusters i of the maximum over j of (Si + Sj) / dij.

    S is a cluster's root-mean-square distance to its centroid, and d is between centroids.
    """
    if k == 1:
        return np.nan
    spread = np.sqrt(s[k].squares.sum(axis=1) / s[k].sizes)
    overlap = (spread[:, None] + spread) / s[k].separations
    np.fill_diagonal(overlap, 0)
    return float(overlap.max(axis=1).sum() / k)


def dindex(s: Sweep, k: int) -> float:
    """The D index: the mean distance from a row to its cluster's centroid."""
    return float(lengths(s[k].residuals).sum() / s.n)


def sdindex(s: Sweep, k: int) -> float:
    """The SD index: Dis(largest k requested) x Scat(k) + Dis(k)."""
    return _dis(s[s.ks[-1]]) * _scat(s, k) + _dis(s[k])


def sdbw(s: Sweep, k: int) -> float:
    """The S_Dbw index: Scat(k) plus the density between clusters.

    That is the mean, over pairs of clusters, of the number of rows near the midpoint of their
    centroids, divided by the larger of the numbers near the centroids themselves.
    """
    partition = s[k]
    radius_squared = partition.variance_norms.sum() / k**2
    squared_residuals = np.einsum("ij,ij->i", partition.residuals, partition.residuals)
    # Expanding |residual - share x (other centroid - own centroid)|² gives the distance to any
    # point between two centroids, without an array of shape (rows, clusters, columns).
    projections = partition.residuals @ partition.centres.T
    toward_other = projections[np.arange(s.n), partition.labels, None] - projections
    separations = (partition.separations**2).take(partition.labels, axis=0)
    cluster_pairs = partition.labels[:, None] * k + np.arange(k)

    def members_near(share: float) -> Ints:
        """[a, b]: the rows of cluster a near the point `share` of the way to centroid b."""
        near = (
            squared_residuals[:, None] + 2 * share * toward_other + share**2 * separations
            < radius_squared
        )
        return np.bincount(cluster_pairs[near], minlength=k * k).reshape(k, k)

    midway, at_other = members_near(0.5), members_near(1)
    at_centre = at_other + at_other.diagonal()
    peak = np.maximum(at_centre, at_centre.T)
    np.fill_diagonal(peak, 0)
    density = ((midway + midway.T)[peak > 0] / peak[peak > 0]).sum() / (k * (k - 1))
    return float(_scat(s, k) + density)


def _scat(s: Sweep, k: int) -> float:
    """Average scattering: the clusters' mean variance norm, divided by that of all the data."""
    return float(s[k].variance_norms.sum() / k / s[1].variance_norms[0])


def _dis(partition: PartitionStats) -> float:
    """Total separation of the centroids.

    The ratio of the largest to the smallest distance between them, multiplied by the sum over
    centroids of 1 / (the sum of its distances to the others).
    """
    separations = partition.separations
    smallest = separations[~np.eye(partition.k, dtype=bool)].min(initial=np.inf)
    return float(separations.max() / smallest * (1 / separations.sum(axis=1)).sum())
