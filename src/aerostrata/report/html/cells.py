"""Serialise tables and detail panels as the JSON data that the page's scripts render."""

import math
from collections.abc import Sequence
from datetime import date
from typing import Any

import polars as pl

from aerostrata.core.words import cell_text
from aerostrata.report.html.parts import Column, DetailPanel, Groups, Table
from aerostrata.report.html.theme import colour

_SAVED_PRECISION = ".10g"


def table_data(table: Table, groups: Groups | None) -> dict[str, Any]:
    """The data for `tables.js`: the visible columns, and hidden ones that select or filter rows."""
    rows = table.rows
    key_columns = {"choice": table.choice, "follows": table.follows, "groups": groups}
    data: dict[str, Any] = {
        "height": rows.height,
        "shown": table.shown,
        "columns": [_column(rows, column) for column in table.columns],
        **{
            role: {
                "field": by.field,
                **_dictionary_encode(rows[by.field].cast(pl.String).to_list()),
            }
            for role, by in key_columns.items()
            if by and by.field in rows
        },
    }
    if table.follows:
        data["follows"]["first"] = table.follows.first
    return data


def first_rows(table: Table) -> list[list[str]]:
    """The first rows' text, as a fallback where scripts do not run, as in an email preview."""
    rows = table.rows.head(table.shown)
    if table.follows:
        chosen = pl.col(table.follows.field).cast(pl.String) == table.follows.first
        rows = table.rows.filter(chosen).head(table.shown)
    return [
        [cell_text(row[column.field], column.style) for column in table.columns]
        for row in rows.to_dicts()
    ]


def detail_rows(detail: DetailPanel) -> list[list[Any]]:
    """The data for `panels.js`: a row of [key, title, text, colour, *facts] for each choice."""
    rows = detail.rows
    facts = [[_fact(value, fact) for value in rows[fact.field].to_list()] for fact in detail.facts]
    head = [_values(rows, name) for name in (detail.choice.field, detail.title, detail.text)]
    colours = [colour(group) for group in _values(rows, detail.group)]
    return [list(row) for row in zip(*head, colours, *facts, strict=True)]


def is_number(rows: pl.DataFrame, column: Column) -> bool:
    return rows.schema[column.field].is_numeric() and not column.group


def _fact(value: object, fact: Column) -> str | list[tuple[str, str]] | None:
    if value is None:
        return None
    return (_choice_links(value) or None) if fact.chooses else cell_text(value, fact.style)


def _choice_links(value: object) -> list[tuple[str, str]]:
    """The key and the text of each link in a cell."""
    items = value if isinstance(value, list | tuple) else [value]
    return [(str(item), cell_text(item)) for item in items if item is not None]


def _column(rows: pl.DataFrame, column: Column) -> dict[str, Any]:
    """A dictionary-encoded column: each distinct cell is stored once, and `codes` indexes them."""
    values = _values(rows, column.field)
    if rows.schema[column.field].is_nested():
        values = [tuple(value) if value else None for value in values]
    if column.group or column.link:
        cells = zip(values, _values(rows, column.group), _values(rows, column.link), strict=True)
        encoded = _dictionary_encode(list(cells))
        values, groups, links = ([cell[part] for cell in encoded["values"]] for part in range(3))
    else:
        encoded = _dictionary_encode(values)
        values = encoded["values"]
    is_date = rows.schema[column.field] == pl.Date
    data = {
        "title": column.title,
        "kind": "date" if is_date else "number" if is_number(rows, column) else "text",
        "codes": encoded["codes"],
        "texts": [None if value is None else cell_text(value, column.style) for value in values],
    }
    if data["kind"] != "text":
        data["values"] = [_raw_value(value) for value in values]
    if column.group:
        data["groups"] = groups
        data["colours"] = [colour(group) if group else None for group in groups]
    if column.link:
        data["links"] = links
    if column.chooses:
        data["chooses"] = column.chooses.field
        data["choices"] = [_choice_links(value) for value in values]
    return data


def _raw_value(value: Any) -> str | float | None:
    """The value used for sorting and for CSV export, without the rounding of the displayed text."""
    if isinstance(value, date):
        return value.isoformat()
    if value is None or isinstance(value, int):
        return value
    return float(format(value, _SAVED_PRECISION)) if math.isfinite(value) else None


def _dictionary_encode(values: Sequence[Any]) -> dict[str, list[Any]]:
    indices = {value: index for index, value in enumerate(dict.fromkeys(values))}
    return {"values": list(indices), "codes": list(map(indices.__getitem__, values))}


def _values(rows: pl.DataFrame, name: str | None) -> list[Any]:
    return [None] * rows.height if name is None else rows[name].to_list()
