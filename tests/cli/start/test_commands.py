"""`counts` and `inspect`, and what they refuse."""

import gzip
import json
import zipfile

import pytest

from aerostrata import InputError
from aerostrata.traffic import read
from tests.ingest.test_cases import CASES

LOG = """Flights
    flight,origin,destination,atd,status
    ZZ1,PEK,SHA,2023-03-14 08:10,
    =ZZ2,PEK,SHA,2023-03-14 09:10,cancelled
    ZZ3,PEK,SHA,2023-03-16 08:20,
    ZZ4,PEK,SHA,2023-02-30 08:20,"""


def test_counts_writes_its_tables_and_its_audit(cli, write, tmp_path):
    result = cli("counts", write(LOG), "--dropped", "--from", "2023-03-14", "-o", "out")
    assert "Missing days, which the data does not cover: 2023-03-15" in result.output
    hourly, routes, dropped = (
        (tmp_path / f"out/{name}.csv").read_text().splitlines()
        for name in ("hourly", "routes", "dropped")
    )
    assert hourly[:3] == [
        "airport,date,hour,arrivals,departures,coverage",
        "PEK,2023-03-14,8,0,1,whole",
        "PEK,2023-03-16,8,0,1,whole",
    ]
    assert routes == [
        "origin,destination,flights,origin_seen_in_part,destination_seen_in_part",
        "PEK,SHA,2,false,true",
    ]
    assert dropped == [
        "file,line,reason,row",
        'log.csv,4,cancelled,"\'=ZZ2,PEK,SHA,2023-03-14 09:10,cancelled"',
        'log.csv,6,no readable date or time,"ZZ4,PEK,SHA,2023-02-30 08:20,"',
    ]
    text = (tmp_path / "out/summary.json").read_text()
    summary = json.loads(text)
    assert (summary["audit"]["rows"], summary["audit"]["used"]) == (4, 2)
    assert summary["options"] == {"from": "2023-03-14"}
    assert str(tmp_path) not in text


def test_inspect_tells_what_it_found_and_writes_nothing(cli, write, tmp_path):
    output = cli("inspect", write(LOG), CASES / "vra_latin1.csv").output
    for expected in [
        "Layout: flight log",
        "atd          actual_departure",
        "Layout: Brazil ANAC VRA",
        "Times: gate",
        "Clock:  America/Sao_Paulo",
        "Dates: 2023-03-01 to 2023-04-03",
        "Rows: 7 = 5 used + 2 dropped",
        "1 cancelled, as at log.csv:4",
        "SBBR",
    ]:
        assert expected in output
    assert [path.name for path in tmp_path.iterdir()] == ["log.csv"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (None, [], "no such file"),
        (b"", [], "it is empty"),
        (b"origin,destination,atd\n", [], "no rows"),
        (b"name,phone\nTower,1\n", [], "--columns"),
        (bytes(range(256)) * 9, [], "not a table"),
        (b"PAR1 and no more", [], "damaged"),
        (gzip.compress(LOG.encode())[:-20], [], "cut short"),
        (b"PK\x03\x04 and no more", [], "damaged"),
        (b"origin,destination,atd\nQQ1,QQ2,2023-03-14T08:00Z", [], "--airports"),
        (LOG.encode(), ["--airport", "JFK"], "no airport 'JFK'"),
        (LOG.encode(), ["--timezone", "Mars/Olympus"], "no time zone"),
        (LOG.encode(), ["--date-format", "%H"], "order of day"),
        (LOG.encode(), ["--from", "2024-01-01"], "runs from 2023-03-14 to 2023-03-16"),
        (LOG.encode(), ["--from", "2023-03-16", "--to", "2023-03-14"], "is after"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named_and_nothing_is_written(cli, tmp_path, content, options, message):
    if content is not None:
        (tmp_path / "log.csv").write_bytes(content)
    result = cli("counts", "log.csv", *options, "-o", "out")
    assert result.exit_code == 2
    assert message in result.output
    assert options or "log.csv" in result.output
    assert not (tmp_path / "out").exists()


def test_the_limit_on_an_archives_expansion(tmp_path):
    content = b"origin,destination\n" + b"PEK,SHA\n" * 6_000_000
    (tmp_path / "routes.gz").write_bytes(gzip.compress(content))
    with zipfile.ZipFile(tmp_path / "routes.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("routes.csv", content)
    for name in ("routes.gz", "routes.zip"):
        with pytest.raises(InputError, match=f"{name}: it unpacks to over 500 times"):
            read(tmp_path / name)


def test_the_limit_on_the_span_of_dates(reads):
    with pytest.raises(InputError, match=r"1950-01-01 \(file1.csv\) to 2060-01-01 .* 100 years"):
        reads(*(f"airport,date,arrivals\nFRA,{year}-01-01,1" for year in (1950, 2060)))


def test_a_slice_of_dates_keeps_only_them(reads):
    traffic = reads(LOG).between("2023-03-15", None)
    assert traffic.coverage("PEK")["coverage"].to_list() == ["missing", "whole"]
    assert traffic.airports().rows() == [("PEK", 0, 1, 1, False)]
    assert (traffic.routes()["flights"].to_list(), traffic.days) == ([1], 1)
    assert traffic.outcomes("PEK").height == 1
