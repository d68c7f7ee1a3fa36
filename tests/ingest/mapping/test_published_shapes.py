"""Small tables in shapes that public files have."""

import json

import pytest

from aerostrata import InputError, infer_mappings, read
from tests.ingest.helpers import bins, lines, moves


def flights_by_route(traffic):
    return {(a, b): n for a, b, n in traffic.routes()["origin", "destination", "flights"].rows()}


def test_an_airline_whose_name_starts_with_all_is_no_total(reads):
    traffic = reads("""
        origin,destination,airline,flights
        HND,FUK,All Nippon Airways,18
        HND,FUK,Japan Airlines,17
        HND,FUK,All airlines,35""")
    assert flights_by_route(traffic) == {("HND", "FUK"): 35}
    assert traffic.audit.examples == {"total row": ["file1.csv:4"]}


def test_a_route_between_two_names_is_no_far_end(reads):
    traffic = reads("""
        vuelo,fecha,ruta,despegue_real
        FO 5184,2025-12-08,Ezeiza → Jujuy,21:03
        FO 5243,2025-12-08,Bariloche → Ezeiza,12:11""")
    assert moves(traffic) == ["Bariloche out 2025-12-08 12:11", "Ezeiza out 2025-12-08 21:03"]


def test_a_class_of_flight_is_no_flight_number(reads):
    rows = [f"2024-05-13 08:07,FRA,MAD,{kind}" for kind in ("Cabotaje", "Internacional") * 3]
    traffic = reads("\n".join(["atd,origen,destino,Clasificación Vuelo", *rows]))
    assert moves(traffic) == ["FRA out 2024-05-13 08:07"] * 6


def test_a_flight_that_is_listed_for_each_fare_counts_once(reads):
    rows = [
        f"CPT,DUR,FlySafair,2025-03-15 {hour:02}:05,{price}"
        for hour in range(8, 13)
        for price in (762, 865)
    ]
    traffic = reads("\n".join(["from,to,airline,std,price", *rows]))
    assert moves(traffic) == [f"CPT out 2025-03-15 {hour:02}:05" for hour in range(8, 13)]


def test_an_expected_delay_does_not_make_a_flight_fly(reads):
    traffic = reads("""
        flight,origin,destination,std,atd,dep_delay
        TK1,IST,ESB,2025-10-27 08:00,2025-10-27 08:12,12
        TK2,IST,ADB,2025-10-27 09:30,,10""")
    assert moves(traffic) == ["IST out 2025-10-27 08:12"]


def test_a_bare_estimate_belongs_to_the_planned_time_beside_it(reads):
    traffic = reads("""
        Date,Flight,From,To,STD,Estimated,Status
        2024-05-13,LH1,FRA,MAD,08:50,09:12,Departed
        2024-05-13,LH2,FRA,LHR,10:00,10:03,Departed""")
    assert moves(traffic) == ["FRA out 2024-05-13 09:12", "FRA out 2024-05-13 10:03"]


def test_flights_that_departed_with_no_actual_time_are_asked_about(reads):
    rows = [
        f"2024-05-13,LH{n},FRA,MAD,{6 + n // 2:02}:{n % 2 * 3}0,"
        + ("" if n % 4 == 0 else f"{6 + n // 2:02}:{n % 2 * 3}7")
        + ",Departed"
        for n in range(32)
    ]
    text = "\n".join(["Date,Flight,From,To,STD,ATD,Status", *rows])
    with pytest.raises(InputError, match="8 of 32 flights have no time") as refusal:
        reads(text)
    assert len(moves(reads(text, columns=refusal.value.choices[0]))) == 32


def test_a_schedules_total_of_seats_is_no_flights_own(reads):
    traffic = reads("""
        Flight,From,To,STD,STA,Days,Period,Seats (Total)
        ZZ1,FRA,MAD,08:00,10:30,135,03JUN24-30JUN24,2160""")
    assert traffic.routes()["flights"].to_list() == [12]
    assert "seats" not in traffic.audit.sources[0].columns


def test_a_total_and_its_share_are_not_added(reads):
    rows = [
        f"2024-05-1{d},FRA,{kind}" for d in (3, 4) for kind in ("Total,513", "of which cargo,63")
    ]
    with pytest.raises(InputError) as refusal:
        reads("\n".join(["Date,Airport,Kind,Movements", *rows]))
    assert refusal.value.choices[0] == "Kind=Total"


