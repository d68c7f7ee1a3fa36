"""Squared Euclidean distances, the innermost loop of every clustering method here."""

from aerostrata.cluster.compiled import jit
from aerostrata.core.arrays import Floats


@jit
def squared_distances(columns: Floats, rows: Floats, row: int, out: Floats) -> None:
    """Fill `out` with the squared distances from `rows[row]` to the points in `columns`.

    `columns` is transposed, with shape (dimensions, points). The loop over points can then use
    SIMD instructions without reordering any sum, so the result is the same on every machine.
    """
    dimensions, count = columns.shape
    for i in range(count):
        out[i] = 0.0
    # Unrolled over three dimensions, which saves two thirds of the reads and writes of `out`.
    for triple in range(dimensions // 3):
        j = 3 * triple
        a, b, c = rows[row, j], rows[row, j + 1], rows[row, j + 2]
        for i in range(count):
            u, v, w = columns[j, i] - a, columns[j + 1, i] - b, columns[j + 2, i] - c
            out[i] += u * u + v * v + w * w
    for j in range(dimensions - dimensions % 3, dimensions):
        a = rows[row, j]
        for i in range(count):
            u = columns[j, i] - a
            out[i] += u * u


@jit
def squared_distance(a: Floats, i: int, b: Floats, j: int) -> float:
    """The squared distance from row i of `a` to row j of `b`."""
    total = 0.0
    for column in range(a.shape[1]):
        difference = a[i, column] - b[j, column]
        total += difference * difference
    return total
