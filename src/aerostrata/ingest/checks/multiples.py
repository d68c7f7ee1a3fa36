"""Unread columns that may say that a row stands for more, or for less, than it is counted as."""

import re
from dataclasses import replace

from aerostrata.core.settings import setting
from aerostrata.ingest.checks.further_counts import further_counts
from aerostrata.ingest.checks.trial import Trial
from aerostrata.ingest.lexicon.lookup import concepts, means
from aerostrata.ingest.lexicon.meanings import SIDES, has_stops, word_in, yes_or_no
from aerostrata.ingest.mapping import fields as f
from aerostrata.ingest.mapping.table import Question
from aerostrata.ingest.profiles.kinds import Values
from aerostrata.ingest.profiles.profile import Profile
from aerostrata.ingest.reading import rules
from aerostrata.ingest.reading.context import has_single_flights
from aerostrata.ingest.reading.reading import Reading, about_column, about_unread, only_some_rows
from aerostrata.ingest.reading.times import has_minutes_within
from aerostrata.ingest.values.words import squeeze, stops_of

# A count with one of these in its header is of something else, or is only compared with.
_OTHER_THINGS = {"passengers", "people", "seats", "load", "delay", "compared", "scheduled"}
_OTHER_THINGS |= {"estimated", "cancelled", "diverted", "weather", "minute", "time"}
_OF_FLIGHTS = {"movement", "flight", "frequency", *SIDES}
_OF_PLACES = {"airport", "via", "route", *f.ENDS}
_LARGEST_COUNT = 100_000
_MOST_STOPS = 5
_MOST_EVENTS = 20
_LARGE_NETWORK = 15


def repeated_header(reading: Trial, column: Profile) -> Question | None:
    """A second column under the header of a time or a count, as tools repeat or number it."""
    bare = re.sub(r"^\d+|(duplicated)?\d$", "", squeeze(column.header))
    for name in reading.has(*f.TIMES, *f.COUNTS, *f.ENDS):
        first = reading.fields[name]
        differs = name in f.AMOUNTS or column.examples != first.examples
        alike = column.kinds & first.kinds - {Values.ANY, Values.TEXT, Values.NAMES}
        if bare and bare == re.sub(r"^\d+", "", squeeze(first.header)) and differs and alike:
            return about_unread(
                column,
                f"{column.quoted()} is a second column of {name.replace('_', ' ')}, so a row may "
                "hold two flights or two counts. Save them as separate rows.",
            )
    return None


def round_trips(reading: Trial, column: Profile) -> Question | None:
    """Where every row ends at its own start, another column of airports has where it went."""
    ends = [end.codes for end in reading.of(*f.ENDS)]
    if len(ends) < 2 or not column.holds(Values.CODES) or not column.concepts & _OF_PLACES:
        return None
    returns = (ends[0] == ends[1]).sum() > 0.9 * reading.rows
    if not returns or (reading.keys(ends[0]) == reading.keys(column.codes)).any():
        return None
    cause = f"its rows end where they start, by way of {column.quoted()}, so each is two flights."
    return about_unread(column, f"{cause} Save them as separate rows.")


def events(reading: Trial, column: Profile) -> Question | None:
    """A flight may have a row for each of its milestones: off block, take-off and so on.

    Without a number, a flight is known by its key in a database, or else by its times.
    """
    ids = [c for c in reading.unread() if "id" in c.concepts and c.distinct * 10 > reading.rows]
    ids = [c for c in ids if c.distinct < reading.rows]
    named_by = reading.of("flight") or ids[:1] or reading.of(*f.TIMES)
    if reading.kind != "flights" or not named_by or reading.turnarounds:
        return None
    if not 1 < column.distinct <= _MOST_EVENTS or not column.holds(Values.TEXT):
        return None
    if not reading.has(*f.PLACES) or reading.has(*f.ACTUAL_OF, *f.PERIOD):
        return None
    key = [c.cells.name for c in named_by + reading.of("carrier", "direction", *f.AIRPORTS)]
    rows = reading.sample().select(*{*key}, day=reading.days(), event=column.cells)
    rows = rows.filter(reading.counts).drop_nulls([key[0], "day"])
    flights = rows.drop("event").n_unique()
    # A sample has only some of each flight's rows.
    several = rows.height >= (1.8 if reading.complete else 1.3) * flights
    if flights < _MOST_EVENTS or not several or rows.n_unique() < 0.9 * rows.height:
        return None
    cause = f"each flight has several rows, one for each value of {column.quoted()}."
    moves = ",".join(filter(_is_movement, column.values))
    question = only_some_rows(column, cause, [moves] if moves else column.values)
    return question.offering(about_unread(column, "").remedy)