def test_a_board_with_statuses_is_not_taken_for_a_list_of_routes(reads):
    text = """
        Flight,Origin,Destination,Status,Schedule,Type,Snapshot
        TP 1493,CKY,LIS,Landed,05:10,Arrival,2022-05-09
        TP 660,LIS,AMS,Scheduled,07:05,Departure,2022-05-09"""
    with pytest.raises(InputError, match="have no dates") as refusal:
        reads(text, airport="LIS")
    traffic = reads(text, airport="LIS", columns=refusal.value.choices[0])
    assert moves(traffic) == ["LIS in 2022-05-09 05:10", "LIS out 2022-05-09 07:05"]


def test_a_list_of_airports_and_their_cities_is_no_list_of_routes(reads):
    with pytest.raises(InputError, match="not recognised"):
        reads("airport,city\nCYYZ,Toronto\nDAAG,Algiers\nDNMM,Lagos\nEGGW,London")


def test_a_departure_after_the_arrival_is_a_turnaround_in_any_order_of_columns(reads):
    traffic = reads(
        """
        Origin,Destination,Depart,Arrive
        AEX,OMA,2025-10-01 12:52,2025-10-01 11:58
        BUF,AEX,2025-10-04 16:12,2025-10-04 14:40""",
        airport="MSP",
    )
    assert moves(traffic) == lines("""
        MSP in 2025-10-01 11:58
        MSP out 2025-10-01 12:52
        MSP in 2025-10-04 14:40
        MSP out 2025-10-04 16:12""")


def test_ends_with_masked_codes_are_asked_about_before_the_airport(reads):
    rows = [f"A{n}00,ARP{n},ARP{n + 1},2019-04-01 0{n}:55" for n in range(1, 7)]
    with pytest.raises(InputError, match=r"'ORG'.*no airports"):
        reads("\n".join(["FLT,ORG,DES,STD", *rows]), airport="GMP")


def test_a_clock_may_stand_before_its_date(reads):
    traffic = reads("origin,destination,atd\nVKO,LED,00:05 13.08.2015")
    assert moves(traffic) == ["VKO out 2015-08-13 00:05"]


def test_a_board_names_its_airport_in_an_object_above_its_flights(write):
    flights = [{"FlightNumber": "LS803", "STD": "2019-12-05T09:00", "Destination": "BCN"}]
    board = {"Airport": {"Name": "Manchester", "IATA": "MAN"}, "Flights": flights}
    assert moves(read(write(json.dumps(board), "board.json"))) == ["MAN out 2019-12-05 09:00"]


def test_records_with_commas_and_no_brackets_are_a_list(write):
    records = ({"from": "CSX", "to": "TNA", "atd": f"2020-12-10 0{h}:01"} for h in (8, 9))
    traffic = read(write(",\n".join(map(json.dumps, records)), "log.json"))
    assert moves(traffic) == ["CSX out 2020-12-10 08:01", "CSX out 2020-12-10 09:01"]


def test_rows_of_thousands_of_passengers_are_no_flights(reads):
    text = """
        origin,destination,Year + Quarter,passengers
        GOT,INN,2023 Q1,5215
        GOT,INN,2023 Q2,1030"""
    with pytest.raises(InputError, match="no flights to count") as refusal:
        reads(text)
    routes = reads(text, columns=refusal.value.choices[0]).routes()
    assert routes["flights", "passengers"].rows() == [(None, 6245)]


def test_a_column_that_has_the_given_airport_among_others_is_asked_about(reads):
    rows = [f"2013-01-01 0{n}:17,{('JFK', 'EWR')[n % 2]},MIA" for n in range(1, 9)]
    with pytest.raises(InputError, match=r"'c2'.*airports"):
        reads("\n".join(["atd,c2,destination", *rows]), airport="JFK")


def test_a_row_for_each_milestone_is_not_a_flight_each(reads):
    rows = [
        f"{event},LGAV,ESSA,AEE{n},2021-09-26 {n + 1:02}:{minute}"
        for n in range(20)
        for event, minute in (("c40", "02"), ("c10", "12"), ("touchdown", "19"))
    ]
    text = "\n".join(["event_type,origin,destination,callsign,ata", *rows])
    with pytest.raises(InputError, match="each flight has several rows") as refusal:
        reads(text)
    traffic = reads(text, where=refusal.value.choices[0])
    assert moves(traffic) == [f"ESSA in 2021-09-26 {hour:02}:19" for hour in range(1, 21)]


