"""Steps that rewrite a row's cells: years, clocks, routes, estimates and marks of codeshares."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import polars as pl

from aerostrata.ingest.lexicon.lookup import means
from aerostrata.ingest.lexicon.meanings import (
    SIDES,
    has_happened,
    has_stops,
    says_codeshare,
    word_in,
    yes_or_no,
)
from aerostrata.ingest.mapping import fields as f
from aerostrata.ingest.mapping.direction import Viewpoint, inbound
from aerostrata.ingest.profiles.kinds import period_in
from aerostrata.ingest.reading.boards import days_passed
from aerostrata.ingest.reading.dates import days_late
from aerostrata.ingest.values.dates import LEAP_YEAR, date_of, read_days, yearless
from aerostrata.ingest.values.frequencies import weekly_flights
from aerostrata.ingest.values.numbers import whole_minutes
from aerostrata.ingest.values.stamps import as_clocks, days_from_parts, stamps
from aerostrata.ingest.values.words import airport_code, each, stops_around, stops_of


def named(positions: Mapping[str, int], cells: pl.DataFrame) -> pl.DataFrame:
    """Each field under its own name, beside the table's columns."""
    return cells.with_columns(pl.col(str(p)).alias(name) for name, p in positions.items())


def period_as_two_dates(cells: pl.DataFrame) -> pl.DataFrame:
    def half(n: int) -> pl.Series:
        return each(cells["period"], lambda text: (period_in(text) or (text, text))[n], pl.String)

    return cells.with_columns(valid_from=half(0), valid_to=half(1)).drop("period")


def with_years(first_day: int, order: str | None, cells: pl.DataFrame) -> pl.DataFrame:
    """Each date that has no year, at its first occurrence from `first_day`."""
    first = date_of(first_day)

    def dated(month: int, day: int) -> str:
        year = first.year + 1 if (month, day) < (first.month, first.day) else first.year
        return f"{year}-{month:02}-{day:02}"

    def complete(text: str) -> str:
        written, time = yearless(text) or ("", "")
        number = read_days([written], order)[written]
        found = None if number is None else date_of(number)
        return dated(found.month, found.day) + time if found else text

    if "day" in cells and "date" not in cells:
        days = days_from_parts(pl.Series([LEAP_YEAR]), cells["month"], cells["day"]).cast(pl.Date)
        cells = cells.with_columns(date=days.dt.to_string("%b %d")).drop("month", "day")
    names = (name for name in (*f.DATES, *f.TIMES, *f.ESTIMATES, *f.PERIOD) if name in cells)
    texts = (name for name in names if cells[name].dtype == pl.String)
    return cells.with_columns(each(cells[name], complete, pl.String).alias(name) for name in texts)


def filled_from(name: str, other: str, cells: pl.DataFrame) -> pl.DataFrame:
    return cells.with_columns(pl.col(name).replace("", None).fill_null(pl.col(other)))


def load_by_direction(
    viewpoint: Viewpoint, columns: Sequence[str], cells: pl.DataFrame
) -> pl.DataFrame:
    """`columns` have the passengers of arrivals, and those of departures."""
    came, left = (pl.col(name).cast(pl.String) for name in columns)
    return cells.with_columns(
        passengers=pl.when(pl.lit(inbound(cells, viewpoint))).then(came).otherwise(left)
    )


def by_way_of_stops(far_end: str, cells: pl.DataFrame) -> pl.DataFrame:
    stops = each(cells["via"], lambda text: text if has_stops(text) else None, pl.String)
    return cells.with_columns(stops.fill_null(cells[far_end].cast(pl.String)).alias(far_end))


def with_days_passed(name: str, cells: pl.DataFrame) -> pl.DataFrame:
    return cells.with_columns(days_passed=days_passed(name, cells))


def with_planned_dates(
    times: Sequence[str], order: str | None, cells: pl.DataFrame
) -> pl.DataFrame:
    """The date of the planned one of two `times`, in the place of that of the actual one."""
    late = days_late(*(stamps(cells[name], order)["clock"] for name in times))
    days = stamps(cells["date"], order, dates=True)["day"] - late
    return cells.with_columns(date=days.cast(pl.Date))


def minutes_as_clocks(names: Sequence[str], cells: pl.DataFrame) -> pl.DataFrame:
    """480 minutes since midnight is 08:00."""
    return cells.with_columns(as_clocks(whole_minutes(cells[name])).alias(name) for name in names)


def route_as_ends(viewpoint: Viewpoint, cells: pl.DataFrame) -> pl.DataFrame:
    """The first and last stop of each route. In one airport's log, the leg to it or from it."""

    def ends(arriving: bool | None, route: str) -> list[str | None]:
        stops, home = [airport_code(stop) for stop in stops_of(route)] or [None], viewpoint.home
        if arriving is None or not (around := stops_around(route, home)):
            return [stops[0], stops[-1]]
        came, went = around
        return [came, home] if came and (arriving or not went) else [home, went]

    whole, to_home, from_home = (
        each(cells["route"], partial(ends, arriving), pl.List(pl.String))
        for arriving in (None, True, False)
    )
    arrives = inbound(cells, viewpoint)
    leg = pl.lit(whole) if arrives is None else pl.when(arrives).then(to_home).otherwise(from_home)
    return cells.with_columns(origin=leg.list.first(), destination=leg.list.last()).drop("route")


def estimates_as_times(
    estimates: Sequence[str], order: str | None, cells: pl.DataFrame
) -> pl.DataFrame:
    """With no actual times, a flight counts at its last estimate, or else at its plan.

    Beside actual times at the runway, the last estimate of a flight that flew is its gate time.
    """
    runway = [name for name in f.AT_RUNWAY if name in cells]
    flew = pl.any_horizontal(not runway, *(pl.col(name).is_not_null() for name in runway))
    if "status" in cells:
        flew |= each(cells["status"], has_happened, pl.Boolean).fill_null(False)
    times = {}
    for name in estimates:
        plan = f.ESTIMATES[name]
        estimate = pl.when(stamps(cells[name], order)["clock"].is_not_null()).then(name)
        best = pl.coalesce(estimate.cast(pl.String), pl.col(plan).cast(pl.String))
        times[f.ACTUAL_OF[plan]] = pl.when(flew).then(best)
    return cells.with_columns(**times)


def operating_as_codeshare(cells: pl.DataFrame) -> pl.DataFrame:
    def is_sold(text: str) -> bool:
        marked = means(text, "cell", "marketing") or says_codeshare(text)
        return bool(text) and (marked or yes_or_no(word_in(text)) == "no")

    return cells.with_columns(codeshare=each(cells["operating"], is_sold, pl.Boolean))


def frequencies_as_flights(cells: pl.DataFrame) -> pl.DataFrame:
    weekly = each(cells["flights"], weekly_flights, pl.Int32)
    return cells.with_columns(flights=weekly.cast(pl.String).fill_null(cells["flights"]))


def both_directions(cells: pl.DataFrame) -> pl.DataFrame:
    """A far end's counts of arrivals and of departures, as a row for each."""
    halves = (
        cells.with_columns(direction=pl.lit(side), flights=pl.col(f"{side}s").cast(pl.String))
        for side in SIDES
    )
    rows = pl.concat(halves).with_columns(pl.col("flights").fill_null("0"))
    return rows.drop("arrivals", "departures").sort("line", maintain_order=True)


def with_codeshares(sold: Callable[[pl.DataFrame], pl.Series], cells: pl.DataFrame) -> pl.DataFrame:
    return cells.with_columns(codeshare=sold(cells))
