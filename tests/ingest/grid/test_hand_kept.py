"""Sheets that people keep by hand. 13 May 2024 is a Monday."""

import re

import openpyxl
import pytest

from aerostrata import InputError, read
from tests.ingest.helpers import bins, moves

WEEK = {"airport": "BRS", "start": "2024-05-13", "end": "2024-05-19"}
DAYS = "Mon,Tue,Wed,Thu,Fri,Sat,Sun"
MONDAY_AND_FRIDAY = ["BRS out 2024-05-13 08:00", "BRS out 2024-05-17 08:00"]
TURNS = "Date,Flight,From,STA,ATA,Flight,To,STD,ATD"


def advice(refusal, name):
    return re.search(rf'`{name}="(.*?[^\\])"`', refusal.value.remedy)[1].replace('\\"', '"')


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"Flight,To,STD,{DAYS}\nKL10,AMS,08:00,{y},{n},{n},{n},{y},{n},{n}"
            for y, n in ("✓x", "●○", "OX", "YO", "√×", ("X", "Cancelled"))
        ),
        f"Flight,Destination,{DAYS}\nKL10,AMS,08:00,,,,08:00,,\nKL12,AMS,,09:00,09:00,09:00,,09:00,09:00",
        "Flight,To,STD,"
        + ",".join(f"2024-05-{day}" for day in range(13, 20))
        + "\nKL10,AMS,08:00,1,,0,,X,,",
        "Flight,To,STD,"
        + ",".join(f"2024-05-{day}" for day in range(13, 20))
        + "\nKL10,AMS,08:00,✓,X,✗,n/a,✓,FALSE,",
    ],
)
def test_a_flight_operates_on_the_days_that_are_marked(reads, text):
    found = moves(reads(text, **WEEK))
    assert [move for move in found if move.endswith("08:00")] == MONDAY_AND_FRIDAY


def test_weekdays_may_head_their_flights(reads):
    blocks = (f"{day}\nKL{n}0,AMS,0{n}:00" for n, day in ((7, "MON"), (8, "WED"), (9, "SAT")))
    assert moves(reads("\n".join(["Flight,Destination,STD", *blocks]), **WEEK)) == [
        "BRS out 2024-05-13 07:00",
        "BRS out 2024-05-15 08:00",
        "BRS out 2024-05-18 09:00",
    ]


def test_periods_may_head_their_flights(reads):
    text = """
        Flight,To,STD,Days
        13/05/2024 - 15/05/2024
        KL10,AMS,08:00,1...5..
        16/05/2024 - 19/05/2024
        KL10,AMS,09:00,1...5..
    """
    assert moves(reads(text, **WEEK)) == ["BRS out 2024-05-13 08:00", "BRS out 2024-05-17 09:00"]


@pytest.mark.parametrize("note", ["from 15 Jun", "sauf samedi", "jusqu'au 30/06"])
def test_a_remark_that_limits_a_flights_days_is_asked_about(reads, note):
    text = (
        f"Flight,To,STD,Days,Observations\nKL10,AMS,08:00,1234567,{note}\nKL12,AMS,09:00,1234567,"
    )
    with pytest.raises(InputError, match="seems to limit the days"):
        reads(text, **WEEK)


def test_so_is_a_footnote(reads):
    text = "Flight,To,STD,Days\nKL10*,AMS,08:00,1...5..\nKL12,AMS,09:00,.2.....\n* {}"
    with pytest.raises(InputError, match="not on 17 May' seems to limit"):
        reads(text.format("not on 17 May"), **WEEK)
    assert len(moves(reads(text.format("operated by Cityhopper"), **WEEK))) == 3


def test_a_row_that_is_struck_through_is_asked_about(book):
    rows = [f"2024-05-13,KL{n}0,AMS,0{n}:00" for n in (7, 8, 9)]
    path = book({"Notes": "By Ops", "May": "\n".join(["", "Date,Flight,To,STD", *rows])})
    workbook = openpyxl.load_workbook(path)
    # One cell alone is a correction.
    for cell in [*workbook["May"][4], workbook["May"]["C5"]]:
        cell.font = openpyxl.styles.Font(strike=True)
    workbook.save(path)
    with pytest.raises(InputError, match="struck through") as refusal:
        read(path, airport="BRS")
    traffic = read(path, airport="BRS", columns=refusal.value.choices[0])
    assert moves(traffic) == ["BRS out 2024-05-13 07:00", "BRS out 2024-05-13 09:00"]
    assert traffic.audit.rows == 3


@pytest.mark.parametrize(
    "delays",
    [
        "72 min,0 min,-3 min",
        "1:12,0:00,-0:03",
        "1h 12m,0m,-3m",
        "72 mins late,On time,3 mins early",
    ],
)
def test_delays_may_have_their_unit(reads, delays):
    rows = (f"2024-05-13,KL{n}0,AMS,{n}0:00,{late}" for n, late in enumerate(delays.split(",")))
    assert moves(reads("\n".join(["Date,Flight,To,STD,Delay", *rows]), airport="BRS")) == [
        f"BRS out 2024-05-13 {clock}" for clock in ("01:12", "10:00", "19:57")
    ]


