"""Whose log a table is, and which way its flights go."""

from collections.abc import Iterator

import polars as pl

from aerostrata.core.errors import InputError
from aerostrata.core.settings import setting
from aerostrata.core.words import listed
from aerostrata.ingest.layouts.layout import Direction
from aerostrata.ingest.lexicon.meanings import (
    SIDES,
    UNKNOWN,
    direction,
    side_of_label,
    side_of_status,
    word_in,
)
from aerostrata.ingest.mapping import fields as f
from aerostrata.ingest.mapping.direction import NEARLY_ALL, Viewpoint, common_airport
from aerostrata.ingest.mapping.table import Question
from aerostrata.ingest.profiles.kinds import Values
from aerostrata.ingest.reading.boards import is_undated
from aerostrata.ingest.reading.names import titled_airport
from aerostrata.ingest.reading.reading import Reading, about_column, with_options
from aerostrata.ingest.reading.times import is_near
from aerostrata.ingest.values.words import airport_code, each, stops_of

# The minutes of the shortest usual flight.
_BLOCK = 25
_FEW_AIRPORTS = 5
_TITLE_WORDS = 6
_OPPOSITE: dict[Direction, Direction] = {"arrival": "departure", "departure": "arrival"}
# Stands for the table's airport until the user names it, so that the other checks can run.
UNNAMED = "(its airport)"
_AS_FAR_END: dict[str, Direction] = {"origin": "arrival", "destination": "departure"}


def settle_viewpoint(reading: Reading) -> Iterator[Question]:
    layout, ends = reading.layout, reading.has(*f.ENDS)
    both = len(ends) == 2 or bool(reading.has("route"))
    titled = titled_airport(reading.name, reading.title, reading.places, layout.home)
    home = (titled or reading.given.airport) if layout.home else reading.given.airport or titled
    side, wanted = None, False
    if not reading.own and not layout.home:
        home = None
    elif reading.kind == "counts" or reading.turnarounds:
        wanted = not reading.has("airport")
        side = _counted_side(reading)
        home = home or (_on_all_routes(reading) if reading.turnarounds else None)
    elif not both:
        _times_at_home(reading)
        yield from _direction_in_status(reading)
        side = None if reading.has("direction") else layout.only or _side(reading, home)
        _drop_actuals_at_far_end(reading, side)
        _near_end_as_airport(reading)
        home = _airport_as_end(reading, home) or home
        near = [end for end in ends if side and _AS_FAR_END[end] != side]
        wanted = not reading.has("airport", *near)
        if near and reading.kind == "routes" and not reading.has("other"):
            raise InputError(
                f"it has one end of its routes, in {reading.fields[near[0]].quoted()}, and not the "
                "other.",
                f"Name the column of the far ends with {setting('columns', 'other=HEADER')}.",
            )
    elif reading.has("airport"):
        home = None
    else:
        home, wanted = _home_among_ends(reading, home)
        unplaced = wanted and home is None and not reading.has("direction")
        if unplaced and (end := _named_side(reading)):
            for name in reading.has(*f.EITHER_END):
                reading.move(name, f.AT_HOME[name][end == "arrival"])
            wanted = False
        elif unplaced:
            yield _which_end(reading)
    if reading.given.side and side is None:
        raise InputError(
            f"the mapping says that all rows are {reading.given.side}s, but its columns give the "
            "direction.",
            "Leave the mapping's direction blank.",
            setting="mapping",
        )
    reading.viewpoint = Viewpoint(
        (home or UNNAMED) if wanted else None, side, reading.words.get("direction", {})
    )


def _counted_side(reading: Reading) -> Direction | None:
    """A table's only count is of the direction that its name gives, if it gives one."""
    if reading.has(*f.MOVEMENTS, "direction") != ["movements"]:
        return None
    total = reading.fields["movements"].concepts >= {"total", "movement"}
    # A longer title may only mention a direction, as in "each landing counts as one".
    title = reading.title if len(reading.title.split()) <= _TITLE_WORDS else ""
    named = as_side(side_of_label(reading.name)) or as_side(side_of_label(title))
    return as_side(reading.given.side) or (None if total else named)


def contrary_times(reading: Reading) -> list[str]:
    """A board's times, if all are named for one end and some flights go the other way."""
    if len(sides := reading.timed_sides()) != 1:
        return []
    names, other = reading.has(*f.FIELDS_AT[sides[0]]), _OPPOSITE[sides[0]]
    if not reading.has("direction"):
        return names if _named_side(reading) == other else []
    clocks = reading.stamps(names[0])["clock"]
    return names if clocks.filter(reading.meanings("direction") == other).count() else []


def _times_at_home(reading: Reading) -> None:
    """A board that has one header for the far end may have STD and ETD for both directions too."""
    names = reading.has(*f.TIMES, *f.ESTIMATES)
    board = reading.has("other") or not reading.has("direction")
    unsure = reading.has(*f.ENDS, *f.EITHER_END) or reading.inferred(*names) != names
    if board and not unsure and contrary_times(reading):
        for name in names:
            reading.move(name, f.HOME_TIME_OF.get(name, "estimated_time"))


