"""The resolution, directions and kinds of time that the data has for an airport."""

from dataclasses import dataclass
from typing import Any, Literal

Basis = Literal["actual", "scheduled"]
Point = Literal["runway", "gate"]

# An airport has about as many arrivals as departures. If one count is under this share of the
# other, the file covers only the other direction.
_MIN_RATIO = 0.05


@dataclass(frozen=True)
class Detail:
    """`minutes` is the resolution: 1 for flights, 1440 for daily totals.

    `arrivals` and `departures` say which directions are known; neither is for plain totals.
    `actual` and `scheduled` say which kinds of time there are. An airport `seen_in_part` is only
    the far end of other airports' flights. `arrivals_at` and `departures_at` say where most
    movements are timed, or are None if the source does not tell; `times` says it in words.
    """

    minutes: int
    arrivals: bool
    departures: bool
    actual: bool
    scheduled: bool
    seen_in_part: bool
    times: str
    arrivals_at: Point | None = None
    departures_at: Point | None = None


def has_direction(count: Any, opposite: Any) -> Any:
    """Whether a direction is known, from its count and that of the opposite one."""
    return count > _MIN_RATIO * opposite
