"""Indices with a stopping rule: a test of whether k clusters suffice, or k + 1 are needed.

Each `*_stops` function is True if k suffice. J1 and J2 are the sums of squares of the cluster of m
rows that is split at k + 1, before and after the split.
"""

import numpy as np

from aerostrata.cluster.validity.sweep import Sweep

# NbClust's standard normal score for the Duda-Hart test, and significance level for Beale's F test.
DUDA_Z = 3.2
BEALE_LEVEL = 0.1


def duda(s: Sweep, k: int) -> float:
    """Duda-Hart: J2 / J1."""
    return s.splits[k].after / s.splits[k].before


def duda_stops(s: Sweep, k: int, value: float) -> bool:
    return value >= _duda_critical(s, k)


def pseudot2(s: Sweep, k: int) -> float:
    """Pseudo t²: (J1 - J2) / J2 x (m - 2)."""
    size, before, after = s.splits[k]
    return (before - after) / after * (size - 2)


def pseudot2_stops(s: Sweep, k: int, value: float) -> bool:
    critical = _duda_critical(s, k)
    return value <= (1 - critical) / critical * (s.splits[k].size - 2)


def _duda_critical(s: Sweep, k: int) -> float:
    variance = 2 * (1 - 8 / (np.pi**2 * s.p)) / (s.splits[k].size * s.p)
    return float(1 - 2 / (np.pi * s.p) - DUDA_Z * variance**0.5)


def beale(s: Sweep, k: int) -> float:
    """Beale's F ratio: ((J1 - J2) / J2) / ((m-1)/(m-2) x (2^(2/p) - 1))."""
    return float(pseudot2(s, k) / ((s.splits[k].size - 1) * (2 ** (2 / s.p) - 1)))


def beale_stops(s: Sweep, k: int, value: float) -> bool:
    from scipy.special import fdtrc

    return bool(fdtrc(s.p, (s.splits[k].size - 2) * s.p, value) >= BEALE_LEVEL)


def gap(s: Sweep, k: int) -> float:
    """The gap statistic: the mean log w(k) of uniform reference data, minus the data's log w(k)."""
    return float(s.reference[k].mean() - np.log(s[k].within))


def gap_stops(s: Sweep, k: int, value: float) -> bool:
    if k + 1 not in s.reference:
        return False
    logs = s.reference[k + 1]
    return bool(value >= gap(s, k + 1) - logs.std() * np.sqrt(1 + 1 / len(logs)))
