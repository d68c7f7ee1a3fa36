"""What each word of a status, direction or yes-or-no column means in this table."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

import polars as pl

from aerostrata.core.settings import setting
from aerostrata.core.words import counted, listed, some, verb
from aerostrata.ingest.grid import headings
from aerostrata.ingest.lexicon.lookup import concepts, means
from aerostrata.ingest.lexicon.meanings import (
    SIDES,
    UNKNOWN,
    has_happened,
    initials,
    is_surface,
    outcome,
    side_of_label,
    side_of_status,
    word_in,
    yes_or_no,
)
from aerostrata.ingest.mapping import fields as f
from aerostrata.ingest.mapping.direction import common_airport
from aerostrata.ingest.mapping.table import Question
from aerostrata.ingest.mapping.words import (
    BLANK,
    MIDNIGHT,
    WORD_MEANINGS,
    key_in,
    meaning_of,
    shown,
)
from aerostrata.ingest.profiles.kinds import Values
from aerostrata.ingest.profiles.profile import Profile
from aerostrata.ingest.reading.context import OTHER_STATUS
from aerostrata.ingest.reading.parts import settle_parts
from aerostrata.ingest.reading.reading import Reading, with_options
from aerostrata.ingest.reading.times import flew, true_times
from aerostrata.ingest.values.stamps import DAY
from aerostrata.ingest.values.words import each

_WORDS_QUOTED = 12
# An unknown status on more of the rows than this, with no actual times, may be "cancelled".
_FEW = 0.05
_SAME_SPELLING = 0.88
_TAXI_MINUTES = 20


def find_word_columns(reading: Reading) -> None:
    if reading.kind == "counts" and reading.has("arrivals", "departures"):
        reading.drop("direction")
        return
    _find_direction(reading)
    if reading.kind != "counts":
        _find_outcomes(reading)


def _find_direction(reading: Reading) -> None:
    """One airport's log may have a flag such as "isArrival". A network's needs no direction."""
    fields = reading.fields
    if len(reading.has(*f.ENDS)) < 2 or any(fields[end].distinct < 2 for end in f.ENDS):
        flags = [c for c in reading.free() if c.holds(Values.FLAGS) and _flagged_side(c)]
        # Beside times at both ends, "Arr Flag" says that a flight arrives on the next day.
        if len(flags) == 1 and len(reading.timed_sides()) < 2:
            fields.setdefault("direction", flags[0])
    elif (column := fields.get("direction")) and column.filled:
        half_blank = any(fields[end].filled < 0.9 for end in f.ENDS)
        # Two letters may stand for anything, unless the rows with one of them share an airport.
        home = reading.has("airport") or common_airport([end.codes for end in reading.of(*f.ENDS)])
        named = "direction" not in reading.by_values
        letters = column.holds(Values.DIRECTION_LETTERS) and (named or home)
        if not (half_blank or letters or column.holds(Values.DIRECTIONS)):
            reading.drop("direction")


def _find_outcomes(reading: Reading) -> None:
    """Without a column for them, cancellations are written wherever they fit."""
    fields = reading.fields
    # Where nothing else says so, a reason for cancelling says which flights were cancelled.
    reason = reading.inferred("cause") and "cancelled" in fields["cause"].concepts
    if reason and not reading.has("status", "cancelled") and not true_times(reading):
        del fields["cause"]
    only_remarks = reading.inferred("remarks") and not reading.has("status")
    if only_remarks and _are_statuses(fields["remarks"]):
        reading.move("remarks", "status")
    # A board writes "Cancelled" in the place of a gate or a time.
    shown_in = [c for c in reading.columns if c.concepts & {"gate", "estimated"}]
    shown_in += reading.of(*f.PLAN_OF, *f.DURATIONS)
    # CNX and CAN are airlines too, so it takes a whole word beside a flight's number.
    numbers = reading.of("flight", "arrival_flight", "departure_flight")
    shown_in += [c for c in numbers if all(re.search(r"[a-z]{6}|[^ -~]", w) for w in c.outcomes)]
    notes = (c for c in reading.free() if c.concepts & {"status", "note", "remark"})
    shown_in += [c for c in notes if not c.concepts & OTHER_STATUS]
    shown_in += [c for c in reading.columns if c.header == headings.OTHER]
    for column in (c for c in shown_in if c not in reading.among(reading.given.ignored)):
        if column.outcomes or column.header == headings.OTHER:
            fields.setdefault("remarks", column)


def _are_statuses(column: Profile) -> bool:
    return column.filled > 0.5 and column.mostly(lambda t: outcome(word_in(t)) == "operating", 0.5)


def _flagged_side(column: Profile) -> str | None:
    plain = column.concepts - {"flight", "movement", "runway"} <= {*SIDES}
    return side if plain and (side := side_of_label(column.header)) != UNKNOWN else None


def settle_words(reading: Reading) -> None:
    parts = settle_parts(reading) if reading.own and reading.kind != "flights" else {}
    for name in reading.has(*WORD_MEANINGS):
        if name == "part":
            found = parts
        elif name in f.TIMES:
            found = _midnight(reading, name) if reading.own and reading.kind == "flights" else {}
        elif flown := reading.layout.flown:
            found = {w: meaning_of(name, w, flown) for w in sorted(reading.fields[name].words)}
        elif reading.own or name == "status":
            found = _meanings(reading, name)
        else:
            continue
        reading.words[name] = found | _given(reading, name, found)
    if reading.inferred("remarks") and not reading.words["remarks"]:
        del reading.fields["remarks"], reading.words["remarks"]


def settle_flights_to_come(reading: Reading) -> None:
    """On a live board, a status whose rows come after the last that flew is of flights to come.

    That needs no translation. Their times are estimates, even under the header of actual ones.
    """
    latest = [*true_times(reading), *reading.has(*f.ESTIMATES)][:1]
    if not (reading.own and reading.kind == "flights" and latest and reading.has("status")):
        return
    plans = reading.has((f.PLAN_OF | f.ESTIMATES)[latest[0]])
    statuses = reading.fields["status"].words
    awaited = any("expected" in concepts(word, "status") for word in statuses)
    if plans and awaited and not true_times(reading) and not any(map(has_happened, statuses)):
        # Nothing has flown yet, so the board is a schedule.
        reading.set_aside += [reading.fields.pop(name) for name in reading.inferred(*f.ESTIMATES)]
        return
    planned = reading.stamps((*plans, *latest)[0])
    time = planned["day"].fill_null(reading.days()).fill_null(0) * DAY + planned["clock"]
    time += sum(reading.minutes_after(latest[0], plan).fill_null(0) for plan in plans)
    word = each(reading.fields["status"].cells, word_in, pl.String).replace("", None)
    side = reading.meanings("direction") if reading.has("direction") else reading.viewpoint.side
    told = each(word, side_of_status, pl.String).eq_missing(side) & word.is_not_null()
    rows = pl.DataFrame({"word": word.fill_null(word_in(BLANK)), "time": time})
    rows = rows.with_columns(flown=pl.when(told if told.any() else flew(reading)).then("time"))
    # A feed may be saved once a day. A flown flight is misdated if hardly any before it have flown.
    rows, flown, day = rows.sort("time"), pl.col("flown"), pl.col("time") // DAY
    credible = flown.filter(flown.cum_count() >= _FEW * pl.col("time").cum_count())
    now = pl.coalesce(credible.max().over(day), flown.max().over(day), flown.max())
    rows = rows.with_columns(ahead=pl.col("time") - now).group_by("word").agg(pl.median("ahead"))
    said = reading.words["status"]
    for text, ahead in rows.filter(pl.col("ahead") > 0).sort("word").rows():
        # An aircraft that is taxiing out has an actual time before it has departed.
        waiting = told.any() and (ahead > _TAXI_MINUTES or latest[0] in f.ESTIMATES)
        waiting &= side_of_status(text) != "arrival"
        waiting &= text not in _given(reading, "status", {text: ""})
        if said.get(text) == UNKNOWN or (waiting and said.get(text, "operating") == "operating"):
            said[text] = "not flown"


def unknown_words(reading: Reading) -> Iterator[Question]:
    for name, found in reading.words.items():
        if unknown := [word for word, meaning in found.items() if meaning == UNKNOWN]:
            yield _question(reading, name, unknown)


def as_written(column: Profile, name: str) -> dict[str, str]:
    """Each word as the table first has it."""
    if name == "part":
        return {key_in(name, value): value for value in reversed(column.values)}
    return {} if name in f.TIMES else {word: shown(cell) for word, cell in column.words.items()}


def _given(reading: Reading, name: str, found: dict[str, str]) -> dict[str, str]:
    """What the mapping says of the column's words, and over that, the user's list of words."""
    column, said = reading.fields[name], reading.given.words.items()
    own = (column.label, f.without_half(name))
    saved = {key[1]: to for key, to in said if isinstance(key, tuple) and key[0] in own}
    typed = {key_in(name, key): to for key, to in said if isinstance(key, str)}
    held = {MIDNIGHT} if name in f.TIMES else {*found, *column.words}
    words = saved | {word: meaning for word, meaning in typed.items() if word in held}
    return {word: meaning for word, meaning in words.items() if meaning in WORD_MEANINGS[name]}


def _meanings(reading: Reading, name: str) -> dict[str, str]:
    column = reading.fields[name]
    words = list(column.mentions if name == "remarks" else column.words)
    found = {word: meaning_of(name, word) for word in words}
    if UNKNOWN in found.values() and (days := reading.days()).has_nulls() and days.count():
        # A row with no date is a footer or a slip, and is dropped whatever it says.
        dated = set(each(column.cells.filter(days.is_not_null()), word_in, pl.String))
        found = {word: said for word, said in found.items() if said != UNKNOWN or word in dated}
    if name == "direction":
        if (side := _flagged_side(column)) and column.holds(Values.FLAGS):
            (other,) = {*SIDES} - {side}
            return {word: side if yes_or_no(word) == "yes" else other for word in words}
        return found | initials({word for word in found if len(word) == 1})
    if name == "remarks":
        found |= dict.fromkeys(_unclear_remarks(reading, column), UNKNOWN)
    if f.without_half(name) in ("status", "remarks"):
        home = (reading.given.airport or "").lower()
        here = [w for w, said in found.items() if said == "diverted away" and home in w.split()]
        found |= dict.fromkeys(here, "diverted here")
        found |= {w: _like(w, found) for w, said in found.items() if said == UNKNOWN}
        found |= _by_actual_times(reading, name, found) if true_times(reading) else {}
    if name == "diverted" and len(reading.has(*f.ENDS)) < 2 and UNKNOWN in found.values():
        # In one airport's log, a flight with an actual time was there, diverted or not.
        there = (w for w, (rows, _, flown) in _tally(reading, column).items() if flown == rows)
        found |= {word: "no" for word in there if found.get(word) == UNKNOWN}
    return found


def _like(word: str, found: dict[str, str]) -> str:
    """A status that is mistyped or garbled means what its column's other spelling does."""
    if is_surface(word):
        return "not flown"
    understood = [other for other, said in found.items() if said != UNKNOWN]
    alike = get_close_matches(word, understood, 1, _SAME_SPELLING)
    negated = concepts(word, "status") & {"not", "revoked"} or word[:2] != "".join(alike)[:2]
    return UNKNOWN if negated else found[alike[0]]


