"""Edge lists and adjacency lists, as graph libraries write them.

The first have two airports a line and perhaps a weight. The second have an airport and then all of
its far ends.
"""

import re

import polars as pl

from aerostrata.ingest.files.held import held_sheet
from aerostrata.ingest.files.sheet import Sheet
from aerostrata.ingest.files.streams import Stream
from aerostrata.ingest.files.text.decoding import decode
from aerostrata.ingest.lexicon.lookup import concepts

_FIELDS = {"origin": "Origin", "destination": "Destination", "flights": "Flights"}
_ENDS = {"origin", "destination", "departure", "arrival"}
_COMMENT = ("#", "%")
_NUMBER = r"[0-9]+(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?"
# A weight stands alone, or among NetworkX's attributes.
_EDGE = (
    r"^\s*(?P<Origin>\w+)[\s,;]+(?P<Destination>\w+)"
    rf"(?:[\s,;]+(?P<Flights>{_NUMBER})|[\s,;]+(?P<attributes>\{{.*\}}))?\s*$"
)
_CODE = r"[A-Z]{3,4}"
_ONLY_CODES = re.compile(rf"\W*({_CODE}\b\W*)+")
# No service calls at so many airports, so a line with more is no route.
_MOST_CALLS = 12
_NEARLY_ALL = 0.9
_WEIGHT = rf"""['"](?:weight|flights)['"]: *({_NUMBER})"""


def edge_list_sheet(stream: Stream, start: str, name: str) -> Sheet | None:
    """The routes, if the text starts as a list of edges does."""
    lines = [line for line in start.splitlines() if line.strip() and not line.startswith(_COMMENT)]
    if _is_adjacency_list(lines[:-1]):
        edges_at = _lines(stream).with_columns(_adjacent())
        return _sheet(edges_at.explode("edge", empty_as_null=True), None)
    headed = bool(lines) and _is_header(lines[0])
    rows = lines[1:] if headed else lines
    # The last line may be cut short, so it is tried only if there is no other.
    edges = [re.match(_EDGE, line) for line in rows[:-1] or rows]
    if not edges or not all(edges):
        return None
    nodes = [node for edge in edges if edge for node in edge.group("Origin", "Destination")]
    codes = all(re.fullmatch(r"[A-Z0-9]{3,4}", n) and not n.isdigit() for n in nodes)
    # Rows of numbers with commas or tabs between them could be any table that lacks its header.
    spaced = not re.search(r"[,;\t]", lines[0].partition("{")[0])
    numbered = all(map(str.isdigit, nodes)) and (spaced or lines[0] != start.splitlines()[0])
    if not (codes or numbered or re.search(r"(?i)edge|\.ncol", name)) or (headed and not spaced):
        return None
    return _sheet(_lines(stream).with_columns(edge="written"), lines[0] if headed else None)


def _is_adjacency_list(lines: list[str]) -> bool:
    rows = [re.findall(_CODE, line) for line in filter(_ONLY_CODES.fullmatch, lines)]
    if len(rows) < _NEARLY_ALL * len(lines):
        return False
    once = len({row[0] for row in rows}) == len(rows) and all(len({*r}) == len(r) for r in rows)
    return once and max(map(len, rows), default=0) > _MOST_CALLS


def _adjacent() -> pl.Expr:
    """The edges from the first airport of each line to the others."""
    airports = pl.col("written").str.extract_all(r"\b\w{3,4}\b")
    return airports.list.eval(pl.element().first() + " " + pl.element().slice(1)).alias("edge")


def _is_header(line: str) -> bool:
    words = re.split(r"[\s,;]+", line.upper().strip())
    return 1 < len(words) < 4 and all(concepts(word) & _ENDS for word in words[:2])


def _lines(stream: Stream) -> pl.DataFrame:
    text = decode(stream.whole(), stream.encoding)
    lines = pl.DataFrame({"written": text.splitlines()}).with_row_index("line", 1)
    return lines.filter(pl.col("written").str.contains(r"^\s*[^\s#%]"))


def _sheet(edges: pl.DataFrame, header: str | None) -> Sheet:
    rows = (
        edges.filter(pl.col("written").str.strip_chars().ne_missing(header))
        .with_columns(pl.col("edge").str.extract_groups(_EDGE))
        .unnest("edge")
        .with_columns(pl.col("Flights").fill_null(pl.col("attributes").str.extract(_WEIGHT)))
        # A line that is no edge keeps its text, so that it is counted as left out.
        .with_columns(pl.col("Destination").fill_null("?"))
    )
    fields = {f: name for f, name in _FIELDS.items() if rows[name].count()}
    if header and len(words := header.split()) == 3 and "flights" in fields:
        # The weight's own header decides what it counts. The space keeps that name unique.
        rows = rows.rename({fields.pop("flights"): f"{words[2]} "})
        columns = [*fields.values(), f"{words[2]} "]
    else:
        columns = list(fields.values())
    return held_sheet(rows.select("line", "written", *columns), form="edge list", fields=fields)
