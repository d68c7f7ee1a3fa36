"""The kind of table and the column of each field: by headers that the values bear out."""

from dataclasses import replace
from functools import lru_cache

from aerostrata.ingest.files.sheet import UnrecognisedError
from aerostrata.ingest.layouts.layout import Layout
from aerostrata.ingest.mapping.infer.draft import Draft, Fields
from aerostrata.ingest.mapping.infer.header import is_named, is_translated
from aerostrata.ingest.mapping.infer.sample import SampledColumn
from aerostrata.ingest.mapping.infer.suitability import names_flights, suggests, suits
from aerostrata.ingest.mapping.infer.unnamed import by_values
from aerostrata.ingest.mapping.layouts import names
from aerostrata.ingest.mapping.layouts.known import COUNT_TABLE, OWN_LAYOUTS, OWN_LOG

# A column of amounts goes by either name.
_AMOUNT = {"routes": {"movements": "flights"}, "counts": {"flights": "movements"}}


def published_columns(draft: Draft) -> None:
    layout = draft.layout
    if layout.refusal:
        raise UnrecognisedError(f"this is a {layout.name} file. {layout.refusal}", layout.advice)
    unnamed = {f: c for f, c in zip(layout.unnamed, draft.columns, strict=False) if f}
    draft.named = _named(draft, layout)
    draft.fields = (unnamed | draft.named) if unnamed else columns_under(layout, draft)
    if lacking := layout.lacks(draft.fields):
        wanted = "; ".join(need.replace("|", " or ").replace("+", ", ") for need in lacking)
        raise UnrecognisedError(
            f"this is a {layout.name} file, but it has no column for {wanted}.", layout.advice
        )


def own_columns(draft: Draft) -> bool:
    """Whether some kind of table fits. If none does, the draft gets the nearest."""
    layouts = [layout for layout in OWN_LAYOUTS if _takes(layout, _named(draft, layout))]
    layouts.sort(key=lambda layout: layout.kind != draft.given.kind)
    tried = []
    for layout in layouts:
        fields = columns_under(layout, draft)
        against = _against(layout, fields, draft)
        if layout is COUNT_TABLE and draft.given.kind == layout.kind:
            fields, against = {f: c for f, c in fields.items() if f not in layout.unless}, False
        if not against or draft.named:
            fields = by_values(layout, fields, draft)
        if not layout.lacks(fields) and not against:
            use(draft, layout, fields)
            return True
        tried.append((layout, fields))
    # A table whose counts the user names is a count table, whatever else its rows name.
    for layout, fields in tried:
        if not layout.lacks(fields) and draft.named:
            use(draft, layout, {f: c for f, c in fields.items() if f not in layout.unless})
            return True
    use(draft, *max(tried, key=lambda found: len(found[1]), default=(OWN_LOG, draft.named)))
    return False


def use(draft: Draft, layout: Layout, fields: Fields) -> None:
    draft.named = _named(draft, layout)
    draft.layout = replace(layout, quiet_days=draft.layout.quiet_days)
    draft.fields = fields


def columns_under(layout: Layout, draft: Draft) -> Fields:
    """A header in the layout's own words comes before one that has to be translated."""
    fields = {
        f: c for f, c in _named(draft, layout).items() if _takes(layout, {f: c}) or layout.marks
    }
    free = draft.free(draft.named)
    ranked: list[tuple[int, int, bool, bool, int, str]] = []
    headers = tuple(layout.headers.items())
    for column in free:
        for translated in (False,) if layout.marks else (False, True):
            found = [
                (order, rank, translated, _unlike_home(column, draft), column.position, field)
                for order, rank, field in _fields(
                    headers, column.header, translated, layout.by_minutes
                )
                if layout.marks or suits(field, column, draft.columns)
            ]
            ranked += found
            if found:
                break
    for *_, position, field in sorted(ranked):
        if field not in fields and draft.columns[position] not in fields.values():
            fields[field] = draft.columns[position]
    return fields


@lru_cache(maxsize=1 << 12)
def _fields(
    headers: tuple[tuple[str, tuple[str, ...]], ...], header: str, translated: bool, exactly: bool
) -> list[tuple[int, int, str]]:
    """The fields that a header may name, each after its place in the layout and its rank there."""
    return [
        (order, rank, field)
        for order, (field, patterns) in enumerate(headers)
        for rank, pattern in enumerate(patterns)
        if (
            is_translated(pattern, header)
            if translated
            else is_named(pattern, header, exactly=exactly)
        )
    ]


def _unlike_home(column: SampledColumn, draft: Draft) -> bool:
    """Of a table's IATA and ICAO codes, those in which the user names the airport come first."""
    system = {3: "icao", 4: "iata"}.get(len(draft.given.airport or ""))
    return system in column.ideas and not column.ideas & {"airline", "carrier", "flight"}


def _named(draft: Draft, layout: Layout) -> Fields:
    return {_AMOUNT.get(layout.kind, {}).get(f, f): column for f, column in draft.named.items()}


def _takes(layout: Layout, named: Fields) -> bool:
    return named.keys() <= {*layout.headers, "stops" if layout.kind == "flights" else "part"}


def _against(layout: Layout, fields: Fields, draft: Draft) -> bool:
    """A table with flight numbers or take-off times is a log, though it may count landings."""
    if any(field in fields for field in layout.unless):
        return True
    if layout is not COUNT_TABLE or draft.named:
        return False
    if names_flights(draft.columns) and any(column.has_clocks for column in draft.columns):
        return True
    at_an_end = [p for field in (*names.SCHEDULED, *names.ACTUAL) for p in names.LOG[field]]
    return any(c.has_clocks and suggests(c, *at_an_end) for c in draft.free(fields))
