"""Tables that hold something other than flights or their counts, each refused by its name."""

import re
from collections.abc import Iterator
from dataclasses import replace

from aerostrata.core.settings import setting
from aerostrata.core.words import some
from aerostrata.ingest.layouts import bts
from aerostrata.ingest.mapping.infer.draft import NO_MATTER, Draft, about_column
from aerostrata.ingest.mapping.infer.sample import SampledColumn
from aerostrata.ingest.mapping.infer.suitability import directions_in, suggests
from aerostrata.ingest.mapping.layouts import names
from aerostrata.ingest.mapping.table import Question
from aerostrata.ingest.mapping.vocabulary.harmless import subject_of
from aerostrata.ingest.values.dates import month_number
from aerostrata.ingest.values.glossary import ideas

BY_DAY = "Give counts by day, hour or quarter-hour."
_MONTH = re.compile(
    r"(19|20)\d\d(?:[-/. ]|-?M|年)?(0[1-9]|1[0-2])月?|(19|20)\d\d[-/年][1-9]月?"
    r"|(0?[1-9]|1[0-2])[-/.](19|20)\d\d|(19|20)\d\d[- ]?Q[1-4]|Q[1-4][- ]?(19|20)\d\d"
)
_NAMED_MONTH = re.compile(r"(?:\d{4}[-/ ])?([^\W\d]{3,9})\.?(?:[-/ ']+(?:\d\d){1,2})?")
_NO_MOVEMENTS = {"passengers", "pax", "seats", "tonnes", "tons", "enplanements", "overflights"}
_MOVEMENTS = {"movements", "flights", "operations", "atm"}
_MEASURE = {"unit", "units", "measure", "metric", "indicator", "variable", "statistic"}
_POSITION = ({"altitude", "alt", "baroaltitude"}, {"latitude", "lat"}, {"longitude", "lon", "lng"})
_BOTH_WAYS = {"arrival", "departure"}
_HEADERS_SHOWN = 15


def months(draft: Draft, *, recognised: bool) -> Iterator[Question]:
    """Totals by month, whose dates would otherwise be misread as days or as ambiguous."""
    if recognised and draft.layout.kind != "counts":
        return
    if recognised:
        dates = [draft.fields[field] for field in draft.has("date", "time", "day")[:1]]
    else:
        counted = any(
            suggests(c, *(names.COUNTS[f][0] for f in names.AMOUNTS[:3])) for c in draft.columns
        )
        dated = any(
            column.has_dates or suggests(column, "day(ofmonth)?") for column in draft.columns
        )
        counted |= sum(suggests(column, "year|month") for column in draft.columns) == 2
        dates = draft.columns if counted and not dated else []
    for column in dates:
        bare = draft.given.order and column.is_numeric
        if (column.mostly(_is_month) and not bare) or suggests(column, "month"):
            cause = f"these are monthly totals, not days: {column.quoted()} holds months."
            yield Question(cause, BY_DAY, column=column.label, traffic=False)
            return


def positions(draft: Draft) -> Iterator[Question]:
    """A tracker's reports have a call sign and a time, as a log's rows do."""
    found = [next((c for c in draft.unread() if c.ideas & words), None) for words in _POSITION]
    if all(found) and found[0] and not draft.has("origin", "destination", "direction"):
        cause = f"these seem to be aircraft's positions, not flights: it has {found[0].quoted()}."
        yield about_column(found[0], f"{cause} Give a list with a row for each flight.", NO_MATTER)


def _is_month(text: str) -> bool:
    named = _NAMED_MONTH.fullmatch(text)
    return bool(_MONTH.fullmatch(text) or (named and month_number(named[1])))


