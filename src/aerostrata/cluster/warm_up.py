"""Start Numba on a background thread, to overlap its slow import with reading the files."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np


@contextmanager
def warming_up() -> Iterator[None]:
    """Import Numba and load one compiled function while the body of the `with` block runs."""
    with ThreadPoolExecutor(1) as pool:
        # An error here can be ignored: it will occur again when a compiled function is needed.
        pool.submit(_call_compiled_function)
        yield


def _call_compiled_function() -> None:
    from aerostrata.cluster.measures.distance import squared_distance

    point = np.zeros((1, 1))
    squared_distance(point, 0, point, 0)
