"""How much of an airport's hours its day types predict, on weeks that the fit never saw.

Every fourth week is held out in turn. `similar_days` fits the rest, `calendar` types the held-out
dates from the date alone, and a date is predicted by the mean hours of its type's fitted days. This
file has its own rule for odd days, which are not scored, and shares no code with the method.
"""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import polars as pl

import aerostrata as ae

FOLDS = 4


@dataclass(frozen=True)
class Year:
    """One airport's whole days: the hourly table, and the same as days by 48 counts."""

    table: pl.DataFrame
    dates: list[date]
    counts: np.ndarray

    @classmethod
    def of(cls, hourly: pl.DataFrame) -> "Year":
        table = hourly.filter(coverage="whole")
        dates, day = table["date"].unique().sort().to_list(), table["date"].rank("dense") - 1
        counts = np.zeros((len(dates), 2, 24))
        counts[day, :, table["hour"].fill_null(0)] = table["arrivals", "departures"].fill_null(0)
        return cls(table, dates, counts.reshape(len(dates), -1))

    def near(self, row: int, days: int, step: int = 1) -> np.ndarray:
        """The other days within so many of this one, at multiples of `step`."""
        gaps = np.abs(np.array(self.dates, "datetime64[D]") - np.datetime64(self.dates[row]))
        gaps = gaps.astype(int)
        return (gaps > 0) & (gaps <= days) & (gaps % step == 0)

    def ordinary(self) -> np.ndarray:
        """Like either the days beside them, or the same weekday in the weeks beside them."""
        misses = [
            min(
                ((own - np.median(self.counts[near], axis=0)) ** 2).sum()
                for near in (self.near(row, 3), self.near(row, 21, 7))
                if near.any()
            )
            for row, own in enumerate(self.counts)
        ]
        return misses <= 2.5 * np.median(misses)


def season(day: date) -> int:
    """0 before IATA's summer season, 1 in it, 2 after it."""
    ends = (date(day.year, month, 31) for month in (3, 10))
    return sum(day >= end - timedelta(end.isoweekday() % 7) for end in ends)


def predicted_shares(year: Year, **options) -> dict[str, float]:
    """The share of variance for `ours` and a `pivot` table, and our mean number of `types`."""
    ordinary, folds = (
        year.ordinary(),
        np.array([(d.toordinal() - 1) // 7 % FOLDS for d in year.dates]),
    )
    pivot = np.array([3 * season(day) + max(day.weekday() - 4, 0) for day in year.dates])
    errors, ks = dict.fromkeys(("none", "ours", "pivot"), 0.0), []
    for held in range(FOLDS):
        seen = [day for day, fold in zip(year.dates, folds, strict=True) if fold != held]
        fit = ae.similar_days(ae.read(year.table.filter(pl.col("date").is_in(seen))), **options)
        plan = ae.calendar(fit.model, year.dates[0], year.dates[-1])
        types = dict(
            plan.days["date", "type"].rows() + fit.days["date", "type"].drop_nulls().rows()
        )
        ours = np.array([types[day] for day in year.dates])
        ks.append(len(set(ours)))
        fitted, scored = ordinary & (folds != held), ordinary & (folds == held)
        for name, labels in {"none": 0 * ours, "ours": ours, "pivot": pivot}.items():
            for label in set(labels[scored]):
                like = fitted & (labels == label)
                template = year.counts[like if like.any() else fitted].mean(axis=0)
                errors[name] += ((year.counts[scored & (labels == label)] - template) ** 2).sum()
    shares = {name: 1 - errors[name] / errors["none"] for name in ("ours", "pivot")}
    return shares | {"types": float(np.mean(ks))}
