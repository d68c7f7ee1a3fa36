"""`infer_mappings`: how each table would be read, to look at and to correct."""

import inspect
from typing import Any

from aerostrata.core.declaration.decorators import check_arguments
from aerostrata.core.declaration.parameters import parameters
from aerostrata.ingest.files.opening import Input
from aerostrata.ingest.mapping.table import TableMapping
from aerostrata.ingest.sources import table_mappings
from aerostrata.traffic.reading import read, reading_options


def infer_mappings(source: Input, **options: Any) -> list[TableMapping]:
    """The mapping of each file or sheet. One that `read` would refuse has open `questions`.

    The `options` are those of `read`, which takes the result back as `mapping`.

    >>> import aerostrata as ae
    >>> import polars as pl
    >>> board = pl.DataFrame({"Zeit": "2024-05-13 08:00", "Ziel": "LHR", "Status": ["ok", "XX"]})
    >>> (found,) = ae.infer_mappings(board, airport="FRA")
    >>> found.column("Ziel").meaning, found.column("Status").words
    ('destination', {'ok': 'operating', 'XX': '?'})
    >>> ae.read(board, mapping=found.with_word("Status", "XX", "cancelled")).audit
    Audit(rows=2, used=1, dropped={'cancelled': 1})
    """
    given = inspect.signature(read).bind(source, **options).arguments
    check_arguments(parameters(read), given)
    return table_mappings(source, *reading_options(given))
