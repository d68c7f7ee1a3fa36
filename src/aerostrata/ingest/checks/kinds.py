"""Tables that are not recognised, or that hold something other than flights or their counts."""

import re
from collections.abc import Iterator
from dataclasses import replace

from aerostrata.core.settings import setting
from aerostrata.core.words import some
from aerostrata.ingest.layouts import bts
from aerostrata.ingest.mapping import fields as f
from aerostrata.ingest.mapping.table import Question
from aerostrata.ingest.profiles.kinds import WRITTEN_TIMES, Values
from aerostrata.ingest.reading import rules
from aerostrata.ingest.reading.ends import is_twin
from aerostrata.ingest.reading.reading import Reading, about_column, about_unread, with_options
from aerostrata.ingest.reading.times import on_the_marks
from aerostrata.ingest.reading.viewpoint import contrary_times
from aerostrata.ingest.values.words import squeeze

TEMPLATE = (
    "date,flight,origin,destination,scheduled_departure,actual_departure,"
    "scheduled_arrival,actual_arrival,status"
)
_HEADERS_SHOWN = 15


def unrecognised(reading: Reading) -> Question:
    """What the table seems to be, and which columns would make it so."""
    headers = some([c.label[:30] for c in reading.columns if c.header], _HEADERS_SHOWN)
    cause = f"its columns are not recognised. It has: {headers or 'no header'}."
    codes = [c for c in reading.columns if c.holds(Values.CODES)]
    times = [c for c in reading.columns if c.holds(*WRITTEN_TIMES)]
    dates = [c for c in reading.columns if c.holds(Values.DATES, Values.STAMPS)]
    counts = [c for c in reading.free() if c.holds(Values.COUNTS)]
    counts = [c for c in counts if not c.holds(Values.ROW_NUMBERS) or len(counts) == 1]
    counts.sort(key=lambda column: not rules.is_vague(column.header))
    ways = {}
    if len(codes) > 1:
        for a, b in (codes[:2], codes[1::-1]):
            ways[f"origin={a.label},destination={b.label}"] = f"flights go from {a.quoted()}"
    elif reading.given.airport and reading.has("airport") and not reading.has("date"):
        far = reading.fields["airport"]
        ways[f"other={far.label}"] = f"{far.quoted()} has the far ends of its routes"
    elif dates and counts and not reading.has("flight", "status"):
        ways = {f"movements={c.label}": f"{c.quoted()} counts movements" for c in counts[:3]}
    elif times:
        first = times[0]
        basis = "scheduled" if on_the_marks(reading, first) > 0.9 else "actual"
        ways = {f"{basis}_{s}={first.label}": f"{first.quoted()} has {s}s" for s in f.FIELDS_AT}
    question = with_options(cause, "columns", ways)
    if len(counts) > 1 and any(way.startswith("movements=") for way in ways):
        parts = " + ".join(f'"{column.label}"' for column in counts[:2])
        added = setting("derive", f"movements={parts}{' + ...' * (len(counts) > 2)}")
        question = question.preferring(f"If several columns add up to the movements, give {added}.")
    remedy = question.remedy or (
        "Flights need airports and times, counts need a date and movements, and routes need two "
        f"airports. Name them as in {setting('columns', 'origin=From,destination=To')}, or make "
        f"them from its columns with {setting('derive')}."
    )
    return replace(question, remedy=remedy, traffic=False)


def rivals(reading: Reading) -> Iterator[Question]:
    """Values alone cannot choose between two columns that differ."""
    for name in reading.inferred(
        "date", "time", "direction", "airport", "other", "movements", "flights"
    ):
        column = reading.fields[name]
        others = [c for c in reading.rivals.get(name, ()) if c in reading.unread()]
        others = [c for c in others if not c.cells.equals(column.cells)]
        others = [c for c in others if name == "flights" or not is_twin(c, column)]
        if others and (name in reading.by_values or name in f.AMOUNTS):
            ways = {f"{name}={c.label}": f"it is {c.quoted()}" for c in (column, *others[:3])}
            cause = f"more than one column could be its {name}."
            yield with_options(cause, "columns", ways, column.label)


