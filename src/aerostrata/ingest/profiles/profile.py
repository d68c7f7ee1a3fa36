"""One column's profile: its values, its words, and the kinds of value that they are."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import polars as pl

from aerostrata.core.words import clock_text
from aerostrata.ingest.files.sheet import Row
from aerostrata.ingest.grid.header import labels
from aerostrata.ingest.lexicon.lookup import concepts, means
from aerostrata.ingest.lexicon.meanings import (
    SIDES,
    UNKNOWN,
    direction,
    has_happened,
    initials,
    is_blank,
    is_surface,
    outcome,
    word_in,
    yes_or_no,
)
from aerostrata.ingest.profiles.kinds import Values, kinds_of
from aerostrata.ingest.profiles.sample import MENTIONS, MOST_WORDS, worded
from aerostrata.ingest.values.frequencies import weekly_flights
from aerostrata.ingest.values.numbers import numbers, whole_minutes
from aerostrata.ingest.values.stamps import TEN_DIGITS
from aerostrata.ingest.values.weekdays import is_flags, weekdays
from aerostrata.ingest.values.words import airport_code, each, tidy
from aerostrata.reference.airports import Places

_EXAMPLES = 60
# A column is of a kind if this share of its examples is. Totals and slips are the rest.
_MOST = 0.6
_FEW_WORDS = 8
_SOME_AIRPORTS = 6
_MANY_CLOCKS = 100
_SERVICE_TYPES = set("jsqgbrufmahvcolptkdenwxi")
_SERIAL = re.compile(r"[3-5]\d{4}(\.\d+)?")


@dataclass(frozen=True, eq=False)
class Profile:
    """`label` is the header, made unique. `cells` is a sample, with null for a blank."""

    position: int
    header: str
    label: str
    cells: pl.Series
    places: Places

    @cached_property
    def concepts(self) -> frozenset[str]:
        return concepts(self.header)

    @cached_property
    def examples(self) -> list[str]:
        """Some filled cells, from top to bottom."""
        filled = self.cells.drop_nulls()
        # An odd step keeps clear of a rhythm such as arrival, departure, arrival.
        spread = _texts(filled.gather_every(len(filled) // _EXAMPLES | 1))
        found = [text for text in spread if text == "NAN" or not is_blank(text.lower())]
        return found or [text for text in self.values[:_EXAMPLES] if not is_blank(text.lower())]

    @cached_property
    def distinct(self) -> int:
        return self.cells.drop_nulls().n_unique()

    @cached_property
    def values(self) -> list[str]:
        """The distinct values, in the order in which they come."""
        return _texts(self.cells.drop_nulls().unique(maintain_order=True).head(MOST_WORDS))

    @cached_property
    def words(self) -> dict[str, str]:
        """Each word, with a cell that has it: `Landed 9:05` stands for `Landed 9:10` too."""
        found = {word_in(text): text for text in reversed(_texts(self._spellings.head(MOST_WORDS)))}
        found = dict(reversed(found.items())) | self.mentions
        return {word: text for word, text in found.items() if not is_blank(word)}

    @cached_property
    def _spellings(self) -> pl.Series:
        """The distinct values. Of many, one stands for those that differ only in their digits."""
        values = self.cells.drop_nulls().unique(maintain_order=True)
        if values.dtype != pl.String or len(values) <= _EXAMPLES:
            return values
        lettered = values.str.contains(r"\p{L}{2}")
        bare = values.str.replace_all(r"\d+", "").zip_with(lettered, values)
        return values.filter(bare.is_first_distinct())

    @cached_property
    def mentions(self) -> dict[str, str]:
        """The words that speak of a cancellation or a diversion, among however many others."""
        if self.cells.dtype != pl.String:
            return {}
        if (values := worded(self.cells.unique(maintain_order=True), letters=2)).is_empty():
            return {}
        bare = values.str.normalize("NFKD").str.replace_all(r"\p{Mn}", "").str.normalize("NFC")
        texts = _texts(values.filter(bare.str.replace_all("ł", "l").str.contains(MENTIONS)))
        found = {word_in(text): text for text in reversed(texts[:MOST_WORDS])}
        return {word: text for word, text in found.items() if _tells_outcome(word)}

    @cached_property
    def outcomes(self) -> dict[str, str]:
        """The mentions that are surely about flights.

        CAN and CNX are airports too, and CX is an airline, so these count only among statuses, or
        in a column with little else in it.
        """
        others = self.words.keys() - self.mentions.keys() if self.mentions else ()
        statuses = bool(others) and all(outcome(word) == "operating" for word in others)
        if statuses or (not others and self.filled < 0.5):
            return self.mentions
        coded = self._shares[Values.CODES] + self._shares[Values.ROUTES] >= _MOST
        return {
            w: c for w, c in self.mentions.items() if not coded and (len(w) > 3 or not w.isascii())
        }

    @cached_property
    def numbers(self) -> pl.Series:
        """The cells as numbers. All are null unless most are numbers."""
        if self._shares[Values.NUMBERS] >= 0.5 and self.cells.dtype != pl.Boolean:
            return numbers([self.cells])[0]
        return pl.repeat(None, len(self.cells), dtype=pl.Float64, eager=True)

    @cached_property
    def minutes(self) -> pl.Series:
        """The cells as durations."""
        return whole_minutes(self.cells)

    @cached_property
    def codes(self) -> pl.Series:
        return each(self.cells, airport_code, pl.String)

    @cached_property
    def placed(self) -> float:
        """The share of the examples that are the codes of known airports."""
        known = self.places.lookup(filter(None, map(airport_code, self.examples)))["zone"]
        return known.count() / max(len(known), 1)

    @cached_property
    def filled(self) -> float:
        return self.cells.count() / max(len(self.cells), 1)

    @cached_property
    def kinds(self) -> frozenset[Values]:
        if not self.examples:
            return frozenset({Values.BLANK})
        shares = self._shares
        found = {Values.ANY, *(kind for kind in shares if shares[kind] >= _MOST)}
        found |= {Values.NUMBERS} if shares[Values.NUMBERS] >= 0.5 else set()
        found |= {*self._of_times(), *self._of_numbers(), *self._of_weekdays()}
        if Values.CODES in found and self._are_airports():
            found.add(Values.AIRPORTS)
        few = not found & {Values.STAMPS, Values.DATES} and len(self._spellings) <= 3 * _EXAMPLES
        if few and 0 < len(self.words) <= _EXAMPLES:
            found |= set(self._of_words())
        return frozenset(found)

    @property
    def may_be_minutes(self) -> bool:
        """Whether its numbers may be minutes since midnight, and are not surely clocks."""
        return self.holds(Values.CLOCK_NUMBERS) and not self.holds(Values.CLOCKS)

    def holds(self, *kinds: Values) -> bool:
        return not self.kinds.isdisjoint(kinds)

    def mostly(self, test: Callable[[str], object], share: float = _MOST) -> bool:
        spare = len(self.examples) - max(math.ceil(share * len(self.examples)), 1)
        failed = (text for text in self.examples if not test(text))
        return spare >= 0 and next(islice(failed, spare, None), None) is None

    def quoted(self, value: str | None = None) -> str:
        """The header and a value, for a message."""
        value = value or next(iter(self.examples), "")
        return f"the column {self.label!r}" + (f" (as in {value[:40]!r})" if value else "")

    @cached_property
    def _shares(self) -> Counter[Values]:
        counts = Counter(kind for text in self.examples for kind in kinds_of(text))
        return Counter({kind: count / len(self.examples) for kind, count in counts.items()})

    def _of_times(self) -> Iterator[Values]:
        shares = self._shares
        dated = shares[Values.STAMPS] + shares[Values.DATES]
        # A spreadsheet's date is its serial number in a cell that has lost its format.
        serials = sum(bool(_SERIAL.fullmatch(text)) for text in self.examples) / len(self.examples)
        if dated and dated + serials >= 0.5:
            # Some tools write a date as its midnight, and others write midnight as a bare date.
            clocks = {m[0] for t in self.examples if (m := re.search(r"\d\d?[:h]\d\d( AM)?", t))}
            timed = shares[Values.STAMPS] and (
                not clocks or clocks - {"00:00", "0:00", "12:00 AM", "12:00"} or clocks == {"12:00"}
            )
            yield Values.STAMPS if timed else Values.DATES
        elif shares[Values.STAMPS] + shares[Values.CLOCKS] >= 0.4:
            yield Values.CLOCKS

    def _of_numbers(self) -> Iterator[Values]:
        found = self.numbers.drop_nulls()
        if not len(found) or Values.DATES in self._shares:
            return
        usual, whole = float(found.quantile(0.5) or 0), bool((found % 1 == 0).all())
        steps = found.head(400).diff().drop_nulls()
        ones, afresh = int(max((steps == 1).sum(), (steps == -1).sum())), int((steps < -2).sum())
        if len(steps) >= 2 and ones + afresh >= 0.98 * len(steps) and ones >= 4 * afresh:
            yield Values.ROW_NUMBERS
        if whole and (found >= 0).sum() >= _MOST * len(found):
            yield from (Values.COUNTS, Values.SMALL_NUMBERS) if usual < 60 else (Values.COUNTS,)
        serial = not whole and 25_000 < usual < 60_000
        if serial or any(low < usual < high for low, high in _STAMP_RANGES):
            yield Values.STAMPS if usual > 1e8 else Values.CLOCK_NUMBERS
        elif whole and (10_000 < usual < 1e6 or 1e6 < usual < 4e7):
            yield Values.DAY_NUMBERS
        yield from self._of_clock_numbers(found, usual, whole=whole)

    def _of_clock_numbers(self, found: pl.Series, usual: float, *, whole: bool) -> Iterator[Values]:
        clocks = (found % 100 < 60) & found.is_between(0, 2959)
        padded = any(re.fullmatch(r"0\d{3}", text) for text in self.examples)
        # Counts would not keep their last two digits under 60 so many times.
        telling = padded or self.distinct > _MANY_CLOCKS
        if whole and telling and clocks.all() and usual >= 100 and (found // 100).n_unique() > 3:
            yield Values.CLOCKS
        in_digits = clocks & (found % 1 == 0)
        in_a_day = found.is_between(0, 2959) if whole else found.is_between(0, 24) | in_digits
        with_seconds = whole and 1e4 < usual < 24e4 and bool((found % 100 < 60).all())
        no_hours = padded or usual >= 100 or not whole or self.distinct < 3
        if with_seconds or (in_a_day.sum() >= 0.9 * len(found) and no_hours):
            yield Values.CLOCK_NUMBERS

    def _of_weekdays(self) -> Iterator[Values]:
        if self.distinct <= _EXAMPLES and self._are_frequencies():
            yield Values.FREQUENCIES
        if is_flags(self.examples) and max(map(len, self.examples)) == 7:
            yield from (Values.WEEKDAY, Values.WEEKDAYS)
        elif self.distinct < 300 and self.mostly(weekdays):
            yield Values.WEEKDAY
            several = (text for text in self.values if len(weekdays(text) or "") > 1)
            if any(len(text) > 4 and not re.fullmatch(r"\d+[.,]\d+", text) for text in several):
                yield Values.WEEKDAYS

    def _are_frequencies(self) -> bool:
        """Some are in words. "Daily" and 14 may be weekdays, unless their header counts flights."""
        if self._shares[Values.NUMBERS] == 1 or not self.mostly(weekly_flights, 0.9):
            return False
        texts = [text for text in self.values if not is_blank(text)]
        worded = (text for text in texts if Values.NUMBERS not in kinds_of(text))
        counted = self.concepts >= {"flight", "count"} or not all(map(weekdays, texts))
        return counted and all(map(weekly_flights, worded))

    def _are_airports(self) -> bool:
        """Half of all three-letter words are airports, so it takes many of them, or longer text."""
        telling = len(set(self.examples)) >= _SOME_AIRPORTS or len(self.examples[0]) > 3
        return telling and self.placed >= 0.85

    def _are_directions(self) -> bool:
        sided = self.mostly(lambda text: direction(word_in(text)) in SIDES, 0.5)
        return sided and self.mostly(_is_a_word) and self._shares[Values.FLIGHTS] < 0.5

    def _of_words(self) -> Iterator[Values]:
        words = set(self.words)
        if len(words) <= _FEW_WORDS:
            yield Values.FEW_WORDS
        if len(words) <= 3 and UNKNOWN not in map(yes_or_no, words):
            yield Values.FLAGS
        telling = any(map(has_happened, words)) or self.outcomes
        statuses = telling and self.mostly(lambda text: outcome(word_in(text)) != UNKNOWN, 0.8)
        if statuses:
            yield Values.STATUSES
        letters = {word for word in words if len(word) == 1}
        if words == {"a"} or (initials(letters) and self.mostly(lambda text: len(text) == 1)):
            yield Values.DIRECTION_LETTERS
        # "Landed" beside "Cancelled" says what became of the flights, and not which way they go.
        elif (not statuses or {*map(direction, words)} >= {*SIDES}) and self._are_directions():
            yield Values.DIRECTIONS
        sellers = {word for word in words if len(word) > 2 and means(word, "cell", "marketing")}
        if sellers and all(means(word, "cell", "operating") for word in words - sellers):
            yield Values.ROLES
        if words <= _SERVICE_TYPES and self.mostly("J".__eq__):
            yield Values.SERVICE_TYPES
        flying = [v for v in self.values[:_EXAMPLES] if not is_surface(v)]
        if len(flying) < len(self.values[:_EXAMPLES]) and flying and all(map(_is_aircraft, flying)):
            yield Values.MODES
        if self.filled >= 0.5 and all(concepts(word) - {"local"} == {"utc"} for word in words):
            yield Values.UTC


# Unix times in seconds, milliseconds and finer, from 1989 to 2049; 2405130805; 202405130805.
_STAMP_RANGES = [(6e8 * 1000**n, 2.5e9 * 1000**n) for n in range(4)]
_STAMP_RANGES += [TEN_DIGITS, (1.93e11, 2.1e11), (1.93e13, 2.1e13)]


def _is_a_word(text: str) -> bool:
    """Neither an initial nor a sentence."""
    return (len(text) > 1 or not text.isascii()) and len(text) < 30


def _is_aircraft(text: str) -> bool:
    return Values.AIRCRAFT in kinds_of(text) or means(text, "cell", "aircraft")


def _tells_outcome(word: str) -> bool:
    if outcome(word) == UNKNOWN:
        return bool(concepts(word, "status") & {"cancelled", "diverted"})
    return outcome(word) != "operating"


def profiles(header: Row, rows: pl.DataFrame, places: Places) -> list[Profile]:
    """A profile of each column, without blank rows, footers and repeated headers."""
    rows = rows.with_columns(pl.col(pl.String).str.strip_chars().replace("", None))
    headers = [*map(tidy, header), *[""] * rows.width]
    if rows.width > 1:
        filled = pl.sum_horizontal(pl.all().is_not_null())
        echoes = [pl.col(c.name) == headers[n] for n, c in enumerate(rows) if c.dtype == pl.String]
        # Notes under a wide table may fill a few cells each.
        in_table = (filled * 4 > filled.max()).reverse().cum_max().reverse()
        rows = rows.filter(filled > 1, in_table, pl.sum_horizontal(0, *echoes) * 2 <= filled)
    names = labels(header, rows.width)
    return [Profile(n, headers[n], names[n], cells, places) for n, cells in enumerate(rows)]


def _texts(cells: pl.Series) -> list[str]:
    if cells.dtype == pl.Duration:
        return [clock_text(m) for m in cells.dt.total_minutes()]
    if cells.dtype == pl.Datetime:
        return cells.dt.to_string("%Y-%m-%d %H:%M").to_list()
    return [tidy(text) for text in cells.cast(pl.String)]
