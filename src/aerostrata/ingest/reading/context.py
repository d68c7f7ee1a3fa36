"""What a column's whole header and the other columns add to its score for a field."""

import re
from collections.abc import Callable

import polars as pl

from aerostrata.ingest.files.sheet import STRUCK
from aerostrata.ingest.grid.header import FLIGHT
from aerostrata.ingest.lexicon.lookup import concepts, means, senses
from aerostrata.ingest.lexicon.meanings import (
    SIDES,
    UNKNOWN,
    direction,
    has_stops,
    is_blank,
    outcome,
    side_of_label,
    word_in,
)
from aerostrata.ingest.mapping import fields as f
from aerostrata.ingest.profiles.kinds import WRITTEN_TIMES, Values
from aerostrata.ingest.profiles.profile import Profile
from aerostrata.ingest.reading.reading import Reading
from aerostrata.ingest.reading.rules import ENOUGH, LOG
from aerostrata.ingest.values.numbers import whole_minutes
from aerostrata.ingest.values.words import each

# Only the first clock tells, as a bin may be written 06:00-06:29.
_ODD_MINUTE = re.compile(r"[^:]*\d:(?!59)[0-5][1-46-9]")
_ARROW = re.compile(r"[\w)] ?-?[→>] ?\w")
_ROUTE = re.compile(r"[\w)]( ?[-–—→>－/]>? ?| to )\w|^[A-Z]{3,4}([ :=][A-Z]{3,4})+$")
_NAME = re.compile(r"(?=.*[a-z]{3})\D*")
_ONE_MINUTES_FLIGHTS = 100
_LONGEST_USUAL_FLIGHT = 6 * 60
_SIX_IN_THE_MORNING = 600
_FEW_VALUES = 8
_FIRST_SERIAL = 10_000
_NO_PLACES = (*WRITTEN_TIMES, Values.DATES, Values.FLAGS, Values.DIRECTIONS, Values.STATUSES)
# A status with one of these in its header is of the aircraft's previous flight, or of a booking.
OTHER_STATUS = {"compared", "destination", "record", "gate", "estimated", "actual"}


def is_possible(name: str, column: Profile, header: float | None, reading: Reading) -> bool:
    """`header` is the header's score for the field, or None if it does not name the field."""
    return name not in _TESTS or _TESTS[name](column, header, reading)


def _far_end(column: Profile, header: float | None, reading: Reading) -> bool:
    """Under "Route" or "Sector" may stand a note on some flights, or a region such as EU."""
    regions = column.holds(Values.FEW_WORDS) and not column.holds(Values.CODES)
    doubtful = column.filled < 0.5 or (regions and "route" in column.concepts)
    return ((header or 0) > ENOUGH or not doubtful) and _airport(column, header, reading)


def _airport(column: Profile, header: float | None, _: Reading) -> bool:
    meant = column.concepts
    airlines = {"icao"} <= meant <= {"icao", "code"} and len(column.examples[0]) == 3
    understood = not min(sense.unknown for sense in senses(column.header))
    numbers = column.holds(Values.NUMBERS) and not (meant & {*f.ENDS, "airport"} and understood)
    unsure = (header or 0) <= ENOUGH or "flight" in meant
    flights = column.holds(Values.FLIGHTS) and column.distinct > 3 and unsure
    routes = column.holds(Values.ROUTES) or column.mostly(
        (_ROUTE if "route" in meant else _ARROW).search
    )
    letters = max(map(len, column.examples)) == 1 and header is not None and header < ENOUGH + 1
    # "Arrival" with a word that is not known may head anything, so it takes codes.
    sided = meant & {*SIDES} and not meant & {*f.ENDS, "airport", "city", "route"}
    if sided and not understood and not column.holds(Values.CODES):
        return False
    # Links, and the objects that pandas leaves in cells, are no names.
    if column.mostly(re.compile(r"://|^\{").search) and not column.holds(Values.CODES):
        return False
    return not (column.holds(*_NO_PLACES) or letters or airlines or numbers or flights or routes)


