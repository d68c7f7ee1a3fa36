"""The short answer of `trend`."""

from collections.abc import Iterator

import polars as pl

from aerostrata.core.words import amount
from aerostrata.network.change.trend_result import Trend
from aerostrata.report.pages.network_parts.wording import airport_list, with_names
from aerostrata.report.short_answer import Excerpt, ShortAnswer

_AIRPORTS, _PERIODS = 10, 24


def answer(result: Trend) -> ShortAnswer:
    against = {"recovery": f"times {result.baseline}"}
    counts = result.tier_counts.pivot("name", index="period", values="airports").drop("period")
    totals = result.periods.select("period", "airports", "routes", "traffic", "recovery")
    totals = totals.rename({"traffic": result.unit, **against})
    shown = ("airport", "city", "tier_baseline", "tier_last", "size_baseline", "size_last")
    title = f"The largest airports in {result.periods['period'][-1]}, in {result.unit}:"
    details = [
        Excerpt(totals.hstack(counts), most=_PERIODS),
        Excerpt(result.airports.select(*shown, "recovery").rename(against), title, _AIRPORTS),
    ]
    return ShortAnswer(list(_lead(result, with_names(result.airports))), details)


def _lead(result: Trend, airports: pl.DataFrame) -> Iterator[str]:
    field, unit = ("routes", "routes") if result.weight == "links" else ("traffic", result.unit)
    totals = [(result.spelled_out(p), total) for p, total in result.periods["period", field].rows()]
    (first, start), (last, end) = totals[0], totals[-1]
    yield f"The network went from {amount(start)} {unit} in {first} to {amount(end)} in {last}."
    lowest, least = min(totals, key=lambda total: total[1])
    if least < min(start, end):
        yield f"It was lowest in {lowest}, with {amount(least)}."
    if (baseline := result.spelled_out(result.baseline)) == last:
        return
    rise = pl.col("tier_baseline") - pl.col("tier_last")
    furthest = airports.sort(-rise.abs(), maintain_order=True)
    moves = [
        f"{airport_list(rows, most=3)} moved {way}"
        for rows, way in ((furthest.filter(rise > 0), "up"), (furthest.filter(rise < 0), "down"))
        if rows.height
    ]
    yield f"Since {baseline}, {'; '.join(moves) or 'no airport has changed tier'}."
