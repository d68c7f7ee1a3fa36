"""The short answer of `counts`."""

from dataclasses import replace

import polars as pl

from aerostrata.core.words import counted
from aerostrata.report.short_answer import ShortAnswer
from aerostrata.traffic import Counts

_BUSIEST = 5
_NETWORK = 4


def answer(result: Counts) -> ShortAnswer:
    summary, airports = result.summary(), _airport_totals(result)
    dates = f", {summary['first_date']} to {summary['last_date']}" if summary["first_date"] else ""
    size = f"{counted(airports.height, 'airport')} and {counted(result.routes.height, 'route')}"
    lines = ["The busiest:"]
    links = result.hourly.is_empty() and not result.routes["flights"].count()
    unit = "routes" if links else summary["unit"]
    undirected = result.hourly.is_empty() and _lists_pairs(result.routes)
    for code, arrivals, departures, total in airports.head(_BUSIEST).iter_rows():
        directed = (arrivals or departures) and not undirected
        split = f" ({arrivals:,.0f} in, {departures:,.0f} out)" if directed else ""
        lines.append(f"  {code}: {counted(round(total), unit)}{split}")
    both_ways = "No pair of airports is listed both ways, so a route may stand for both directions."
    return ShortAnswer(
        [f"{size}{dates}.", *([both_ways] if undirected else [])], ["\n".join(lines)]
    )


def _lists_pairs(routes: pl.DataFrame) -> bool:
    """Aircraft fly back, so a network with no route's return names each pair of airports once."""
    legs = {(a, b) for a, b in routes["origin", "destination"].rows() if a != b}
    at_both_ends = {a for a, _ in legs} & {b for _, b in legs}
    return len(at_both_ends) >= _NETWORK and not any((b, a) in legs for a, b in legs)


def _airport_totals(result: Counts) -> pl.DataFrame:
    """Airport, arrivals, departures and total, the busiest first. A bare link counts as one."""
    if result.hourly.is_empty():
        flights = pl.col("flights").fill_null(1)
        inbound = result.routes.select(airport="destination", arrivals=flights)
        outbound = result.routes.select(airport="origin", departures=flights)
        result = replace(result, hourly=pl.concat([inbound, outbound], how="diagonal"))
    return result.totals().filter(pl.col("total") > 0)
