"""Columns, sheets and files beside a known log, which must not change its count."""

import pytest

from aerostrata import InputError, read
from tests.ingest.helpers import moves
from tests.ingest.mapping.known_log import counted_hours, flights, true_hours, written

HEADER = "Date,Flight,A/D,From/To,Scheduled,Actual,Status"
ROW = "{date},{flight},{side:A/D},{far},{plan},{actual},{flew:Operated/Cancelled}"
LOG = written(HEADER, ROW)
LOADS = written("Date,Flight,From,To,Pax", "{date},{flight},{origin},{destination},{pax}")
TOP_ROUTES = "Origin,Destination,Flights\nLHR,FRA,3\nFRA,LHR,3"


@pytest.mark.parametrize(
    "header", ["Pax on board", "Arriving pax", "Pax landed", "Dep stand", "Time on ground"]
)
def test_numbers_that_could_be_clocks_are_no_times(reads, header):
    traffic = reads(written(f"{HEADER},{header}", ROW + ",{pax}"), airport="FRA")
    assert counted_hours(traffic) == true_hours()


def test_a_table_with_only_dates_adds_no_flights_to_a_log(reads):
    traffic = reads(LOG, LOADS, airport="FRA")
    assert counted_hours(traffic) == true_hours()
    assert traffic.flights()["passengers"].sum() == sum(
        row["pax"] for row in flights() if row["flew"].holds
    )
    assert not any("no times" in note for note in traffic.audit.notes)


def test_a_summary_of_routes_adds_no_flights(reads, book):
    sheets = book({"Log": LOG, "Top routes": TOP_ROUTES})
    for traffic in (read(sheets, airport="FRA"), reads(LOG, TOP_ROUTES, airport="FRA")):
        assert traffic.routes()["flights"].sum() == true_hours().total()


def test_daily_totals_leave_a_schedule_its_hours_if_they_only_sum_it_up(reads):
    schedule = written(HEADER.replace(",Actual", ""), ROW.replace(",{actual}", ""))
    summary = "Date,Arrivals,Departures\n2024-05-13,7,5\n2024-05-14,7,5\n2024-05-15,7,{}"
    assert counted_hours(reads(schedule, summary.format(5), airport="FRA")) == true_hours()
    flown = reads(schedule, summary.format(3), airport="FRA").movements("FRA", minutes=1440)
    assert flown["departures"].to_list() == [5, 5, 3]


def test_a_route_list_with_other_figures_is_no_summary(book):
    sheets = book({"Log": LOG, "Network": TOP_ROUTES.replace(",3", ",700")})
    assert read(sheets, airport="FRA").routes()["flights"].sum() == true_hours().total() + 1400


def test_passengers_may_have_a_column_for_each_direction(reads):
    text = written(f"{HEADER},Pax in,Pax out", ROW + ",{side:120/0},{side:0/95}")
    table = reads(text, airport="FRA").flights()
    assert {(origin == "FRA", pax) for origin, pax in table["origin", "passengers"].rows()} == {
        (False, 120),
        (True, 95),
    }


def test_registrations_may_be_headed_aircraft(reads):
    table = reads(
        written(f"{HEADER},Aircraft,Fleet", ROW + ",{tail},A320"), airport="FRA"
    ).flights()
    assert table["aircraft"].unique().to_list() == ["A320"]
    assert table["registration"].n_unique() == len({row["tail"] for row in flights()})


def test_dates_with_dots_and_a_short_year_are_no_clocks(reads):
    text = written(HEADER, ROW.replace("{date}", "{date:%d.%m.%y}"))
    assert counted_hours(reads(text, airport="FRA")) == true_hours()


def test_clocks_with_dots_and_seconds_are_no_dates(reads):
    text = written(HEADER, ROW.replace("{actual}", "{actual:%H.%M.24}"))
    assert counted_hours(reads(text, airport="FRA")) == true_hours()


@pytest.mark.parametrize(("status", "landed"), [("Diverted to BRU", "BRU"), ("Air return", "MAN")])
@pytest.mark.parametrize("header", ["Status", "Remarks"])
def test_a_status_may_say_where_a_flight_landed(reads, header, status, landed):
    text = f"Date,Flight,From,To,ATD,ATA,{header}\n2024-05-13,BA1,MAN,FRA,08:07,10:11,{status}"
    assert moves(reads(text)) == sorted(
        [f"{landed} in 2024-05-13 10:11", "MAN out 2024-05-13 08:07"]
    )


def test_a_return_to_the_stand_is_no_diversion(reads):
    text = "Date,Flight,From,To,ATD,ATA,Remarks\n2024-05-13,BA1,MAN,FRA,08:07,10:11,Returned to bay"
    assert moves(reads(text)) == ["FRA in 2024-05-13 10:11", "MAN out 2024-05-13 08:07"]


