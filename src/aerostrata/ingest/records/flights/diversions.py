"""The landings of diverted flights, as further rows."""

import re
from collections.abc import Iterator

import polars as pl
import polars.selectors as cs

from aerostrata.ingest.layouts.bts import STOPS
from aerostrata.ingest.lexicon.lookup import concepts
from aerostrata.ingest.lexicon.meanings import is_status
from aerostrata.ingest.records.batch import STATUSES, Status, first_reason
from aerostrata.ingest.records.cells import Cells
from aerostrata.ingest.records.endpoints import Gazetteer, coded, endpoints
from aerostrata.ingest.records.flights.flags import Flags
from aerostrata.ingest.records.flights.times import Resolver, Times
from aerostrata.ingest.values.series import either, only
from aerostrata.ingest.values.words import each

# What a further row shares with the flight that it belongs to.
OF_THE_FLIGHT = (
    *("line", "start", "carrier", "flight", "number", "registration", "aircraft", "service"),
    *("charter", "seats", "passengers", "marketing_carrier"),
)


def name_landings(cells: Cells) -> None:
    """Give the cells `diverted_to` from a status such as "Diverted to BRU" or "Air return"."""
    for field in ("status", "remarks"):
        said = cells.plan.words.get(field, {}).values()
        if "diverted_to" in cells or not {"diverted", "diverted away"} & {*said}:
            continue
        returned = each(cells[field], lambda t: "returned" in concepts(t, "status"), pl.Boolean)
        named = each(cells[field], _airport_named, pl.String)
        returned &= cells.means(field, "diverted")
        away = cells.means(field, "diverted away")
        landed = either(only(returned, cells["origin"].cast(pl.String)), only(away, named))
        cells.table = cells.table.with_columns(diverted_to=landed)


def _airport_named(status: str) -> str | None:
    code = re.fullmatch(r"\w+ (?:\w{1,4} )?([A-Z]{3})", status)
    return code[1] if code and not is_status(code[1]) else None


def stops(
    cells: Cells, rows: pl.DataFrame, times: Times, flags: Flags, gazetteer: Gazetteer
) -> Iterator[pl.DataFrame]:
    """A row for each landing away from the destination, with the take-off that followed it."""
    places = [("diverted_to", ["landing", "actual_arrival"], flags.diverted & flags.elsewhere)]
    places += [(f"stop{n}", [f"stop{n}_landing"], flags.diverted) for n in STOPS]
    after = either(times.takeoff, times.off_block, times.scheduled_departure)
    for airport, landings, stopped in places:
        if airport not in cells or not cells[airport].count():
            continue
        there, _ = endpoints([cells[airport], cells["origin"]], gazetteer)
        resolver = Resolver(cells, there, there, stopped)
        landed = either(*(resolver.written(f, "arrival", after, cells.day()) for f in landings))
        left = resolver.written(f"{airport}_takeoff", "departure", landed, cells.nothing)
        after = either(left, landed, after)
        stop = rows.select(cs.by_name(OF_THE_FLIGHT, require_all=False)).with_columns(
            first_reason(),
            origin=there.code,
            destination=there.code,
            arrival=resolver.local(landed, "arrival"),
            departure=resolver.local(left, "departure"),
            status=pl.lit(Status.STOP, STATUSES),
        )
        yield stop.filter(stopped).drop_nulls("arrival")


def with_stops(rows: pl.DataFrame, found: list[pl.DataFrame]) -> pl.DataFrame:
    if not found:
        return rows
    as_text = pl.col("origin", "destination").cast(pl.String)
    table = pl.concat((part.with_columns(as_text) for part in [rows, *found]), how="diagonal")
    origin, destination = coded([table["origin"], table["destination"]])
    return table.with_columns(origin=origin, destination=destination)
