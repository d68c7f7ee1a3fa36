"""Whose log a table is, and which way its flights go."""

import re

import polars as pl

from aerostrata.core.errors import InputError
from aerostrata.core.settings import setting
from aerostrata.ingest.layouts.layout import Side
from aerostrata.ingest.mapping.direction import FIELDS, Direction
from aerostrata.ingest.mapping.infer.draft import Draft
from aerostrata.ingest.mapping.infer.suitability import directions_in
from aerostrata.ingest.mapping.layouts.names import ACTUAL, AIRPORTS, EITHER_END, SCHEDULED
from aerostrata.ingest.mapping.vocabulary.words import UNKNOWN, meaning_of, meanings
from aerostrata.ingest.values.glossary import ideas
from aerostrata.ingest.values.words import airport_code

_IN_NAME: dict[Side, set[str]] = {
    "departure": {"dep", "deps", "departure", "departures", "outbound"},
    "arrival": {"arr", "arrs", "arrival", "arrivals", "inbound"},
}
_IN_CHINESE: dict[Side, str] = {"departure": "出港|离港", "arrival": "进港|到港"}
_NEARLY_ALL = 0.9
_FEW = 0.1


def infer_direction(draft: Draft) -> None:
    layout, home = draft.layout, draft.given.airport
    _direction_in_status(draft)
    words = draft.words.get("direction", {})
    if layout.home and (titled := re.search(layout.home, draft.title)):
        home = titled[1]
    if draft.own and layout.kind != "counts":
        _home_under_one_header(draft)
    timed = [side for side, times in FIELDS.items() if draft.has(*times)]
    side = None
    if layout.kind == "routes" or (layout.marks and not layout.home):
        home = None
    elif layout.kind == "counts":
        home = None if draft.has("airport") else _required(draft, home)
    elif len(draft.has("origin", "destination")) < 2:
        side = None if draft.has("direction") else layout.only or _side(draft, timed, home)
        named = {"departure": "origin", "arrival": "destination", None: "airport"}[side]
        home = None if draft.has("airport", named) else _required(draft, home)
    elif not draft.has("direction"):
        if timed or not draft.has(*EITHER_END):
            home = None
        elif not draft.has("airport"):
            home = _always_an_end(draft, home)
    if draft.given.side and side is None:
        raise InputError(
            f"the mapping says that every row is an {draft.given.side}, but its columns give the "
            "direction.",
            "Leave the mapping's direction blank.",
            setting="mapping",
        )
    draft.direction = Direction(home, side, words)


def side_in(text: str) -> Side | None:
    """The one direction that a file's name or title speaks of."""
    found = ideas(text)
    sides = [s for s, words in _IN_NAME.items() if found & words or re.search(_IN_CHINESE[s], text)]
    return sides[0] if len(sides) == 1 else None


def place_names(draft: Draft) -> list[str]:
    """Among the names of cities, Goa and Leh are not the codes of Genoa and Le Havre."""
    fields = draft.has(*AIRPORTS) if draft.own else []
    values = {value for field in fields for value in draft.fields[field].values}
    short = {value for value in values if len(value) <= 4 and value.isalpha()}
    long = {value for value in values - short if airport_code(value) == value and len(value) > 4}
    if len(long) <= len(short):
        return []
    capitals = sum(map(str.isupper, long)) * 2 > len(long)
    home = draft.given.airport
    return sorted(
        name for name in short if name.upper() != home and (capitals or not name.isupper())
    )


def _direction_in_status(draft: Draft) -> None:
    """Landed beside Departed gives the direction, unless the board follows flights to their end."""
    if not draft.own or draft.layout.kind != "flights":
        return
    ends, fields = draft.has("origin", "destination"), draft.fields
    timed = [side for side, times in FIELDS.items() if draft.has(*times)]
    if draft.has("direction") or draft.given.side or 2 in (len(ends), len(timed)):
        return
    for field in draft.has("status", "remarks")[:1]:
        column, signs = fields[field], [*ends, *draft.has(*SCHEDULED, *ACTUAL)]
        sides = meanings(column.cells, "direction", {})
        fewer = min((sides == side).sum() for side in FIELDS)
        if fewer <= _FEW * len(sides) or side_in(draft.name) or side_in(draft.title):
            return
        words = {w: meaning_of("direction", w) for w in column.words}
        words |= {w: "neither" for w, said in draft.words[field].items() if said == "cancelled"}
        if not signs and UNKNOWN not in words.values():
            fields["direction"], draft.words["direction"] = column, words
        elif not draft.confirmed(*signs):
            choices = [f"direction={column.label}", *(f"{f}={fields[f].label}" for f in signs[:1])]
            ways = ("it says which flights arrive and which depart", "all go one way")
            raise InputError(
                f"{column.quoted()} has both landings and departures, and no other column gives "
                "each flight's direction.",
                " ".join(
                    f"If {way}, give {setting('columns', choice)}."
                    for way, choice in zip(ways, choices, strict=False)
                ),
                setting="columns",
                choices=choices,
            )


