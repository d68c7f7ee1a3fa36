"""Apply the user's corrections of a table's columns, words and clock to its mapping."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from aerostrata.core.errors import InputError
from aerostrata.traffic import TableMapping

# An arrivals file and a departures file, or two airports' logs, have the same columns.
_OWN_SETTINGS = ("airport", "direction")
_SHARED_SETTINGS = ("kind", "timezone", "date_format")


def alike(tables: Sequence[TableMapping], table: TableMapping) -> list[TableMapping]:
    """The other tables that have the same columns."""
    headers = [column.header for column in table.columns]
    return [
        other
        for other in tables
        if other is not table and headers and [column.header for column in other.columns] == headers
    ]


def lacking_airport(tables: Sequence[TableMapping], table: TableMapping) -> list[TableMapping]:
    """The other tables that still lack an airport."""
    return [
        other
        for other in tables
        if other is not table and any(asked.setting == "airport" for asked in other.questions)
    ]


def corrected(
    tables: Sequence[TableMapping], place: int, form: Mapping[str, str]
) -> tuple[TableMapping, ...]:
    """The mappings, after a form about the table at `place`.

    The form's names are settings, `column:HEADER`, and `word:N:WORD` for the Nth column. With
    `alike`, the tables that have the same columns follow, and with `same_airport`, those that lack
    one. With `confirm`, a value that the table already has counts as set by the user.
    """
    table = tables[place]
    entered = {
        name: value.strip()
        for name, value in form.items()
        if "confirm" in form or value != _present(table, name)
    }
    others = alike(tables, table) if "alike" in form else []
    shared = {name: value for name, value in entered.items() if name not in _OWN_SETTINGS}
    if "same_airport" in form:
        others, shared = lacking_airport(tables, table), entered
    return tuple(
        _changed(each, entered if each is table else shared if each in others else {})
        for each in tables
    )


def _present(table: TableMapping, name: str) -> str | None:
    match name.split(":", 1):
        case ["column", header]:
            return table.column(header).meaning
        case ["word", rest]:
            place, word = rest.split(":", 1)
            return table.columns[int(place)].words.get(word)
    return getattr(table, name) if name in _OWN_SETTINGS + _SHARED_SETTINGS else None


def _changed(table: TableMapping, entered: Mapping[str, str]) -> TableMapping:
    for name, value in entered.items():
        match name.split(":", 1):
            case ["column", header]:
                table = table.with_column(header, value)
            case ["word", rest]:
                place, word = rest.split(":", 1)
                # If the same form gave the column another meaning, its words no longer apply.
                with suppress(InputError):
                    table = table.with_word(table.columns[int(place)].header, word, value)
            case [setting] if setting in _OWN_SETTINGS + _SHARED_SETTINGS:
                table = table.with_settings(**{setting: value})
    return table
