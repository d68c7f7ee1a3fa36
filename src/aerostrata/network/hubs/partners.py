"""Carriers whose flights connect with each other: partners, and regional operators."""

from collections.abc import Mapping
from os import PathLike
from typing import TypeAlias

import polars as pl

from aerostrata.core.errors import InputError
from aerostrata.traffic import Traffic, read_table

Partners: TypeAlias = Mapping[str, str] | str | PathLike[str] | pl.DataFrame
"""The group of each carrier: a mapping, or a file or table with `carrier` and `group` columns."""


def groups_of(partners: Partners, traffic: Traffic) -> dict[str, str]:
    """Map each listed carrier to its group. A group may be named after one of its carriers."""
    pairs = partners.items() if isinstance(partners, Mapping) else _rows(read_table(partners))
    groups: dict[str, str] = {}
    for pair in pairs:
        carrier, group = (_own_code(name, traffic) for name in pair)
        if groups.setdefault(carrier, group) != group:
            raise InputError(
                f"{carrier} is a partner in both {groups[carrier]} and {group}.",
                "Keep one: its flights do not say whom they were flown for.",
                setting="partners",
            )
    return groups


def _own_code(name: str, traffic: Traffic) -> str:
    """The data's code for a carrier. An alliance, or a carrier not in the data, keeps its name."""
    try:
        return traffic.carrier_code(name)
    except InputError:
        return name.strip()


def _rows(table: pl.DataFrame) -> list[tuple[str, str]]:
    table = table.rename(str.lower)
    if not {"carrier", "group"} <= set(table.columns):
        raise InputError(
            f"The table of partners has the columns {', '.join(table.columns)}.",
            "It needs carrier and group, with rows such as MQ,AA.",
            setting="partners",
        )
    return table.select("carrier", "group").drop_nulls().rows()
