"""The days of the week on which a flight operates, as timetables write them."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache, partial

import polars as pl

from aerostrata.ingest.lexicon.lookup import FILLER, concepts, pattern, terms, tokens
from aerostrata.ingest.values.words import each, tidy

EVERY_DAY = "1234567"
_GAP = r"[\s._·•*-]"
# A range that stands apart, as in 1-5,7. In 1-3-5-- a dash is a day without a flight.
_RANGE = re.compile(r"(?<![^\s,/;])([1-7])-([1-7])(?![^\s,/;])")


def day_named(label: str) -> int | None:
    """1 for Monday, from a header such as `Mon`, `Op Mon` or `day1`."""
    label = re.sub(r"^[dD](?=\d)", "", label)
    found = [token for token in tokens(label, "weekday") if FILLER not in token.concepts]
    days = [day for token in found for day in token.concepts or [token.text]]
    return int(days[0]) if len(found) == 1 and days[0] in list(EVERY_DAY) else None


def day_within(label: str) -> int | None:
    """The one weekday that is spelled out in a longer header, such as `days.mon`."""
    spelled = (t for t in tokens(label, "weekday") if len(t.text) > 2 or not t.text.isascii())
    days = {day for token in spelled for day in token.concepts if day in list(EVERY_DAY)}
    return int(days.pop()) if len(days) == 1 else None


def are_days(words: Iterable[str]) -> bool:
    """SAT is an airport, unless another day stands beside it."""
    return len(set(map(day_named, words)) - {None}) > 1


def is_flags(cells: Collection[str]) -> bool:
    """Whether a column has a 0 or a 1 for each day. A spreadsheet drops the first zeros."""
    return all(re.fullmatch("[01]{1,7}", c) for c in cells) and any(c != "1" for c in cells)


def weekday_column(cells: pl.Series) -> pl.Series:
    """`weekdays` for each cell."""
    flags = is_flags([tidy(cell) for cell in cells.drop_nulls().unique()])
    return each(cells, partial(weekdays, flags=flags), pl.String)


def operates_on(day: pl.Expr) -> pl.Expr:
    """Whether the digits in the column `weekdays` include this date's."""
    return pl.col("weekdays").str.contains(day.dt.weekday().cast(pl.String), literal=True)


@lru_cache(maxsize=1 << 12)
def weekdays(cell: str, *, flags: bool = False) -> str | None:
    """The days as digits, with 1 for Monday, or None if the cell is not understood."""
    text = re.sub(r"^(\d+)\.0$", r"\1", cell.upper())
    if flags or re.fullmatch("[YN]{7}|[X._-]{7}", text):
        return "".join(str(n) for n, c in enumerate(text.zfill(7), 1) if c in "1YX")
    words = "|".join(terms("weekday", "except")).upper()
    if but := re.fullmatch(rf"(?:\w+ )?(?:{words}) ?(?![A-Z]{{4}})(.+)", text):
        left_out = weekdays(but[1])
        return left_out and "".join(day for day in EVERY_DAY if day not in left_out)
    return _digits(text) if re.search(r"\d", text) else _initials(text) or _named(cell)


def _digits(text: str) -> str | None:
    text = _RANGE.sub(lambda span: EVERY_DAY[int(span[1]) - 1 : int(span[2])] or span[0], text)
    days = re.sub(rf"{_GAP}|[0,/;]", "", text)
    rising = days and set(days) <= set(EVERY_DAY) and list(days) == sorted(set(days))
    # With zeros for the other days, each digit has its own place.
    placed = "0" not in text or all(c in ("0", str(n)) for n, c in enumerate(text.zfill(7), 1))
    return days if rising and placed else None


def _initials(text: str) -> str | None:
    """Each day's initial in its own place, as in `M.W.F..`."""
    if len(text) != len(EVERY_DAY):
        return None
    fits = {
        "".join(sorted(str((n + first) % 7 + 1) for n, c in enumerate(text) if c.isalpha()))
        for concept, first in (("initials", 0), ("initials from sunday", 6))
        for week in terms("weekday", concept)
        if all(c == own or re.match(_GAP, c) for c, own in zip(text, week.upper(), strict=True))
    }
    return fits.pop() if len(fits) == 1 else None


def _named(cell: str) -> str | None:
    days: set[str] = set()
    for part in _list_items(cell):
        found = _word_meanings(part)
        if not found or not all(meant and meant[0].isdigit() for meant in found):
            return None
        named = "".join(meant[0] for meant in found)
        if len(named) == len(found) == 2 and (
            re.search("[-–]", part) or "to" in concepts(part, "weekday")
        ):
            week = (EVERY_DAY * 2)[int(named[0]) - 1 :]
            named = week[: week.index(named[1]) + 1]
        days.update(named)
    return "".join(sorted(days))


def _list_items(cell: str) -> Iterator[str]:
    """The items in a list of days. Beside a range, as in `Mon-Fri Sun`, a space separates too."""
    for part in re.split(r"[,;/&+、，]", cell):
        dashed = re.sub(rf"(?i)\s*[-–]\s*|\s+({pattern('weekday', 'to')})\s+", "-", part)
        if "-" in dashed and len(_word_meanings(part)) > 2:
            yield from filter(_word_meanings, dashed.split())
        else:
            yield part


def _word_meanings(text: str) -> list[tuple[str, ...]]:
    return [t.concepts for t in tokens(text, "weekday") if not {FILLER, "to"} & {*t.concepts}]
