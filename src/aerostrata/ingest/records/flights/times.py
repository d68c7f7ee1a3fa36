"""The one way in which every layout's times are resolved into instants.

A time is, in this order: written with its own date; reached from an earlier time by signed
minutes; or a bare clock, placed at its first occurrence from three hours before the earlier time.
All arithmetic is in UTC, so clock changes and the date line need no cases of their own.
"""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from aerostrata.ingest.layouts.layout import Direction
from aerostrata.ingest.mapping.fields import FIELDS_AT
from aerostrata.ingest.records.cells import Cells
from aerostrata.ingest.records.endpoints import Endpoint
from aerostrata.ingest.values.series import either, only
from aerostrata.ingest.values.stamps import DAY
from aerostrata.ingest.values.zones import LOCAL, Clocks

# Flights leave early, but not by this much; and none is airborne for the other 21 hours.
_EARLY = 180

Method = Callable[[], pl.Series]


@dataclass(frozen=True)
class Times:
    """UTC minutes since 1970, null where unknown. `off_block` and `in_block` are at the gate."""

    scheduled_departure: pl.Series
    scheduled_arrival: pl.Series
    off_block: pl.Series
    takeoff: pl.Series
    landing: pl.Series
    in_block: pl.Series

    def first(self, side: Direction) -> pl.Series:
        """The time at one end that a row's date belongs to."""
        if side == "departure":
            return either(self.scheduled_departure, self.off_block, self.takeoff)
        return either(self.scheduled_arrival, self.landing, self.in_block)


