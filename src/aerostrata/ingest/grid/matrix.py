"""A matrix with origins down its side and destinations across its top, as a list of routes."""

import re

import polars as pl

from aerostrata.ingest.grid.table import PlainTable, column
from aerostrata.ingest.lexicon.lookup import concepts
from aerostrata.ingest.lexicon.meanings import is_total
from aerostrata.ingest.values.numbers import numbers

_FEWEST_AIRPORTS = 3
_LETTERS = re.compile(r"^[^\W\d]{2}")
_ENDS = {"origin": "Origin", "destination": "Destination"}
# The header of the figures, by what the table says that they count.
_UNITS = {"seats": "Seats", "passengers": "Passengers", "geography": "Distance"}
_UNITS |= dict.fromkeys(["flight", "movement", "frequency"], "Flights")


def with_pairs_as_rows(table: PlainTable) -> PlainTable:
    """A row for each cell above 0. Figures whose unit is not stated are left to be asked about."""
    across = {p: name for p, name in enumerate(table.header) if p and name and not is_total(name)}
    down = {row[0] for row in table.head if row}
    both = [name for name in across.values() if name in down and _LETTERS.search(name)]
    if len(both) < max(_FEWEST_AIRPORTS, min(len(across), len(down)) / 2):
        return table
    cells = table.rows.filter(column(0).is_in([*filter(is_total, filter(None, down))]).not_())
    pairs = cells.unpivot([*map(str, across)], index=["line", "written", "0"])
    pairs = pairs.with_columns(pl.col("variable").cast(pl.Int64).replace_strict(across))
    pairs = pairs.with_columns(figure=numbers([pairs["value"]])[0])
    pairs = pairs.filter(pl.col("figure") > 0).sort("line", maintain_order=True)
    if pairs.is_empty():
        return table
    said = concepts(f"{table.title} {table.header[0]}") | concepts(table.name.rpartition("/")[2])
    unit = next((name for meant, name in _UNITS.items() if meant in said), "Value")
    # Ones alone say only which pairs are linked.
    header = [*_ENDS.values(), *([unit] if (pairs["figure"] != 1).any() else [])]
    rows = pairs.rename({"variable": "1", "value": "2"})[:, : 2 + len(header)]
    return table.with_rows(
        rows, cells=header, above=[""] * len(header), form="a matrix", fields=_ENDS
    )
