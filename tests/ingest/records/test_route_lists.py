"""Route lists, T-100, OpenFlights and SSIM."""

import polars as pl
import pytest

from aerostrata import InputError
from aerostrata.ingest.values.words import stops_of
from aerostrata.traffic import read
from tests.ingest.helpers import lines, moves


def pairs(routes):
    return [f"{origin}-{to} {flights}" for origin, to, flights, *_ in routes.rows()]


def test_rows_of_a_pair_add_up_and_a_total_is_no_route(reads):
    traffic = reads(
        'from,to,flights\nPEK,SHA,"1,200"\npek,sha,34\nPEK,CAN,0\nfrom,to,flights\nTotal,,"1,234"'
    )
    assert pairs(traffic.routes()) == ["PEK-SHA 1234"]
    assert traffic.audit.dropped == {
        "no flights performed": 1,
        "repeated header": 1,
        "total row": 1,
    }


def test_a_spelled_out_service(reads):
    traffic = reads("route,flights\nPEK-XIY-URC,7\nPEK - XIY,1")
    assert pairs(traffic.routes()) == ["PEK-XIY 8", "XIY-URC 7"]
    assert pairs(traffic.routes(space="P")) == ["PEK-URC 7", "PEK-XIY 8", "XIY-URC 7"]
    assert traffic.audit.used == 2


def test_a_list_has_weights_only_if_its_rows_are_flights(reads):
    assert pairs(reads("origin,destination\nPEK,SHA\nSHA,PEK").routes()) == [
        "PEK-SHA None",
        "SHA-PEK None",
    ]
    assert pairs(reads("origin,destination\nPEK,SHA\nPEK,SHA").routes()) == ["PEK-SHA 2"]
    assert pairs(reads("flight,origin,destination\nZZ1,PEK,SHA").routes()) == ["PEK-SHA 1"]


def test_a_marked_codeshare_is_no_further_flight_but_may_be_the_only_one(reads):
    traffic = reads("flight,from,to,codeshare\nZZ1,PEK,SHA,N\nYY1,PEK,SHA,Y\nYY2,PEK,CAN,Y")
    assert pairs(traffic.routes()) == ["PEK-CAN 1", "PEK-SHA 1"]


def test_undated_totals_repeat_only_as_a_whole_file(reads):
    march, april = "from,to,count\nPEK,SHA,5\nPEK,CAN,2", "from,to,count\nPEK,SHA,5\nPEK,CAN,3"
    assert pairs(reads(march, april, march).routes()) == ["PEK-CAN 5", "PEK-SHA 10"]
    with pytest.raises(InputError, match="no dates"):
        reads(march, start="2023-03-01")


def test_t100_by_month_and_carrier(reads):
    header = "DEPARTURES_PERFORMED,SEATS,PASSENGERS,UNIQUE_CARRIER,ORIGIN,DEST,YEAR,MONTH\n"
    january, february = "2.00,300.00,250.00,DL,JFK,LHR,2024,1\n", "3,400,100,BA,JFK,LHR,2024,2\n"
    traffic = reads(header + january, header + january + february + "0,0,0,BA,JFK,CDG,2024,2")
    assert traffic.routes().rows() == [("JFK", "LHR", 5, 700, 350)]
    assert traffic.days == 60
    assert (
        pairs(traffic.routes(start="2024-02-01"))
        == pairs(traffic.routes(carriers="ba"))
        == ["JFK-LHR 3"]
    )
    with pytest.raises(InputError, match="It has BA, DL"):
        traffic.routes(carriers=["AA"])


def test_openflights_keeps_pairs_that_are_only_codeshares(shared):
    path = shared / "data/networks/routes.dat"
    expected = {tuple(line.split(",")[2:5:2]) for line in path.read_text().splitlines()}
    routes = read(path).routes()
    assert set(routes.select("origin", "destination").rows()) == expected
    assert routes["flights"].count() == 0


def leg(number, period, days, leaves, arrives, *, sequence=1, rate=" ", disclosure=" "):
    """A type 3 record. `leaves` and `arrives` are like "JFK 2230 -0400"."""
    (origin, off, here), (to, on, there) = leaves.split(), arrives.split()
    start = f"3 ZZ {number:4}01{sequence:02}J{period}{days}{rate}"
    start += f"{origin}{off}{off}{here}  {to}{on}{on}{there}  320"
    return f"{start:148}{disclosure:24}{'C12Y150VV320':28}"


