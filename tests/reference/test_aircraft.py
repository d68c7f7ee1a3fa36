import csv
import re
from collections import Counter
from importlib.resources import files

import polars as pl
import pytest

from aerostrata.reference.aircraft import aircraft_type, letters_and_digits


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("Boeing 737-800", "738|73h|B738|B737-800|Boeing 737-86N(WL)|737-8F2|波音737-800"),
        ("Boeing 737-700", "B737|73W|737-7H4"),
        ("Boeing 777-300ER", "77W|777-3DZ(ER)|Boeing 777-300 ER"),
        ("Airbus A320", "320|A-320|Airbus 320|A320-214|Airbus A320 (Sharklets)"),
        ("Airbus A321neo", "32Q|A21N|Airbus A321 NEO|A321-271NX"),
        ("Boeing 787-8", "788|787-8|B787-8|Boeing 787-8 Dreamliner"),
        ("Embraer 140", "ERD|EMB-135KL"),
        ("Embraer 195", "E95|E195|ERJ 190-200 IGW"),
        ("Beechcraft 1900", "B190|1900D|Beech 1900D"),
        ("De Havilland Dash 8-400", "DH4|DH8D|DHC-8-402|Bombardier Dash 8 Q400"),
        ("Freighter", "77X|747-8F|Boeing 767-300BCF|Airbus A330-200 Freighter|777F"),
    ],
)
def test_codes_and_names_of_one_type(name, spellings):
    assert {aircraft_type(text).name for text in spellings.split("|")} == {name}


@pytest.mark.parametrize(
    "text", ["", "ZZZZ", "Unknown", "BUS", "32Z", "7389", "Boeing", "Cessna 172"]
)
def test_what_is_not_known_is_not_guessed(text):
    assert aircraft_type(text) is None


def test_no_spelling_stands_for_two_types():
    table = (files("aerostrata.reference.aircraft") / "types.csv").read_text(encoding="utf-8")
    rows = csv.DictReader(table.splitlines())
    spellings = Counter(letters_and_digits(word) for row in rows for word in row["also"].split())
    assert [word for word, times in spellings.items() if times > 1] == []


def test_typical_seats_are_near_a_real_schedules_cabins(shared):
    legs = (shared / "data/networks/sample.ssim").read_text().splitlines()
    pairs = [
        (
            aircraft_type(leg[72:75]).seats,
            sum(map(int, re.findall(r"\d+", leg[172:192].split("VV")[0]))),
        )
        for leg in legs
        if leg.startswith("3")
    ]
    # Its 777-200 has a dense cabin of 364 seats.
    assert max(abs(typical / real - 1) for typical, real in pairs) < 0.25
    typical, real = map(sum, zip(*pairs, strict=True))
    assert typical == pytest.approx(real, rel=0.14)


def test_wide_bodies_have_the_mean_seats_of_t100(shared):
    t100 = pl.read_csv(shared / "data/networks/t100_international.csv", infer_schema_length=None)
    codes = {637: "77W", 882: "388", 627: "772", 626: "763", 687: "333", 889: "789", 359: "359"}
    for number, code in codes.items():
        flown = t100.filter(AIRCRAFT_TYPE=number, AIRCRAFT_CONFIG=1, CLASS="F")
        mean = flown["SEATS"].sum() / flown["DEPARTURES_PERFORMED"].sum()
        assert aircraft_type(code).seats == pytest.approx(mean, rel=0.02)


def test_every_aircraft_on_riyadhs_board_is_known(shared):
    models = pl.read_parquet(shared / "data/other/riyadh_2025.parquet")["aircraft.model"]
    assert [model for model in models.drop_nulls().unique() if not aircraft_type(model)] == []
