"""The stretches of time that a source covers, from when its own rows fall."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from aerostrata.ingest.values.tally import Ints, Tally, added, run_starts, summed

# A day is partial if the source lacks hours that usually carry over this share of its traffic.
LOST_SHARE = 0.1
# With this many flights expected in them, empty hours are not chance (p < 0.001).
SIGNIFICANT_FLIGHTS = 7
# Spill is at the edge of a gap of some days, and under this share of the days around it.
_SPILL_SHARE = 0.2
_GAP_DAYS = 3
_NEIGHBOURS = 10
# Hours that an export lacks may still hold this share of their flights: those that were late.
_STRAY_SHARE = 0.1
# The most flights a day at an airport that closes on one or two days a week, and on more.
_SMALL, _TINY = 200, 20
_FEWEST_WEEKS = 3


@dataclass(frozen=True)
class Extent:
    """`spans` has shape (n, 2): the first minute of each stretch, and the minute after its last.

    `ragged` are the days that the source holds only a part of. `zone` is the clock of both, or
    None for each airport's own.
    """

    spans: Ints
    ragged: Ints
    zone: str | None

    @property
    def days(self) -> Ints:
        """The days that it holds whole."""
        days = [np.arange(-(-start // 1440), end // 1440) for start, end in self.spans]
        return np.concatenate([np.empty(0, np.int64), *days])


def fewest_dates(clocks: list[Tally]) -> int:
    """An export is cut by dates on some clock. On any other, its rows spill onto further dates."""
    return int(np.argmin([len(run_starts(hours // 24)) for hours, _ in clocks]))


def with_quiet_days(hours: Tally, most_days: int) -> Tally:
    """With a row of no traffic on each day that has no flights, and is covered all the same.

    Those are the days of a gap of at most `most_days`, and the days of the week on which a small
    airport never flies.
    """
    day, volume = summed(hours[0] // 24, hours[1])
    closed = _closed_weekdays(day, volume)
    gaps = [np.arange(a + 1, b) for a, b in pairwise(day) if b - a > 1]
    quiet = [
        gap if len(gap) <= most_days else gap[closed[gap % 7]]
        for gap in gaps
        if len(gap) <= max(most_days, closed.sum() + 2)
    ]
    return added([hours, *((days * 24, days * 0) for days in quiet if len(days))])


def _closed_weekdays(day: Ints, volume: Ints) -> NDArray[np.bool_]:
    """By day number modulo 7. A large airport never closes: its file is a sample of weekdays."""
    seen = np.bincount(day % 7, minlength=7)
    closed = seen <= 0.15 * seen.max()
    if seen.max() < _FEWEST_WEEKS or np.median(volume) > (_SMALL if closed.sum() < 3 else _TINY):
        return np.zeros(7, np.bool_)
    return np.asarray(closed)


def extent(
    hours: Tally,
    zone: str | None,
    *,
    files: Iterable[Tally] = (),
    spills: bool,
    timed: bool,
    is_cut: Callable[[int, Ints], bool] | None = None,
) -> Extent:
    """From the traffic in each hour since 1970 that has a row.

    Only a day on which the data, or one of its `files`, starts or ends can lack a part: a thin
    day anywhere else is a storm or a strike. `spills` says that the rows are flights, some of
    which an export takes along from the days beside it. `timed` is false where the hours mean
    nothing. `is_cut` tells whether a last day lacks rows that the given days before it all have.
    """
    day, volume = summed(hours[0] // 24, hours[1])
    kept = _without_spill(day, volume) if spills else _without_stub(volume)
    if not kept.any():
        return Extent(np.empty((0, 2), np.int64), day, zone)
    spill, day, volume = day[~kept], day[kept], volume[kept]
    opens, closes = _edges(day, files, spills=spills)
    late, early = np.zeros(len(day), np.int64), np.zeros(len(day), np.int64)
    if timed and len(day) > 1 and volume.any():
        counts = _by_hour(hours, day)
        late = _cut(opens, counts, volume, strays=spills)
        early = _cut(closes, counts[:, ::-1], volume, strays=spills)
    for n in closes[early[closes] == 0] if is_cut else ():
        week = np.arange(np.searchsorted(day, day[n] - 7), n)
        before = week[late[week] + early[week] == 0]
        # A day as busy as that of a week before lacks nothing, and a few flights show nothing.
        as_ever = len(before) == 7 and volume[n] > 0.99 * volume[before[0]]
        telling = len(before) and volume[before].min() > SIGNIFICANT_FLIGHTS and not as_ever
        if is_cut and telling and is_cut(day[n], day[before]):
            early[n] = 24
    ragged = np.concatenate([spill, day[late + early > 0]])
    return Extent(_joined(day * 24 + late, (day + 1) * 24 - early) * 60, ragged, zone)


def _edges(day: Ints, files: Iterable[Tally], *, spills: bool) -> tuple[Ints, Ints]:
    """The positions of the days that start, and that end, a run of days or a file of several."""
    opens, closes = np.diff(day, prepend=day[0] - 2) > 1, np.diff(day, append=day[-1] + 2) > 1
    for hour, count in files:
        own, volume = summed(hour // 24, count)
        own = own[_without_spill(own, volume)] if spills and len(own) else own
        if len(own) > 1:
            opens |= day == own[0]
            closes |= day == own[-1]
    return np.flatnonzero(opens), np.flatnonzero(closes)


def _joined(starts: Ints, ends: Ints) -> Ints:
    """Stretches that touch, as one."""
    starts, ends = starts[starts < ends], ends[starts < ends]
    apart = starts[1:] > ends[:-1]
    return np.stack(
        [np.append(starts[:1], starts[1:][apart]), np.append(ends[:-1][apart], ends[-1:])], 1
    )


def _by_hour(hours: Tally, day: Ints) -> Ints:
    """These days by their 24 hours, with -1 for an hour that has no row."""
    hour, count = hours
    held = np.isin(hour // 24, day)
    counts = np.full((len(day), 24), -1, np.int64)
    counts[np.searchsorted(day, hour[held] // 24), hour[held] % 24] = count[held]
    return counts


def _usual(volume: Ints, n: int) -> float:
    """The volume of the days around the n-th: the upper quartile, as some may be spill too."""
    around = np.append(volume[max(n - _NEIGHBOURS, 0) : n], volume[n + 1 : n + 1 + _NEIGHBOURS])
    return float(np.sort(around)[len(around) * 3 // 4]) if len(around) else 0.0


def _without_spill(day: Ints, volume: Ints) -> NDArray[np.bool_]:
    """Peel thin days off the edges. A thin day between full ones is a storm, and stays."""
    kept = np.ones(len(day), np.bool_)
    while True:
        held = np.flatnonzero(kept)
        gap = np.diff(day[held], prepend=-(1 << 20), append=1 << 20) > _GAP_DAYS
        edges = np.flatnonzero(gap[:-1] | gap[1:])
        usual = np.array([_usual(volume[held], n) for n in edges.tolist()])
        there = volume[held[edges]]
        thin = (there < _SPILL_SHARE * usual) & (usual - there > SIGNIFICANT_FLIGHTS)
        if not thin.any():
            return kept
        kept[held[edges[thin]]] = False


def _without_stub(volume: Ints) -> NDArray[np.bool_]:
    """Counts made from a log may start with the few flights of the evening before it."""
    kept = np.ones(len(volume), np.bool_)
    if len(volume) > 7:
        usual = np.quantile(volume[1 : 1 + _NEIGHBOURS], 0.25)
        kept[0] = not 0 < volume[0] < min(LOST_SHARE * usual, usual - SIGNIFICANT_FLIGHTS)
    return kept


def _cut(edges: Ints, counts: Ints, volume: Ints, *, strays: bool) -> Ints:
    """The hours to cut off the start of each day: an edge day's empty ones, if few days' are."""
    passed = np.pad(counts.clip(0).cumsum(axis=1), ((0, 0), (1, 0)))
    share = passed.sum(axis=0) / volume.sum()
    cuts = np.zeros(len(volume), np.int64)
    for n in edges[volume[edges] > 0] if strays else edges:
        usual = _usual(volume, n)
        empty = int((counts[n] >= 0).argmax())
        thin = np.flatnonzero((passed[n, 1:] <= _STRAY_SHARE * usual * share[1:]) & (counts[n] < 0))
        # After the hours that an export lacks, its traffic is as ever. After a storm it is not.
        if strays and len(thin) and volume[n] >= 0.7 * usual * (1 - share[thin[-1] + 1]):
            empty = max(empty, int(thin[-1]) + 1)
        others = (volume > 0) & (np.arange(len(volume)) != n)
        as_empty = np.mean(passed[others, empty] <= passed[n, empty]) if others.any() else 1
        lost = share[empty] * usual - passed[n, empty]
        if (
            share[empty] > LOST_SHARE * (1 - 1 / len(volume))
            and as_empty <= 0.05
            and lost >= SIGNIFICANT_FLIGHTS
        ):
            cuts[n] = empty
    return cuts
