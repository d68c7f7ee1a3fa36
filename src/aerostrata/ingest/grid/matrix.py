"""A matrix with airports down its side and across its top, as a list of routes."""

import re

import polars as pl

from aerostrata.ingest.grid.table import PlainTable, column
from aerostrata.ingest.lexicon.lookup import concepts, tokens
from aerostrata.ingest.lexicon.meanings import is_total
from aerostrata.ingest.values.marks import operating_marks

_FEWEST_AIRPORTS = 3
_ENDS = ("origin", "destination")
_NAME = re.compile(r"[^\W\d]{2}")
_FIGURE = re.compile(r"\d|\W*$")
_FLIGHTS = {"flight", "movement", "frequency"}
# "Flight times" are no flights, though "Passenger flights" are.
_NEVER_FLIGHTS = {"time", "duration", "minute", "hour", "fare", "delay"}
_OTHER_THINGS = {"geography", "passengers", "seats", "load"}


def with_pairs_as_rows(table: PlainTable) -> PlainTable:
    """A row for each marked pair. Figures that are not said to be flights are asked about."""
    across = {p: name for p, name in enumerate(table.header) if p and name and not is_total(name)}
    down = {row[0] for row in table.head if row and row[0]}
    both = [name for name in across.values() if name in down and _NAME.match(name)]
    if len(both) < max(_FEWEST_AIRPORTS, min(len(across), len(down)) / 2):
        return table
    # A pivot table's "Row Labels" may head dates or hours, and here says nothing.
    corner = "" if "date" in concepts(table.header[0]) else table.header[0]
    said = concepts(" ".join([table.title, corner, re.split(r"[/\[]", table.name)[-1]]))
    if said & _NEVER_FLIGHTS or (said & _OTHER_THINGS and not said & _FLIGHTS):
        return table
    across = {
        p: name for p, name in across.items() if name in both or table.mostly(p, _FIGURE.match)
    }
    rows = table.rows.filter(~column(0).is_in([*filter(is_total, down)]))
    rows = rows.unpivot([*map(str, across)], index=["line", "written", "0"])
    far_end = pl.col("variable").cast(pl.Int64).replace_strict(across)
    rows = rows.select("line", "written", "0", far_end.alias("1"), pl.col("value").alias("2"))
    marked = column(2).is_in(operating_marks(rows["2"].unique()))
    rows = rows.filter(marked, column(0) != column(1)).sort("line", maintain_order=True)
    fields = {end: end.title() for end in _ends(corner)}
    header = [*fields.values(), "Flights" if said & _FLIGHTS else "Value"]
    if rows["2"].str.contains(r"^(1(\.0)?|\D)$").all():
        # Ones or ticks say only which pairs are linked.
        rows, header = rows.drop("2"), header[:2]
    return table.with_rows(
        rows, cells=header, above=[""] * len(header), form="a matrix", fields=fields
    )


def _ends(corner: str) -> tuple[str, ...]:
    """What stands down the side, and what across the top. The corner names the side first."""
    named = (end for token in tokens(corner, "label") for end in _ENDS if end in token.concepts)
    return _ENDS[::-1] if next(named, None) == "destination" else _ENDS
