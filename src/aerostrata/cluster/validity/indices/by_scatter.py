"""Indices computed from sums of squares and scatter matrices.

With n rows in p dimensions, T, W and B are the total, within and between scatter matrices, and
w(k) is the trace of W for k groups.
"""

import numpy as np

from aerostrata.cluster.validity.sweep import Sweep
from aerostrata.core.arrays import Floats


def kl(s: Sweep, k: int) -> float:
    """Krzanowski-Lai: |D(k) / D(k+1)|, where D(k) = (k-1)^(2/p) w(k-1) - k^(2/p) w(k)."""
    before, at, after = (j ** (2 / s.p) * s[j].within for j in (k - 1, k, k + 1))
    return float(abs((before - at) / (at - after)))


def ch(s: Sweep, k: int) -> float:
    """Caliński-Harabasz: (tr B / (k-1)) / (w(k) / (n-k))."""
    return float(s[k].between.sum() / (k - 1) / (s[k].within / (s.n - k)))


def hartigan(s: Sweep, k: int) -> float:
    """(w(k) / w(k+1) - 1)(n - k)."""
    return (s[k].within / s[k + 1].within - 1) * (s.n - k)


def ccc(s: Sweep, k: int) -> float:
    """Sarle's cubic clustering criterion.

    It compares the observed R² with that expected if the data were uniform in a box, divided into k
    hypercubes along p* <= k - 1 of its dimensions.
    """
    if k == 1:
        return np.nan
    n, logs = s.n, np.log(s.span.extents)

    def sides_in_cubes(dimensions: int) -> Floats:
        return np.asarray(np.exp(logs - (logs[:dimensions].sum() - np.log(k)) / dimensions))

    p_star = min(int(np.count_nonzero(sides_in_cubes(s.p) >= 1)), k - 1)
    u = sides_in_cubes(p_star)
    residual = (1 / (n + u[:p_star])).sum() + (u[p_star:] ** 2 / (n + u[p_star:])).sum()
    unexplained = residual / (u @ u) * (n - k) ** 2 / n * (1 + 4 / n)
    log_ratio = np.log(unexplained * s.total / s[k].within)
    return float(log_ratio * np.sqrt(n * p_star / 2) / (1.001 - unexplained) ** 1.2)


def scott(s: Sweep, k: int) -> float:
    """n log(det T / det W)."""
    eigenvalues, _ = s.relative_scatter[k]
    return float(-s.n * np.log(eigenvalues).sum())


def marriot(s: Sweep, k: int) -> float:
    """k² det W."""
    eigenvalues, _ = s.relative_scatter[k]
    return float(k**2 * (eigenvalues * s.span.extents**2).prod())


def trcovw(s: Sweep, k: int) -> float:
    """The trace of the sample covariance of W's columns."""
    scatter = s[k].residuals.T @ s[k].residuals
    return float(((scatter - scatter.mean(axis=0)) ** 2).sum() / (len(scatter) - 1))


def tracew(s: Sweep, k: int) -> float:
    """w(k)."""
    return s[k].within


def friedman(s: Sweep, k: int) -> float:
    """The sum over columns j of inv(W)[j,j] B[j,j]."""
    eigenvalues, vectors = s.relative_scatter[k]
    return float(s[k].between @ (vectors**2 / eigenvalues).sum(axis=1))


def rubin(s: Sweep, k: int) -> float:
    """tr T / w(k)."""
    return s.total / s[k].within


def ratkowsky(s: Sweep, k: int) -> float:
    """Ratkowsky-Lance: the mean over columns j of sqrt(B[j,j] / T[j,j]), divided by sqrt(k)."""
    return float(np.sqrt(s[k].between / s[1].squares[0] / k).mean())


def ball(s: Sweep, k: int) -> float:
    """w(k) / k."""
    return s[k].within / k
