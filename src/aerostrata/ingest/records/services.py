"""Each flight's kind of service, from a publisher's classes or a log's own words."""

from enum import StrEnum

import polars as pl

from aerostrata.ingest.lexicon.lookup import concepts
from aerostrata.ingest.records.cells import Cells
from aerostrata.ingest.values.numbers import numbers
from aerostrata.ingest.values.series import categories
from aerostrata.ingest.values.words import each, squeeze
from aerostrata.reference.airlines import is_all_cargo


class Service(StrEnum):
    """Seats that the airline sells; freight or mail alone; or the rest, such as charters."""

    PASSENGER = "passenger"
    CARGO = "cargo"
    OTHER = "other"


SERVICES = pl.Enum(Service)
# A passenger charter is no part of the network, so it is OTHER, but it does fill a terminal.
_CHARTER = "charter"
_KINDS = pl.Enum([*SERVICES.categories, _CHARTER])


def _by_letter(passenger: str, cargo: str, charter: str = "", other: str = "") -> dict[str, str]:
    kinds = zip(_KINDS.categories, (passenger, cargo, other, charter), strict=True)
    return {letter: kind for kind, letters in kinds for letter in letters}


_IATA_TYPES = _by_letter("JSQGBRU", "FMAHV", charter="COL", other="PTKDENWXI")
_T100_CLASSES = _by_letter("ACEF", "GPR", charter="LN", other="HQ")
# ANAC's line type X is any foreign airline's, whatever it carries.
_ANAC_LINES = _by_letter("NIREH", "CGL")
# Its DI of a regular or an extra flight leaves the kind to the line type.
_ANAC_DI = _by_letter("", "5", charter="79", other="368ABE")
_ANAC_EXTRA = ("1", "2")
# The first that matches decides, so "cargo charter" is cargo and "passenger/cargo" is passenger.
_CONCEPTS = {
    "combined": Service.PASSENGER,
    **{str(kind): kind for kind in (Service.OTHER, Service.CARGO, _CHARTER, Service.PASSENGER)},
}


def service_of(text: str) -> Service | None:
    """The service that an IATA service type or a word stands for.

    >>> [str(service_of(text)) for text in ("J", "All-Cargo", "Positioning", "?")]
    ['passenger', 'cargo', 'other', 'None']
    """
    kind = _kind_of(text)
    return None if kind is None else Service.OTHER if kind == _CHARTER else Service(kind)


def services(cells: Cells, carrier: pl.Series) -> dict[str, pl.Series]:
    """`service` and `charter`, or nothing where neither the source nor the airline tells."""
    kind: pl.Series | None
    if "service" in cells:
        kind = each(cells["service"], _kind_of, _KINDS)
    elif "service_class" in cells:
        kind = _coded(cells, "service_class", _T100_CLASSES)
    elif "line_type" in cells:
        kind = _anac(cells)
    elif only := cells.plan.layout.service:
        return {"service": pl.repeat(only, len(carrier), dtype=SERVICES, eager=True)}
    else:
        kind = None
    if cells.plan.layout.kind == "flights":
        kind = _with_cargo_airlines(kind, cells, carrier)
    if kind is None:
        return {}
    service = pl.Series([*Service, Service.OTHER], dtype=SERVICES).gather(kind.to_physical())
    return {"service": service, "charter": kind == _CHARTER}


def _with_cargo_airlines(
    kind: pl.Series | None, cells: Cells, carrier: pl.Series
) -> pl.Series | None:
    """A cargo airline's flight is cargo, unless it is positioning or is seen to carry people."""
    if not (airlines := list(filter(is_all_cargo, categories(carrier)))):
        return kind
    kind = cells.nothing.cast(pl.String).cast(_KINDS) if kind is None else kind
    (passengers,) = numbers([cells.get("passengers", cells.nothing)])
    cargo = carrier.is_in(airlines) & kind.ne_missing("other") & (passengers.fill_null(0) == 0)
    return pl.select(pl.when(cargo).then(pl.lit("cargo", _KINDS)).otherwise(kind)).to_series()


def _kind_of(text: str) -> str | None:
    named = (kind for concept, kind in _CONCEPTS.items() if concept in concepts(text, "service"))
    return _IATA_TYPES.get(squeeze(text).upper()) or next(map(str, named), None)


def _coded(cells: Cells, field: str, kinds: dict[str, str]) -> pl.Series:
    return each(cells.get(field, cells.nothing), lambda text: kinds.get(text[:1].upper()), _KINDS)


def _anac(cells: Cells) -> pl.Series:
    line, di = _coded(cells, "line_type", _ANAC_LINES), _coded(cells, "di", _ANAC_DI)
    extra = each(cells.get("di", cells.nothing), lambda text: text[:1] in _ANAC_EXTRA, pl.Boolean)
    (seats,) = numbers([cells.get("seats", cells.nothing)])
    cargo = (line == "cargo") | ((seats == 0) & (line.is_null() | extra))
    return pl.select(
        pl.when(di == "other")
        .then(di)
        .when(cargo)
        .then(pl.lit("cargo", _KINDS))
        .otherwise(pl.coalesce(di, line, pl.when(seats > 0).then(pl.lit("passenger", _KINDS))))
    ).to_series()
