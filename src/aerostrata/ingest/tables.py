"""The plain tables on each sheet, gathered into groups that have one layout."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain

from aerostrata.core.errors import InputError
from aerostrata.ingest.files.sheet import Row, Sheet
from aerostrata.ingest.grid.across import unpivoted
from aerostrata.ingest.grid.by_day import with_days_as_rows
from aerostrata.ingest.grid.compound import with_clocks_joined, with_codes_alone
from aerostrata.ingest.grid.expressions import with_expressions
from aerostrata.ingest.grid.header import Header, find_header, labels
from aerostrata.ingest.grid.matrix import with_pairs_as_rows
from aerostrata.ingest.grid.merged import with_cells_repeated
from aerostrata.ingest.grid.sections import sections, side_by_side
from aerostrata.ingest.grid.table import PlainTable
from aerostrata.ingest.lexicon.lookup import concepts
from aerostrata.ingest.lexicon.meanings import side_of_label
from aerostrata.ingest.mapping import fields as f
from aerostrata.ingest.mapping.options import Options
from aerostrata.ingest.mapping.table import TableMapping
from aerostrata.ingest.profiles.sample import Sample, first_rows, whole_tables
from aerostrata.ingest.reading.names import own_airports, own_years
from aerostrata.ingest.reading.zones import zone_in_title
from aerostrata.ingest.values.words import squeeze
from aerostrata.reference.airports import Places

# With this many rows, a code on nearly all of them is the table's own airport.
_SOME_ROWS = 8
_CODE = re.compile("[A-Z]{3,4}")


@dataclass
class Group:
    """Tables that are read as one. `given` is what the user and the `applied` mapping say."""

    given: Options
    applied: TableMapping | None
    tables: list[PlainTable]
    samples: list[Sample]


class PlainSheets:
    """Remembers the headers of sheets that needed no reshaping, to reuse them for other sheets.

    Sheets with the same top rows, such as a year of daily files, then skip the search for a header.
    They are sampled together, each to about so many `rows`.
    """

    def __init__(self, sheets: Sequence[Sheet], rows: int) -> None:
        self.rows = rows
        self._pending = {id(sheet): sheet for sheet in sheets}
        self._known: dict[int, tuple[Header, Sample | None]] = {}

    def take(self, sheet: Sheet) -> tuple[Header | None, Sample | None]:
        self._pending.pop(id(sheet), None)
        return self._known.pop(id(sheet), (None, None))

    def learn(self, top: list[Row], header: Header) -> None:
        keys = [key for key, sheet in self._pending.items() if sheet.head[: len(top)] == top]
        alike = [self._pending.pop(key) for key in keys]
        samples: Sequence[Sample | None] = [None] * len(alike)
        # A damaged file is then sampled alone, and refused under its own name.
        with suppress(InputError):
            tables = [PlainTable.of("", sheet, header) for sheet in alike]
            samples = whole_tables(tables, self.rows) if tables else []
        self._known |= {key: (header, sample) for key, sample in zip(keys, samples, strict=True)}


def plain_tables(
    name: str, sheet: Sheet, options: Options, places: Places, plain: PlainSheets
) -> Iterator[tuple[object, Group]]:
    """Each table with its sample, under a key that is equal for one layout."""
    if sheet.refusal:
        raise sheet.refusal
    known, sample = plain.take(sheet)
    named = [*sheet.fields.values(), *options.columns.values()]
    named += [column.header for mapping in options.mappings for column in mapping.columns]
    header = known or find_header(sheet.head, named)
    applied = options.mapping_for(name, labels(header.cells, len(sheet.head[header.rows - 1])))
    if header.layout and applied and applied.kind not in ("", header.layout.kind):
        header = find_header(sheet.head, named, applied.kind)
    whole = PlainTable.of(name, sheet, header)
    sample = sample or _sample(whole, plain.rows)
    if whole.layout or whole.form or (known and not sample.divided):
        tables = [whole]
    else:
        tables = _reshaped(whole, sample, options.under(applied), places)
    sure = any(header.cells) and len(whole.head) > _SOME_ROWS and not whole.layout
    if sure and not known and tables[0] is whole:
        plain.learn(sheet.head[: header.rows], header)
    for table in tables:
        if table is not whole or any(table.above):
            applied = options.mapping_for(table.name, labels(table.header))
        given = options.under(applied)
        table = with_expressions(table, given.expressions)
        own = sample if table is whole else _sample(table, plain.rows)
        typed = tuple(kind.is_temporal() and kind for kind in own.rows.dtypes)
        said = applied and repr(replace(given, mappings=()))
        yield (_layout(table), typed, said), Group(given, applied, [table], [own])


def grouped(
    keyed: Sequence[tuple[object, Group]], options: Options, places: Places
) -> Iterator[tuple[list[int], Group]]:
    """The tables of one layout, airport and year as a group, with their places in `keyed`."""
    tables = [alone.tables[0] for _, alone in keyed]
    airports, years = own_airports(tables, options.airport, places), own_years(tables, options.year)
    members: dict[tuple[object, str | None, int | None], list[int]] = {}
    for n, (key, _) in enumerate(keyed):
        members.setdefault((key, airports[n], years[n]), []).append(n)
    for (_, airport, year), own in members.items():
        first = keyed[own[0]][1]
        # With no airport from the user, the group's reading finds the one in its title.
        airport = airport if options.airport else None
        given = replace(
            first.given, airport=airport or first.given.airport, year=year or first.given.year
        )
        samples = [keyed[n][1].samples[0] for n in own]
        yield own, Group(given, first.applied, [tables[n] for n in own], samples)


def _sample(table: PlainTable, rows: int) -> Sample:
    # A publisher's first rows are enough, unless a user has added a status or removed columns.
    layout = table.layout
    added = layout and layout.by_minutes and "status" in str(table.header).lower()
    cut_down = layout and table.header and layout.lacks(layout.positions(table.header))
    as_published = layout and not added and not cut_down
    return first_rows(table) if as_published else whole_tables([table], rows)[0]


def _reshaped(
    whole: PlainTable, sample: Sample, given: Options, places: Places
) -> list[PlainTable]:
    tables = side_by_side(whole)
    tables = sections(tables) if sample.divided or len(tables) > 1 else tables
    tables = [with_clocks_joined(with_cells_repeated(with_pairs_as_rows(t))) for t in tables]
    tables = [with_days_as_rows(with_codes_alone(table, places)) for table in tables]
    # Counts that the user has named are read as they stand.
    own = set(map(squeeze, whole.header))
    named = any(squeeze(given.columns.get(name, "-")) in own - {""} for name in f.COUNTS)
    derived = given.expressions.keys() & f.COUNTS
    return tables if named or derived else [unpivoted(table, places) for table in tables]


def _layout(table: PlainTable) -> object:
    """All that the reading of a table depends on, besides its cells and its date."""
    if table.layout:
        # These cost next to nothing to read, and each may have been saved again in its own way.
        return object()
    labelled = (*table.name.rsplit("/", 1), table.title)
    rows = [row for row in table.head if any(row)]
    codes = filter(_CODE.fullmatch, filter(None, set(chain(*rows[:_SOME_ROWS]))))
    least = 0.9 * max(len(rows), _SOME_ROWS)
    usual = {code for code in codes if sum(code in row for row in rows) > least}
    return (
        *(tuple(table.header), table.form, tuple(table.fields.items()), frozenset(usual)),
        *(tuple(map(side_of_label, labelled)), "utc" in table.name.lower()),
        "cancelled" in concepts(table.name),
        *(
            zone_in_title(f"{table.title} {table.cover}"),
            tuple(re.findall(r"\b[A-Z]{3,4}\b", table.title)),
        ),
    )
