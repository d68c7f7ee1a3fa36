"""K-means++ initialisation (Arthur and Vassilvitskii, 2007), for k-means and k-medoids."""

import numpy as np

from aerostrata.cluster.compiled import jit
from aerostrata.cluster.measures.distance import squared_distances
from aerostrata.core.arrays import Floats, Ints


@jit
def kmeans_plus_plus(
    columns: Floats,
    rows: Floats,
    weights: Floats,
    draws: Floats,
    squared: np.bool_,
    seeds: Ints,
    labels: Ints,
) -> None:
    """Fill `seeds` with point indices by greedy k-means++, and `labels` with the nearest seeds.

    Candidates are drawn with probability proportional to their weight times their distance
    (`squared` or not) from the nearest seed so far. Of the candidates for each seed, the one that
    lowers the cost most is kept. `draws` holds uniform random numbers, shape (seeds, candidates).
    """
    count = len(weights)
    nearest, trial, best_trial = np.empty(count), np.empty(count), np.empty(count)
    total = 0.0
    for i in range(count):
        nearest[i] = 1.0
        total += weights[i]
    for cluster in range(len(seeds)):
        best_cost = np.inf
        for attempt in range(draws.shape[1] if cluster else 1):
            point = draw_point(weights, nearest, draws[cluster, attempt] * total)
            squared_distances(columns, rows, point, trial)
            if not squared:
                for i in range(count):
                    trial[i] = np.sqrt(trial[i])
            cost = 0.0
            for i in range(count):
                cost += weights[i] * (
                    trial[i] if trial[i] < nearest[i] or not cluster else nearest[i]
                )
            if cost < best_cost:
                best_cost, seeds[cluster] = cost, point
                trial, best_trial = best_trial, trial
        total = best_cost
        for i in range(count):
            if best_trial[i] < nearest[i] or not cluster:
                nearest[i], labels[i] = best_trial[i], cluster


@jit
def draw_point(weights: Floats, distances: Floats, threshold: float) -> int:
    """Weighted sampling: the point at which the sum of weight x distance passes `threshold`."""
    point = 0
    for i in range(len(weights)):
        if distances[i] > 0:
            point = i
            threshold -= weights[i] * distances[i]
            if threshold < 0:
                break
    return point