def _drop_actuals_at_far_end(reading: Reading, side: str | None) -> None:
    """A board of flights that are still to arrive is a schedule, though some have left."""
    said = {*reading.words.get("direction", {}).values()} if side is None else {side}
    if len(said) != 1 or reading.has(*f.EITHER_END):
        return
    for here in said & {*SIDES}:
        own = reading.has(*f.FIELDS_AT[here], f"{here}_delay")
        if own == [f"scheduled_{here}"] and reading.has(*f.ACTUAL):
            unwanted = reading.inferred(*f.ACTUAL, *f.ESTIMATES)
            reading.set_aside += [reading.fields.pop(name) for name in unwanted]


def _near_end_as_airport(reading: Reading) -> None:
    """A list of arrivals with a few destinations, and no origins, is the log of those airports."""
    said = {*reading.words.get("direction", {}).values()}
    for end in reading.inferred(*f.ENDS):
        few = 1 < reading.fields[end].distinct <= min(_FEW_AIRPORTS, reading.rows / 20)
        if few and reading.has(*f.PLACES) == [end] and said == {_OPPOSITE[_AS_FAR_END[end]]}:
            reading.move(end, "airport")


def _airport_as_end(reading: Reading, home: str | None) -> str | None:
    """The log's airport, if a column of airports is in fact the destination or the origin.

    Destinations are one airport for all arrivals and many others for departures. Origins are the
    reverse.
    """
    names = reading.inferred("airport", "other")
    if not reading.has("direction") or len(names) != 1 or reading.has(*f.ENDS):
        return None
    codes, sides = reading.fields[names[0]].codes, reading.meanings("direction")
    for numbers in reading.of("flight"):
        # A flight with a row at each of its ends names the airport at which each row is timed.
        came, left = (numbers.cells.filter(sides == side) for side in SIDES)
        if came.is_in(left.implode()).sum() * 2 > len(came):
            return None
    for end, side in _AS_FAR_END.items():
        away, here = (codes.filter(sides == s).drop_nulls() for s in (side, _OPPOSITE[side]))
        own = common_airport([here]) if min(len(here), away.n_unique()) > _FEW_AIRPORTS else None
        if own and own not in away and reading.keys(pl.Series([own, home or own])).n_unique() == 1:
            reading.move(names[0], end)
            return own
    return None


def no_airport(reading: Reading) -> Question:
    what = f"this seems to be one airport's {reading.layout.name}, but it does not name its own"
    if reading.turnarounds:
        what = "each row holds an arrival and the departure that follows it, but it names no"
    return Question(
        f"{what} airport.",
        f"Give it with {setting('airport')}, or name its column with "
        f"{setting('columns', 'airport=HEADER')}.",
        "airport",
    )


def _home_among_ends(reading: Reading, given: str | None) -> tuple[str | None, bool]:
    """The airport of a log that names both ends, and whether its rows need one."""
    ends, half_blank = [end.codes for end in reading.of(*f.ENDS)], False
    if len(ends) == 2:
        half_blank = (ends[0].is_null() | ends[1].is_null()).sum() > NEARLY_ALL * reading.rows
    else:
        ends = [reading.fields["route"].cells.cast(pl.String).str.extract_all("[A-Z]{3,4}")]
    if half_blank and given:
        return given, True
    either_end = reading.has(*f.EITHER_END) and not reading.has(*f.SCHEDULED, *f.ACTUAL)
    one_airports = reading.has("direction") or either_end
    # A board's day is that at its own airport, which an overnight flight reaches from the last.
    board = is_undated(reading) and not reading.has("weekdays", *f.DAYS_OF_WEEK)
    if (one_airports or board) and (common := common_airport(ends)):
        return common, True
    return (given, half_blank or not reading.has("direction")) if one_airports else (None, False)


def _on_all_routes(reading: Reading) -> str | None:
    """The airport of turnarounds whose routes are written as UIO-NLU-LAX."""
    routes = [stops_of(r) for name in reading.has("route") for r in reading.fields[name].values]
    between = [set(stops[1:-1]) for stops in routes if len(stops) > 2]
    common = set.intersection(*between) if between else set()
    return airport_code(common.pop()) if len(common) == 1 else None


def _which_end(reading: Reading) -> Question:
    name = reading.has(*f.EITHER_END)[0]
    column, basis = reading.fields[name], "scheduled" if "scheduled" in name else "actual"
    question = about_column(
        column,
        f"it has one time for each flight, in {column.quoted()}, which could be at either end.",
        *((f"it is the {side}", f"{basis}_{side}") for side in reversed(SIDES)),
    )
    return question.offering(f"If it is one airport's log, give {setting('airport')}.")


