"""Counts by quarter-hour, hour or day."""

from datetime import UTC, date, datetime

import polars as pl
import pytest

from aerostrata import InputError
from aerostrata.traffic import read
from tests.ingest.helpers import bins


@pytest.mark.parametrize(
    "table",
    [
        "airport,date,hour,arrivals,departures\nFRA,2023-03-14,6,3,4\nFRA,2023-03-14,7,0,5",
        "Date;Hour;Arr;Dep\n14.03.2023;06:00-06:59;3,0;4\n14.03.2023;07:00-07:59;-;5",
        "date,hour,arrivals,departures\n2023-03-14,0600,3,4\n2023-03-14,0700,,5",
        "date,hour,arrivals,departures\n2023-03-14,6 AM,3,4\n2023-03-14,7 AM,0,5",
        "date,hour (UTC),arrivals,departures\n2023-03-14,5,3,4\n2023-03-14,6,0,5",
        "date,time,arrivals,departures\n2023-03-14,6,3,4\n2023-03-14,7,0,5",
        "hour,arrivals,departures\n2023-03-14 06:00,3,4\n2023-03-14 07:00,0,5",
        "year,month,day,hour,arrivals,departures\n2023,Mar,14,6,3,4\n2023,Mar,14,7,0,5",
        "BIN,ARRS,DEPS\n2023-03-14T05:00Z,1,4\n2023-03-14T05:45Z,2,0\n2023-03-14T06:15Z,0,5",
        "date,hour,direction,count\n2023-03-14,6,A,3\n2023-03-14,6,D,4\n2023-03-14,7,D,5",
        "日期,小时,进港架次,出港架次,合计\n2023-03-14,6,3,4,7\n2023-03-14,7,0,5,5\n合计,,3,9,12",
        "date,hour,arrivals,departures\n2023-03-14,6,3,4\n2023-03-14,7,0,5\n2023-03-14,Total,3,9",
        "date,hour,arrivals,departures\n2023-03-14,6,3,4\n2023-03-14,7,0,5\n2023-03-14,,3,9",
        "date,hour,arrivals,departures\n2023-03-14,6,3,4\n2023-03-14,7,0,5\nTotal,1564,3,9",
        "date,hour,arrivals,departures\n2023-03-14,6,3,4\n2023-03-14,7,0,5\n2023-03-14,77,1,1",
        "date,hour,arrivals,departures\n2023-03-14,6E+00,3,4\n2023-03-14,7.0E+00,0,5",
        "date,hour,terminal,arrivals,departures\n2023-03-14,6,1,1,2\n2023-03-14,6,2,2,2\n2023-03-14,7,1,0,5",
    ],
)
def test_hourly_tables(reads, table):
    assert bins(reads(table, airport="FRA")) == ["FRA 2023-03-14 6h 3/4", "FRA 2023-03-14 7h 0/5"]


@pytest.mark.parametrize("header", ["hour", "time"])
def test_quarter_hours_that_lost_their_leading_zeros(reads, header):
    rows = "".join(f"\n2023-03-14,{clock},1,0" for clock in (0, 15, 30, 45, 100, 1500))
    traffic = reads(f"date,{header},arrivals,departures{rows}", airport="FRA")
    assert bins(traffic) == [f"FRA 2023-03-14 {hour}" for hour in ("0h 4/0", "1h 1/0", "15h 1/0")]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("1,234;987", "1234/987"),
        ("1.234;987", "1234/987"),
        ("1 234;1'050", "1234/1050"),
        ("1.234,5;2,25", "1234.5/2.25"),
        ("1,234.5;2.25", "1234.5/2.25"),
        ("1.234;0.5", "1.234/0.5"),
        ("1.3E+01;1.2E+02", "13/120"),
        ("288.000;12.000", "288/12"),
    ],
)
def test_marks_in_numbers(reads, cells, expected):
    traffic = reads(f"airport;date;arrivals;departures\nATL;2023-03-14;{cells}")
    assert bins(traffic, 1440) == [f"ATL 2023-03-14 0h {expected}"]


def test_a_count_that_cannot_be_right_is_left_out(reads):
    traffic = reads("""
        airport,date,arrivals,departures
        ATL,2023-03-14,990,991
        ATL,2023-03-15,1,234,987
        ATL,2023-03-16,-5,991
        ATL,2023-03-17,9x,991
        Total,2023-03-14,990,991""")
    assert traffic.audit.dropped == {
        "no readable count": 2,
        "more cells than the header": 1,
        "total row": 1,
    }


