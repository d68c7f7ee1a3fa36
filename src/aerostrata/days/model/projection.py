"""Projecting a model onto any dates: their types and hourly counts, from the calendar alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from aerostrata.core.arrays import Dates, Flags, Floats, Ints
from aerostrata.days.counts import BOTH
from aerostrata.days.dates import holidays_on
from aerostrata.days.model.model import AirportModel
from aerostrata.days.model.templates import PERCENTILES, Templates
from aerostrata.days.model.type_calendar import TypeCalendar


@dataclass(frozen=True, eq=False, repr=False)
class ProjectedDates:
    """Each date's expected type and counts.

    Attributes:
        labels: Each date's type, from 0.
        mean, low, high: The mean counts and their 10th and 90th percentiles. Shape (dates, series,
            bins), where the series are `series_of` the model's directions.
        holiday: The name of a public holiday, of a day near one whose traffic differs, or of a
            weekend day that is worked. Empty on other dates.
        as_last_holiday: Whether the counts come from that holiday's last occurrence and not the
            type.
    """

    model: AirportModel
    dates: Dates
    labels: Ints
    mean: Floats
    low: Floats
    high: Floats
    holiday: NDArray[np.str_]
    as_last_holiday: Flags

    @classmethod
    def of(
        cls, model: AirportModel, type_calendar: TypeCalendar, templates: Templates, dates: Dates
    ) -> Self:
        labels = type_calendar.types_on(dates)
        type_mean, as_holiday = model.profiles[labels], np.zeros(len(dates), bool)
        mean = type_mean.copy()
        for profile, on in type_calendar.holidays_among(dates):
            mean[on], as_holiday[on] = profile.counts, True
        if model.directions == BOTH:
            type_mean, mean = (
                np.hstack([c, c.sum(axis=1, keepdims=True)]) for c in (type_mean, mean)
            )
        # One occurrence of a holiday gives no percentiles, so those of its type are scaled to it.
        scale = (mean + 0.1) / (type_mean + 0.1)
        low, high = (
            templates.hours[labels, :, list(PERCENTILES).index(p)] for p in ("low", "high")
        )
        holidays = holidays_on(type_calendar.region, dates)
        worked_weekend = holidays.weekday != (holidays.days + 3) % 7
        names = np.where(holidays.day_off | as_holiday | worked_weekend, holidays.names, "")
        band = np.minimum(low * scale, mean), np.maximum(high * scale, mean)
        return cls(model, dates, labels, mean, *band, names, as_holiday)


def unseen_holidays(type_calendar: TypeCalendar, dates: Dates) -> list[str]:
    """The names of the holidays among `dates` that did not occur in the fitted span."""
    fitted_dates = np.arange(type_calendar.starts[0], type_calendar.last + 1)
    fitted = holidays_on(type_calendar.region, fitted_dates)
    coming = holidays_on(type_calendar.region, dates)
    seen = set(fitted.holiday[fitted.day_off].tolist())
    return [n for n in dict.fromkeys(coming.holiday[coming.day_off].tolist()) if n not in seen]
