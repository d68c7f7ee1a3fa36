"""Every column is accounted for: one that is unread must not change what a row means."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from aerostrata.core.settings import setting
from aerostrata.core.words import counted
from aerostrata.ingest.checks import multiples, outcomes
from aerostrata.ingest.checks.trial import Trial
from aerostrata.ingest.lexicon.lookup import concepts
from aerostrata.ingest.lexicon.meanings import SIDES
from aerostrata.ingest.mapping import fields as f
from aerostrata.ingest.mapping.table import Question
from aerostrata.ingest.profiles.kinds import WRITTEN_TIMES, Values
from aerostrata.ingest.profiles.profile import Profile
from aerostrata.ingest.reading import rules
from aerostrata.ingest.reading.ends import is_twin
from aerostrata.ingest.reading.reading import Reading, about_unread
from aerostrata.ingest.reading.times import (
    is_near,
    on_the_marks,
    same_instants,
    scatters_around,
    true_times,
)
from aerostrata.ingest.records.batch import Reason

_MOST_STATUSES = 5
# A column that has the far end on this share of the rows is of the same flights' other stops.
_MOST = 0.7
_NOT_ACTUAL = {"scheduled", "requested", "estimated", "operations", "duration", "delay", "gate"}
_OF_TIMES = ("scheduled", "actual", "runway", "block", "hour", "date", *SIDES, *f.ENDS)
# What a header is about, for each concept that shows a column to be harmless.
_SUBJECTS = {
    "people": ("passengers", "people"),
    "a place at the airport": ("terminal", "gate", "runway"),
    "geography": ("geography", "position", "part", "city"),
    "the weather": ("weather",),
    "a load or a price": ("load", "fare", "seats"),
    "punctuality": ("delay", "estimated", "duration", "taxi"),
    "the calendar": ("calendar", "weekdays", "year", "month"),
    "the aircraft or its operation": ("aircraft", "airline", "operations", "rules"),
    "record keeping": ("record", "id"),
}


def unread_columns(reading: Trial) -> Iterator[Question]:
    raised = (filter(None, (doubt(reading, c) for doubt in _DOUBTS)) for c in reading.unread())
    found = [question for questions in raised for question in islice(questions, 1)]
    # A table has one status. Many columns that look like one are a chart, or a grid of marks.
    statuses = [question for question in found if f"status={question.column}" in question.choices]
    return (q for q in found if q not in statuses or len(statuses) <= _MOST_STATUSES)


def why_unread(reading: Reading, column: Profile) -> str:
    """The reason that a column which raises no question is not used."""
    if column in reading.among(reading.given.ignored):
        return "as you said"
    if column in reading.among(reading.given.where):
        return "rows are kept by it"
    if not reading.own:
        return "this layout does not need it"
    if not column.examples:
        return "it is blank"
    if column.holds(Values.ROW_NUMBERS):
        return "it numbers the rows"
    for name in reading.has(*rules.named_by(column.header)):
        return f"{reading.fields[name].label!r} is read instead"
    for subject in (subject for subject, of in _SUBJECTS.items() if column.concepts & {*of}):
        return f"it is about {subject}"
    if column.distinct == 1:
        return "it is the same in every row"
    return "its values do not bear on the counts"


def _places(reading: Trial, column: Profile) -> Question | None:
    """Before a table is taken as one airport's, its own airports must be used or ruled out."""
    if column.holds(Values.LISTS) and not column.concepts & {"passengers", "people"}:
        cause = f"each cell of {column.quoted()} holds a list with several times."
        return about_unread(column, f"{cause} Give each of them its own row.")
    used = reading.of(*f.PLACES)
    if len(used) + 2 * len(reading.has("route")) >= (1 if reading.kind == "counts" else 2):
        return None
    if column.holds(Values.ROUTES) and reading.kind != "counts":
        cause = f"{column.quoted()} seems to hold routes."
        return about_unread(column, cause, ("it has each flight's two ends", "route"))
    vague = rules.is_vague(column.header) or column.concepts & {"airport", "city", "route", *f.ENDS}
    of_airports = "airport" in column.concepts
    named = rules.named_by(column.header)
    for end in (name for name in (named if of_airports else named[:1]) if name in f.ENDS):
        if not used and reading.kind != "counts" and (of_airports or column.holds(Values.TEXT)):
            cause = f"{column.quoted()} is headed as the flights' {end}, but is not understood."
            return about_unread(column, cause, ("it is", end))
    if vague and column.holds(Values.CODES):
        return _airport_codes(reading, column, used)
    names = column.holds(Values.NAMES) and not (column.holds(Values.FEW_WORDS) or column.concepts)
    if names and reading.kind == "counts" and column.distinct * 2 < reading.rows:
        cause = f"its counts are split by {column.quoted()}."
        return about_unread(column, cause, ("those are airports", "airport"))
    return None


