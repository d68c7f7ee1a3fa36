"""From what the user points at to the mapping of each table, and to plans for reading them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from aerostrata.core.errors import InputError
from aerostrata.core.running.progress import counting
from aerostrata.core.settings import setting
from aerostrata.core.words import some
from aerostrata.ingest.checks.kinds import TEMPLATE
from aerostrata.ingest.files.opening import Input, InputFile, find, sheets
from aerostrata.ingest.files.sheet import Body, Sheet, UnrecognisedError
from aerostrata.ingest.flight_file.layout import is_flight_file, plan_flight_file
from aerostrata.ingest.inference import Inference
from aerostrata.ingest.mapped import mapped_tables, mapping_of
from aerostrata.ingest.mapping.effect import check_effect, overruled
from aerostrata.ingest.mapping.fields import UNREAD
from aerostrata.ingest.mapping.options import Options
from aerostrata.ingest.mapping.plan import MappedTable, Plan
from aerostrata.ingest.mapping.table import Question, TableMapping
from aerostrata.ingest.own_results import without_own_results, without_results
from aerostrata.ingest.profiles.sample import ROWS
from aerostrata.ingest.tables import Group, PlainSheets, grouped, plain_tables
from aerostrata.reference.airports import Places

_PROBLEMS_SHOWN = 5
_FOR_ALL_FILES = ("timezone", "date_format", "derive", "year")


@dataclass(frozen=True)
class File:
    """A file or a sheet, and the line on which its rows start."""

    name: str
    path: Path | None
    first_line: int


@dataclass(frozen=True)
class Planned:
    """One source. Its `body` has the rows of one file, or those of many small ones, joined."""

    plan: Plan
    body: Body
    files: Sequence[File]


@dataclass(frozen=True)
class _Table:
    """A table's mapping and, if that leaves no question, how to read it. Tables may share that."""

    mapping: TableMapping
    ready: MappedTable | None = None
    first_line: int = 0
    why_passed: str = "not recognised as traffic"


def table_mappings(source: Input, options: Options, places: Places) -> list[TableMapping]:
    """The best guess for each table, but for those that reading would pass over."""
    files, _ = without_own_results(_with_distinct_names(find(source)))
    found = list(zip(files, _tables(files, options, places), strict=True))
    kept = [t for file, tables in found for t in tables if t.ready or _is_fatal(t, file, tables)]
    return [table.mapping for table in kept or (t for _, tables in found for t in tables)]


def plan_sources(
    source: Input, options: Options, places: Places
) -> tuple[list[Planned], list[str]]:
    """A plan for each table that holds traffic, and notes on them and on those passed over.

    All files' problems are reported at once.
    """
    files, notes = without_own_results(_with_distinct_names(find(source)))
    read: dict[MappedTable, list[File]] = {}
    problems: list[_Table] = []
    passed: list[_Table] = []
    for file, tables in zip(files, _tables(files, options, places), strict=True):
        for table in tables:
            if table.ready:
                path = file.content if isinstance(file.content, Path) else None
                own = File(table.mapping.name, path, table.first_line)
                read.setdefault(table.ready, []).append(own)
            else:
                (problems if _is_fatal(table, file, tables) else passed).append(table)
    if problems or not read:
        # A workbook's cover and notes say least about what is wrong.
        unread = sorted((t.mapping for t in problems or passed), key=_understood, reverse=True)
        raise _refusal(unread, [table.mapping.name for table in read])
    ready = without_results(list(read), notes)
    check_effect(options, ready)
    plans = overruled(options, ready)
    notes += dict.fromkeys(note for plan in plans for note in plan.notes)
    for why in dict.fromkeys(table.why_passed for table in passed):
        names = [table.mapping.name for table in passed if table.why_passed == why]
        notes.append(f"Passed over, as {why}: {some(names)}.")
    return [Planned(p, t.body, read[t]) for p, t in zip(plans, ready, strict=True)], notes


def _understood(table: TableMapping) -> tuple[int, bool]:
    """A sort key for how much of a table is understood."""
    return sum(column.meaning != UNREAD for column in table.columns), len(table.columns) != 1


def _is_fatal(table: _Table, file: InputFile, tables: Sequence[_Table]) -> bool:
    """Whether a table that cannot be read stops the run, instead of being passed over.

    One with no traffic is passed over, unless it is all of a file that was named. So are counts
    and routes that are not understood beside a file's flights, as its pivot tables are.
    """
    pivot = table.mapping.kind in ("counts", "routes") and table.mapping.name.startswith(
        f"{file.name}["
    )
    if pivot and any(t.mapping.kind == "flights" for t in tables):
        return False
    others = any(t.ready or t.mapping.questions[0].traffic for t in tables)
    return table.mapping.questions[0].traffic or (file.named and not others)


