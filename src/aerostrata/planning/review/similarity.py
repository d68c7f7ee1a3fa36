"""Finding the days that are most similar to the day under review."""

from collections.abc import Collection

import numpy as np

from aerostrata.core.arrays import Flags, Floats, Ints
from aerostrata.planning.review.timeline import Timeline

# A triangular moving average over hours, so that the same disruption an hour later is still
# similar.
_SMOOTHING = np.array([1, 2, 3, 2, 1]) / 9


def most_similar_days(
    timeline: Timeline, row: int, behind: Collection[int], *, top: int, later: bool
) -> tuple[Ints, Floats]:
    """The rows of the `top` days most similar to the one in `row`, and their similarity.

    A day that fell behind is compared with others that did, on their lost and waiting flights. A
    day that kept up is compared with others that did, on their movements.

    Args:
        behind: The rows of the days that fell behind.
        later: Whether days after `row` are candidates too.
    """
    rows, faulty = np.arange(len(timeline.dates)), timeline.cause == "data"
    candidates = timeline.covered & (np.isin(rows, list(behind)) == (row in behind))
    candidates &= (~faulty | faulty[row]) & (rows != row if later else rows < row)
    profiles = _disruption_profiles(timeline) if row in behind else np.nan_to_num(timeline.flown)
    return _nearest(profiles, row, candidates, top)


def _disruption_profiles(timeline: Timeline) -> Floats:
    """Each day's hourly lost and waiting flights above the usual, over its busiest hour."""
    parts = [
        np.maximum(held - timeline.usual(held), 0) for held in (timeline.lost, timeline.waiting)
    ]
    if timeline.hourly:
        parts = [np.apply_along_axis(np.convolve, 1, hours, _SMOOTHING, "same") for hours in parts]
    return np.asarray(np.hstack(parts) / timeline.busiest)


def _nearest(profiles: Floats, row: int, candidates: Flags, top: int) -> tuple[Ints, Floats]:
    """The rows of the `top` candidates, and their Bray-Curtis similarity to the day in `row`.

    That is the share by which two profiles overlap. Ties go to the nearest date.
    """
    rows = np.flatnonzero(candidates)
    shared = np.minimum(profiles[rows], profiles[row]).sum(axis=1)
    both = np.maximum((profiles[rows] + profiles[row]).sum(axis=1), 1e-9)
    similarity = (2 * shared / both).round(3)
    order = np.lexsort((np.abs(rows - row), -similarity))[:top]
    order = order[similarity[order] > 0]
    return rows[order], similarity[order]
