"""The subspace that the data spans, so that linearly dependent columns do not break an index."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from aerostrata.core.arrays import Floats

# A singular value below this fraction of the largest is rounding error, even for float32 data.
RANK_TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class Span:
    """The p-dimensional subspace spanned by centred data that has no constant column.

    Attributes:
        whitening: Shape (columns, p): maps rows to coordinates whose total scatter is I.
        axes: Shape (p, columns): the principal axes.
        extents: The singular values: the root sum of squares along each axis, descending.
    """

    whitening: Floats
    axes: Floats
    extents: Floats

    @classmethod
    def of(cls, x: Floats) -> Self:
        # Find the rank on scaled columns, so that a column in small units is not taken for zero.
        scale = np.sqrt(np.sum(x**2, axis=0))
        _, singular_values, directions = np.linalg.svd(
            np.linalg.qr(x / scale, "r"), full_matrices=False
        )
        significant = singular_values > RANK_TOLERANCE * singular_values.max(initial=0)
        singular_values, directions = singular_values[significant, None], directions[significant]
        _, extents, axes = np.linalg.svd(singular_values * directions * scale, full_matrices=False)
        return cls((directions / singular_values / scale).T, axes, extents)

    @property
    def dimensions(self) -> int:
        return len(self.extents)
