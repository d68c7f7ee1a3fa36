"""Score each column for each field, assign them together, and choose the kind of table."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import polars as pl

from aerostrata.core.errors import InputError
from aerostrata.core.words import listed
from aerostrata.ingest.files.sheet import UnrecognisedError
from aerostrata.ingest.layouts.layout import Layout
from aerostrata.ingest.lexicon.lookup import Sense, concepts, senses, tokens
from aerostrata.ingest.lexicon.meanings import SIDES
from aerostrata.ingest.mapping import fields as f
from aerostrata.ingest.profiles.kinds import WRITTEN_TIMES, Values
from aerostrata.ingest.profiles.profile import Profile
from aerostrata.ingest.reading import rules
from aerostrata.ingest.reading.boards import is_undated
from aerostrata.ingest.reading.context import is_possible, preference
from aerostrata.ingest.reading.names import named_year
from aerostrata.ingest.reading.reading import Reading
from aerostrata.ingest.reading.rules import CONTRARY, ENOUGH, Rules
from aerostrata.ingest.values.series import only
from aerostrata.ingest.values.stamps import DAY
from aerostrata.ingest.values.weekdays import day_named, day_within

_PAIR = "origin+destination|route|airport+other|airport+destination"
_DATED = "|".join([*f.DATES[:3], "month+day", "valid_from", "period"])
_ONE_END = [
    f"{end}+{by}" for end in (*f.ENDS, "other") for by in ("flights", "weekdays", "arrivals")
]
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
_ATTRIBUTES |= {"link", "registration", "cause", "status", "cancelled", "marketing_carrier"}
_ATTRIBUTES |= {"zone", "year", "month", "day", "weekdays"}
# Fields with no rule, which only a user or a form can give.
_ALSO_GIVEN = {
    "flights": {*f.MEANINGS} - {*f.MOVEMENTS, "flights", "hour", "minute", "bin_end", "part"},
    "counts": {"part", "coverage", "seen_in_part"},
    "routes": {"part", "arrivals", "departures"},
}
# What a field is called in another kind of table.
_SAME_FIELD = {
    "routes": {"movements": "flights"},
    "counts": {"flights": "movements", "scheduled_time": "time"},
}
_NESTING = rules.VAGUE | {"service", "aircraft", "route", "airport", "operating"}
_TIE = 0.05
_MOST = 0.65
# With a greater share of local flights, the few other rows may be slips, and no visits.
_MOST_LOCAL = 0.65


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


def has_own_counts(reading: Reading) -> bool:
    """Whether a user has summed a publisher's flights. BTS's own column of flights is all ones."""
    amounts = {*f.MOVEMENTS, "flights"}
    return reading.kind == "flights" and any(
        (rules.is_vague(column.header) or amounts & {*rules.named_by(column.header)})
        and column.holds(Values.COUNTS)
        and 1 < column.distinct < reading.rows
        for column in reading.unread()
    )


def has_own_columns(reading: Reading) -> bool:
    """Whether a table with a publisher's marks has times or airports that its layout would miss."""
    if reading.kind != "flights":
        return False
    lacking = reading.layout.headers.keys() - reading.fields.keys()
    times = lacking & {*f.SCHEDULED, *f.ACTUAL} | {*(() if reading.has(*f.TIMES) else f.EITHER_END)}
    ends = lacking & {*f.ENDS}
    for column in reading.unread():
        named = {*rules.named_by(column.header)}
        # BTS's own DepDel15 is a flag, and its DepTimeBlk is a range of hours.
        numbered = column.holds(Values.CLOCK_NUMBERS) and not column.holds(Values.SMALL_NUMBERS)
        if named & times and (numbered or column.holds(*WRITTEN_TIMES)):
            if not column.mostly(re.compile(r"\d{4}-\d{4}").fullmatch):
                return True
        elif named & ends and column.holds(Values.CODES):
            return True
    return False


