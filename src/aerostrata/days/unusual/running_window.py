"""Running medians and other order statistics, over days in date order."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from aerostrata.core.arrays import Floats, Ints


@dataclass(frozen=True)
class RunningWindow:
    """A window that slides over the days, and is mirrored at the ends of the series.

    Unlike a moving average, a running median ignores outliers and keeps a change of timetable
    sharp.

    Attributes:
        hindsight: Whether a day's window includes later days. If not, each day is treated as the
            end of the series, so the days before it are mirrored to stand in for those after.
    """

    hindsight: bool

    def median(self, values: Floats, radius: int, series: Ints | None = None) -> Floats:
        """The median of each row and the `radius` rows on either side, in the shape of `values`.

        If `series` labels the rows, for example by weekday, each label has its own running median.
        """
        return self.sorted(values, radius, series)[..., radius].astype(np.float64)

    def sorted(
        self, values: Floats, radius: int, series: Ints | None = None
    ) -> NDArray[np.float32]:
        """Each row's window of 2 x `radius` + 1 values, sorted along a new last axis."""
        if series is None:
            rows = _window_rows(len(values), radius, self.hindsight)
        else:
            rows = np.empty((len(values), 2 * radius + 1), np.int64)
            for label in np.flatnonzero(np.bincount(series)):
                members = np.flatnonzero(series == label)
                rows[members] = members[_window_rows(len(members), radius, self.hindsight)]
        # Sorting is fastest in single precision, and along the last axis.
        windows = np.ascontiguousarray(np.moveaxis(values.astype(np.float32)[rows], 1, -1))
        windows.sort()
        return windows


@lru_cache(maxsize=32)
def _window_rows(count: int, radius: int, hindsight: bool) -> Ints:
    """The row numbers in each row's window: shape (count, 2 x radius + 1)."""
    place = np.arange(count)[:, None]
    cycle = np.maximum(2 * (count - 1 if hindsight else place), 1)
    steps = (place + np.arange(-radius, radius + 1)) % cycle
    return np.asarray(np.minimum(steps, cycle - steps))
