"""For each field, the values that suit it and the headers that name it, each with a score.

A column's score for a field is that of its values plus that of its header. Values that do not suit
the field rule it out, whatever the header says. Headers are matched by their concepts, so no word
stands here: those are in the lexicon.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from aerostrata.ingest.lexicon.lookup import Sense, senses, tokens
from aerostrata.ingest.lexicon.meanings import SIDES
from aerostrata.ingest.profiles.kinds import Values as V  # noqa: N817

# A column is used from this score up, so values that score as much need no header.
ENOUGH = 4.0
# The score of a header that is about something else.
CONTRARY = -2.5
# Concepts that may head anything.
VAGUE = frozenset(
    {"type", "code", "iata", "icao", "name", "id", "number", "flight", "movement", "count"}
    | {"total", "latest", "local", "utc", "list", "unique"}
)


@dataclass(frozen=True)
class Rule:
    """`headers` scores sets of concepts. A header may have those in `also` too, and no others.

    `unknown` is taken off for each word of the header that is not in the lexicon. `alone` scores
    the values in the place of `values` where the header does not name the field.
    """

    values: Mapping[V, float]
    headers: Mapping[str, float]
    also: str = ""
    unknown: float = 1.0
    alone: Mapping[V, float] | None = None

    def header_score(self, senses: tuple[Sense, ...]) -> float | None:
        """The score of the header's best sense. None if the header does not name the field."""
        scores = [
            score - 0.1 * len(meant - needed) - self.unknown * min(unknown, 2)
            for meant, unknown in senses
            for needed, score in self._headers
            if needed <= meant <= needed | self._also
        ]
        return max(scores, default=None)

    @cached_property
    def _headers(self) -> list[tuple[frozenset[str], float]]:
        return [(frozenset(needed.split()), score) for needed, score in self.headers.items()]

    @cached_property
    def _also(self) -> frozenset[str]:
        return frozenset({"flight", "movement", *self.also.split()})


Rules = dict[str, Rule]

_TIMES = {V.STAMPS: 3, V.CLOCKS: 3, V.CLOCK_NUMBERS: 0, V.GARBLED_CLOCKS: -1}
_DATES = {V.DATES: 3, V.YEARLESS_DATES: 3, V.DAY_NUMBERS: 0, V.STAMPS: -1, V.CLOCK_NUMBERS: -1}
_PLACES = {V.CODES: 2.5, V.NAMES: 1, V.TEXT: 0, V.COUNTS: -1}
_KNOWN = {V.AIRPORTS: 4.2}
_WORDS = {V.TEXT: 1, V.FEW_WORDS: 1}
_FLAGS = {V.FLAGS: 2, V.FEW_WORDS: 1, V.BLANK: 0}
_AMOUNTS = {V.NUMBERS: 1.5}
_WHEN = "time date local utc stamp zone hour minute count block latest"
# In a nested key, these say where a time is kept, and nothing of which time it is.
_WHEN += " passengers active operating aircraft airport terminal list status"
# As in STA/STD or ALDT/ATOT.
_BOTH_WAYS = "arrival departure"
_OF_PERIODS = "day operated operating scheduled service"
_CODED = "airport city name code iata icao id"
_NUMBERED = "number code id name iata icao unique"
_PER = "day weekly monthly"
_HOW_MANY = f"count number total aircraft actual operated hour airport {_PER}"


def _time(headers: Mapping[str, float], also: str = "") -> Rule:
    return Rule(_TIMES, headers, f"{_WHEN} {also}")


def _date(headers: Mapping[str, float], also: str = "") -> Rule:
    return Rule(_DATES, headers, f"local utc day time stamp {also}")


def _amount(headers: Mapping[str, float], also: str = _HOW_MANY) -> Rule:
    """Numbers tell little of themselves, so every word of their header must be understood."""
    return Rule(_AMOUNTS, headers, also, unknown=5)


def _delay(headers: Mapping[str, float]) -> Rule:
    return Rule(_AMOUNTS | {V.DURATIONS: 1}, headers, "minute time", unknown=5)


