"""Score each column for each field, assign them together, and choose the kind of table."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import polars as pl

from aerostrata.ingest.files.sheet import UnrecognisedError
from aerostrata.ingest.layouts.layout import Layout
from aerostrata.ingest.lexicon.lookup import Sense, senses, tokens
from aerostrata.ingest.lexicon.meanings import SIDES
from aerostrata.ingest.mapping import fields as f
from aerostrata.ingest.profiles.kinds import WRITTEN_TIMES, Values
from aerostrata.ingest.profiles.profile import Profile
from aerostrata.ingest.reading import rules
from aerostrata.ingest.reading.reading import Reading
from aerostrata.ingest.reading.rules import CONTRARY, ENOUGH, VAGUE, Rules
from aerostrata.ingest.values.stamps import DAY
from aerostrata.ingest.values.weekdays import day_named

_PAIR = "origin+destination|route|airport+other"
_DATED = "|".join([*f.DATES[:3], "month+day", "valid_from", "period"])
_ONE_END = [f"{end}+{by}" for end in (*f.ENDS, "other") for by in ("flights", "weekdays")]
LOG = Layout(
    "flight log",
    "flights",
    {},
    needs=(
        "|".join([*f.TIMES, *f.ESTIMATES, _DATED]),
        "|".join([*f.TIMES, *f.ESTIMATES, _PAIR, "direction"]),
        "|".join([*f.AIRPORTS, *f.ACTUAL, *f.SCHEDULED, "route", "direction", "flight"]),
    ),
)
COUNT_TABLE = Layout(
    "count table", "counts", {}, needs=("date|time|hour|bin_end|month+day", "|".join(f.MOVEMENTS))
)
ROUTE_LIST = Layout("route list", "routes", {}, needs=("|".join([_PAIR, *_ONE_END]),))
_RULES = {"flights": rules.LOG, "counts": rules.COUNTS, "routes": rules.ROUTES}

# Any kind of table may have these, so they do not tell one kind from another.
_ATTRIBUTES = {"carrier", "aircraft", "service", "seats", "passengers", "terminal", "remarks"}
_ATTRIBUTES |= {
    "registration",
    "zone",
    "year",
    "month",
    "day",
    "cause",
    "weekdays",
    "status",
    "cancelled",
}
# Fields with no rule, which only a user or a form can give.
_ALSO_GIVEN = {
    "flights": {*f.MEANINGS} - {*f.MOVEMENTS, "flights", "hour", "minute", "bin_end", "part"},
    "counts": {"part", "coverage", "seen_in_part"},
    "routes": {"part"},
}
_SAME_AMOUNT = {"routes": {"movements": "flights"}, "counts": {"flights": "movements"}}
_TIE = 0.05
_ARROW = re.compile("[→>]")
_NAMED_ROUTE = re.compile(r"[\w)] ?[→>] ?\w|[\w)] [-–—]>? \w")


@dataclass(frozen=True)
class _Score:
    field: str
    column: Profile
    score: float
    by_values: bool


def published(reading: Reading) -> list[str]:
    """Give the reading the fields of its publisher's layout. Returns the needs that it lacks."""
    layout = reading.layout
    if layout.refusal:
        raise UnrecognisedError(f"this is a {layout.name} file. {layout.refusal}", layout.advice)
    free = reading.free()
    headers = [column.header if column in free else "" for column in reading.columns]
    at = {name: p for name, p in layout.positions(headers).items() if p < len(headers)}
    found = {name: reading.columns[p] for name, p in at.items() if reading.columns[p] in free}
    reading.fields = {n: c for n, c in found.items() if c not in reading.fixed.values()}
    reading.fields |= reading.fixed
    return layout.lacks(reading.fields)


def best_reading(start: Reading) -> Reading:
    """The kind of table that has all that it needs, and whose fields explain the most."""
    layouts = [x for x in (LOG, COUNT_TABLE, ROUTE_LIST) if _takes(x.kind, start)] or [LOG]
    scored = [assigned(start, layout) for layout in layouts]

    def merit(candidate: tuple[Reading, float]) -> tuple[bool, bool, float]:
        reading, score = candidate
        return is_whole(reading), reading.kind == start.given.kind, round(score)

    reading, _ = max(scored, key=merit)
    both_ways = reading.has("direction") and reading.fields["direction"].distinct > 1
    if reading.kind == "flights" and not both_ways:
        return _as_turnarounds(start) or reading
    return reading


def is_whole(reading: Reading) -> bool:
    return not reading.layout.lacks(reading.fields)


