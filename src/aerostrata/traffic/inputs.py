"""Whatever an analysis is handed, as `Traffic`."""

import glob
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from aerostrata.core.errors import InputError
from aerostrata.ingest.files.opening import Input
from aerostrata.traffic.reading import read
from aerostrata.traffic.traffic import Traffic

if TYPE_CHECKING:
    import networkx as nx

NetworkSource: TypeAlias = "Traffic | Input | nx.Graph[Any]"

_TABLE_OR_OPEN_FILE = ("__arrow_c_stream__", "collect_schema", "read")


@dataclass(frozen=True)
class UnreadFiles:
    """Files with the user's reading options, as the command line and the app hand them over.

    The analysis has them read, since it knows what else to ask for: the airport of files that name
    none, every column of the flights, or each file on its own.
    """

    paths: Sequence[str | PathLike[str]]
    options: Mapping[str, Any]
    reader: Callable[..., Traffic]

    def separately(self) -> list[Self]:
        """One for each path. A lone glob gives its matches, as Windows' shells do not expand it."""
        matches = sorted(glob.glob(str(self.paths[0]))) if len(self.paths) == 1 else []  # noqa: PTH207
        return [replace(self, paths=[path]) for path in matches or self.paths]


def as_traffic(source: object, **options: Any) -> Traffic:
    """The source itself if it is `Traffic`, or else what `read` makes of it with these options."""
    return _as_traffic(source, options, "`Traffic`")


def as_traffic_or_graph(source: object, **options: Any) -> Any:
    """As `as_traffic`, but a NetworkX graph is returned as it is."""
    # Whoever holds a graph has imported NetworkX, and nobody else should wait for it.
    networkx = sys.modules.get("networkx")
    if networkx and isinstance(source, networkx.Graph):
        return source
    return _as_traffic(source, options, "`Traffic`, a NetworkX graph")


def is_data(source: object) -> bool:
    """Whether it is `Traffic`, or of a type that `read` takes."""
    if isinstance(source, Traffic | PathLike | Iterable):
        return not isinstance(source, bytes | Mapping)
    return any(hasattr(source, name) for name in _TABLE_OR_OPEN_FILE)


def _as_traffic(source: Any, options: dict[str, Any], accepted: str) -> Traffic:
    if isinstance(source, Traffic):
        return source
    if isinstance(source, UnreadFiles):
        return source.reader(source.paths, **{**source.options, **options})
    if not is_data(source):
        raise InputError(
            f"The data cannot be of type {type(source).__name__}.",
            f"Give {accepted}, a path, an open file, or a Polars, pandas or Arrow table.",
        )
    return read(source, **options)
