"""One way to read a table, while it is being worked out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import get_args

import polars as pl

from aerostrata.core.settings import setting
from aerostrata.ingest.layouts.layout import Direction, Layout
from aerostrata.ingest.mapping.direction import Viewpoint
from aerostrata.ingest.mapping.fields import CLOCKS, DATES, FIELDS_AT, PERIOD, TIMES
from aerostrata.ingest.mapping.options import Options
from aerostrata.ingest.mapping.table import Question
from aerostrata.ingest.mapping.words import meanings
from aerostrata.ingest.profiles.kinds import Values
from aerostrata.ingest.profiles.profile import Profile
from aerostrata.ingest.records.endpoints import Gazetteer
from aerostrata.ingest.values.dates import likely_orders, yearless
from aerostrata.ingest.values.series import either
from aerostrata.ingest.values.stamps import DAY, date_texts, days_from_parts, stamps
from aerostrata.ingest.values.words import each, squeeze
from aerostrata.reference.airports import Places


@dataclass
class Reading:
    """Each step of inference adds to it.

    Attributes:
        title: The text above the header and below the rows.
        complete: Whether the profiles have every row.
        fixed: The fields that the user or the table's form has given. They are not inferred.
        by_values: The fields whose header says nothing.
        rivals: For a field, the other columns that scored as well as its own.
        first_day: Of dates that have no year, in days since 1970.
        past_midnight: A board's rows run on into the next day, and do not say so.
        dated_by_actual: The planned and the actual time, where the date is that of the latter.
        words: For each field that holds words, what each means.
        zones: For each field that holds times, the clock of those with no offset.
        local_dates: The date is said to be local, whatever the clock of the times.
        unmarked_codeshares: Tells which of the table's rows repeat another airline's aircraft.
        scaled_seats: Turns each flight's seats into those of a row's flights, or the reverse.
        towed: Tells, for arrivals or for departures, which halves of turnarounds are tows.
        set_aside: Columns that are understood, and are of no use.
    """

    name: str
    title: str
    columns: list[Profile]
    given: Options
    places: Places
    layout: Layout
    complete: bool = False
    fixed: dict[str, Profile] = field(default_factory=dict)
    fields: dict[str, Profile] = field(default_factory=dict)
    by_values: set[str] = field(default_factory=set)
    rivals: dict[str, list[Profile]] = field(default_factory=dict)
    turnarounds: bool = False
    order: str | None = None
    first_day: int | None = None
    past_midnight: bool = False
    dated_by_actual: tuple[str, ...] = ()
    words: dict[str, dict[str, str]] = field(default_factory=dict)
    viewpoint: Viewpoint = field(default_factory=Viewpoint)
    zones: dict[str, str] = field(default_factory=dict)
    local_dates: bool = False
    unmarked_codeshares: Callable[[pl.DataFrame], pl.Series] | None = None
    scaled_seats: Callable[[pl.DataFrame], pl.DataFrame] | None = None
    towed: Callable[[str], pl.Expr] | None = None
    set_aside: list[Profile] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    _stamps: dict[tuple[int, bool, str | None], pl.DataFrame] = field(default_factory=dict)

    @property
    def own(self) -> bool:
        """Whether it is a user's own table, for which no publisher vouches."""
        return self.layout.is_inferred

    @property
    def kind(self) -> str:
        return self.layout.kind

    @property
    def rows(self) -> int:
        return len(self.columns[0].cells)

    def has(self, *fields: str) -> list[str]:
        return [name for name in fields if name in self.fields]

    def of(self, *fields: str) -> list[Profile]:
        """The columns of those of these fields that it has."""
        return [self.fields[name] for name in self.has(*fields)]

    def holds(self, field: str, *kinds: Values) -> bool:
        """Whether it has the field, in a column with values of one of these kinds."""
        return field in self.fields and self.fields[field].holds(*kinds)

    def cells(self, *fields: str) -> pl.DataFrame:
        return pl.DataFrame({name: self.fields[name].cells for name in self.has(*fields)})

    def keys(self, codes: pl.Series) -> pl.Series:
        """Equal for all codes of one airport."""
        return Gazetteer(self.places).key_of(codes)

    def timed_sides(self) -> list[Direction]:
        """The ends of a flight at which it has times."""
        return [side for side in get_args(Direction) if self.has(*FIELDS_AT[side])]

    def first_time(self, side: str) -> str:
        """The field that times a turnaround's arrival, or its departure."""
        return self.has(*FIELDS_AT[side])[0]

    def sample(self) -> pl.DataFrame:
        return pl.DataFrame([column.cells for column in self.columns])

    def inferred(self, *fields: str) -> list[str]:
        return [name for name in self.has(*fields) if name not in self.fixed]

    def confirmed(self, *fields: str) -> bool:
        """Whether the user has named one of these fields, which settles a doubt about it."""
        return any(name in self.fixed and name in self.given.named for name in fields)

    def drop(self, *fields: str) -> None:
        """Take back those of these fields that were inferred."""
        for name in self.inferred(*fields):
            del self.fields[name]

    def move(self, old: str, new: str) -> None:
        self.fields[new] = self.fields.pop(old)

    def find(self, header: str) -> Profile | None:
        exact = (c for c in self.columns if c.label == header)
        alike = (c for c in self.columns if squeeze(c.label) == squeeze(header) != "")
        return next(exact, None) or next(alike, None)

    def among(self, headers: Iterable[str]) -> list[Profile]:
        return [column for column in map(self.find, headers) if column]

    def unread(self) -> list[Profile]:
        """The filled columns that are neither fields nor known by the user not to matter."""
        said = self.among([*self.given.ignored, *self.given.where])
        known = [*self.fields.values(), *said, *self.set_aside]
        return [column for column in self.columns if column not in known and column.examples]

    def free(self) -> list[Profile]:
        """The columns that may still be given a meaning."""
        taken = [*self.fields.values(), *self.among([*self.given.ignored, *self.given.unread])]
        return [column for column in self.columns if column not in taken]

    def stamps(self, source: str | Profile) -> pl.DataFrame:
        """The day, clock and offset of a field or a column."""
        column = self.fields[source] if isinstance(source, str) else source
        dates = source in (*DATES, *PERIOD) or (self.kind == "counts" and not self.has("date"))
        if (key := (column.position, dates, self.order)) not in self._stamps:
            cells = column.cells
            if column.holds(Values.YEARLESS):
                cells = each(cells, lambda text: "".join(yearless(text) or text), pl.String)
            # Until the table's order is settled, any that fits the column will do.
            orders = [self.order] if self.order else likely_orders(date_texts(cells))[0]
            found = stamps(cells, next(iter(orders), None), dates=dates)
            if not dates and column.may_be_minutes and self.in_minutes:
                found = found.with_columns(clock=column.numbers.cast(pl.Int32))
            self._stamps[key] = found
        return self._stamps[key]

    @property
    def in_minutes(self) -> bool:
        """Whether clocks are written as minutes since midnight, as 480 for 08:00."""
        times = self.of(*TIMES) if self.own else ()
        found = [c.numbers.drop_nulls() for c in times if c.may_be_minutes]
        within = all((numbers <= 1.2 * DAY).all() for numbers in found)
        return within and any((numbers % 100 >= 60).sum() * 10 > len(numbers) for numbers in found)

    def is_zero(self, name: str) -> pl.Series:
        """The rows with a database's zero for a time, which is on 1 January 1970."""
        return self.stamps(name)["day"].eq_missing(0)

    def minutes_after(self, one: str | Profile, other: str | Profile) -> pl.Series:
        """The minutes by which one column's clocks are later, the shorter way round."""
        minutes = self.stamps(one)["clock"] - self.stamps(other)["clock"]
        return (minutes + DAY // 2) % DAY - DAY // 2

    def days(self) -> pl.Series:
        """Each row's date, in days since 1970."""
        if len(parts := self.has("year", "month", "day")) == 3 and not self.has("date"):
            return days_from_parts(*(self.fields[part].cells for part in parts))
        found = pl.repeat(None, self.rows, dtype=pl.Int32, eager=True)
        for name in self.has(*DATES, *CLOCKS):
            found = either(found, self.stamps(name)["day"]) if found.has_nulls() else found
        return found

    def meanings(self, name: str) -> pl.Series:
        return meanings(self.fields[name].cells, name, self.words.get(name, {}))


def about_column(column: Profile, cause: str, *ways: tuple[str, str]) -> Question:
    """A question that naming the column settles. Each way is a condition and a field."""
    options = {f"{name}={column.label}": condition for condition, name in ways}
    return with_options(cause, "columns", options, column.label)


def about_unread(column: Profile, cause: str, *ways: tuple[str, str]) -> Question:
    """A question about a column that is not read, and that may as well stay so."""
    return about_column(column, cause, *ways, ("it does not change what a row means", "ignore"))


def with_options(
    cause: str, name: str, options: dict[str, str], column: str | None = None
) -> Question:
    """A question with rival answers: values of the setting `name`, each with its condition."""
    remedy = (f"If {when}, give {setting(name, value)}." for value, when in options.items())
    return Question(cause, " ".join(remedy), name, tuple(options), column)


def only_some_rows(column: Profile, cause: str, values: list[str]) -> Question:
    choices = tuple(f"{column.label}={value}" for value in values)
    remedy = f"Keep the rows to count, as with {setting('where', choices[0])}."
    return Question(cause, remedy, "where", choices, column.label)
