"""Settings: parse them from text, and name them in messages as keywords, flags or labels."""

import json
import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from aerostrata.core.errors import InputError

T = TypeVar("T")

# From a keyword and its value, if it has one, to what the command line or the app calls them.
Wording = Callable[[str, object], str]

_MOST_K = 1000
_MARK = re.compile(r'`([a-z_]+)=(True|-?\d+(?:\.\d+)?|"(?:[^"\\]|\\["\\/bfnrtu])*")?`')


def setting(keyword: str, value: str | float | None = None) -> str:
    """A keyword of the API as Python has it: `airport=`, `paper=True` or `weight="links"`."""
    if value is None:
        return f"`{keyword}=`"
    return f"`{keyword}={True if value is True else json.dumps(value, ensure_ascii=False)}`"


def reworded(text: str, wording: Wording) -> str:
    """The text, with each `setting` in it replaced by its `wording`."""

    def word(mark: re.Match[str]) -> str:
        keyword, value = mark.groups()
        return wording(keyword, value and (value == "True" or json.loads(value, strict=False)))

    return _MARK.sub(word, text)


def in_words(text: str) -> str:
    """The text for a page or a file, whose reader may know neither keywords nor flags."""

    def word(keyword: str, value: object) -> str:
        name = f"the “{keyword.replace('_', ' ')}” setting"
        return name if value is None or value is True else f"{name} ({value})"

    return re.sub(r"(^|\. )the (?=“)", r"\1The ", reworded(text, word))


def as_list(given: object) -> list[str]:
    """The words of "A,B", of ["A", "B"], or of both at once. None has none."""
    if given is None:
        return []
    texts = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return [word for text in texts for part in str(text).split(",") if (word := part.strip())]


def parse_k(k: str | T) -> list[int] | T:
    """The numbers that a text such as "4", "3,4,5" or "2-8" names. Any other value is kept."""
    if not isinstance(k, str):
        return k
    parts = [re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", part.strip()) for part in k.split(",")]
    spans = [range(int(m[1]), int(m[2] or m[1]) + 1) if m else range(0) for m in parts]
    if not all(span and span[0] >= 1 and span[-1] <= _MOST_K for span in spans):
        raise InputError(
            f"{setting('k', k)} is not understood.",
            f"Give whole numbers from 1 to {_MOST_K}: 4, or 3,4,5, or 2-8.",
            setting="k",
        )
    return sorted({number for span in spans for number in span})