def test_a_note_in_the_margin_does_not_set_the_clock(reads):
    rows = [f"2017-10-02,0{n}:13,VIE,{'utc' if n == 6 else ''}" for n in range(6, 10)]
    traffic = reads("\n".join(["Date,ATA,From,", *rows]), airport="PRG")
    assert moves(traffic) == [f"PRG in 2017-10-02 0{n}:13" for n in range(6, 10)]


def test_counts_by_five_minutes_are_not_a_flight_each(reads):
    text = """
        date,scheduled,direction,total
        2018-07-12,19:45,D,7
        2018-07-12,19:50,A,8
        2018-07-12,19:55,A,2"""
    with pytest.raises(InputError, match="how many it stands for") as refusal:
        reads(text, airport="AMS")
    traffic = reads(
        text, airport="AMS", columns=f"scheduled_time=scheduled,{refusal.value.choices[0]}"
    )
    assert bins(traffic) == ["AMS 2018-07-12 19h 10/7"]


def test_fields_of_different_kinds_of_table_are_refused(reads):
    with pytest.raises(InputError, match="no kind of table has all of"):
        reads("a,b,c\n2018-07-12 19:45,7,FRA", columns="takeoff=a,arrivals=b,origin=c")


def test_dates_may_head_the_columns(reads):
    traffic = reads("Airport,2024-06-13,2024-06-14,2024-06-15\nFRA,5,6,7\nMUC,1,2,3")
    assert traffic.audit.sources[0].layout == "count table"
    assert dict(traffic.airports()["airport", "movements"].rows()) == {"FRA": 18, "MUC": 6}


def test_a_table_with_a_header_of_two_rows_takes_its_own_mapping(write):
    path = write("""
        ,Arrival,,,Departure,,
        Date,Flight,Airport,Time,Flight,Airport,Time
        2024-06-03,ZZ1,MAD,07:10,ZZ2,LIS,08:05""")
    traffic = read(path, mapping=infer_mappings(path, airport="FRA"))
    assert moves(traffic) == ["FRA in 2024-06-03 07:10", "FRA out 2024-06-03 08:05"]


def test_a_condition_that_keeps_no_row_says_so(reads):
    with pytest.raises(InputError, match="no row meets"):
        reads("origin,destination,atd\nVKO,LED,2015-08-13 00:05", keep="origin = 'vko'")


def test_a_flag_of_the_next_day_is_no_direction(reads):
    traffic = reads("""
        Date,Orig,Dest,STD,STA,Arr Flag
        2025-10-09,SYD,CAN,11:15,17:55,0
        2025-10-09,SYD,SZX,22:15,05:25,1""")
    assert moves(traffic) == lines("""
        SYD out 2025-10-09 11:15
        CAN in 2025-10-09 17:55
        SYD out 2025-10-09 22:15
        SZX in 2025-10-10 05:25""")


def test_routes_with_one_end_are_refused(reads):
    with pytest.raises(InputError, match="one end of its routes"):
        reads("origin,destination,flights\nFRA,,1718\nFRA,,2361", airport="FRA")
    traffic = reads(
        "origin,to,flights\nFRA,MAD,1718", columns="origin=origin,other=to", airport="FRA"
    )
    assert flights_by_route(traffic) == {("FRA", "MAD"): 1718}


def test_two_columns_headed_as_airports_are_asked_about_as_ends(reads):
    rows = ["FRA,MAD,2017-05-05 08:31", "FRA,LIS,2017-05-05 09:12", "MAD,FRA,2017-05-05 12:04"]
    with pytest.raises(InputError, match="which end each is") as refusal:
        reads("\n".join(["de_ap,la_ap,atd", *rows]))
    assert refusal.value.choices[0] == "origin=de_ap,destination=la_ap"


def test_a_publisher_named_as_the_source_of_counts_is_no_origin(reads):
    rows = [f"2011-01-1{n},{500 + 7 * n},ZRH,Flughafen Zürich" for n in range(8)]
    traffic = reads("\n".join(["date,value,location,source", *rows]), columns="movements=value")
    assert traffic.airports()["airport", "movements"].rows() == [("ZRH", 4196)]
