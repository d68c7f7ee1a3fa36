"""Days that a file lacks a part of, and thin days that are real."""

from datetime import date, datetime, timedelta
from pathlib import Path

import polars as pl
import pytest

from aerostrata.traffic import read
from tests.traffic.coverage.test_days import log, states

TRAPS = Path(__file__).parents[2] / "ingest/traps"
DAY, HOUR = pl.col("at_home").dt.day(), pl.col("at_home").dt.hour()


def airlines(days=range(10)):
    """Three airlines, with a third of the flights each."""
    carrier = pl.Series(["XX", "XX", "YY", "YY", "ZZ", "ZZ"] * (12 * len(days)))
    return log(days=days, per_day=72).with_columns(carrier=carrier)


def test_one_export_of_two_ends_at_noon():
    first = log(days=range(5)).filter((DAY < 5) | (HOUR < 12))
    assert states(read([first, log(days=range(5, 10))]), "TSN") == "WWWWpWWWWW"
    assert states(read([first, log(days=range(4, 10))]), "TSN") == "W" * 10


def test_an_airport_that_closes_at_noon_within_a_file_has_a_whole_day():
    assert states(read(log().filter((DAY != 5) | (HOUR < 12))), "TSN") == "W" * 10


def test_a_first_day_of_an_evening_and_a_straggler_is_a_stub():
    flights = log(per_day=72).filter((DAY > 1) | (HOUR >= 18) | (pl.col("flight") == "ZZ1"))
    assert states(read(flights), "TSN") == "p" + "W" * 9


@pytest.mark.parametrize("lost", [pl.col("carrier") != "XX", pl.col("origin") == "TSN"])
def test_a_file_cut_through_its_last_day(lost):
    cut = airlines().filter((DAY < 10) | ~lost)
    assert states(read(cut), "TSN") == "W" * 9 + "p"
    assert states(read([cut, airlines(range(10, 13))]), "TSN") == "W" * 9 + "pWWW"


def test_a_strike_is_real():
    struck = pl.col("carrier") == "YY"
    assert states(read(airlines().filter((DAY != 5) | ~struck)), "TSN") == "W" * 10
    planned = airlines().rename({"atd": "std", "ata": "sta"})
    listed = planned.with_columns(cancelled=struck & (DAY == 10)).with_columns(
        atd=pl.when(~pl.col("cancelled")).then("std"), ata=pl.when(~pl.col("cancelled")).then("sta")
    )
    assert states(read(listed), "TSN") == "W" * 10


def test_a_storm_on_the_last_day_is_real():
    flew = (pl.int_range(pl.len()) % 12 < 3) | (pl.int_range(pl.len()) % 36 == 35)
    assert states(read(airlines().filter((DAY < 10) | flew)), "TSN") == "W" * 10


@pytest.mark.parametrize("year", [2009, 2013, 2018])
def test_real_files_cut_on_2_january(shared, year):
    traffic = read(shared / f"data/bts/new_year_{year}.csv.gz")
    days = dict(traffic.coverage("ATL").select("date", "coverage").rows())
    assert (days[date(year, 1, 1)], days[date(year, 1, 2)]) == ("whole", "partial")


def test_a_complete_year_has_no_missing_day(shared):
    days = read(shared / "data/other/nycflights13.csv.zip").coverage(["EWR", "JFK", "LGA"])
    assert "missing" not in days["coverage"]
    assert days.filter(coverage="whole").height == 3 * 365


def test_a_small_airport_that_never_flies_at_weekends_is_quiet_then():
    traffic = read(TRAPS / "weekdays_only.csv", airport="FRA")
    assert set(traffic.coverage("FRA")["coverage"]) == {"whole"}
    assert traffic.movements("FRA")["date"].dt.weekday().max() == 5