def assigned(start: Reading, layout: Layout, table: Rules | None = None) -> tuple[Reading, float]:
    """The best-scoring pair of field and column is taken first, then the best of the rest."""
    same = _SAME_AMOUNT.get(layout.kind, {})
    fixed = {same.get(name, name): column for name, column in start.fixed.items()}
    layout = replace(layout, quiet_days=start.layout.quiet_days)
    reading = replace(start, layout=layout, fixed=fixed, fields=dict(fixed), by_values=set())
    reading.rivals, total = {}, 0.0
    week = {
        day_named(re.split(r"[._]", column.header)[-1]) or day_named(column.header): column
        for column in reading.free()
    }
    if layout.kind == "flights" and week.keys() >= set(range(1, 8)):
        reading.fields |= {day: week[n] for n, day in enumerate(f.DAYS_OF_WEEK, 1)}
    scores = _scores(reading, table or _RULES[layout.kind], by_order=table is not None)
    for best in scores:
        if best.field in reading.fields or best.column in reading.fields.values():
            continue
        ties = [s.column for s in scores if s.field == best.field and best.score - s.score < _TIE]
        reading.rivals[best.field] = [
            c for c in ties if c is not best.column and c in reading.free()
        ]
        reading.fields[best.field] = best.column
        reading.by_values |= {best.field} if best.by_values else set()
        total += 0 if best.field in _ATTRIBUTES else best.score
    return reading, total


def _takes(kind: str, start: Reading) -> bool:
    same = _SAME_AMOUNT.get(kind, {})
    given = {same.get(name, name) for name in start.fixed} - {"keep"}
    return given <= _RULES[kind].keys() | _ALSO_GIVEN[kind]


def _scores(reading: Reading, table: Rules, *, by_order: bool) -> list[_Score]:
    found, free = [], reading.free()
    for column, meant in zip(free, _header_senses(free, by_order=by_order), strict=True):
        vague = any(sense.concepts <= VAGUE for sense in meant)
        for name, rule in table.items():
            suited = not column.kinds.isdisjoint(rule.values)
            header = rule.header_score(meant) if suited else None
            scored = rule.values if header is not None else rule.alone or rule.values
            values = [score for kind, score in scored.items() if kind in column.kinds]
            score = max(values, default=0) + (header or (0 if vague else CONTRARY))
            if values and score >= ENOUGH and _is_possible(name, column, header, reading):
                score += _preference(name, column, reading, named=header is not None)
                found.append(_Score(name, column, score, header is None))
    return sorted(found, key=lambda s: (-round(s.score, 2), s.column.position))


def _header_senses(columns: list[Profile], *, by_order: bool) -> list[tuple[Sense, ...]]:
    """An unknown word that most headers share, such as a system's prefix, says nothing.

    `by_order` takes a header that comes twice as the arrival's, and then as the departure's.
    """
    unknown = [{t.text for t in tokens(c.header, "label") if not t.concepts} for c in columns]
    counts = Counter(word for words in unknown for word in words)
    shared = {word for word, count in counts.items() if count >= max(0.65 * len(columns), 2)}
    found = []
    for column, words in zip(columns, unknown, strict=True):
        twins = [other for other in columns if other.header == column.header]
        side = {SIDES[twins.index(column)]} if by_order and len(twins) == 2 else set()
        found.append(
            tuple(
                Sense(sense.concepts | side, sense.unknown - len(words & shared))
                for sense in senses(column.header)
            )
        )
    return found