def unrecognised(draft: Draft) -> Question:
    """What the table seems to be, and which columns would make it so."""
    headers = some([c.label[:30] for c in draft.columns if c.header], _HEADERS_SHOWN)
    cause = f"its columns are not recognised. It has: {headers}."
    free = draft.unread()
    codes = [c for c in draft.columns if c.mostly(re.compile("[A-Z]{3,4}").fullmatch)]
    date = next((c for c in draft.columns if c.has_dates), None)
    clock = next((c for c in draft.columns if c.has_clocks), None)
    counts = [c for c in free if c.numbers.count() and not c.is_row_number]
    counts.sort(key=lambda column: (bool(subject_of(column.header)), column.header[:1] not in "AD"))
    way = next((c for c in draft.columns if {*directions_in(c).values()} == _BOTH_WAYS), None)
    if clock and way and (codes or len(counts) != 1):
        far = f",other={codes[-1].label}" if codes else ""
        seems = f"one airport's log, with directions in {way.quoted()}"
        times = [column for column in draft.columns if column.has_clocks]
        choices = [f"time={column.label},direction={way.label}{far}" for column in reversed(times)]
    elif len(codes) > 1 and not draft.has("arrivals", "departures", "movements"):
        ends = f"origin={codes[0].label},destination={codes[1].label}"
        seems, choices = f"flights or routes, with airports in {codes[0].quoted()}", [ends]
    elif date and counts and len(draft.columns) > 1:
        when = "" if date in draft.fields.values() else f"date={date.label},"
        seems = f"a table of figures by date, with numbers in {counts[0].quoted()}"
        choices = [f"{when}movements={column.label}" for column in counts[:5]]
        if len(counts) == 2:
            choices.insert(0, f"{when}arrivals={counts[0].label},departures={counts[1].label}")
    elif clock:
        seems = f"a log, with times in {clock.quoted()}"
        choices = [f"actual_{side}={clock.label}" for side in ("departure", "arrival")]
    else:
        remedy = (
            "Flights need airports and times, counts need a date and movements, and routes need "
            f"two airports. Name them as in {setting('columns', 'origin=From,destination=To')}."
        )
        return Question(cause, remedy, "columns", traffic=False)
    remedy = f"If so, name its columns, as in {setting('columns', choices[0])}."
    return Question(f"{cause} It may be {seems}.", remedy, "columns", tuple(choices), traffic=False)


def markets(draft: Draft) -> Iterator[Question]:
    """BTS publishes passengers by market and by segment, under the same headers."""
    if draft.layout.name != bts.T100.name or "passengers" in draft.named:
        return
    if not any(suggests(column, bts.SEGMENT_ONLY) for column in draft.columns):
        question = about_column(
            draft.fields["passengers"],
            f"this seems to be T-100's market table: it has {draft.fields['passengers'].quoted()} "
            "but no departures, seats or aircraft. A market may have stops on the way, and is no "
            "route.",
            ("it is the segment table", "passengers"),
        )
        yield replace(question, remedy=f"{bts.T100.advice} {question.remedy}")


def measures(draft: Draft) -> Iterator[Question]:
    """A column may say that a row counts seats or passengers, or a plan beside what flew."""
    if draft.layout.kind == "flights":
        return
    for column in (c for c in draft.unread() if len(c.values) <= 20 and not c.is_numeric):
        said = {value: ideas(value) for value in column.values}
        others = [
            value
            for value, found in said.items()
            if found & _NO_MOVEMENTS and not found & _MOVEMENTS
        ]
        wanted = [value for value, found in said.items() if found & _MOVEMENTS]
        if not others or not (wanted or column.ideas & _MEASURE):
            others = [v for v, found in said.items() if found & {"scheduled", "forecast", "budget"}]
            wanted = [value for value, found in said.items() if "actual" in found]
            others = others if wanted else []
        if others and wanted:
            yield only_some_rows(
                column,
                f"its rows count different things: {column.quoted(others[0])} says which.",
                wanted,
            )
        elif others:
            question = about_column(
                column,
                f"this table counts {others[0].lower()}, not movements, by {column.quoted()}.",
                NO_MATTER,
            )
            remedy = "Give the flights that it was made from, or counts of movements."
            yield replace(question, remedy=remedy)


def only_some_rows(column: SampledColumn, cause: str, values: list[str]) -> Question:
    choices = tuple(f"{column.label}={value}" for value in values)
    remedy = f"Keep the rows to count, as with {setting('where', choices[0])}."
    return Question(cause, remedy, "where", choices, column.label)