def best_reading(start: Reading) -> Reading:
    """The kind of table that has all that it needs, and whose fields explain the most."""
    layouts = [x for x in (LOG, COUNT_TABLE, ROUTE_LIST) if _takes(x.kind, start)]
    if not layouts:
        raise InputError(
            f"no kind of table has all of {listed(start.fixed)}.",
            "A log has a row for each flight, counts have a date and movements, and routes have "
            "two airports and flights. Name the fields of one of these.",
            setting="columns",
        )
    scored = [assigned(start, layout) for layout in layouts]

    def merit(candidate: tuple[Reading, float]) -> tuple[bool, bool, bool, float]:
        reading, score = candidate
        ends = reading.of(*f.ENDS, "other", "route")
        goes_nowhere = reading.kind == "routes" and len(ends) == 1 and ends[0].distinct == 1
        return is_whole(reading), reading.kind == start.given.kind, not goes_nowhere, round(score)

    reading, _ = max(scored, key=merit)
    if reading.has("direction") and reading.fields["direction"].distinct > 1:
        return reading
    if reading.kind == "flights":
        return _as_turnarounds(start) or reading
    # Undated turnarounds give routes too, so a mapping that says "routes" does not rule them out.
    turns = start.given.kind == "routes" and LOG in layouts and _as_turnarounds(start)
    return turns if turns and is_undated(turns) else reading


def is_whole(reading: Reading) -> bool:
    # Routes may have a period in which they are offered, and no flights to put in it.
    flights = reading.has(*f.TIMES, *f.DATES, "weekdays", "monday", "flight")
    flightless = reading.has(*f.PERIOD) and not flights
    timed = ["time" for date in reading.of("date") if date.holds(Values.STAMPS)]
    return not (
        reading.layout.lacks([*reading.fields, *timed]) or flightless or _lists_airports(reading)
    )


def _lists_airports(reading: Reading) -> bool:
    """A list of airports has each of them once, beside its city or its position, and no traffic."""
    traffic = {*reading.has("flight", "route", *f.ENDS, *f.AMOUNTS)} - reading.by_values
    if traffic or not reading.inferred("airport"):
        return False
    once = reading.fields["airport"].distinct > 0.9 * reading.rows
    placed = any("position" in column.concepts for column in reading.columns)
    return once and (placed or (reading.kind == "routes" and reading.rows > 3))


def assigned(start: Reading, layout: Layout, table: Rules | None = None) -> tuple[Reading, float]:
    """The best-scoring pair of field and column is taken first, then the best of the rest."""
    same = _SAME_FIELD.get(layout.kind, {})
    fixed = {same.get(name, name): column for name, column in start.fixed.items()}
    reading = replace(start, layout=layout, fixed=fixed, fields=dict(fixed), by_values=set())
    reading.rivals, total = {}, 0.0
    week = _week(reading.free())
    # Numbers that go on past 7 are no weekdays.
    if layout.kind == "flights" and week.keys() >= set(range(1, 8)) and not start.find("8"):
        reading.fields |= {day: week[n] for n, day in enumerate(f.DAYS_OF_WEEK, 1)}
    scores = _scores(reading, table or _RULES[layout.kind], by_order=table is not None)
    for best in scores:
        if best.field in reading.fields or best.column in reading.fields.values():
            continue
        ties = [s.column for s in scores if s.field == best.field and best.score - s.score < _TIE]
        reading.rivals[best.field] = [c for c in ties if c is not best.column]
        reading.fields[best.field] = best.column
        reading.by_values |= {best.field} if best.by_values else set()
        total += 0 if best.field in _ATTRIBUTES else best.score
    return reading, total


def _week(columns: list[Profile]) -> dict[int | None, Profile]:
    """The column of each weekday. "Sun" prevails over "Intl/Dom", which has Spain's Sunday."""
    return {day_within(c.header): c for c in columns} | {day_named(c.header): c for c in columns}


def _takes(kind: str, start: Reading) -> bool:
    same = _SAME_FIELD.get(kind, {})
    given = {same.get(name, name) for name in start.fixed} - {"keep"}
    return given <= _RULES[kind].keys() | _ALSO_GIVEN[kind]


def _scores(reading: Reading, table: Rules, *, by_order: bool) -> list[_Score]:
    found, free = [], reading.free()
    for column, meant in zip(
        free, _header_senses(free, reading.kind, by_order=by_order), strict=True
    ):
        vague = rules.is_vague(column.header)
        for name, rule in table.items():
            suited = not column.kinds.isdisjoint(rule.values)
            header = rule.header_score(meant) if suited else None
            scored = rule.values if header is not None else rule.alone or rule.values
            values = [score for kind, score in scored.items() if kind in column.kinds]
            score = max(values, default=0) + (header or (0 if vague else CONTRARY))
            if values and score >= ENOUGH and is_possible(name, column, header, reading):
                score += preference(name, column, reading, named=header is not None)
                found.append(_Score(name, column, score, header is None))
    return sorted(found, key=lambda s: (-round(s.score, 2), s.column.position))