def _amount(column: Profile, header: float | None, reading: Reading) -> bool:
    """A vague header, such as "N" or "Total", may number the rows of a log or count its people."""
    serial = column.holds(Values.ROW_NUMBERS) and (column.position == 0 or column.distinct > 12)
    if (header or 0) >= ENOUGH:
        # Where each flight has its direction, "Landings" are those of its circuits.
        named = any(c.holds(Values.FLIGHTS, Values.REGISTRATIONS) for c in reading.columns)
        directed = any(c.holds(Values.DIRECTIONS) for c in reading.columns)
        # "Departs" may be French for a count, or head a numbered flight's clock.
        clocks = column.holds(Values.CLOCK_NUMBERS) and (column.numbers % 100 < 60).all()
        if clocks and column.distinct > 2 and column.concepts & {*SIDES}:
            return not has_single_flights(reading)
        return not named or not (serial or (directed and reading.kind == "counts"))
    dated = any(c.holds(Values.DATES, *WRITTEN_TIMES) for c in reading.columns)
    flights = (c for c in reading.columns if c.holds(Values.FLIGHTS))
    numbers = serial or any(all(map(str.endswith, c.values, column.values)) for c in flights)
    shares = column.holds(Values.NUMBERS) and (column.numbers < 1).all()
    numbers |= _numbers_airlines_flights(column, reading)
    return not (numbers or shares or (dated and has_single_flights(reading)))


def _numbers_airlines_flights(column: Profile, reading: Reading) -> bool:
    """Beside an airline and a time, a bare "Number" in the hundreds is no count of movements."""
    if column.concepts != {"number"}:
        return False
    airline = any("airline" in other.concepts for other in reading.columns)
    timed = any(other.holds(*WRITTEN_TIMES) for other in reading.columns)
    large = (column.numbers.quantile(0.5) or 0) >= _ONE_MINUTES_FLIGHTS
    return airline and timed and large


def _time(column: Profile, header: float | None, reading: Reading) -> bool:
    """115 and 320 under "Arrivals" and "Departures" are counts, unless the rows are flights."""
    if column.holds(Values.DATES) and "first" in column.concepts and reading.kind == "flights":
        # "Start" is German for a take-off, and a spreadsheet writes a date as its midnight.
        return False
    if column.holds(*WRITTEN_TIMES):
        # One moment on every row is that of the export, unless its header is beyond doubt.
        constant = column.distinct == 1 and column.cells.count() > _ONE_MINUTES_FLIGHTS
        return not constant or (header or 0) > 2 * ENOUGH
    counted = column.concepts >= {"block", "minute"} or column.concepts >= {"flight", "count"}
    if column.holds(Values.FLAGS) or counted or _are_other_numbers(column, reading):
        return False
    # "Scheduled" alone may head a count, and then its numbers are no clocks.
    planned = "scheduled" in column.concepts and "count" not in column.concepts
    if (planned and _fits_clocks(column)) or column.concepts & {"time", "block"}:
        return True
    if "scheduled" in column.concepts and not column.concepts & {*SIDES}:
        return False
    flights = _has_two_ends(reading) and "count" not in column.concepts
    flights |= has_single_flights(reading)
    return flights and column.distinct >= min(reading.rows, 3)


def _are_other_numbers(column: Profile, reading: Reading) -> bool:
    """Whether they are loads, stands or minutes, as under "Pax landed" or "Time on ground".

    As clocks, those would all be in the small hours, or have minutes past 59.
    """
    numbers, meant = column.numbers.drop_nulls(), column.concepts
    if reading.kind != "flights" or (numbers % 1 > 0).any():
        return False
    small = column.distinct > _FEW_VALUES and (numbers.quantile(0.9) or 0) < _SIX_IN_THE_MORNING
    if meant & {"gate", "terminal", "passengers"}:
        return small or not _fits_clocks(column)
    written = (c.concepts for c in reading.columns if c.holds(*WRITTEN_TIMES))
    stated = meant & {"scheduled", "actual"}
    return small and not stated and any(m & {"scheduled", "actual", *SIDES} for m in written)


def _fits_clocks(column: Profile) -> bool:
    """Whether nearly all its numbers end in 00 to 59."""
    return (column.numbers % 100 >= 60).sum() <= 0.05 * len(column.cells)


def _delay(column: Profile, *_: object) -> bool:
    """Delays with units are used only if all can be read. 05:30 may be minutes and seconds."""
    readable = (t for t in column.values if not (is_blank(t) or word_in(t) in column.outcomes))
    in_seconds = re.search(r"(?i)(?<!:)\bmm:ss", column.header)
    return column.holds(Values.NUMBERS) or not (
        in_seconds or whole_minutes(pl.Series([*readable], dtype=pl.String)).has_nulls()
    )


def _weekdays(column: Profile, _: float | None, reading: Reading) -> bool:
    return reading.kind != "routes" or not column.holds(Values.FREQUENCIES)