def _airport_codes(reading: Trial, column: Profile, used: list[Profile]) -> Question | None:
    codes = column.codes.drop_nulls().unique()
    if reading.located(codes).height < 0.9 * len(codes):
        return None
    # A slot list has each flight's nearest stop, and its last, which is mostly the same.
    alike = ((column.codes == other.codes).sum() > _MOST * reading.rows for other in used)
    if any(alike) or any(is_twin(column, other) for other in used):
        return None
    if set(codes) == {reading.viewpoint.home}:
        return None
    # Three letters are an airline or a status as often as an airport.
    sure = column.holds(Values.AIRPORTS) or reading.viewpoint.home in codes
    if not sure and (outcomes.explained(reading, column) or used):
        return None
    ways = [("they are the airports whose rows these are", "airport")]
    if reading.kind != "counts" and not used:
        ways.append(("they are the flights' far ends", "other"))
    return about_unread(column, f"{column.quoted()} seems to hold airports.", *ways)


def _two_words(reading: Trial, column: Profile) -> Question | None:
    """Two words that alternate may be directions, where no column surely gives the direction."""
    ends = reading.of(*f.ENDS)
    sure = reading.has("direction", "route", *f.SCHEDULED, *f.ACTUAL) or reading.given.side
    if reading.kind != "flights" or sure or (len(ends) == 2 and min(e.distinct for e in ends) > 1):
        return None
    few = 1 < column.distinct <= 4 and column.holds(Values.FEW_WORDS)
    # Gates and piers go by letters too.
    lettered = column.words.keys() == {"a", "d"} and not column.concepts & {"gate", "terminal"}
    if not few or not (lettered or rules.is_vague(column.header)):
        return None
    (one, most), (other, fewer), *_ = column.cells.drop_nulls().value_counts(sort=True).rows()
    alternate = fewer >= max(0.25 * reading.rows, 2) and most + fewer >= 0.9 * reading.rows
    pair = {str(one).lower(), str(other).lower()}
    # D, I and N are domestic, international and national.
    known = pair <= set("din") or any(
        concepts(w) - {*SIDES} or concepts(w, "service") or re.search(r"\d\W?[1-9]|\d\d", w)
        for w in pair
        if len(w) > 1
    )
    # An aircraft type or an airline that lands also takes off, so it has both directions.
    if not alternate or known or outcomes.explained(reading, column, "aircraft"):
        return None
    return about_unread(
        column,
        f"this seems to be one airport's log, and the column {column.label!r} has two words, "
        f"{one!r} and {other!r}, which may be arrival and departure.",
        ("they are", "direction"),
    )


def _ports_of_call(reading: Trial, column: Profile) -> Question | None:
    """A flight may have a row for its origin, and another for its destination."""
    if reading.kind != "flights" or not column.holds(Values.FEW_WORDS):
        return None
    ends = {end: word for word in column.values for end in f.ENDS if concepts(word) == {end}}
    if len(ends) < 2:
        return None
    meanings = f"{ends['origin']}=departure,{ends['destination']}=arrival"
    cause = f"each row seems to be one end of a flight, by {column.quoted()}."
    question = about_unread(column, cause, ("it is", "direction"))
    return question.offering(f"With the first, also give {setting('words', meanings)}.")


