"""Any cell that holds a date, a clock time or both, as its day, clock and offset."""

import re
from functools import lru_cache

import polars as pl

from aerostrata.ingest.lexicon.lookup import FILLER, means, pattern
from aerostrata.ingest.lexicon.meanings import ZONE_LETTERS, has_happened
from aerostrata.ingest.values.dates import (
    FIRST_DAY,
    FULL_YEARS,
    LAST_DAY,
    is_date,
    month_number,
    read_days,
    year_first,
)
from aerostrata.ingest.values.numbers import numbers, whole_minutes
from aerostrata.ingest.values.series import distinct, only
from aerostrata.ingest.values.words import each, tidy

DAY = 1440
_Head = tuple[str, int | None, int | None, int | None, int | None]
_PARTS = ("day", "clock", "offset")
_TAIL = ("minute", "half", "offset")
_GLANCE = 50
_DAWN = 6
_EXCEL_EPOCH_DAY = -25569
# A spreadsheet's time cell has this date.
_EXCEL_ZERO = re.compile(r"1899-12-3[01]|1900-01-00|1904-01-01")
_EXCEL_NEXT_DAY = "1900-01-01"
# Words before a clock or after it, as in "Landed 9:05" and "09:05 (departed)".
_WORDS_BEFORE = re.compile(r"\D{2,}(?=\d\d?[:h.]?(\d\d)?(\D|$))")
_WORDS_AFTER = re.compile(r"\s*\(?[^\W\d]{4,}\)?$")
# Forms that are rewritten as a date, if they have one, and then a clock.
_FORMS = (
    # "At gate 00:20 (14/05/2024)": the flight's plan dates it, in whichever order that is written.
    (r"^([^\W\d].*:\d\d) \(\d+[/.-]\d+[/.-]\d+\)$", r"\1"),
    (r"^(\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?),? +(\d+[ ./-]\w+[ ./-]\d+)$", r"\2 \1"),
    # A bin, such as "13.06.2024 08:00 - 09:00", goes by its start.
    (r"^(\S+ \d\d?:(?:[03]0|[14]5))(?: - | ?– ?)(?:\S+ )?\d\d?:(?:[03]0|[14][45]|[25]9)$", r"\1"),
    # Java and C, JavaScript, SAS, Oracle and pandas.
    (r"^(\w{3} \w{3} +\d\d?) (\d\d:\d\d:\d\d(?: \w+)?) (\d{4})$", r"\1 \3 \2"),
    (r"^(.*:\d\d GMT[+-]\d{4}) \(.*\)$", r"\1"),
    (r"^(\d\d[A-Za-z]{3}\d{2,4}):(\d\d?:.*)$", r"\1 \2"),
    (r"^(\d\d-\w+-\d{2,4} \d\d)\.(\d\d)\.(\d\d.*)$", r"\1:\2:\3"),
    (r"^0 days (\d\d:.*)$", r"\1"),
)
_DOTTED = re.compile(r"^(\d\d?)\.(\d\d?)\.(\d\d)$")
_ANY_FORM = "|".join(form for form, _ in _FORMS)
_NUMBER = r"""^[\s'="]*(\d{1,3}(\s\d{3})+|[\d.,]+([eE][+-]?\d+)?)[\s"]*$"""
# As Unix times, these would be after 2030. They are 2024051308 for an hour, or 2405130830.
TEN_DIGITS = (1.9e9, 4e9)
_MONTH_AND_DAY = r"(?:0[1-9]|1[0-2])[0-3]\d"
_TEN_DIGIT_FORMS = {
    rf"^((?:19|20)\d\d{_MONTH_AND_DAY})([0-2]\d)$": "$1 $2:00",
    rf"^(\d\d{_MONTH_AND_DAY})([0-2]\d)([0-5]\d)$": "20$1 $2:$3",
}
_AM, _PM, _UNITS = (pattern("clock", concept) for concept in ("am", "pm", FILLER))
_HOUR = re.compile(rf"(.*?)[\st_,]*((?![a-z])(?:{_AM}|{_PM}))?\s*(?<![0-9])([0-9]{{1,2}})")
_REST = re.compile(
    r"(?P<minute>[0-9]{2})(?:[:.分](?P<second>[0-9]{2}(?:[.,][0-9]+)?))?[分秒时点]?"
    rf"\s*(?:(?P<half>{_AM}|{_PM})\.?)?\s*(?P<utc>{pattern('clock', 'utc')})?"
    r"\s*(?:(?P<sign>[+-])(?P<hours>[0-9]{1,2}):?(?P<minutes>[0-9]{2})?)?"
    rf"\s*(?:{ZONE_LETTERS})?\s*(?:{_UNITS}|\((?:\+[12]|-1)\)|\[\w+/[\w/]+\]|\(?(?:{_UNITS})?\)|\*)?"
)
# Clocks with no colon, which are given one: 8h30, 8时30分, 2020-01-01 0830, 14.03.2023 8.30, 8 pm.
_COLONS = (
    (r"^([0-9]{1,2}|.*[\s日][0-9]{1,2})[hH.时時点]([0-9]{2}([^0-9./-].*|[.][0-9]{2}|))$", r"\1:\2"),
    (r"^(.*[0-9]{2}[./-]?\w+[./-]?[0-9]{2}[\sT]+|)([0-9]{2})([0-9]{2})([zZlL]?)$", r"\1\2:\3\4"),
    (r"^([0-9]{8}[\sT][0-9]{2})([0-9]{2})([0-9]{2}[zZ]?)$", r"\1:\2:\3"),
    (r"^((.*\s)?[0-9]{1,2})\s*([aApP][mM]|时|点)$", r"\1:00\3"),
)