def _end(place: str, side: str) -> Rule:
    headers = {place: 6, side: 5, f"{place} departure": 5.9, f"{place} arrival": 5.9}
    return Rule(_PLACES, headers, f"{_CODED} runway scheduled", alone=_KNOWN)


def _at_one_end(side: str, place: str, runway: str) -> Rules:
    return {
        f"scheduled_{side}": _time(
            {f"scheduled {side}": 9, f"scheduled {place}": 8}, "runway gate"
        ),
        runway: _time({f"actual {side} runway": 10, f"{side} runway": 8}),
        f"actual_{side}": _time(
            {f"actual {side}": 9, f"{side} block": 8, side: 6, f"actual {place}": 8}
            | {f"{place} time": 5},
            "gate",
        ),
        f"estimated_{side}": _time({f"estimated {side}": 8}, "runway gate"),
        f"{side}_date": _date({f"{side} date": 7, side: 5}),
        f"scheduled_{side}_date": _date({f"scheduled {side}": 7}, "date runway"),
        f"actual_{side}_date": _date({f"actual {side}": 7}, "date runway"),
        f"{runway}_date": _date({f"{side} runway": 7}, "date"),
        f"{side}_delay": _delay({f"{side} delay": 7}),
        f"{side}_terminal": Rule({V.ANY: 0}, {f"{side} terminal": 7, f"{place} terminal": 7}),
    }


_CALENDAR: Rules = {
    "date": Rule(
        _DATES | {V.DATES: 4.5},
        {"date": 6, "day": 4, "time": 1},
        "local utc day operated service name status",
    ),
    "zone": Rule({V.UTC: 7}, {"zone": 1}, "time"),
    "year": Rule({V.COUNTS: 0}, {"year": 6}, "number"),
    "month": Rule({V.SMALL_NUMBERS: 1, V.MONTHS: 1}, {"month": 6}, "number name"),
    "day": Rule({V.SMALL_NUMBERS: 0}, {"day": 6, "day month": 7}, "number"),
}
_DIRECTION = Rule(
    {V.DIRECTIONS: 6.6, V.DIRECTION_LETTERS: 4.2, V.FEW_WORDS: 0},
    {"direction": 6, "arrival departure": 6, "direction arrival departure": 6},
    "type runway code count",
)
_AIRPORT = Rule(_PLACES, {"airport": 6, "code": 2.5}, _CODED)
_ENDS: Rules = {
    "origin": _end("origin", "departure"),
    "destination": _end("destination", "arrival"),
    "other": Rule(
        _PLACES,
        {"other route": 9.5, "origin destination": 9, "other": 7, "route destination": 7}
        | {"city": 4, "route": 4},
        f"{_CODED} last",
    ),
    "airport": _AIRPORT,
    "route": Rule(
        {V.ROUTES: 4.5, V.TEXT: -3},
        {"route": 8, "origin destination": 9, "airport": 3, "market": 7},
        _CODED,
    ),
    "direction": _DIRECTION,
    "stops": Rule({V.SMALL_NUMBERS: 0, V.FEW_WORDS: 0}, {"stops": 6}, "number total count route"),
}
_SERVICE: Rules = {
    "flight": Rule(
        {V.FLIGHTS: 4.5, V.TEXT: 1, V.COUNTS: 1, V.ROW_NUMBERS: -0.5},
        {"flight number": 7, "flight code": 6, "flight": 6, "callsign": 5, "flight id": 4}
        | {"number": 3.2},
        f"{_NUMBERED} marketing operating air airline",
    ),
    "carrier": Rule(
        {V.TEXT: 1},
        {"airline code": 7, "marketing airline": 7.2, "airline": 6},
        f"{_NUMBERED} marketing operating",
    ),
    "marketing_carrier": Rule({V.TEXT: 1}, {"marketing airline": 7.5}, _NUMBERED),
    "codeshare": Rule(
        {V.ROLES: 7, V.FLIGHTS: 2, V.ANY: 0},
        {"codeshare": 6, "operating flight": 5, "operating airline": 5},
        f"{_NUMBERED} status airline type",
    ),
    "operating": Rule({V.FLAGS: 0, V.ROLES: 0}, {"operating": 6}),
    "registration": Rule(
        {V.REGISTRATIONS: 4.5, V.TEXT: 1},
        {"registration": 7, "aircraft": 2},
        "aircraft number code",
    ),
    "aircraft": Rule(
        {V.AIRCRAFT: 4.1, V.ANY: 0},
        {"aircraft type": 7, "model": 6, "aircraft": 5}
        | {"actual aircraft": 4.8, "scheduled aircraft": 4.6, "actual": 0.5},
        f"{_NUMBERED} aircraft model",
    ),
    "surface": Rule({V.MODES: 4.05}, {}),
    "service": Rule(
        _WORDS | {V.SERVICE_TYPES: 4.1},
        {"service": 6, "flight type iata": 5, "aside": 4},
        "type code",
    ),
    "seats": _amount(
        {"seats": 7, "seats passengers": 6.5, "available passengers": 6.5},
        "total available aircraft number count",
    ),
    "passengers": _amount({"passengers": 7}, "total number count actual operated"),
    "status": Rule(
        {V.STATUSES: 6.55, V.TEXT: 1, V.FEW_WORDS: 1, V.BLANK: 0},
        {"status": 6},
        "latest code name arrival departure operating active type",
    ),
    "remarks": Rule({V.TEXT: 0}, {"remark": 5, "note": 4.5}),
    "cancelled": Rule(_FLAGS, {"cancelled": 6}, "status"),
    "operated": Rule({V.FLAGS: 1}, {"operated": 6}),
    "weekdays": Rule(
        {V.WEEKDAYS: 5, V.WEEKDAY: 1},
        {"weekdays": 6, "day weekly": 6, "day": 3, "date": 3, "frequency": 2, "scheduled": 2},
        "operating operated local weekly departure day",
    ),
}

