"""From what the user points at to the mapping of each table, and to plans for reading them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from aerostrata.core.errors import InputError
from aerostrata.core.words import some
from aerostrata.ingest.files.opening import Input, InputFile, find, sheets
from aerostrata.ingest.files.sheet import Body, Sheet, UnrecognisedError
from aerostrata.ingest.flight_file.layout import is_flight_file, plan_flight_file
from aerostrata.ingest.layouts.results import result_named
from aerostrata.ingest.mapping.effect import check_effect, overruled
from aerostrata.ingest.mapping.inference import infer
from aerostrata.ingest.mapping.options import Options
from aerostrata.ingest.mapping.plan import MappedTable, Plan, plan_table
from aerostrata.ingest.mapping.table import Question, TableMapping
from aerostrata.ingest.own_results import without_own_results
from aerostrata.ingest.reshape import Hints, plain_sheets
from aerostrata.ingest.values.words import squeeze
from aerostrata.reference.airports import Places

_PROBLEMS_SHOWN = 5


@dataclass(frozen=True)
class Planned:
    plan: Plan
    body: Body
    path: Path | None


@dataclass(frozen=True)
class _Table:
    """A table's mapping and, if that leaves no question, how to read it."""

    mapping: TableMapping
    ready: MappedTable | None = None


def table_mappings(source: Input, options: Options, places: Places) -> list[TableMapping]:
    """The best guess for each table, but for those that reading would pass over."""
    files, _ = without_own_results(_told_apart(find(source)))
    found = [(file, list(_tables(file, options, places))) for file in files]
    kept = [t for file, tables in found for t in tables if t.ready or _stops(t, file, tables)]
    return [table.mapping for table in kept or (t for _, tables in found for t in tables)]


def plan_sources(
    source: Input, options: Options, places: Places
) -> tuple[list[Planned], list[str]]:
    """A plan for each table that holds traffic, and notes on them and on those passed over.

    All files' problems are reported at once.
    """
    files, notes = without_own_results(_told_apart(find(source)))
    read: list[tuple[MappedTable, Path | None]] = []
    problems: list[TableMapping] = []
    passed: list[TableMapping] = []
    for file in files:
        tables = list(_tables(file, options, places))
        for table in tables:
            if table.ready:
                read.append((table.ready, file.content if isinstance(file.content, Path) else None))
            else:
                (problems if _stops(table, file, tables) else passed).append(table.mapping)
    if problems or not read:
        raise _refusal([m.questions[0].error(m.name) for m in problems or passed])
    ready = [table for table, _ in read]
    check_effect(options, ready)
    plans = overruled(options, ready)
    notes += dict.fromkeys(note for plan in plans for note in plan.notes)
    if passed:
        notes.append(
            f"Passed over, as not recognised as traffic: {some([m.name for m in passed])}."
        )
    return [
        Planned(p, table.body, path) for p, (table, path) in zip(plans, read, strict=True)
    ], notes


def _stops(table: _Table, file: InputFile, tables: Sequence[_Table]) -> bool:
    """A table with no traffic is passed over, unless it is all of a file that was named."""
    others = any(t.ready or t.mapping.questions[0].traffic for t in tables)
    return table.mapping.questions[0].traffic or (file.named and not others)


def _tables(file: InputFile, options: Options, places: Places) -> Iterator[_Table]:
    empty = True
    try:
        for part, sheet in sheets(file, encoding=options.encoding, until=options.end):
            empty = False
            yield from _on_sheet(file.name + part, sheet, options, places)
        if empty:
            raise UnrecognisedError("it is empty.", "Give a file with a header and rows.")
    except InputError as error:
        yield _refused(file.name, error)


def _on_sheet(name: str, sheet: Sheet, options: Options, places: Places) -> Iterator[_Table]:
    if is_flight_file(sheet):
        plan, body = plan_flight_file(name, sheet, options)
        mapping = TableMapping(name, kind="flights", layout=plan.layout.name, clock="UTC")
        yield _Table(mapping, MappedTable(mapping, plan, body, mapped=False))
        return
    # A sheet has no headers to find its mapping by until it has been reshaped.
    own = [mapping for mapping in options.mappings if mapping.name == name] or options.mappings
    alike = own and len({(mapping.airport, mapping.date_format) for mapping in own}) == 1
    given = options.with_settings_of(own[0]) if alike else options
    # A header that reshaping makes cannot be a reason not to reshape.
    cells = {squeeze(cell) for row in sheet.head for cell in row} if given.columns else set()
    named = {field: header for field, header in given.columns.items() if squeeze(header) in cells}
    try:
        hints = Hints(name, given.airport, given.order, given.end, named)
        tables = [sheet] if any(map(result_named, sheet.head[:1])) else plain_sheets(sheet, hints)
    except InputError as error:
        yield _refused(name, error)
        return
    for table in tables:
        try:
            found = infer(name + table.part, table, options, places)
        except InputError as error:
            yield _refused(name + table.part, error)
        else:
            yield _Table(
                found.mapping, None if found.mapping.questions else plan_table(found, table)
            )


def _refused(name: str, error: InputError) -> _Table:
    return _Table(TableMapping(error.file or name, questions=(Question.of(error),)))


def _told_apart(files: list[InputFile]) -> list[InputFile]:
    """Files of one name get their folder's name too."""
    paths: dict[str, set[Path]] = {}
    for found in files:
        if isinstance(found.content, Path):
            paths.setdefault(found.name, set()).add(found.content)
    return [
        replace(f, name=f"{f.content.parent.name}/{f.name}")
        if len(paths.get(f.name, ())) > 1
        else f
        for f in files
    ]


def _refusal(problems: list[InputError]) -> InputError:
    """Several problems as one, which has their setting if they share it."""
    first = problems[0]
    if len(problems) == 1:
        return first
    shown = "".join(f"\n  {problem}" for problem in problems[:_PROBLEMS_SHOWN])
    more = f"\n  and {len(problems) - _PROBLEMS_SHOWN} more" * (len(problems) > _PROBLEMS_SHOWN)
    shared = all(problem.setting == first.setting for problem in problems)
    return InputError(
        f"{len(problems)} files or sheets cannot be read:{shown}{more}",
        setting=first.setting if shared else None,
        choices=[c for c in first.choices if shared and all(c in p.choices for p in problems)],
    )
