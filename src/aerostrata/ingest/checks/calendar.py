"""Dates that a spreadsheet has changed, or that a note qualifies."""

import re
from collections.abc import Iterator

import polars as pl

from aerostrata.core.settings import setting
from aerostrata.ingest.checks.trial import Trial
from aerostrata.ingest.grid.labels import DATE_WITHIN
from aerostrata.ingest.lexicon.lookup import tokens
from aerostrata.ingest.mapping import fields as f
from aerostrata.ingest.mapping.table import Question
from aerostrata.ingest.reading.reading import about_column, about_unread
from aerostrata.ingest.values.dates import month_number
from aerostrata.ingest.values.weekdays import day_named

_MONTHS = 12
_FOOTNOTE = re.compile(r"([*†‡¹²³]+|\([a-z1-9]\))([^*†‡¹²³(]+)")
_INTO_THE_ROW = "Put that in the row's period or weekdays."


def half_swapped(reading: Trial) -> Iterator[Question]:
    """A spreadsheet that expects the other order swaps the days up to 12, and not the others."""
    for column in reading.of(*reading.inferred("date")):
        dates = reading.stamps("date")["day"].cast(pl.Date)
        typed = column.cells.cast(pl.String).str.contains(r"^\d{4}-").fill_null(False)
        taken, left = dates.filter(typed).drop_nulls(), dates.filter(~typed).drop_nulls()
        if left.is_empty() or taken.is_empty() or not (left.dt.day() > _MONTHS).all():
            continue
        months = left.dt.month().implode()
        if taken.dt.day().is_in(months).all() and not taken.dt.month().is_in(months).all():
            own = f'"{column.label}"'
            parts = (f"substr({own}, {start}, {n})" for start, n in ((1, 4), (9, 2), (6, 2)))
            swapped = f"concat_ws('-', {', '.join(parts)})"
            mended = f"date=case when {own} like '____-%' then {swapped} else {own} end"
            cause = (
                f"{column.quoted()} seems to have day and month swapped wherever both are up to 12."
            )
            question = about_column(column, cause, ("its dates are right", "date"))
            yield question.preferring(f"If so, give {setting('derive', mended)}.")


def stale_dates(reading: Trial) -> Iterator[Question]:
    """A time that was copied from another day's row keeps that day, though its cell shows none."""
    names = [name for name in reading.inferred(*f.TIMES) if reading.stamps(name)["day"].count()]
    if reading.kind != "flights" or not names or not reading.has("date"):
        return
    stated, within = (reading.stamps(name)["day"] for name in ("date", names[0]))
    if within.n_unique() < stated.n_unique() and ((stated - within).abs() > 1).sum() * 2 > len(
        stated
    ):
        date, time = reading.of("date", names[0])
        cut = (f'{name}=substr("{reading.fields[name].label}", 12, 5)' for name in names)
        clocks = " ".join(setting("derive", text) for text in cut)
        cause = f"the times in {time.quoted()} have other dates than {date.quoted()}."
        question = about_column(date, cause, ("the times' own dates are right", f.IGNORE))
        yield question.offering(f"Else give the clocks alone, with {clocks}.")


def exceptions(reading: Trial) -> Iterator[Question]:
    """A timetable's remarks or footnotes may limit a flight, as "from 15 Jun" and "not Sat" do."""
    if reading.kind != "flights" or not reading.has("weekdays", "monday"):
        return
    for column in (*reading.unread(), *reading.of(*reading.inferred("remarks"))):
        notes = column.values if column.concepts & {"remark", "note"} else []
        if limit := next(filter(_names_a_day, notes), None):
            cause = f"{column.quoted(limit)} seems to limit the days on which a flight operates."
            yield about_unread(column, f"{cause} {_INTO_THE_ROW}")
    yield from _footnotes(reading)


def _footnotes(reading: Trial) -> Iterator[Question]:
    for mark, note in _FOOTNOTE.findall(reading.title):
        marked = (c for c in reading.columns if any(mark in value for value in c.values))
        if _names_a_day(note) and (column := next(marked, None)):
            name = next((n for n, own in reading.fields.items() if own is column), f.IGNORE)
            cause = f"the footnote {mark + note.rstrip()!r} seems to limit some flights' days."
            if not (reading.confirmed(name) or column in reading.among(reading.given.ignored)):
                yield about_column(column, f"{cause} {_INTO_THE_ROW}", ("it does not", name))


def _names_a_day(note: str) -> bool:
    words = [token.text for token in tokens(note, "label") if len(token.text) > 2]
    dated = re.search(r"\d", note) and any(month_number(w) for w in words if not w.isdigit())
    in_figures = DATE_WITHIN.search(note) or re.search(r"\b\d\d?/\d\d?\b", note)
    return bool(dated or in_figures or any(map(day_named, words)))
