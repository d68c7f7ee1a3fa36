"""What the name or the title of a table says of its airport and its year."""

import re
from calendar import month_abbr
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from aerostrata.ingest.grid.header import FLIGHT
from aerostrata.ingest.grid.labels import DATE_WITHIN
from aerostrata.ingest.grid.table import PlainTable
from aerostrata.ingest.lexicon.lookup import concepts, plain
from aerostrata.ingest.lexicon.meanings import UNKNOWN, side_of_label
from aerostrata.ingest.values.dates import month_number
from aerostrata.ingest.values.weekdays import are_days, day_named
from aerostrata.reference.airlines import other_codes
from aerostrata.reference.airports import Places
from aerostrata.reference.airports.releases import city_names

_IN_BRACKETS = r"\(([A-Z]{3,4})\)"
_ICAO = re.compile(r"(?<![^\W_])[A-Z]{4}(?![^\W_])")
_WORD = re.compile(r"[^\W\d_]+")
_SUFFIX = re.compile(r"(\.[a-z\d]+)+(?=$|[\[/])")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


def titled_airport(name: str, title: str, places: Places, form: str | None = None) -> str | None:
    """The one airport whose code the title or the name gives. `form` is a publisher's pattern."""
    codes = set(re.findall(form or _IN_BRACKETS, title))
    needed = ["zone"] if codes else ["zone", "iata"]
    if not form:
        # Nearly any three capitals are an airport's code, but few words of four are a large one's.
        codes = codes or set(_ICAO.findall(f"{title} {name}"))
        codes = {
            c for c in codes if not (concepts(c) or concepts(c, "zone") or concepts(c, "cell"))
        }
    known = places.lookup(codes).drop_nulls(needed)["code"].to_list() if codes else []
    return str(known[0]) if len(known) == 1 else None


def own_airports(
    tables: Sequence[PlainTable], given: str | None, places: Places
) -> list[str | None]:
    """Each table's airport, where its name or title gives another than the user's.

    Beside JFK.csv, LGA.csv has none of JFK's flights. But if no table is named for the user's
    airport, a name may as well be that of an airline or a far end, and the user's word holds.
    """
    if len(tables) < 2:
        return [None] * len(tables)
    titled = [titled_airport(table.name, table.title, places) for table in tables]
    if given is None:
        return titled
    home = places.lookup([given]).row(0, named=True)
    spellings = {plain(home[part]) for part in ("code", "iata", "icao", "city") if home[part]}
    trusted = any(code and plain(code) in spellings for code in titled)
    found = titled if trusted else [None] * len(tables)
    for labels in ([_SUFFIX.sub("", t.name) for t in tables], [t.title for t in tables]):
        words = _words_in_its_place(labels, spellings, partial(_is_in, home["country"], places))
        named = (
            word and _as_airport(word, table, home["country"], places)
            for word, table in zip(words, tables, strict=True)
        )
        found = [code or other for code, other in zip(found, named, strict=True)]
    return [None if code is None or plain(code) in spellings else code for code in found]


def _words_in_its_place(
    labels: list[str], spellings: set[str], is_domestic: Callable[[str], bool]
) -> Iterator[str | None]:
    """The word that each label has where another has the user's airport.

    Their other words must be the same. Around capitals they need only be as many, and around the
    code of an airport in the user's country they may be any.
    """
    each = [_telling_words(label) for label in labels]
    if are_days(word for words in each for word in words):
        each = [[word for word in words if not day_named(word)] for words in each]
    models = {
        (n, tuple(map(plain, words)))
        for words in each
        for n, word in enumerate(words)
        if plain(word) in spellings
    }
    for words in each:
        own = tuple(map(plain, words))
        fitting = (
            words[n]
            for n, model in sorted(models)
            if n < len(own) and spellings.isdisjoint(own)
            if (own[:n], own[n + 1 :]) == (model[:n], model[n + 1 :])
            or (words[n].isupper() and (len(own) == len(model) or is_domestic(words[n])))
        )
        yield next(fitting, None)


def _is_in(country: str | None, places: Places, code: str) -> bool:
    return country in places.lookup([code])["country"]


def _telling_words(label: str) -> list[str]:
    """Its words, without the months and directions in which one airport's files differ."""
    words = _WORD.findall(label)
    # In capitals, LIS and GRU are airports before they are Polish months.
    months = {w for w in words if month_number(w) and (not w.isupper() or w.title() in month_abbr)}
    return [word for word in words if word not in months and side_of_label(word) == UNKNOWN]


def _as_airport(word: str, table: PlainTable, country: str | None, places: Places) -> str | None:
    """The word if it is a city or an airport's code, and is unlikely to mean anything else."""
    if concepts(word, "cell") or (len(word) > 3 and concepts(word)):
        return None
    if len(word) > 4:
        return word if plain(word) in map(plain, city_names()) else None
    found = places.lookup([word]).drop_nulls("iata")["country"]
    # DAL is Delta and CGO is cargo, unless the user's airport is in the same country as they.
    ambiguous = _may_be_its_airline(word.upper(), table) or concepts(word, "service")
    return word.upper() if len(found) and (country in found or not ambiguous) else None


def _may_be_its_airline(code: str, table: PlainTable) -> bool:
    """CDG is an airline's code too, but not that of a table which lists other airlines' flights."""
    if not (others := other_codes(code)):
        return False
    columns = (p for p in range(len(table.header)) if table.mostly(p, FLIGHT.fullmatch))
    flights = [cell for p in columns for cell in table.first(p)]
    return not flights or any(flight.startswith((code, *others)) for flight in flights)


def own_years(tables: Sequence[PlainTable], given: int | None) -> list[int | None]:
    """Each table's year, if all are named for one, and the first is the user's."""
    if not given:
        return [None] * len(tables)
    years = [named_year(t.name.rpartition("[")[2]) or named_year(t.name) for t in tables]
    named = years and all(years) and given == min(filter(None, years))
    return years if named else [None] * len(tables)


def named_year(name: str) -> int | None:
    """The year in a name that has just one, and no date of its own."""
    years = set(_YEAR.findall(name))
    return int(*years) if len(years) == 1 and not DATE_WITHIN.search(name) else None
