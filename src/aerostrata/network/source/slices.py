"""From directed routes to one network: its services, country, cities and fewest flights.

Each step takes routes and places, and adds to `notes` whatever it leaves out.
"""

from collections.abc import Sequence

import polars as pl

from aerostrata.core.errors import InputError
from aerostrata.core.settings import setting
from aerostrata.core.words import counted, listed, some
from aerostrata.network.source.network import ENDS, WEIGHTS, is_usable
from aerostrata.traffic.selection import SERVICE


def linked(routes: pl.DataFrame) -> pl.Series:
    """The airports at the ends of these routes, sorted."""
    return pl.concat(routes[end] for end in ENDS).unique().sort().alias("airport")


def has_other_services(routes: pl.DataFrame) -> bool:
    """Whether there are passenger services, and others beside them."""
    return (routes.select(SERVICE).to_series() == "passenger").n_unique() > 1


def passenger_services(
    routes: pl.DataFrame, places: pl.DataFrame, countries: Sequence[str] | None, notes: list[str]
) -> pl.DataFrame:
    """The scheduled passenger services. The note counts what is left out inside `countries`."""
    within = inside(routes, places, countries, []) if countries else routes
    kept, others = (within.filter((SERVICE == "passenger") == side) for side in (True, False))
    if others.height:
        flights = others.group_by("service").agg(pl.sum("flights")).sort("service")
        kinds = {"cargo": "cargo flight", "other": "charter or other flight"}
        left_out = [counted(round(n), kinds[kind]) for kind, n in flights.rows() if n]
        gone = len(linked(within)) - len(linked(kept))
        notes.append(
            "This is the network of scheduled passenger services. Left out: "
            f"{listed(left_out) or 'cargo and charters'}"
            + (f", with {counted(gone, 'airport')} that had no other" if gone else "")
            + f". {setting('service', 'passenger,cargo,other')} keeps them."
        )
    return routes.filter(SERVICE == "passenger")


def inside(
    routes: pl.DataFrame, places: pl.DataFrame, countries: Sequence[str], notes: list[str]
) -> pl.DataFrame:
    """The routes with both ends in these countries."""
    wanted, known = [country.upper() for country in countries], places["country"].drop_nulls()
    if missing := [country for country in wanted if country not in known]:
        held = known.value_counts().sort("count", "country", descending=[True, False])["country"]
        way_out = (
            f"Give a two-letter ISO code; the data has {some(held.to_list(), 12)}."
            if len(held)
            else f"None could be placed: give their countries with {setting('airports')}."
        )
        raise InputError(
            f"No airport is in the country {', '.join(missing)}.",
            way_out,
            setting="country",
            choices=held.to_list(),
        )
    within = places.filter(pl.col("country").is_in(wanted))["airport"]
    unplaced = places.filter(pl.col("country").is_null())["airport"]
    possible = linked(_between(routes, pl.concat([within, unplaced]))).cast(pl.String)
    if doubtful := possible.filter(possible.is_in(unplaced.implode())).to_list():
        notes.append(
            f"Left out of {', '.join(wanted)} because their country is unknown: "
            f"{', '.join(doubtful)}. Place them with {setting('airports')}."
        )
    if (kept := _between(routes, within)).is_empty():
        raise InputError(
            f"No route links two airports inside {', '.join(wanted)}.",
            "Give more data, or more countries.",
            setting="country",
        )
    return kept


def merge_cities(
    routes: pl.DataFrame, places: pl.DataFrame, notes: list[str]
) -> tuple[pl.DataFrame, pl.DataFrame, dict[str, str]]:
    """Give each city's airports its code and their mean position. Also returns who was merged.

    A city keeps its code when only one of its airports is present, so that networks compare.
    """
    places = places.filter(pl.col("airport").is_in(linked(routes).implode()))
    merged = dict(places["airport", "metro"].drop_nulls().rows())
    city = pl.coalesce("metro", "airport").alias("code")
    cities = places.group_by(city).agg(
        pl.col("city", "country").drop_nulls().mode().min(),
        pl.col("lat", "lon").sort().mean(),
        airport_name=pl.when(pl.len() > 1)
        .then(pl.col("airport").sort().str.join(" + "))
        .otherwise(pl.col("airport_name").first()),
    )
    several = places.filter(city.is_duplicated()).select(city)["code"]
    names = several.unique().sort().to_list()
    notes.append(
        f"Merged {len(several):,} airports into their cities: {some(names)}."
        if names
        else f"No two airports are known to share a city. Name cities with {setting('airports')}."
    )
    renamed = routes.with_columns(pl.col(*ENDS).replace(merged))
    return renamed, cities.rename({"code": "airport"}), merged


def undirected(routes: pl.DataFrame, notes: list[str]) -> pl.DataFrame:
    """One sorted row for each linked pair."""
    loop = pl.col("origin") == pl.col("destination")
    if loops := linked(routes.filter(loop)).to_list():
        notes.append(f"A loop back to the same place is no route, and was left out: {some(loops)}.")
    pairs = routes.filter(~loop).with_columns(
        origin=pl.min_horizontal(*ENDS), destination=pl.max_horizontal(*ENDS)
    )
    # Only a sum of fractions depends on its order.
    terms = (pl.col(w).sort() if routes[w].dtype.is_float() else pl.col(w) for w in WEIGHTS)
    totals = (pl.when(term.count() > 0).then(term.sum()) for term in terms)
    pairs = pairs.group_by(ENDS).agg(totals).sort(ENDS)
    for weight in WEIGHTS:
        if 0 < (blank := pairs[weight].null_count()) < pairs.height:
            outcome = (
                "they count as 0" if is_usable(pairs[weight]) else "that weight cannot be used"
            )
            notes.append(f"{blank:,} of {pairs.height:,} routes give no {weight}, so {outcome}.")
    return pairs


def flown_at_least(routes: pl.DataFrame, least: float, notes: list[str]) -> pl.DataFrame:
    """The routes with this many flights, in both directions together."""
    if not is_usable(routes["flights"]):
        raise InputError(
            f"{setting('min_flights')} needs the flights on each route, and this data lacks them.",
            "Leave it out.",
            setting="min_flights",
        )
    if least > (most := routes.select(pl.max("flights")).item()):
        raise InputError(
            f"No route has that many flights: the busiest has {most:,}.",
            f"Lower {setting('min_flights')}.",
            setting="min_flights",
        )
    kept = routes.filter(pl.col("flights") >= max(least, 0))
    if kept.height < routes.height:
        gone = sorted(set(linked(routes)) - set(linked(kept)))
        notes.append(
            f"Routes left out for having under {least:,} flights: {routes.height - kept.height:,}."
            + (f" Airports that had no other: {some(gone)}." if gone else "")
        )
    return kept


def _between(routes: pl.DataFrame, airports: pl.Series) -> pl.DataFrame:
    return routes.filter(pl.all_horizontal(pl.col(*ENDS).is_in(airports.implode())))