def _is_possible(name: str, column: Profile, header: float | None, reading: Reading) -> bool:
    """What the rest of the table rules out."""
    if name in f.AIRPORTS:
        airlines = column.concepts >= {"icao"} and column.concepts <= {"icao", "code"}
        timed = column.holds(
            Values.STAMPS,
            Values.CLOCKS,
            Values.DATES,
            Values.FLAGS,
            Values.DIRECTIONS,
            Values.STATUSES,
        )
        numbers = column.holds(Values.NUMBERS) and not column.concepts & {*f.ENDS, "airport"}
        flights = column.holds(Values.ROUTES) or (
            column.holds(Values.FLIGHTS) and column.distinct > 3
        )
        flights |= column.mostly(_NAMED_ROUTE.search) and (
            "route" in column.concepts or column.mostly(_ARROW.search)
        )
        return not (timed or numbers or flights or (airlines and len(column.examples[0]) == 3))
    if name in f.AMOUNTS[:4] and (header or 0) < ENOUGH:
        # "N" and "Total" may number the rows of a log, or count its people.
        serial = column.holds(Values.ROW_NUMBERS) and (column.position == 0 or column.distinct > 12)
        dated = any(c.holds(Values.DATES, Values.STAMPS, Values.CLOCKS) for c in reading.columns)
        return not serial and not (dated and has_single_flights(reading))
    if name in f.TIMES and not column.holds(*WRITTEN_TIMES):
        # 115 and 320 under "Arrivals" and "Departures" are counts, unless the rows are flights.
        said = column.concepts & {"time", "scheduled", "block"} and not column.holds(Values.FLAGS)
        pair = (
            sum(c.holds(Values.CODES) for c in reading.columns) > 1
            and "count" not in column.concepts
        )
        varied = column.distinct >= min(reading.rows, 3)
        return bool(said) or (varied and (has_single_flights(reading) or pair))
    if name == "status":
        # It may be that of the aircraft's previous flight, or of a booking.
        others = column.concepts & {
            "compared",
            "destination",
            "record",
            "gate",
            "estimated",
            "actual",
        }
        timed = column.holds(Values.CLOCKS) and not column.holds(Values.STATUSES)
        return not (header is None and others) and not (timed and column.examples[0][0].isdigit())
    if name == "route":
        return column.mostly(
            re.compile(r"[\w)] ?[-–—→>－/]>? ?\w|^[A-Z]{3,4}([ :=][A-Z]{3,4})+$").search
        )
    if name == "carrier" and "operating" in column.concepts:
        # Beside flight numbers that name their airline, it tells the codeshares.
        return not any(c.holds(Values.FLIGHTS) and "flight" in c.concepts for c in reading.columns)
    if name == "flight":
        # "Flight class" and "Flights" would make different flights look like repeats of one.
        worded = column.holds(Values.FEW_WORDS) and not column.mostly(re.compile(r"\d").search, 0.1)
        counted = "count" in column.concepts and column.holds(Values.NUMBERS)
        return not (counted or (worded and column.distinct < reading.rows))
    return True


def has_single_flights(reading: Reading) -> bool:
    """Whether flight numbers, registrations or odd minutes show that each row is one flight."""
    return any(
        column.holds(Values.FLIGHTS, Values.REGISTRATIONS)
        or (column.concepts & {"registration", "callsign"} and column.distinct > 2)
        or (
            column.distinct > 2
            and column.holds(*WRITTEN_TIMES)
            and column.mostly(re.compile(r"\d:[0-5][1-46-9]").search, 0.3)
            and "record" not in column.concepts
        )
        for column in reading.columns
    )


def _preference(name: str, column: Profile, reading: Reading, *, named: bool) -> float:
    """Small scores that choose between columns which would both do."""
    if name in f.AIRPORTS and named:
        # Of a table's IATA and ICAO codes, those in which the user names the airport.
        alike = len(column.examples[0]) == len(reading.given.airport or "")
        return 0.3 * alike + 0.2 * (column.holds(Values.CODES) and column.placed > 0.8)
    if name in (*f.TIMES, *f.ESTIMATES, *f.DATES):
        exported = column.distinct == 1 and reading.rows > 1
        return (
            0.3 * ("local" in column.concepts) - 0.15 * ("utc" in column.concepts) - 0.2 * exported
        )
    if name in f.AMOUNTS[:4]:
        # Of several totals, the grand total.
        sums = [float(c.numbers.sum()) for c in reading.columns if c.concepts & column.concepts]
        return 0.5 * ("total" in column.concepts and float(column.numbers.sum()) >= max(sums))
    return 0.0


def _as_turnarounds(start: Reading) -> Reading | None:
    """A row that has two flight numbers, or that lands and then leaves again, is two flights."""
    reading, _ = assigned(start, LOG, rules.TURNAROUNDS)
    came, left = (
        reading.has(*f.FIELDS_AT[side], f"estimated_{side}")[:1]
        for side in ("arrival", "departure")
    )
    if not (came and left):
        return None
    reading.turnarounds = True
    if len(reading.has("arrival_flight", "departure_flight")) == 2:
        return reading
    stay, dated = stays(reading, *came, *left)
    first = reading.fields[came[0]].position < reading.fields[left[0]].position
    one_place = dated and not reading.has(*f.ENDS)
    follows = (stay > 0).sum() > 0.8 * stay.count()
    return reading if follows and (first or one_place) else None


def stays(reading: Reading, arrival: str, departure: str) -> tuple[pl.Series, bool]:
    """The minutes from each row's arrival to its departure, and whether dates vouch for them."""
    came, left = reading.stamps(arrival), reading.stamps(departure)
    exact = (left["day"] - came["day"]) * DAY + left["clock"] - came["clock"]
    return exact.fill_null(reading.minutes_after(departure, arrival)), exact.count() > 0
