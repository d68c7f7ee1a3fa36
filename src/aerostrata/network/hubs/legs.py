"""The planned passenger flights that connections are made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import polars as pl

from aerostrata.core.words import counted
from aerostrata.network.source.network import ENDS
from aerostrata.network.source.slices import inside, linked
from aerostrata.traffic import Traffic
from aerostrata.traffic.selection import SERVICE

ANY_CARRIER = "All"
_PLANNED = ("scheduled_departure", "scheduled_arrival")
_THIN = 14  # days between a route's flights, on average, past which there is no timetable
_ACTUAL = ("actual_departure", "takeoff", "actual_arrival", "landing")


@dataclass(frozen=True, repr=False)
class Legs:
    """Flights between two airports, cancelled ones too: they were on sale.

    Attributes:
        table: `carrier`, `origin` and `destination` as Enums; `leaves` and `lands`, in minutes
            since 1970 UTC, of which one may be null; `whole`, for a day covered in full; and
            `connects`, which is false where a traffic restriction bars connections.
        places: The place of each airport, in the order of the Enum, and if it is `seen_in_part`.
        days: How many days are whole.
    """

    table: pl.DataFrame
    places: pl.DataFrame
    days: int
    notes: tuple[str, ...]

    @property
    def carriers(self) -> pl.Series:
        """The carriers, in the order of their Enum."""
        return _categories(self.table["carrier"])

    @cached_property
    def routes(self) -> pl.DataFrame:
        """Origin, destination and `nonstops_a_day` of every route that has a leg."""
        origin, destination = (pl.col(end).to_physical().cast(pl.Int64) for end in ENDS)
        codes = self.places["code"]
        # One integer groups several times as fast as two columns.
        flights = self.table.group_by(route=origin * len(codes) + destination).agg(pl.sum("whole"))
        return pl.DataFrame(
            {
                "origin": codes.gather(flights["route"] // len(codes)),
                "destination": codes.gather(flights["route"] % len(codes)),
                "nonstops_a_day": flights["whole"] / self.days,
            }
        )

    @property
    def airports(self) -> pl.Series:
        """The airports that have a leg."""
        return linked(self.routes)

    @property
    def a_day(self) -> float:
        """The flights on the mean whole day."""
        return float(self.table["whole"].sum()) / self.days

    @property
    def in_part(self) -> pl.Series:
        """The airports with a leg that the data sees only as the far end of others' flights."""
        codes = self.places.filter("seen_in_part")["code"]
        return codes.filter(codes.is_in(self.airports.implode()))

    @property
    def is_thin(self) -> bool:
        """Whether the flights are too few for their routes to be a timetable, as in a sample."""
        return self.a_day * _THIN < self.routes.height

    def filter(self, keep: pl.Expr) -> Self:
        return replace(self, table=self.table.filter(keep))

    def inside(self, countries: Sequence[str], notes: list[str]) -> Self:
        """The legs with both ends in these countries."""
        table = inside(self.table, self.places.rename({"code": "airport"}), countries, notes)
        return replace(self, table=table)

    def grouped(self, groups: Mapping[str, str]) -> Self:
        """With each of these carriers under its group's name, so that their flights connect."""
        if not groups:
            return self
        carrier = self.table["carrier"]
        names = [groups.get(name, name) for name in self.carriers]
        named = pl.Series(names, dtype=pl.Enum(sorted(set(names)))).gather(carrier.to_physical())
        return replace(self, table=self.table.with_columns(carrier=named))


def planned_legs(traffic: Traffic) -> Legs | None:
    """None unless both arrivals and departures are timed. Actual times stand in for no plan."""
    if not traffic.has_flights:
        return None
    full = traffic.airports().filter(~pl.col("seen_in_part"))["airport"]
    details = map(traffic.detail, full)
    if not any(held.arrivals and held.departures and held.minutes == 1 for held in details):
        return None
    notes = []
    flights = _timed(traffic, _PLANNED)
    if not flights["leaves"].count() or not flights["lands"].count():
        flights = _timed(traffic, _ACTUAL)
        notes.append("The data lacks planned times, so these connections are those of actual ones.")
    elif "cancelled" in traffic.audit.dropped:
        notes.append("Connections are those of the planned times, so cancelled flights count too.")
    if not flights["leaves"].count() or not flights["lands"].count():
        return None
    # A choice of services that the user made stands.
    public = (SERVICE == "passenger") | ("service" in traffic.options)
    timed = pl.coalesce("leaves", "lands").is_not_null() & (
        pl.col("origin") != pl.col("destination")
    ).fill_null(False)
    left_out = {
        "that carry cargo or are not open to the public": ~public,
        "that lack a time or a second airport": public & ~timed,
    }
    sums = flights.select(**{why: rows.sum() for why, rows in left_out.items()}).row(0, named=True)
    notes += [f"Left out: {counted(n, 'flight')} {why}." for why, n in sums.items() if n]
    flights = _with_carriers(flights.filter(public & timed), notes)
    if flights.is_empty():
        return None
    if barred := flights["connects"].not_().sum():
        notes.append(f"Traffic restrictions bar connections with {counted(int(barred), 'flight')}.")
    dates = traffic.dates if len(traffic.dates) else flights["date"].unique()
    table = flights.select(
        "carrier",
        *ENDS,
        "leaves",
        "lands",
        pl.col("connects").fill_null(True),
        whole=pl.col("date").is_in(dates.implode()),
    )
    places = traffic.places.lookup(_categories(table["origin"]))
    places = places.with_columns(seen_in_part=~pl.col("code").is_in(full.implode()))
    return Legs(table, places, len(dates), tuple(notes))


def _timed(traffic: Traffic, times: tuple[str, ...]) -> pl.DataFrame:
    """`times` are those of leaving, then as many of landing, the best first."""
    flights = traffic.flights(
        columns=["carrier", "service", "connects", *ENDS, "date", *times], enums=True
    )
    minutes = [(pl.col(time).dt.epoch("s") // 60).cast(pl.Int32) for time in times]
    half = len(times) // 2
    return flights.select(
        pl.exclude(times), leaves=pl.coalesce(minutes[:half]), lands=pl.coalesce(minutes[half:])
    )


def _with_carriers(flights: pl.DataFrame, notes: list[str]) -> pl.DataFrame:
    unnamed = flights["carrier"].null_count()
    if unnamed == flights.height:
        notes.append("The data names no carriers, so any flight connects with any other.")
        return flights.with_columns(carrier=pl.lit(ANY_CARRIER, pl.Enum([ANY_CARRIER])))
    if unnamed:
        notes.append(f"Left out: {counted(unnamed, 'flight')} with no carrier.")
    return flights.drop_nulls("carrier")


def _categories(column: pl.Series) -> pl.Series:
    assert isinstance(column.dtype, pl.Enum)
    return column.dtype.categories