def stamps(cells: pl.Series, order: str | None, *, dates: bool = False) -> pl.DataFrame:
    """Columns `day` (since 1970), `clock` (minutes) and `offset` (minutes east of UTC).

    Each is null where the cell does not give it. A clock may be on the next day, as 2430 is, or
    on the day before, as 23:40(-1) is.
    `dates` says that a short number, such as 200314, is a date and not a time.
    """
    if cells.dtype.is_temporal():
        return _typed(cells)
    if cells.dtype.is_numeric():
        return _numeric(cells, order, dates=dates)
    cells = cells.cast(pl.String)
    if not dates and not cells.head(_GLANCE).str.contains(r"^\d\d?:\d\d$").any():
        return _text(cells, order, dates=False)
    # Dates alone, and clocks alone, have few distinct values.
    values, position = distinct(cells)
    return _text(pl.Series(values, dtype=pl.String), order, dates=dates)[position]


def _text(cells: pl.Series, order: str | None, *, dates: bool) -> pl.DataFrame:
    numeric_looking = cells.str.contains(_NUMBER)
    if not numeric_looking.any():
        return _written(cells, order)
    (number,) = numbers([only(numeric_looking, cells)])
    if number.null_count() == cells.null_count():
        return _numeric(number, order, dates=dates)
    if number.null_count() == len(number):
        return _written(cells, order)
    numeric = _numeric(number, order, dates=dates)
    written = _written(only(number.is_null(), cells), order)
    return pl.DataFrame([numeric[part].fill_null(written[part]) for part in _PARTS])


def days_from_parts(year: pl.Series, month: pl.Series, day: pl.Series | None = None) -> pl.Series:
    """Days since 1970 from three columns. With no day, the first of each month."""
    month = (
        whole_minutes(month) if month.dtype.is_numeric() else each(month, month_number, pl.Int32)
    )
    year = whole_minutes(year)
    if (year < 100).any():
        year = year.replace(FULL_YEARS)
    digits = year * 10_000 + month * 100 + (1 if day is None else whole_minutes(day))
    return each(digits, year_first, pl.Int32)


def as_clocks(minutes: pl.Series) -> pl.Series:
    """Minutes since midnight as cells that `stamps` reads back."""
    return (minutes.cast(pl.Int64) * 60_000).cast(pl.Duration("ms"))


def date_texts(cells: pl.Series) -> set[str]:
    """The distinct dates in a column as they are written, without their times."""
    if cells.dtype.is_temporal():
        return set()
    head, _ = _halves(cells.unique(maintain_order=True).cast(pl.String))
    return {_head(text)[0] for text in head.unique().drop_nulls()}