def _bare_time(column: Profile, header: float | None, reading: Reading) -> bool:
    """A "Block time" of a few hours is a duration."""
    lasting = column.concepts & {"flight", "block"} and "actual" not in column.concepts
    clocks = reading.stamps(column)["clock"] if lasting and column.holds(Values.CLOCKS) else None
    short = clocks is not None and (clocks.quantile(0.8) or 0) < _LONGEST_USUAL_FLIGHT
    return not short and _time(column, header, reading)


def _bin_end(column: Profile, *_: object) -> bool:
    """Under "To" may stand airports."""
    return column.mostly(re.compile(r"\d").search)


def _date(column: Profile, *_: object) -> bool:
    """A spreadsheet's day may have a fraction, as clocks do, but it is no small number."""
    small = (column.numbers < _FIRST_SERIAL).sum() * 2 > column.cells.count()
    return not (small and column.holds(Values.CLOCK_NUMBERS))


def _status(column: Profile, header: float | None, _: Reading) -> bool:
    clocks = column.holds(Values.CLOCKS) and not column.holds(Values.STATUSES)
    another = header is None and column.concepts & OTHER_STATUS
    # One code on every row tells no flight from another.
    silent = column.distinct == 1 and column.filled == 1 and column.holds(Values.NUMBERS)
    # "EU status" is of something else, unless its words are those of flights.
    qualified = min(sense.unknown for sense in senses(column.header)) > 0 and not column.outcomes
    foreign = qualified and column.mostly(lambda t: outcome(word_in(t)) == UNKNOWN, 0.9)
    timed = clocks and column.examples[0][0].isdigit()
    # A row is struck through when its flight is cancelled, but also when it is done.
    struck = column.values == [STRUCK]
    return not (another or foreign or silent or timed or struck or _names_sides(column))


def _direction(column: Profile, header: float | None, _: Reading) -> bool:
    """IN is a country's code too, "Landed" a status, and D beside I is domestic."""
    if column.words.keys() >= {"d", "i"}:
        return False
    status = "status" in column.concepts and (
        column.holds(Values.STATUSES) or UNKNOWN in map(direction, column.words)
    )
    return header is not None or not (status or "geography" in column.concepts)


def _names_sides(column: Profile) -> bool:
    """Whether its only words are such as "arrival" and "departure", which tell no outcome."""
    return {*map(side_of_label, column.words)} == {*SIDES} and not column.holds(Values.STATUSES)


def _no_direction(column: Profile, *_: object) -> bool:
    """Under "Flight nature" or "Act type" may stand A and D."""
    return not column.holds(Values.DIRECTIONS) and column.words.keys() != {"a", "d"}


def _aircraft(column: Profile, *_: object) -> bool:
    return _no_direction(column) and not column.holds(Values.REGISTRATIONS)


def _route(column: Profile, _: float | None, reading: Reading) -> bool:
    """A market is a route only where flights serve it."""
    nonstop = any(means(value, "cell", "nonstop") for value in column.examples)
    flown = any(c.concepts & {"flight", "movement", "frequency", "seats"} for c in reading.columns)
    unserved = "market" in column.concepts and not (flown and column.holds(Values.ROUTES))
    return column.mostly(_ROUTE.search) and not (nonstop or unserved)


def _via(column: Profile, _: float | None, reading: Reading) -> bool:
    """Many flights have no stop. A column that names one for nearly all has beacons."""
    stops = each(column.cells, has_stops, pl.Boolean).fill_null(False)
    codes = column.codes.filter(stops).drop_nulls().unique()
    placed = reading.places.lookup(codes)["zone"].count()
    return stops.sum() < 0.8 * reading.rows and placed > 0.8 * len(codes)


def _carrier(column: Profile, _: float | None, reading: Reading) -> bool:
    """Beside flight numbers that name their airline, an operating airline marks codeshares."""
    numbers = (c.holds(Values.FLIGHTS) and "flight" in c.concepts for c in reading.columns)
    return "operating" not in column.concepts or not any(numbers)


def _marketing_carrier(column: Profile, _: float | None, reading: Reading) -> bool:
    """A table's only airline is its carrier, whatever its header."""
    others = (c for c in reading.columns if c is not column and "marketing" not in c.concepts)
    named = (c for c in others if LOG["carrier"].header_score(senses(c.header)) is not None)
    return "carrier" in reading.fixed or any(_carrier(c, None, reading) for c in named)


