"""Principal component analysis (PCA), by eigendecomposition of the scatter matrix."""

from dataclasses import dataclass

import numpy as np

from aerostrata.cluster.inputs import Matrix, as_matrix
from aerostrata.cluster.partition import UniqueRows
from aerostrata.cluster.scaling import column_means
from aerostrata.core.arrays import Floats


@dataclass(frozen=True, eq=False, repr=False)
class Components:
    """The directions of greatest variance: `scores = (x - mean) @ loadings.T`.

    Attributes:
        scores: Shape (rows, n).
        loadings: Shape (n, columns): unit vectors, each with its largest entry positive.
        explained: Each component's share of the total variance.
        mean: The column means.
    """

    scores: Floats
    loadings: Floats
    explained: Floats
    mean: Floats

    def __repr__(self) -> str:
        return f"Components(explained={self.explained.round(3).tolist()})"


def principal_components(x: Matrix, n: int) -> Components:
    """The first `n` principal components of `x`. Those beyond its rank are all zero."""
    if n < 1:
        raise ValueError(f"Ask for 1 or more components, not {n}.")
    matrix = as_matrix(x)
    points, mean = UniqueRows.of(matrix), column_means(matrix)
    centred = points.values - mean
    # A matrix product would round differently with the number of BLAS threads.
    scatter = np.einsum("ij,ik->jk", centred * points.weights[:, None], centred)
    variances, axes = np.linalg.eigh(scatter)
    variances, axes = variances[::-1], axes.T[::-1]
    rank_tolerance = variances[0] * max(matrix.shape) * np.finfo(np.float64).eps
    rank = min(n, int(np.count_nonzero(variances > rank_tolerance)))
    loadings, explained = np.zeros((n, len(mean))), np.zeros(n)
    for i, axis in enumerate(axes[:rank]):
        loadings[i] = axis * np.sign(axis[np.abs(axis).round(12).argmax()])
        explained[i] = variances[i] / variances.sum()
    scores = np.einsum("ij,cj->ic", centred, loadings)
    return Components(scores[points.inverse], loadings, explained, mean)
