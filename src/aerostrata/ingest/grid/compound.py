"""Cells that hold several values, and values that take several cells."""

import re

import polars as pl

from aerostrata.ingest.grid.table import PlainTable, column
from aerostrata.ingest.lexicon.lookup import concepts
from aerostrata.reference.airports import Places

# What a whole column must look like, and how it is then rewritten: DEN DENVER, and LHRJFK.
_WITH_CODES = {
    r"([A-Z]{3}) (?!.* - |to )(?=.*\w{4})[\w .,/-]+": (r"^([A-Z]{3}) .*", "$1"),
    r"([A-Z]{3})([A-Z]{3})": (r"^(\w{3})(\w{3})$", "$1-$2"),
}
_FEWEST_CODES = 6


def with_clocks_joined(table: PlainTable) -> PlainTable:
    """A log's hour and the minute beside it, under the hour's header. Counts keep their bins."""
    meant = list(map(concepts, table.header))
    hours = [p for p in range(len(meant) - 1) if "hour" in meant[p] and "minute" in meant[p + 1]]
    hours = [p for p in hours if table.mostly(p, re.compile(r"[012]?\d").fullmatch)]
    log = any(found & {"origin", "destination", "callsign", "registration"} for found in meant)
    if not hours or not log or any("time" in m for p, m in enumerate(meant) if p not in hours):
        return table
    clocks = {p: pl.format("{}:{}", column(p), column(p + 1).str.zfill(2)) for p in hours}
    kept = (p for p in range(len(meant)) if p - 1 not in hours)
    cells = [(table.header[p], clocks.get(p, column(p))) for p in kept]
    return table.with_columns(cells, form="hours and minutes")


def with_codes_alone(table: PlainTable, places: Places) -> PlainTable:
    """Codes set apart, where a whole column has them, since SAN JOSE and MADRID have none."""
    for position in range(len(table.header)):
        cells = set(table.first(position))
        for form, rewritten in _WITH_CODES.items():
            found = {parts.groups() for cell in cells if (parts := re.fullmatch(form, cell))}
            if len(found) < max(_FEWEST_CODES, 0.8 * len(cells)):
                continue
            codes = {code for parts in found for code in parts}
            if places.lookup(codes)["zone"].count() >= 0.8 * len(codes):
                apart = column(position).str.replace(*rewritten)
                table = table.with_rows(table.rows.with_columns(apart))
    return table