@lru_cache(maxsize=1 << 14)
def date_and_clock(cell: str) -> tuple[bool, int | None]:
    """Whether one written cell has a date, and the minute of its clock if it has one."""
    if _is_dotted_date(cell):
        return True, None
    if re.match(_ANY_FORM, cell):
        for form, plain in _FORMS:
            cell = re.sub(form, plain, cell)
    start, colon, rest = cell.partition(":")
    written, hour, minute, half, _ = _head(start + colon)
    minute, half, _ = _tail(rest) if colon else (minute, half, None)
    dated = is_date(written)
    if hour is None or minute is None:
        return dated and hour is None, None
    clock = (hour if half is None else hour % 12 + half) * 60 + minute
    return dated, clock if dated or written in ("", _EXCEL_NEXT_DAY) else None


def _frame(cells: pl.Series, **parts: pl.Expr) -> pl.DataFrame:
    known = cells.to_frame("cell").select(**parts).cast(pl.Int32, strict=False)
    nothing = known.to_series().clear(len(cells))
    return pl.DataFrame({part: known.get_column(part, default=nothing) for part in _PARTS})


def _plausible(day: pl.Expr) -> pl.Expr:
    return pl.when(day.is_between(FIRST_DAY, LAST_DAY)).then(day)


def _typed(cells: pl.Series) -> pl.DataFrame:
    cell = pl.col("cell")
    if cells.dtype == pl.Date:
        return _frame(cells, day=_plausible(cell.cast(pl.Int32)))
    if cells.dtype == pl.Duration:
        return _frame(cells, clock=cell.dt.total_minutes())
    if cells.dtype == pl.Time:
        return _frame(cells, clock=cell.to_physical() // 60_000_000_000)
    minute = (cell.dt.replace_time_zone(None).dt.epoch("ms") + 500) // 60_000
    offset = minute - (cell.dt.epoch("ms") + 500) // 60_000
    zoned = {"offset": offset} if getattr(cells.dtype, "time_zone", None) else {}
    return _frame(cells, day=_plausible(minute // DAY), clock=minute % DAY, **zoned)


def _numeric(cells: pl.Series, order: str | None, *, dates: bool) -> pl.DataFrame:
    """The size of the column's usual number tells what they are.

    From the smallest: clocks as 830 or a part of a day, clocks as 83000, a spreadsheet's serial
    dates, dates as 20240513, times as 202405130830 or 2405130830, and Unix times in any unit.
    """
    cell = pl.col("cell")
    integers = cells.cast(pl.Int64, strict=False) if cells.dtype.is_float() else cells
    whole = not cells.dtype.is_float() or (cells == integers).all()
    largest = float(cells.max() or 0)  # type: ignore[arg-type]
    usual = largest if largest < 10_000 else float(cells.filter(cells > 0).median())  # type: ignore[arg-type]
    if usual < 10_000:
        if whole:
            return _frame(integers.cast(pl.Int32, strict=False), clock=_hhmm(cell))
        return _frame(cells, clock=_fractional_clock(cells))
    if whole and usual < 240_000 and not dates:
        return _frame(integers, clock=_hhmm(cell // 100))
    if usual < 80_000:
        minute = _days_as_minutes(cell)
        day = _plausible(pl.when(cell > 10_000).then(minute // DAY + _EXCEL_EPOCH_DAY))
        return _frame(cells, day=day, **({} if whole else {"clock": minute % DAY}))
    if usual < 1e8:
        return _written(integers.cast(pl.String), order)
    if TEN_DIGITS[0] < usual < TEN_DIGITS[1]:
        for form, full in _TEN_DIGIT_FORMS.items():
            if (text := integers.cast(pl.String).replace("0", None)).str.contains(form).all():
                return _written(text.str.replace(form, full), order)
    if 1.93e11 < usual < 2.1e11 or 1.93e13 < usual < 2.1e13:
        text = integers.cast(pl.String).str.replace(r"^(\d{8})(\d\d)(\d\d).*", "$1 $2:$3")
        return _written(text, order)
    per_second = next((unit for unit in (1, 10**3, 10**6) if usual < 1e10 * unit), 10**9)
    minute = pl.when(cell > 0).then(cell // (60 * per_second))
    day = _plausible(minute // DAY)
    return _frame(integers, day=day, clock=minute % DAY, offset=minute * 0)


def _fractional_clock(cells: pl.Series) -> pl.Expr:
    """Parts of a day, 8.30 or 830.5, whatever a few totals or slips among them look like."""
    cell, late = pl.col("cell"), cells.quantile(0.9, "higher") or 0
    if late <= 1:
        # One or two larger numbers are totals.
        digits = (cell >= 100) & (cell % 1 == 0)
        typed = pl.when(digits, digits.sum() > 2).then(_hhmm(cell))
        return pl.when(cell < 2).then(_days_as_minutes(cell)).otherwise(typed)
    if late < 25:
        return _hhmm((cell * 100).round())
    # A spreadsheet may have 1205 in some cells, and in others a time that has lost its format.
    in_digits = _hhmm(cell.cast(pl.Int32, strict=False))
    return pl.when(cell.is_between(0, 1, "none")).then(_days_as_minutes(cell)).otherwise(in_digits)


def _days_as_minutes(cell: pl.Expr) -> pl.Expr:
    return (cell.cast(pl.Float64) * 86_400).round() // 60


def _hhmm(cell: pl.Expr) -> pl.Expr:
    """830 as 510 minutes: each hour counts 100 in the number, which is 40 too many."""
    return pl.when(cell.is_between(0, 4759) & (cell % 100 < 60)).then(cell - cell // 100 * 40)


def _halves(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Split after the first colon. Either half has few distinct values, even in a large file."""
    # Only some rows of a board have a status with a date.
    glance = [
        *cells.drop_nulls().head(_GLANCE),
        *cells.filter(cells.str.ends_with(")")).head(_GLANCE),
    ]
    if (dotted := [*filter(_DOTTED.match, glance)]) and all(map(_is_dotted_date, dotted)):
        cells = cells.str.replace(_DOTTED.pattern, "$1-$2-$3")
    written = [text for text in glance if re.match(_ANY_FORM, text)]
    for form, plain in _FORMS:
        if any(re.match(form, text) for text in written):
            cells = cells.str.replace(form, re.sub(r"\\(\d)", r"${\1}", plain))
    halves = cells.str.split_exact(":", 1, inclusive=True).struct.unnest().to_series()
    return halves, cells.str.splitn(":", 2).struct.unnest().to_series(1)


def _is_dotted_date(text: str) -> bool:
    """13.05.24 may be a clock too, but then its column has such as 13.45.24 or 13.05.00."""
    parts = _DOTTED.match(text)
    return bool(parts and 0 < int(parts[1]) <= 31 and 0 < int(parts[2]) <= 12 and parts[3] != "00")


def _without_excel_day(heads: list[_Head]) -> list[_Head]:
    """A spreadsheet writes 24:30 on 1 January 1900, but pandas writes every clock on that day."""
    clocks = [(written, hour) for written, hour, *_ in heads if hour is not None]
    by_pandas = all(written for written, _ in clocks) and any(hour > _DAWN for _, hour in clocks)
    later = 0 if by_pandas else 24
    return [
        ("", head[1] + later, *head[2:])
        if head[0] == _EXCEL_NEXT_DAY and head[1] is not None
        else head
        for head in heads
    ]


def _written(cells: pl.Series, order: str | None) -> pl.DataFrame:
    head, tail = _halves(cells)
    texts, head_of = distinct(head)
    heads = [_head(text) for text in texts]
    days = read_days({head[0] for head in heads if head[0]}, order)
    if _EXCEL_NEXT_DAY in days and not any(days.values()):
        # Among real dates, the same day is a database's blank.
        heads = _without_excel_day(heads)
    # A clock under a date that cannot be read must not pass for a bare clock.
    rows = [
        (days.get(written), *(clock if not written or days[written] is not None else [None] * 4))
        for written, *clock in heads
    ]
    parts = pl.DataFrame(rows, dict.fromkeys(["day", "hour", *_TAIL], pl.Int32), orient="row")
    if tail.count():
        parts = parts[head_of]
        if tail.str.len_bytes().max() > len("00:00+00:00"):  # type: ignore[operator]
            # Digits past a tenth of a second only make the tails distinct.
            tail = tail.str.replace(r"([.,][0-9])[0-9]+", "$1")
        tails, tail_of = distinct(tail)
        right = pl.DataFrame(map(_tail, tails), dict.fromkeys(_TAIL, pl.Int32), orient="row")
        if _are_ends_of_ranges(right["offset"]):
            right = right.with_columns(offset=pl.lit(None, pl.Int32))
        parts = parts.with_columns(
            parts[name].fill_null(right[name].gather(tail_of)) for name in _TAIL
        )
    hour = (pl.col("hour") % 12 + pl.col("half")).fill_null(pl.col("hour"))
    # A mark such as +1 is in the minute, and adds nothing to a time that has its own date.
    minute = pl.when(pl.col("day").is_null()).then("minute").otherwise(pl.col("minute") % DAY)
    clock = hour * 60 + minute
    day = pl.when(clock.is_not_null() | pl.col("hour").is_null()).then("day")
    found = parts.select(day.alias("day"), clock.alias("clock"), "offset")
    return found if tail.count() else found[head_of]


def _are_ends_of_ranges(offsets: pl.Series) -> bool:
    """06:00-07:00 looks like a time with an offset, but no zone is at -06:59 or -13:00.

    One such offset may be a slip, so it takes two different ones.
    """
    found = set(offsets.drop_nulls().unique())
    impossible = [offset for offset in found if offset < -12 * 60 or offset % 15]
    return len(impossible) > 1 and max(found) <= 0


@lru_cache(maxsize=1 << 17)
def _head(cell: str) -> _Head:
    """The date as written and the hour; then the tail, for a clock that has no colon of its own."""
    text = tidy(cell).lstrip('="#')
    # "Landed 9:05" is a time, and "Estimated 9:05" is not yet one.
    if (words := _WORDS_BEFORE.match(text)) and has_happened(words[0]):
        text = text[words.end() :]
    if ":" not in text:
        for colonless, replacement in _COLONS:
            text = re.sub(colonless, replacement, text)
    text, colon, rest = text.partition(":")
    parts = _HOUR.fullmatch(text.lower()) if colon else None
    if not parts or int(parts[3]) >= 48:
        return text + colon, None, None, None, None
    hour = int(parts[3])
    if parts[2]:
        hour = hour % 12 + hours_added(parts[2])
    return "" if _EXCEL_ZERO.fullmatch(parts[1]) else parts[1], hour, *_tail(rest)


@lru_cache(maxsize=1 << 16)
def _tail(text: str) -> tuple[int | None, int | None, int | None]:
    """The minute, the hours that AM or PM adds, and the offset."""
    text = text.strip(" \"'").lower()
    if (words := _WORDS_AFTER.search(text)) and has_happened(words[0]):
        text = text[: words.start()]
    parts = _REST.fullmatch(text)
    if not parts or int(parts["minute"]) > 59:
        return None, None, None
    # A spreadsheet holds 09:00 as 08:59:59.999.
    minute = int(parts["minute"]) + ((parts["second"] or "")[:4] in ("59.9", "59,9"))
    # A board marks the times of the day before its own, and of the day after.
    minute -= DAY if text.endswith("(-1)") else 0
    minute += DAY if re.search(r"\d ?\(?\+1\)?$", text) else 0
    offset = 0 if parts["utc"] else None
    # One digit after a plus sign, with no UTC before it, means the next day, as in 06:40+1.
    if parts["sign"] and (parts["utc"] or len(parts["hours"]) == 2 or parts["minutes"]):
        minutes = int(parts["hours"]) * 60 + int(parts["minutes"] or 0)
        offset = -minutes if parts["sign"] == "-" else minutes
    return minute, hours_added(parts["half"]) if parts["half"] else None, offset


def hours_added(half: str) -> int:
    """What a word for AM or PM adds to an hour from 0 to 11."""
    return 12 if means(half, "clock", "pm") else 0
