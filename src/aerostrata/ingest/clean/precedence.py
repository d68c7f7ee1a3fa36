"""Which source gives an airport's day, when count tables stand beside flights or finer counts.

`flown` has the hourly bins of the flights, in the columns of a count table's rows, with a bin of
zeros for a covered day that has no movement.
"""

import polars as pl

from aerostrata.core.errors import InputError
from aerostrata.core.settings import setting
from aerostrata.core.words import counted, some
from aerostrata.ingest.records.batch import USED, Reason, dropping
from aerostrata.ingest.values.stamps import DAY

_AIRPORT_DAY = ["airport", "day"]
# A list of all an airport's flights has at least this share of what its tower counts.
_MOST = 0.75


def without_coarser(rows: pl.DataFrame, flown: pl.DataFrame, notes: list[str]) -> pl.DataFrame:
    """Daily totals give way to a source that has the airport's hours.

    An airport is analysed at one resolution. So daily totals are kept only if they add more days
    than have hours, and even then the hours stay in the days that have them.
    """
    hourly = pl.col("minutes") < DAY
    daily = USED & ~(USED & hourly).any().over("source", "airport")
    if not (coarse := rows.filter(daily)).height:
        return rows
    sources = (
        table.filter(hourly, ~pl.col("seen_in_part")) for table in (rows.filter(USED), flown)
    )
    fine = pl.concat(table.select(_AIRPORT_DAY) for table in sources).unique()
    added = coarse.select(_AIRPORT_DAY).unique().join(fine, _AIRPORT_DAY, "anti")
    days = fine.group_by("airport").len("fine")
    days = days.join(added.group_by("airport").len("added"), "airport", "left").fill_null(0)
    days = days.sort("airport")
    outnumbered = pl.col("added") > pl.col("fine")
    if (kept := days.filter(outnumbered)).height:
        notes.append(
            f"Most days of {some(kept['airport'].to_list())} have only totals, so they are "
            f"analysed by day. To use the hours, keep their dates with {setting('start')} and "
            f"{setting('end')}."
        )
    days = days.filter(~outnumbered)
    if (lost := days.filter(pl.col("added") > 0)).height:
        notes.append(
            f"Left out at {some(lost['airport'].to_list())}, where most days have hours: "
            f"{counted(int(lost['added'].sum()), 'day')} with only a total. To use the totals, "
            "give their table alone."
        )
    gives_way = daily & pl.col("airport").is_in(days["airport"].implode())
    covered = pl.struct(_AIRPORT_DAY).is_in(fine.to_struct().implode())
    return dropping(dropping(rows, gives_way & covered, Reason.COUNTED), gives_way, Reason.COARSER)


def unless_flown(rows: pl.DataFrame, flown: pl.DataFrame) -> pl.DataFrame:
    """Where the flights cover an airport's day as fully as a count does, the count is left out."""
    days = flown.group_by(_AIRPORT_DAY).agg(
        pl.col("coverage", "seen_in_part").first(), flights=pl.sum("movements")
    )
    if partial := _partly_listed(rows, days):
        raise InputError(
            f"The hourly counts of {some(partial)} have far more movements than its listed "
            "flights, which may be only one airline's or one direction's.",
            "Give either the counts or the flights.",
        )
    both = rows.join(days, _AIRPORT_DAY, "left", suffix=" flown", maintain_order="left")
    covered = both.select(
        (pl.col("coverage flown") >= pl.col("coverage").fill_null("whole"))
        & (pl.col("seen_in_part") | ~pl.col("seen_in_part flown"))
        & ~pl.col("adds")
    )
    return dropping(rows, covered.to_series(), Reason.COUNTED)


def unless_planned(rows: pl.DataFrame, planned: pl.DataFrame) -> pl.DataFrame:
    """Daily totals that all equal those of a schedule's `planned` bins are only its summary."""
    totals = planned.group_by("airport", day=pl.col("time") // DAY).agg(planned=pl.sum("movements"))
    both = rows.filter(USED).join(totals, _AIRPORT_DAY, "left")
    repeats = (both["minutes"] == DAY) & both["movements"].eq_missing(both["planned"])
    return dropping(rows, USED, Reason.COUNTED) if repeats.all() else rows


def _partly_listed(rows: pl.DataFrame, days: pl.DataFrame) -> list[str]:
    """The airports whose flights are only some of those counted, such as one airline's."""
    sums = (
        rows.filter(USED, pl.col("minutes") < DAY)
        .group_by(*_AIRPORT_DAY, "source")
        .agg(pl.sum("movements"))
    )
    both = sums.join(days.filter(~pl.col("seen_in_part"), coverage="whole"), _AIRPORT_DAY)
    both = both.group_by("airport", "source").agg(pl.sum("movements", "flights"))
    return sorted({*both.filter(pl.col("flights") < _MOST * pl.col("movements"))["airport"]})