def _weekdays(reading: Trial, column: Profile) -> Question | None:
    if "fortnight" in column.concepts and set(column.words) - {"0", "1"}:
        cause = f"some flights do not operate every week, by {column.quoted()}."
        return about_unread(column, f"{cause} Give each such date its own row.")
    if reading.kind == "counts" or reading.has("flights", "weekdays", "monday"):
        return None
    if column.holds(Values.WEEKDAYS) and (
        rules.is_vague(column.header) or "weekdays" in column.concepts or column.holds(Values.TEXT)
    ):
        cause = (
            f"this seems to be a timetable: {column.quoted()} holds weekdays, so a row stands for "
            "several flights. To date them, it needs each row's first and last day."
        )
        return about_unread(column, cause)
    return None


def _second_date(reading: Trial, column: Profile) -> Question | None:
    """A date that is a week or more after the row's own may end a period."""
    ends = column.concepts & {"last", "period"} and "record" not in column.concepts
    varies = rules.is_vague(column.header) and column.distinct > 1
    if not column.holds(Values.DATES) or reading.has("flights") or not (ends or varies):
        return None
    later = (reading.stamps(column)["day"] - reading.days()).drop_nulls()
    if (later >= 6).sum() * 2 <= len(later) or (later < 0).any():
        return None
    return about_unread(
        column,
        f"{column.quoted()} holds a second date, up to {counted(later.sort()[-1], 'day')} after "
        "the first, so a row may stand for a period. Such a schedule needs a column of weekdays.",
    )


def _actual_times(reading: Trial, column: Profile) -> Question | None:
    """Times that scatter around the planned ones, where those alone would be counted."""
    stated = any(c.concepts & {"actual", "block"} for c in reading.of(*true_times(reading)))
    guessed = "actual" in column.concepts and not stated and reading.inferred(*f.PLAN_OF)
    timed = true_times(reading) or reading.has(*f.ESTIMATES)
    if reading.kind != "flights" or (timed and not guessed):
        return None
    known = column.concepts & _NOT_ACTUAL
    estimates = (c.cells for c in reading.columns if "estimated" in c.concepts)
    timed_too = column.holds(*WRITTEN_TIMES, Values.CLOCK_NUMBERS)
    if not timed_too or known or any(map(column.cells.equals, estimates)):
        return None
    for name in reading.has(*f.TIMES):
        # Plans keep to the five-minute marks, so times that do so more are another plan.
        looser = on_the_marks(reading, column) <= on_the_marks(reading, name)
        if looser and scatters_around(reading, column, name) and is_near(reading, column, name, 45):
            cause = (
                f"flights would be counted at the times in {reading.fields[name].label!r}, but "
                f"{column.quoted()} may hold their actual times."
            )
            plan = f.PLAN_OF.get(name, name)
            moved = "" if reading.has(plan) else f"{plan}={reading.fields[name].label},"
            return about_unread(column, cause, ("it does", moved + f.ACTUAL_OF.get(name, name)))
    return None


def _fuller_times(reading: Trial, column: Profile) -> Question | None:
    """Times like the read ones, which the rows that would be lost have too, may be the plan."""
    if reading.kind != "flights" or "record" in column.concepts or not column.holds(*WRITTEN_TIMES):
        return None
    lost = reading.records.filter(reason=Reason.NO_TIME)["line"].unique()
    if column.cells.gather(lost).count() <= max(0.05 * reading.rows, 5):
        return None
    for name in (n for n in reading.inferred(*f.TIMES) if is_near(reading, column, n, 45)):
        label, plan = reading.fields[name].label, f.PLAN_OF.get(name, name)
        cause = f"rows with no time in {label!r} would be lost, but have one in {column.quoted()}."
        both = f"{f.ACTUAL_OF.get(name, name)}={label},{plan}"
        ways = ("those are the plan, and the others actual", both), ("only those count", name)
        return about_unread(column, cause, *ways)
    return None


