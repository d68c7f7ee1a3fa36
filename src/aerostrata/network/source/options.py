"""The keywords that say which network to take from the data."""

from datetime import date
from typing import Annotated, Any, Literal, TypedDict

from aerostrata.core.declaration.markers import Option
from aerostrata.core.declaration.options import Country, Words
from aerostrata.core.errors import InputError
from aerostrata.core.settings import as_list, setting


class Slice(TypedDict, total=False):
    """Which network to take from the data. Every network analysis has these keywords.

    `carrier`, `service`, `start` and `end` are as in `read`. By default a network is of scheduled
    passenger services, where the data tells them apart and has any.
    """

    country: Country
    carrier: Words
    service: Words
    start: date | str | None
    end: date | str | None
    min_flights: Annotated[
        int | None,
        Option(
            "Fewest flights",
            "The fewest flights, in both directions together, that make a route.",
            group="Which network",
            bounds=(1, None),
        ),
    ]
    metro: Annotated[
        bool, Option("Merge cities", "Merge the airports of one city.", group="Which network")
    ]
    space: Annotated[
        Literal["L", "P"] | None,
        Option(
            "Space",
            "L links consecutive stops, and P all stops of a service. The paper's is P; else L.",
            group="Which network",
            form=None,
        ),
    ]


def checked_slice(chosen: Slice, space: str) -> dict[str, Any]:
    """The slice, checked, in a form that JSON can hold. The traffic itself records the dates."""
    if unknown := set(chosen) - set(Slice.__annotations__):
        raise TypeError(f"Unexpected keywords: {', '.join(sorted(unknown))}.")
    space = (chosen.get("space") or space).upper()
    if space not in ("L", "P"):
        raise InputError(
            f"{setting('space', space)} is not known.",
            "Give L or P.",
            setting="space",
            choices="LP",
        )
    return {
        "country": _codes("country", chosen.get("country")),
        "carrier": _codes("carrier", chosen.get("carrier")),
        "service": chosen.get("service") and as_list(chosen["service"]),
        "min_flights": chosen.get("min_flights"),
        "metro": chosen.get("metro", False),
        "space": space,
    }


def _codes(option: str, given: Words) -> list[str] | None:
    if given is None:
        return None
    if codes := as_list(given):
        return sorted({code.upper() for code in codes})
    raise InputError(
        f"{setting(option)} is empty.", "Give one or more codes, or leave it out.", setting=option
    )
