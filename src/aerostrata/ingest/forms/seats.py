"""Whether a row that stands for many flights gives the seats of each, or of them all."""

from functools import partial

import polars as pl

from aerostrata.ingest.forms.cells import frequencies_as_flights
from aerostrata.ingest.mapping import fields as f
from aerostrata.ingest.profiles.kinds import Values
from aerostrata.ingest.profiles.profile import Profile
from aerostrata.ingest.reading.reading import Reading
from aerostrata.ingest.values.numbers import numbers
from aerostrata.ingest.values.weekdays import weekday_column
from aerostrata.ingest.values.words import each
from aerostrata.reference.aircraft import aircraft_type

# A row with more seats or passengers than this is more than one flight.
LARGEST_AIRCRAFT = 900
_SMALLEST_AIRLINER = 19
# All of a route's seats rise with its flights. Below this rank correlation, they are one flight's.
_UNRELATED = 0.3
_ENOUGH_ROWS = 6
_NEARLY_ALL = 0.9
_SUMS = {"total", "day", "weekly", "monthly", "year"}
_OF_EACH = {"departure", "flight", "aircraft", "average"}


def settle_seats(reading: Reading) -> None:
    """A route list needs the seats of all a row's flights, and a schedule those of each."""
    if not reading.inferred("seats"):
        return
    seats = reading.fields["seats"]
    if reading.kind == "routes":
        if reading.has("flights", "weekdays") and _are_of_each(reading, seats):
            reading.scaled_seats = _seats_of_all
            reading.notes.append(f"In {reading.name}, {seats.label!r} has each flight's seats.")
    elif reading.has(*f.PERIOD, "weekdays", "monday") and _are_sums(reading, seats):
        if count := _frequency(reading, seats):
            reading.scaled_seats = partial(_seats_of_each, str(count.position))
        else:
            reading.drop("seats")


def _are_of_each(reading: Reading, seats: Profile) -> bool:
    if seats.concepts & _SUMS or (seats.numbers > LARGEST_AIRCRAFT).any():
        return False
    if seats.concepts & _OF_EACH or len(reading.has("weekdays", "flight")) == 2:
        return True
    cells = reading.cells("flights", "weekdays")
    worded = reading.holds("flights", Values.FREQUENCIES)
    flights = _flights(frequencies_as_flights(cells) if worded else cells)
    for column in (column for column in reading.unread() if "seats" in column.concepts):
        is_product = (column.numbers == seats.numbers * flights).filter(flights > 1)
        if is_product.sum() > _NEARLY_ALL * len(is_product):
            return True
    rows = pl.DataFrame({"seats": seats.numbers, "flights": flights}).drop_nulls()
    rows = rows.filter(pl.col("seats") > 0)
    unrelated = pl.corr("seats", "flights", method="spearman") < _UNRELATED
    too_few = (pl.col("seats") / pl.col("flights")).quantile(1 - _NEARLY_ALL) < _SMALLEST_AIRLINER
    # A few sizes of aircraft come again and again, and sums hardly do.
    sizes = pl.n_unique("seats") * 4 < pl.len()
    return rows.height >= _ENOUGH_ROWS and bool(rows.select(unrelated & (too_few | sizes)).item())


def _are_sums(reading: Reading, seats: Profile) -> bool:
    """Whether they are of several flights. "Total seats" may only add up one aircraft's cabins."""
    if (seats.numbers > LARGEST_AIRCRAFT).sum() > (1 - _NEARLY_ALL) * reading.rows:
        return True
    if not seats.concepts & _SUMS:
        return False
    for column in reading.of("aircraft"):
        usual = each(column.cells, lambda text: getattr(aircraft_type(text), "seats", 0), pl.Int32)
        fits = (seats.numbers / usual).filter(usual > 0).is_between(0.5, 1.5)
        return fits.sum() <= _NEARLY_ALL * len(fits)
    # The sum of one row's flights is a multiple of their number.
    days = _days(reading.fields["weekdays"].cells) if reading.has("weekdays") else 1
    return (seats.numbers % days > 0).sum() <= (1 - _NEARLY_ALL) * reading.rows


def _frequency(reading: Reading, seats: Profile) -> Profile | None:
    """The column that counts the flights which these seats are of."""
    for column in (c for c in reading.unread() if "frequency" in c.concepts):
        plausible = (seats.numbers / column.numbers).fill_nan(0).le(LARGEST_AIRCRAFT).all()
        if column.holds(Values.COUNTS) and not column.concepts & _SUMS and plausible:
            return column
    return None


def _flights(cells: pl.DataFrame) -> pl.Series:
    if "flights" in cells:
        return numbers([cells["flights"]])[0]
    return _days(cells["weekdays"])


def _days(weekdays: pl.Series) -> pl.Series:
    return weekday_column(weekdays).str.len_chars()


def _seats_of_all(cells: pl.DataFrame) -> pl.DataFrame:
    return _with_seats(cells, numbers([cells["seats"]])[0] * _flights(cells))


def _seats_of_each(frequency: str, cells: pl.DataFrame) -> pl.DataFrame:
    seats, flights = numbers([cells["seats"], cells[frequency]])
    return _with_seats(cells, seats / flights)


def _with_seats(cells: pl.DataFrame, seats: pl.Series) -> pl.DataFrame:
    return cells.with_columns(seats=seats.round().cast(pl.Int64, strict=False))
