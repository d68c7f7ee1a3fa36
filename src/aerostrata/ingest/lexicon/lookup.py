"""Split a text into the terms of `lexicon.tsv`, and give the concepts that they stand for.

A row of that file lists the terms of one language for one concept in one context. An underscore is
a space within a term, and a term that ends in `*` is a stem. A concept such as `arrival+runway` is
both of its parts. A term that stands under several concepts is ambiguous, and may mean any of them.
"""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from itertools import islice, product
from typing import Literal, NamedTuple

# "label" is for headers, titles and file names. The others are for what stands in cells.
Context = Literal[
    "label",
    "status",
    "direction",
    "cell",
    "date",
    "weekday",
    "clock",
    "zone",
    "service",
    "frequency",
]
FILLER = "filler"

_LETTERS = str.maketrans({"ı": "i", "ł": "l", "ø": "o", "æ": "ae", "ð": "d", "º": "", "°": ""})
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# Thai, Chinese, Japanese and Korean, in which words are not set apart by spaces.
_UNSPACED = "\u0e00-\u0e7f\u3040-\ud7ff"
_WORD = re.compile(rf"[{_UNSPACED}]+|[^\W\d_{_UNSPACED}]+|\d+")
_LETTER = re.compile(r"[^\W\d_]")
_LONGEST_TEXT, _LONGEST_PHRASE, _LONGEST_COMPOUND = 200, 4, 30
_MOST_SENSES = 64
# Where words may be written as one, as in "depapt" and "GateClosed".
_SHORTEST_PART = {"label": 2, "status": 4}


class Token(NamedTuple):
    """A word or a phrase, and the concepts that it may stand for. An unknown one has none."""

    text: str
    concepts: tuple[str, ...]


class Sense(NamedTuple):
    """One way to understand a label: its concepts, and how many of its words are unknown."""

    concepts: frozenset[str]
    unknown: int


def plain(text: str) -> str:
    """The text in lower case, with no accents."""
    if text.isascii():
        return text.lower()
    parts = unicodedata.normalize("NFKD", text.casefold().translate(_LETTERS))
    return unicodedata.normalize("NFC", "".join(c for c in parts if not unicodedata.combining(c)))


@lru_cache(maxsize=1 << 14)
def tokens(text: str, context: Context) -> tuple[Token, ...]:
    """The longest known phrases in a text, with compounds split.

    >>> [token.text for token in tokens("offBlock Abflugzeit", "label")]
    ['off block', 'abflug', 'zeit']
    """
    known, found = _terms(context), []
    words = _WORD.findall(plain(_CAMEL_CASE.sub(" ", text[:_LONGEST_TEXT])))
    while words:
        lengths = range(min(_LONGEST_PHRASE, len(words)), 1, -1)
        length = next((n for n in lengths if " ".join(words[:n]) in known), 1)
        phrase, words = " ".join(words[:length]), words[length:]
        found += [Token(part, _concepts(part, known)) for part in _split(phrase, context)]
    return tuple(found)


@lru_cache(maxsize=1 << 14)
def concepts(text: str, context: Context = "label") -> frozenset[str]:
    """All that any word of the text may mean."""
    meant = (concept for token in tokens(text, context) for concept in token.concepts)
    return frozenset(part for concept in meant for part in concept.split("+")) - {FILLER}


@lru_cache(maxsize=1 << 12)
def senses(label: str) -> tuple[Sense, ...]:
    """Each way to understand a header. Digits in it, as in `Arrivals 2`, count as unknown."""
    found = tokens(label, "label")
    unknown = sum(not token.concepts for token in found)
    choices = islice(product(*(t.concepts for t in found if t.concepts)), _MOST_SENSES)
    parts = (frozenset("+".join(choice).split("+")) - {FILLER, ""} for choice in choices)
    return tuple(Sense(meant, unknown) for meant in dict.fromkeys(parts))


def means(text: str, context: Context, concept: str) -> bool:
    """Whether the whole text is one term for this concept."""
    found = tokens(text, context) if _LETTER.search(text) else ()
    return len(found) == 1 and concept in found[0].concepts


@cache
def terms(context: Context, *wanted: str) -> list[str]:
    """The terms for any of these concepts."""
    return [term for term, meant in _terms(context).items() if not {*wanted}.isdisjoint(meant)]


@cache
def pattern(context: Context, *wanted: str) -> str:
    """A regular expression for those terms, to search a whole column for them at once."""
    longest_first = sorted(terms(context, *wanted), key=len, reverse=True)
    return "|".join(term.replace("*", r"\w*").replace(" ", r"[\W_]+") for term in longest_first)


def listed_concepts(context: Context) -> set[str]:
    return {concept for meant in _terms(context).values() for concept in meant}


def _concepts(word: str, known: dict[str, tuple[str, ...]]) -> tuple[str, ...]:
    stems = (f"{word[:n]}*" for n in range(len(word), 2, -1))
    return known.get(word) or next((known[stem] for stem in stems if stem in known), ())


def _split(word: str, context: Context) -> list[str]:
    known = _terms(context)
    if word in known or word.isdigit():
        return [word]
    if not word.isascii() and re.match(f"[{_UNSPACED}]", word):
        longest_first = sorted((term for term in known if term in word), key=len, reverse=True)
        return list(filter(None, re.split(f"({'|'.join([*longest_first, '$'])})", word)))
    shortest = _SHORTEST_PART.get(context) if len(word) <= _LONGEST_COMPOUND else None
    return (shortest and _compound(word, known, shortest)) or [word]


def _compound(word: str, known: dict[str, tuple[str, ...]], shortest: int) -> list[str]:
    """A word such as `depapt` as known words, which may be joined by an s.

    Only one of them may be as short as two letters, or nearly any word would split.
    """
    if word in known and len(word) >= shortest:
        return [word]
    for cut in range(len(word) - shortest, shortest - 1, -1):
        start, rest = word[:cut], word[cut:]
        if start in known:
            for ending in dict.fromkeys([rest, rest.removeprefix("s")]):
                if others := _compound(ending, known, 3 if cut == 2 else shortest):
                    return [start, *others]
    return []


@cache
def _terms(context: Context) -> dict[str, tuple[str, ...]]:
    """The concepts of each term. A phrase is known without its spaces too."""
    known: dict[str, tuple[str, ...]] = {}
    text = (files(__package__) / "lexicon.tsv").read_text(encoding="utf-8")
    for row in text.splitlines():
        if row.startswith(f"{context}\t"):
            _, concept, _, listed = row.split("\t")
            for term in (term.replace("_", " ") for term in plain(listed).split()):
                known[term] = tuple(dict.fromkeys([*known.get(term, ()), concept]))
    # Letters such as A/D are not the word that they spell.
    phrases = {term: meant for term, meant in known.items() if len(term) > 4 and " " in term}
    return {term.replace(" ", ""): meant for term, meant in phrases.items()} | known
