"""One table from many airports' columns. This is far faster than a small table for each."""

from collections.abc import Collection, Mapping
from itertools import chain
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

Columns = dict[str, NDArray[Any] | list[Any]]
"""Text is in lists, with None for null. The rest is in arrays, with NaN for null."""


def stacked(airports: Mapping[str, Columns], *, integers: Collection[str] = ()) -> pl.DataFrame:
    """Concatenate one or more airports' columns, after a first column of their codes.

    The columns named in `integers` are cast to integers: they come as floats in order to hold NaN.
    """
    parts = list(airports.values())
    rows = [len(next(iter(part.values()))) for part in parts]
    codes = pl.Series("airport", list(airports), pl.String)
    table = [codes.gather(np.repeat(np.arange(len(parts)), rows))]
    for name in parts[0]:
        pieces = [part[name] for part in parts]
        if isinstance(pieces[0], list):
            column = pl.Series(name, list(chain.from_iterable(pieces)), pl.String)
        else:
            column = pl.Series(name, np.concatenate(pieces), nan_to_null=True)
        table.append(column.cast(pl.Int64) if name in integers else column)
    return pl.DataFrame(table)
