"""The method of He, Zhao, Luo and Zhang (2021): k-medoids on five network indicators."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from aerostrata.cluster.components import principal_components
from aerostrata.cluster.methods.breaks import fewest_levels, optimal_breaks
from aerostrata.cluster.methods.kmedoids import MedoidPartition, kmedoids_sweep
from aerostrata.cluster.scaling import z_scores
from aerostrata.core.arrays import Floats, Ints
from aerostrata.core.errors import InputError
from aerostrata.core.settings import as_list, setting
from aerostrata.network.graph.indicators import CLUSTERING_FEATURES
from aerostrata.network.tiers.assignment import Candidate, TierAssignment, choose_by_silhouette
from aerostrata.network.tiers.names import paper_names
from aerostrata.network.tiers.thresholds import MAX_TIERS

SPLIT_INTO_LEVELS = ("degree", "mean_path", "clustering", "betweenness", "core_ratio")


def check_levels(levels: str | Iterable[int]) -> list[int]:
    """Parse and validate the numbers of levels, one for each of `SPLIT_INTO_LEVELS`."""
    words = as_list(levels)
    allowed = {str(count) for count in range(2, MAX_TIERS + 1)}
    if len(words) != len(SPLIT_INTO_LEVELS) or not allowed.issuperset(words):
        raise InputError(
            f"The levels {','.join(words)!r} are not five whole numbers from 2 to {MAX_TIERS}.",
            "Give those of degree, mean path, clustering, betweenness and core ratio. The paper "
            f"has {setting('levels', '6,5,8,4,3')}.",
            setting="levels",
        )
    return [int(word) for word in words]


def indicator_levels(airports: pl.DataFrame, counts: Sequence[int] | None) -> pl.DataFrame:
    """Divide each indicator into levels by Fisher-Jenks natural breaks.

    Without `counts`, each gets the fewest levels, 3 or more, that explain 90% of its variance.
    """
    rows = []
    for position, indicator in enumerate(SPLIT_INTO_LEVELS):
        values = airports[indicator].to_numpy()
        breaks = optimal_breaks(values, counts[position]) if counts else fewest_levels(values)
        for level in range(breaks.k):
            members = values[breaks.labels == level]
            low, high = float(members.min()), float(members.max())
            rows.append((indicator, level + 1, low, high, len(members), breaks.explained))
    columns = ["indicator", "level", "low", "high", "airports", "explained"]
    table = pl.DataFrame(rows, columns, orient="row")
    return table.with_columns(share=pl.col("airports") / airports.height)


def candidate_ks(levels: pl.DataFrame) -> list[int]:
    """The candidates for K: the indicators' numbers of levels, raised to at least 3.

    An indicator has fewer than 3 levels only if it has too few distinct values.
    """
    return sorted({max(count, 3) for count in levels["indicator"].unique_counts()})


def rank_by_medoids(
    airports: pl.DataFrame, ks: list[int], *, scale: bool, seed: int
) -> TierAssignment:
    """Cluster the indicators for each K, and keep the K with the highest mean silhouette."""
    raw = airports.select(CLUSTERING_FEATURES).to_numpy().astype(np.float64)
    points = z_scores(raw) if scale else raw
    fits = kmedoids_sweep(points, ks, seed=seed).values()
    choice = choose_by_silhouette(
        airports["airport"], points, [_ordered_candidate(fit, airports) for fit in fits]
    )
    assert choice.best.medoids is not None
    medoids = airports["airport"].gather(choice.best.medoids)
    margins = _margins(points, points[choice.best.medoids], choice.best.tiers)
    explained = airports.hstack(margins).with_columns(medoid=medoids.gather(choice.best.tiers - 1))
    reason = pl.format(
        "It has degree {}, betweenness {}, mean path {}, clustering {} and coreness {}. {}",
        "degree",
        pl.col("betweenness").round(1),
        pl.col("mean_path").round(2),
        pl.col("clustering").round(2),
        "coreness",
        pl.when(pl.col("airport") == pl.col("medoid"))
        .then(pl.lit("It is its tier's centre."))
        .otherwise(pl.format("Of the tiers' centres, it is most like {}.", "medoid")),
    )
    return TierAssignment(
        choice,
        explained.select(
            "airport", pl.Series("tier", choice.best.tiers), "next_tier", "margin", reason=reason
        ),
        pl.DataFrame({"tier": np.arange(1, len(medoids) + 1), "medoid": medoids}),
        paper_names,
    )


def project(airports: pl.DataFrame) -> pl.DataFrame:
    """`airport`, `pc1` and `pc2`: the first principal components of the standardised indicators."""
    scores = principal_components(z_scores(airports.select(CLUSTERING_FEATURES)), 2).scores
    return airports.select("airport", pc1=scores[:, 0], pc2=scores[:, 1])


def _ordered_candidate(fit: MedoidPartition, airports: pl.DataFrame) -> Candidate:
    """Number the clusters by mean betweenness, which the paper finds decisive, then by degree."""
    degree, betweenness = (
        np.bincount(fit.labels, airports[column].to_numpy()) / np.bincount(fit.labels)
        for column in ("degree", "betweenness")
    )
    order = np.lexsort((-degree, -betweenness))
    return Candidate(order.argsort()[fit.labels] + 1, fit.medoids[order], fit.cost)


def _margins(points: Floats, medoids: Floats, tiers: Ints) -> pl.DataFrame:
    """`next_tier`, of the second nearest medoid, and `margin`: 1 - nearest / second distance."""
    if len(medoids) == 1:
        nothing = pl.repeat(None, len(points))
        return pl.select(next_tier=nothing.cast(pl.Int64), margin=nothing.cast(pl.Float64))
    distances = np.column_stack([np.linalg.norm(points - medoid, axis=1) for medoid in medoids])
    in_tier = tiers[:, None] == np.arange(1, len(medoids) + 1)
    others = np.where(in_tier, np.inf, distances)
    margin = np.maximum(1 - distances[in_tier] / others.min(axis=1), 0)
    return pl.DataFrame({"next_tier": others.argmin(axis=1) + 1, "margin": margin})
