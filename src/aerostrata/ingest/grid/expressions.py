"""The user's SQL expressions, which make fields from a table's columns and choose its rows."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import polars as pl

from aerostrata.core.errors import InputError
from aerostrata.core.settings import setting
from aerostrata.core.words import some
from aerostrata.ingest.grid.computed import Computation
from aerostrata.ingest.grid.header import labels
from aerostrata.ingest.grid.table import PlainTable
from aerostrata.ingest.values.numbers import numbers
from aerostrata.ingest.values.words import squeeze

KEEP = "keep"
_QUOTED = r"""'(?:[^'\\]|\\[^']|'')*'|"[^"\\]*\""""
# Polars opens any file or address that a subquery names as soon as it parses it. So outside of
# quotes, only words, numbers and operators may stand, and no word or comment that could start one.
_PLAIN = re.compile(r"(?:[\w\s.,()=<>!~%+|:]|-(?!-)|/(?!\*)|\*)*")
_SUBQUERY = re.compile(r"(?i)\b(select|with|table|values|join)\b|\(\s*from\b")
_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException)


def derived_header(field: str) -> str:
    return f"{field} (derived)"


def with_expressions(table: PlainTable, expressions: Mapping[str, str]) -> PlainTable:
    """The table with a column for each field's expression. Under KEEP is the one for its rows."""
    if not expressions:
        return table
    width = len(table.header) or max(map(len, table.head), default=0)
    header = labels(table.header, width)
    first, _ = next(table.body.pieces[0].blocks()).read({str(n): n for n in range(width)}, {})
    steps = [_step(field, text, header, first) for field, text in expressions.items()]
    computation = Computation(width, steps, list(expressions))
    added = {field: derived_header(field) for field in expressions}
    head = computation(first.head(len(table.head))).drop("line").cast(pl.String).rows()
    return replace(
        table,
        cells=[*(table.header or [""] * width), *added.values()],
        above=[""] * (width + len(added)),
        head=head,
        body=computation.on(table.body),
        fields={**table.fields, **added},
    )


def parsed(field: str, text: str) -> pl.Expr:
    outside = re.sub(_QUOTED, " ", text)
    if not _PLAIN.fullmatch(outside) or _SUBQUERY.search(outside) or re.search(r"(?i)read_", text):
        raise _refusal(field, text, "it may hold only columns, values, operators and functions")
    try:
        return pl.sql_expr(text)
    except _ERRORS as error:
        raise _refusal(field, text, str(error)) from None


def _step(field: str, text: str, header: list[str], first: pl.DataFrame) -> partial[pl.DataFrame]:
    """Cells are text. Those of numbers become numbers where the expression needs that."""
    known = {squeeze(name): str(p) for p, name in reversed(list(enumerate(header)))}
    known |= {name: str(p) for p, name in enumerate(header)}
    used = {}
    for name in parsed(field, text).meta.root_names():
        if not (position := known.get(name) or known.get(squeeze(name))):
            why = f"there is no column {name!r}. It has: {some(header, 30)}"
            raise _refusal(field, text, why)
        used[name] = position
    numeric = {name for name, p in used.items() if _is_numeric(first[p])}
    ways = [partial(_evaluate, field, text, used, as_numbers) for as_numbers in (set(), numeric)]
    # Polars would join the texts in "a + b".
    if re.search(r"[-+*/]", re.sub(_QUOTED, "", text)):
        ways.reverse()
    try:
        ways[0](first)
    except InputError:
        ways[1](first)
        return ways[1]
    return ways[0]


def _is_numeric(cells: pl.Series) -> bool:
    return cells.dtype == pl.String and numbers([cells])[0].count() * 2 > cells.count()


def _evaluate(
    field: str, text: str, used: Mapping[str, str], as_numbers: set[str], cells: pl.DataFrame
) -> pl.DataFrame:
    columns = {name: cells[position] for name, position in used.items()}
    for name in as_numbers:
        (number,) = numbers([columns[name]])
        columns[name] = number.cast(pl.Int64) if (number % 1 == 0).all() else number
    seen = pl.DataFrame({"\0": cells["line"], **columns})
    try:
        value = seen.with_columns(parsed(field, text).alias("\0")).to_series()
    except _ERRORS as error:
        raise _refusal(field, text, str(error)) from None
    if field == KEEP and value.dtype != pl.Boolean:
        raise _refusal(field, text, "it must be true or false for each row")
    return cells.with_columns(value.alias(field))


def _refusal(field: str, text: str, why: str) -> InputError:
    name, given = (KEEP, text) if field == KEEP else ("derive", f"{field}={text}")
    return InputError(
        f"{setting(name, given)} cannot be used: {why.splitlines()[0].rstrip('.')}.",
        "Write it in SQL, with text in single quotes and headers in double quotes, as in "
        "left(\"Flight no\", 2) = 'LH'.",
        setting=name,
    )