def positions(reading: Reading) -> Iterator[Question]:
    """A tracker's reports have a call sign and a time, as a log's rows do."""
    heights = [c for c in reading.unread() if "altitude" in c.concepts]
    placed = sum("position" in c.concepts for c in reading.unread()) > 1
    if heights and placed and not reading.has(*f.ENDS, "direction"):
        cause = f"these seem to be aircraft's positions, not flights: it has {heights[0].quoted()}."
        yield about_unread(heights[0], f"{cause} Give a list with a row for each flight.")


def markets(reading: Reading) -> Iterator[Question]:
    """BTS publishes passengers by market and by segment, under the same headers."""
    if reading.layout.name != bts.T100.name or not reading.inferred("passengers"):
        return
    if not any(re.fullmatch(bts.SEGMENT_ONLY, squeeze(c.header)) for c in reading.columns):
        question = about_column(
            column := reading.fields["passengers"],
            f"this seems to be T-100's market table: it has {column.quoted()} but no departures, "
            "seats or aircraft. A market may have stops on the way, and is no route.",
            ("it is the segment table", "passengers"),
        )
        yield question.preferring(bts.T100.advice)


def visits(reading: Reading) -> Iterator[Question]:
    """An aircraft's previous airport and its next are the far ends of two flights."""
    ends = reading.of(*reading.inferred(*f.ENDS))
    if len(ends) < 2 or reading.turnarounds or reading.has("direction"):
        return
    if "compared" in ends[0].concepts:
        cause = f"by {ends[0].quoted()}, each row seems to be an arrival and then a departure."
        question = about_column(
            ends[0], cause, ("it is where the row's one flight starts", "origin")
        )
        yield question.preferring("Add the time of each, or save them as separate rows.")


def one_sided_times(reading: Reading) -> Iterator[Question]:
    """A board may head the time of its arrivals "STD" too."""
    own = len(reading.has(*f.ENDS)) < 2 or reading.viewpoint.home or reading.has("airport")
    names = contrary_times(reading) if own and reading.has("direction") else []
    if not names or reading.has(*f.EITHER_END) or reading.confirmed(*names):
        return
    first, (side,) = reading.fields[names[0]], reading.timed_sides()
    here = ",".join(f"{f.HOME_TIME_OF[name]}={reading.fields[name].label}" for name in names)
    ways = {
        here: "it is the time at the log's own airport",
        f"{names[0]}={first.label}": f"it is every flight's {side}",
    }
    cause = f"{first.quoted()} is named for {side}s, but some flights go the other way."
    yield with_options(cause, "columns", ways, first.label)


def periods(reading: Reading) -> Iterator[Question]:
    """A flight with a period of weeks is many flights, on days that must be known."""
    dated = [name for name in reading.has(*f.TIMES) if reading.stamps(name)["day"].count()]
    period = reading.of(*f.PERIOD, "weekdays", *f.DAYS_OF_WEEK)
    if dated and reading.has(*f.PERIOD):
        cut = (f'{name}=substr("{reading.fields[name].label}", 12, 5)' for name in dated)
        clocks = " ".join(setting("derive", text) for text in cut)
        yield with_options(
            f"it has periods, by {period[0].quoted()}, but its times have dates of their own.",
            "columns",
            {",".join(f"ignore={column.label}" for column in period): "each row is one flight"},
        ).offering(f"Else give the clocks alone, as with {clocks}.")
    if reading.has(*f.PERIOD) and not reading.has("weekdays", *f.DAYS_OF_WEEK):
        column = reading.of(*f.PERIOD)[0]
        question = with_options(
            f"it is a schedule with periods, by {column.quoted()}, but no column is understood as "
            "the days of the week on which a flight operates.",
            "derive",
            {"weekdays='1234567'": "all flights are daily"},
        )
        named = f"Or name their column with {setting('columns', 'weekdays=HEADER')}."
        yield question.offering(named)
