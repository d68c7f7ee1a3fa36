"""Notes for the user on the limits of the data behind a network."""

from collections.abc import Iterable

import polars as pl

from aerostrata.core.words import counted, date_span, some, verb
from aerostrata.network.source.network import Network
from aerostrata.traffic import Audit, Traffic


def network_audit(audit: Audit, airports: pl.DataFrame) -> Audit:
    """The audit, with only the notes that concern this network's airports.

    Notes on movement times do not affect a network, and each analysis writes its own note on the
    airports that are seen in part.
    """
    return audit.without("movement times", "far ends").about(airports["airport"])


def wider_dates_note(traffic: Traffic) -> list[str]:
    """A note if the data covers more than the dates requested, as monthly totals must."""
    dates, asked = traffic.dates, traffic.options
    if dates.is_empty():
        return []
    first, last = dates[0], dates[-1]
    if str(asked.get("from", first)) <= str(first) and str(last) <= str(asked.get("to", last)):
        return []
    return [f"The data has only totals for longer periods, so it covers {date_span(first, last)}."]


def partial_coverage_note(networks: Iterable[Network]) -> list[str]:
    """A note on the airports whose size is understated, because the data lacks some flights."""
    airports = pl.concat(
        each.airports.select("airport", volume=each.volume).filter(each.seen_in_part)
        for each in networks
    )
    codes = airports.sort(-pl.col("volume"), "airport")["airport"].unique(maintain_order=True)
    if codes.is_empty():
        return []
    return [
        f"{counted(len(codes), 'airport')} {verb(len(codes), 'is', 'are')} seen in part, as the "
        f"far end of others' flights, and sized by that part: {some(codes.to_list())}."
    ]
