"""The published method: Kong, Duan, Shang and Li (2022), "Clustering Analysis of Airport Traffic
Similar Days Affected by Epidemic Based on HI-K-means"."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from aerostrata.cluster.scaling import min_max
from aerostrata.core.arrays import Floats, Ints
from aerostrata.core.caching import unlocked_cached_property
from aerostrata.days.counts import DayCounts
from aerostrata.days.features.vectors import feature_matrix
from aerostrata.days.features.windows import Windows
from aerostrata.days.settings import Settings
from aerostrata.days.types.separated_clusters import MAX_TYPES

if TYPE_CHECKING:
    from aerostrata.cluster.methods.tree import Tree
    from aerostrata.cluster.vote import Vote

# Some validity indices compare each k with k - 1 and k + 1, so the range must not be too narrow.
_MIN_CANDIDATES = 5
# Hierarchical clustering holds every pairwise distance twice: 0.3 GB for this many days.
MAX_LEAVES = 6000


@dataclass(frozen=True, eq=False, repr=False)
class PaperMethod:
    """The paper's steps on one airport's days, each computed when it is first needed.

    Seven features are scaled from 0 to 1. Two cuts of their dendrogram bound the number of types,
    k. K-means runs for each k in that range, and cluster validity indices vote for the best.
    """

    days: DayCounts
    windows: Windows
    settings: Settings

    @unlocked_cached_property
    def features(self) -> Floats:
        return feature_matrix(self.days, self.windows)

    @unlocked_cached_property
    def scaled(self) -> Floats:
        return min_max(self.features)

    @unlocked_cached_property
    def tree(self) -> Tree:
        """The average-linkage dendrogram of the `leaves`."""
        from aerostrata.cluster.methods.tree import tree

        return tree(self.scaled[self.leaves])

    @unlocked_cached_property
    def leaves(self) -> Ints:
        """The rows of the days in the tree: all, or a seeded sample of `MAX_LEAVES`."""
        if len(self.days) <= MAX_LEAVES:
            return np.arange(len(self.days))
        order = np.random.default_rng(self.settings.seed).permutation(len(self.days))
        return np.sort(order[:MAX_LEAVES])

    @unlocked_cached_property
    def bounds(self) -> tuple[int, int]:
        """The least and greatest k to try.

        They are the numbers of clusters at the two cuts, adjusted so that the range is wide enough
        for a vote and no wider than the days can support.
        """
        fewest, most = (self.tree.groups_at(height) for height in self.settings.cuts)
        least = min(max(fewest, 2), MAX_TYPES - _MIN_CANDIDATES + 1)
        greatest = min(max(most, least + _MIN_CANDIDATES - 1), MAX_TYPES)
        possible = max(min(self.tree.distinct, len(self.days) // 2), 1)
        return min(least, possible), min(greatest, possible)

    @unlocked_cached_property
    def vote(self) -> Vote | None:
        """The vote among the user's values of k if there are several, else within `bounds`."""
        from aerostrata.cluster.vote import choose_k

        if self.bounds[1] < 2:
            return None
        named = [k for k in self.settings.ks or () if k > 1]
        ks = named if len(named) > 1 else range(self.bounds[0], self.bounds[1] + 1)
        return choose_k(self.scaled, ks, indices="paper", seed=self.settings.seed)

    @property
    def axes(self) -> Floats:
        """The min-max scaling as a diagonal matrix, without its shift, which is irrelevant."""
        spans = np.ptp(self.features, axis=0)
        return np.diag(np.divide(1, spans, out=np.zeros_like(spans), where=spans > 0))

    @property
    def voted(self) -> bool:
        """Whether the vote sets k. It needs two candidates above 1: no index can score k = 1."""
        ks = self.settings.ks
        return (ks is None or sum(k > 1 for k in ks) > 1) and self.vote is not None

    @unlocked_cached_property
    def labels(self) -> Ints:
        """Each day's cluster in the final k-means, from 0."""
        from aerostrata.cluster.methods.kmeans import kmeans

        if self.voted and self.vote:
            return self.vote.labels
        return kmeans(self.scaled, max(self.settings.ks or [1]), seed=self.settings.seed).labels
