"""Headings between rows, which say something of all the rows under them, as a column."""

import re
from collections.abc import Callable

import polars as pl

from aerostrata.ingest.grid import labels
from aerostrata.ingest.grid.table import CELLS, FILLED, PlainTable, column, is_repeat, texts
from aerostrata.ingest.lexicon.lookup import concepts
from aerostrata.ingest.lexicon.meanings import (
    SIDES,
    UNKNOWN,
    direction,
    is_total,
    outcome,
    side_of_label,
    word_in,
)
from aerostrata.ingest.values.stamps import date_and_clock
from aerostrata.ingest.values.weekdays import are_days, day_named
from aerostrata.ingest.values.words import squeeze

MOST_HEADINGS = 20_000
_HEADING_WORDS = 8
# The column for headings that are not understood. It is read as remarks, and so is asked about.
OTHER = "Heading"


def _direction(heading: str) -> str | None:
    return side if (side := side_of_label(heading)) != UNKNOWN else None


def _date(heading: str) -> str | None:
    found = [date for date in labels.DATE_WITHIN.findall(heading) if labels.is_day(date)]
    return found[0] if len(found) == 1 and "record" not in concepts(heading) else None


def _period(heading: str) -> str | None:
    found = [date for date in labels.DATE_WITHIN.findall(heading) if labels.is_day(date)]
    return " - ".join(found) if len(found) == 2 else None


def _weekday(heading: str) -> str | None:
    return str(day) if heading.isalpha() and (day := day_named(heading)) else None


def _airport(heading: str) -> str | None:
    found = re.fullmatch(r"(?:.*\(|\w+: *)?([A-Z]{3,4})\)?", heading)
    return found[1] if found and not _direction(heading) and not _part(heading) else None


def _part(heading: str) -> str | None:
    rest = labels.direction_and_rest(heading)[1]
    return None if labels.kind_of_part(rest) is None else rest


def _cancelled(heading: str) -> str | None:
    rest = labels.direction_and_rest(heading)[1]
    return "yes" if outcome(word_in(rest)) == "cancelled" else None


# The column that each kind of heading becomes.
_FACETS: dict[str, Callable[[str], str | None]] = {
    "Direction": _direction,
    "Date": _date,
    "Period": _period,
    "Weekdays": _weekday,
    "Airport": _airport,
    "Part": _part,
    "Cancelled": _cancelled,
}


def facets(heading: str) -> dict[str, str]:
    """What a heading says, by the column that it becomes."""
    short = len(heading.split()) <= _HEADING_WORDS
    return {name: value for name, read in _FACETS.items() if short and (value := read(heading))}


def with_headings(table: PlainTable, *, among_others: bool) -> PlainTable:
    """The table with a column for what its headings say, if they differ or it has siblings."""
    data = table.rows.filter(FILLED > 1)["line"]
    # A report's closing list of its settings has headings too, over rows of a few cells.
    last = table.rows.filter(FILLED > 1, FILLED.max() < FILLED * 4)["line"].max()
    lone = table.rows.filter(FILLED == 1, pl.col("line") < last).head(MOST_HEADINGS)
    within = lone.select("line", text=pl.coalesce(CELLS)).rows()
    titles = [(0, *texts(row)) for row in table.titles if len(texts(row)) == 1]
    said: dict[str, dict[int, str]] = {}
    for line, text in [*titles, *within]:
        unknown = {OTHER: text} if line and _may_be_heading(text, table) else {}
        for name, value in (facets(text) or unknown).items():
            said.setdefault(name, {})[line] = value
    weekdays = said.pop("Weekdays", {})
    if are_days(weekdays.values()):
        airports = {n: code for n, code in said.pop("Airport", {}).items() if n not in weekdays}
        said |= {"Weekdays": weekdays} | ({"Airport": airports} if airports else {})

    def divides(name: str, values: dict[int, str]) -> bool:
        if name in ("Cancelled", OTHER):
            return max(values) > 0
        return len(set(values.values())) > 1 and bool((data > min(values)).all())

    wanted = {n: v for n, v in said.items() if among_others or divides(n, v)}
    wanted = {name: values for name, values in wanted.items() if not _has_column(table, name)}
    if not wanted:
        return table
    filled = table.rows.filter(FILLED > 1).select(pl.all().count()).row(0)[2:]
    own = [(name, column(p)) for p, name in enumerate(table.header) if filled[p]]
    added = [(name, _under(values, name)) for name, values in wanted.items()]
    fields = {name.lower(): name for name in wanted.keys() - {"Part", OTHER}}
    made = table.with_columns([*own, *added], form="headings", fields={**table.fields, **fields})
    repeated = is_repeat([name for name, _ in own])
    return made.with_rows(made.rows.filter(pl.col("line").is_in(data.implode()), ~repeated))


def _may_be_heading(heading: str, table: PlainTable) -> bool:
    """Page numbers, totals and a title that comes on every page say nothing of the rows."""
    return (
        not re.search(r"\d|^\W*$|^#", heading)
        and not is_total(heading)
        and heading not in table.title
    )


def _under(values: dict[int, str], name: str) -> pl.Expr:
    """For each row, what the last such heading above it says."""
    heading = pl.col("line").replace_strict(values, default=None, return_dtype=pl.String)
    if name == "Cancelled":
        heading = heading.fill_null(pl.when(FILLED == 1).then(pl.lit("no")))
    return heading.forward_fill().fill_null(pl.lit(values.get(0), pl.String))


def _has_column(table: PlainTable, name: str) -> bool:
    """Whether the table says this itself."""
    table = table.with_rows(table.rows.filter(FILLED > 1))
    columns = range(len(table.header))
    if name in ("Date", "Period", "Weekdays"):
        return any(table.mostly(p, lambda cell: date_and_clock(cell)[0]) for p in columns)
    if name == "Direction":
        headed = {side for side, rest in map(labels.direction_and_rest, table.header) if not rest}
        found = ({direction(word_in(cell)) for cell in table.first(p)} for p in columns)
        return headed >= {*SIDES} or {*SIDES} in found
    return any(squeeze(header) == name.lower() for header in table.header)
