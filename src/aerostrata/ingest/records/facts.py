"""What reading found out about a block's times, which adds up over a source."""

from dataclasses import dataclass, fields
from typing import Self

from aerostrata.ingest.layouts.layout import Direction


@dataclass(frozen=True)
class Facts:
    """Counts of rows, and flags that hold for a source if they do for any of its blocks.

    Attributes:
        departures, arrivals: Flights with a time at which they count there.
        scheduled_departures, scheduled_arrivals: Flights with a planned time.
        runway_departures, runway_arrivals: Flights that count at a runway time.
        at_planned_times: Flights that flew with no actual time, and count at the planned one.
        both_ends, backwards: Flights timed at both ends, and those that land before they leave.
        round_trips: Rows from an airport to itself.
        unreadable_times: Cells with digits that are no time.
        absolute: Some times are on a clock other than their airport's.
        offsets: Some times come with their own offset from UTC.
        hour_0, hour_24: A count table has bins numbered so.
        marks: Which of "cancelled" and "diverted" the source would show.
        dates_only: Its flights have no times of day.
        cleaned: The rows are those of our own flight table.
        values: Some values of each column that `where=` names, and all that it asks for.
    """

    departures: int = 0
    arrivals: int = 0
    scheduled_departures: int = 0
    scheduled_arrivals: int = 0
    runway_departures: int = 0
    runway_arrivals: int = 0
    at_planned_times: int = 0
    both_ends: int = 0
    backwards: int = 0
    round_trips: int = 0
    unreadable_times: int = 0
    absolute: bool = False
    offsets: bool = False
    hour_0: bool = False
    hour_24: bool = False
    marks: frozenset[str] = frozenset()
    dates_only: bool = False
    cleaned: bool = False
    values: frozenset[tuple[str, str]] = frozenset()

    def __add__(self, other: Self) -> Self:
        pairs = ((getattr(self, f.name), getattr(other, f.name)) for f in fields(self))
        return type(self)(*(a | b if isinstance(a, bool | frozenset) else a + b for a, b in pairs))

    @property
    def is_schedule(self) -> bool:
        planned = self.scheduled_departures + self.scheduled_arrivals
        return planned > 0 and self.departures + self.arrivals == 0

    def actual(self, side: Direction) -> int:
        return self.departures if side == "departure" else self.arrivals

    def scheduled(self, side: Direction) -> int:
        return self.scheduled_departures if side == "departure" else self.scheduled_arrivals

    def at_runway(self, side: Direction) -> int:
        return self.runway_departures if side == "departure" else self.runway_arrivals