def test_a_day_that_lacks_a_figure_is_not_whole(reads):
    daily = reads("date,arrivals,departures\n2023-03-14,9,9\n2023-03-15,n/a,9", airport="FRA")
    hours = "date,hour,arrivals,departures\n2023-03-14,6,,9\n2023-03-15,6,9,9\n2023-03-15,7,9x,9"
    lost = hours.replace("7,9x", "n/a,9")
    for traffic in (daily, reads(hours, airport="FRA"), reads(lost, airport="FRA")):
        assert traffic.coverage()["coverage"].to_list() == ["whole", "partial"]


def test_hours_numbered_to_24_end_their_bins(reads):
    traffic = reads("date,hour,arrivals\n2023-03-14,1,2\n2023-03-14,24,3", airport="FRA")
    assert bins(traffic) == ["FRA 2023-03-14 0h 2/0", "FRA 2023-03-14 23h 3/0"]
    assert (traffic.detail("FRA").arrivals, traffic.detail("FRA").departures) == (True, False)


def test_the_hour_that_comes_twice_adds_up(reads):
    utc = reads("airport,time,arrivals\nFRA,2023-10-29T00:00Z,2\nFRA,2023-10-29T01:00Z,2")
    local = reads("airport,date,hour,arrivals\nFRA,2023-10-29,2,2\nFRA,2023-10-29,2,2")
    assert bins(utc) == bins(local) == ["FRA 2023-10-29 2h 4/0"]


@pytest.mark.parametrize(
    "header", ["FLT_DATE,APT_ICAO,FLT_DEP_1,FLT_ARR_1", "timestamp,icao,deps,arrs"]
)
def test_a_date_written_as_midnight_utc_stays_that_date(reads, header):
    traffic = reads(f"{header}\n2023-03-14T00:00:00Z,LPAZ,4,3")
    assert bins(traffic, 1440) == ["LPAZ 2023-03-14 0h 3/4"]
    assert traffic.detail("LPAZ").minutes == 1440


def test_quarter_hours_keep_their_width():
    times = [datetime(2023, 3, 14, 5, minute, tzinfo=UTC) for minute in (0, 45)]
    traffic = read(pl.DataFrame({"ICAO": "VIDP", "BIN": times, "ARRS": [1, 2], "DEPS": 0}))
    assert bins(traffic, 15) == ["VIDP 2023-03-14 10.5h 1/0", "VIDP 2023-03-14 11.25h 2/0"]
    with pytest.raises(InputError, match="15 minutes"):
        traffic.movements(minutes=5)


def test_counts_that_pandas_saved_with_a_point_are_no_clocks(reads):
    rows = "".join(f"\n2023-03-14,{hour}.0,{10 + hour}.0,{11 + hour}.0" for hour in (6, 7))
    traffic = reads(f"Date,Hour,Arrivals,Departures{rows}", airport="FRA")
    assert bins(traffic) == ["FRA 2023-03-14 6h 16/17", "FRA 2023-03-14 7h 17/18"]


def test_totals_have_no_direction(reads):
    traffic = reads("date,movements\n2023-03-14,700", airport="FRA")
    assert traffic.movements(minutes=1440).rows() == [("FRA", date(2023, 3, 14), 0, 0, 0, 700)]
    assert (traffic.detail("FRA").arrivals, traffic.detail("FRA").departures) == (False, False)


def test_monthly_totals_are_not_days(reads):
    rows = "".join(f"FRA,2023-0{month}-01,20000\n" for month in range(1, 6))
    with pytest.raises(InputError, match="monthly totals"):
        reads("airport,date,movements\n" + rows)


HOURS = "airport,date,hour,arrivals,departures\n"


def test_overlapping_tables_count_once(reads):
    traffic = reads(
        HOURS + "FRA,2023-03-14,6,3,4\nFRA,2023-03-15,6,3,4",
        HOURS + "EDDF,2023-03-15,6,3,5\nEDDF,2023-03-16,6,1,1",
        "airport,date,arrivals,departures\nFRA,2023-03-14,3,4",
        "airport,date,hour,arrivals\nFRA,2023-03-16,6,1",
    )
    assert bins(traffic) == [
        "FRA 2023-03-14 6h 3/4",
        "FRA 2023-03-15 6h 3/5",
        "FRA 2023-03-16 6h 1/1",
    ]
    assert traffic.audit.dropped == {"duplicate": 1, "day counted from another table": 2}
    assert any("differ in 1 bin." in note for note in traffic.audit.notes)