class Resolver:
    """Resolves a block's times. A missing time is sought elsewhere only in `flown` rows.

    `absolute` turns true once a time has been read on a clock other than its airport's, and
    `offsets` once one has been read with an offset of its own.
    """

    def __init__(
        self, cells: Cells, origin: Endpoint, destination: Endpoint, flown: pl.Series
    ) -> None:
        self._cells, self._flown = cells, flown
        self.ends: dict[Direction, Endpoint] = {"departure": origin, "arrival": destination}
        self._placed = origin.placed & destination.placed
        self.absolute = self.offsets = False

    def resolve(self, arrives: pl.Series | None) -> Times:
        """`arrives` marks rows whose date is that of their arrival, as in an airport's own log."""
        cells = self._cells
        day = cells.day()
        times = self._from(day)
        leaves = [f for f in FIELDS_AT["departure"] if f in cells.table]
        if leaves and not day.count() and not times.first("departure").count():
            return self._back_from(times.first("arrival"))
        if arrives is not None and any((cells.stamps(f)["clock"] < 0).any() for f in leaves):
            # The table marks the times of the day before, so the others are on the row's date.
            return times
        if cells.plan.layout.dated_by:
            arrives = None
            dated_by_arrival = "scheduled_departure" not in cells and "scheduled_arrival" in cells
        else:
            dated_by_arrival = arrives is not None and arrives.any()
        if cells.plan.local_dates and self.absolute and not dated_by_arrival:
            # The date is the airport's own, and the clock may be on the day before it or after.
            first = self.ends["departure"].clocks.to_local(times.first("departure"))
            return self._from(day - (first // DAY - day).fill_null(0))
        if not dated_by_arrival or not day.count():
            return times
        # An overnight flight that is dated by its arrival left on the day before.
        side: Direction = "departure" if arrives is None else "arrival"
        late = self._as_written(times.first(side), side) // DAY - day
        # A time such as 24:40 says itself that it is on the next day.
        own = (cells.stamps(f)["clock"] for f in FIELDS_AT[side] if f in cells.table)
        late -= (either(cells.nothing, *own) // DAY).fill_null(0).clip(0)
        late = (late if arrives is None else only(arrives.fill_null(False), late)).fill_null(0)
        return self._from(day - late) if (late != 0).any() else times

    def _back_from(self, arrival: pl.Series) -> Times:
        """Where only arrivals have dates, a flight leaves within the day before it arrives."""
        day = self._as_written(arrival, "arrival") // DAY
        times = self._from(day)
        return self._from(day - (times.first("departure") - times.first("arrival")) // DAY - 1)

    def written(self, field: str, side: Direction, after: pl.Series, day: pl.Series) -> pl.Series:
        """A column's times: as dated, else next from a little before `after`, else on `day`."""
        if field not in self._cells:
            return self._cells.nothing
        stamps = self._cells.stamps(field)
        clock, clocks = stamps["clock"], self._clocks(field, side)
        own = self._own_day(field, side)
        if own is not None and side == "arrival" and after.count():
            # The +1 in 00:20+1 counts from the departure's date, and not from the arrival's own.
            clock = either(only(own.is_not_null(), clock % DAY), clock)
        wall = (stamps["day"] if own is None else either(stamps["day"], own)) * DAY + clock
        if wall.null_count() > clock.null_count() and after.count():
            earliest = clocks.to_local(after) - _EARLY
            if stamps["offset"].count():
                earliest = either(after + stamps["offset"] - _EARLY, earliest)
            wall = either(wall, earliest + (clock - earliest) % DAY)
        wall = either(wall, day * DAY + clock) if wall.null_count() > clock.null_count() else wall
        if not stamps["offset"].count():
            return clocks.to_utc(wall)
        self.absolute = self.offsets = True
        return either(wall - stamps["offset"], clocks.to_utc(wall))

    def local(self, utc: pl.Series, side: Direction) -> pl.Series:
        """Instants on one end's own clock; null where it has none, or the file does not time it."""
        if self._cells.plan.layout.only not in (None, side):
            return self._cells.nothing
        end = self.ends[side]
        return only(
            end.placed if self.absolute else end.code.is_not_null(), end.clocks.to_local(utc)
        )

    def instant(self, utc: pl.Series, side: Direction) -> pl.Series:
        """Null where the instant rests on a borrowed clock, or the file does not time that end."""
        if self._cells.plan.layout.only not in (None, side):
            return self._cells.nothing
        return utc if self.absolute else only(self.ends[side].placed, utc)

    def in_block(self, times: Times) -> pl.Series:
        """The arrival at the gate, also where the landing made it needless for counting."""
        missing = self._flown & times.in_block.is_null() & times.landing.is_not_null()
        if not missing.any():
            return times.in_block
        return either(
            times.in_block,
            times.landing + self._cells.minutes("taxi_in"),
            self.written("actual_arrival", "arrival", times.landing, self._cells.day()),
        )

    def _as_written(self, utc: pl.Series, side: Direction) -> pl.Series:
        """Instants on the clock that an end's times are written in, which may be 0930Z's."""
        if self._cells.plan.local_dates:
            return self.ends[side].clocks.to_local(utc)
        fields = (field for field in FIELDS_AT[side] if field in self._cells.table)
        offset = either(self._cells.nothing, *(self._cells.stamps(f)["offset"] for f in fields))
        return either(utc + offset, self._clocks(FIELDS_AT[side][0], side).to_local(utc))

    def _own_day(self, field: str, side: Direction) -> pl.Series | None:
        """A date column for one end belongs to the first of that end's times."""
        first = next((name for name in FIELDS_AT[side] if name in self._cells), None)
        dates = [f"{field}_date"]
        # In Chinese, the date of a runway time has the same header as that of a gate time.
        if field in ("takeoff", "landing") and f"actual_{side}" not in self._cells:
            dates.append(f"actual_{side}_date")
        if field == first:
            dates.append(f"{side}_date")
        return self._cells.day_of(*dates)

    def _clocks(self, field: str, side: Direction) -> Clocks:
        zone = self._cells.plan.zones.get(field, LOCAL)
        self.absolute |= zone != LOCAL and field in self._cells
        return self.ends[side].clocks if zone == LOCAL else Clocks((zone,))

    def _first(
        self, wanted: pl.Series, by_minutes: Method, by_clock: Method, *last: Method
    ) -> pl.Series:
        """Try each method while a wanted row has no time, so that spare columns stay unparsed."""
        exact = self._cells.plan.layout.by_minutes
        first, *others = (by_minutes, by_clock, *last) if exact else (by_clock, by_minutes, *last)
        found = first()
        for method in others:
            if found.has_nulls() and (found.is_null() & wanted).any():
                found = found.fill_null(method())
        return found

    def _across(self, field: str) -> pl.Series:
        """Minutes from one airport to the other, which are of use only if both have a zone."""
        return only(self._placed, self._cells.minutes(field))

    def _from(self, day: pl.Series) -> Times:
        cells, flown, nothing = self._cells, self._flown, self._cells.nothing
        minutes, written = cells.minutes, self.written
        delay = minutes("departure_delay")
        day = either(day, nothing if (own := cells.day_of("departure_date")) is None else own)
        due_out = self._due_out(day, delay)

        def expected() -> pl.Series:
            return due_out + either(delay, minutes("minutes_late")).fill_null(0)

        off_block = self._first(
            flown,
            lambda: due_out + delay,
            lambda: written("actual_departure", "departure", expected(), day),
            lambda: due_out + minutes("minutes_late") if "takeoff" not in cells else nothing,
        )
        takeoff = self._first(
            flown,
            lambda: off_block + minutes("taxi_out"),
            lambda: written("takeoff", "departure", either(off_block, expected()), day),
        )
        left = either(takeoff, off_block)
        due_in = written("scheduled_arrival", "arrival", either(due_out, left), day)
        if "scheduled_elapsed" in cells and (due_in.count() == 0 or due_out.count() == 0):
            planned = self._across("scheduled_elapsed")
            due_out, due_in = either(due_out, due_in - planned), either(due_in, due_out + planned)
        return Times(due_out, due_in, off_block, *self._arrival(day, due_in, off_block, takeoff))

    def _due_out(self, day: pl.Series, delay: pl.Series) -> pl.Series:
        cells = self._cells
        due = self.written("scheduled_departure", "departure", cells.nothing, day)
        if not cells.plan.layout.by_minutes or "actual_departure" not in cells:
            return due
        # BTS writes midnight as 2400. In some old rows, 0 stands for a schedule that is not given.
        given = due
        if "scheduled_departure" in cells:
            given = only(cells.stamps("scheduled_departure")["clock"].ne_missing(0), due)
        if not given.has_nulls():
            return due
        clock = (cells.stamps("actual_departure")["clock"] - delay) % DAY
        return either(given, self.ends["departure"].clocks.to_utc(day * DAY + clock), due)

    def _arrival(
        self, day: pl.Series, due_in: pl.Series, off_block: pl.Series, takeoff: pl.Series
    ) -> tuple[pl.Series, pl.Series, pl.Series]:
        """Take-off, landing and in-block: one of them may give another."""
        cells, minutes, flown = self._cells, self._cells.minutes, self._flown
        late = due_in + minutes("arrival_delay")

        def clock(field: str) -> pl.Series:
            return self.written(field, "arrival", either(takeoff, off_block, late, due_in), day)

        landing = self._first(
            flown, lambda: takeoff + self._across("air_time"), lambda: clock("landing")
        )
        in_block = self._first(
            flown & landing.is_null() if cells.plan.layout.by_minutes else flown,
            lambda: late,
            lambda: clock("actual_arrival"),
            lambda: off_block + self._across("elapsed"),
        )
        if (flown & landing.is_null()).any():
            landing = either(landing, in_block - minutes("taxi_in"))
        if (flown & takeoff.is_null()).any():
            takeoff = either(takeoff, landing - self._across("air_time"))
        return takeoff, landing, in_block