LOG: Rules = {
    **_ENDS,
    **_CALENDAR,
    **_SERVICE,
    **_at_one_end("departure", "origin", "takeoff"),
    **_at_one_end("arrival", "destination", "landing"),
    "time": Rule(
        _TIMES | {V.STAMPS: 4.2, V.CLOCKS: 4.2},
        {"actual": 7, f"actual {_BOTH_WAYS}": 7, "time": 4.5, "local": 3, "utc": 3},
        _WHEN,
    ),
    "scheduled_time": _time({"scheduled": 8, f"scheduled {_BOTH_WAYS}": 8, "requested": 6}),
    "estimated_time": _time({"estimated": 7, f"estimated {_BOTH_WAYS}": 7}),
    "runway_time": _time({"runway time": 8, f"runway {_BOTH_WAYS}": 8}, "actual"),
    "time_date": _date({"actual date": 7}),
    "scheduled_time_date": _date({"scheduled": 6}, "date"),
    "valid_from": Rule(_DATES, {"first": 7.5, "first period": 8}, f"date {_OF_PERIODS}"),
    "valid_to": Rule(
        _DATES | {V.ANY: -1.5, V.BLANK: -1.5},
        {"last": 6},
        f"period first date {_OF_PERIODS}",
    ),
    "period": Rule({V.PERIODS: 7}, {"period": 2}, "date"),
    "delay": _delay({"delay": 6}),
    "taxi_out": _amount({"taxi departure": 7}, "minute time"),
    "taxi_in": _amount({"taxi arrival": 7}, "minute time"),
    "air_time": _amount({"air time": 7}, "minute"),
    "cause": Rule({V.ANY: 0}, {"cause": 6, "delay code": 6}, "delay cancelled code"),
    "diverted": Rule(_FLAGS, {"diverted": 6}, "status"),
    "diverted_to": Rule(
        {V.CODES: 3, V.NAMES: 1},
        {"diverted": 5, "actual destination": 6, "actual arrival airport": 6},
        f"{_CODED} destination actual arrival runway status",
    ),
    "via": Rule({V.CODES: 2, V.TEXT: 0}, {"via nearest": 6}, _CODED),
    "terminal": Rule({V.ANY: 0}, {"terminal": 6}, "number code name"),
    "link": Rule({V.FLIGHTS: 2, V.ANY: 0}, {"link": 6}, "number code id", unknown=5),
}


