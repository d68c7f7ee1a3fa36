"""Names and phrases that the network pages share."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from aerostrata.core.provenance import Provenance
from aerostrata.core.words import listed
from aerostrata.report.html.parts import Column
from aerostrata.report.maps.map_layout import MOSTLY_LOCATED

# Column -> its heading, and its format in both Python and D3.
INDICATORS = {
    "degree": ("Degree", ",.0f"),
    "mean_path": ("Mean path", ".2f"),
    "clustering": ("Clustering", ".2f"),
    "betweenness": ("Betweenness", ",.0f"),
    "coreness": ("Coreness", ",.0f"),
    "core_ratio": ("Core ratio", ".2f"),
}
MEANINGS = {
    "degree": "The airports that it has a route to.",
    "mean_path": "The legs needed to reach the others, on average.",
    "clustering": "The share of its neighbours' pairs that are linked too.",
    "betweenness": "The pairs of airports whose shortest paths pass through it.",
    "coreness": "Its depth in the network's core.",
    "core_ratio": "Coreness divided by degree.",
}


def with_names(airports: pl.DataFrame) -> pl.DataFrame:
    """Add `place`, the city or else the name, and `title`, as in `ATL · Atlanta`."""
    by_chance = ~MOSTLY_LOCATED & pl.col("lat").is_not_null()
    place = pl.when(~by_chance).then(pl.coalesce(pl.col("city", "airport_name").replace("", None)))
    title = pl.concat_str("airport", place, separator=" · ", ignore_nulls=True)
    return airports.with_columns(place=place, title=title)


def as_asked(table: pl.DataFrame, shown: dict[str, str]) -> pl.DataFrame:
    """With each `airport` under the code that the user asked for it by."""
    return table.with_columns(pl.col("airport").replace(shown))


def with_end_names(routes: pl.DataFrame, airports: pl.DataFrame) -> pl.DataFrame:
    """Add `origin_title` and `destination_title`, from airports that have a `title`."""
    ends = pl.col("origin", "destination")
    return routes.with_columns(ends.replace(*airports["airport", "title"]).name.suffix("_title"))


def named(airports: pl.DataFrame, *, most: int = 5) -> str:
    """`Atlanta (ATL), Denver (DEN) and 3 more`, from a table that has `place`."""
    shown = most + 1 if airports.height == most + 1 else most
    rows = airports.head(shown).select("airport", "place").rows()
    names = [f"{place} ({code})" if place and place != code else code for code, place in rows]
    rest = airports.height - len(names)
    return listed([*names, f"{rest:,} more"] if rest else names)


def share(value: float) -> str:
    """A percentage that rounds neither some to none nor most to all."""
    if 0 < value < 0.001:
        return "under 0.1%"
    if 0.999 < value < 1:
        return "over 99.9%"
    return f"{value:.1%}" if 0 < value < 0.1 or 0.99 < value < 1 else f"{value:.0%}"


def size_style(sizes: pl.Series) -> str:
    """A format, in both Python and D3, with the decimals that these sizes need."""
    values = sizes.drop_nulls().to_numpy()
    if (values % 1 == 0).all() or np.median(values) >= 100:
        return ",.0f"
    return ",.2f" if np.median(values) < 1 else ",.1f"


def first_rows(shown: int, total: int, file: str) -> str:
    """A caption for a table that was cut short, or none."""
    return f"These are the first {shown:,} of {total:,}; {file} has all." if shown < total else ""


def subject(provenance: Provenance, read: str = "") -> str:
    """What was read, unless `read` says it, and which slice of it."""
    sources = [source.name for source in provenance.audit.sources] if provenance.audit else []
    files = (
        listed(sources) if len(sources) < 3 else f"{sources[0]} and {len(sources) - 1} more files"
    )
    slices = {"country": "within", "carrier": "flown by", "from": "from", "to": "to"}
    chosen = [
        f"{word} {_setting(value)}"
        for option, word in slices.items()
        if (value := provenance.options.get(option))
    ]
    return " · ".join(filter(None, [read or files, *chosen]))


def airport_columns(rows: pl.DataFrame) -> list[Column]:
    """The columns that start a table of airports: the code, and the place if any is known."""
    return [Column("airport", "Code"), *(Column(f, "Place") for f in known(rows, ["place"]))]


def known(table: pl.DataFrame, fields: Sequence[str]) -> list[str]:
    """Those of the fields that the table has, with a value in some row."""
    return [f for f in fields if f in table.columns and table[f].null_count() < table.height]


def _setting(value: object) -> str:
    return listed(value) if isinstance(value, list | tuple) else str(value)
