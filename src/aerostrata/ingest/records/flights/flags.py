"""What became of each flight, by its flags and status words."""

from dataclasses import dataclass

import polars as pl

from aerostrata.ingest.files.text.ssim import BY_ROAD
from aerostrata.ingest.lexicon.meanings import has_stops, is_surface
from aerostrata.ingest.mapping.fields import ACTUAL_OF, AT_RUNWAY, PLAN_OF
from aerostrata.ingest.records.cells import Cells
from aerostrata.ingest.records.endpoints import Endpoint, Gazetteer
from aerostrata.ingest.values.words import each, says_yes


@dataclass(frozen=True)
class Flags:
    """`elsewhere` marks arrival times that are not at the destination.

    `unconfirmed` rows were not cancelled, but are not reported as flown either.
    """

    cancelled: pl.Series
    unconfirmed: pl.Series
    diverted: pl.Series
    elsewhere: pl.Series
    undirected: pl.Series
    duplicate: pl.Series
    surface: pl.Series
    through: pl.Series

    @property
    def flown(self) -> pl.Series:
        return ~(self.cancelled | self.unconfirmed)


def read_flags(
    cells: Cells,
    arrives: pl.Series | None,
    origin: Endpoint,
    destination: Endpoint,
    gazetteer: Gazetteer,
) -> Flags:
    layout, no = cells.plan.layout, cells.all_false

    def flag(field: str) -> pl.Series:
        return says_yes(cells[field]) if field in cells else no

    def said(*meanings: str) -> pl.Series:
        return cells.means("status", *meanings) | cells.means("remarks", *meanings)

    cancelled = read_cancelled(cells)
    diverted = cells.means("diverted", "yes") | said("diverted", "diverted away")
    # BTS gives an arrival only if the flight went on to its destination. In an airport's own log
    # too, the actual time of a diverted arrival says that it did land there.
    elsewhere = no if layout.by_minutes else diverted
    if arrives is not None and cells.plan.true_times:
        elsewhere &= ~arrives.fill_null(False) | said("diverted away")
    if "diverted_to" in cells:
        landed, planned = map(gazetteer.key_of, (cells["diverted_to"], cells["destination"]))
        away = landed.is_not_null() & landed.ne_missing(planned)
        diverted, elsewhere = diverted | away, elsewhere | away
    unconfirmed = said("not flown")
    if layout.flown and "status" in cells:
        unconfirmed |= cells["status"].is_null()
    if arrives is not None and not any(field in cells for field in PLAN_OF):
        # With planned times alone, it would count as arriving.
        unconfirmed |= elsewhere & arrives.fill_null(False)
    through = flag("through")
    if "stops" in cells:
        through |= each(cells["stops"], has_stops, pl.Boolean).fill_null(False)
    surface = read_surface(cells)
    if layout.is_inferred:
        surface |= origin.is_station | destination.is_station
    return Flags(
        cancelled,
        unconfirmed,
        (diverted | said("diverted here")) & ~cancelled,
        elsewhere,
        undirected=no if arrives is None else arrives.is_null(),
        duplicate=flag("duplicate"),
        surface=surface,
        through=through,
    )


def read_surface(cells: Cells) -> pl.Series:
    """The rows that are buses or trains."""
    found = cells.all_false
    for field in (field for field in ("aircraft", "surface") if field in cells):
        if cells[field].dtype == pl.String:
            found |= each(cells[field], is_surface, pl.Boolean).fill_null(False)
    if "service" in cells and cells.plan.layout.is_inferred:
        # The letters are IATA's if some are J, for a scheduled passenger flight.
        letters = cells["service"].cast(pl.String)
        found |= (letters.is_in(BY_ROAD) & ("J" in letters)).fill_null(False)
    return found | says_yes(cells.get("surface", found))


def read_cancelled(cells: Cells) -> pl.Series:
    """Any actual time overrules a remark of "cancelled". Only a runway time overrules a status."""
    flagged = cells.means("cancelled", "yes") | cells.means("operated", "no")
    by_status, by_remark = (cells.means(field, "cancelled") for field in ("status", "remarks"))
    if not (by_status | by_remark).any():
        return flagged
    for field in cells.plan.true_times:
        clock = cells.stamps(field)["clock"]
        # Some systems copy the plan, or a zero, into the times of a cancelled flight.
        flew = (clock > 0).fill_null(False)
        for planned in ACTUAL_OF:
            if planned in cells:
                flew &= clock.ne_missing(cells.stamps(planned)["clock"])
        by_remark &= ~flew
        if field in AT_RUNWAY:
            by_status &= ~flew
    return flagged | by_status | by_remark
