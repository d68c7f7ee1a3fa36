"""Cells as numbers, whichever mark they use for decimals and thousands."""

from collections.abc import Sequence

import polars as pl

from aerostrata.ingest.lexicon.lookup import pattern
from aerostrata.ingest.values.series import distinct, only

_SPACING = r"[\s'’\"=]"
_HOURS_AND_MINUTES = r"([0-9]{1,2}) ?(?::|[hH]\D*)([0-9]{1,2})?"
_MINUTES = r"([0-9]+) ?(?i:m|min[a-z]*\.?|分钟?|')"
_REMARK = rf"(?i: (?:{pattern('clock', 'early', 'late')}))?(?: \(.*\))?$"
# 2:15, -0:05, 2h15, 2 hrs 15 mins, PT2H15M, 12 min late, or a spreadsheet's time.
DURATION = rf"^(?:1899-12-3[01] |PT|[-−+] ?)?(?:{_HOURS_AND_MINUTES}|{_MINUTES}{_REMARK})"
_EARLY = rf"(?i)^[-−]|\b({pattern('clock', 'early')})$"
ON_TIME = rf"(?i)^({pattern('clock', 'on time')})$"


def numbers(columns: Sequence[pl.Series]) -> list[pl.Series]:
    """Columns of one table as Float64, with null for what is not a finite number.

    Counts are whole as a rule, so `1,234` and `1.234` are both 1234, unless other cells show that
    their mark is the decimal one.
    """
    plain = [cells.cast(pl.Float64, strict=False) for cells in columns]
    odd = [
        n
        for n, cells in enumerate(columns)
        if cells.dtype == pl.String
        and (
            plain[n].null_count() > cells.null_count()
            or cells.str.contains(".", literal=True).any()
        )
    ]
    if odd:
        written = {n: _spellings(columns[n]) for n in odd}
        every = pl.concat(spellings for spellings, _ in written.values())
        thousands = [mark for mark in ",." if _groups_thousands(every, mark)]
        for n, (spellings, position) in written.items():
            digits = spellings.str.replace_many(thousands, [""]) if thousands else spellings
            values = digits.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
            plain[n] = values.gather(position).rename(columns[n].name)
    return [only(cells.is_finite(), cells) for cells in plain]


def _spellings(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The distinct values without their spacing, and for each cell the position of its own."""
    values, position = distinct(cells)
    text = pl.Series(values, dtype=pl.String).str.normalize("NFKC")
    return text.str.replace_all(_SPACING, "").str.replace("−", "-"), position


def _groups_thousands(spellings: pl.Series, mark: str) -> bool:
    numeric = spellings.filter(spellings.str.contains(r"^-?[\d.,]+([eE][+-]?\d+)?$"))
    marked = numeric.filter(numeric.str.contains(mark, literal=True))
    other = "," if mark == "." else "."
    grouped = marked.str.contains(rf"^-?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([{other}]\d+)?$")
    three_decimals = len(marked) == len(numeric) and marked.str.ends_with(f"{mark}000").all()
    return grouped.all() and not three_decimals


def whole_minutes(cells: pl.Series) -> pl.Series:
    """A duration or a delay in minutes, as Int32. One of over three weeks is no duration."""
    if cells.dtype == pl.Duration:
        cells = cells.dt.total_minutes()
    elif not cells.dtype.is_numeric():
        plain = cells.cast(pl.Float32, strict=False)
        if plain.null_count() > cells.null_count():
            # Accounts write -5 as (5) or as 5-.
            text = cells.cast(pl.String).str.replace(r"^\(([0-9:]+)\)$|^([0-9:]+)-$", "-${1}${2}")
            text = text.str.replace(ON_TIME, "0")
            parts = text.str.extract_groups(DURATION).struct
            hours, minutes, alone = (parts[n].cast(pl.Float64) for n in range(3))
            length = (hours * 60 + minutes.fill_null(0)).fill_null(alone)
            # A spreadsheet may show four minutes early as 23:56.
            length = (length - 24 * 60).zip_with(text.str.contains(r"(^| )23:"), length)
            signed = (-length).zip_with(text.str.contains(_EARLY), length)
            plain = numbers([text])[0].fill_null(signed)
        cells = plain
    return cells.cast(pl.Int16, strict=False).cast(pl.Int32)