def _named_side(reading: Reading) -> Direction | None:
    sides = map(side_of_label, (reading.name.split("/")[-1], reading.name, reading.title))
    return next(filter(None, map(as_side, sides)), None)


def as_side(word: str | None) -> Direction | None:
    return "arrival" if word == "arrival" else "departure" if word == "departure" else None


def _status_sides(reading: Reading) -> dict[str, int]:
    """How many rows have a status such as Landed, and how many one such as Departed."""
    columns = reading.of("status", "remarks")[:1]
    said = [each(c.cells, lambda text: side_of_status(word_in(text)), pl.String) for c in columns]
    return {side: int(sum((sides == side).sum() for sides in said)) for side in SIDES}


def _direction_in_status(reading: Reading) -> Iterator[Question]:
    """Landed beside Departed gives the direction, unless the board follows flights to their end."""
    said = reading.has("direction") or reading.given.side or _named_side(reading)
    if said or len(_timed_sides(reading)) == 2:
        return
    if reading.kind != "flights" or min(_status_sides(reading).values()) <= 0.1 * reading.rows:
        return
    name = reading.has("status", "remarks")[0]
    column, signs = reading.fields[name], reading.has(*f.ENDS, *f.SCHEDULED, *f.ACTUAL)
    words = {word: direction(word) for word in column.words}
    words |= {word: "neither" for word, said in reading.words[name].items() if said == "cancelled"}
    if not signs and UNKNOWN not in words.values():
        reading.fields["direction"], reading.words["direction"] = column, words
    elif not reading.confirmed(*signs):
        one_way = {f"{sign}={reading.fields[sign].label}": "all go one way" for sign in signs[:1]}
        yield with_options(
            f"{column.quoted()} has both landings and departures, and no other column gives each "
            "flight's direction.",
            "columns",
            {f"direction={column.label}": "it says which arrive and which depart", **one_way},
        )


def _side(reading: Reading, home: str | None) -> Direction | None:
    """Which way the flights go in a table with no direction and at most one end."""
    named, given = _named_side(reading), as_side(reading.given.side)
    if given and named not in (None, given):
        raise InputError(
            f"its name or title speaks of {named}s, but its mapping of {given}s.",
            "Save a mapping of its own for it.",
            setting="mapping",
        )
    ends, timed = reading.has(*f.ENDS), _timed_sides(reading)
    heard = [as_side(side) for side, rows in _status_sides(reading).items() if rows]
    if given or (named and reading.has("scheduled_time") and not ends):
        return given or named
    for end in ends:
        codes, far = set(reading.fields[end].codes.drop_nulls()), _AS_FAR_END[end]
        at_home = len(codes) == 1 and (codes == {home} or (home is None and reading.rows > 5))
        near = _OPPOSITE[far]
        if at_home or (timed == [near] and (home is None or home in codes)):
            return near
        # A name may be a programmer's slip, which the flights' statuses show.
        contrary = timed == [near] or (named == near and heard != [far])
        if contrary and not reading.confirmed(end):
            raise _undirected(
                reading, f"{reading.fields[end].quoted()} and its name or times differ on"
            )
        return far
    if len(timed) == 1 or named:
        return named if len(timed) != 1 else timed[0]
    if timed and not _goes_elsewhere(reading):
        return None
    if len(heard) == 1:
        return heard[0]
    if reading.kind == "routes":
        return "departure"
    raise _undirected(reading, "this seems to be one airport's log, but it does not say")


def _goes_elsewhere(reading: Reading) -> bool:
    """With times at both ends, a row is a circuit, unless it has an airline or a far end."""
    both = reading.minutes_after(*map(reading.first_time, SIDES)).count() * 2 > reading.rows
    numbered = reading.holds("flight", Values.FLIGHTS)
    return both and (numbered or bool(reading.has("carrier", "other")))


def _timed_sides(reading: Reading) -> list[Direction]:
    """The ends that have times. A plan that is far from the log's own is at the far end."""
    timed, plans = reading.timed_sides(), reading.has(*f.ACTUAL_OF)
    if len(timed) == 1 and len(plans) == 2 and not is_near(reading, plans[0], plans[1], _BLOCK):
        return [_OPPOSITE[timed[0]]]
    return timed


def _undirected(reading: Reading, start: str) -> InputError:
    pairs = [c for c in reading.unread() if len(c.words) == 2 and c.holds(Values.FEW_WORDS)]
    pairs = [c for c in pairs if not c.holds(Values.CLOCKS)]
    ways = [about_column(c, "", (f"{c.quoted()} does", "direction")).remedy for c in pairs]
    choices = [f"direction='{side}'" for side in SIDES]
    one_way = listed((setting("derive", choice) for choice in choices), "or")
    return InputError(
        f"{start} which flights arrive and which depart.",
        " ".join([*ways[:2], f"If all go one way, give {one_way}."]),
        setting="derive",
        choices=choices,
    )
