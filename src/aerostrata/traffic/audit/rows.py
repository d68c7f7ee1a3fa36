"""Each batch's rows by reason, added up into the audit."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl

from aerostrata.core.audit import Audit, Source
from aerostrata.ingest.partitions import Key
from aerostrata.ingest.records.batch import ACTUAL, REASONS, Batch, Reason, Status
from aerostrata.ingest.records.facts import Facts
from aerostrata.ingest.sources import Planned
from aerostrata.ingest.values.zones import LOCAL

EXAMPLES = 3


@dataclass(frozen=True)
class Account:
    """One batch's lines: how many have each reason, and the first few."""

    key: Key
    reasons: dict[str, tuple[int, list[int]]]


def line_reasons(batch: Batch) -> pl.DataFrame:
    """One reason for each line. A line that expands to several rows is used if any of them is."""
    rows = batch.rows
    if not (rows["line"].cast(pl.Int32).diff() > 0).all():
        status = pl.col("status") if "status" in rows else pl.lit(Status.FLOWN)
        added = status.is_in([Status.STOP, Status.THROUGH]).alias("added")
        rows = rows.select("line", "reason", added).sort("line", "added", "reason")
        rows = rows.filter(pl.col("line").is_first_distinct())
    return rows.select("line", pl.col("reason").cast(REASONS))


def account(batch: Batch) -> Account:
    lines = line_reasons(batch)
    dropped = lines.filter(pl.col("reason") != Reason.USED)
    found = dropped.group_by("reason").agg(pl.len(), pl.col("line").sort().head(EXAMPLES))
    reasons = {reason: (count, first) for reason, count, first in found.iter_rows()}
    return Account(batch.key, reasons | {Reason.USED: (lines.height - dropped.height, [])})


def first_lines(planned: Sequence[Planned], spans: Mapping[Key, int]) -> dict[Key, int]:
    """The line of its file on which each batch starts."""
    reached = [source.body.first_line for source in planned]
    starts = {}
    for key in sorted(spans):
        starts[key] = reached[key[0]]
        reached[key[0]] += spans[key]
    return starts


def audit(
    sources: Sequence[Source], accounts: Iterable[Account], starts: Mapping[Key, int]
) -> Audit:
    """The audit of all the batches, with each source's rows and used rows filled in."""
    counts: list[Counter[str]] = [Counter() for _ in sources]
    examples: dict[str, list[str]] = {}
    for part in sorted(accounts, key=lambda part: part.key):
        name = sources[part.key[0]].name
        for reason, (count, lines) in part.reasons.items():
            counts[part.key[0]][reason] += count
            examples.setdefault(reason, []).extend(f"{name}:{starts[part.key] + n}" for n in lines)
    total = sum(counts, Counter[str]())
    dropped = {str(why): total[why] for why in Reason if why != Reason.USED and total[why]}
    return Audit(
        rows=total.total(),
        used=total[Reason.USED],
        dropped=dropped,
        examples={reason: examples[reason][:EXAMPLES] for reason in dropped},
        sources=tuple(
            replace(source, rows=own.total(), used=own[Reason.USED])
            for source, own in zip(sources, counts, strict=True)
        ),
    )


def described(source: Planned, facts: Facts) -> Source:
    """How a source was read, with its rows yet to be counted."""
    plan = source.plan
    clock = "local to each airport" if plan.zone == LOCAL else plan.zone
    if plan.layout.kind == "routes" or not plan.timed:
        clock = "none"
    elif facts.offsets:
        clock = "as its offsets say"
    times = _times(source, facts)
    return Source(
        plan.name,
        plan.layout.name,
        0,
        0,
        plan.headers(),
        clock,
        times,
        source.path,
        summary=plan.summary,
    )


def _times(source: Planned, facts: Facts) -> str:
    layout = source.plan.layout
    if layout.kind == "routes":
        return "none"
    if not source.plan.timed:
        return "dates only"
    if layout.kind == "counts":
        return "as counted"
    if facts.is_schedule:
        return "scheduled"
    kinds = {}
    for side in filter(facts.actual, ACTUAL):
        runway, mixed = facts.at_runway(side), f"runway where known, else {layout.times}"
        kind = "runway" if runway >= facts.actual(side) else mixed if runway else layout.times
        kinds[f"{side}s"] = kind
    if len(set(kinds.values())) > 1:
        return " and ".join(f"{kind} for {side}" for side, kind in kinds.items())
    return next(iter(kinds.values()), layout.times)
