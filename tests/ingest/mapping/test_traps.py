"""Each file in traps/ stands for a kind that is easily misread. expected.tsv has its result."""

import csv
import json
import re
import shlex
from datetime import UTC, date, datetime
from pathlib import Path

import polars as pl
import pytest

from aerostrata import InputError
from aerostrata.traffic import read
from tests.ingest.helpers import moves

TRAPS = Path(__file__).parents[1] / "traps"
# The 730 files of prague_2019.zip take too long for the suite.
EXPORTS = [
    *("opsnet_daily.xlsx", "incheon_departures.xlsx", "krakow_departures.csv"),
    *("changi_arrivals.xlsx", "jfk_no_year.csv.gz", "polish_boards.json"),
    "swedavia_quarters.xlsx",
]


def cases(folder):
    lines = (folder / "expected.tsv").read_text("utf-8").splitlines()
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    return {row["file"]: row for row in rows}


def facts_of(folder, airport):
    """For each kind of fact in the table of expected results, its value or a test."""

    def table(name):
        path = folder / name
        return pl.read_csv(path, infer_schema=False).to_dicts() if path.exists() else []

    def total(rows, *columns):
        return sum(float(row.get(column) or 0) for row in rows for column in columns)

    everywhere = table("hourly.csv")
    arriving = {f"{row['airport']}-{row['hour']}" for row in everywhere if total([row], "arrivals")}
    hours = [row for row in everywhere if row["airport"] == airport]
    busy = [row for row in hours if total([row], "arrivals", "departures")]
    clock = sorted({int(row["hour"]) for row in busy if row["hour"]})
    dates = sorted({row["date"] for row in busy})
    whole = {row["date"] for row in hours if row["coverage"] == "whole"}
    routes = table("routes.csv")
    pairs = {f"{row['origin']}-{row['destination']}" for row in routes}
    audit = json.loads((folder / "summary.json").read_text(encoding="utf-8"))["audit"]
    moved = total(hours, "movements") or total(hours, "arrivals", "departures")
    return {
        "moves": f"{moved:.0f}",
        "routes": str(len(pairs)),
        "in": f"{total(hours, 'arrivals'):.10g}",
        "out": f"{total(hours, 'departures'):.10g}",
        "hours": ",".join(map(str, clock)),
        "first": str(min(clock, default="")),
        "dates": ",".join(dates),
        "flights": f"{total(routes, 'flights'):.10g}",
        "seats": f"{total(routes, 'seats'):.10g}",
        "dropped": str(audit["rows"] - audit["used"]),
        "used": "all" if audit["rows"] == audit["used"] else str(audit["used"]),
        "no_hour": lambda at: at not in arriving,
        "no_reason": lambda word: all(word not in reason for reason in audit["dropped"]),
        "route": lambda pair: pair in pairs,
        "no_route": lambda pair: pair not in pairs,
        "not_whole": lambda date: bool(whole) and date not in whole,
        "never_empty": lambda date: date not in whole or date in dates,
    }


def holds(fact, known):
    """`in=5` is exact, and `in~5` allows 2%."""
    name, sign, wanted = re.split("([=~])", fact)
    if sign == "~":
        return float(known[name]) == pytest.approx(float(wanted), rel=0.02)
    return known[name](wanted) if callable(known[name]) else known[name] == wanted


def check(folder, name, cli, output):
    case = cases(folder)[name]
    done = cli("counts", folder / name, *shlex.split(case["options"]), "-o", output)
    if done.exit_code or not case["right"]:
        said = " ".join(done.stderr.replace(case["file"], "").split())
        assert done.exit_code == 2, case["why"]
        assert case["or_refused_naming"], said
        assert case["or_refused_naming"].lower() in said.lower()
        return
    facts = case["right"].split()
    known = facts_of(output, facts.pop(0) if facts[0].isalpha() else None)
    assert [fact for fact in facts if not holds(fact, known)] == [], case["why"]


@pytest.mark.parametrize("name", cases(TRAPS))
def test_a_trap_is_read_rightly_or_refused_by_name(name, cli, tmp_path):
    check(TRAPS, name, cli, tmp_path)