def test_a_timetables_connections_are_asked_about(reads):
    rows = (f"2024-05-13,6E {n}1/6E {n}2,BLR,AMD,0{n}:00,1{n}:00" for n in range(5, 9))
    text = "\n".join(["Date,Flight,From,To,STD,STA", "2024-05-13,6E 1,BLR,BOM,08:00,09:40", *rows])
    with pytest.raises(InputError, match=r"connections.*NOT LIKE"):
        reads(text)
    assert len(moves(reads(text, keep="Flight NOT LIKE '%/%'"))) == 2


def test_times_that_are_headed_as_local_and_fit_only_so_lose_their_z(reads):
    hours = [(day, hour) for day in range(10, 20) for hour in range(6, 23)]
    rows = (f"UA{hour},ORD,2024-05-{day}T{hour:02}:07:00Z" for day, hour in hours)
    text = "\n".join(["Flight,Origin,Departure local", *rows])
    assert moves(reads(text)) == [f"ORD out 2024-05-{day} {hour:02}:07" for day, hour in hours]
    with pytest.raises(InputError, match="seem to be local"):
        reads(text.replace(" local", ""))


def test_scheduled_counts_are_read_where_there_are_no_others(reads):
    header = "Date,Hour,Scheduled arrivals,Scheduled departures"
    alone = reads(f"{header}\n2024-05-13,8,5,4", airport="SFO")
    both = reads(f"{header},Arrivals,Departures\n2024-05-13,8,5,4,3,2", airport="SFO")
    sums = [t.movements()["arrivals", "departures"].sum().row(0) for t in (alone, both)]
    assert sums == [(5, 4), (3, 2)]


def test_clocks_may_have_the_date_that_pandas_gives_them(reads):
    text = written(HEADER, ROW.replace("{plan},{actual}", "1900-01-01 {plan}:00,{actual}"))
    assert counted_hours(reads(text, airport="FRA")) == true_hours()


def test_on_time_may_be_the_landing(reads):
    text = """
        Date,Flight,Orig,Dest,SKD_DEP,SKD_ARR,OUT_TIME,OFF_TIME,ON_TIME,IN_TIME,ETA
        2024-05-13,KL407,MAN,FCO,06:10,09:45,06:27,06:39,09:53,09:59,09:57
    """
    assert moves(reads(text)) == ["FCO in 2024-05-13 09:53", "MAN out 2024-05-13 06:39"]


def test_iberias_flights_are_not_inbound(reads):
    rows = (f"2024-05-13,IB{n}1,MAD,{n}:10,IB{n}2,MAD,{n}:55" for n in range(10, 16))
    text = "\n".join(["Date,Arr Flight,From,ATA,Dep Flight,To,ATD", *rows])
    assert [move[:6] for move in moves(reads(text, airport="MAN"))] == ["MAN in"] * 6 + [
        "MAN ou"
    ] * 6


def test_local_flights_may_stand_among_visits(reads):
    rows = (f"2024-05-13,G-ABC{c},EGCC,{n}:50,EGCC,{n}:10" for n, c in enumerate("DEF", 10))
    visits = (f"2024-05-13,G-XYZ{c},EGGP,{n}:20,EGNM,{n}:40" for n, c in enumerate("DEF", 14))
    text = "\n".join(["Date,Reg,From,ATA,To,ATD", *rows, *visits])
    assert [move[:4] for move in moves(reads(text, airport="EGCC"))] == ["EGCC"] * 12


def test_overflights_are_asked_about(reads):
    text = written(f"{HEADER},Flight Type", ROW + ",{odd:Training/Overflight}")
    with pytest.raises(InputError, match="no movements here"):
        reads(text, airport="FRA")


def test_one_airports_log_may_keep_its_own_clock_at_the_far_ends(reads):
    """Tokyo is 1,800 km from Shanghai and an hour ahead, and Bangkok 2,900 km and one behind."""
    rows = (
        f"2024-05-{day},MU{hour}{n},PVG,{far},{hour}:10,{hour + hours}:{minutes}"
        for day in range(13, 20)
        for hour in range(10, 20)
        for n, (far, hours, minutes) in enumerate([("NRT", 2, 55), ("BKK", 4, 15)])
    )
    found = moves(reads("\n".join(["Date,Flight,From,To,STD,STA", *rows])))
    assert {"PVG out 2024-05-13 10:10", "NRT in 2024-05-13 22:55"} <= {*found}
    assert "NRT in 2024-05-13 12:55" not in found
