"""Regimes: runs of dates in which one day type dominates."""

from dataclasses import dataclass

import numpy as np

from aerostrata.core.arrays import Dates, Ints

# A change of regime must match this many more days, so that a weekend never makes one.
_CHANGE_COST = 3.5
# A regime has at least this many days, and its type has at least this share of them.
_MIN_DAYS, _MIN_SHARE = 10, 0.6
# The state "no type dominates" scores as if it matched this share of the days.
_NO_TYPE_SCORE = 0.55
# A longer gap in the data ends a regime.
_MAX_GAP = np.timedelta64(14, "D")


@dataclass(frozen=True)
class Regime:
    """The rows `first:stop`, of which `share` have the type `label`."""

    label: int
    first: int
    stop: int
    share: float


def find_regimes(dates: Dates, labels: Ints, *, weekly: bool = False) -> list[Regime]:
    """The regimes in date order. There are none if one type dominates from start to end.

    Args:
        weekly: Whether the types divide up the week, so that for months on end none may dominate.
    """
    dominant = _dominant_types(labels, _NO_TYPE_SCORE if weekly else 0)
    changes = np.diff(dominant) != 0
    if not changes.any():
        return []
    cuts = (1 + np.flatnonzero(changes | (np.diff(dates) > _MAX_GAP))).tolist()
    regimes = []
    for first, stop in zip([0, *cuts], [*cuts, len(labels)], strict=True):
        share = float(np.mean(labels[first:stop] == dominant[first]))
        if stop - first >= _MIN_DAYS and share >= _MIN_SHARE:
            regimes.append(Regime(int(dominant[first]), first, stop, share))
    return regimes


def _dominant_types(labels: Ints, no_type_score: float) -> Ints:
    """Viterbi smoothing of the labels: match the most days, less `_CHANGE_COST` for each change.

    The best sequence changes only where the labels do, so each run of one label is a single step.
    One extra state, numbered after the last label, means that no type dominates. It earns
    `no_type_score` on every day.
    """
    starts = np.flatnonzero(np.diff(labels, prepend=-1))
    lengths = np.diff(starts, append=len(labels))
    costs = [0.0] * (labels.max() + 2)
    history = []
    for label, length in zip(labels[starts].tolist(), lengths.tolist(), strict=True):
        changed = min(costs) + _CHANGE_COST
        costs = [cost if cost < changed else changed for cost in costs]
        costs[label] -= length
        costs[-1] -= no_type_score * length
        history.append(costs)
    path = [costs.index(min(costs))]
    for costs in reversed(history[:-1]):
        best = min(costs)
        path.append(path[-1] if costs[path[-1]] < best + _CHANGE_COST else costs.index(best))
    return np.repeat(path[::-1], lengths)
