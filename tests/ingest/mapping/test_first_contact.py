"""Forms that public files showed on first contact, rebuilt from invented rows."""

import json
import shlex
from datetime import date, timedelta

import openpyxl
import pytest

from aerostrata import InputError, read
from aerostrata.core.flags import quoted
from tests.ingest.helpers import moves
from tests.ingest.mapping.test_settled_by_values import CITIES, FAR, HOURS, late, log


def routes(traffic):
    return set(traffic.routes()["origin", "destination"].rows())


@pytest.mark.parametrize(
    "cell",
    [
        '"SYD, SIN"',
        "SIN/SYD",
        "\"['SYD', 'SIN']\"",
        "\"{'to': ['SYD', 'SIN'], 'eu': 'N'}\"",
        "{'to': ['SIN']}",
    ],
)
def test_a_far_end_with_several_stops_is_the_nearest_of_them(reads, cell):
    text = log("Date,Flight,Origin,Actual arrival", "2024-05-13,LH{h},{far},{h}:{late}")
    traffic = reads(f"{text}\n2024-05-13,QF1,{cell},05:10", airport="FRA")
    assert routes(traffic) == {(far, "FRA") for far in (*FAR, "SIN")}


def test_a_key_that_starts_as_an_aircraft_does_makes_no_trains(reads):
    text = log("key,Date,Origin,Actual arrival", "Y1229ICE6{h}{far}FRA,2024-05-13,{far},{h}:{late}")
    assert moves(reads(text, airport="FRA")) == late("in")


def test_a_line_that_a_spreadsheet_saved_as_one_cell_is_a_row(reads):
    text = log("Date;Flight;Airline;To;ATD", "2024-05-13;LH{h};Lufthansa;{far};{h}:{late}")
    traffic = reads(f'{text}\n"2024-05-13;AM2;Aerovias, S.A.;MEX;22:10"', airport="FRA")
    assert moves(traffic) == [*late("out"), "FRA out 2024-05-13 22:10"]


def test_days_to_come_on_a_live_board_are_not_quiet_days(reads):
    rows = [
        f"2024-05-{day},LH{h},{FAR[h % 6]},{h:02}:00,"
        + (f"{h:02}:{h + 5},Landed" if day < 16 else ",Zzyzx")
        for day in range(13, 19)
        for h in HOURS
    ]
    text = "\n".join(["Date,Flight,Origin,STA,ETA,Status", *rows])
    whole = reads(text, airport="FRA").coverage("FRA").filter(coverage="whole")
    assert whole["date"].to_list() == [date(2024, 5, day) for day in (13, 14, 15)]


def test_an_arrival_whose_departure_was_redated_counts_once(reads):
    row = "LH{h},{far},2024-05-13 04:00,2024-05-13 {h}:00,2024-05-13 {h}:{late}"
    text = log("Flight,Origin,Scheduled departure,STA,ATA", row)
    again = "LH06,LHR,2024-05-12 23:50,2024-05-13 06:00,2024-05-13 06:11"
    found = moves(reads(f"{text}\n{again}", airport="FRA"))
    assert [move for move in found if move.startswith("FRA")] == late("in")


@pytest.mark.parametrize(("most", "asked"), [(95, False), (30, True)])
def test_a_count_that_nears_the_first_and_never_passes_it_is_a_part(reads, most, asked):
    rows = [f"{date(2024, 1, 1) + timedelta(n)},100,100,{most - n % 20}" for n in range(120)]
    text = "\n".join(["DATE,ARRS,DEPS,ARRS_REG", *rows])
    if asked:
        with pytest.raises(InputError, match="may add to 'ARRS'"):
            reads(text, airport="FRA")
    else:
        assert reads(text, airport="FRA").airports()["arrivals"].item() == 12_000


def test_a_second_count_of_flights_flown_is_asked_about(reads):
    text = """origin,destination,number_flights_matched,actual_flights_unmatched
        LHR,JFK,90,2
        JFK,LHR,80,0
        LHR,CDG,50,5"""
    with pytest.raises(InputError, match="If they add up"):
        reads(text)
    both = reads(text, derive="flights=number_flights_matched + actual_flights_unmatched")
    assert both.routes()["flights"].sum() == 227


