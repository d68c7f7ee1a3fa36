"""Feature scaling by column. Results keep the input's shape, and constant columns become 0."""

import numpy as np

from aerostrata.cluster.inputs import Matrix, as_matrix
from aerostrata.core.arrays import Flags, Floats


def min_max(x: Matrix) -> Floats:
    """Min-max scaling: map each column linearly onto the range 0 to 1."""
    matrix = as_matrix(x)
    spread = np.where(varies(matrix), np.ptp(matrix, axis=0), np.inf)
    return np.reshape((matrix - matrix.min(axis=0)) / spread, np.shape(x))


def z_scores(x: Matrix) -> Floats:
    """Each column with mean 0 and standard deviation 1 (dividing by the number of rows)."""
    matrix = as_matrix(x)
    centred = matrix - column_means(matrix)
    spread = np.where(varies(matrix), np.sqrt(column_means(centred**2)), np.inf)
    return (centred / spread).reshape(np.shape(x))


def column_means(matrix: Floats) -> Floats:
    """Means that are exact for a constant column, and the same to the last bit in any row order."""
    ordered = np.sort(matrix, axis=0)
    return np.asarray(ordered[0] + (ordered - ordered[0]).mean(axis=0))


def varies(matrix: Floats) -> Flags:
    """Whether each column varies by more than rounding error, such as 0.1 + 0.2 against 0.3."""
    low, high = matrix.min(axis=0), matrix.max(axis=0)
    return np.asarray(high - low > 8 * np.spacing(np.maximum(-low, high)))
