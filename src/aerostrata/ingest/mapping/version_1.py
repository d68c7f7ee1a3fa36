"""Mapping files of version 1, which list a table's columns as they were after reshaping it.

Each turnaround was two rows by then, with one column `status` for `Arr Status` and `Dep Status`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from aerostrata.ingest.grid.labels import direction_and_rest
from aerostrata.ingest.lexicon.meanings import SIDES
from aerostrata.ingest.mapping.fields import IGNORE, MEANINGS, TIMES, UNREAD
from aerostrata.ingest.mapping.table import ColumnMapping, TableMapping
from aerostrata.ingest.values.words import squeeze

_OF_SCHEDULES = ["Date of operation"]
_OF_TURNAROUNDS = ["Direction", "Origin", "Destination"]
_REPEATED_TIME = re.compile(rf"(.*) \(({'|'.join(TIMES)})\)")


def in_own_columns(table: TableMapping, headers: Sequence[str]) -> TableMapping:
    """The mapping in terms of a table's own headers. One of a later version is so already."""
    if table.version > 1:
        return table
    columns = list(table.columns)

    def without(made: list[str]) -> bool:
        leads = [column.header for column in columns[: len(made)]] == made
        if found := leads and not {*made} <= {*headers}:
            del columns[: len(made)]
        return found

    schedule, turnarounds = without(_OF_SCHEDULES), without(_OF_TURNAROUNDS)
    if schedule:
        # These two fields were worked out from the columns of operators and of stops.
        columns = [c for c in columns if c.meaning not in ("codeshare", "through")]
    if turnarounds:
        columns = [half for column in columns for half in _halves(column, headers)]
    # A title such as "Departures" was a column too.
    own = (c for c in columns if c.header != "Direction" or c.header in headers)
    return replace(table, columns=tuple(own))


def _halves(column: ColumnMapping, headers: Sequence[str]) -> Iterator[ColumnMapping]:
    """The columns of a turnaround's arrival and departure that this one was made of."""
    if repeated := _REPEATED_TIME.fullmatch(column.header):
        side = "departure" if repeated[2].endswith(("departure", "takeoff")) else "arrival"
        if header := _pair(repeated[1], headers).get(side):
            yield replace(column, header=header)
        return
    merged = column.header.islower() and column.meaning not in TIMES
    halves = _pair(column.header, headers) if merged else {}
    if not halves and column.header in headers:
        halves = {direction_and_rest(column.header)[0] or "": column.header}
    elif not halves and (column.words or not merged):
        yield replace(column, guessed=column.guessed or merged)
    for side, header in halves.items():
        if (meaning := f"{side}_{column.meaning}") in MEANINGS:
            yield replace(column, header=header, meaning=meaning)
        elif column.meaning == UNREAD:
            # Among these are the columns that tell a turnaround or a tow, which had no meaning.
            yield replace(column, header=header, guessed=True)
        elif len(halves) == 1 or column.meaning == IGNORE:
            yield replace(column, header=header)


def _pair(stem: str, headers: Sequence[str]) -> dict[str, str]:
    """The header of each direction, if two have this stem. Of two alike, the arrival's is first."""
    found = []
    for header in headers:
        bare = re.sub(r" \(column \d+\)$", "", header)
        side, _ = direction_and_rest(bare)
        if squeeze(stem) == squeeze(bare) or (side and squeeze(stem) in squeeze(bare)):
            found.append((side, header))
    if len(found) > 2:
        found = sorted(found, key=lambda one: len(one[1]))[:2]
    halves = {side or usual: header for usual, (side, header) in zip(SIDES, found, strict=False)}
    return halves if len(halves) == 2 else {}
