"""The marks that say on which days a flight operates, in a column for each day."""

from collections.abc import Iterable

from aerostrata.ingest.lexicon.lookup import concepts
from aerostrata.ingest.lexicon.meanings import word_in, yes_or_no

# Beside a mark of one of these kinds, those of the later kinds are days with no flight.
_TICKS, _RINGS, _CROSSES = {*"✓✔√☑●Yy"}, {*"○◯Oo"}, {*"Xx"}


def operating_marks(cells: Iterable[str | None]) -> list[str]:
    """Those of a table's marks that stand for a flight.

    >>> operating_marks(["X", "-"]), operating_marks(["✓", "X", "A320", "n/a"])
    (['X'], ['A320', '✓'])
    """
    marks = set(filter(None, cells))
    kinds = [kind for kind in (_TICKS, _RINGS, _CROSSES) if kind & marks]
    others = marks - _TICKS - _RINGS - _CROSSES
    return sorted([*filter(is_marked, others), *(kinds[0] & marks if kinds else ())])


def is_marked(text: str) -> bool:
    """Any word marks a flight, unless it says no."""
    denied = concepts(text, "status") & {"not", "cancelled"}
    return yes_or_no(word_in(text)) != "no" and not denied
