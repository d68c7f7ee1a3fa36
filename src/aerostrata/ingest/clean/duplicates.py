"""Find the flights that several rows stand for, across all batches, in bounded memory.

Rows of one flight share a coarse key. A stretch of days at a time, only the keys are gathered;
then only the rows whose key repeats, for `duplicate_rules` to judge.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from aerostrata.core.errors import InputError
from aerostrata.core.words import counted, some
from aerostrata.ingest.clean import duplicate_rules
from aerostrata.ingest.files.joined import MOST_FILES
from aerostrata.ingest.partitions import Partitions
from aerostrata.ingest.records.batch import ACTUAL, ENDS, PLANNED, SCHEDULED, Batch, Status
from aerostrata.ingest.records.facts import Facts
from aerostrata.ingest.values.series import categories
from aerostrata.ingest.values.stamps import DAY
from aerostrata.ingest.values.tally import Tally
from aerostrata.reference.airports import Places

STRETCH_ROWS = 1_500_000
_MARKS = ("name", "operator", "suspect", "airframe", "has_numbers", "tail", "registered")
_KEY = ("source", "piece", "block")
_VERDICT = (*_KEY, *ENDS, "row", "reason")
# From here up, `flight` is 9999 or the checksum of a text such as TBA, which flights may share.
_PLACEHOLDER = 9999
# Of the flights that two exports share, up to this part may have been retimed between them.
_FEW_RETIMED = 0.05
_MIX = np.uint64(0x9E3779B97F4A7C15)
_FIRST = pl.coalesce("scheduled_departure", "departure", "start")
_LEAVES, _COMES = (pl.coalesce(times) for times in zip(SCHEDULED, ACTUAL, strict=True))
# For each end: a row's time there, and whether that is its only one, as on an airport's board.
_ONE_ENDED = {
    "origin": (_LEAVES, _COMES.is_null() & _LEAVES.is_not_null()),
    "destination": (_COMES, _LEAVES.is_null() & _COMES.is_not_null()),
}
_COLUMNS = ("origin", "destination", "carrier", "flight", "start", "status", "reason")


@dataclass(frozen=True)
class _Round:
    """Duplicates `among` these rows share their `ends`, the day of `time`, and `marks`.

    With `finds_versions`, what the judge leaves may show two files to be versions of one table.
    """

    among: pl.Expr
    time: pl.Expr
    marks: tuple[pl.Expr, ...]
    judge: Callable[[pl.DataFrame], pl.DataFrame]
    ends: tuple[str, ...] = ENDS
    finds_versions: bool = False


def without_duplicates(
    partitions: Partitions,
    days: Tally,
    facts: Mapping[int, Facts],
    places: Places | None,
    names: Sequence[str],
) -> Partitions:
    """The partitions with a reason on every row but one of each flight.

    `days` tallies its rows, and `facts` are those of each of its sources. `places` are given only
    for users' own tables, which may list a flight once for each of its stops.
    `names` are those of all sources.
    """
    kinds = partitions.each(partial(_kinds, ENDS if places else ()))
    for round_ in _rounds(set().union(*kinds), facts, places):
        for stretch in _stretches(days):
            keys = np.concatenate(list(partitions.each(partial(_keys, round_, stretch))))
            keys.sort()
            repeated = pl.Series(keys[1:][keys[1:] == keys[:-1]]).unique()
            if len(repeated):
                rows = partitions.each(partial(_candidates, round_, stretch, repeated))
                verdicts = round_.judge(pl.concat(rows, how="diagonal"))
                if round_.finds_versions:
                    _refuse_versions(verdicts, len(repeated), names)
                verdicts = verdicts.select(*_VERDICT, *duplicate_rules.mergeable(verdicts))
                by_batch: Any = verdicts.partition_by(_KEY, as_dict=True, include_key=False)
                partitions = partitions.amended(_amend, by_batch)
    return partitions.changed(_without_marks)


def _refuse_versions(verdicts: pl.DataFrame, repeated: int, names: Sequence[str]) -> None:
    """A draft and a final schedule would both count wherever a flight was retimed."""
    retimed = duplicate_rules.retimed(verdicts)
    flights = retimed["key"].n_unique()
    # Where hardly any flight is the same in both, each has its own flights under those numbers.
    if max(_FEW_RETIMED * repeated, 5) < flights <= (1 - _FEW_RETIMED) * repeated:
        files = some([names[n] for n in retimed["source"].unique().sort()])
        raise InputError(
            f"{files} give different times for {counted(flights, 'flight')} with the same number, "
            "route and day, so they seem to be versions of one table.",
            "Give only one version for each day.",
        )


def _without_marks(batch: Batch) -> Batch:
    return replace(batch, rows=batch.rows.drop(*_MARKS, "minutes", strict=False))


def _rounds(
    kinds: set[str | int], by_source: Mapping[int, Facts], places: Places | None
) -> Iterator[_Round]:
    facts = by_source.values()
    numbered = PLANNED & pl.col("flight").is_not_null()
    # Airlines that are all named alike can be in the key, which leaves fewer rows to judge.
    alike = sum(isinstance(kind, int) for kind in kinds) < 2
    name = (pl.col("flight"), pl.col("carrier")) if alike else (pl.col("flight"),)
    dated = [source for source, known in by_source.items() if known.dates_only]
    for time in (_LEAVES, _COMES) if 0 < len(dated) < len(facts) else ():
        yield _Round(numbered, time, name, partial(duplicate_rules.by_date, dated))
    # Files with different kinds of time start a flight at different times, and may date it so.
    held = {tuple((f.scheduled(side) > 0, f.actual(side) > 0) for side in ACTUAL) for f in facts}
    # A board of arrivals may correct the date on which a flight left.
    arrivals = [_COMES] if ((True, False), (True, True)) in held else []
    for time in [_FIRST, *(map(pl.col, ACTUAL) if len(held) > 1 else arrivals)]:
        by_number = partial(_copies_then, duplicate_rules.by_number)
        yield _Round(
            numbered, time, name, by_number, finds_versions=time is _FIRST and bool(places)
        )
        if "marked" in kinds or ("unnumbered" in kinds and (len(facts) > 1 or "joined" in kinds)):
            yield _Round(
                PLANNED, time, (time % DAY,), partial(_copies_then, duplicate_rules.by_minute)
            )
    if len(facts) > 1 and places:
        yield from _between_logs(kinds, numbered, name)
    leg = (pl.col("origin") != pl.col("destination")) & (pl.col("status") <= Status.CANCELLED)
    marks = (_FIRST % DAY, *map(pl.col, ACTUAL))
    # A timetable may list a service from its first airport to its last, beside its legs. Its
    # headers may not say that its times are planned, but it never has both kinds.
    one_kind = all(known.is_schedule or not any(map(known.scheduled, ACTUAL)) for known in facts)
    for end, (time, untimed) in _ONE_ENDED.items():
        if (end in kinds or one_kind) and places:
            by_stop = partial(duplicate_rules.by_stop, places, end)
            # Flights with only a date all stand at midnight, so they are not compared.
            service = (time % DAY > 0) & (pl.col("flight") < _PLACEHOLDER) & one_kind
            listed = numbered & leg & (untimed | service)
            yield _Round(listed, time, (time % DAY, *name), by_stop, (end,))
    if "tail" in kinds:
        flights = numbered & leg.fill_null(True)
        yield _Round(flights, _FIRST, marks, duplicate_rules.by_registration)
    if "suspect" in kinds:
        first = (_FIRST % DAY, pl.coalesce(ACTUAL))
        yield _Round(PLANNED & leg, _FIRST, first, duplicate_rules.by_aircraft)


def _between_logs(
    kinds: set[str | int], numbered: pl.Expr, name: tuple[pl.Expr, ...]
) -> Iterator[_Round]:
    """Two logs of one airport may differ in what they say of a flight."""
    for (end, (time, _)), far_end, side in zip(_ONE_ENDED.items(), ENDS[::-1], ACTUAL, strict=True):
        if f"no {far_end}" in kinds:
            by_one_end = partial(duplicate_rules.by_one_end, far_end)
            yield _Round(numbered & pl.col(end).is_not_null(), time, name, by_one_end, (end,))
        if "registered" in kinds:
            known = PLANNED & (aircraft := pl.col("registered")).is_not_null()
            yield _Round(known, pl.col(side), (aircraft,), duplicate_rules.across_logs)


def _copies_then(judge: Callable[[pl.DataFrame], pl.DataFrame], rows: pl.DataFrame) -> pl.DataFrame:
    copies, others = duplicate_rules.copies(rows)
    return pl.concat([copies, judge(others)], how="diagonal") if others.height else copies


def _kinds(ends: Iterable[str], batch: Batch) -> set[str | int]:
    """What a batch holds: marked or unnumbered rows, and its airline codes' lengths (0 if blank).

    Each of `ends` is there too, if some row has a time at that end alone.
    """
    rows = batch.rows
    lengths = {len(carrier) for carrier in categories(rows["carrier"])}
    kinds: dict[str | int, bool] = {
        "marked": "operator" in rows,
        "suspect": "suspect" in rows,
        "tail": "tail" in rows,
        "registered": "registered" in rows,
        "joined": batch.joined,
        **{f"no {end}": rows[end].has_nulls() for end in ends},
        "unnumbered": rows["flight"].has_nulls(),
        0: rows["carrier"].has_nulls(),
        **{end: rows.select(_ONE_ENDED[end][1].any()).item() for end in ends},
    }
    return lengths | {kind for kind, holds in kinds.items() if holds}


def _stretches(days: Tally) -> Iterator[tuple[int, int]]:
    day, rows = days
    cuts = day[np.flatnonzero(np.diff(np.cumsum(rows) // STRETCH_ROWS)) + 1].tolist()
    return pairwise([-(1 << 20), *cuts, 1 << 20])


def _keyed(
    round_: _Round, stretch: tuple[int, int], rows: pl.DataFrame
) -> tuple[pl.Series, pl.Series]:
    """Which rows are in this round and stretch, and their keys."""
    if "registered" not in rows:
        rows = rows.with_columns(registered=pl.lit(None, pl.UInt32))
    within = round_.time.is_between(stretch[0] * DAY, stretch[1] * DAY, closed="left")
    wanted = rows.select((round_.among & within).fill_null(False)).to_series()
    key = np.zeros(int(wanted.sum()), np.uint64)
    if len(key):
        parts = [*map(pl.col, round_.ends), round_.time // DAY, *round_.marks]
        numbers = (part.to_physical().fill_null(0).alias(str(n)) for n, part in enumerate(parts))
        for column in rows.select(numbers).filter(wanted):
            key *= _MIX
            np.add(key, column.to_numpy(), out=key, casting="unsafe", dtype=np.uint64)
    return wanted, pl.Series("key", key)


def _keys(round_: _Round, stretch: tuple[int, int], batch: Batch) -> NDArray[np.uint64]:
    return _keyed(round_, stretch, batch.rows)[1].to_numpy()


def _candidates(
    round_: _Round, stretch: tuple[int, int], repeated: pl.Series, batch: Batch
) -> pl.DataFrame:
    wanted, keys = _keyed(round_, stretch, batch.rows)
    shared = keys.is_in(repeated.implode())
    at = wanted.arg_true().filter(shared)
    further = [name for name in _MARKS if name in batch.rows]
    place = {name: pl.lit(n, pl.Int32) for name, n in zip(_KEY, batch.key, strict=True)}
    columns = [*_COLUMNS, *duplicate_rules.mergeable(batch.rows), *further, "line"]
    rows = batch.rows.select(columns)[at]
    file = batch.key[0] * MOST_FILES + batch.file.cast(pl.Int64)
    return rows.with_columns(keys.filter(shared), row=at, file=file, **place).drop("line")


def _amend(batch: Batch, verdicts: pl.DataFrame) -> Batch:
    """Only the columns that change are copied."""
    rows, at = batch.rows, verdicts["row"]
    gained = (new for new in verdicts.drop("row") if new.name not in rows and new.count())
    rows = rows.with_columns(pl.lit(None, new.dtype).alias(new.name) for new in gained)
    columns = [
        rows[new.name].clone().scatter(at, new)
        for new in verdicts.drop("row")
        if new.name in rows and not new.equals(rows[new.name].gather(at))
    ]
    return replace(batch, rows=rows.with_columns(columns))