def schedule(mode, *legs):
    return "\n".join(
        ["1AIRLINE STANDARD SCHEDULE DATA SET", f"2{mode}ZZ          01JUN2330JUN23", *legs]
    )


@pytest.mark.parametrize(
    ("mode", "record"),
    [
        ("L", leg(1, "01JUN2308JUN23", "   4   ", "JFK 2230 -0400", "LHR 1030 +0100")),
        ("U", leg(1, "02JUN2309JUN23", "    5  ", "JFK 0230 -0400", "LHR 0930 +0100")),
    ],
)
def test_ssim_expands_an_overnight_leg_in_either_mode(reads, mode, record):
    traffic = reads(schedule(mode, record))
    assert moves(traffic) == lines("""
        JFK out 2023-06-01 22:30
        LHR in 2023-06-02 10:30
        JFK out 2023-06-08 22:30
        LHR in 2023-06-09 10:30""")
    assert traffic.routes().rows() == [("JFK", "LHR", 2, 324, None)]
    assert (traffic.audit.rows, traffic.audit.used) == (1, 1)


def test_ssim_services_fortnights_and_codeshares(reads):
    june = ("01JUN2300XXX00", "   4   ")
    traffic = reads(
        schedule(
            "L",
            leg(1, *june, "PEK 0800 +0800", "XIY 1000 +0800", rate="2"),
            leg(1, *june, "XIY 1100 +0800", "URC 1430 +0800", rate="2", sequence=2),
            leg(9001, *june, "PEK 0800 +0800", "XIY 1000 +0800", rate="2", disclosure="L"),
            leg(2, "31JUN2331JUN23", "1234567", "PEK 0800 +0800", "SHA 1000 +0800"),
        )
    )
    assert pairs(traffic.routes()) == ["PEK-XIY 3", "XIY-URC 3"]
    assert "PEK-URC 3" in pairs(traffic.routes(space="P"))
    assert traffic.dropped().select("line", "reason").rows() == [
        (5, "codeshare duplicate"),
        (6, "no readable date or time"),
    ]


def test_the_days_of_a_schedules_period_with_no_flights_are_quiet(reads):
    traffic = reads(
        schedule("L", leg(1, "01JUN2329JUN23", "   4   ", "PEK 0800 +0800", "XIY 1000 +0800"))
    )
    assert traffic.coverage("PEK")["coverage"].to_list() == ["whole"] * 29


def test_an_endless_ssim_period_is_refused(reads):
    with pytest.raises(InputError, match=r"line 3 .* 5 years"):
        reads(
            schedule("L", leg(1, "01JUN2301JUN60", "1234567", "PEK 0800 +0800", "XIY 1000 +0800"))
        )


def test_the_sample_schedule_has_a_flight_for_each_day_of_each_period(shared):
    path = shared / "data/networks/sample.ssim"
    expected = 0
    for line in path.read_text().splitlines():
        if line.startswith("3"):
            first, last = pl.Series([line[14:21], line[21:28]]).str.to_date("%d%b%y")
            days = pl.date_range(first, last, eager=True)
            expected += sum(str(day.isoweekday()) in line[28:35] for day in days)
    assert read(path).routes()["flights"].sum() == expected


def test_spaces_separate_the_stops_of_a_route_only_between_codes():
    assert stops_of("MUC HAM EDDB") == ["MUC", "HAM", "EDDB"]
    assert stops_of("Los Angeles") == ["Los Angeles"]
    # Every cell of text is tried as a route, and a pattern that backtracks would hang on this.
    remark = "航" * 150 + "。"
    assert stops_of(remark) == [remark]


THREE_ROUTES = ["FRA-MAD 14", "MAN-FRA 3", "MAN-LHR 7"]