def _header_senses(columns: list[Profile], kind: str, *, by_order: bool) -> list[tuple[Sense, ...]]:
    """An unknown word that most headers share, such as a system's prefix, says nothing.

    `by_order` takes a header that comes twice as the arrival's, and then as the departure's.
    """
    headers = [column.header for column in columns]
    starts = filter(None, (re.match(r"[A-Za-z]_(?=.)|\w+\.(?=\w)", header) for header in headers))
    prefixes = Counter(s[0] for s in starts if s[0][-1] == "_" or concepts(s[0]) <= _NESTING)
    for prefix, count in prefixes.items():
        headers = [h.removeprefix(prefix) if count >= _MOST * len(headers) else h for h in headers]
    headers = list(map(_without_nesting, headers))
    unknown = [{t.text for t in tokens(h, "label") if not t.concepts} for h in headers]
    counts = Counter(word for words in unknown for word in words)
    shared = {word for word, count in counts.items() if count >= max(_MOST * len(columns), 2)}
    # Nor does the year in a route list's "Flights 2023".
    shared |= {word for word in counts if kind == "routes" and named_year(word)}
    found = []
    for column, header, words in zip(columns, headers, unknown, strict=True):
        twins = [other for other in columns if other.header == column.header]
        side = {SIDES[twins.index(column)]} if by_order and len(twins) == 2 else set()
        found.append(
            tuple(
                Sense(sense.concepts | side, sense.unknown - len(words & shared))
                for sense in _measured(header, columns) or senses(header)
            )
        )
    return found


def _without_nesting(key: str) -> str:
    """A deeply nested key, less the outer parts that say only where in a flight it is kept."""
    parts = key.split(".")
    return ".".join([*(part for part in parts[:-2] if not concepts(part) <= _NESTING), *parts[-2:]])


def _measured(header: str, columns: list[Profile]) -> list[Sense]:
    """Open data has its figures under "value", and says in another column what they count."""
    if senses(header) != (Sense(frozenset(), 0),) or not header:
        return []
    worded = (c for c in columns if c.holds(Values.FEW_WORDS) and c.holds(Values.NAMES))
    counted = any("movement" in concepts(value) for c in worded for value in c.values)
    return [Sense(frozenset({"movement"}), 0)] if counted else []


def _as_turnarounds(start: Reading) -> Reading | None:
    """A row that has two flight numbers, or that lands and then leaves again, is two flights."""
    reading, _ = assigned(start, LOG, rules.TURNAROUNDS)
    came, left = (reading.has(*f.FIELDS_AT[side], f"estimated_{side}")[:1] for side in SIDES)
    if not (came and left):
        return None
    reading.turnarounds = True
    if len(reading.has("arrival_flight", "departure_flight")) == 2:
        return reading
    stay, dated = stays(reading, *came, *left)
    if len(ends := reading.of(*f.ENDS)) == 2:
        # Among the visits may be local flights, which take off and then land where they started.
        local = ((ends[0].codes == ends[1].codes) & (stay < 0)).fill_null(False)
        stay = stay.filter(~local) if local.sum() < _MOST_LOCAL * reading.rows else stay
    first = reading.fields[came[0]].position < reading.fields[left[0]].position
    follows = (stay > 0).sum() > 0.8 * stay.count()
    return reading if follows and (first or dated) else None


def stays(reading: Reading, arrival: str, departure: str) -> tuple[pl.Series, bool]:
    """The minutes from each row's arrival to its departure, and whether dates vouch for them."""
    came, left = reading.stamps(arrival), reading.stamps(departure)
    exact = (left["day"] - came["day"]) * DAY + left["clock"] - came["clock"]
    minutes = exact.fill_null(reading.minutes_after(departure, arrival))
    blank = reading.is_zero(arrival) | reading.is_zero(departure)
    return only(~blank, minutes), exact.count() > 0
