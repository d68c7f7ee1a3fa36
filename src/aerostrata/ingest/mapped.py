"""The result of inference for each file: a mapping to show, and a plan to read it by."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from aerostrata.core.settings import setting
from aerostrata.core.words import some
from aerostrata.ingest.checks.evidence import with_rows
from aerostrata.ingest.checks.unread import why_unread
from aerostrata.ingest.files.joined import joined
from aerostrata.ingest.fleet import read_fleet
from aerostrata.ingest.forms.planning import Planner, follow_each_other, is_periodic, used_estimates
from aerostrata.ingest.forms.turnarounds import leaves_next_day
from aerostrata.ingest.grid.expressions import KEEP
from aerostrata.ingest.grid.table import PlainTable
from aerostrata.ingest.inference import Inference
from aerostrata.ingest.mapping import fields as f
from aerostrata.ingest.mapping.plan import MappedTable
from aerostrata.ingest.mapping.table import ColumnMapping, TableMapping
from aerostrata.ingest.pools import pools
from aerostrata.ingest.profiles.kinds import Values
from aerostrata.ingest.profiles.profile import Profile
from aerostrata.ingest.reading.boards import is_undated
from aerostrata.ingest.reading.reading import Reading
from aerostrata.ingest.reading.words import as_written
from aerostrata.ingest.tables import Group
from aerostrata.ingest.values.dates import date_of
from aerostrata.ingest.values.zones import LOCAL

_SAMPLES = 3


def mapping_of(found: Inference, table: PlainTable) -> TableMapping:
    reading, questions, given = found.reading, found.questions, found.reading.given
    # A status may hold the actual time too, and is shown as the status.
    fields = {column: name for name, column in reversed(reading.fields.items())}
    doubted = {question.column for question in questions}
    # While a question about columns is open, inferred meanings are marked as guesses, so that a
    # saved mapping does not confirm them.
    unsure = not found.recognised or any(question.setting != "words" for question in questions)
    ignored = reading.among(given.ignored)
    said = [*reading.fixed.values(), *ignored, *reading.among(given.unread)]

    def mapped(column: Profile) -> ColumnMapping:
        name = fields.get(column) or (f.IGNORE if column in ignored else f.UNREAD)
        words = reading.words.get(name, {})
        written = as_written(column, name) if words else {}
        reason = "" if column in fields or not found.recognised else why_unread(reading, column)
        reason = "it may change what a row means" if reason and column.label in doubted else reason
        return ColumnMapping(
            column.label,
            name,
            {written.get(word, word): meaning for word, meaning in words.items()},
            guessed=unsure and column not in said,
            reason=reason,
            samples=tuple(dict.fromkeys(text[:40] for text in column.examples))[:_SAMPLES],
        )

    columns = [column for column in reading.columns if fields.get(column) != KEEP]
    ordered = not reading.layout.order and all(q.setting != "date_format" for q in questions)
    forms = {"turnarounds": reading.turnarounds, "periods": is_periodic(reading)}
    names = (reading.layout.name, table.form, *(form for form, has in forms.items() if has))
    year_used = reading.first_day is not None or any(
        date_of(d).year == given.year for d in found.days if d
    )
    layout = ", from ".join(filter(None, names))
    needs_airport = reading.viewpoint.home == given.airport or questions
    return TableMapping(
        table.name,
        tuple(map(mapped, columns)),
        kind=reading.kind if found.recognised else "",
        airport=(given.airport or "") if needs_airport else "",
        direction=given.side,
        timezone=given.zone or "",
        date_format=given.order or (reading.order if ordered else None) or "",
        layout=layout if found.recognised else "",
        clock=_clock(reading) if reading.zones else "",
        questions=tuple(with_rows(question, reading, columns) for question in questions),
        year=str(given.year) if given.year and (year_used or questions) else "",
        keep=given.expressions.get(KEEP, ""),
        fleet=str(Path(given.fleet).absolute()) if isinstance(given.fleet, str | Path) else "",
        derive={name: text for name, text in given.expressions.items() if name != KEEP},
    )


def _clock(reading: Reading) -> str:
    found: dict[str, list[str]] = {}
    for name in reading.has(*f.CLOCKS):
        zone = reading.zones[name]
        clock = "local to each airport" if zone == LOCAL else zone
        bare = reading.given.zone or reading.layout.by_minutes
        as_written = not bare and reading.stamps(name)["offset"].count()
        found.setdefault("as its offsets say" if as_written else clock, []).append(name)
    if len(found) == 1:
        return next(iter(found))
    return "; ".join(f"{clock} for {', '.join(names)}" for clock, names in found.items())


def mapped_tables(
    found: Inference, group: Group, mapping: TableMapping
) -> dict[int, tuple[MappedTable, int]]:
    """By each table's place in the group: how to read it, and the line on which its rows start.

    The first table carries the summary and the notes for the whole group.
    """
    reading, tables = found.reading, group.tables
    planner = Planner(reading, tables[0].header)
    fleet = {} if reading.given.fleet is None else read_fleet(reading.given.fleet)
    times = [reading.stamps(name) for name in reading.has(*f.CLOCKS)] if reading.given.zone else []
    offsets = {
        "other" if offset else "UTC" for t in times for offset in t["offset"].drop_nulls().unique()
    }
    epochs = any(reading.fields[name].holds(Values.NUMBERS) for name in reading.has(*f.TIMES))
    names = some([table.name for table in tables], 2)
    verb = "was" if len(tables) == 1 else "were"
    summary = found.summary and f"{names} {verb} read as {found.summary}."
    notes = [*reading.notes, *_notes(reading)]
    # Count tables overrule each other file by file, and a board's date is that of its file.
    board = is_undated(reading) or reading.past_midnight
    joinable = reading.kind == "flights" and not is_periodic(reading) and not board
    sizes = [sample.size if joinable else None for sample in group.samples]
    ready: dict[int, tuple[MappedTable, int]] = {}
    for pool in pools(reading, tables, sizes):
        table, bodies = tables[pool[0]], [tables[n].body for n in pool]
        name, several = some([tables[n].name for n in pool], 2), len(pool) > 1
        plan, body = planner.planned(name, joined(bodies) if several else table.body)
        if (day := found.days[pool[0]]) is not None and not ready:
            notes.append(f"{name} has no dates, so its flights are taken to be on {date_of(day)}.")
        if reading.past_midnight and not ready:
            notes.append("Where a board's times pass midnight, its rows are on the next day.")
        notes = [*(note for n in pool for note in tables[n].notes), *notes]
        plan = replace(plan, day=day, fleet=fleet, summary=summary, joined=several)
        mapped = MappedTable(
            replace(mapping, name=name),
            replace(plan, notes=tuple(notes)),
            body,
            group.applied is not None,
            frozenset(offsets),
            bare_times=any(t["clock"].count() > t["offset"].count() for t in times),
            epochs=epochs and bool(offsets),
        )
        starts = [own.first_line for own in bodies] if several else [body.first_line]
        ready |= {n: (mapped, start) for n, start in zip(pool, starts, strict=True)}
        summary, notes = "", []
    return ready


def _notes(reading: Reading) -> Iterator[str]:
    name = reading.name
    if reading.kind == "routes" and reading.has("weekdays") and not reading.has("flights"):
        yield f"{name} has weekdays but no dates, so its flights are those of one week."
        if any(column.holds(Values.CLOCKS) for column in reading.columns):
            yield f"To date the flights of {name}, give {setting('start')} and {setting('end')}."
    if (
        reading.holds("flights", Values.FREQUENCIES)
        and "day" not in reading.fields["flights"].concepts
    ):
        yield f"{name} has frequencies in words, so its flights are those of one week."
    for field, words in reading.words.items():
        if field in f.TIMES and "blank" in words.values():
            yield f"In {name}, 00:00 under {reading.fields[field].label} is taken as no time."
    if reading.turnarounds and reading.kind == "flights" and follow_each_other(reading):
        came, left = (reading.stamps(reading.first_time(s)) for s in ("arrival", "departure"))
        if leaves_next_day(came, left).any():
            yield (
                f"In {name}, a departure that is earlier in the day than its arrival is on the "
                "next day."
            )
    for estimate in used_estimates(reading):
        header = reading.fields[estimate].label
        yield (
            f"In {name}, the last estimates, under {header}, stand for actual times at the gate."
        )