def _unclear_remarks(reading: Reading, column: Profile) -> list[str]:
    """Where no actual time shows that a flight flew, a remark may be all that says it did not."""
    heading = column.header == headings.OTHER
    if column.distinct == 1 and column.filled == 1 and reading.rows > 5:
        return []
    if true_times(reading) or (reading.has("status", "cancelled", "operated") and not heading):
        return []

    strictly = heading or (reading.kind == "flights" and "remark" in column.concepts)
    return [word for word in column.words if is_ominous(word, unless_everyday=strictly)]


def is_ominous(word: str, *, unless_everyday: bool = False) -> bool:
    """Whether a remark that is not understood may say that its flight did not fly."""
    if outcome(word) != UNKNOWN or yes_or_no(word) != UNKNOWN or word[0].isdigit():
        return False
    meant = concepts(word, "status")
    everyday = meant & {"everyday", "pending", "late", "passengers", "operated", "not the flight"}
    return bool(meant & {"ominous", "not"}) or (unless_everyday and not everyday)


def _tally(reading: Reading, column: Profile) -> dict[str, tuple[int, int, int]]:
    """For each word: its rows, those with an actual time, and those where that is not the plan."""
    timed = pl.any_horizontal(False, *(reading.stamps(t)["clock"] > 0 for t in true_times(reading)))
    rows = pl.DataFrame({"word": each(column.cells, word_in, pl.String), "flew": flew(reading)})
    found = rows.with_columns(timed=timed).group_by("word")
    return {w: tuple(n) for w, *n in found.agg(pl.len(), pl.sum("timed", "flew")).rows()}