def test_tables_of_one_direction_each_add_up(reads):
    traffic = reads(
        *(f"airport,date,hour,{side}\nFRA,2023-03-14,6,3" for side in ("arrivals", "departures"))
    )
    assert bins(traffic) == ["FRA 2023-03-14 6h 3/3"]


def test_tables_that_mostly_disagree_are_refused(reads):
    tables = [HOURS + "".join(f"FRA,2023-03-14,{h},{n},1\n" for h in range(24)) for n in (1, 2)]
    with pytest.raises(InputError, match=r"file1.csv and file2.csv give different counts"):
        reads(*tables)


def test_flights_and_their_own_counts_are_not_added(reads):
    traffic = reads(
        "flight,origin,dest,atd\nZZ1,FRA,MUC,2023-03-14 06:10",
        HOURS + "FRA,2023-03-14,6,0,1\nFRA,2023-03-15,6,0,2",
    )
    assert bins(traffic) == ["FRA 2023-03-14 6h 0/1", "FRA 2023-03-15 6h 0/2"]
    assert traffic.coverage("FRA")["coverage"].to_list() == ["whole", "whole"]


def hours_with_am_or_pm_at_the_end(hour):
    half = "pm" if 11 <= hour < 23 else "am"
    return f"2024-06-03,{hour % 12 or 12}-{(hour + 1) % 12 or 12} {half}"


@pytest.mark.parametrize(
    ("header", "label"),
    [
        ("Date,Hour", hours_with_am_or_pm_at_the_end),
        ("Time", lambda hour: f"2024-06-03 {hour:02}:00-{hour:02}:59"),
        ("Time", lambda hour: f"2024-06-03 {hour:02}:00-{hour + 1:02}:00"),
    ],
)
def test_a_bin_that_is_written_as_a_range_counts_at_its_start(reads, header, label):
    rows = "".join(f"{label(hour)},{hour + 1},1\n" for hour in range(24))
    traffic = reads(f"{header},Arrivals,Departures\n{rows}", airport="FRA")
    assert bins(traffic) == [f"FRA 2024-06-03 {hour}h {hour + 1}/1" for hour in range(24)]


def three_days(header, *rows):
    return "\n".join([header, *(f"2024-05-{day},{row}" for day in (13, 14, 15) for row in rows)])


@pytest.mark.parametrize(
    "header",
    [
        "IFR Landings,IFR Take-offs,VFR Landings,VFR Take-offs",
        "Landungen T1,Starts T1,Landungen T2,Starts T2",
    ],
)
def test_parts_across_the_columns_add_up_by_direction(reads, header):
    traffic = reads(three_days(f"Date,{header}", "273,271,44,45"), airport="MAN")
    assert traffic.movements(minutes=1440)["arrivals", "departures"].rows() == [(317, 316)] * 3


@pytest.mark.parametrize(
    ("header", "rows", "cause"),
    [
        ("Day Arrivals,Day Departures,Night Arrivals,Night Departures", ["273,271,44,45"], "Night"),
        ("Scheduled Arrivals,Scheduled Departures,Charter Arr", ["273,271,44"], "Charter"),
        ("27L Arrivals,27L Departures,27R Arrivals,27R Departures", ["273,271,44,45"], "27R"),
        ("ATMs,GA movements", ["273,44"], "If they add up"),
        ("Heavy,Medium,Light", ["73,244,12"], "If several columns add up"),
        ("Arrivals,Departures,Circuits,Total movements", ["273,271,88,632"], "Circuits"),
        ("Basis,Arrivals,Departures", ["Planned,276,276", "Flown,273,271"], "Basis=Flown"),
        ("Series,Arrivals,Departures", ["This year,276,276", "Last year,273,271"], "This year"),
    ],
)
def test_figures_that_may_or_may_not_add_up_are_asked_about(reads, header, rows, cause):
    with pytest.raises(InputError, match=cause):
        reads(three_days(f"Date,{header}", *rows), airport="MAN")
