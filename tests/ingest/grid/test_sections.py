"""Several tables on a sheet, headings, and dates that are written once."""

import pytest

from aerostrata import InputError
from tests.ingest.helpers import bins, lines, moves

MOVES = lines("""
    FRA in 2023-03-01 10:00
    FRA in 2023-03-01 11:00
    FRA in 2023-03-02 10:00
    FRA out 2023-03-01 12:00
    FRA out 2023-03-01 13:00
    FRA out 2023-03-02 12:00""")
IN = ["2023-03-01,XX1,LHR,10:00", "2023-03-01,XX3,AMS,11:00", "2023-03-02,XX1,LHR,10:00"]
OUT = ["2023-03-01,XX2,LHR,12:00", "2023-03-01,XX4,AMS,13:00", "2023-03-02,XX2,LHR,12:00"]
FROM, TO, EITHER = (f"Date,Flight,{end},Time" for end in ("Origin", "Destination", "From/To"))
DAY_ONE = ["XX1,LHR,A,10:00", "XX3,AMS,A,11:00", "XX2,LHR,D,12:00", "XX4,AMS,D,13:00"]
DAY_TWO = ["XX1,LHR,A,10:00", "XX2,LHR,D,12:00"]
UNDATED = "Flight,From/To,A/D,Time"
SHEETS = {
    "titles": ["ARRIVALS", FROM, *IN, "", "DEPARTURES", TO, *OUT],
    "no titles": [FROM, *IN, TO, *OUT],
    "one header twice": ["Ankünfte März", EITHER, *IN, ",,,", "Abflüge März", EITHER, *OUT],
    "headings": [EITHER, "Llegadas", *IN, "Salidas", *OUT, "", "Source: the tower"],
    "other order": [
        *("进港航班", FROM, *IN, "出港航班", "Flight,Date,Destination,Time"),
        *(",".join([row.split(",")[n] for n in (1, 0, 2, 3)]) for row in OUT),
    ],
    "side by side": [
        *("Arrivals,,,,,Departures,,,", f"{EITHER},,{EITHER}"),
        *(f"{a},,{b}" for a, b in zip(IN, OUT, strict=True)),
    ],
    "a table a day": ["1 March 2023", UNDATED, *DAY_ONE, "", "2 March 2023", UNDATED, *DAY_TWO],
    "a heading a day": [UNDATED, "Wed 2023-03-01", *DAY_ONE, "Thu 2023-03-02", *DAY_TWO],
    "blank dates": [
        f"Date,{UNDATED}",
        *(f"{'' if n else '2023-03-01'},{row}" for n, row in enumerate(DAY_ONE)),
        *(f"{'' if n else '2023-03-02'},{row}" for n, row in enumerate(DAY_TWO)),
    ],
    "dates on rows of their own": [
        *(f"Date,{UNDATED}", "2023-03-01", *(f",{row}" for row in DAY_ONE)),
        *("2023-03-02", *(f",{row}" for row in DAY_TWO)),
    ],
}


@pytest.mark.parametrize("sheet", SHEETS)
def test_one_board_in_many_shapes(reads, sheet):
    traffic = reads("\n".join(SHEETS[sheet]), airport="FRA")
    assert moves(traffic) == MOVES
    assert traffic.audit.rows == traffic.audit.used


def test_a_second_table_far_down_keeps_its_lines(reads):
    many = [f"2023-03-01,XX{n},LHR,{n // 60:02}:{n % 60:02}" for n in range(1, 601)]
    traffic = reads("\n".join([FROM, *many, "", TO, *OUT, "soon,XX9,LHR,late"]), airport="FRA")
    assert traffic.airports().filter(airport="FRA").select("arrivals", "departures").row(0) == (
        600,
        3,
    )
    assert traffic.dropped().select("line", "row").rows() == [(607, "soon,XX9,LHR,late")]


def test_flights_under_a_heading_of_cancellations_did_not_fly(reads):
    rows = ["Departures", TO, *OUT, "Cancelled flights", "2023-03-02,XX4,AMS,13:00"]
    traffic = reads("\n".join(rows), airport="FRA")
    assert moves(traffic) == MOVES[3:]
    assert traffic.audit.dropped == {"cancelled": 1}


@pytest.mark.parametrize(
    ("titles", "expected"),
    [
        (("Terminal 1", "Terminal 2"), ["FRA 2023-03-01 6h 6/8"]),
        (("Frankfurt (FRA)", "Munich (MUC)"), ["FRA 2023-03-01 6h 3/4", "MUC 2023-03-01 6h 3/4"]),
    ],
)
def test_tables_of_counts_under_titles(reads, titles, expected):
    text = "\n".join(f"{t}\nDate,Hour,Arrivals,Departures\n2023-03-01,6,3,4\n" for t in titles)
    assert bins(reads(text, airport="FRA")) == expected


def test_only_the_table_of_movements_counts(reads):
    table = "{}\nDate,Arrivals,Departures\n2023-03-01,{},4\n\n".format
    traffic = reads(table("Movements", 3) + table("Passengers", 300), airport="FRA")
    assert traffic.airports()["arrivals"].to_list() == [3]
    with pytest.raises(InputError, match="Planned and Flown"):
        reads(table("Planned", 3) + table("Flown", 2), airport="FRA")


def test_a_pivot_table_leaves_out_its_repeated_labels(reads):
    traffic = reads("""Airport,Date,Hour,Arrivals,Departures
        FRA,2023-03-01,6,1,2
        ,,7,3,4
        ,Total,,4,6
        ,2023-03-02,6,5,6
        ,,7,1,1
        MUC,2023-03-01,6,7,8
        ,,7,9,9""")
    assert bins(traffic) == [
        *("FRA 2023-03-01 6h 1/2", "FRA 2023-03-01 7h 3/4", "FRA 2023-03-02 6h 5/6"),
        *("FRA 2023-03-02 7h 1/1", "MUC 2023-03-01 6h 7/8", "MUC 2023-03-01 7h 9/9"),
    ]


def test_a_date_that_is_merely_lacking_is_not_made_up(reads):
    traffic = reads(
        "\n".join([FROM, *IN[:2], ",XX5,OSL,11:30", ",XX7,OSL,11:40", IN[2]]), airport="FRA"
    )
    assert moves(traffic) == MOVES[:3]
    assert traffic.audit.dropped == {"no readable date or time": 2}
