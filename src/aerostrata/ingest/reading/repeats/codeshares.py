"""Unmarked codeshares: rows that repeat another row's aircraft under a further number."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import polars as pl

from aerostrata.core.words import counted, verb
from aerostrata.ingest.lexicon.lookup import concepts
from aerostrata.ingest.lexicon.meanings import says_codeshare
from aerostrata.ingest.mapping import fields as f
from aerostrata.ingest.mapping.table import Question
from aerostrata.ingest.profiles.kinds import Values
from aerostrata.ingest.profiles.profile import Profile
from aerostrata.ingest.reading.reading import Reading, with_options
from aerostrata.ingest.reading.times import has_minutes_within, true_times
from aerostrata.ingest.records.carriers import marks_operator
from aerostrata.ingest.values.series import only
from aerostrata.ingest.values.stamps import stamps
from aerostrata.ingest.values.words import each, flight_parts
from aerostrata.reference.airlines import is_point_to_point, other_codes

# Rivals do leave for one airport in the same minute, but on under this share of a board's rows.
_BY_CHANCE = 0.04
# From this share up, nothing but codeshares explains it.
_SURELY = 0.15
# An airline that shares this part of its flights, and at least so many, flies them for a partner.
_PARTNERS_SHARE, _FEWEST_SHARED = 0.5, 5
# An airline with this share of its rows at another's minutes only sells them.
_SELLERS_SHARE = 0.8
# Most flights are planned from 06:00 to 22:00, so a trunk route's rivals often meet on a minute.
_BUSY_MINUTES, _CHANCE_MARGIN = 16 * 60, 1.5
# Whether a row of `_compared` has another airline in its group.
_SHARED = pl.col("airline").n_unique().over("group") > 1


def find_flight_numbers(reading: Reading) -> None:
    """Under no header, numbers that follow a column of airlines are those of their flights."""
    if reading.kind != "flights" or reading.has("flight", "carrier") or reading.turnarounds:
        return
    for airlines, numbers in pairwise(c for c in reading.free() if not c.concepts):
        coded = airlines.mostly(lambda text: len(text) == 2 and other_codes(text), 0.8)
        named = airlines.mostly(lambda text: concepts(text) & {"airline", "air"}, 0.5)
        many = numbers.holds(Values.COUNTS) and numbers.distinct > airlines.distinct
        if (coded or named) and many:
            reading.fields |= {"carrier": airlines, "flight": numbers}
            return


def settle_codeshares(reading: Reading) -> Iterator[Question]:
    """With no actual times to match, rows with one route and minute may still be one aircraft."""
    far = reading.has(*f.ENDS, "other", "route")
    times = reading.has(*f.TIMES)
    marked = _has_sure_marks(reading) or reading.turnarounds
    paired = true_times(reading) and reading.has(*f.SCHEDULED, "scheduled_time")
    # Where a log names no far ends, only a gate can show that two rows are one aircraft.
    gated = any("gate" in c.concepts and c.distinct > 8 and c.filled > 0.5 for c in reading.columns)
    if reading.kind != "flights" or marked or not times or (paired if far else not gated):
        return
    # Without numbers, it takes airlines and exact minutes to tell one aircraft from two.
    if not reading.has("flight") and not (
        reading.has("carrier") and has_minutes_within(reading, 15)
    ):
        return
    when = reading.has(*f.DATES, *f.PERIOD, "weekdays", "month", "day", "direction", "airport")
    # A season's row that does not operate is the operator of no other.
    state = reading.has("status") if reading.has(*f.PERIOD) else []
    key = reading.of(*far, *times, *when, *state)
    places = [c for c in reading.columns if c.concepts & {"gate", "terminal"} and c.examples]
    named = reading.has("registration", "aircraft", *f.ESTIMATES)
    signs = [*places, *(reading.fields[name] for name in named)]
    rows = reading.sample().with_columns(reading.cells("flight", "carrier"))
    by, beside = ([column.cells.name for column in group] for group in (key, signs))
    sold = _sold(by, beside, rows)
    flights = rows.n_unique(list({*by, *reading.has("flight", "carrier")}))
    surplus = int(sold.sum())
    if surplus and reading.has("flight"):
        surplus = rows.filter(sold).n_unique([*{*by}, "flight"])
    beyond_chance = _BeyondChance(
        by,
        beside,
        route=[column.cells.name for column in reading.of(*far, *when)],
        time=reading.fields[times[0]].cells.name,
        order=reading.order,
        slots=_BUSY_MINUTES // (5 if has_minutes_within(reading, 15) else 15),
        coded=all(column.holds(Values.CODES, Values.ROUTES) for column in reading.of(*far)),
    )
    if marks := reading.fields.get("codeshare"):
        if not _misses_most(marks, beyond_chance(rows), flights):
            return
        reading.set_aside.append(reading.fields.pop("codeshare"))
    # A gate or a registration that two rows share is evidence. A terminal or a type is not.
    telling = any(c.distinct > 8 for c in places) or reading.has("registration")
    common = surplus >= max(3, _BY_CHANCE * flights)
    gates = (c.cells.filter(sold) for c in places if "gate" in c.concepts and c.distinct > 8)
    one_gate = any(c.cast(str).str.contains(r"^\w*\d\w?$").all(ignore_nulls=False) for c in gates)
    evident = (surplus and one_gate) or (places and reading.has("registration"))
    if (evident and reading.has("flight")) or (
        common and (telling or surplus >= _SURELY * flights)
    ):
        # Where codeshares abound, sellers' rows often have a stale type of aircraft.
        stale = reading.fields.get("aircraft") if surplus >= _SURELY * flights else None
        beside = [sign.cells.name for sign in signs if sign is not stale]
        reading.unmarked_codeshares = (
            partial(_sold, by, beside) if telling else replace(beyond_chance, signs=beside)
        )
    elif surplus and (told := next(filter(_marks_codeshares, reading.columns), None)):
        reading.fields["operating"] = told
    elif common:
        yield with_options(
            f"{surplus:,} of {counted(flights, 'flight')} {verb(surplus, 'has', 'have')} the route "
            "and the minute of another, and no column says whether they are codeshares.",
            "derive",
            {"codeshare=true": "they are", "codeshare=false": "each is its own aircraft"},
        )
    elif surplus:
        of_partners = partial(_sold_by_partners, by, beside)
        reading.unmarked_codeshares = of_partners if of_partners(rows).any() else None


def _has_sure_marks(reading: Reading) -> bool:
    """Whether the user has named a column of codeshares, or one says a plain yes or no."""
    if "codeshare" in reading.fixed or reading.has("operating"):
        return True
    flags = (c for c in reading.of("codeshare") if c.holds(Values.FLAGS, Values.ROLES))
    return any(not column.concepts & {"number", "count"} for column in flags)


def _misses_most(marks: Profile, sold: pl.Series, flights: int) -> bool:
    """Whether a column of codeshares leaves most of the `sold` rows unmarked.

    It may only list or count a few flights' partners.
    """
    missed = (sold & ~marks_operator(marks.cells)).sum()
    return missed >= max(3, _SURELY * flights, sold.sum() / 2)


def _marks_codeshares(column: Profile) -> bool:
    return column.holds(Values.NAMES) and any(map(says_codeshare, column.words.values()))


def _compared(key: Sequence[str], signs: Sequence[str], cells: pl.DataFrame) -> pl.DataFrame:
    """Each row's `group`, whose rows are equal in `key`, and equal or blank in `signs`.

    A row is `sold` if its airline is not its group's operator. That is taken to be the one with the
    fewest blanks, and then the shortest number, as sellers number their codeshares in the
    thousands. A row with no number may be there `again`, as in a list of fares.
    """
    cells = cells.with_columns(pl.col(pl.String).str.strip_chars().replace("", None))
    again = pl.lit(False)
    if "flight" not in cells:
        cells = cells.with_columns(flight=pl.lit(None, pl.String))
        again = ~pl.struct(*{*key, *signs}, "carrier").is_first_distinct()
    airline = each(cells["flight"], lambda text: flight_parts(text)[0], pl.String)
    digits = each(cells["flight"], lambda text: len(flight_parts(text)[1] or ""), pl.UInt32)
    agreeing = (pl.col(name).fill_null(pl.col(name).max().over(key)) for name in {*signs} - {*key})
    blanks = pl.sum_horizontal(0, *(pl.col(name).is_null() for name in signs))
    rows = cells.select(
        "flight",
        again=again,
        group=pl.struct(*dict.fromkeys(key), *agreeing).hash(),
        airline=airline.fill_null(cells.get_column("carrier", default=cells["flight"]).cast(str)),
        rank=blanks * 10 + digits.fill_null(0),
    )
    # A seller may give one aircraft two numbers, but its operator's two numbers are two aircraft.
    operator = pl.col("airline").sort_by("rank", maintain_order=True).first().over("group")
    return rows.with_columns(sold=(pl.col("airline") != operator).fill_null(False))


def _sold(key: Sequence[str], signs: Sequence[str], cells: pl.DataFrame) -> pl.Series:
    rows = _compared(key, signs, cells)
    return rows["sold"] | rows["again"]


def _sold_by_partners(key: Sequence[str], signs: Sequence[str], cells: pl.DataFrame) -> pl.Series:
    """The sold rows of groups in which one airline shares a large part of its flights."""
    rows = _compared(key, signs, cells)
    rows = rows.with_columns(shared=_SHARED)
    own, shared = pl.n_unique("flight"), pl.col("flight").filter("shared").n_unique()
    partner = (shared >= (_PARTNERS_SHARE * own).clip(_FEWEST_SHARED)).over("airline")
    rows = rows.with_columns(partner=partner)
    sold = pl.col("sold") & pl.col("partner").any().over("group")
    return rows.select(sold | pl.col("again")).to_series()


def _flying_alone(rows: pl.DataFrame) -> pl.Series:
    """Each row's airline, if that is a point-to-point one which seldom meets another's minute."""
    rows = rows.with_columns(shared=_SHARED)
    seldom = rows.select(pl.mean("shared").over("airline") < _SURELY).to_series()
    return only(each(rows["airline"], is_point_to_point, pl.Boolean) & seldom, rows["airline"])


@dataclass(frozen=True)
class _BeyondChance:
    """Finds the sold rows where no gate or registration confirms them.

    `route` names the columns of one route on one day, apart from any date within `time`. `slots` is
    how many different times a day's flights can have. `coded` far ends are airports, not cities.
    """

    key: Sequence[str]
    signs: Sequence[str]
    route: Sequence[str]
    time: str
    order: str | None
    slots: int
    coded: bool

    def __call__(self, cells: pl.DataFrame) -> pl.Series:
        day = stamps(cells[self.time], self.order)["day"]
        route = cells.select(*dict.fromkeys(self.route), day=day).hash_rows()
        cells = cells.with_columns(alone=_flying_alone(_compared(self.key, self.signs, cells)))
        rows, sold = _compared([*self.key, "alone"], self.signs, cells), pl.col("sold")
        # Some airlines give a leg a further number for each journey that it is a part of.
        first = pl.col("flight").sort_by("rank", "flight").first().over("group")
        further = (pl.col("flight") != first).fill_null(False) & ~sold & self.coded
        rows = rows.with_columns(
            sold=sold | (further & (further.mean() >= _BY_CHANCE)),
            only_sells=(sold.mean() >= _SELLERS_SHARE).over("airline"),
            route=route,
        )
        # Of n flights put at random into m slots, about n / 2m find their slot taken.
        chance = pl.col("group").n_unique() / (2 * self.slots)
        unlikely = (sold.mean() > _CHANCE_MARGIN * chance).over("route")
        return rows.select((sold & (unlikely | pl.col("only_sells"))) | pl.col("again")).to_series()
