"""What a heading or the label of a column of counts says: a direction, an hour, a day or a part."""

import re

from aerostrata.ingest.lexicon.lookup import FILLER, concepts, pattern, tokens
from aerostrata.ingest.lexicon.meanings import SIDES, UNKNOWN, side_of_label
from aerostrata.ingest.values.stamps import date_and_clock, hours_added

# The concepts of a label that says only what is counted, as "Sum of arrival flights" does.
_MEASURE = {*SIDES, FILLER, "runway", "count", "movement", "flight", "number", "aircraft"}
NOT_MOVEMENTS = {"passengers", "people", "seats", "load", "delay", "compared"}
# Parts of one kind add up to the whole airport.
_KINDS_OF_PART = ({"terminal", "gate", "side", "runway"}, {"part"}, {"rules"})
_YEAR = re.compile(r"(19|20)\d\d")
_HALF, _UNIT = pattern("clock", "am", "pm"), pattern("clock", FILLER)
_HOUR = re.compile(
    rf"(?:1899-12-3[01] )?(?:{_UNIT}|x)?[ _]?"
    rf"(?P<hour>\d\d?)(?:[:h.]?(?P<minute>\d\d)(?::00)?)? ?(?P<half>{_HALF})?(?:{_UNIT})?"
    rf"(?: ?(?:[-–~]|{pattern('clock', 'to')}) ?"
    rf"(?:(?P<end>\d\d?)(?:[:h.]?\d\d){{0,2}} ?(?P<end_half>{_HALF})|[\d:h.]+ ?(?:{_UNIT})?))?"
)
DATE_WITHIN = re.compile(
    r"(?<!\d)(\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}"
    r"|(?<!\b[A-Z])\d\d?[^\W\d]{0,2}\.?[ -]?[^\W\d]{3,}\.?,?[ -]?\d{4}"
    r"|\d\d[A-Za-z]{3}\d\d|[^\W\d]{3,} \d\d?[^\W\d]{0,2},? \d{4})(?!\d)"
)


def direction_and_rest(label: str) -> tuple[str | None, str]:
    """`T1 arrival flights` as ("arrival", "T1"). A letter gives a direction too, as in `A06`."""
    side = side_of_label(label)
    # "Starts" may mean many things, but over figures it counts departures.
    if side == UNKNOWN and len(sides := concepts(label) & {*SIDES}) == 1 and _counts_a_side(label):
        (side,) = sides

    def kept(word: re.Match[str]) -> str:
        nonlocal side
        found = tokens(word[0], "label")
        lettered = len(word[0]) < 3 and word[0].isascii()
        if lettered and side == UNKNOWN and len(sides := concepts(word[0]) & {*SIDES}) == 1:
            (side,) = sides
            return ""
        measure = all(any({*c.split("+")} <= _MEASURE for c in t.concepts) for t in found)
        return "" if measure and not (lettered and len(word[0]) == 1) else word[0]

    named = kind_of_part(label) is not None
    rest = label if named else re.sub(r"[A-Za-zÀ-ɏ]+(?:-[oO]ffs?)?|[^\W\d_A-Za-zÀ-ɏ]+", kept, label)
    return None if side == UNKNOWN else side, " ".join(rest.replace("_", " ").split())


def _counts_a_side(label: str) -> bool:
    counts = {f"{side}+count" for side in SIDES}
    return any(counts & {*token.concepts} for token in tokens(label, "label"))


def kind_of_part(label: str) -> int | None:
    """Which kind of share of an airport's traffic a label names: a terminal, a border or rules."""
    if _YEAR.search(label):
        return None
    words = [t for t in tokens(label, "label") if not t.text.isdigit()]
    for n, kind in enumerate(_KINDS_OF_PART):
        fits = [bool(kind & set(token.concepts)) for token in words]
        others = (token for fit, token in zip(fits, words, strict=True) if not fit)
        if any(fits) and len(tokens(label, "label")) < 5 and all(len(t.text) == 1 for t in others):
            return n
    return None


def counts_other_things(title: str) -> bool:
    """Whether it speaks of passengers, seats or the like, and not of their flights."""
    meant = concepts(title)
    return bool(meant & NOT_MOVEMENTS) and not meant & {"flight", "movement", "aircraft"}


def minute_of(label: str) -> int | None:
    """The start of an hour or a bin such as `6`, `H06`, `6 am`, `0600-0659` or `6时`."""
    parts = _HOUR.fullmatch(re.sub(r"[.,]0?$", "", label.lower()))
    if not parts:
        return None
    hour, minute = int(parts["hour"]), int(parts["minute"] or 0)
    if parts["half"]:
        hour = hour % 12 + hours_added(parts["half"])
    elif parts["end_half"]:
        # Only the end has its half of the day: 6-7 pm starts at 18:00, and 11-12 pm at 11:00.
        end = int(parts["end"]) % 12 + hours_added(parts["end_half"])
        hour = (end - (end - hour) % 12) % 24
    return hour * 60 + minute if hour <= 24 and minute < 60 else None


def is_day(cell: str) -> bool:
    """Whether it is a date with no time. A spreadsheet writes one as its midnight."""
    dated, clock = date_and_clock(cell)
    return dated and not clock and not (cell.isdigit() and len(cell) != 8)
