"""Routes and places from a NetworkX graph."""

from __future__ import annotations

import math
from collections import Counter
from numbers import Real
from typing import TYPE_CHECKING, Any

import polars as pl

from aerostrata.core.errors import InputError
from aerostrata.network.source.network import ENDS, PLACE, WEIGHTS

if TYPE_CHECKING:
    import networkx as nx

_MAX_DEGREES = {"lat": 90, "lon": 180}


def graph_routes(graph: nx.Graph[Any]) -> pl.DataFrame:
    """A row for each edge. If no edge has one of `WEIGHTS`, its `weight` is read as flights."""
    edges = list(graph.edges(data=True))
    has_named_weights = any(weight in data for *_, data in edges for weight in WEIGHTS)
    keys = WEIGHTS if has_named_weights else ("weight", *WEIGHTS[1:])
    rows = [(str(a), str(b), *(_weight(a, b, data, key) for key in keys)) for a, b, data in edges]
    schema = {**dict.fromkeys(ENDS, pl.String()), **dict.fromkeys(WEIGHTS, pl.Float64())}
    return pl.DataFrame(rows, schema=schema, orient="row")


def graph_places(graph: nx.Graph[Any]) -> pl.DataFrame:
    """A row for each node: `airport`, and the `PLACE` columns from its attributes, or null."""
    for code, count in Counter(map(str, graph)).most_common(1):
        if count > 1:
            raise InputError(f"{count} nodes are all written {code!r}.", "Give each its own code.")
    rows = [
        (str(node), *(_place_attribute(node, key, data.get(key)) for key in PLACE))
        for node, data in graph.nodes(data=True)
    ]
    schema = {
        key: pl.Float64() if key in _MAX_DEGREES else pl.String() for key in ("airport", *PLACE)
    }
    return pl.DataFrame(rows, schema=schema, orient="row")


def _weight(a: Any, b: Any, data: dict[str, Any], key: str) -> float | None:
    value = data.get(key)
    if value is None or (isinstance(value, Real) and 0 <= float(value) < math.inf):
        return None if value is None else float(value)
    raise InputError(
        f"Edge {a}-{b} has {key} {value!r}.", "Give a number, 0 or more, or remove it."
    )


def _place_attribute(node: Any, key: str, value: Any) -> float | str | None:
    if value is None or (isinstance(value, Real) and math.isnan(value)):
        return None
    if key not in _MAX_DEGREES:
        return str(value)
    if isinstance(value, Real) and abs(float(value)) <= _MAX_DEGREES[key]:
        return float(value)
    raise InputError(f"Node {node} has {key} {value!r}.", "Give it in degrees, or remove it.")
