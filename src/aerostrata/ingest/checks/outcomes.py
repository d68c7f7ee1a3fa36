"""Unread columns that may say that a flight did not fly."""

import re
from collections.abc import Iterator

import polars as pl

from aerostrata.core.settings import setting
from aerostrata.ingest.checks.trial import Trial
from aerostrata.ingest.lexicon.lookup import concepts
from aerostrata.ingest.lexicon.meanings import outcome, word_in
from aerostrata.ingest.mapping import fields as f
from aerostrata.ingest.mapping.table import Question
from aerostrata.ingest.mapping.words import meanings, shown
from aerostrata.ingest.profiles.kinds import WRITTEN_TIMES, Values
from aerostrata.ingest.profiles.profile import Profile
from aerostrata.ingest.reading import rules
from aerostrata.ingest.reading.reading import Reading, about_unread, only_some_rows
from aerostrata.ingest.reading.times import flew, true_times
from aerostrata.ingest.reading.words import is_ominous
from aerostrata.ingest.values.words import each

_STATUSES = 6
# Most flights fly, so the words for those that do not are on at most this share of the rows.
_RARE = 0.3
_SPARSE = 0.05
_MANY_ROWS = 20


def _unproven(reading: Trial) -> pl.Series:
    """The rows that count, though no actual time shows that they flew."""
    return reading.counts & ~flew(reading)


def flags(reading: Trial, column: Profile) -> Question | None:
    """Marks under a header such as "Cancellation reason" or "Void", or a no under "Active"."""
    meant = column.concepts
    if reading.kind == "counts" or (reading.has("flights") and (column.numbers > 1).any()):
        return None
    # CNX is short for connecting too.
    if meant & {"cancelled", "void", "diverted"} and "passengers" not in meant:
        name = "diverted" if "diverted" in meant else "cancelled"
        marked = (meanings(column.cells, name, {}) != "no").fill_null(False)
    elif meant & {"active", "operated"} and column.holds(Values.FLAGS):
        name, marked = "operated", meanings(column.cells, "operated", {}) == "no"
    else:
        return None
    affected = reading.counts if name == "diverted" else _unproven(reading)
    if reading.has(name, f"{name}_to") or not (marked & affected).any():
        return None
    cause = f"{column.quoted()} seems to mark flights that did not fly as planned."
    return about_unread(column, cause, (f"it says which were {name}", name))


def named_as_cancelled(reading: Trial) -> Iterator[Question]:
    """A sheet of the cancelled flights looks like one of those that flew."""
    stem = re.split(r"[/\[]", reading.name)[-1]
    named = "cancelled" in concepts(stem) and "not" not in concepts(stem, "status")
    told = reading.has("status", "cancelled", "operated", "remarks", "keep") or true_times(reading)
    if reading.kind == "flights" and named and not told:
        remedy = f"If they flew, give {setting('derive', 'cancelled=false')}. Else leave it out."
        yield Question("its name speaks of cancellations, but its rows do not.", remedy, "derive")


def words(reading: Trial, column: Profile) -> Question | None:
    # Stornoway is no "storno".
    said = {} if column.concepts & {"city", "airport", "airline", "geography"} else column.outcomes
    if reading.kind == "counts":
        cancelled = [cell for word, cell in said.items() if outcome(word) == "cancelled"]
        if not cancelled or not column.holds(Values.FEW_WORDS):
            return None
        cause = f"some rows count cancelled flights, by {column.quoted(cancelled[0])}."
        flown = ",".join(value for value in column.values if word_in(value) not in said)
        return only_some_rows(column, cause, [flown]) if flown else about_unread(column, cause)
    marked = each(column.cells, lambda text: word_in(text) in said, pl.Boolean) if said else None
    if marked is not None and (marked & _unproven(reading)).any():
        example = column.quoted(next(iter(said.values())))
        cause = f"{example} seems to say that some flights were cancelled or diverted."
        free = "status" if reading.has("remarks") else "remarks"
        return about_unread(column, cause, ("it does", free))
    return None


