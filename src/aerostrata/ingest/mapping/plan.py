"""A settled mapping in the form that reading a sheet's pieces needs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import polars as pl

from aerostrata.core.settings import setting
from aerostrata.core.words import some
from aerostrata.ingest.files.sheet import Body, Row, Sheet
from aerostrata.ingest.files.text.blocks import R_BLANK
from aerostrata.ingest.layouts.layout import Layout
from aerostrata.ingest.mapping.direction import Direction
from aerostrata.ingest.mapping.infer.draft import Draft
from aerostrata.ingest.mapping.infer.home import place_names
from aerostrata.ingest.mapping.infer.words import true_times
from aerostrata.ingest.mapping.inference import Inferred
from aerostrata.ingest.mapping.layouts import names
from aerostrata.ingest.mapping.layouts.known import TIMETABLE
from aerostrata.ingest.mapping.table import TableMapping
from aerostrata.ingest.mapping.vocabulary.harmless import subject_of
from aerostrata.ingest.values.dates import date_of
from aerostrata.ingest.values.zones import LOCAL


@dataclass(frozen=True)
class Plan:
    """How to read a sheet.

    Attributes:
        zones: For each time field, the clock of times with no offset.
        timed: False for rows that have at most a date.
        types: Those that fields seem to have.
        words: For each field that holds words, what each means.
        true_times: The fields whose times show that a flight flew.
        bins_end: A count's time is the end of its bin.
        overrules: Offsets in the times are set aside, and `zones` holds for them too.
        place_names: Names of places that are as short as codes, such as Goa.
        day: The date of all rows, where no column has it.
        notes: What the user should know of how it is read.
        fleet: The aircraft of each registration, as `read_fleet` gives them.
    """

    name: str
    layout: Layout
    positions: Mapping[str, int]
    header: Row
    zones: Mapping[str, str]
    order: str | None
    direction: Direction
    timed: bool
    types: Mapping[str, pl.DataType]
    words: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    true_times: tuple[str, ...] = ()
    bins_end: bool = False
    overrules: bool = False
    place_names: tuple[str, ...] = ()
    day: int | None = None
    notes: tuple[str, ...] = ()
    fleet: Mapping[str, str] = field(default_factory=dict)

    @property
    def zone(self) -> str:
        """The clock of the file's times that have no offset."""
        zones = (zone for name, zone in self.zones.items() if name in self.positions)
        return next((zone for zone in zones if zone != LOCAL), LOCAL)

    @property
    def rows_may_be_flights(self) -> bool:
        """Whether a route list's rows, having no counts, may each stand for a flight."""
        return self.layout.rows_are_flights and not self.positions.keys() & {"flights", "weekdays"}

    def headers(self) -> dict[str, str]:
        """The header of each field, from left to right."""
        fields = sorted(self.positions.items(), key=lambda item: item[1])
        return {f: self.header[p] if self.header else f"column {p + 1}" for f, p in fields}


@dataclass(frozen=True)
class MappedTable:
    """A table with no open question.

    Attributes:
        mapped: One of the user's mappings was applied to it.
        offsets: "UTC" if some times are marked so, and "other" if some have another offset.
        bare_times: Some times have no offset.
        epochs: Its times are Unix times.
    """

    mapping: TableMapping
    plan: Plan
    body: Body
    mapped: bool
    offsets: frozenset[str] = frozenset()
    bare_times: bool = False
    epochs: bool = False


def plan_table(found: Inferred, sheet: Sheet) -> MappedTable:
    draft = found.draft
    plan = _plan(found, (*sheet.notes, *_notes(draft)))
    table = MappedTable(found.mapping, plan, found.body, found.applied is not None)
    if not draft.given.zone:
        return table
    times = {name: draft.stamps(name) for name in draft.has(*names.TIMES, "hour", "bin_end")}
    offsets = {
        offset for parts in times.values() for offset in parts["offset"].drop_nulls().unique()
    }
    return replace(
        table,
        offsets=frozenset("other" if offset else "UTC" for offset in offsets),
        bare_times=any(
            parts["clock"].count() > parts["offset"].count() for parts in times.values()
        ),
        epochs=any(draft.has_offsets(name) and draft.fields[name].is_numeric for name in times),
    )


def _plan(found: Inferred, notes: tuple[str, ...]) -> Plan:
    draft = found.draft
    positions = {name: column.position for name, column in draft.fields.items()}
    zones = dict(draft.zones)
    if bins_end := "bin_end" in positions:
        name = "time" if draft.fields["bin_end"].has_dates else "hour"
        positions[name], zones[name] = positions.pop("bin_end"), zones["bin_end"]
    # A single time is moved to its end, and a plan is worked out from an actual time and its delay.
    for side in ("departure", "arrival"):
        for name, source in ((f"actual_{side}", "time"), (f"scheduled_{side}", "scheduled_time")):
            if name not in positions and source in positions:
                zones[name] = zones[source]
        if not draft.has(f"scheduled_{side}", "scheduled_time"):
            zones[f"scheduled_{side}"] = zones[f"actual_{side}"]
    return Plan(
        draft.name,
        draft.layout,
        positions,
        found.header.cells,
        zones,
        draft.order,
        draft.direction,
        any(name in positions for name in (*names.TIMES, "hour")),
        _types(draft),
        draft.words,
        tuple(true_times(draft)),
        bins_end,
        place_names=tuple(place_names(draft)),
        day=draft.day,
        notes=notes,
    )


def _types(draft: Draft) -> dict[str, pl.DataType]:
    """Numbers are far quicker to parse in the reader than by way of text."""
    layout = draft.layout
    fields: tuple[str, ...] = (
        *names.DURATIONS,
        *names.TIMES,
        "cancelled",
        "diverted",
        "flight",
        "year",
        "month",
        "day",
    )
    if layout.kind == "counts":
        fields = (*names.AMOUNTS, "hour")
    elif not layout.by_minutes:
        return {}
    types: dict[str, pl.DataType] = {}
    for name in draft.has(*fields):
        if draft.fields[name].cells.dtype != pl.String:
            continue
        cells = draft.fields[name].cells.replace(R_BLANK, None)
        if cells.count() and cells.str.contains(r"^-?[0-9]{1,9}$").all():
            types[name] = pl.Int32()
        # 1.234 may be over a thousand, which only the way of text can tell.
        elif layout.by_minutes and cells.str.contains(r"^-?[0-9]+(\.[0-9]{0,2})?$").all():
            types[name] = pl.Float32()
    return types


def _notes(draft: Draft) -> Iterator[str]:
    if draft.day is not None:
        yield f"{draft.name} has no dates, so its flights are taken to be on {date_of(draft.day)}."
    if draft.layout.name == TIMETABLE.name:
        yield f"{draft.name} has times but no dates, so it gives routes only."
    elif draft.own and draft.layout.kind == "flights" and not draft.has(*names.ACTUAL, "time"):
        unread = [
            column.label
            for column in draft.unread()
            if column.has_clocks and not subject_of(column.header)
            if not any(draft.same_instants(column, name) for name in draft.has(*names.TIMES))
        ]
        if unread:
            yield (
                f"In {draft.name}, the times under {some(unread)} are not used. If they are actual "
                f"times, name them as in {setting('columns', f'actual_arrival={unread[0]}')}."
            )
    if draft.has("weekdays") and not draft.has("flights"):
        yield f"{draft.name} has weekdays but no dates, so its flights are those of one week."
    for name, words in draft.words.items():
        if name in names.TIMES and "blank" in words.values():
            yield f"In {draft.name}, 00:00 under {draft.fields[name].label} is taken as no time."
