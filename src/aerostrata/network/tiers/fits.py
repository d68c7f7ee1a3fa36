"""Least-squares fits of a Gaussian, a power law and a cubic to the degree distribution P(k)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from aerostrata.core.arrays import Floats

MIN_DISTINCT_DEGREES = 5
CURVE_POINTS = 200
# The shares are small numbers, so SciPy's default gradient tolerance would stop too early.
_TOLERANCES: dict[str, Any] = {"gtol": 1e-14, "ftol": 1e-10}

_Curve = Callable[[Floats], Floats]


@dataclass(frozen=True)
class DegreeFits:
    """`models`: `model`, `formula`, `r_squared`. `curves`: `model`, `degree`, `share`."""

    models: pl.DataFrame
    curves: pl.DataFrame


def fit_degrees(distribution: pl.DataFrame) -> DegreeFits:
    """Fit each curve to the degrees that occur. There are no fits to too few, or equal, shares."""
    k, share = distribution.filter(pl.col("degree") > 0)["degree", "share"].to_numpy().T
    fitters = {"Gaussian": _gaussian, "power law": _power_law, "polynomial": _cubic}
    models, curves = [], []
    if len(k) >= MIN_DISTINCT_DEGREES and np.ptp(share) > 0:
        plotted = np.unique(np.geomspace(k[0], k[-1], CURVE_POINTS).round())
        for model, fit in fitters.items():
            formula, curve = fit(k, share)
            models.append((model, formula, 1 - np.mean((curve(k) - share) ** 2) / share.var()))
            curves += [(model, int(x), y) for x, y in zip(plotted, curve(plotted), strict=True)]
    return DegreeFits(
        pl.DataFrame(models, {"model": str, "formula": str, "r_squared": float}, orient="row"),
        pl.DataFrame(curves, {"model": str, "degree": int, "share": float}, orient="row"),
    )


def _gaussian(k: Floats, share: Floats) -> tuple[str, _Curve]:
    """The centre is bounded, because on a decreasing distribution it tends to minus infinity."""
    from scipy.optimize import least_squares

    def gaussian(p: Floats, x: Floats) -> Floats:
        return np.asarray(np.exp(p[0] - ((x - p[1]) / p[2]) ** 2))

    def residuals(p: Floats) -> Floats:
        return gaussian(p, k) - share

    bounds = ([-np.inf, -k[-1], 0.1], [np.inf, 2 * k[-1], 10 * k[-1]])
    starts = [[np.log(share.max()), k[share.argmax()], w] for w in np.geomspace(1, k[-1], 3)]
    tried = [least_squares(residuals, start, bounds=bounds, **_TOLERANCES) for start in starts]
    best = min(tried, key=lambda fit: fit.cost).x
    formula = f"exp({best[0]:.4g} - ((k {_signed(-best[1])}) / {best[2]:.4g})^2)"
    return formula, lambda x: gaussian(best, x)


def _power_law(k: Floats, share: Floats) -> tuple[str, _Curve]:
    from scipy.optimize import least_squares

    def residuals(p: Floats) -> Floats:
        return np.asarray(np.exp(p[0] + p[1] * np.log(k)) - share)

    start = np.polynomial.polynomial.polyfit(np.log(k), np.log(share), 1).astype(float)
    log_factor, power = least_squares(residuals, start, **_TOLERANCES).x
    return f"{np.exp(log_factor):.4g} k^{power:.4g}", lambda x: np.exp(
        log_factor + power * np.log(x)
    )


def _cubic(k: Floats, share: Floats) -> tuple[str, _Curve]:
    cubic = np.polynomial.Polynomial.fit(k, share, 3)
    constant, *factors = cubic.convert().coef.astype(float)
    terms = (f"{_signed(c)} {x}" for c, x in zip(factors, ("k", "k^2", "k^3"), strict=False))
    return " ".join([f"{constant:.4g}", *terms]), lambda x: np.asarray(cubic(x))


def _signed(value: float) -> str:
    return f"{'-' if value < 0 else '+'} {abs(value):.4g}"