@pytest.mark.parametrize(
    "text",
    [
        "From,To,Frequency\nMAN,LHR,Daily\nMAN,FRA,3x weekly\nFRA,MAD,2x daily",
        'From,To,Frequency\nMAN,LHR,Daily\nMAN,FRA,"Mon, Wed, Fri"\nFRA,MAD,14x',
        "Flights\n\nTo/From,MAN,LHR,FRA,MAD,Note\nMAN,,,,\nLHR,7x,,,,Seasonal\nFRA,3x,,,\nMAD,,,14x,",
        "From,To,Weekly,Launch date\nMAN,LHR,7x,2024-03-31\nMAN,FRA,3x,2024-04-15\nFRA,MAD,14x,",
        "Route,Flights 2023,Block time\nMAN to LHR,7,0:55\nMAN to FRA,3,1:45\nFRA to MAD,14,2:35",
        "O&D,ASK,Ops/Week\nMAN-LHR,306180,7\nMAN-FRA,449280,3\nFRA-MAD,3578400,14",
        "Weekly flights\n\nFrom/To,MAN,LHR,FRA,MAD,Total\nMAN,-,7,3,0,10\nLHR,0,-,,,0\n"
        "FRA,,,-,14,14\nMAD,,,,-,0\nTotal,0,7,3,14,24",
    ],
)
def test_flights_as_route_lists_write_them(reads, text):
    assert sorted(pairs(reads(text).routes())) == THREE_ROUTES


def test_a_matrix_may_hold_other_things(reads):
    matrix = "From,MAN,LHR,FRA\nMAN,0,243,832\nLHR,243,0,655\nFRA,832,655,0"
    with pytest.raises(InputError, match="Value"):
        reads(matrix)
    with pytest.raises(InputError, match="not recognised"):
        reads(f"Flight times\n\n{matrix}")


def test_objects_in_cells_are_no_airports(reads):
    rows = (f"{{'Code': '{code}', 'Time': '13:15'}};{{'Code': 'ZRH'}}" for code in ("ACE", "AGP"))
    with pytest.raises(InputError, match="Departure"):
        reads("\n".join(["Departure;Arrival", *rows]))


def test_revenue_is_no_count_of_flights(reads):
    assert not reads("From,To,Revenue\nMAN,LHR,900\nMAN,FRA,450").routes()["flights"].count()


def test_a_matrix_of_ones_has_only_links(reads):
    routes = reads(",MAN,LHR,FRA\nMAN,0,1,1\nLHR,1,0,0\nFRA,0,0,0").routes()
    assert sorted(pairs(routes)) == ["LHR-MAN None", "MAN-FRA None", "MAN-LHR None"]


def test_two_codes_may_be_written_as_one_word(reads):
    far = ["AMS", "CDG", "DUB", "FRA", "LIS", "VIE"]
    routes = reads("\n".join(["Sector,Flights", *(f"MAN{code},7" for code in far)])).routes()
    assert sorted(pairs(routes)) == [f"MAN-{code} 7" for code in far]


def test_a_route_may_include_the_way_back(reads):
    routes = reads("Route,Flights\nMAN-LHR v.v.,7\nMAN-FRA,3").routes()
    assert sorted(pairs(routes)) == ["LHR-MAN 7", "MAN-FRA 3", "MAN-LHR 7"]


def test_one_airports_far_ends_may_be_headed_to(reads):
    routes = reads("Airline,To,Flights/week\nU2,MAD,7\nFR,DUB,21", airport="MAN").routes()
    assert sorted(pairs(routes)) == ["MAN-DUB 21", "MAN-MAD 7"]


@pytest.mark.parametrize(
    ("header", "seats"),
    [("Seats per flight", 180), ("Avg seats", 180), ("Gauge", 180), ("Daily seats", 360)],
)
def test_a_header_says_whether_seats_are_of_each_flight(reads, header, seats):
    routes = reads(f"From,To,Daily flights,{header}\nMAN,LHR,2,{seats}").routes()
    assert routes["seats"].to_list() == [360]


def test_a_stop_on_the_way_can_be_read_as_two_legs(reads):
    text = "Origin,Via,Destination,Flights\nMAN,FRA,MAD,3\nMAN,,LHR,7"
    route = """route=concat_ws('-', "Origin", "Via", "Destination")"""
    with pytest.raises(InputError, match="concat_ws"):
        reads(text)
    assert sorted(pairs(reads(text, derive=route).routes())) == ["FRA-MAD 3", *THREE_ROUTES[1:]]
