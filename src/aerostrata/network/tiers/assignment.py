"""What either method of making tiers hands back."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from aerostrata.cluster.measures.silhouette import silhouettes_by_partition
from aerostrata.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Candidate:
    """Tiers from 1. `medoids` are rows in tier order; `cost` is the summed distance."""

    tiers: Ints
    medoids: Ints | None = None
    cost: float | None = None

    @property
    def k(self) -> int:
        return int(self.tiers.max())


@dataclass(frozen=True, eq=False)
class ChoiceOfK:
    """The candidate with the best mean silhouette, and the tables of all tried, as in `Tiers`."""

    best: Candidate
    candidates: pl.DataFrame
    partitions: pl.DataFrame


@dataclass(frozen=True, eq=False)
class TierAssignment:
    """The tiers of the airports that a method can place.

    Attributes:
        airports: `airport`, `tier`, `next_tier`, `margin` and `reason`.
        tiers: `tier`, and the method's own columns.
        names: The names of so many tiers.
    """

    choice: ChoiceOfK
    airports: pl.DataFrame
    tiers: pl.DataFrame
    names: Callable[[int], list[str]]


def choose(codes: pl.Series, points: Floats, tried: list[Candidate]) -> ChoiceOfK:
    """Score each candidate on `points`. The smaller K takes a tie."""
    tried = sorted(
        {candidate.k: candidate for candidate in tried}.values(), key=lambda candidate: candidate.k
    )
    scores = silhouettes_by_partition(points, [candidate.tiers for candidate in tried])
    best = tried[int(scores.mean(axis=1).argmax())]
    candidates = pl.DataFrame(
        [
            (t.k, row.mean() if t.k > 1 else None, t.cost, t is best)
            for t, row in zip(tried, scores, strict=True)
        ],
        {"k": int, "silhouette": float, "cost": float, "chosen": bool},
        orient="row",
    )
    partitions = pl.concat(_rows(codes, t, row) for t, row in zip(tried, scores, strict=True))
    return ChoiceOfK(best, candidates, partitions)


def _rows(codes: pl.Series, candidate: Candidate, scores: Floats) -> pl.DataFrame:
    return pl.select(
        k=pl.lit(candidate.k, pl.Int64),
        airport=codes,
        tier=candidate.tiers,
        silhouette=pl.when(candidate.k > 1).then(scores),
        medoid=np.isin(
            np.arange(len(codes)), [] if candidate.medoids is None else candidate.medoids
        ),
    )