def _tables(files: list[InputFile], options: Options, places: Places) -> list[list[_Table]]:
    """The tables of each file. Those with one layout are inferred once, from all their rows."""
    opened = [
        _sheets(file, options) for file in counting(files, len(files), "Opened %d of %d files")
    ]
    readable = [sheet for in_file in opened for _, sheet in in_file if isinstance(sheet, Sheet)]
    plain = PlainSheets(readable, ROWS // max(len(readable), 1))
    # A table that is still to be inferred stands as its place in `pending`.
    found: list[list[_Table | int]] = [[] for _ in files]
    pending: list[tuple[object, Group]] = []
    every = [(own, *named) for own, in_file in zip(found, opened, strict=True) for named in in_file]
    for own, name, sheet in counting(every, len(every), "Looked at %d of %d tables"):
        try:
            if isinstance(sheet, InputError):
                raise sheet
            if sheet.hidden:
                remedy = f"To read it, give {name!r} as the file."
                refused = _refused(name, UnrecognisedError("it is a hidden sheet.", remedy))
                own.append(replace(refused, why_passed="hidden"))
                continue
            if is_flight_file(sheet):
                own.append(_flight_file(name, sheet, options))
                continue
            for keyed in list(plain_tables(name, sheet, options, places, plain)):
                own.append(len(pending))
                pending.append(keyed)
        except InputError as error:
            own.append(_refused(name, error))
    inferred = {
        n: table
        for members, group in grouped(pending, options, places)
        for n, table in zip(members, _inferred(group, places), strict=True)
    }
    return [[t if isinstance(t, _Table) else inferred[t] for t in own] for own in found]


def _sheets(file: InputFile, options: Options) -> list[tuple[str, Sheet | InputError]]:
    try:
        found = sheets(file, encoding=options.encoding, until=options.end)
        empty = UnrecognisedError("it is empty.", "Give a file with a header and rows.")
        return [(file.name + part, sheet) for part, sheet in found] or [(file.name, empty)]
    except InputError as error:
        return [(file.name, error)]


def _flight_file(name: str, sheet: Sheet, options: Options) -> _Table:
    plan, body = plan_flight_file(name, sheet, options)
    mapping = TableMapping(name, kind="flights", layout=plan.layout.name, clock="UTC")
    return _Table(mapping, MappedTable(mapping, plan, body, mapped=False), body.first_line)


def _inferred(group: Group, places: Places) -> list[_Table]:
    try:
        found = Inference(group.tables, group.samples, group.given, places)
        for question in found.questions:
            # Where only one clock fits, there is nothing to ask.
            if question.setting == "timezone" and len(question.choices) == 1:
                given = replace(group.given, zone=question.choices[0])
                found = Inference(group.tables, group.samples, given, places)
        mapping = mapping_of(found, group.tables[0])
        if mapping.questions:
            return [_Table(replace(mapping, name=table.name)) for table in group.tables]
        ready = mapped_tables(found, group, mapping)
        return [
            _Table(replace(mapping, name=table.name), *ready[n])
            for n, table in enumerate(group.tables)
        ]
    except InputError as error:
        return [_refused(table.name, error) for table in group.tables]


def _refused(name: str, error: InputError) -> _Table:
    return _Table(TableMapping(error.file or name, questions=(Question.of(error),)))


def _with_distinct_names(files: list[InputFile]) -> list[InputFile]:
    """If two files have one name, all get as many of their folders as tell those apart."""
    paths = {f.content for f in files if isinstance(f.content, Path)}
    depth = next(n for n in count(1) if len({path.parts[-n:] for path in paths}) == len(paths))
    return [
        replace(f, name=max(f.name, "/".join(f.content.parts[-depth:]), key=len))
        if isinstance(f.content, Path)
        else f
        for f in files
    ]


def _refusal(tables: list[TableMapping], readable: list[str]) -> InputError:
    """Each table's questions as one error, which has their first's setting if they share it."""
    asked: dict[Question, list[str]] = {}
    for table in tables:
        question, *others = table.questions
        for other in others[:_PROBLEMS_SHOWN]:
            question = question.offering(f"Also, {other.cause} {other.remedy}")
        asked.setdefault(question, []).append(table.name)
    problems = [question.error(some(names, 2)) for question, names in asked.items()]
    first = problems[0]
    if len(problems) > 1:
        shown = "".join(f"\n  {problem}" for problem in problems[:_PROBLEMS_SHOWN])
        hidden = len(problems) - _PROBLEMS_SHOWN
        shared = all(problem.setting == first.setting for problem in problems)
        first = InputError(
            f"These files or sheets cannot be read ({len(tables)} in all):{shown}"
            + (f"\n  and {hidden} more" if hidden > 0 else ""),
            setting=first.setting if shared else None,
            choices=[c for c in first.choices if shared and all(c in p.choices for p in problems)],
        )
    books = tuple(table.name.rpartition("[")[0] + "[" for table in tables)
    if sheet := next((name for name in readable if name.startswith(books)), None):
        only = f"To read only some sheets, give each in the place of its file, as {sheet!r}."
        first.remedy = f"{first.remedy} {only}".strip()
    if first.setting in _FOR_ALL_FILES and len(tables) + len(readable) > 1:
        first.remedy += (
            " An option holds for all files. Where they differ, give each a table under its own "
            f"name in a saved {setting('mapping')}."
        )
    listed = any(table.columns and table.kind != "counts" for table in tables)
    if listed and first.setting in ("columns", "derive"):
        template = f"Or, in a spreadsheet, put each flight on a row under these headers: {TEMPLATE}"
        first.remedy = f"{first.remedy} {template}".strip()
    return first
