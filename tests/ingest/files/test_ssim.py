"""What an SSIM leg says beyond its times: seats, terminals and traffic restrictions."""

from pathlib import Path

import pytest

import aerostrata as ae
from tests.ingest.records.test_route_lists import leg, schedule

TRAPS = Path(__file__).parents[1] / "traps"
DAY = ("01JUN2301JUN23", "1234567")


def restricted(record, codes):
    return f"{record[:149]}{codes:11}{record[160:]}"


def test_seats_may_stand_in_the_booking_classes():
    assert set(ae.read(TRAPS / "seats_in_classes.ssim").flights()["seats"]) == {8 + 38 + 198}


def test_terminals_are_kept_also_in_the_flight_table(tmp_path):
    traffic = ae.read(TRAPS / "seats_in_classes.ssim")
    ae.save(traffic.counts(flights=True), tmp_path)
    for found in (traffic, ae.read(tmp_path / "flights.parquet")):
        terminals = found.flights(columns=["departure_terminal", "arrival_terminal"])
        assert terminals.unique().rows() == [("1", "2")]


@pytest.mark.parametrize(
    ("sequence", "codes", "element", "connections"),
    [
        (1, "", "", 1),
        *((1, code, "", 0) for code in "ABHIMT"),
        (1, "K", "", 1),
        (1, " A", "", 1),
        (2, " A", "", 0),
        (1, "Z", "170HAMFRAB", 0),
        (1, "Z", "171HAMFRAA", 1),
    ],
)
def test_a_restriction_bars_connections(write, tmp_path, sequence, codes, element, connections):
    feeder = leg(1, *DAY, "HAM 0600 +0200", "FRA 0700 +0200", sequence=sequence)
    segment = f"{'4' + feeder[1:14]:28}AB{element}"
    onward = leg(2, *DAY, "FRA 0800 +0200", "MAD 1030 +0200")
    free = leg(3, *DAY, "BER 0600 +0200", "FRA 0700 +0200")
    traffic = ae.read(write(schedule("L", restricted(feeder, codes), segment, onward, free)))
    ae.save(traffic.counts(flights=True), tmp_path / "out")
    for found in (traffic, ae.read(tmp_path / "out/flights.parquet")):
        assert found.routes().height == 3
        assert ae.hubs(found).tables()["connections"]["connections"].sum() == 1 + connections
