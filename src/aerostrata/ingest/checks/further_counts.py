"""Unread figures in a count table that may add to the counts which are read."""

import re

import polars as pl

from aerostrata.core.settings import setting
from aerostrata.ingest.lexicon.lookup import concepts
from aerostrata.ingest.mapping import fields as f
from aerostrata.ingest.mapping.table import Question
from aerostrata.ingest.profiles.kinds import Values
from aerostrata.ingest.profiles.profile import Profile
from aerostrata.ingest.reading import rules
from aerostrata.ingest.reading.reading import Reading, about_column, about_unread, with_options

_SIDES = {"arrivals": "arrival", "departures": "departure"}
_ENOUGH_ROWS = 100


def further_counts(reading: Reading, column: Profile) -> Question | None:
    doubts = (_further_side, _further_movements, _rest_of_total, _missing_count)
    return next(filter(None, (doubt(reading, column) for doubt in doubts)), None)


def _further_side(reading: Reading, column: Profile) -> Question | None:
    """A second count of a direction is harmless if it is shown to be a part of the first."""
    for name in (name for name in reading.has(*_SIDES) if _SIDES[name] in column.concepts):
        first = reading.fields[name]
        larger = _is_larger(column, first)
        # Digits are those of another year, unless the first has a runway's.
        compared = re.search(r"\d\d", column.header) and not _is_named_as_part(first)
        if not compared and (larger or not _is_within(reading, column, name)):
            return about_column(
                column,
                f"{column.quoted()} counts {name} too, and may add to {first.label!r}. If it "
                "does, put their sum in one column.",
                *([("it has them all", name)] if larger else []),
                ("they are no further movements", f.IGNORE),
            )
    return None


def _is_within(reading: Reading, column: Profile, name: str) -> bool:
    """Whether the figures, or else the headers, show that the field includes the column."""
    first, meant = reading.fields[name], column.concepts
    # A further count that comes so near to the first would at times be the larger.
    share = (column.numbers / first.numbers).fill_nan(None).drop_nulls()
    if len(share) >= _ENOUGH_ROWS and (share <= 1).all() and (share > 0.9).any():
        return True
    if (rest := _beyond_the_sides(reading)) is not None:
        return (rest <= 0).sum() * 2 > reading.rows
    if "total" in first.concepts or _is_their_sum(reading, first, _SIDES[name]):
        return True
    if not meant & {"part", "segment", "rules"} or "aside" in meant or _is_named_as_part(first):
        return False
    # Beside "Arrivals", only "International" may as well be the rest as a part.
    of_a_kind = not concepts(column.header, "service") and "part" not in meant
    return of_a_kind or "domestic" in concepts(column.header, "region")


def _is_their_sum(reading: Reading, whole: Profile, concept: str) -> bool:
    """Whether the unread counts with this concept in their headers add up to it."""
    figures = (c for c in reading.unread() if c.holds(Values.COUNTS))
    parts = [c.numbers for c in figures if concept in c.concepts]
    return len(parts) > 1 and (whole.numbers == pl.DataFrame(parts).sum_horizontal()).all()


def _beyond_the_sides(reading: Reading) -> pl.Series | None:
    """What a table's total has besides its arrivals and departures, if it has all three."""
    counts = {name: reading.fields[name].numbers for name in reading.has(*f.MOVEMENTS)}
    if len(counts) < len(f.MOVEMENTS):
        return None
    return counts["movements"] - counts["arrivals"] - counts["departures"]


def _further_movements(reading: Reading, column: Profile) -> Question | None:
    """Beside a count that is not called the total, "GA movements" may be further ones."""
    if reading.has(*f.MOVEMENTS) != ["movements"] or not reading.inferred("movements"):
        return None
    first, meant = reading.fields["movements"], column.concepts
    cause = f"{column.quoted()} counts movements too, beside {first.label!r}."
    if "total" in first.concepts or _is_their_sum(reading, first, "movement"):
        return None
    if meant - {"movement", "count"} == {"total"} and _is_larger(column, first):
        return about_unread(column, cause, ("it has them all", "movements"))
    if "movement" in meant and (_is_named_as_part(first) or meant & {"aside", "other"}):
        both = setting("derive", f'movements="{first.label}" + "{column.label}"')
        return about_unread(column, cause).preferring(f"If they add up, give {both}.")
    return None


def _rest_of_total(reading: Reading, column: Profile) -> Question | None:
    """A total may include circuits, which are among neither the arrivals nor the departures."""
    rest = _beyond_the_sides(reading) if "movement" in column.concepts else None
    if rest is None or not rest.sum() or not (rest == column.numbers).all():
        return None
    ways = {
        ",".join(f"ignore={side.label}" for side in reading.of(*_SIDES)): "the total is to count",
        f"ignore={column.label}": "only arrivals and departures are",
    }
    total = reading.fields["movements"]
    cause = f"{total.quoted()} has {column.label!r} as well as the arrivals and departures."
    return with_options(cause, "columns", ways, column.label)


def _is_larger(column: Profile, other: Profile) -> bool:
    return (column.numbers > other.numbers).sum() * 2 > len(column.cells)


def _is_named_as_part(column: Profile) -> bool:
    """As "Day arrivals" and "27L arrivals" are, though "Arrivals per day" is not."""
    return bool(re.match(r"(?i)day\b|\d", column.header)) and "total" not in column.concepts


def _missing_count(reading: Reading, column: Profile) -> Question | None:
    """Beside one direction, a count of its size may be the other, or both."""
    sides = reading.has(*f.MOVEMENTS)
    if len(sides) != 1 or sides == ["movements"] or not rules.is_vague(column.header):
        return None
    ratio = float(column.numbers.sum()) / float(reading.fields[sides[0]].numbers.sum() or 1)
    if not 0.75 < ratio < 2.5:
        return None
    (missing,) = _SIDES.keys() - sides
    return about_unread(
        column,
        f"this seems to be a count table with no {missing}, but {column.quoted()} may hold them.",
        (f"it counts {missing}", missing),
        ("it counts both directions", "movements"),
    )