def test_shuttles_between_the_airports_of_a_city_are_asked_about(reads):
    flights = log("date,from,to,STD", "2024-05-13,ORY,{far},{h}:00")
    text = flights + log("", "2024-05-13,CDG,ORY,{h}:30")
    with pytest.raises(InputError, match="transfers by road"):
        reads(text)
    assert ("CDG", "ORY") in routes(reads(text, columns="origin=from"))


def test_times_that_are_called_estimates_are_so_on_every_clock(reads):
    header = "from,to,flight,ScheduledDepartureLocal,ActualDepartureLocal,ActualDepartureUTC"
    row = "VIE,{far},OS{h},2024-05-13 {then}:00,2024-05-13 {then}:{late},2024-05-13 {h}:{late}"
    text = log(header, row) + "".join(
        log("", f"VIE,LHR,BA{n}{{h}},2024-05-1{n} {{h}}:00,,") for n in (1, 2)
    )
    with pytest.raises(InputError, match="flew at their planned times") as refusal:
        reads(text)
    traffic = reads(text, columns=refusal.value.choices[0])
    assert traffic.audit.used == 36


def test_pairs_that_are_listed_one_way_have_no_arrivals_and_departures(cli, write):
    pairs = (f"{a},{b},10" for n, a in enumerate(FAR) for b in FAR[n + 1 :])
    said = cli("counts", write("\n".join(["origin,destination,flights", *pairs]))).stdout
    assert "both directions" in said
    assert " in, " not in said
    assert ": 50 movements\n" in said


@pytest.mark.parametrize("word", ["direction='arrival'", "\"a b\" IN ('x')", "it's $5", "a'\\"])
def test_an_answer_with_apostrophes_comes_back_whole_from_a_shell(word):
    assert shlex.split(quoted(word)) == [word]


def test_a_flight_with_a_list_of_its_details_is_no_page_of_flights(write):
    flights = [
        {
            "flight": f"UA{n}",
            "origin": FAR[n % 6],
            "actualArrival": f"2024-05-13 {6 + n // 6:02}:{n % 6}7",
            "arrivalInfo": [
                {"legs": 2, "remaining_time": "00:34:36", "airport_name": CITIES[n % 6]}
            ],
        }
        for n in range(60)
    ]
    traffic = read(write(json.dumps(flights), "board.json"), airport="FRA")
    assert moves(traffic) == [f"FRA in 2024-05-13 {6 + n // 6:02}:{n % 6}7" for n in range(60)]


def test_a_board_on_which_nothing_has_flown_is_a_schedule(reads):
    text = log(
        "Date,Flight,To,STD,ETD,Status", "2024-05-13,LH{h},{far},{h}:00,{h}:{late},Estimated"
    )
    traffic = reads(text, airport="FRA")
    assert moves(traffic) == [f"FRA out 2024-05-13 {h:02}:00" for h in HOURS]


def test_times_on_one_clock_may_be_on_that_of_the_tables_airport(reads):
    blocks = {"DXB": "16:30", "DEL": "18:10", "JFK": "18:20", "BKK": "21:30"}
    rows = [
        f"2024-05-{day},LH{n},FRA,{far},10:0{n},{lands}"
        for day in (13, 14)
        for n, (far, lands) in enumerate(blocks.items())
    ]
    with pytest.raises(InputError, match="one clock") as refusal:
        reads("\n".join(["date,flight,from,to,STD,STA", *rows]))
    assert list(refusal.value.choices) == ["Europe/Berlin", "UTC", "local"]


def test_arrivals_at_a_few_destinations_are_those_airports_own(reads):
    rows = [
        f"LH{n},{('MUC', 'FRA')[n % 2]},arrival,2024-05-13 {6 + n // 6:02}:{n % 6}7"
        for n in range(60)
    ]
    traffic = reads("\n".join(["flight,arrival_airport,type,actual", *rows]))
    assert traffic.airports()["airport", "arrivals"].rows() == [("FRA", 30), ("MUC", 30)]


def test_codeshares_at_one_gate_count_once_with_no_far_end(reads):
    row = "{}{{h}},arrival,G{{h}},2024-05-13 {{h}}:00,2024-05-13 {{h}}:{{late}}"
    text = log("flight,type,gate,scheduled,actual", row.format("LH")) + log("", row.format("UA90"))
    assert moves(reads(text, airport="FRA")) == late("in")


@pytest.mark.parametrize("dates", [("2024-01-01", "2024-02-01"), ("2024-01-31", "2024-02-29")])
def test_routes_that_are_dated_by_the_edges_of_months_are_of_whole_months(reads, dates):
    rows = (f"{day},FRA,{far},58" for day in dates for far in FAR)
    assert reads("\n".join(["date,origin,destination,flights", *rows])).days == 31 + 29


