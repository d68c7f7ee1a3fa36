"""A reading fails if it loses many rows, a whole direction or an airport, or knows no airports."""

import re
from collections.abc import Iterator

import polars as pl

from aerostrata.core.settings import setting
from aerostrata.core.words import clock_text, counted, verb
from aerostrata.ingest.checks.trial import Trial
from aerostrata.ingest.lexicon.meanings import SIDES, has_happened, is_status, is_total
from aerostrata.ingest.mapping import fields as f
from aerostrata.ingest.mapping.table import Question
from aerostrata.ingest.profiles.kinds import Values
from aerostrata.ingest.reading import rules
from aerostrata.ingest.reading.reading import Reading, about_column, with_options
from aerostrata.ingest.reading.times import true_times
from aerostrata.ingest.records.batch import Reason
from aerostrata.ingest.values.stamps import DAY
from aerostrata.ingest.values.words import each, stops_of

_UNREADABLE = [Reason.NO_TIME, Reason.NO_AIRPORT, Reason.NO_DIRECTION, Reason.NO_COUNT]
_MISPLACED = 180
_TWO_NUMBERS = re.compile(r"([A-Z\d]{2}) *\d+ *([/+,]) *\1 *\d")
_NO_AIRPORTS = (Values.ROUTES, Values.STAMPS, Values.CLOCKS, Values.DATES)


def lost_rows(reading: Trial) -> Iterator[Question]:
    rows = reading.records.select("line", pl.col("reason").cast(pl.String))
    lost = rows.filter(pl.col("reason").is_in(_UNREADABLE), ~reading.counts.gather(rows["line"]))
    if reading.kind == "counts":
        # In a table of hours, a blank is a quiet hour.
        lost = lost.filter(pl.col("reason") != Reason.NO_COUNT)
    if lost.height < 3:
        return
    is_lost = pl.int_range(reading.rows, eager=True).is_in(lost["line"].implode())
    # Only some rows of a schedule are tried.
    tried = rows["line"].n_unique()
    # A timetable's row is a season of flights, and it has few rows that are none.
    share = 0.1 if reading.has("weekdays", "monday") else 0.5 if tried < 50 else 0.2
    many = is_lost.sum() > share * tried
    for status in reading.of("status"):
        flown = each(status.cells.filter(is_lost), has_happened, pl.Boolean)
        many |= flown.sum() > max(0.05 * tried, 5)
    what = "many of its rows" if many else next(_lost_groups(reading, is_lost), "")
    if what and reading.counted.height:
        line, reason = lost.row(0)
        cells = ", ".join(repr(str(c or "")) for c in reading.cells(*reading.fields).row(line))
        yield Question(
            f"as it is read, {what} would be lost ({reason}), as would the row of {cells[:160]}.",
            f"Name the right columns with {setting('columns')}, or make them with "
            f"{setting('derive')}. If such rows are not wanted, leave them out with "
            f"{setting('keep')}.",
            "derive",
        )


def _lost_groups(reading: Reading, is_lost: pl.Series) -> Iterator[str]:
    """Each direction or airport whose rows are all lost."""
    for name in reading.has("airport", *(["direction"] if reading.kind == "flights" else [])):
        column = reading.fields[name]
        rows = pl.DataFrame({"value": column.cells, "lost": is_lost})
        if name == "direction":
            rows = rows.filter(reading.meanings(name).ne_missing("neither"))
        groups = rows.drop_nulls().group_by("value").agg(pl.col("lost").all(), pl.len())
        for value in groups.filter("lost", pl.col("len") > 2)["value"].sort():
            if not is_total(str(value)):
                yield f"every row with {value!r} under {column.label!r}"


