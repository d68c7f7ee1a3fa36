"""A table's mapping while it is being worked out."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import polars as pl

from aerostrata.core.settings import setting
from aerostrata.ingest.layouts.layout import Layout
from aerostrata.ingest.mapping.direction import Direction
from aerostrata.ingest.mapping.infer.sample import ROWS, SampledColumn
from aerostrata.ingest.mapping.layouts import names
from aerostrata.ingest.mapping.options import Options
from aerostrata.ingest.mapping.table import Question
from aerostrata.ingest.mapping.vocabulary.words import meanings
from aerostrata.ingest.values.series import either, only
from aerostrata.ingest.values.stamps import DAY, days_from_parts, stamps
from aerostrata.ingest.values.words import airport_code, each, squeeze
from aerostrata.reference.airports import Places

Fields = dict[str, SampledColumn]


@dataclass
class Draft:
    """Each step of inference adds to it.

    Attributes:
        title, footer: The text above the header, and that below the rows.
        named: The fields that the user or the sheet's form has named. They are not inferred.
        day: The date of all rows, in days since 1970, where no column has it.
        words: For each field that holds words, what each means.
        zones: For each field that holds times, the clock of those with no offset.
    """

    name: str
    title: str
    columns: list[SampledColumn]
    given: Options
    places: Places
    layout: Layout
    footer: str = ""
    named: Fields = field(default_factory=dict)
    fields: Fields = field(default_factory=dict)
    order: str | None = None
    day: int | None = None
    words: dict[str, dict[str, str]] = field(default_factory=dict)
    direction: Direction = field(default_factory=Direction)
    zones: dict[str, str] = field(default_factory=dict)
    _stamps: dict[tuple[int, bool], pl.DataFrame] = field(default_factory=dict)

    @property
    def complete(self) -> bool:
        """Whether the sample has every row."""
        return len(self.columns[0].cells) < ROWS // 2

    @property
    def own(self) -> bool:
        """Whether it is a user's own table, for which no publisher vouches."""
        return not self.layout.marks

    def confirmed(self, *fields: str) -> bool:
        """Whether the user has named one of these fields, which overrules a doubt about it."""
        said = self.among(self.given.columns.values())
        return any(self.fields.get(field) in said for field in fields)

    def find(self, header: str) -> SampledColumn | None:
        exact = (c for c in self.columns if c.label == header)
        alike = (c for c in self.columns if squeeze(c.label) == squeeze(header) != "")
        return next(exact, None) or next(alike, None)

    def among(self, headers: Iterable[str]) -> list[SampledColumn]:
        return [column for column in map(self.find, headers) if column]

    def unread(self) -> list[SampledColumn]:
        """The filled columns that are neither fields nor known by the user not to matter."""
        known = [*self.fields.values(), *self.among([*self.given.ignored, *self.given.where])]
        return [column for column in self.columns if column not in known and column.examples]

    def free(self, fields: Fields) -> list[SampledColumn]:
        """The columns that may still be given a meaning."""
        taken = [*fields.values(), *self.among([*self.given.ignored, *self.given.unread])]
        return [column for column in self.columns if column not in taken]

    def has(self, *fields: str) -> list[str]:
        return [name for name in fields if name in self.fields]

    def stamps(self, source: str | SampledColumn) -> pl.DataFrame:
        """The day, clock and offset of a field or a column."""
        column = self.fields[source] if isinstance(source, str) else source
        dates = source in names.DATES or (self.layout.kind == "counts" and not self.has("date"))
        if (key := (column.position, dates)) not in self._stamps:
            self._stamps[key] = stamps(column.cells, self.order, dates=dates)
        return self._stamps[key]

    def days(self) -> pl.Series:
        """Each row's date, in days since 1970."""
        if len(parts := self.has("year", "month", "day")) == 3 and not self.has("date"):
            return days_from_parts(*(self.fields[part].cells for part in parts))
        found = pl.repeat(self.day, len(self.columns[0].cells), dtype=pl.Int32, eager=True)
        for name in self.has(*names.DATES, *names.TIMES, "hour", "bin_end"):
            found = either(found, self.stamps(name)["day"]) if found.has_nulls() else found
        return found

    def has_offsets(self, field: str) -> bool:
        return self.stamps(field)["offset"].count() > 0

    def same_instants(self, column: SampledColumn, field: str) -> bool:
        """Whether a column has a field's times again, perhaps on another clock."""
        apart = self.stamps(column)["clock"] - self.stamps(field)["clock"]
        return apart.count() > 0 and (apart % 30 == 0).all() and (apart % DAY).n_unique() < 5

    def arrives(self) -> pl.Series:
        """Which rows arrive, by the column of directions. Null where a row does not say."""
        said = meanings(self.fields["direction"].cells, "direction", self.words["direction"])
        return only(said.is_in(["arrival", "departure"]), said == "arrival")

    def has_only_others(self, column: SampledColumn) -> bool:
        """Whether a column has several airports, and the user's own is not among them."""
        if not self.given.airport:
            return False
        codes = each(column.cells, airport_code, pl.String).drop_nulls().unique()
        own, *keys = self.places.lookup([self.given.airport, *codes])["key"]
        return len(keys) > 1 and own not in keys

    def codes(self, field: str) -> pl.Series:
        return each(self.fields[field].cells, airport_code, pl.String)


def about_column(column: SampledColumn, cause: str, *ways: tuple[str, str]) -> Question:
    """A question that naming the column settles. Each way is a condition and a field."""
    choices = [f"{field}={column.label}" for _, field in ways]
    remedy = " ".join(
        f"If {condition}, give {setting('columns', choice)}."
        for (condition, _), choice in zip(ways, choices, strict=True)
    )
    return Question(cause, remedy, "columns", tuple(choices), column.label)


NO_MATTER = ("it does not change what a row means", "ignore")