def _by_actual_times(reading: Reading, name: str, found: dict[str, str]) -> dict[str, str]:
    """A word needs no translation where the rows' own times settle whether each of them counts."""
    # A board writes its estimate where the actual time will stand.
    awaited = [word for word in found if concepts(word, "status") == {"expected"}]
    settled = dict.fromkeys(awaited, "not flown") if any(map(has_happened, found)) else {}
    unknown = [word for word, meaning in found.items() if meaning == UNKNOWN]
    tally = _tally(reading, reading.fields[name]) if unknown else {}
    for word in unknown:
        rows, timed, flown = tally.get(word, (0, 0, 0))
        if name == "status" and means(word, "status", "ominous") and timed:
            # The times of a flight that has returned may be those at its origin.
            continue
        if flown * 2 > rows or (rows <= _FEW * reading.rows and flown == timed):
            abbreviated = "cancelled".startswith(word) and not timed
            settled[word] = "cancelled" if abbreviated else "operating"
        elif name == "remarks":
            settled[word] = "cancelled"
    return settled


def _midnight(reading: Reading, name: str) -> dict[str, str]:
    """Some systems write 00:00 for a time that they lack."""
    clocks = reading.stamps(name)["clock"]
    zero = (clocks == 0).fill_null(False)
    beside = int(((clocks + 30) % DAY <= 60).filter(~zero).sum())
    if reading.turnarounds:
        # A night stop's missing half has 00:00 as its plan, and is no flight at all.
        plans = reading.has(f.PLAN_OF.get(name, ""))
        zero &= (reading.stamps(plans[0])["clock"] > 0).fill_null(False) if plans else False
    if zero.sum() <= beside / 4:
        return {}
    if reading.is_zero(name).sum() * 2 > zero.sum():
        return {MIDNIGHT: "blank"}
    for partner in reading.has(f.PLAN_OF.get(name) or f.ACTUAL_OF[name]):
        if (gap := reading.minutes_after(name, partner).abs().filter(zero)).count():
            return {MIDNIGHT: "blank"} if (gap > 180).sum() * 2 > gap.count() else {}
    usual = clocks.filter(~zero).drop_nulls().unique_counts().quantile(0.9)
    if usual is None:
        return {MIDNIGHT: "blank"} if zero.sum() > 2 and len(reading.has(*f.TIMES)) > 1 else {}
    odd = zero.sum() > max(2, 2 * usual, 0.01 * clocks.count())
    return {MIDNIGHT: UNKNOWN} if odd else {}


