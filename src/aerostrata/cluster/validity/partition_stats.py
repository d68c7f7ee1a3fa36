"""The centroids and sums of squares of one partition, which most indices share."""

from functools import cached_property

import numpy as np

from aerostrata.core.arrays import Floats, Ints


class PartitionStats:
    """The statistics of a partition of centred data.

    Attributes:
        sizes: The number of rows in each cluster.
        centres: The centroids, shape (k, columns).
        residuals: Each row minus its cluster's centroid.
        squares: Each cluster's sum of squares in each column, shape (k, columns).
        within: The within-cluster sum of squares, w(k).
    """

    def __init__(self, x: Floats, labels: Ints) -> None:
        self.x, self.labels = x, labels
        self.sizes = np.bincount(labels)
        self.k = len(self.sizes)
        order, starts = labels.argsort(kind="stable"), self.sizes.cumsum() - self.sizes
        # Shifting each cluster by one of its members gives identical rows a variance of exactly 0.
        members = x[order[starts]]
        offsets = x - members.take(labels, axis=0)
        shift = np.add.reduceat(offsets.take(order, axis=0), starts) / self.sizes[:, None]
        self.centres: Floats = members + shift
        self.residuals: Floats = offsets - shift.take(labels, axis=0)
        self.squares: Floats = np.add.reduceat(self.residuals.take(order, axis=0) ** 2, starts)
        self.within: float = self.squares.sum()

    @cached_property
    def between(self) -> Floats:
        """The between-cluster sum of squares of each column: the diagonal of B."""
        return self.sizes @ self.centres**2 if self.k > 1 else np.zeros(self.x.shape[1])

    @cached_property
    def separations(self) -> Floats:
        """The distances between centres, shape (k, k)."""
        return lengths(self.centres[:, None] - self.centres)

    @cached_property
    def variance_norms(self) -> Floats:
        """The Euclidean norm of each cluster's vector of column variances."""
        return lengths(self.squares) / self.sizes


def lengths(vectors: Floats) -> Floats:
    """Euclidean norms along the last axis."""
    return np.asarray(np.sqrt(np.einsum("...j,...j->...", vectors, vectors)))