def _flight(column: Profile, header: float | None, reading: Reading) -> bool:
    """A class of flight, or a count of flights, would make different flights look like one."""
    unnamed = column.concepts.isdisjoint({"flight", "callsign"})
    if unnamed and (header or 0) < ENOUGH and not column.holds(Values.FLIGHTS):
        return _numbers_airlines_flights(column, reading)
    worded = column.holds(Values.FEW_WORDS) and not column.mostly(re.compile(r"\d").search, 0.1)
    counted = "count" in column.concepts and column.holds(Values.NUMBERS)
    keyed = "id" in column.concepts and column.holds(Values.NUMBERS)
    keyed = keyed and any(c.holds(Values.FLIGHTS) for c in reading.columns)
    other = column.holds(Values.AIRPORTS, Values.STAMPS) and column.holds(Values.TEXT)
    classes = (worded and column.distinct < reading.rows) or column.concepts == {"type"}
    # Filled in on a few rows, the operating flight marks those as codeshares.
    marks = "operating" in column.concepts and column.filled < 0.9
    return not (other or marks or keyed or counted or classes or column.mostly(_NAME.fullmatch))


_TESTS: dict[str, Callable[[Profile, float | None, Reading], bool]] = {
    **dict.fromkeys(f.AIRPORTS, _airport),
    "other": _far_end,
    **dict.fromkeys(f.COUNTS, _amount),
    **dict.fromkeys(f.TIMES, _time),
    "time": _bare_time,
    "bin_end": _bin_end,
    **dict.fromkeys(["delay", "departure_delay", "arrival_delay"], _delay),
    "weekdays": _weekdays,
    **dict.fromkeys(f.DATES, _date),
    "via": _via,
    "status": _status,
    "direction": _direction,
    **dict.fromkeys(["route", "arrival_route", "departure_route"], _route),
    "service": _no_direction,
    "aircraft": _aircraft,
    "carrier": _carrier,
    "marketing_carrier": _marketing_carrier,
    **dict.fromkeys(["flight", "arrival_flight", "departure_flight"], _flight),
}


def has_single_flights(reading: Reading) -> bool:
    """Whether flight numbers, registrations or odd minutes show that each row is one flight."""
    varied = [column for column in reading.columns if column.distinct > 2]
    times = (c for c in varied if c.holds(*WRITTEN_TIMES) and "record" not in c.concepts)
    return (
        any(column.holds(Values.FLIGHTS, Values.REGISTRATIONS) for column in reading.columns)
        or any(column.concepts & {"registration", "callsign"} for column in varied)
        or (_has_two_ends(reading) and any(map(_is_headed_as_number, varied)))
        or any(column.mostly(_ODD_MINUTE.match, 0.3) for column in times)
    )


def _has_two_ends(reading: Reading) -> bool:
    return sum(column.holds(Values.CODES) for column in reading.columns) > 1


def _is_headed_as_number(column: Profile) -> bool:
    return concepts(column.header.replace("#", " number")) == {"flight", "number"}


def preference(name: str, column: Profile, reading: Reading, *, named: bool) -> float:
    """Small scores that choose between columns which would both do."""
    if name in f.AIRPORTS and named:
        # Of a table's IATA and ICAO codes, those in which the user names the airport, else IATA's.
        alike = len(column.examples[0]) == (len(reading.given.airport or "") or 3)
        known = column.holds(Values.CODES) and column.placed > 0.8
        # A city may have several airports, which its name does not tell apart.
        city = (0.15 if known else 1.3) * ("city" in column.concepts)
        # Where flights go both ways, one airport on every row is the log's own, and no end.
        both_ways = (c.holds(Values.DIRECTIONS) and c.distinct > 1 for c in reading.columns)
        fixed = name in f.ENDS and column.distinct == 1 and any(both_ways)
        return 0.3 * alike + 0.2 * known - city - 0.5 * fixed
    if name in (*f.TIMES, *f.ESTIMATES, *f.DATES):
        exported = column.distinct == 1 and reading.rows > 1
        clock = 0.3 * ("local" in column.concepts) - 0.15 * ("utc" in column.concepts)
        return clock + 0.1 * column.holds(Values.STAMPS) - 0.2 * exported
    if name == "codeshare":
        # An airline's name in one column may not be the code that its own rows have.
        return 1.5 * column.mostly(lambda text: FLIGHT.fullmatch(text.upper()))
    if name in f.COUNTS and "total" in column.concepts:
        # Of several totals, the grand total.
        sums = [float(c.numbers.sum()) for c in reading.columns if c.concepts & column.concepts]
        return 0.5 * (float(column.numbers.sum()) >= max(sums))
    return 0.0
