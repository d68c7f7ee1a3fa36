"""From tables with one layout to their mapping: a reading is chosen, tried out, and checked."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import polars as pl

from aerostrata.core.errors import InputError
from aerostrata.core.settings import setting
from aerostrata.core.words import some
from aerostrata.ingest.checks import amounts, calendar, clocks, kinds, losses, outcomes
from aerostrata.ingest.checks.summary import summary
from aerostrata.ingest.checks.trial import Trial
from aerostrata.ingest.checks.unread import unread_columns
from aerostrata.ingest.files.frames import frame_body
from aerostrata.ingest.files.sheet import UnrecognisedError
from aerostrata.ingest.forms import seats
from aerostrata.ingest.forms.cells import named
from aerostrata.ingest.forms.planning import Planner, is_periodic
from aerostrata.ingest.grid import merged
from aerostrata.ingest.grid.expressions import KEEP
from aerostrata.ingest.grid.table import PlainTable
from aerostrata.ingest.mapping import fields as f
from aerostrata.ingest.mapping.options import Options
from aerostrata.ingest.mapping.table import Question
from aerostrata.ingest.profiles.profile import profiles
from aerostrata.ingest.profiles.sample import Sample, pooled
from aerostrata.ingest.reading import (
    assignment,
    boards,
    dates,
    ends,
    times,
    viewpoint,
    words,
    zones,
)
from aerostrata.ingest.reading.reading import Reading
from aerostrata.ingest.reading.repeats import codeshares, tows
from aerostrata.ingest.records.endpoints import Gazetteer
from aerostrata.ingest.tasks import Task
from aerostrata.ingest.values.dates import day_number
from aerostrata.ingest.values.zones import LOCAL
from aerostrata.reference.airports import Places

_CHECKS: tuple[Callable[[Trial], Iterable[Question]], ...] = (
    *(losses.unknown_airports, amounts.spacing, unread_columns, amounts.totals),
    *(amounts.unreadable_counts, amounts.unmarked_totals, amounts.sizes, losses.transfers_by_road),
    *(
        outcomes.named_as_cancelled,
        calendar.half_swapped,
        calendar.stale_dates,
        calendar.exceptions,
    ),
    *(losses.journeys_as_flights, losses.connections_as_flights),
    *(losses.unreadable_times, losses.placeholders, losses.lost_rows),
    *(losses.sparse_actual_times, amounts.days_to_come, amounts.hours_to_come, clocks.clocks),
)
# A schedule's sample is thinned to about so many rows, each of which becomes all of its dates.
_PERIODS_TRIED = 300
TIMETABLE = replace(assignment.ROUTE_LIST, name="timetable with no dates")


class Inference:
    """The best reading of some tables, and the questions that it leaves open.

    `days` has each table's date, where its rows have none.
    """

    def __init__(
        self,
        tables: Sequence[PlainTable],
        samples: Sequence[Sample],
        given: Options,
        places: Places,
    ) -> None:
        self.questions: list[Question] = []
        self.recognised, self.summary = False, ""
        self.days: list[int | None] = [None] * len(tables)
        self._tables, self._samples = tables, samples
        self.reading = _start(tables[0], pooled(samples), given, places)
        self._ask(self._choose)
        if not self.questions:
            self._read()
        if self.questions and not self.reading.rows:
            empty = Question("it has a header but no rows.", "Export it again.", traffic=False)
            self.questions = [empty]

    def _read(self) -> None:
        self.recognised = True
        self._settle()
        if self.reading.own and self.reading.rows:
            self._ask(self._check)
        # The airport is asked for last: by then, no column that could give it is left unread.
        offered = any(setting("airport") in question.remedy for question in self.questions)
        if self.reading.viewpoint.home == viewpoint.UNNAMED and not offered:
            self.questions.append(viewpoint.no_airport(self.reading))

    def _ask(self, step: Callable[[], Iterable[Question] | None]) -> None:
        try:
            for question in step() or ():
                if question not in self.questions:
                    self.questions.append(question)
        except InputError as error:
            if all(question.cause != error.cause for question in self.questions):
                self.questions.append(Question.of(error))

    def _choose(self) -> Iterator[Question]:
        start = self.reading
        headers = some([column.label for column in start.columns], 30)
        for name, header in start.given.columns.items():
            if not start.find(header) and name in start.given.mapped:
                yield Question(
                    f"its mapping reads {header!r} as {name}, but it has no such column. "
                    f"It has: {headers}.",
                    f"Correct the mapping, or give {setting('columns', f'{name}=HEADER')}.",
                    "mapping",
                )
        lacking = [] if start.own else assignment.published(start)
        summed = not start.own and not start.has(*f.TIMES) and assignment.has_own_counts(start)
        if not start.own and not (lacking or summed or assignment.has_own_columns(start)):
            return
        # Users cut a publisher's table down, or add to it, until it is one of their own.
        if lacking and not self._tables[0].header:
            raise _incomplete(start, lacking)
        self.reading = reading = assignment.best_reading(replace(start, fields={}))
        codeshares.find_flight_numbers(reading)
        whole = assignment.is_whole(reading)
        own = reading.has(*f.TIMES) if reading.kind == "flights" else reading.has("direction")
        usable = reading.kind == start.layout.kind and own
        if lacking and not (whole and (usable or summed or reading.has(*f.MOVEMENTS))):
            raise _incomplete(start, lacking)
        found = [*amounts.months(reading)] if not whole or reading.kind == "counts" else []
        found += kinds.positions(reading)
        yield from found
        if not whole and not found:
            question = kinds.unrecognised(reading)
            for header in (h for h in start.given.columns.values() if not start.find(h)):
                cause = f"it has no column {header!r}. It has: {headers}."
                question = replace(question, cause=cause)
            yield question

    def _settle(self) -> None:
        def each(*steps: Callable[[Reading], Iterable[Question] | None]) -> None:
            for step in steps:
                self._ask(partial(step, self.reading))

        each(partial(dates.settle_order, bodies=[table.body for table in self._tables]))
        each(partial(dates.other_orders, tables=self._tables, samples=self._samples))
        if self.reading.own:
            each(times.settle_times, kinds.periods)
            self._ask(self._date_boards)
            each(dates.settle_year, ends.settle_ends, words.find_word_columns)
        each(words.settle_words, viewpoint.settle_viewpoint, words.settle_flights_to_come)
        each(words.unknown_words, zones.settle_zones, kinds.markets)
        if self.reading.own:
            each(
                dates.settle_late_days,
                seats.settle_seats,
                tows.settle_tows,
                codeshares.settle_codeshares,
                kinds.rivals,
                kinds.visits,
                kinds.one_sided_times,
            )
        if self.reading.given.kind not in ("", self.reading.kind):
            cause = (
                f"its mapping says that it holds {self.reading.given.kind}, but its columns make "
                f"it a {self.reading.layout.name}."
            )
            remedy = "Correct the columns' meanings, or leave the mapping's kind blank."
            self.questions.append(Question(cause, remedy, "mapping"))

    def _date_boards(self) -> Iterator[Question]:
        """Flights with clocks and no dates take the day of their file, or else give only routes."""
        reading, given = self.reading, self.reading.given
        periodic, files = is_periodic(reading), self._boards()
        spans = [boards.span(reading, cells) for cells in files]
        asked = (given.end - given.start).days + 1 if given.start and given.end else 0
        reading.past_midnight = max(spans, default=1) > 1
        if given.start and reading.past_midnight and (spans, asked) in (([asked], asked), ([2], 1)):
            before = asked == 1 and boards.starts_the_night_before(reading, files[0])
            self.days = [day_number(given.start) - (1 if before else 0)]
            return
        if not boards.is_undated(reading) or (periodic and asked):
            # A date at the top holds for all rows if the user has named it.
            reading.past_midnight &= not reading.confirmed("date")
            for cells in files if reading.past_midnight else ():
                boards.refuse_several_days(reading, cells)
            return
        days = boards.days_of(self._tables, given)
        dated = None not in days and not periodic and not boards.has_other_days(reading, days)
        # A list of routes keeps its meaning under a dated name, but not when one day is asked for.
        board = reading.has("status", "direction", *times.true_times(reading))
        routes = _as_timetable(reading) if reading.kind == "flights" else None
        if dated and (board or reading.turnarounds or asked == 1 or not routes):
            self.days = days
            for cells in files:
                boards.refuse_several_days(reading, cells)
        elif routes and not asked and not reading.confirmed(*f.TIMES):
            self.reading = routes
            routes.notes.append(f"{routes.name} has times but no dates, so it gives routes only.")
        else:
            yield boards.no_dates(reading)

    def _boards(self) -> list[pl.DataFrame]:
        """Each file's fields, if its flights have clocks, and no date but one at the top."""
        reading = self.reading
        if reading.kind != "flights" or not reading.has(*f.TIMES) or is_periodic(reading):
            return []
        on_top = self._tables[0].form == merged.FORM and reading.has("date")
        bare = not reading.stamps(boards.sorted_by(reading))["day"].count()
        if not bare or not (on_top or boards.is_undated(reading)):
            return []
        positions = {name: column.position for name, column in reading.fields.items()}
        files = [named(positions, rows) for rows in map(_kept, self._tables, self._samples)]
        return [] if on_top and any(cells["date"].n_unique() > 1 for cells in files) else files

    def _check(self) -> Iterator[Question]:
        reading = self.reading
        if any(question.setting in ("derive", "end", None) for question in self.questions):
            return
        rows = reading.sample()
        step = rows.height // _PERIODS_TRIED | 1 if is_periodic(reading) else 1
        planner = Planner(reading, self._tables[0].header)
        plan, body = planner.planned(reading.name, frame_body(rows.gather_every(step)))
        plan = replace(plan, day=self.days[0], overrules=reading.given.zone == LOCAL)
        gazetteer = Gazetteer(reading.places.with_names(plan.place_names))
        task = Task(0, 0, body.pieces[0], plan, gazetteer, reading.given.where, False, True)
        (batch,) = task.read()
        records = batch.rows.filter("wanted") if task.where else batch.rows
        trial = Trial(**vars(reading), records=records.with_columns(pl.col("line") * step))
        for check in _CHECKS:
            yield from check(trial)
        self.summary = summary(trial)