@pytest.mark.parametrize("arrives", ["00:20", "00:20+1"])
def test_a_flight_that_is_dated_by_its_arrival_may_have_left_the_day_before(reads, arrives):
    text = f"""
        Arrival date,Flight,Origin,Destination,STD,STA
        2024-05-14,KL10,AMS,BRS,23:50,{arrives}
        2024-05-14,KL12,AMS,BRS,08:50,09:20
    """
    assert moves(reads(text)) == [
        *("AMS out 2024-05-13 23:50", "AMS out 2024-05-14 08:50"),
        *("BRS in 2024-05-14 00:20", "BRS in 2024-05-14 09:20"),
    ]


def test_a_blank_start_is_not_that_of_the_row_above(reads):
    rows = [f"KL1{n},AMS,08:0{n},1234567,{'' if n else '2024-05-15'}," for n in range(6)]
    with pytest.raises(InputError, match="would be lost"):
        reads("\n".join(["Flight,To,STD,Days,Valid from,Valid to", *rows]), **WEEK)


@pytest.mark.parametrize("pair", ["Landings,Take-offs", "Arrivées,Départs", "Anflüge,Abflüge"])
def test_each_date_may_span_a_column_for_each_direction(reads, pair):
    text = f"Hour,2024-05-13,,2024-05-14,,2024-05-15,\n,{pair},{pair},{pair}\n"
    text += "06:00,1,2,3,4,5,6\n07:00,0,0,0,0,0,0\n08:00,0,0,0,0,0,0"
    assert bins(reads(text, airport="BRS")) == [
        "BRS 2024-05-13 6h 1/2",
        "BRS 2024-05-14 6h 3/4",
        "BRS 2024-05-15 6h 5/6",
    ]


@pytest.mark.parametrize("label", ["06:00-09:00", "00:00-24:00"])
def test_a_subtotal_under_a_range_of_hours_is_not_added(reads, label):
    rows = [f"2024-05-13,{h:02}:00-{h + 1:02}:00,{int(5 < h < 9)},0" for h in range(24)]
    text = "\n".join(["Date,Hour,Arrivals,Departures", *rows, f"2024-05-13,{label},3,0"])
    assert bins(reads(text, airport="BRS")) == [f"BRS 2024-05-13 {h}h 1/0" for h in (6, 7, 8)]


def test_hours_that_have_drifted_count_on_their_marks(reads):
    text = "Time,Arrivals,Departures\n2024-05-13 06:00:00,1,2\n2024-05-13 06:59:58,3,4"
    assert bins(reads(text, airport="BRS")) == ["BRS 2024-05-13 6h 1/2", "BRS 2024-05-13 7h 3/4"]


@pytest.mark.parametrize("times", [("00:40+1", "01:30+1"), ("24:40", "25:30")])
def test_a_turnaround_may_be_marked_as_after_midnight(reads, times):
    came, left = times
    text = f"{TURNS}\n2024-05-13,KL1,AMS,{came},{came},KL2,AMS,{left},{left}"
    assert moves(reads(text, airport="BRS")) == [
        "BRS in 2024-05-14 00:40",
        "BRS out 2024-05-14 01:30",
    ]


def test_zeros_in_a_turnaround_are_no_movements(reads):
    rows = [
        "2024-05-13,KL1,AMS,08:00,08:07,KL2,AMS,09:00,09:11",
        "2024-05-13,KL3,AMS,12:00,00:00,KL4,AMS,13:00,00:00",
        "2024-05-13,KL5,AMS,20:00,20:03,,,00:00,00:00",
    ]
    assert moves(reads("\n".join([TURNS, *rows]), airport="BRS")) == [
        "BRS in 2024-05-13 08:07",
        "BRS in 2024-05-13 20:03",
        "BRS out 2024-05-13 09:11",
    ]


def test_a_cancellation_beside_a_flights_number_holds(reads):
    text = "Date,Flight,To,STD\n2024-05-13,KL10,AMS,08:00\n2024-05-13,KL12 CANCELLED,AMS,09:00"
    assert moves(reads(text, airport="BRS")) == ["BRS out 2024-05-13 08:00"]


def test_half_swapped_dates_are_mended_by_the_advice(reads):
    dates = ["2024-11-05 00:00:00", "2024-12-05 00:00:00", "13/05/2024", "14/05/2024"]
    text = "\n".join(["Date,Flight,To,ATD", *(f"{day},KL10,AMS,08:07" for day in dates)])
    with pytest.raises(InputError, match="day and month swapped") as refusal:
        reads(text, airport="BRS")
    traffic = reads(text, airport="BRS", derive=advice(refusal, "derive"))
    assert moves(traffic) == [f"BRS out 2024-05-{day} 08:07" for day in range(11, 15)]


def test_times_that_keep_another_days_date_are_mended_by_the_advice(reads):
    rows = (f"2024-05-{day},KL10,AMS,2024-05-13 08:{day}:00" for day in range(13, 20))
    text = "\n".join(["Date,Flight,To,ATD", *rows])
    with pytest.raises(InputError, match="have other dates than") as refusal:
        reads(text, airport="BRS")
    traffic = reads(text, airport="BRS", derive=advice(refusal, "derive"))
    assert moves(traffic) == [f"BRS out 2024-05-{day} 08:{day}" for day in range(13, 20)]
