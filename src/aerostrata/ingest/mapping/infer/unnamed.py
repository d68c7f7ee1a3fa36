"""Fields whose header says nothing, but whose values leave no doubt."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import polars as pl

from aerostrata.ingest.layouts.layout import Layout
from aerostrata.ingest.mapping.infer.draft import Draft, Fields
from aerostrata.ingest.mapping.infer.sample import SampledColumn
from aerostrata.ingest.mapping.infer.suitability import (
    are_airlines,
    are_weekdays,
    directions_in,
    is_yes_or_no,
    names_flights,
    suggests,
    suits,
)
from aerostrata.ingest.mapping.layouts import names
from aerostrata.ingest.mapping.vocabulary.harmless import PLACE, is_telling, subject_of
from aerostrata.ingest.mapping.vocabulary.words import SURFACE, UNKNOWN, initials, outcome, word_in
from aerostrata.ingest.values.glossary import words_of
from aerostrata.ingest.values.zones import UTC_NAMES

PERIOD = {"from", "to", "start", "end", "begin", "until", "till", "valid", "first", "last"}
PERIOD |= {"effective", "eff", "disc", "discontinue", "since", "von", "bis", "desde", "hasta"}
# The status of something other than the row's flight.
_OTHERS = {"previous", "prev", "next", "inbound", "connecting", "return", "linked", "booking"}
_OTHERS |= {"ticket", "slot", "order", "invoice", "crew", "plan", "yesterday"}
_ENDS = ("origin", "destination", "other")
_FLYING = re.compile(r"(?i:air|flight|plane|aircraft|jet|flug|avi[oó]n)|(?=.*\d\w)[A-Z\d]{3,4}")
# Where a table has no other times, its estimates are its plan, and "Arrivals" may hold clocks.
_LAST_RESORT = {
    "actual_departure": "departures|takeoffs",
    "actual_arrival": "arrivals|landings",
    "scheduled_departure": "etd|estimateddep(arture)?(time)?",
    "scheduled_arrival": "eta|estimatedarr(ival)?(time)?",
}


@dataclass
class _Search:
    fields: Fields
    draft: Draft

    def has(self, *wanted: str) -> bool:
        return any(field in self.fields for field in wanted)

    def take(self, field: str, test: Callable[[SampledColumn], object]) -> None:
        """Give the field to the column that passes the test, if just one does."""
        if field not in self.fields:
            found = [c for c in self.draft.free(self.fields) if c.examples and test(c)]
            self.fields.update({field: found[0]} if len(found) == 1 else {})


def by_values(layout: Layout, fields: Fields, draft: Draft) -> Fields:
    """The fields, and those that the table lacks and just one other column could be."""
    search = _Search(dict(fields), draft)
    # With no header understood, only rows with flight numbers are surely traffic.
    if not fields and (layout.kind != "flights" or not names_flights(draft.columns)):
        return fields
    if "day" in fields and fields["day"].has_dates and "date" not in fields:
        search.fields["date"] = search.fields.pop("day")
    if layout.kind != "counts" and not search.has("cancelled", "operated"):
        search.take("status", _are_statuses)
    if layout.kind != "counts":
        search.take("surface", _are_modes)
        search.take("codeshare", lambda column: column.has_few_values and _are_roles(column))
    {"flights": _of_a_log, "counts": _of_counts, "routes": _of_routes}[layout.kind](search)
    return search.fields


def _of_a_log(search: _Search) -> None:
    search.take("flight", lambda c: suggests(c, "number") and names_flights([c]))
    if search.has("flight"):
        search.take("carrier", are_airlines)
    # Beside the far ends, a "Source" is that of the data.
    source = search.has("origin") and suggests(search.fields["origin"], "source|src")
    if source and search.has("other") and not search.has("destination"):
        del search.fields["origin"]
    one_airport = not _both_ends_vary(search.fields)
    if one_airport:
        # Under "Origin" alone, the rows may all be arrivals, and A and D two halls.
        lone = search.has("origin") != search.has("destination")
        search.take("direction", partial(_are_directions, letters=not lone))
    if not search.has("cancelled", "operated"):
        search.take("remarks", _shows_cancellations)
    if not search.has(*names.TIMES):
        for field, pattern in _LAST_RESORT.items():
            search.take(field, partial(_is_headed, pattern))
    if not search.has(*_ENDS):
        if _airport_is_far_end(search):
            search.fields["other"] = search.fields.pop("airport")
        elif search.has("direction"):
            search.take("other", lambda column: _is_far_end(column, search.draft))
    _when(search, timed=one_airport)


def _of_counts(search: _Search) -> None:
    lettered = {c.header.upper(): c for c in search.draft.free(search.fields) if c.is_numeric}
    if not search.has("arrivals", "departures") and lettered.keys() >= {"A", "D"}:
        search.fields |= {"arrivals": lettered["A"], "departures": lettered["D"]}
    if not search.has("arrivals", "departures"):
        search.take("direction", _are_directions)
    search.take("airport", lambda c: not subject_of(c.header) and _are_airports(c, search.draft))
    # A table with one row a day may give the time of its peak.
    _when(search, timed=not search.has("date") or not _is_daily(search.fields))


def _of_routes(search: _Search) -> None:
    dated = search.has("date", "day") or any(c.has_dates for c in search.draft.columns)
    if not dated and not search.has("flights"):
        search.take("weekdays", lambda c: not subject_of(c.header) and are_weekdays(c))


def _when(search: _Search, *, timed: bool) -> None:
    search.take("zone", lambda column: {*map(str.upper, column.examples)} <= UTC_NAMES)
    times, table = (*names.TIMES, "hour", "bin_end"), search.draft.columns
    if timed and not search.has(*times):
        search.take("time", lambda c: c.has_clocks and _is_plain(c) and suits("time", c, table))
    dated = any(column.has_dates for field, column in search.fields.items() if field in times)
    if not dated and not search.has("day", *names.DATES):
        # Beside dates that vary, one that does not is the date of the export.
        least = 2 if any(c.has_dates and len(c.values) > 1 for c in table) else 1
        search.take("date", lambda c: _is_date(c) and len(c.values) >= least)


def _is_headed(pattern: str, column: SampledColumn) -> bool:
    return column.has_clocks and suggests(column, pattern)


def _is_date(column: SampledColumn) -> bool:
    return column.has_dates and not column.has_clocks and _is_plain(column)


def _is_plain(column: SampledColumn) -> bool:
    """Not the date of a booking, an export or the start of a period."""
    filled = column.cells.count() >= 0.8 * len(column.cells)
    # A duration is no time of day.
    filled &= not suggests(column, "(flight|block|air)time")
    return filled and not subject_of(column.header) and not column.ideas & PERIOD


def _is_daily(fields: Fields) -> bool:
    keys = pl.DataFrame(
        {f: fields[f].cells for f in ("date", "airport", "direction") if f in fields}
    )
    return keys.n_unique() * 2 > keys.height


def _both_ends_vary(fields: Fields) -> bool:
    return all(end in fields and len(fields[end].values) > 1 for end in _ENDS[:2])


def _are_directions(column: SampledColumn, *, letters: bool = True) -> bool:
    """Both ways, and not the letters of two piers."""
    found = directions_in(column)
    if initials(set(found)) and found.keys() == set(words_of(column.header)):
        return True
    both = {"arrival", "departure"} <= {*found.values()} and UNKNOWN not in found.values()
    return both and (
        is_yes_or_no(column)
        or max(map(len, found)) > 1
        or (letters and not is_telling(column.header))
    )


def _are_statuses(column: SampledColumn) -> bool:
    """Words such as Landed beside words such as Cancelled."""
    if column.is_numeric or column.has_dates or column.ideas & _OTHERS or not outcomes_in(column):
        return False
    return column.mostly(lambda text: outcome(word_in(text)) != UNKNOWN)


def _are_modes(column: SampledColumn) -> bool:
    """Trains or buses among aircraft. A bus may also be the way to a stand."""
    if not column.has_few_values or subject_of(column.header) == PLACE:
        return False
    others = [value for value in column.values if not SURFACE.fullmatch(value.lower())]
    flying = sum(bool(_FLYING.fullmatch(value)) for value in others)
    return len(others) < len(column.values) and flying * 2 > len(others)


def _are_roles(column: SampledColumn) -> bool:
    """Whether it tells the airline that flies from those that only sell the flight."""
    sellers = column.words & {"marketing", "marketed", "codeshare", "code share"}
    return bool(sellers) and column.words - sellers <= {"operating", "operator", "operated"}


def _shows_cancellations(column: SampledColumn) -> bool:
    """A board writes "Cancelled" in the place of a gate or an estimated time."""
    return bool(column.ideas & {"gate", "estimated", "eta", "etd"} and outcomes_in(column))


def outcomes_in(column: SampledColumn) -> list[str]:
    """The values that speak of a cancellation or a diversion.

    CAN and CNX are airports too, and CX is an airline, so it takes a column of statuses or a
    column with little else in it.
    """
    said = [value for value in column.mentions if outcome(word_in(value)) != "operating"]
    if not said:
        return []
    short = [value for value in said if len(word_in(value)) <= 3 and value.isascii()]
    others = column.words - {word_in(value) for value in said}
    statuses = bool(others) and all(outcome(word) == "operating" for word in others)
    sparse = not others and column.cells.count() * 2 < len(column.cells)
    return said if statuses or sparse else [value for value in said if value not in short]


def _airport_is_far_end(search: _Search) -> bool:
    """Whether "Airport" is where the flights of the user's airport come from and go to.

    In a log of several airports, a flight would leave one of them and reach another.
    """
    fields, draft = search.fields, search.draft
    if "airport" in draft.named or not fields.keys() >= {"airport", "flight"}:
        return False
    calls = pl.DataFrame({f: fields[f].cells for f in ("flight", "airport")}).drop_nulls().unique()
    twice = int(calls["flight"].is_duplicated().sum())
    return twice < 0.3 * calls.height and draft.has_only_others(fields["airport"])


def _is_far_end(column: SampledColumn, draft: Draft) -> bool:
    if subject_of(column.header) and not suggests(column, "city(name)?"):
        return False
    return suggests(column, "city(name)?") or (
        len(column.values) > 2 and _are_airports(column, draft)
    )


def _are_airports(column: SampledColumn, draft: Draft) -> bool:
    """Half of all three-letter words are airports, so it takes a header or many of them."""
    if not column.mostly(re.compile("[A-Z]{3,4}").fullmatch, 0.9) or are_airlines(column):
        return False
    zones = draft.places.lookup(column.values[:200])["zone"]
    telling = len(zones) > 5 or len(column.examples[0]) == 4
    return zones.count() >= 0.9 * len(zones) and (
        telling or bool(column.ideas & {"location", "site"})
    )