def test_a_large_airports_file_of_weekdays_is_a_sample():
    flights = log(days=range(22), per_day=300).filter(pl.col("at_home").dt.weekday() < 6)
    assert states(read(flights), "TSN") == "WWW" + "..WWWWW" * 2 + "..WWW"


def hours(count):
    """Ten days of counts, with `count(day, hour)` arrivals and as many departures."""
    start = datetime(2023, 3, 1)
    rows = [(start + timedelta(hours=n), count(n // 24 + 1, n % 24)) for n in range(240)]
    table = pl.DataFrame(rows, ["time", "arrivals"], orient="row")
    return table.with_columns(departures="arrivals", airport=pl.lit("FRA"))


@pytest.mark.parametrize("night", [0, None])
def test_blank_hours_are_unknown_where_there_is_usually_traffic(night):
    table = hours(lambda day, hour: night if hour < 6 else None if day == 4 and hour > 11 else 9)
    assert states(read(table), "FRA") == "WWWpWWWWWW"
    one_side = table.with_columns(pl.col("arrivals").fill_null(strategy="max"))
    assert states(read(one_side), "FRA") == "WWWpWWWWWW"
    long = one_side.unpivot(
        index=["airport", "time"], variable_name="direction", value_name="movements"
    )
    assert states(read(long), "FRA") == "WWWpWWWWWW"


def test_zeros_in_a_blizzard_and_blanks_at_a_quiet_airfield_are_real():
    blizzard = hours(lambda day, hour: 0 if day == 4 and hour > 11 else 9)
    airfield = hours(lambda day, hour: 1 if (day + hour) % 5 == 0 else None)
    assert states(read(blizzard), "FRA") == states(read(airfield), "FRA") == "W" * 10


def test_daily_counts_may_start_with_a_stub():
    dates = [date(2023, 3, day) for day in range(1, 11)]
    counts = pl.DataFrame({"airport": "FRA", "date": dates, "arrivals": [4, *[300] * 7, 4, 300]})
    assert states(read(counts), "FRA") == "p" + "W" * 9


@pytest.mark.parametrize(
    ("zeros", "expected"),
    [
        (range(108, 120), "WWWWp"),
        (range(84, 120), "WWWpp"),
        (range(60, 96), "WWWWW"),
        ((), "WWWWW"),
    ],
)
def test_zeros_after_the_last_movement_are_hours_to_come(zeros, expected):
    hours = [datetime(2023, 3, 1) + timedelta(hours=n) for n in range(120)]
    counts = [5 * (6 <= n % 24 < 22 and n not in zeros) for n in range(120)]
    table = pl.DataFrame({"time": hours, "arrivals": counts, "departures": counts})
    assert states(read(table, airport="TSN"), "TSN") == expected


@pytest.mark.parametrize("first", [22, 30])
@pytest.mark.parametrize(("kept", "coverage"), [(0, "partial"), (0.5, "partial"), (1, "whole")])
def test_a_real_file_cut_within_its_last_airline(shared, first, kept, coverage):
    """US Airways flew 6% of the flights, and most of Charlotte's."""
    flights = pl.read_parquet(shared / "data/bts/us_2008_01.parquet")
    day, last = pl.col("DayofMonth"), pl.col("UniqueCarrier") == "US"
    flights = flights.filter(day >= first).sort(day, last, "UniqueCarrier", "FlightNum")
    lost = round((1 - kept) * flights.filter(day == 31, last).height)
    days = read(flights.head(flights.height - lost)).coverage("CLT")
    assert days.filter(date=date(2008, 1, 31))["coverage"].item() == coverage


def test_an_airline_that_flies_half_as_much_on_one_weekday_is_not_cut():
    halved = (pl.col("carrier") == "XX") & (pl.int_range(pl.len()) % 2 == 0)
    flights = airlines(range(15)).filter(~(halved & (DAY % 7 == 1)))
    assert states(read(flights), "TSN") == "W" * 15
    assert states(read(flights.filter(DAY > 12)), "TSN") == "WWW"
