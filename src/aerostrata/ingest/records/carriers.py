"""Who flies a row: its carrier, its number, and what marks it as a codeshare."""

import re

import polars as pl

from aerostrata.ingest.lexicon.lookup import concepts, means, pattern
from aerostrata.ingest.lexicon.meanings import word_in, yes_or_no
from aerostrata.ingest.records.cells import Cells
from aerostrata.ingest.values import words
from aerostrata.ingest.values.series import categories, decoded, distinct, either, only
from aerostrata.ingest.values.words import digest, each, flight_parts, tidy

ANY_OPERATOR = ""
_REGISTRATION = re.compile(r"(?!(.)\1+$|TB[ACDN]|UNK)(?=.*[-\d]|.{5}$)[-A-Z\d]{4,8}")


def carrier_and_flight(cells: Cells) -> dict[str, pl.Series]:
    """`carrier` and any `marketing_carrier` as Enums, and `flight` as a number.

    That number stands for the flight, or else for the aircraft.
    """
    airlines = [_airlines(cells, "carrier")] if "carrier" in cells else []
    flight = cells.nothing.cast(pl.UInt32)
    if "flight" in cells and cells["flight"].dtype.is_numeric():
        flight = cells["flight"].cast(pl.UInt32, strict=False).replace(0, None)
    elif "flight" in cells:
        values, position = distinct(cells["flight"])
        parts = [flight_parts(tidy(value)) for value in values]
        digests = pl.Series([digest(number) for _, number in parts], dtype=pl.UInt32)
        flight = digests.gather(position)
        # Many aircraft share a call sign such as VFR.
        lettered = pl.Series([(number or "").isalpha() for _, number in parts], dtype=pl.Boolean)
        if lettered.any():
            flight = either(only(lettered.gather(position), airframe(cells)), flight)
        # The code in a flight's number is of more use than its airline's name.
        long = [len(name or "") > 3 for names, _ in airlines for name in names]
        named = sum(long) * 2 > len(long)
        airlines.insert(0 if named else 1, ([prefix for prefix, _ in parts], position))
    if flight.has_nulls() and cells.plan.timed:
        flight = either(flight, airframe(cells))
    if sold := "marketing_carrier" in cells:
        airlines.append(_airlines(cells, "marketing_carrier"))
    every = pl.Enum(sorted({name for names, _ in airlines for name in names if name}))
    carriers = [decoded(names, every, position) for names, position in airlines]
    carrier = either(*carriers) if carriers else decoded([], every, cells.nothing)
    seller = {"marketing_carrier": carriers[-1]} if sold else {}
    return {"carrier": carrier, "flight": flight, **seller}


def with_carrier_codes(rows: pl.DataFrame, codes: pl.Enum) -> pl.DataFrame:
    """The rows with their airlines in another Enum, which has all of their codes."""
    columns = (rows[name] for name in ("carrier", "marketing_carrier") if name in rows)
    return rows.with_columns(decoded(categories(c), codes, c.to_physical()) for c in columns)


def _airlines(cells: Cells, field: str) -> tuple[list[str | None], pl.Series]:
    values, position = distinct(cells[field])
    codes = (words.name(tidy(value).removesuffix(".")) for value in values)
    return [None if c == cells.plan.layout.unknown_carrier else c for c in codes], position


def airframe(cells: Cells) -> pl.Series:
    """A number that stands for the aircraft."""
    names = (cells[field] for field in ("transponder", "registration") if field in cells)
    numbers = (each(column, lambda text: digest(words.name(text)), pl.UInt32) for column in names)
    return either(cells.nothing.cast(pl.UInt32), *numbers)


def registered(cells: Cells) -> dict[str, pl.Series]:
    """`registered`, a number for each registration that is no placeholder, if the table has any."""

    def number(text: str) -> int | None:
        return digest(name) if _REGISTRATION.fullmatch(name := words.name(text) or "") else None

    if "registration" not in cells:
        return {}
    return {"registered": each(cells["registration"], number, pl.UInt32)}


def codeshares(cells: Cells, carrier: pl.Series) -> dict[str, pl.Series]:
    """`name`, as LH400, and `operator`: the start of the name of the row that really flies.

    `operator` is null for a row that is not marked, and ANY_OPERATOR for a mere flag.
    """
    if "codeshare" in cells:
        operator = each(cells["codeshare"], _operator, pl.String)
    elif "marketing_carrier" in cells and cells.plan.layout.is_inferred:
        # A publisher lists an aircraft once, but another table may list it under each seller.
        operator = carrier.cast(pl.String)
        carrier = each(cells["marketing_carrier"], words.name, pl.String).fill_null(operator)
    else:
        return {}
    prefix = own = carrier.cast(pl.String).fill_null("")
    if "flight" in cells:
        name = each(cells["flight"], _flight_name, pl.String).fill_null("")
        own = (prefix + name).zip_with(name.str.contains(r"^\d*$"), name)
    itself = (operator != ANY_OPERATOR) & ((own == operator) | (prefix == operator))
    return {"name": own, "operator": only(~itself, operator)}


def marks_operator(cells: pl.Series) -> pl.Series:
    """Which cells of a column of codeshares point to another row. An airline's name does not."""
    named = each(cells, _operator, pl.String).str.contains(r"^\D{4,}$")
    return ~named.fill_null(True)


def _flight_name(text: str) -> str | None:
    return "".join(filter(None, flight_parts(text))) or None


def _operator(text: str) -> str | None:
    answer = yes_or_no(word_in(text))
    if answer == "no" or means(text, "cell", "operating"):
        return None
    if answer == "yes" or (
        text.replace(" ", "").replace("-", "").isalpha() and "marketing" in concepts(text, "cell")
    ):
        return ANY_OPERATOR
    named = re.sub(rf"(?i)^({pattern('cell', 'operated by')}) ", "", text)
    return _flight_name(re.split(r"[,;/|、，]|(?<=\d\d) ", named)[0])