def _is_movement(event: str) -> bool:
    return any(concepts(event) == {"runway", side} for side in SIDES)


def journeys(reading: Trial, column: Profile) -> Question | None:
    """A row from A to C that goes by way of B is no nonstop link."""
    # One airport's board rightly counts a flight that goes on elsewhere.
    if len(reading.has(*f.ENDS)) < 2 or reading.has("route", "stops", "through", "direction"):
        return None
    routes = column.values if column.holds(Values.ROUTES) and reading.kind == "routes" else []
    for spelled in (route for route in routes if len(stops_of(route)) > 2):
        return about_unread(
            column,
            f"its rows seem to be journeys, and not nonstop routes: {column.quoted(spelled)} has "
            "stops on the way.",
            ("each row's aircraft flies those legs", "route"),
        )
    sold = reading.has("passengers", "flights", "seats", "flight", *f.TIMES) == ["passengers"]
    if sold and "fare" in column.concepts:
        has = f"it has {column.quoted()} and passengers, but no flights"
        return about_unread(
            column, f"its rows seem to be markets, whose journeys may have stops: {has}."
        )
    cause = f"some rows seem to be journeys, and not nonstop flights, by {column.quoted()}."
    if column.holds(Values.FEW_WORDS) and column.distinct > 1:
        direct = [v for v in column.values if "direct" in concepts(v)]
        if "direct" in column.concepts:
            direct += [v for v in column.values if yes_or_no(word_in(v)) == "yes"]
        if direct:
            return only_some_rows(column, cause, direct)
    # A hundred "connections" are passengers.
    other = column.concepts & _OTHER_THINGS or column.holds(Values.STAMPS, Values.CLOCKS)
    stopping = column.concepts & {"via", "stops"} and not other
    if stopping and not (column.numbers > _MOST_STOPS).any() and any(map(has_stops, column.values)):
        question = about_unread(column, cause, ("those rows are to be left out", "stops"))
        if reading.kind != "routes" or column.holds(Values.NUMBERS, Values.FLAGS):
            return question
        stops = (reading.fields["origin"], column, reading.fields["destination"])
        route = "route=concat_ws('-', {})".format(", ".join(f'"{stop.label}"' for stop in stops))
        return question.offering(
            f"If one aircraft flies both legs, give {setting('derive', route)}."
        )
    return None


def periods_of_passengers(reading: Trial, column: Profile) -> Question | None:
    """Statistics of passengers have a row for each place and period, and no flights."""
    amounts = reading.has("passengers", "flights", "weekdays", "seats", "flight")
    periodic = column.concepts & {"year", "month", "calendar"} and column.distinct > 1
    if reading.kind != "routes" or amounts != ["passengers"] or not periodic:
        return None
    cause = f"it has passengers for each period in {column.quoted()}, and no flights to count."
    return about_column(column, cause, ("all periods' passengers are to be added up", f.IGNORE))


def measures(reading: Trial, column: Profile) -> Question | None:
    """A column may say that a row counts seats or passengers, or a plan beside what flew."""
    if reading.kind == "flights" or column.distinct > 20 or not column.holds(Values.NAMES):
        return None

    def about(*wanted: str) -> list[str]:
        return [value for value in column.values if concepts(value) & set(wanted)]

    wanted = about("flight", "movement")
    others = [value for value in about("passengers", "seats", "load") if value not in wanted]
    if not others or not (wanted or "measure" in column.concepts):
        wanted = about("actual", "operated")
        others = about("scheduled", "compared") if wanted else []
    if not others and column.filled == 1 and column.distinct > 1:
        # "Last year" beside "This year".
        others = [v for v in about("compared") if "year" in concepts(v) and len(v.split()) == 2]
        wanted = [value for value in column.values if value not in others]
    if others and wanted:
        cause = f"its rows count different things: {column.quoted(others[0])} says which."
        return only_some_rows(column, cause, wanted)
    if others:
        cause = f"this table counts {others[0].lower()}, not movements, by {column.quoted()}."
        remedy = "Give the flights that it was made from, or counts of movements."
        return replace(about_unread(column, cause), remedy=remedy, traffic=False)
    return None


