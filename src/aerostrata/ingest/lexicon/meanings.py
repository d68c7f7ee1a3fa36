"""What a status, a direction or a yes or no means, whether it stands in a cell or in a heading."""

import re
from functools import lru_cache

from aerostrata.ingest.lexicon.lookup import FILLER, concepts, means, pattern, plain, terms, tokens

UNKNOWN = "?"
SIDES = ("arrival", "departure")

# After a clock, such letters name its zone, which is checked to be the airport's own.
ZONE_LETTERS = pattern("clock", "zone")
ZONED_CLOCK = rf"(?i)\d:\d\d\s*(?:[ap]m)?\s*({ZONE_LETTERS})\b"
_CODE = re.compile(r"[A-Za-z]{1,3}\d+")
_ONE, _ZERO = (re.compile(rf"{digit}([.,]0*(e\+0+)?)?") for digit in "10")
_GOING_AHEAD = {"arrived", "departed", "operated", "expected", "pending", "late"}


@lru_cache(maxsize=1 << 14)
def word_in(cell: str) -> str:
    """The word that a cell stands for: `Landed 9:05` and `LANDED` are one. ST1 and ST2 are two."""
    letters = re.sub(r"[\W\d_]+", " ", re.sub(ZONED_CLOCK, "", plain(cell))).strip()
    return letters if len(letters) > 1 and not _CODE.fullmatch(cell) else plain(cell)


@lru_cache(maxsize=1 << 14)
def is_blank(word: str) -> bool:
    return not re.search(r"[^\W_]", word) or means(word, "cell", "blank")


@lru_cache(maxsize=1 << 14)
def is_total(word: str) -> bool:
    """As `Total`, `All piers` or `May total`. A row such as `of which cargo` is left out alike."""
    found = tokens(word, "cell")
    return any("total" in token.concepts for token in (*found[:1], *found[-1:]))


def is_surface(cell: str) -> bool:
    """Whether an aircraft type is in fact a train or a bus."""
    return "surface" in concepts(cell, "cell")


def says_codeshare(cell: str) -> bool:
    """As `Codeshare` and `Operated by LH 400` do."""
    return "codeshare" in concepts(cell) or "operated by" in concepts(cell, "cell")


def yes_or_no(word: str) -> str:
    word = word.rstrip(".")
    if _ONE.fullmatch(word) or means(word, "cell", "yes"):
        return "yes"
    return "no" if is_blank(word) or _ZERO.fullmatch(word) or means(word, "cell", "no") else UNKNOWN


def has_stops(cell: str) -> bool:
    """Whether a cell has a number of stops, or their names."""
    none = re.match(r"0+\b", cell) or yes_or_no(word_in(cell)) == "no"
    return not none and not means(cell, "cell", "nonstop")


@lru_cache(maxsize=1 << 14)
def outcome(word: str) -> str:
    """What a status says became of a flight, or UNKNOWN.

    >>> [outcome(word) for word in ("wx cancelled", "not operated", "catering cancelled")]
    ['cancelled', 'cancelled', '?']
    """
    found = [t for t in tokens(word, "status") if t.concepts or not _is_noise(t.text)]
    meant = concepts(word, "status")
    if meant & {"cancelled", "diverted"} and meant & {"not", "revoked"}:
        return "operating" if len(found) == 2 and "not" in found[0].concepts else UNKNOWN
    if "cancelled" in meant:
        return _cancellation(word)
    if means(word, "status", "cancelled alone") or meant >= {"not", "operated"}:
        return "cancelled"
    if "diverted" in meant:
        if "from" in meant:
            return "diverted here"
        airport = len(found) == 2 and len(found[1].text) == 3 and not found[1].concepts
        return "diverted away" if "to" in meant or airport else "diverted"
    understood = all({FILLER, "because", *_GOING_AHEAD} & set(t.concepts) for t in found)
    # A delay may give any reason, as long as nothing in it hints that the flight stayed.
    delayed = meant >= {"late", "because"} and not meant & {"not", "ominous"}
    ahead = understood and (meant & _GOING_AHEAD or len(found) > 1)
    return "operating" if ahead or delayed or is_blank(word) else UNKNOWN


def _is_noise(text: str) -> bool:
    return len(text) < 2 or text.isdigit()


def _cancellation(word: str) -> str:
    """`Cancelled: crew` gives a reason. `Catering cancelled` may not be about the flight."""
    meant, found = concepts(word, "status"), tokens(word, "status")
    if "not the flight" in meant:
        return "operating"
    at = next(n for n, token in enumerate(found) if "cancelled" in token.concepts)
    subject = [t for t in found[:at] if t.text.isascii() and not (t.concepts or _is_noise(t.text))]
    return UNKNOWN if subject or "passengers" in meant else "cancelled"


def is_status(cell: str) -> bool:
    return bool(concepts(cell, "status"))


def has_happened(status: str) -> bool:
    """Whether a time beside these words is an actual one, as in `Landed 9:05`."""
    meant = concepts(status, "status")
    return bool(meant & {"arrived", "departed"}) and not meant & {"expected", "not"}


def side_of_status(word: str) -> str:
    """`Landed` is said of arrivals, and `Departed` of departures."""
    meant = concepts(word, "status")
    return _one_side("arrived" in meant, "departed" in meant)


def side_of_label(label: str) -> str:
    """The one direction that a header, a title or a file's name speaks of, or UNKNOWN.

    Words that may mean something else, such as `in` and `start`, do not count.
    """
    plain_words = (t for t in tokens(label, "label") if len(t.concepts) == 1 and len(t.text) > 1)
    meant = {part for token in plain_words for part in token.concepts[0].split("+")}
    return _one_side("arrival" in meant, "departure" in meant)


def direction(word: str) -> str:
    """What a word in a column of directions means: arrival, departure, neither or UNKNOWN."""
    whole = [c for c in (*SIDES, "neither") if means(word, "direction", c)]
    if whole or is_blank(word) or is_total(word) or outcome(word) == "cancelled":
        return next(iter(whole), "neither")
    is_one_word = len(tokens(word, "label")) == 1 and len(word) > 2
    # As a header, "On time" may be that of the landing.
    alone = concepts(word) if is_one_word and "time" not in concepts(word) else ()
    found = (side_of_label(word), _one_side(*(s in alone for s in SIDES)), side_of_status(word))
    return next((side for side in found if side != UNKNOWN), UNKNOWN)


def initials(words: set[str]) -> dict[str, str]:
    """The directions of two letters that are a known pair, as L and S for Landung and Start."""
    pairs = (pair.split() for pair in terms("direction", "pair"))
    return dict(zip(next((p for p in pairs if set(p) == words), ()), SIDES, strict=False))


def _one_side(arrives: bool, departs: bool) -> str:
    return UNKNOWN if arrives == departs else "arrival" if arrives else "departure"
