"""A matrix with its partitions for a range of k: the input to every index."""

from collections.abc import Mapping
from functools import cached_property
from typing import NoReturn, TypeVar

import numpy as np

from aerostrata.cluster.partition import renumbered, sorted_rows
from aerostrata.cluster.scaling import varies
from aerostrata.cluster.validity.concordance import Concordance, count_concordance
from aerostrata.cluster.validity.distances import Distances, measure_distances
from aerostrata.cluster.validity.partition_stats import PartitionStats
from aerostrata.cluster.validity.reference import reference_log_dispersions
from aerostrata.cluster.validity.span import Span
from aerostrata.cluster.validity.split import Split, find_split
from aerostrata.core.arrays import Floats, Ints

Measure = TypeVar("Measure")


class NoPartitionError(LookupError):
    """An index needed the partition for a k that was not given, or that the data cannot have."""


class ByK(dict[int, Measure]):
    """A dict keyed by k, which raises `NoPartitionError` for a missing k."""

    def __missing__(self, k: int) -> NoReturn:
        raise NoPartitionError(k)


class Sweep:
    """The statistics that indices share, each computed on first use and then cached.

    `sweep[k]` is the `PartitionStats` of the partition into k clusters.

    Attributes:
        ks: The k asked for, ascending.
        n: The number of rows.
        x: The rows, sorted and centred, without constant columns.
        total: The total sum of squares, tr T.
    """

    def __init__(
        self, x: Floats, partitions: Mapping[int, Ints], ks: list[int], *, method: str, seed: int
    ) -> None:
        order = sorted_rows(x)
        self.ks, self.n, self._method, self._seed = ks, len(x), method, seed
        # Distances use the uncentred values, because rounding in the centring would break ties.
        self._uncentred = np.ascontiguousarray(x[order][:, varies(x)])
        self.x = self._uncentred - self._uncentred.mean(axis=0)
        labels = {1: np.zeros(self.n, np.int64), **partitions}
        self._partitions = ByK(
            (k, PartitionStats(self.x, renumbered(labels[k][order]))) for k in sorted(labels)
        )
        self.total = self[1].within

    def __getitem__(self, k: int) -> PartitionStats:
        return self._partitions[k]

    @cached_property
    def span(self) -> Span:
        return Span.of(self.x)

    @property
    def p(self) -> int:
        """The number of dimensions that the data spans."""
        return self.span.dimensions

    @cached_property
    def relative_scatter(self) -> dict[int, tuple[Floats, Floats]]:
        """For each k, the eigenvalues (0 to 1) and vectors of W a = λ T a, with a'Ta = 1."""
        whitening = self.span.whitening
        whitened = [partition.residuals @ whitening for partition in self._partitions.values()]
        eigenvalues, vectors = np.linalg.eigh([rows.T @ rows for rows in whitened])
        eigenvalues[eigenvalues < 1e-14] = 0
        return ByK(
            zip(self._partitions, zip(eigenvalues, whitening @ vectors, strict=True), strict=True)
        )

    @cached_property
    def distances(self) -> dict[int, Distances]:
        measures = measure_distances(self._uncentred, list(self._partitions.values()))
        return ByK(zip(self._partitions, measures, strict=True))

    @cached_property
    def concordance(self) -> dict[int, Concordance]:
        labelings = np.array([partition.labels for partition in self._partitions.values()])
        measures = count_concordance(self._uncentred, labelings)
        return ByK(zip(self._partitions, measures, strict=True))

    @cached_property
    def splits(self) -> dict[int, Split]:
        return ByK(
            (k, find_split(self[k], self[k + 1])) for k in self.ks if k + 1 in self._partitions
        )

    @cached_property
    def reference(self) -> dict[int, Floats]:
        """log w(k) in each of the gap statistic's reference data sets."""
        scores = self.x @ self.span.axes.T
        return reference_log_dispersions(scores, list(self._partitions), self._method, self._seed)