@pytest.mark.parametrize("name", EXPORTS)
def test_a_real_export_is_read_rightly_or_refused_by_name(name, shared, cli, tmp_path):
    check(shared / "exports", name, cli, tmp_path)


def test_a_runway_time_is_the_takeoff_and_the_delay_is_at_the_gate():
    flights = read(TRAPS / "runway_time.json", airport="JFK").flights()
    assert flights["departure_delay"].to_list() == [2] * 4
    assert flights["takeoff"].min() == datetime(2024, 5, 13, 13, 15, tzinfo=UTC)


def test_a_logs_terminal_is_at_its_own_end_of_each_flight(write):
    log = """
        time,flight,direction,city,terminal
        2024-05-13 08:00,LH1,A,LHR,1
        2024-05-13 09:00,LH2,D,CDG,2
    """
    flights = read(write(log), airport="FRA").flights().sort("flight")
    terminals = flights.select("arrival_terminal", "departure_terminal")
    assert terminals.rows() == [("1", None), (None, "2")]


def test_one_direction_and_the_total_give_the_other():
    airports = read(TRAPS / "landings_and_total.csv", airport="FRA").airports()
    assert airports.select("arrivals", "departures", "movements").row(0) == (300, 300, 600)


def test_hours_that_are_named_by_their_end_start_an_hour_before():
    hours = read(TRAPS / "hour_ending.csv", airport="FRA").movements()
    evening = hours.filter(date=date(2023, 3, 1), minute=17 * 60)
    assert evening["arrivals"].to_list() == [9]


def test_a_column_of_values_is_offered_as_movements():
    with pytest.raises(InputError, match="movements=value") as refusal:
        read(TRAPS / "long_value.csv")
    traffic = read(TRAPS / "long_value.csv", columns=refusal.value.choices[0])
    assert traffic.airports().select("airport", "movements").rows() == [("GVA", 1210)]


def test_months_by_name_are_refused_as_months():
    with pytest.raises(InputError, match=r"monthly totals.*'Jan-23'"):
        read(TRAPS / "months_jan23.csv", airport="FRA")


def test_flights_that_both_ends_report_count_once():
    routes = read(TRAPS / "both_ends_report.csv").routes()
    for far in ("BETA", "ABROAD"):
        assert routes.filter((pl.nth(0) == far) | (pl.nth(1) == far))["flights"].sum() == 60


@pytest.mark.parametrize("case", [str, str.upper])
def test_short_names_of_cities_are_no_codes(write, case):
    traffic = read(write(case((TRAPS / "city_names_as_codes.csv").read_text())))
    assert {case("Goa"), case("Leh")} < set(traffic.routes()["destination"])
    (note,) = (note for note in traffic.audit.notes if note.startswith("No place"))
    assert case("Goa") in note
    assert case("Leh") in note


def test_opdi_has_flights_and_carriers():
    flights = read(TRAPS / "opdi.csv", carrier="DLH").flights()
    assert sorted(flights["registration"]) == ["D-AIBD", "D-AIBE"]


def test_anacs_microdata_are_on_brasilias_clock():
    traffic = read(TRAPS / "anac_microdata.csv")
    assert "SBEG in 2024-01-05 18:45" in moves(traffic)
    assert traffic.routes()["passengers"].sum() == 310


def test_riyadhs_board_has_both_directions(shared):
    path = shared / "data/other/riyadh_2025.parquet"
    board = pl.read_parquet(path).filter(~pl.col("status").str.starts_with("Canceled"))
    flights = board.unique(["flight_number", "flight_type", "movement.scheduledTime.utc"])
    expected = dict(flights["flight_type"].value_counts().rows())
    code, arrivals, departures, *_ = read(path, airport="RUH").airports().row(0)
    assert code == "RUH"
    # A flight that was listed again under another time or far end is a matter for cleaning.
    assert arrivals == pytest.approx(expected["arrival"], rel=0.002)
    assert departures == pytest.approx(expected["departure"], rel=0.002)


def test_t100_with_no_traffic_columns_gives_links_and_no_flights(shared):
    path = shared / "data/networks/t100_domestic.csv.gz"
    routes = read(path).routes()
    assert routes.height == pl.read_csv(path, infer_schema=False).n_unique(["ORIGIN", "DEST"])
    assert routes["flights"].count() == 0
