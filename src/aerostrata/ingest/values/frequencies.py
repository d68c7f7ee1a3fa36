"""How often a route is flown, as route lists write it in words."""

import re

from aerostrata.ingest.lexicon.lookup import concepts, tokens

_NUMBER = re.compile(r"\d{1,3}(?!\d) ?[xX×]?")
# The flights in a week, for one in each such period.
_IN_A_WEEK = {frozenset({"day"}): 7, frozenset({"week"}): 1}


def weekly_flights(text: str) -> int | None:
    """The flights in a week. A number with no period is of a week, as it is beside "Daily".

    >>> [weekly_flights(text) for text in ("Daily", "2x daily", "3/week", "4x", "Seasonal")]
    [7, 14, 3, 4, None]
    """
    number = _NUMBER.match(text)
    period = text[number.end() :] if number else text
    if not all(token.concepts for token in tokens(period, "frequency")):
        return None
    meant = concepts(period, "frequency")
    times = int(number[0].rstrip(" xX×")) if number else 2 if "twice" in meant else 1
    each = _IN_A_WEEK.get(meant - {"twice"}) if period else number and 1
    return times * each if each else None
