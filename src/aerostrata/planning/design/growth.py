"""A future design-day schedule, made by cloning a share of the present day's flights."""

import numpy as np
import polars as pl

from aerostrata.core.arrays import Ints
from aerostrata.days.counts import BOTH, DAY_MINUTES

# A clone is timed at most this long after the flight that it copies.
_MAX_SHIFT_MINUTES = 5
_OFFSETS_TRIED = 50


def grown(flights: pl.DataFrame, growth: float) -> pl.DataFrame:
    """Add the share `growth` to the arrivals and to the departures, or remove it if negative.

    The flights are chosen at even steps, so every part of the day grows by that share, to within
    one flight in each direction. A clone keeps its original's carrier, route, aircraft and load.
    """
    by_direction = [_grown_direction(part, growth) for part in flights.partition_by("direction")]
    return pl.concat([flights.clear(), *by_direction]).sort(
        "minute", "direction", "added", maintain_order=True
    )


def _grown_direction(flights: pl.DataFrame, growth: float) -> pl.DataFrame:
    rows = _systematic_sample(flights["seats"], int(abs(growth) * flights.height + 0.5))
    if growth < 0:
        return flights.filter(~np.isin(np.arange(flights.height), rows))
    minutes = flights["minute"].to_numpy()
    # A clone goes at most halfway to the next flight and stays in its clock hour, so that the peaks
    # keep their times.
    room = np.minimum(np.diff(minutes, append=DAY_MINUTES) // 2, 59 - minutes % 60)
    added = flights[rows].with_columns(
        pl.lit(None, pl.String).alias("flight"),
        pl.lit(None, pl.String).alias("registration"),
        *(pl.lit(None, pl.Datetime).alias(f"local_scheduled_{name[:-1]}") for name in BOTH),
        minute=(minutes + np.minimum(room, _MAX_SHIFT_MINUTES))[rows],
        added=True,
        copy_of=pl.col("flight"),
    )
    return pl.concat([flights, added])


def _systematic_sample(seats: pl.Series, count: int) -> Ints:
    """A systematic sample: `count` rows at equal steps.

    Of the possible starting offsets, it takes the one whose mean seats are nearest to those of all
    rows.
    """
    if not count:
        return np.zeros(0, np.int64)
    sizes = seats.fill_null(0).to_numpy()
    starts = (np.arange(_OFFSETS_TRIED) + 0.5) / _OFFSETS_TRIED
    starts = starts[np.abs(starts - 0.5).argsort(kind="stable")]
    rows = ((np.arange(count) + starts[:, None]) * len(sizes) / count).astype(np.int64)
    return np.asarray(rows[np.abs(sizes[rows].mean(axis=1) - sizes.mean()).round(6).argmin()])
