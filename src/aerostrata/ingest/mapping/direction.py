"""One airport's own log, which may name only the far end, as flights with two ends."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import polars as pl

from aerostrata.ingest.layouts.layout import Side
from aerostrata.ingest.mapping.vocabulary.words import meanings
from aerostrata.ingest.values.series import only

# The times at each end. A date belongs to the first of them that a row has.
FIELDS: dict[Side, tuple[str, ...]] = {
    "departure": ("scheduled_departure", "actual_departure", "takeoff"),
    "arrival": ("scheduled_arrival", "landing", "actual_arrival"),
}


@dataclass(frozen=True)
class Direction:
    """`home` stands for an airport that the rows do not name; `side` is theirs if all share one.

    `words` has the meaning of each word in the column of directions.
    """

    home: str | None = None
    side: Side | None = None
    words: Mapping[str, str] = field(default_factory=dict, compare=False)


def inbound(cells: pl.DataFrame, sides: Direction) -> pl.Series | None:
    """Which rows arrive at the log's airport; null where a row does not say."""
    if "direction" not in cells:
        every = pl.repeat(sides.side == "arrival", len(cells), eager=True)
        return None if sides.side is None else every
    said = meanings(cells["direction"], "direction", sides.words)
    return only(said.is_in(["arrival", "departure"]), said == "arrival")


def with_both_ends(
    cells: pl.DataFrame, sides: Direction, arrives: pl.Series | None
) -> pl.DataFrame:
    """The cells with an origin and a destination."""

    def text(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.String) if name in cells else pl.lit(None, pl.String)

    home = pl.coalesce(text("airport"), pl.lit(sides.home, pl.String))
    if arrives is None:
        named = {end: text(end) for end in ("origin", "destination")}
        if "origin" in cells or "destination" in cells:
            # A board may leave its own airport's end blank.
            for end, opposite in zip(named, reversed(named), strict=True) if sides.home else ():
                own = pl.when(text(opposite).str.to_uppercase() != sides.home).then(home)
                named[end] = text(end).fill_null(own)
            return cells.with_columns(**named)
        # With no end named, the home airport is at whichever end has a time.
        for end, fields in zip(named, FIELDS.values(), strict=True):
            timed = pl.coalesce(map(text, fields)).str.contains(r"\d")
            named[end] = pl.when(timed).then(home).otherwise(text("other"))
        return cells.with_columns(**named)
    near = {"origin": ~arrives, "destination": arrives}
    both = "origin" in cells and "destination" in cells
    # Under a direction, a lone "destination" column often holds the far end of arrivals too.
    lone = [] if both or sides.side else ["origin", "destination"]
    far = pl.coalesce(text("other"), *map(text, lone))
    return cells.with_columns(
        pl.when(here)
        .then(pl.coalesce(text(end), home) if both or sides.side else home)
        .otherwise(pl.coalesce(text(end), far))
        .alias(end)
        for end, here in near.items()
    )


def with_times_at_ends(cells: pl.DataFrame, arrives: pl.Series) -> pl.DataFrame:
    """The cells with a single time moved to the end that it belongs to."""
    moved = {
        f"{basis}_{side}{part}": pl.when(here).then(time + part)
        for time, basis in (("time", "actual"), ("scheduled_time", "scheduled"))
        for side, here in (("arrival", arrives), ("departure", ~arrives))
        for part in ("", "_date")
        if time + part in cells and f"{basis}_{side}" not in cells
    }
    return cells.with_columns(**moved)