def test_many_numbers_that_all_fit_a_clock_are_times(reads):
    rows = [f"LH{n},FRA,{FAR[n % 6]},{600 + n // 10 * 100 + n % 10 * 5}" for n in range(120)]
    day = {"start": "2024-05-13", "end": "2024-05-13"}
    traffic = reads("\n".join(["flight,from,to,x", *rows]), airport="FRA", **day)
    assert moves(traffic)[::119] == ["FRA out 2024-05-13 06:00", "FRA out 2024-05-13 17:45"]


def test_the_date_of_a_download_does_not_hide_that_of_the_flights(reads):
    titles = "Date: 2024-05-13\nDownloaded: 2024-09-14 11:51\n"
    text = log(f"{titles}Flight,Origin,STA,ATA", "LH{h},{far},{h}:00,{h}:{late}")
    assert moves(reads(text, airport="FRA")) == late("in")


def test_a_departure_on_the_day_before_a_boards_is_marked_so(write):
    text = log("Flight,From,To,STD,STA,ATA", "LH{h},{far},FRA,23:00(-1),{h}:00,{h}:{late}")
    twice = "\nLH1,VIE,FRA,22:00(-1),23:40(-1),00:11\nLH1,VIE,FRA,22:00,23:40,23:35"
    found = moves(read(write(text + twice, "arrivals 2024-05-13.csv")))
    assert found == ["FRA in 2024-05-13 00:11", *late("in"), "FRA in 2024-05-13 23:35"]


def test_a_plain_time_on_the_marks_beside_its_delay_is_the_plan(reads):
    text = log("date,flight,to,dep_time,dep_delay", "2024-05-13,LH{h},{far},{h}:00,{late}")
    assert moves(reads(text, airport="FRA")) == late("out")


def test_a_status_of_routes_is_not_that_of_flights(reads):
    rows = [
        f"2024-05-13 {6 + n // 6:02}:{n % 6}0,LH{n},{FAR[n % 6]},{('NON EU', 'EU')[0 < n % 6 < 5]}"
        for n in range(72)
    ]
    assert len(moves(reads("\n".join(["STD,Flight,To,EU Status", *rows]), airport="FRA"))) == 72


def test_rows_that_are_each_one_end_of_a_flight_are_asked_about(reads):
    row = "LH{{h}},D,{},{},2024-05-13 {}:00"
    text = log("flight,direction,call,airport,scheduled", row.format("ORIGIN", "FRA", "{h}"))
    text += log("", row.format("DESTINATION", "{far}", "{then}"))
    with pytest.raises(InputError, match="one end of a flight"):
        reads(text)


def test_a_flight_that_left_the_gate_and_never_took_off_is_cancelled(reads):
    text = """Origin Airport: Boston (BOS)
        Carrier Code,Date (MM/DD/YYYY),Flight Number,Destination Airport,Scheduled departure time,\
Actual departure time,Actual elapsed time (Minutes),Departure delay (Minutes),Wheels-off time
        DL,11/15/2018,338,ATL,06:00,05:59,182,-1,06:14
        DL,11/15/2018,914,LGA,18:00,18:31,0,31,00:00"""
    traffic = reads(text)
    assert moves(traffic) == ["BOS out 2018-11-15 06:14"]
    assert traffic.audit.dropped == {"cancelled": 1}


@pytest.mark.parametrize("header", ["FlightNature", "Movement class"])
def test_a_and_d_are_never_passed_over(reads, header):
    row = "LH{0}{{h}},{1},{{far}},2024-05-13 {{h}}:{{late}}"
    text = log(f"Flight,{header},Destination,Actual", row.format(1, "A")) + log(
        "", row.format(2, "D")
    )
    assert moves(reads(text, airport="FRA")) == late("in") + late("out")