def sparse_actual_times(reading: Trial) -> Iterator[Question]:
    """A flight with no actual time does not count, which is right only if it did not fly."""
    names = true_times(reading)
    if reading.kind != "flights" or reading.is_schedule or not names or "keep" in reading.fields:
        return
    # A feed has several rows for a flight, and only the last has its actual time.
    flight = pl.struct("flight", *f.ENDS, pl.col("start") // DAY)
    updated = pl.col("flight").is_not_null() & (pl.col("reason") == Reason.USED).any().over(flight)
    rows = reading.records.filter(~updated | (pl.col("reason") != Reason.NO_ACTUAL))
    flown = reading.counted["start"]
    # On a live board, the flights after the last one that flew are yet to come.
    past = rows.filter(pl.col("start") < (flown.quantile(0.9) or 0))
    lacking = past.filter(reason=Reason.NO_ACTUAL)["line"]
    many = len(lacking) > max(0.5 * past.height, 5)
    if not reading.has("status", "cancelled", "operated", "remarks"):
        # With no word for a cancellation, a blank may be one, but not on so many rows long past.
        over = past.filter(pl.col("start") < pl.col("start").max() - _MISPLACED)
        many |= over.filter(reason=Reason.NO_ACTUAL).height > max(0.2 * over.height, 20)
    for status in reading.has("status"):
        said_flown = each(reading.fields[status].cells.gather(lacking), has_happened, pl.Boolean)
        many |= said_flown.sum() > max(0.05 * past.height, 5)
    for load in reading.of("passengers"):
        many |= (load.numbers.gather(lacking) > 0).sum() > max(0.05 * past.height, 5)
    waiting = rows.filter(reason=Reason.NO_ACTUAL).height
    # Statuses such as Landed tell the few flights that have flown from those still to come.
    live = any(any(map(has_happened, status.words)) for status in reading.of("status"))
    many |= waiting > max(9 * len(flown), 5) and not live
    if reading.has("direction"):
        sides = reading.meanings("direction")
        absent = {*SIDES} - {*sides.filter(reading.counts)}
        many |= any((sides.gather(lacking) == side).sum() > 2 for side in absent)
    if many:
        column, estimate_of = reading.fields[names[0]], {of: n for n, of in f.ESTIMATES.items()}
        # Of the gate's time and the runway's at one end, the gate's comes first.
        estimates = {estimate_of[f.PLAN_OF[n]]: reading.fields[n].label for n in reversed(names)}
        question = with_options(
            f"{waiting:,} of {counted(waiting + len(flown), 'flight')} "
            f"{verb(waiting, 'has', 'have')} no time in {column.quoted()}, and nothing says that "
            "they were cancelled.",
            "columns",
            {",".join(map("=".join, estimates.items())): "they flew at their planned times"},
            column.label,
        )
        timed = (f'"{reading.fields[name].label}" IS NOT NULL' for name in names)
        keep = setting("keep", " OR ".join(timed))
        yield question.offering(f"If they did not fly, give {keep}.")


def unknown_airports(reading: Trial) -> Iterator[Question]:
    """Names of places are taken as typed. Anything else must mostly be airports that we know."""
    for name in reading.has(*f.PLACES):
        column = reading.fields[name]
        numbered = column.holds(Values.FLIGHTS) and name not in rules.named_by(column.header)
        wrong = column.holds(*_NO_AIRPORTS) or (numbered and column.distinct > 3)
        coded = column.holds(Values.CODES) or not column.holds(Values.NAMES, Values.BLANK)
        # In a table of counts or routes, a column that is headed so may have a user's own codes.
        stated = reading.kind != "flights" and name not in reading.by_values
        doubted = coded and column.distinct > 3 and not stated
        if not wrong and (not doubted or reading.confirmed(name)):
            continue
        codes = column.codes.filter(reading.counts | reading.counted.is_empty()).drop_nulls()
        if reading.are_placed(codes).sum() * 2 < len(codes):
            ways = [("it holds both ends", "route")] if column.holds(Values.ROUTES) else []
            ways += [] if wrong else [("they are airports all the same", name)]
            cause = f"{column.quoted()} is read as {name}, but most of its values are no airports."
            question = about_column(column, cause, *ways, ("it is something else", f.IGNORE))
            yield question.offering(f"Unknown airports can be added with {setting('airports')}.")


def journeys_as_flights(reading: Trial) -> Iterator[Question]:
    at_home = reading.has("direction") or reading.turnarounds
    if reading.kind == "flights" and reading.inferred("route") and not at_home:
        column = reading.fields["route"]
        if stopping := [route for route in column.values if len(stops_of(route)) > 2]:
            cause = f"{column.quoted(stopping[0])} has stops on the way, and no times for them."
            yield about_column(column, cause, ("only its two ends are to count", "route"))


def connections_as_flights(reading: Trial) -> Iterator[Question]:
    """A timetable for passengers lists connections, each under two of an airline's numbers."""
    at_home = reading.has("direction") or reading.turnarounds or len(reading.timed_sides()) < 2
    if at_home or not reading.inferred("flight") or "keep" in reading.fields:
        return
    column = reading.fields["flight"]
    found = [pair for value in column.values if (pair := _TWO_NUMBERS.match(value))]
    if len(found) > max(0.05 * len(column.values), 2):
        cause = f"some rows seem to be connections, by {column.quoted(found[0].string)}."
        direct = setting("keep", f"\"{column.label}\" NOT LIKE '%{found[0][2]}%'")
        question = about_column(column, cause, ("each is one flight", "flight"))
        yield question.preferring(f"If they are, give {direct}.")


def transfers_by_road(reading: Trial) -> Iterator[Question]:
    """A plan of rotations may list the shuttles between a city's airports among its flights."""
    if reading.kind != "flights" or "keep" in reading.fields or len(reading.inferred(*f.ENDS)) < 2:
        return
    legs = reading.counted.select(f.ENDS).drop_nulls().filter(pl.nth(0) != pl.nth(1))
    cities = dict(
        reading.places.lookup({*legs["origin"], *legs["destination"]})["code", "metro"].rows()
    )
    start, end = (codes.replace_strict(cities, return_dtype=pl.String) for codes in legs)
    within = legs.filter(start == end)
    if within.height > max(0.05 * legs.height, 10):
        origin, destination = reading.of(*f.ENDS)
        codes = ", ".join(
            f"'{code}'" for code in sorted({*within["origin"], *within["destination"]})
        )
        away = " OR ".join(f'"{end.label}" NOT IN ({codes})' for end in (origin, destination))
        cause = (
            f"{counted(within.height, 'row')} go between airports of one city, as from "
            f"{' to '.join(within.row(0))}, and may be transfers by road."
        )
        question = about_column(origin, cause, ("they are flights", "origin"))
        yield question.preferring(f"If they are, give {setting('keep', away)}.")


def unreadable_times(reading: Trial) -> Iterator[Question]:
    """Flights whose times cannot be read would be lost, or counted at their planned ones."""
    times = reading.has(*f.TIMES) if reading.kind == "flights" else []
    for name in times:
        column = reading.fields[name]
        if column.cells.dtype == pl.String and column is not reading.fields.get("status"):
            clocks = column.cells.str.contains(r"\d[:.h]?\d\d").fill_null(False)
            lost = column.cells.filter(clocks & reading.stamps(name)["clock"].is_null())
            lost = lost.filter(~each(lost, is_status, pl.Boolean))
            if len(lost) > max(min(0.2 * int(clocks.sum()), 10), 0.02 * int(clocks.sum()), 2):
                cause = f"many times in {column.quoted(lost[0])} cannot be read."
                others = [("the flights' other times will do", f.IGNORE)] if times[1:] else []
                remedy = f"Make them with {setting('derive', f'{name}=...')}."
                keep = f"Rows that are not wanted can be left out with {setting('keep')}."
                yield about_column(column, cause, *others).preferring(remedy).offering(keep)


def placeholders(reading: Trial) -> Iterator[Question]:
    """One actual minute for many flights that were planned hours away from it is no time."""
    planned = (name for name in reading.has(*f.PLAN_OF) if reading.has(f.PLAN_OF[name]))
    for name in (name for name in planned if not reading.confirmed(name)):
        clocks, column = reading.stamps(name)["clock"], reading.fields[name]
        far = reading.minutes_after(name, f.PLAN_OF[name]).abs() > _MISPLACED
        # Codeshares have one plan between them.
        times = pl.DataFrame({"plan": reading.stamps(f.PLAN_OF[name])["clock"], "clock": clocks})
        first = times.with_columns(day=reading.days()).to_struct().is_first_distinct()
        outliers = clocks.filter(far & (clocks != 0) & first)
        for clock, rows in outliers.value_counts(sort=True).head(1).iter_rows():
            if rows > max(2, len(outliers) / 2, clocks.count() / 50):
                written = column.cells.filter(clocks == clock)[0]
                question = with_options(
                    f"{counted(rows, 'flight')} {verb(rows, 'has', 'have')} {clock_text(clock)} in "
                    f"the column {column.label!r}, hours from their plan.",
                    "derive",
                    {f"{name}=nullif(\"{column.label}\", '{written}')": "it stands for no time"},
                    column.label,
                )
                real = about_column(column, "", ("those are their true times", name))
                yield question.offering(real.remedy)
