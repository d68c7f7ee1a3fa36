"""Consecutive exports, each of which holds some movements of the days beside its own.

A flight that leaves on 30 April and lands on 1 May is in April's file alone. April's `hourly.csv`
lists 1 May as a partial day, and its counts must be added to those that May's file has.
"""

import polars as pl

from aerostrata.ingest.records.counts import AMOUNTS, COVERAGE

_AIRPORT_DAY = ["airport", "seen_in_part", "day"]
_PAIR = ["source", "other"]
# Two partial days make a whole one if they have this share of the traffic of the days beside it.
_WHOLE_SHARE = 0.75
_WHOLE = pl.lit("whole", COVERAGE)


def spill_days(bins: pl.DataFrame) -> pl.DataFrame:
    """Source, airport and day of each partial day that adds to another source's, and its coverage.

    `bins` has source, airport, seen_in_part, day, time, coverage and the amounts. A null coverage
    is that of a user's own table, which counts by the clock and so has every flight of its days.
    """
    days = bins.group_by("source", *_AIRPORT_DAY).agg(
        pl.col("coverage").fill_null(_WHOLE).max(),
        pl.sum("movements"),
        stated=pl.col("coverage").count() > 0,
    )
    days = days.with_columns(begins=pl.col("day").min().over("source"))
    others = days.rename({"source": "other"})
    whole, later = pl.col("coverage_right") == _WHOLE, pl.col("begins_right") > pl.col("begins")
    pairs = days.filter(coverage="partial").join(others, _AIRPORT_DAY).filter(whole | later)
    pairs = pairs.join(_overlapping(days), _PAIR, "left")
    pairs = pairs.join(_contained(bins, pairs), [*_PAIR, "day"], "left")
    adds = pl.col("stated_right") & pl.col("overlap").is_null() & ~pl.col("contained")
    pairs = pairs.filter(adds.all().over("source", *_AIRPORT_DAY))
    return (
        _with_whole(pairs, days)
        .group_by("source", "airport", "day")
        .agg(coverage=pl.when(pl.col("whole").any()).then(_WHOLE).otherwise(pl.first("coverage")))
    )


def _overlapping(days: pl.DataFrame) -> pl.DataFrame:
    """The pairs of sources that have a whole day in common, and so the same flights."""
    whole = days.filter(coverage="whole").select("source", *_AIRPORT_DAY)
    whole = whole.filter(whole.select(_AIRPORT_DAY).is_duplicated())
    both = whole.join(whole.rename({"source": "other"}), _AIRPORT_DAY)
    return both.select(*_PAIR, overlap=True).unique()


def _contained(bins: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    """Whether the other source has at least as much in every bin of the partial day.

    A table that was cut by date from a longer period has the overnight flights already.
    """
    days = pairs.select(*_PAIR, "day").unique()
    bins = bins.filter(pl.col("day").is_in(days["day"].implode()))
    theirs = bins.group_by("airport", "time", other="source").agg(pl.col(AMOUNTS).sum())
    both = bins.filter(coverage="partial").join(days, ["source", "day"])
    both = both.join(theirs, ["other", "airport", "time"], "left")
    within = (pl.col(n).fill_null(0) <= pl.col(f"{n}_right").fill_null(0) for n in AMOUNTS)
    return both.group_by(*_PAIR, "day").agg(contained=pl.all_horizontal(within).all())


def _with_whole(pairs: pl.DataFrame, days: pl.DataFrame) -> pl.DataFrame:
    """With `whole`: the other source has the day whole, or the two parts together do."""
    for name, source, step in (("before", "source", 1), ("after", "other", -1)):
        beside = days.select(
            "airport",
            pl.col("source").alias(source),
            pl.col("day") + step,
            pl.col("movements").alias(name),
        )
        pairs = pairs.join(beside, [source, "airport", "day"], "left")
    usual = pl.max_horizontal(pl.sum("before"), pl.sum("after"), 1)
    enough = pl.sum("movements") + pl.sum("movements_right") >= _WHOLE_SHARE * usual
    return pairs.with_columns(
        whole=(pl.col("coverage_right") == _WHOLE) | enough.over(*_PAIR, "day", "coverage_right")
    )