def _home_under_one_header(draft: Draft) -> None:
    """Some boards put their own airport under "origin" for arrivals too."""
    ends = draft.has("origin", "destination")
    if len(ends) < 2 or not draft.has("direction"):
        return
    arrives = draft.arrives()
    for end, far, misplaced in (
        ("origin", "destination", arrives),
        ("destination", "origin", ~arrives),
    ):
        codes, others = draft.codes(end), draft.codes(far).filter(misplaced)
        home = codes.drop_nulls().mode().min()
        if home is None or (codes != home).sum() > (1 - _NEARLY_ALL) * codes.count():
            continue
        known = (~misplaced).any() or home == draft.given.airport or others.n_unique() > 3
        if known and codes.filter(misplaced).count() and (others != home).any():
            draft.fields["other"] = draft.fields.pop(far)
            draft.fields.setdefault("airport", draft.fields.pop(end))
            return


def _required(draft: Draft, home: str | None) -> str:
    if home is None:
        raise InputError(
            f"this seems to be one airport's {draft.layout.name}, but it does not name its own "
            "airport.",
            f"Give it with {setting('airport')}, or name its column with "
            f"{setting('columns', 'airport=HEADER')}.",
            setting="airport",
        )
    return home


def _always_an_end(draft: Draft, home: str | None) -> str:
    """A single time is at the airport whose log it is."""
    pairs = pl.DataFrame({end: draft.codes(end) for end in ("origin", "destination")}).drop_nulls()
    seen = pl.concat([pairs["origin"], pairs.filter(pl.nth(0) != pl.nth(1))["destination"]])
    counts = seen.value_counts(sort=True).rows()
    common = [code for code, count in counts if count > _NEARLY_ALL * pairs.height]
    found = common[0] if len(common) == 1 else home
    if found is None:
        field = draft.has(*EITHER_END)[0]
        column, basis = draft.fields[field], "actual" if field == "time" else "scheduled"
        choices = [f"{basis}_{side}={column.label}" for side in FIELDS]
        raise InputError(
            f"it has one time for each flight, in {column.quoted()}, which could be at either end.",
            f"Say which with {' or '.join(setting('columns', choice) for choice in choices)}, or "
            f"give the airport whose log it is with {setting('airport')}.",
            setting="columns",
            choices=choices,
        )
    return str(found)


def _side(draft: Draft, timed: list[Side], home: str | None) -> Side | None:
    """Which way the flights go in a file with no direction and at most one end."""
    named = side_in(draft.name) or side_in(draft.title)
    if draft.given.side:
        if named not in (None, draft.given.side):
            raise InputError(
                f"its name or title speaks of {named}s, but its mapping of {draft.given.side}s.",
                "Save a mapping of its own for it.",
                setting="mapping",
            )
        return "arrival" if draft.given.side == "arrival" else "departure"
    # Beside the log's own time, one that is named for an end may be at the far end.
    if named and draft.has("scheduled_time") and not draft.has("origin", "destination"):
        return named
    if len(timed) == 1:
        return timed[0]
    far: dict[str, Side] = {"origin": "arrival", "destination": "departure"}
    for end in draft.has(*far):
        own = set(draft.codes(end).drop_nulls()) == {home}
        return next(other for other in far.values() if other != far[end]) if own else far[end]
    if timed or named:
        return None if timed else named
    raise _undirected(draft)


def _undirected(draft: Draft) -> InputError:
    cause = "this seems to be one airport's log, but it does not say which flights arrive and "
    pairs = [c for c in draft.unread() if len(directions_in(c)) == 2 and not c.has_dates]
    choices = [f"direction={column.label}" for column in pairs]
    ways = [
        f"If {c.quoted()} does, give {setting('columns', f'direction={c.label}')}." for c in pairs
    ]
    for field in draft.has(*EITHER_END)[:1]:
        basis = "actual" if field == "time" else "scheduled"
        one_way = [f"{basis}_{side}={draft.fields[field].label}" for side in reversed(FIELDS)]
        choices += one_way
        options = " or ".join(setting("columns", choice) for choice in one_way)
        ways = [*ways[:2], f"If all go one way, give {options}."]
    return InputError(cause + "which depart.", " ".join(ways), setting="columns", choices=choices)