@pytest.mark.parametrize("zone", ["UTC + 8", "UTC−4", "America/Port-au-Prince"])
def test_a_header_names_its_zone_however_that_is_typed(reads, zone):
    text = f"Flight,From,To,ATD ({zone})\nLH1,FRA,LHR,2024-05-13 12:10"
    assert moves(reads(text)) == [f"FRA out 2024-05-13 {'06' if '8' in zone else '18'}:10"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Flight,From,To,ATD (UTC+25)\nLH1,FRA,LHR,2024-05-13 12:10", "no time zone"),
        ("Month,Day,Flight,From,To,ATD\n14,3,LH1,FRA,LHR,12:10", "no date can be made"),
    ],
)
def test_an_impossible_zone_or_date_is_refused(reads, text, cause):
    with pytest.raises(InputError, match=cause):
        reads(text, **({"year": 2024} if "Month" in text else {}))


def test_a_code_beside_a_destinations_name_is_that_destination(reads):
    rows = [
        f"2024-05-13 {6 + n // 6:02}:{n % 6}0,LH{n},{CITIES[n % 6]},{FAR[n % 6]}" for n in range(24)
    ]
    traffic = reads("\n".join(["DateTime,Flight,Destination,IATA", *rows]), airport="FRA")
    assert routes(traffic) == {("FRA", far) for far in FAR}


def test_clocks_may_stand_beside_minutes_since_midnight(reads):
    minutes = range(360, 1320, 7)
    rows = [f"2024-05-13,LH{m},FRA,LHR,{m // 60}{m % 60:02},{m + 12}" for m in minutes]
    traffic = reads("\n".join(["date,flight,from,to,scheduled_departure,takeoff", *rows]))
    assert moves(traffic) == [
        f"FRA out 2024-05-13 {(m + 12) // 60:02}:{(m + 12) % 60:02}" for m in minutes
    ]


def test_sheets_that_are_named_for_their_days_take_the_year_given(tmp_path):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name in ("Mon 5-13", "Tue 5-14"):
        sheet = book.create_sheet(name)
        for line in log("Flight,To,ATD", "LH{h},{far},{h}:{late}").splitlines():
            sheet.append(line.split(","))
    book.save(tmp_path / "week.xlsx")
    found = moves(read(tmp_path / "week.xlsx", airport="FRA", year=2024))
    assert found == late("out") + [move.replace("-13 ", "-14 ") for move in late("out")]


def test_a_board_of_one_evening_is_not_called_shifted(reads):
    rows = [
        f"2024-05-{13 + (n >= 120)} {(20 + n // 30) % 24:02}:{n % 30:02},LH{n},LHR"
        for n in range(300)
    ]
    notes = reads("\n".join(["STD (local),Flight,To", *rows]), airport="FRA").audit.notes
    assert not [note for note in notes if "shifted" in note]


def test_links_with_no_flights_are_not_called_movements(cli, write):
    said = cli("counts", write("origin,destination\nFRA,LHR\nLHR,FRA\nFRA,CDG")).stdout
    assert "FRA: 3 routes (1 in, 2 out)" in said


def test_counts_that_are_lists_are_not_lost_without_a_word(reads):
    rows = [f"2024-05-13 {h:02}:00;{'1, 2, 1' if h % 3 == 0 else h}" for h in range(24)]
    with pytest.raises(InputError, match="not single numbers"):
        reads("\n".join(["time;arrivals", *rows]), airport="FRA")


def test_two_unnamed_times_that_differ_are_asked_about(reads):
    text = log("origin,m1,m3", "{far},2024-05-13 {h}:03,2024-05-13 {h}:{late}")
    with pytest.raises(InputError, match="m3"):
        reads(text, airport="FRA")


@pytest.mark.parametrize("end", [" - {:02}:00", "–{:02}:00", " - 13.05.2024 {:02}:00"])
def test_a_dated_bin_goes_by_its_start(reads, end):
    rows = [f"13.05.2024 {h:02}:00{end.format(h + 1)};{h}" for h in range(6, 23)]
    counts = reads("\n".join(["Zeitraum;Flugbewegungen", *rows]), airport="FRA").counts()
    assert counts.hourly["hour", "movements"].rows() == [(h, h) for h in range(6, 23)]
    assert counts.summary()["movements"] == sum(range(6, 23))


def test_a_column_of_codeshares_that_marks_none_does_not_hide_them(reads):
    row = "2024-05-13,{carrier}{{h}},0,{{far}},FRA,{{h}}:00"
    rows = "\n".join(row.format(carrier=carrier) for carrier in ("LH", "UA90", "AC91"))
    traffic = reads(log("Date,Flight,num_codeShare,From,To,STA", rows))
    assert traffic.flights()["carrier"].to_list() == ["LH"] * 12