def _question(reading: Reading, name: str, unknown: list[str]) -> Question:
    column, meanings = reading.fields[name], WORD_MEANINGS[name]
    written = as_written(column, name)
    words = [written.get(word, word) for word in unknown]
    choices = [",".join(f"{word}={meaning}" for word in words) for meaning in meanings]
    if name in f.TIMES:
        cause = (
            f"far too many flights in the column {column.label!r} are at {MIDNIGHT}, which may "
            "stand for a time that is not known."
        )
        ways = ("it does", "those flights were at midnight")
        return with_options(cause, "words", dict(zip(choices, ways, strict=True)), column.label)
    if name == "part":
        cause = (
            f"the rows that have {words[0]!r} in the column {column.label!r} are always the sum of "
            "the others, so they may be totals."
        )
        ways = ("they are further flights", "they are totals")
        return with_options(cause, "words", dict(zip(choices, ways, strict=True)), column.label)
    tally = _tally(reading, column)

    def evidence(word: str) -> str:
        rows, timed, _ = tally.get(word, (0, 0, 0))
        shown_by = f", {timed:,} with an actual time" if true_times(reading) else ""
        sampled = "" if reading.complete else " of a sample"
        return f"{written.get(word, word)!r} ({counted(rows, 'row')}{sampled}{shown_by})"

    holds = {"direction": "directions", "status": "statuses", "remarks": "remarks"}
    foreign = not "".join(words).isascii()
    garbled = f" If they are garbled, give {setting('encoding')}." if foreign else ""
    return Question(
        f"the column {column.label!r} seems to hold "
        f"{holds.get(f.without_half(name), 'a yes or a no')}, but "
        f"{some(list(map(evidence, unknown)), _WORDS_QUOTED)} {verb(len(words), 'is', 'are')} not "
        "understood.",
        f"Say what {verb(len(words), 'it', 'each')} means with "
        f"{setting('words', f'{words[0]}=MEANING')}. The meanings are {listed(meanings)}. If the "
        f"column does not matter, give {setting('columns', f'ignore={column.label}')}.{garbled}",
        "words",
        tuple(choices),
        column.label,
    )
