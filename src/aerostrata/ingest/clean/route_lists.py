"""Route lists that overlap or repeat themselves: each flight must count once."""

from collections.abc import Collection
from dataclasses import replace

import polars as pl

from aerostrata.ingest.layouts.own import WEIGHTS
from aerostrata.ingest.records.batch import ENDS, USED, Batch, Reason, Status, dropping

# Up to this share of a list of pairs may be there twice by mistake.
_SLIPS = 0.1
# A summary's figure may be this many times the flights: it may count both ways, and cancellations.
_CLOSE = 2.25
_ALIKE = (*ENDS, "carrier", "flight", "first_day", "status", "cells", *WEIGHTS)


def cleaned_lists(batches: list[Batch], unweighted: Collection[int]) -> list[Batch]:
    """Route lists with their duplicates marked. `unweighted` sources have no column of flights."""
    rows = pl.concat(
        (b.rows.with_columns(source=b.key[0], batch=n) for n, b in enumerate(batches)),
        how="diagonal",
    )
    rows = _reported_once(_in_one_file(rows))
    rows = _without_codeshares(_with_rows_as_flights(rows, pl.col("source").is_in(unweighted)))
    # A codeshare that nobody is listed as operating is a route, but not its seller's.
    rows = rows.with_columns(carrier=pl.when(~pl.col("shared")).then("carrier"))
    parts = rows.partition_by("batch", as_dict=True)
    return [replace(b, rows=parts.get((n,), rows.clear())) for n, b in enumerate(batches)]


def without_summaries(
    batches: list[Batch], own: Collection[int], flown: pl.DataFrame
) -> list[Batch]:
    """A user's `own` list with no dates or airlines may only sum up the flights beside it.

    It does if most of its figures are close to theirs. `flown` has those flights by route.
    """
    flown = flown.group_by(ENDS).agg(flown=pl.sum("flights"))
    close = (pl.col("flights") / pl.col("flown")).is_between(1 / _CLOSE, _CLOSE)

    def cleaned(rows: pl.DataFrame) -> pl.DataFrame:
        both = rows.join(flown, ENDS, "left", maintain_order="left")
        total = pl.all_horizontal(pl.col("first_day", "carrier").is_null())
        repeats = both.select((total & close).fill_null(False)).to_series()
        return dropping(rows, repeats, Reason.DUPLICATE) if repeats.sum() * 2 > len(rows) else rows

    return [replace(b, rows=cleaned(b.rows)) if b.key[0] in own else b for b in batches]


def _in_one_file(rows: pl.DataFrame) -> pl.DataFrame:
    """A dated or numbered row is a duplicate if another file has it too.

    Other rows may be equal by chance, as in two months' totals, unless their whole file is.
    """
    if rows["source"].n_unique() < 2:
        return rows
    rows = rows.with_columns(alike=pl.struct(_ALIKE).hash())
    identified = pl.coalesce("first_day", "flight").is_not_null()
    rows = rows.with_columns(
        whole=pl.when(~identified).then(pl.col("alike").sum().over("source")),
        occurrence=pl.int_range(pl.len()).over("alike", "source"),
    )
    repeated = ~pl.struct("alike", "whole", "occurrence").is_first_distinct()
    return dropping(rows, repeated, Reason.DUPLICATE)


def _reported_once(rows: pl.DataFrame) -> pl.DataFrame:
    """Where both ends report a route in one period, only the report of its origin counts."""
    if "inbound" not in rows:
        return rows
    left = (USED & ~pl.col("inbound")).any().over(*ENDS, "first_day")
    return dropping(rows, pl.col("inbound") & left, Reason.DUPLICATE)


def _without_codeshares(rows: pl.DataFrame) -> pl.DataFrame:
    if "marketing_carrier" in rows:
        # A seller's row repeats the figures of its operator's own.
        own = pl.col("marketing_carrier") == pl.col("carrier")
        repeats = ~own & (USED & own).any().over(*ENDS, "carrier", "first_day", *WEIGHTS[:2])
        rows = dropping(rows, repeats & pl.col("flights").is_not_null(), Reason.CODESHARE)
    if not rows["shared"].any():
        return rows
    counts = pl.coalesce(WEIGHTS).is_not_null()
    operated = (USED & ~pl.col("shared")).any().over(ENDS)
    return dropping(rows, pl.col("shared") & operated & counts, Reason.CODESHARE)


def _with_rows_as_flights(rows: pl.DataFrame, unweighted: pl.Expr) -> pl.DataFrame:
    legs = rows.filter(unweighted & USED & (pl.col("status") == Status.FLOWN))
    # A pair that is listed once for each airline says nothing of how often it is flown.
    # Nor does a leg that several routings share.
    lines = legs.group_by("batch", "line").agg(route=pl.struct(*ENDS, "carrier").hash().sum())
    if legs["flight"].count() or lines["route"].is_duplicated().sum() > _SLIPS * lines.height:
        return rows.with_columns(flights=pl.when(unweighted).then(1.0).otherwise("flights"))
    return rows