def test_rivals_on_a_trunk_route_are_no_codeshares_beside_real_ones(reads):
    marks = [f"{m // 60:02}:{m % 60:02}" for m in range(360, 1320, 10)]
    trunk = [f"KE{100 + n},GMP,{at}" for n, at in enumerate(marks)]
    trunk += [f"OZ{300 + n},GMP,{at}" for n, at in enumerate(marks[::12])]
    trunk += [f"OZ{400 + n},GMP,{at[:-1]}5" for n, at in enumerate(marks[::12])]
    shared = [
        f"{carrier}{n},{FAR[n % 6]},{at}"
        for n, at in enumerate(marks[:30])
        for carrier in ("KE5", "DL90")
    ]
    text = "\n".join(["Date,Flight,To,STD", *(f"2024-05-13,{row}" for row in trunk + shared)])
    flights = dict(reads(text, airport="CJU").routes()["destination", "flights"].rows())
    assert flights == {"GMP": 96 + 16, **dict.fromkeys(FAR, 5)}


@pytest.mark.parametrize("times", ["STD,STA", "Departure Time,Arrival Time"])
def test_a_through_service_beside_its_legs_is_no_further_flight(reads, times):
    legs = ["MAA,GAU,08:50,11:45", "GAU,IXA,12:20,13:25", "MAA,IXA,08:50,13:25"]
    rows = (f"2024-05-13,6E112,{leg}" for leg in legs)
    traffic = reads("\n".join([f"Date,Flight,From,To,{times}", *rows]))
    assert routes(traffic) == {("MAA", "GAU"), ("GAU", "IXA")}
    assert len(moves(traffic)) == 4


def test_a_misdated_flight_does_not_make_a_whole_board_flown(reads):
    flown = [f"LH{n},LHR,00:{n}0,00:{n}7,DEP" for n in range(1, 5)]
    waiting = [
        f"LH{m},CDG,{m // 60:02}:{m % 60:02},{m // 60:02}:{m % 60:02},ONT"
        for m in range(300, 1380, 5)
    ]
    rows = (f"2024-05-13,{row}" for row in [*flown, *waiting, "LH9,AMS,21:10,22:29,DEP"])
    traffic = reads("\n".join(["Date,Flight,To,STD,ATD,Status", *rows]), airport="FRA")
    assert len(moves(traffic)) == 5


def test_a_column_with_the_own_airport_on_all_arrivals_has_the_destinations(reads):
    rows = "2024-05-13,A,LH1{h},FRA,{h}:{late}\n2024-05-13,D,LH2{h},{far},{h}:{late}"
    header = 'Дата,"AD (A-прилет, D-вылет)",Рейс,Код а/п,Факт'
    assert sorted(moves(reads(log(header, rows), airport="FRA"))) == late("in") + late("out")


def test_directions_under_a_header_of_statuses_are_directions(reads):
    rows = (
        "arrival,LH1{h},{far},2024-05-13 {h}:{late}\ndeparture,LH2{h},{far},2024-05-13 {h}:{late}"
    )
    traffic = reads(log("status.type,flight,city,time", rows), airport="FRA")
    assert sorted(moves(traffic)) == late("in") + late("out")


def test_numbered_airports_are_asked_about_before_the_logs_own(reads):
    text = log("航班号,起飞机场,降落机场,起飞时间", "3{h},{h},{then},2024-05-13 {h}:{late}")
    with pytest.raises(InputError, match="headed as the flights' origin"):
        reads(text, airport="XMN")


def test_a_header_that_is_wrapped_in_its_cell_is_quoted_on_one_line(reads):
    text = log('Date,Flight,To,STD,"Void\nmark"', "2024-05-13,LH{h},{far},{h}:00,x")
    with pytest.raises(InputError, match="ignore=Void mark"):
        reads(text, airport="FRA")
    assert len(moves(reads(text, airport="FRA", columns={"ignore": "Void mark"}))) == 12


def test_a_misdated_day_does_not_double_another(reads):
    days = [date(2024, 1, 1) + timedelta(n) for n in range(300)]
    rows = [f"{day},{600 + n % 7},{600 + n % 7}" for n, day in enumerate(days)]
    text = "\n".join(["date,arrivals,departures", *rows, "2024-01-03,590,591"])
    hourly = reads(text, airport="LHR").counts().hourly
    assert hourly.filter(date=days[2])["arrivals", "departures"].rows() == [(602, 602)]


