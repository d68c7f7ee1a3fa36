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
        figures = (c for c in reading.unread() if c.holds(Values.COUNTS))
        parts = [c.numbers for c in figures if _SIDES[name] in c.concepts]
        adds_up = len(parts) > 1 and (first.numbers == pl.DataFrame(parts).sum_horizontal()).all()
        # A further count that comes so near to the first would at times be the larger.
        share = (column.numbers / first.numbers).fill_nan(None).drop_nulls()
        within = len(share) >= _ENOUGH_ROWS and (share <= 1).all() and (share > 0.9).any()
        whole = adds_up or "total" in first.concepts
        if len(both := reading.has(*_SIDES, "movements")) == 3:
            *sides, total = (reading.fields[n].numbers for n in both)
            whole = (total <= sides[0] + sides[1]).sum() * 2 > reading.rows
        elif column.concepts & {"part", "segment", "rules"} and "aside" not in column.concepts:
            # Beside "Arrivals", only "International" may as well be the rest as a part.
            whole |= not concepts(column.header, "service") and "part" not in column.concepts
            whole |= "domestic" in concepts(column.header, "region")
            whole &= not _is_a_part(first)
        if (larger or not (whole or within)) and (
            _is_a_part(first) or not re.search(r"\d\d", column.header)
        ):
            return about_column(
                column,
                f"{column.quoted()} counts {name} too, and may add to {first.label!r}. If it "
                "does, put their sum in one column.",
                *([("it has them all", name)] if larger else []),
                ("they are no further movements", f.IGNORE),
            )
    return None


def _further_movements(reading: Reading, column: Profile) -> Question | None:
    """Beside a count that is not called the total, "GA movements" may be further ones."""
    if reading.has(*f.MOVEMENTS) != ["movements"] or not reading.inferred("movements"):
        return None
    first, meant = reading.fields["movements"], column.concepts
    cause = f"{column.quoted()} counts movements too, beside {first.label!r}."
    if "total" in first.concepts:
        return None
    if meant - {"movement", "count"} == {"total"} and _is_larger(column, first):
        return about_unread(column, cause, ("it has them all", "movements"))
    if "movement" in meant and (_is_a_part(first) or meant & {"aside", "other"}):
        both = setting("derive", f'movements="{first.label}" + "{column.label}"')
        return about_unread(column, cause).preferring(f"If they add up, give {both}.")
    return None


def _rest_of_total(reading: Reading, column: Profile) -> Question | None:
    """A total may include circuits, which are among neither the arrivals nor the departures."""
    if len(counts := reading.of(*f.MOVEMENTS)) < 3 or "movement" not in column.concepts:
        return None
    arrivals, departures, total = counts
    rest = total.numbers - arrivals.numbers - departures.numbers
    if not rest.sum() or not (rest == column.numbers).all():
        return None
    ways = {
        f"ignore={arrivals.label},ignore={departures.label}": "the total is to count",
        f"ignore={column.label}": "only arrivals and departures are",
    }
    cause = f"{total.quoted()} has {column.label!r} as well as the arrivals and departures."
    return with_options(cause, "columns", ways, column.label)


def _is_larger(column: Profile, other: Profile) -> bool:
    return (column.numbers > other.numbers).sum() * 2 > len(column.cells)


def _is_a_part(column: Profile) -> bool:
    """As "Day arrivals" and "27L arrivals" are, though "Arrivals per day" is not."""
    return bool(re.match(r"(?i)day\b|\d", column.header) or column.concepts & {"rules"})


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
