"""Blank hours in a table of counts: quiet where traffic is rare, and otherwise unknown."""

import polars as pl

from aerostrata.ingest.records.counts import AMOUNTS
from aerostrata.ingest.values.stamps import DAY
from aerostrata.traffic.coverage.extent import LOST_SHARE, SIGNIFICANT_FLIGHTS

_FEWEST_WEEKS = 3
_SELDOM = 0.2


def unknown_days(rows: pl.DataFrame, blanks: pl.DataFrame) -> pl.DataFrame:
    """Airport and time of the days on which hours that are usually busy are blank or yet to come.

    `rows` have counts, and `blanks` have none. A table that writes its zeros means something else
    by a blank. One that does not may mean none, and gets the benefit of the doubt.
    """
    timed = rows.filter(pl.col("minutes") < DAY, pl.col("coverage").is_null())
    sides = [pl.col(side) for side in AMOUNTS[:2]]
    paired = timed.filter(
        pl.all_horizontal(side.is_not_null() for side in sides).any().over("airport")
    )
    found = [_unknown(timed, blanks, "movements")] if blanks.height else []
    found += [
        _unknown(paired, paired.filter(pl.col(side).is_null()), side)
        for side in AMOUNTS[:2]
        if paired[side].has_nulls()
    ]
    return pl.concat([blanks.select("airport", "time").clear(), *found, _to_come(timed)])


def _to_come(rows: pl.DataFrame) -> pl.DataFrame:
    """Zeros after a table's last movement stand for the future, if those hours are never empty."""
    time, count = pl.col("time"), pl.col("movements")
    latest = time.filter(count > 0).max()
    rows = rows.select("airport", "time", count, day=time // DAY, last=latest.over("airport"))
    # An airport that stops days before the others has closed.
    zeros = rows.filter(time > pl.col("last"), pl.col("last") > latest - DAY)
    zeros = zeros.group_by("airport", "day").agg(since=time.min() % DAY)
    if zeros.is_empty():
        return rows.select("airport", "time").clear()
    before = rows.filter(pl.col("day") < pl.col("last") // DAY)
    week = 7 if before["day"].n_unique() >= 7 * _FEWEST_WEEKS else 1
    weekday, usual = (pl.col("day") % week).alias("weekday"), pl.col("usual")
    return (
        zeros.with_columns(weekday)
        .join(before.with_columns(weekday), on=["airport", "weekday"])
        .group_by("airport", "day", "day_right")
        .agg(usual=count.filter(time % DAY >= pl.col("since")).sum())
        .group_by("airport", time=pl.col("day") * DAY)
        .agg(unknown=(usual.mean() >= SIGNIFICANT_FLIGHTS) & ((usual == 0).mean() <= _SELDOM))
        .filter("unknown")
        .select("airport", "time")
    )


def _unknown(rows: pl.DataFrame, blanks: pl.DataFrame, amount: str) -> pl.DataFrame:
    day, count = pl.col("time") // DAY, pl.col(amount)
    rows = rows.drop_nulls(amount)
    # Saturday afternoons may always be empty, which takes some weeks to show.
    week = 7 if rows.select(day.n_unique()).item() >= 7 * _FEWEST_WEEKS else 1
    slot = ["airport", (day % week).alias("weekday"), (pl.col("time") % DAY).alias("minute")]
    days = rows.group_by(slot[:2]).agg(days=day.n_unique(), daily=count.sum() / day.n_unique())
    zeros = rows.group_by("airport").agg(zeros=(count == 0).any())
    usual = rows.group_by(slot).agg(usual=count.sum(), width=pl.len() / day.n_unique())
    filled = rows.group_by("airport", "time").agg(filled=pl.len())
    # A bin may have a row for each direction or terminal, and lack only some.
    lacking = (1 - pl.col("filled").fill_null(0) / pl.col("width").round()).clip(0)
    lost = (
        blanks.select("airport", "time")
        .unique()
        .join(filled, on=["airport", "time"], how="left")
        .with_columns(slot[1:])
        .join(usual, on=["airport", "weekday", "minute"])
        .join(days, on=["airport", "weekday"])
        .group_by("airport", time=day * DAY)
        .agg(lost=(lacking * pl.col("usual") / pl.col("days")).sum(), daily=pl.first("daily"))
        .join(zeros, on="airport")
        .join(rows.group_by("airport", time=day * DAY).agg(own=count.sum()), on=["airport", "time"])
    )
    # Where blanks are zeros, the hours that are not blank make up for those that are.
    daily = pl.col("daily")
    short = pl.min_horizontal("lost", daily - pl.col("own"))
    doubted = short >= pl.max_horizontal(SIGNIFICANT_FLIGHTS, LOST_SHARE * daily, 3 * daily.sqrt())
    unknown = pl.when("zeros").then(pl.col("lost") >= 1).otherwise(doubted)
    # A table that left its zeros blank would have blanks on more than a few days.
    stray = pl.lit(blanks.select(day.n_unique()).item() * 5 < rows.select(day.n_unique()).item())
    unknown |= stray & (pl.col("lost") >= SIGNIFICANT_FLIGHTS)
    return lost.filter(unknown).select("airport", "time")