def overflights(reading: Trial, column: Profile) -> Question | None:
    """A tower's log may list the aircraft that only pass over."""
    at_home = reading.kind == "flights" and (reading.viewpoint.home or reading.has("airport"))
    values = column.values if at_home and column.holds(Values.FEW_WORDS) else []
    passing = [value for value in values if means(value, "direction", "overflight")]
    if not passing or not reading.counts.filter(column.cells.is_in(passing)).any():
        return None
    cause = f"some rows seem to be no movements here, by {column.quoted(passing[0])}."
    keep = setting("keep", f"\"{column.label}\" <> '{passing[0]}'")
    return about_unread(column, cause).preferring(f"To leave them out, give {keep}.")


def every_pair(reading: Trial, column: Profile) -> Question | None:
    """A list of every pair of many airports, with a figure that is 0 for some, is a matrix."""
    ends = reading.cells(*f.ENDS)
    if reading.kind != "routes" or ends.width < 2 or reading.has(*f.AMOUNTS, "weekdays"):
        return None
    if not column.holds(Values.NUMBERS) or (column.numbers > 0).fill_null(False).all():
        return None
    origins, destinations = (end.n_unique() for end in ends)
    complete = ends.n_unique() > 0.9 * origins * destinations
    if min(origins, destinations) < _LARGE_NETWORK or not complete:
        return None
    cause = f"it lists every pair of its airports, and {column.quoted()} may say which are routes."
    return about_unread(column, cause, ("it counts flights", "flights"))


def counts(reading: Trial, column: Profile) -> Question | None:
    named = "flights" in rules.named_by(column.header) and bool(column.concepts & _OF_FLIGHTS)
    uncounted = not reading.has("flights", "arrivals", "weekdays", "monday")
    if reading.kind == "routes" and uncounted and named and not column.holds(Values.NUMBERS):
        cause = f"{column.quoted()} seems to give the flights, but not as numbers or weekdays."
        return about_unread(column, f"{cause} Write them as 7 or as 1234567.")
    figures = column.holds(Values.COUNTS) and not column.holds(Values.ROW_NUMBERS)
    if not figures or column.concepts & _OTHER_THINGS:
        return None
    if reading.kind == "counts":
        return further_counts(reading, column)
    if reading.kind == "routes" and reading.inferred("flights"):
        return _further_flights(reading.fields["flights"], column)
    usual = column.numbers.quantile(0.5) or 0
    if not uncounted or (column.numbers == 1).all() or usual > _LARGEST_COUNT:
        return None
    # "Landings" in any log; an unknown header only where the rows may be totals.
    named = named or column.concepts in ({"arrival", "count"}, {"departure", "count"})
    vague = rules.is_vague(column.header) and "id" not in column.concepts
    if not named and not (vague and _may_be_totals(reading, column)):
        return None
    quoted = column.quoted(f"{column.numbers.quantile(1.0):.0f}")
    if usual < 1 and reading.has(*f.TIMES):
        cause = f"{quoted} may count further movements."
        return about_unread(column, f"{cause} To count them, give each its own row.")
    both = len(reading.has(*f.ENDS)) == 2 and not reading.has(*f.TIMES)
    return about_unread(
        column,
        f"each row would count as one flight, but {quoted} may say how many it stands for.",
        ("it counts flights", "flights" if both or reading.kind == "routes" else "movements"),
    )


def _further_flights(first: Profile, column: Profile) -> Question | None:
    """Statistics of punctuality count apart the flights that had no plan."""
    flown = {"actual", "flight"} <= column.concepts and "actual" not in first.concepts
    if not flown or not column.numbers.sum() or (column.numbers == first.numbers).all():
        return None
    cause = f"{column.quoted()} counts flights that flew, beside {first.label!r}."
    both = setting("derive", f'flights="{first.label}" + "{column.label}"')
    question = about_unread(column, cause, ("it has them all", "flights"))
    return question.preferring(f"If they add up, give {both}.")


def _may_be_totals(reading: Reading, column: Profile) -> bool:
    """Whether nothing shows that each row is one flight."""
    shortest_bin = 5 if column.concepts & {"total", "count"} else 15
    if reading.turnarounds or has_minutes_within(reading, shortest_bin):
        return False
    if has_single_flights(reading) or reading.has("flight"):
        # A flight number flies once a day, but may have a row for each month.
        gaps = reading.days().unique().sort().diff().drop_nulls()
        return len(gaps) > 0 and (gaps >= 28).all()
    figures = [c.cells.name for c in reading.unread() if c.holds(Values.NUMBERS)]
    repeated = reading.sample().drop(figures).is_duplicated().sum() > 0.1 * reading.rows
    return not repeated or reading.kind == "routes"