def _half(side: str, place: str) -> Rules:
    """The columns of a turnaround's arrival or departure. `place` is that flight's far end."""
    own = {
        f"{side}_{field}": replace(
            rule := LOG[field],
            also=f"{rule.also} count",
            values={kind: min(score, 3) for kind, score in rule.values.items()},
            headers={f"{by} {h}": 5 + s for by in (side, place) for h, s in rule.headers.items()},
        )
        for field in ("flight", "carrier", "aircraft", "service", "status", "cancelled", "route")
    }
    for field in ("seats", "passengers"):
        own[f"{side}_{field}"] = _amount({f"{side} {field}": 8}, LOG[field].also)
    flight = own[f"{side}_flight"]
    own[f"{side}_flight"] = replace(flight, headers={**flight.headers, side: 1.5})
    # Beside the flight's first or last airport, a slot list has its nearest stop.
    headers = {f"{place} nearest": 6.3, place: 6, side: 5}
    return own | {place: Rule(_PLACES, headers, f"{_CODED} {side} route count", alone=_KNOWN)}


TURNAROUNDS: Rules = LOG | _half("arrival", "origin") | _half("departure", "destination")
TURNAROUNDS["nights"] = Rule(
    {V.SMALL_NUMBERS: 0, V.FLAGS: 0}, {"overnight": 6}, "measure day count"
)
del TURNAROUNDS["direction"], TURNAROUNDS["other"], TURNAROUNDS["link"], TURNAROUNDS["via"]

COUNTS: Rules = {
    **_CALENDAR,
    "airport": replace(_AIRPORT, alone=_KNOWN),
    "hour": Rule({V.ANY: 2, V.STAMPS: 2}, {"hour": 7}, "local utc first day"),
    "time": Rule(
        {V.STAMPS: 4.2, V.CLOCKS: 4.2, V.ANY: 0},
        {"time": 5, "bin": 5, "first": 3, "period": 3, "scheduled": 3},
        f"{_WHEN} bin first",
    ),
    "bin_end": Rule({V.ANY: 2}, {"last": 7}, "hour time bin local utc"),
    "minute": Rule({V.SMALL_NUMBERS: 0}, {"minute": 6}),
    **{
        f"{side}s": _amount(
            {side: 7, f"{side} rules": 6, f"scheduled {side} count": 5}, f"{_HOW_MANY} runway"
        )
        for side in SIDES
    },
    "movements": _amount(
        {"movement": 7, "flight count": 7, "count": 3.5, "total": 3.5, "number": 3}
        | {"movement rules": 3.2},
        f"{_HOW_MANY} local active",
    ),
    "direction": _DIRECTION,
}

ROUTES: Rules = {
    **_ENDS,
    **_CALENDAR,
    **_SERVICE,
    "seats": _amount(
        {"seats": 7}, f"{LOG['seats'].also} {_PER} year departure operating airline average"
    ),
    "flights": Rule(
        _AMOUNTS | {V.FREQUENCIES: 1.4},
        {"flight count": 7, "departure count": 7, "movement count": 7, "frequency": 5.4}
        | {"count": 3.5, "total": 3.5, "number": 3, "weekly": 3, "weight": 2.6},
        f"{_HOW_MANY} year",
        unknown=5,
        alone={V.FREQUENCIES: 4.5},
    ),
}


def is_vague(header: str) -> bool:
    """Whether a header may say nothing of its values, as `Code` and `t0` do."""
    lettered = all(len(t.text) < 2 and t.text.isascii() for t in tokens(header, "label"))
    return lettered or says_only(header)


def says_only(header: str, *concepts: str) -> bool:
    """Whether a header may say no more than this, besides what may head anything."""
    return any(sense.concepts <= VAGUE | {*concepts} for sense in senses(header))


@lru_cache(maxsize=1 << 10)
def named_by(header: str) -> list[str]:
    """The fields that a header may name, the likeliest first."""
    scores = {
        name: rule.header_score(senses(header)) for name, rule in (COUNTS | ROUTES | LOG).items()
    }
    named = {name: score for name, score in scores.items() if score is not None and score >= ENOUGH}
    return sorted(named, key=named.__getitem__, reverse=True)
