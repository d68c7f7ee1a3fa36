"""How often a route is flown, as route lists write it in words."""

import re

from aerostrata.ingest.lexicon.lookup import concepts, tokens
from aerostrata.ingest.values.weekdays import weekdays

_TIMES = re.compile(r"(\d{1,2})(?:\.0)?(?!\d) ?[xX×]?")
_IN_A_WEEK = {"day": 7, "week": 1}


def weekly_flights(text: str) -> int | None:
    """The flights in a week. A number with no period is of a week, as it is beside "Daily".

    >>> [weekly_flights(text) for text in ("2x daily", "3/week", "4x", "Mon-Fri", "Seasonal")]
    [14, 3, 4, 5, None]
    """
    times = _TIMES.match(text)
    words = text[times.end() :] if times else text
    if times and not words:
        return int(times[1])
    if days := weekdays(text):
        return len(days)
    meant = concepts(words, "frequency")
    periods = [period for period in _IN_A_WEEK if period in meant]
    if len(periods) != 1 or not all(token.concepts for token in tokens(words, "frequency")):
        return None
    spelled = 2 if "twice" in meant else 1
    return (int(times[1]) if times else spelled) * _IN_A_WEEK[periods[0]]
