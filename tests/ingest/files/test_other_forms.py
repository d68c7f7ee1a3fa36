"""JSON, edge lists, stray cells, open-ended SSIM, and forms that are only named."""

import io
import json
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from aerostrata import InputError
from aerostrata.traffic import read
from tests.ingest.helpers import moves

TRAPS = Path(__file__).parents[1] / "traps"
IN = {"flight": "ZZ1", "origin": "TPE", "destination": "MFM", "actual_arrival": "2024-05-13 09:12"}
OUT = {"flight": "ZZ2", "origin": "MFM", "destination": "TPE", "atd": "2024-05-13 11:20"}
MOVES = ["MFM in 2024-05-13 09:12", "MFM out 2024-05-13 11:20"]
ARRIVAL = {"flight": "ZZ1", "from": "TPE", "time": "09:12"}
DEPARTURE = {"flight": "ZZ2", "to": "TPE", "time": "11:20"}


def nested(number, origin, destination, left, came):
    return {
        "flight": {"number": number, "codeshared": None},
        "departure": {"iata": origin, "actual": left and f"2024-05-13T{left}:00"},
        "arrival": {"iata": destination, "actual": came and f"2024-05-13T{came}:00"},
    }


BOARDS = {
    "list": json.dumps([IN, OUT], indent=2),
    "lines": f"{json.dumps(IN)}\n\n{json.dumps(OUT)}\n",
    "wrapped": json.dumps({"page": {"size": 2}, "result": {"data": [IN, OUT]}}),
    "pages": "\n".join(json.dumps({"page": n, "flights": [f]}) for n, f in enumerate([IN, OUT])),
    "two lists": json.dumps(
        {"date": "2024-05-13", "arrivals": [ARRIVAL], "departures": [DEPARTURE]}
    ),
    "by flight": json.dumps({"ZZ1": IN, "ZZ2": OUT}),
    "days": json.dumps([{"día": "lunes", "vuelos": [IN, OUT]}]),
    "by date": json.dumps({"2024-05-13": {"arrivals": [ARRIVAL], "departures": [DEPARTURE]}}),
    "other language": json.dumps(
        {"date": "2024-05-13", "llegadas": [ARRIVAL], "salidas": [DEPARTURE]}
    ),
    "nested": json.dumps(
        [nested("1", "TPE", "MFM", None, "09:12"), nested("2", "MFM", "TPE", "11:20", None)]
    ),
    **{
        way: pd.DataFrame([IN, OUT]).to_json(orient=way)
        for way in ("columns", "split", "index", "table")
    },
}


@pytest.mark.parametrize("board", BOARDS)
def test_json(board):
    traffic = read(io.StringIO(BOARDS[board]), airport="MFM")
    assert moves(traffic) == MOVES
    assert (traffic.audit.rows, traffic.audit.used) == (2, 2)


def test_json_that_is_cut_short_is_refused():
    with pytest.raises(InputError, match="JSON is damaged or cut short"):
        read(io.StringIO(BOARDS["lines"][:-9]))


def test_a_folder_may_hold_json_that_is_no_table(write):
    write('{"licence": "CC0"}', "in/about.json")
    folder = write(BOARDS["list"], "in/board.json").parent
    assert moves(read(folder)) == MOVES


@pytest.mark.parametrize(
    ("text", "flights"),
    [
        ("JFK LAX\nLAX SFO", None),
        ("# from to weight\nJFK\tLAX\t3\nLAX\tSFO\t4.0", [3, 4]),
        ("JFK,LAX,3\nLAX,SFO,4", [3, 4]),
        ("JFK LAX {'weight': 3}\nLAX SFO {'weight': 4}", [3, 4]),
        ("source target weight\nJFK LAX 3\nLAX SFO 4", [3, 4]),
    ],
)
def test_edge_lists(reads, text, flights):
    routes = reads(text).routes().sort("origin")
    assert routes.select("origin", "destination").rows() == [("JFK", "LAX"), ("LAX", "SFO")]
    assert flights is None or routes["flights"].to_list() == flights


@pytest.mark.parametrize("gap", " ,")
def test_adjacency_lists(reads, gap):
    far = [
        "ATL",
        "BOS",
        "CLT",
        "DEN",
        "DFW",
        "DTW",
        "LAS",
        "LAX",
        "MCO",
        "MIA",
        "MSP",
        "ORD",
        "SEA",
    ]
    text = "\n".join(["# a graph", gap.join(["JFK", *far]), f"LAX{gap}SFO", f"SEA{gap}JFK{gap}SFO"])
    assert set(reads(text).routes()["origin", "destination"].rows()) == {
        *(("JFK", code) for code in far),
        *[("LAX", "SFO"), ("SEA", "JFK"), ("SEA", "SFO")],
    }


def test_a_line_that_is_no_edge_is_accounted_for(reads):
    traffic = reads("% nodes\n" + "".join(f"{n} {n + 1}\n" for n in range(1, 900)) + "1 2 3 4")
    assert traffic.dropped().select("line", "row").rows() == [(901, "1 2 3 4")]


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ((TRAPS / "slots.sir").read_text(), "slot message"),
        ("QU FRAZTXH\nSCR\nW24\n15OCT\nFRA\nNZZ1 ZZ2 28OCT29MAR 1234567 180320", "slot message"),
        ("SSM\nLT\nNEW\nZZ1\n12AUG 30SEP 1234567", "schedule change"),
        ("*Vertices 2\n1 JFK\n2 LAX\n*Edges\n1 2", "graph file"),
        ("<html><table><tr><td>origin</td></tr></table>", "web page"),
    ],
)
def test_a_rare_form_is_named(reads, text, form):
    with pytest.raises(InputError, match=form):
        reads(text)


def counts_with(cells):
    book = openpyxl.Workbook()
    for row in [["Date", "Arrivals"], ["2023-03-01", 5], ["2023-03-02", 6]]:
        book.active.append(row)
    for name in cells:
        book.active[name] = "x"
    book.save(file := io.BytesIO())
    return io.BytesIO(file.getvalue())


@pytest.mark.parametrize("stray", ["XFD1048576", "A1048576", "XFD2"])
def test_a_stray_cell_is_named_and_left_out(stray):
    traffic = read(counts_with([stray]), airport="FRA")
    assert (traffic.audit.rows, traffic.audit.used) == (2, 2)
    assert stray in traffic.audit.notes[0]


def test_a_far_block_of_cells_is_refused():
    with pytest.raises(InputError, match="cells that lie far"):
        read(counts_with(f"XFD{1048000 + n}" for n in range(50)), airport="FRA")


def test_an_open_period_ends_on_the_last_date_asked_for():
    with pytest.raises(InputError, match=r"line 4 .* open.*`end=`"):
        read(TRAPS / "ssim_open_ended.ssim")
    routes = read(TRAPS / "ssim_open_ended.ssim", end="2025-01-19").routes().sort("origin")
    assert routes["flights"].to_list() == [7, 14]