def _as_timetable(reading: Reading) -> Reading | None:
    """The routes of a log with no dates."""
    if reading.turnarounds:
        untimed = {n: c for n, c in reading.fields.items() if n not in (*f.TIMES, *f.ESTIMATES)}
        routes = replace(reading, layout=TIMETABLE, fields=untimed)
    else:
        start = replace(reading, fixed={n: c for n, c in reading.fixed.items() if n not in f.TIMES})
        routes, _ = assignment.assigned(start, TIMETABLE)
    # A timetable may say when it was printed. Any other date may be that of the flights.
    doubted = (c.distinct > 1 or reading.has("status") for c in boards.unread_dates(reading))
    return routes if assignment.is_whole(routes) and not any(doubted) else None


def _kept(table: PlainTable, sample: Sample) -> pl.DataFrame:
    if KEEP not in table.fields:
        return sample.rows
    marks = pl.nth(table.header.index(table.fields[KEEP]))
    return sample.rows.filter(marks.cast(pl.String) == "true")


def _incomplete(start: Reading, lacking: list[str]) -> UnrecognisedError:
    wanted = "; ".join(need.replace("|", " or ").replace("+", ", ") for need in lacking)
    cause = f"this is a {start.layout.name} file, but it has no column for {wanted}."
    return UnrecognisedError(cause, start.layout.advice)


def _start(table: PlainTable, sample: Sample, given: Options, places: Places) -> Reading:
    """A reading with only the fields that the table's form and the user give."""
    rows = _kept(table, sample)
    if rows.is_empty() and sample.complete and sample.rows.height:
        raise InputError(
            f"no row meets {setting('keep', given.expressions[KEEP])}.",
            "Check its spelling and its capitals.",
            setting="keep",
        )
    # The few rows that are kept may all lie outside the sample.
    rows = rows if rows.height else sample.rows
    reading = Reading(
        table.name,
        f"{table.title} {sample.footer} {table.cover}",
        profiles(table.header, rows, places),
        given,
        places,
        table.layout or assignment.LOG,
        sample.complete,
    )
    ignored = reading.among(given.ignored)
    derived = {name: table.fields[name] for name in given.expressions}
    for name, header in {**table.fields, **given.columns, **derived}.items():
        if (column := reading.find(header)) and column not in ignored:
            reading.fixed = {n: c for n, c in reading.fixed.items() if c is not column}
            reading.fixed[name] = column
    return reading