def test_a_stay_that_ends_as_another_days_begins_is_no_tow(reads):
    rows = ["2024-05-13,LH1,LHR,08:00,LH2,LHR,09:00", "2024-05-14,LH1,LHR,09:00,LH2,LHR,10:00"]
    header = "Date,Arrival flight,From,STA,Departure flight,To,STD"
    assert len(moves(reads("\n".join([header, *rows]), airport="FRA"))) == 4


def test_the_names_of_a_flights_airports_are_no_flight_numbers(reads):
    header = "flight,flight_origin_name,flight_destination_name,origin,destination,ATD,ATA"
    row = "LH{h},Frankfurt Main,Airport {far},FRA,{far},2024-05-13 {h}:{late},2024-05-13 {then}:00"
    assert routes(reads(log(header, row))) == {("FRA", far) for far in FAR}


def test_a_design_days_numbered_bins_are_no_weekdays(reads):
    bins = ",".join(map(str, range(288)))
    header = f"A FLIGHT #,ORIGIN,A TIME,D FLIGHT #,DEST.,D TIME,Actual Terminal,{bins}"
    text = log(header, "1{h},{far},{h}:00,2{h},{far},{then}:00,{h}" + ",0" * 288)
    assert len(moves(reads(text, airport="FRA", start="2024-05-13", end="2024-05-13"))) == 24


def test_a_matrix_of_every_pair_is_no_list_of_routes(reads):
    codes = [*FAR, "ATL", "BOS", "CLT", "DEN", "DFW", "DTW", "EWR", "IAH", "JFK"]
    rows = [f"{a},{b},{7 * (a == 'ATL' != b)}" for a in codes for b in codes]
    text = "\n".join(["from,to,maxTraffic", *rows])
    with pytest.raises(InputError, match="every pair"):
        reads(text)
    assert routes(reads(text, columns={"flights": "maxTraffic"})) == {
        ("ATL", b) for b in codes if b != "ATL"
    }


def test_a_leg_to_a_railway_station_is_no_flight(reads):
    text = log("Date,Flight,From,To,ATD", "2024-05-13,LH{h},FRA,{far},{h}:{late}")
    traffic = reads(f"{text}\n2024-05-13,LH3430,FRA,MHJ,08:04")
    assert moves(traffic) == late("out")
    assert traffic.audit.dropped == {"bus or train": 1}


def test_a_long_schedule_whose_periods_miss_their_weekdays_is_asked_about(reads):
    # 13 May 2024 was a Monday.
    days = ["1....67", ".2...67"] * 1000
    rows = (f"LH{n},FRA,LHR,08:05,2024-05-13,2024-05-13,{on}" for n, on in enumerate(days))
    with pytest.raises(InputError, match="many of its rows would be lost"):
        reads("\n".join(["Flight,From,To,STD,Valid from,Valid to,Weekdays", *rows]))


def test_the_hour_of_a_planned_time_is_no_second_time(reads):
    header = "Flight,From,To,Scheduled departure,Departure time"
    assert len(moves(reads(log(header, "LH{h},FRA,{far},2024-05-13 {h}:05,{h}")))) == 12


def test_an_airlines_many_further_numbers_are_one_aircraft_where_codeshares_abound(reads):
    numbers = ("JT8", "JT9", "OD10", "MH90")
    rows = "\n".join(f"2024-05-13,{n}{{h}},FRA,{{far}},{{h}}:05,{{then}}:05" for n in numbers)
    assert reads(log("Date,Flight,From,To,STD,STA", rows)).flights().height == 12


def test_ports_of_call_are_the_ends_of_their_flight(reads):
    def port(role, code, hour):
        return {"type": role, "iata": code, "times": {"scheduled": f"2024-05-13T{hour:02}:05"}}

    flights = [
        {
            "flight": f"BA{h}",
            "status": "Cancelled" if h == 6 else "On time",
            "portsOfCall": [port("ORIGIN", "MAN", h), port("DESTINATION", FAR[h % 6], h + 3)],
        }
        for h in HOURS
    ]
    found = [move for move in moves(reads(json.dumps(flights))) if move.startswith("MAN")]
    assert found == [f"MAN out 2024-05-13 {h:02}:05" for h in HOURS[1:]]


