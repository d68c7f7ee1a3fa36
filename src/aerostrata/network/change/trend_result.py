"""The result of following a network through time."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from aerostrata.core.audit import Audit
from aerostrata.core.provenance import Provenance
from aerostrata.core.result import Displayable
from aerostrata.network.change.periods import spelled_out


@dataclass(frozen=True, repr=False)
class Trend(Displayable):
    """Each airport's size and tier in each period, with the same tier thresholds throughout.

    Attributes:
        table: One row for each period in which an airport has a route: `period`, `airport`,
            `tier`, `size` (in `unit`), `name` (the tier's), `recovery` (its size as a multiple
            of its size in the baseline; null if it had none), `degree`.
        airports: A row for each airport, the largest in the last period first: `airport`,
            `tier_baseline`, `tier_last` (null where it is absent), `size_baseline`, `size_last`
            (0 where absent), `lowest_period`, `size_lowest`, `recovery` (in the last period),
            `airport_name`, `city`, `country`, `lat`, `lon`.
        periods: A row for each period, in order: `period`, `days` (null without dates), `airports`,
            `routes`, `traffic` (in `unit`, each route once; null without traffic figures),
            `mean_path`, `efficiency`, `recovery` (of traffic, or else of the number of routes).
        tiers: The scale: `tier`, `name`, `floor` (the size at which it starts, in `unit`).
        by: The length of a period, such as "month", or "file".
        baseline: The period that recovery is measured against.
        weight: What sizes count: "passengers", "seats", "flights" or "links".
        unit: The unit of sizes in words, as "flights a day".
        audits: The audit of each period, if each was read from its own source. Otherwise it is
            empty, and `provenance` has the single audit.
    """

    table: pl.DataFrame
    airports: pl.DataFrame
    periods: pl.DataFrame
    tiers: pl.DataFrame
    by: str
    baseline: str
    weight: str
    unit: str
    notes: tuple[str, ...]
    provenance: Provenance
    audits: dict[str, Audit]

    @property
    def tier_counts(self) -> pl.DataFrame:
        """`period`, `tier`, `name` and its number of `airports`, which may be 0."""
        counts = self.table.group_by("period", "tier").agg(airports=pl.len())
        every = self.periods.select("period").join(
            self.tiers.select("tier", "name"), how="cross", maintain_order="left_right"
        )
        return every.join(counts, ["period", "tier"], "left", maintain_order="left").fill_null(0)

    def spelled_out(self, period: str) -> str:
        """A period's name for use in a sentence, such as "April 2020"."""
        return spelled_out(period, self.by)

    def tables(self) -> dict[str, pl.DataFrame]:
        return {
            "trend": self.table,
            "recovery": self.airports,
            "periods": self.periods,
            "scale": self.tiers,
        }

    def summary(self) -> dict[str, Any]:
        return {
            "k": self.tiers.height,
            "by": self.by,
            "baseline": self.baseline,
            "weight": self.weight,
            "unit": self.unit,
            "periods": self.periods.to_dicts(),
            **({"audits": {p: a.to_dict() for p, a in self.audits.items()}} if self.audits else {}),
        }

    def __repr__(self) -> str:
        first, last = self.periods["period"][0], self.periods["period"][-1]
        return f"Trend({self.airports.height:,} airports, {first} to {last})"
