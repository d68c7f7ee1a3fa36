"""Mapping files that the first release saved, most of them edited as its manual showed."""

from pathlib import Path

import pytest

from aerostrata.traffic import infer_mappings, read, save_mapping

SAVED = Path(__file__).parent / "version_1"


def saved(name):
    return read(SAVED / f"{name}.csv", mapping=SAVED / f"{name}.toml")


@pytest.mark.parametrize(
    ("name", "arrivals", "departures"),
    [
        ("board", 0, 1),
        ("headings", 0, 3),
        ("periods", 0, 14),
        ("turnarounds_with_a_status", 1, 1),
        ("turnarounds_with_an_ignored_column", 2, 2),
        ("turnarounds_with_repeated_headers", 2, 2),
    ],
)
def test_it_gives_the_counts_that_its_edits_ask_for(name, arrivals, departures, tmp_path):
    table, again = SAVED / f"{name}.csv", tmp_path / "again.toml"
    save_mapping(infer_mappings(table, mapping=SAVED / f"{name}.toml"), again)
    for traffic in (saved(name), read(table, mapping=again)):
        counted = traffic.airports().filter(airport="FRA").select("arrivals", "departures")
        assert counted.row(0) == (arrivals, departures)


def test_hours_across_the_columns_take_the_meaning_of_their_one_count():
    assert saved("hours_across").airports()["departures"].to_list() == [3 * 51]


def test_a_turnarounds_two_columns_take_the_meaning_of_their_one():
    seats = saved("turnarounds_with_seats").routes().select("origin", "destination", "seats")
    assert {("MAD", "MUC", 100), ("MUC", "LIS", 90)} < set(seats.rows())


def test_turnarounds_with_no_dates_are_still_two_routes():
    table = SAVED.parents[1] / "traps/turnaround_rows.csv"
    for mapping in (SAVED / "turnaround_rows.toml", infer_mappings(table, airport="SFO")):
        routes = read(table, airport="SFO", mapping=mapping).routes()
        assert all("SFO" in ends for ends in routes.select("origin", "destination").rows())
        assert routes["flights"].sum() == 16