def test_a_year_of_one_routes_codeshares_is_no_crowded_day(reads):
    days = [date(2024, 1, 1) + timedelta(n) for n in range(300)]
    rows = (f"{n}{h},LHR,{day} {h}:05" for day in days for h in (10, 18) for n in ("LH9", "UA88"))
    assert reads("\n".join(["Flight,To,STD", *rows]), airport="FRA").flights().height == 600


def test_rows_that_are_said_to_be_no_codeshares_all_count(reads):
    rows = "2024-05-13,LH{h},No,{far},{h}:05\n2024-05-13,BA{h},No,{far},{h}:05"
    assert len(moves(reads(log("Date,Flight,Codeshare,To,STD", rows), airport="FRA"))) == 24


def test_one_number_may_leave_its_base_twice_on_a_date(reads):
    legs = ("FRA,LHR", "LHR,FRA", "FRA,CDG", "CDG,FRA")
    text = "\n".join(["Date,Flight,From,To", *(f"2024-05-13,LH1,{leg}" for leg in legs)])
    assert len(routes(reads(text))) == 4


def test_small_counts_that_rarely_share_an_hour_add_up(reads):
    rows = [f"2024-05-{13 + n // 24} {n % 24:02}:00,North,2" for n in range(96)]
    text = "\n".join(["time,runway,movements", *rows, "2024-05-13 09:00,South,2"])
    assert reads(text, airport="FRA").counts().summary()["movements"] == 97 * 2


def test_an_airline_that_only_sells_is_a_codeshare_on_a_trunk_route_too(reads):
    marks = [f"{m // 60:02}:{m % 60:02}" for m in range(360, 1320, 10)]
    rows = [f"QF{100 + n},MEL,{at}" for n, at in enumerate(marks)]
    rows += [f"EK{5100 + n},MEL,{at}" for n, at in enumerate(marks[::4])]
    text = "\n".join(["Date,Flight,To,STD", *(f"2024-05-13,{row}" for row in rows)])
    assert len(moves(reads(text, airport="SYD"))) == 96


def test_a_through_service_with_no_onward_leg_leaves_once_and_arrives_twice(reads):
    rows = ["2024-05-13,LH600,FRA,RUH,10:00,17:00", "2024-05-13,LH600,FRA,DMM,10:00,19:00"]
    traffic = reads("\n".join(["Date,Flight,From,To,STD,STA", *rows]))
    assert routes(traffic) == {("FRA", "RUH"), ("RUH", "DMM")}
    assert sorted(moves(traffic)) == [
        "DMM in 2024-05-13 19:00",
        "FRA out 2024-05-13 10:00",
        "RUH in 2024-05-13 17:00",
    ]


@pytest.mark.parametrize("number", ["TBA", "9999"])
def test_flights_under_a_placeholder_are_no_through_service(reads, number):
    text = log("Date,Flight,From,To,STD,STA", f"2024-05-13,{number},FRA,{{far}},05:00,{{then}}:00")
    one_of_each = "\n".join(text.splitlines()[:7])
    assert moves(reads(one_of_each)).count("FRA out 2024-05-13 05:00") == 6


def test_a_row_for_each_end_of_a_flight_names_the_airport_of_its_time(reads):
    rows = "2024-05-13,LH{h},Departure,FRA,{h}:{late}\n2024-05-13,LH{h},Arrival,{far},{then}:10"
    found = moves(reads(log("Date,Flight,Direction,Airport,Time", rows)))
    assert [move for move in found if move.startswith("FRA")] == late("out")


def test_a_tow_in_the_morning_after_a_night_stop_is_no_flight(reads):
    rows = [
        "2024-05-13,DAIMA,LH1,LHR,22:00,LH2,CDG,05:30",
        "2024-05-14,DAIMA,LH1,LHR,05:30,LH2,CDG,07:00",
    ]
    header = "Date,Registration,Arrival flight,From,STA,Departure flight,To,STD"
    found = moves(reads("\n".join([header, *rows]), airport="FRA"))
    assert found == ["FRA in 2024-05-13 22:00", "FRA out 2024-05-14 07:00"]


def test_a_schedule_that_starts_with_its_few_untimed_rows_is_read(reads):
    times = [""] * 120 + [f"{6 + n % 16:02}:05" for n in range(2880)]
    rows = (f"LH{n + 1},FRA,LHR,{at},2024-05-13,2024-05-19,1.3...." for n, at in enumerate(times))
    traffic = reads("\n".join(["Flight,From,To,STD,Valid from,Valid to,Weekdays", *rows]))
    assert traffic.audit.used == 2880