def _times(reading: Trial, column: Profile) -> Question | None:
    """Times that are not read, where they may be the only ones at an end."""
    times = reading.has(*f.TIMES)
    lacking = [name for name in rules.named_by(column.header) if name in f.TIMES]
    vague = rules.says_only(column.header, "time", "date", "first", "last")
    timed = column.holds(*WRITTEN_TIMES) and column.distinct > (reading.rows > 1)
    dated = column.holds(Values.STAMPS) or (reading.given.start and not reading.days().count())
    if reading.kind == "routes" and (not dated or reading.has("flights")):
        return None
    duration = {"flight"} <= column.concepts <= {"time", "flight", "block"}
    if reading.kind == "counts" or (times and duration):
        return None
    read = reading.has(*lacking[:1], *(t for name in lacking[:1] for t in f.AT_HOME.get(name, ())))
    # "Actual terminal" is no time.
    of_time = "time" in column.concepts or (
        column.concepts & {"scheduled", "actual"} and rules.says_only(column.header, *_OF_TIMES)
    )
    named = of_time and not read
    garbled = not column.holds(*WRITTEN_TIMES, Values.DATES, Values.LISTS) and column.mostly(
        re.compile(r"\d").search, 0.5
    )
    if lacking and named and garbled and not (true_times(reading) or _is_hour(reading, column)):
        hours = (column.numbers <= 24).all() and column.numbers.count()
        why = "are all from 0 to 24, so they could be hours" if hours else "cannot be read"
        question = about_unread(column, f"the times in {column.quoted()} {why}.")
        derive = setting("derive", f"{lacking[0]}=...")
        return question.preferring(f"Make them, as 09:05, with {derive}.")
    harmless = column.concepts & {"record", "duration", "operations", "delay", "weather"}
    if not timed or not (vague or lacking or (not times and not harmless)):
        return None
    sides = reading.timed_sides()
    one_ended = len(reading.has(*f.ENDS)) < 2 and not reading.has("route")
    one_ended |= len(reading.has("direction", "scheduled_time")) == 2
    # Bare numbers may be durations, so they are in doubt beside clocks that are written out.
    numbers = {t for t in reading.inferred(*times) if not reading.fields[t].holds(*WRITTEN_TIMES)}
    guessed = (set(times) & reading.by_values) | numbers
    near = any(is_near(reading, column, t, 30) or same_instants(reading, column, t) for t in times)
    if len(sides) == 2 or (times and one_ended and not guessed) or (near and not guessed):
        return None
    if any(same_instants(reading, column, t) and is_near(reading, column, t, 0) for t in times):
        return None
    ways = [
        (f"they are {side}s", f"actual_{side}") for side in reversed(SIDES) if side not in sides
    ]
    return about_unread(
        column,
        f"this seems to be a log, but the times in {column.quoted()} are not understood.",
        *([("they are the flights' times", "time")] if one_ended else ways),
    )


def _is_hour(reading: Trial, column: Profile) -> bool:
    """Whether it has the hours of a time that is read."""
    same = (column.numbers == reading.stamps(t)["clock"] // 60 for t in reading.has(*f.TIMES))
    return any(rows.count() and rows.all() for rows in same)


_DOUBTS: tuple[Callable[[Trial, Profile], Question | None], ...] = (
    *(_places, multiples.repeated_header, outcomes.flags, outcomes.words, _two_words),
    *(_ports_of_call, outcomes.possible_status, _weekdays, _second_date, _actual_times, _times),
    *(_fuller_times, multiples.journeys, multiples.measures, multiples.every_pair),
    *(multiples.counts, multiples.periods_of_passengers, multiples.events, multiples.round_trips),
    multiples.overflights,
)
