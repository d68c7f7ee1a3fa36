"""What the detector of unusual days reads: each day's counts, cancellations, delay and holiday."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from aerostrata.core.arrays import Flags, Floats
from aerostrata.days.airport import AirportInfo
from aerostrata.days.counts import Day, DayCounts
from aerostrata.days.dates import holidays_on
from aerostrata.reference.holidays import holiday_region
from aerostrata.traffic import Traffic


@dataclass(frozen=True, eq=False, repr=False)
class DayObservations:
    """The days that an airport's data covers in full. Each array has one value for each day.

    Attributes:
        days: The counts, by the hour or as daily totals.
        flights: The flights planned to arrive or depart, including those that were cancelled. This
            and the next two are NaN where unknown.
        cancelled: How many of those were cancelled.
        delay: The mean delay at the gate in minutes, of arrivals or departures, whichever is
            greater.
        holiday: The public holiday that the day is on or near, such as "Christmas Day" or "the day
            before Christmas Day"; else empty.
        day_off: Whether the day is itself a public holiday, and not just near one.
        region: The country or region whose holidays those are.
    """

    days: DayCounts
    flights: Floats
    cancelled: Floats
    delay: Floats
    holiday: NDArray[np.str_]
    day_off: Flags
    region: str | None = None

    @classmethod
    def of(cls, traffic: Traffic, airport: str | None, *, holidays: str | None = None) -> Self:
        """`holidays` is a region such as `DE-HE`; by default, the airport's country."""
        info = AirportInfo.of(traffic, airport)
        region = holiday_region(info.country, holidays)
        return cls.from_counts(
            DayCounts.of(traffic, info.code), traffic.outcomes(info.code), region
        )

    @classmethod
    def from_counts(
        cls, days: DayCounts, outcomes: pl.DataFrame | None = None, region: str | None = None
    ) -> Self:
        """From days in bins of any width, and the airport's rows of `Traffic.outcomes`."""
        by_day = np.full((3, len(days)), np.nan)
        if outcomes is not None and outcomes.height:
            delay = pl.max_horizontal("departure_delay", "arrival_delay")
            rows = days.rows(outcomes["date"].to_numpy())
            values = outcomes.select("flights", "cancelled", delay).cast(pl.Float64).to_numpy()
            by_day[:, rows[rows >= 0]] = values[rows >= 0].T
        flights, cancelled, mean_delay = by_day
        names, day_off = np.full(len(days), ""), np.zeros(len(days), bool)
        if region and len(days):
            holidays = holidays_on(region, days.dates)
            names, day_off = np.where(holidays.holiday != "", holidays.names, ""), holidays.day_off
        return cls(days.binned(60), flights, cancelled, mean_delay, names, day_off, region)

    def only(self, keep: Flags) -> Self:
        outcomes = self.flights[keep], self.cancelled[keep], self.delay[keep]
        holidays = self.holiday[keep], self.day_off[keep]
        return type(self)(self.days.only(keep), *outcomes, *holidays, self.region)

    def until(self, last: Day) -> Self:
        """What was known at the end of `last`."""
        return self.only(self.days.dates <= np.datetime64(str(last), "D"))
