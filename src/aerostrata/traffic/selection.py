"""Keeping some airlines, services or rows. It follows cleaning, and leaves coverage as it was."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import polars as pl

from aerostrata.core.errors import InputError
from aerostrata.core.settings import as_list, setting
from aerostrata.core.words import some
from aerostrata.ingest.partitions import Partitions
from aerostrata.ingest.records.batch import PLANNED, REASONS, Batch, Reason
from aerostrata.ingest.records.services import Service
from aerostrata.reference.airlines import other_codes

Names = str | Iterable[str] | None
# A flight whose kind of service is unknown counts as a passenger flight.
SERVICE = pl.col("service").fill_null(Service.PASSENGER)


@dataclass(frozen=True)
class Selection:
    """The carriers and kinds of service to keep. None keeps them all."""

    carriers: Sequence[str] | None = None
    services: Sequence[str] | None = None

    def keeps(self, rows: pl.DataFrame) -> pl.Expr:
        keeps = [pl.col("wanted") if "wanted" in rows else pl.repeat(True, pl.len())]
        if self.carriers is not None:
            keeps.append(pl.col("carrier").is_in(self.carriers).fill_null(False))
        if self.services is not None and "service" in rows:
            keeps.append(SERVICE.is_in(self.services))
        elif self.services is not None:
            keeps.append(pl.repeat(Service.PASSENGER in self.services, pl.len()))
        return pl.all_horizontal(keeps)

    def marked(self, batch: Batch) -> Batch:
        """The batch with a reason on the rows that are not kept."""
        left_out = PLANNED & ~self.keeps(batch.rows)
        reason = pl.when(left_out).then(pl.lit(Reason.NOT_ASKED, REASONS)).otherwise("reason")
        return replace(batch, rows=batch.rows.with_columns(reason=reason))


def carrier_codes(text: str, known: Sequence[str]) -> list[str]:
    """The data's codes for an airline, given its IATA or its ICAO code."""
    if not known:
        raise InputError(
            "The data names no carriers, so it cannot be cut by one.",
            f"Leave out {setting('carrier')}.",
            setting="carrier",
        )
    code = "".join(text.upper().split())
    others = [other for other in other_codes(code) if other in known]
    # Of airlines that share an IATA code, the first need not be the one that is meant.
    if code in known:
        return [code, *others] if len(others) == 1 else [code]
    if len(others) == 1:
        return others
    cause = f"{code} stands for several airlines." if others else f"The data has no carrier {code}."
    raise InputError(
        cause,
        f"It has {some(others or list(known), 30)}.",
        setting="carrier",
        choices=others or known,
    )


def selection(
    carrier: Names, service: Names, carriers: Sequence[str], services: Sequence[str]
) -> Selection:
    """What the user asked for, checked against the `carriers` and `services` that the data has."""
    codes = [code for text in as_list(carrier) for code in carrier_codes(text, carriers)]
    kinds = [text.lower() for text in as_list(service)]
    if unknown := [kind for kind in kinds if kind not in set(Service)]:
        raise InputError(
            f"There is no service {unknown[0]!r}.",
            f"Give {setting('service')} any of passenger, cargo and other.",
            setting="service",
            choices=Service,
        )
    if kinds and not services and not every_service(kinds):
        raise InputError(
            "The data does not tell each flight's kind of service.",
            f"Leave out {setting('service')}, or name its column with "
            f"{setting('columns', 'service=HEADER')}.",
            setting="service",
        )
    return Selection(list(dict.fromkeys(codes)) or None, kinds or None)


def every_service(service: Names) -> bool:
    """Asking for all kinds keeps every row, whether or not the data tells them apart."""
    return {text.lower() for text in as_list(service)} == set(Service)


def refuse_if_blind(
    chosen: Selection, partitions: Partitions, gathered: Iterable[Batch], names: Sequence[str]
) -> None:
    """A file that does not tell would lose all its flights, and its days would pass for quiet."""
    asked = {
        "carrier": chosen.carriers is not None,
        "service": chosen.services is not None and Service.PASSENGER not in chosen.services,
    }
    for column in filter(asked.get, asked):
        tells = partial(_tells, column)
        found = {*partitions.each(tells), *map(tells, gathered)}
        if blind := sorted(n for n, told in found if not told and (n, True) not in found):
            raise InputError(
                f"it does not tell each flight's {column}.",
                f"Leave it out, or name its column with {setting('columns', f'{column}=HEADER')}.",
                file=some([names[n] for n in blind], 3),
                setting="columns",
            )


def _tells(column: str, batch: Batch) -> tuple[int, bool]:
    return batch.key[0], column in batch.rows and batch.rows[column].count() > 0