def possible_status(reading: Trial, column: Profile) -> Question | None:
    """In any language, a status has one usual word or a blank, and a few rare words."""
    if reading.kind != "flights" or true_times(reading) or reading.has("status", "cancelled"):
        return None
    # A season's row is many flights, which have no one outcome.
    named = column.concepts & {"status", "note", "remark"}
    if not named and (reading.has(*f.PERIOD) or not rules.is_vague(column.header)):
        return None
    # Notes beside a table stand apart from it, under no header or on a few rows.
    apart = any(not (c.header or c.examples) for c in reading.columns[1 : column.position])
    if apart and not named and column.filled < _SPARSE and column.cells.head(1).count():
        return None
    phrases = column.words if column.holds(Values.NAMES) and not reading.has("remarks") else {}
    ominous = [w for w in phrases if " " in w and is_ominous(w) and not _is_harmless(w)]
    if ominous and not _are_attributes(reading, column, ominous):
        cause = f"{column.quoted(phrases[ominous[0]])} may say that some flights did not fly."
        return about_unread(column, cause, ("it does", "remarks"))
    flag = column.holds(Values.FLAGS) and len(column.header) > 4
    if (apart and not column.header) or flag or column.concepts & {"type", "note"}:
        return None
    known = column.holds(*WRITTEN_TIMES, Values.DATES, Values.AIRPORTS, Values.AIRCRAFT)
    if known or len(column.words) > _STATUSES or all(map(_is_harmless, column.words)):
        return None
    side = reading.meanings("direction") if reading.has("direction") else None
    rare = ~_is_usual(each(column.cells, word_in, pl.String).fill_null(""), side)
    odd = column.cells.filter(rare).drop_nulls()
    few = 0 < len(odd) <= _RARE * reading.rows and not _goes_with_flight(reading, rare)
    if not few or re.fullmatch(r"T\d|\d{2}[LRC]?", str(odd[0])):
        return None
    return about_unread(
        column,
        f"{column.quoted(shown(str(odd[0])))} may be the flights' status, and nothing else "
        "shows that they flew.",
        ("it is", "status"),
    )


def _are_attributes(reading: Reading, column: Profile, phrases: list[str]) -> bool:
    """Such as "Non EU", which is on all of a route's rows, or in many different lists."""
    marked = each(column.cells, lambda text: word_in(text) in phrases, pl.Boolean).fill_null(False)
    cells = column.cells.filter(marked)
    varied = cells.n_unique() > _MANY_ROWS and len(cells) > _RARE * reading.rows
    return varied or (len(cells) > _MANY_ROWS and _goes_with_flight(reading, marked, ["route"]))


def _is_harmless(word: str) -> bool:
    known = concepts(word) & {"part", "terminal", "rules", "gate"} or concepts(word, "service")
    return outcome(word) == "operating" or bool(known) or "everyday" in concepts(word, "status")


def _is_usual(values: pl.Series, key: pl.Series | None) -> pl.Series:
    """Which values are the commonest of the rows with their key."""
    rows, value = pl.DataFrame({"value": values, "key": key}), pl.col("value")
    return rows.select(value == value.mode().min().over("key")).to_series()


def explained(reading: Reading, column: Profile, *further: str) -> bool:
    """Whether a column's values go with the airline, as its code in another system does."""
    return _goes_with_flight(reading, column.cells, ["carrier", *further])


def _goes_with_flight(reading: Reading, values: pl.Series, by: list[str] | None = None) -> bool:
    """Whether the values go with the airline, the aircraft or the route, as a handler does."""
    keys = reading.cells("carrier", "aircraft", "registration").to_dict()
    flights = reading.fields["flight"].distinct if reading.has("flight") else reading.rows
    if reading.has("flight") and "carrier" not in keys:
        keys["carrier"] = reading.fields["flight"].cells.cast(pl.String).str.head(2)
    if reading.has(*f.ENDS, "other"):
        keys["route"] = reading.cells(*f.ENDS, "other").hash_rows()
    for key in (cells for name, cells in keys.items() if by is None or name in by):
        usual = _is_usual(values, key)
        predicted = usual.filter(values) if values.dtype == pl.Boolean else usual
        if key.n_unique() < flights and predicted.sum() >= 0.9 * len(predicted):
            return True
    return False
