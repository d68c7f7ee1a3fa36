"""Gaussian-process regression through time, made robust to outliers.

With the days in date order, the Cholesky factor of their covariance turns them into innovations:
each day's standardised error when it is predicted from all the days before it. A forecast from the
first n days is a weighted sum of the first n innovations. So one factorisation serves every date,
and no forecast can see a later day. Large innovations are down-weighted, so that one outlier cannot
distort the forecasts that follow.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aerostrata.core.arrays import Flags, Floats, Ints

MIN_HISTORY_DAYS = 7
# The number of recent errors that form each prediction's empirical distribution.
SAMPLES = 100

# The scale of the errors, and each candidate's loss, are moving averages over about this many days.
_MEMORY_DAYS = 45
_MIN_SCALE = 0.002
# A single column's innovation is capped at this multiple of its usual size (Huber's weights).
_HUBER_THRESHOLD = 1.5
# A large innovation counts in full if this many days before it, or the same weekday a week before,
# had one as large. The change is then taken to be real.
_RUN_DAYS = 2
# The prior standard deviation of a level shift, and the time constant of its decay. It decays so
# that a change which lasts is put down to drift or seasonality, and is expected again next year.
_JUMP_SD, _JUMP_DAYS = 3, 120
# The prior log odds in favour of the first model in `model_average`.
_PRIOR_LOG_ODDS = 3


class Prediction(NamedTuple):
    """What `predict` gives for each target day.

    Attributes:
        values: Shape (targets, 1 + SAMPLES, columns). First comes the point prediction. Each sample
            adds to it one recent innovation, scaled by the target's predictive standard deviation.
        log_likelihood: Of the one-step errors on the days known to the target, up to a constant.
    """

    values: Floats
    log_likelihood: Floats


def predict(
    candidates: Sequence[Floats],
    values: Floats,
    *,
    days: Ints,
    past: Ints,
    targets: Ints,
    known_days: Ints,
    excluded: Flags,
    novel: Flags,
    weekdays: Ints,
    level_shifts: Flags | None = None,
) -> Prediction:
    """Predict each target from the past days known to it, by a blend of candidate kernels.

    Args:
        candidates: Covariance matrices between all the days, in units of one day's noise variance.
        values: The observations, shape (past, columns), with a prior mean of 0.
        days: The day number of each row of the covariance matrices.
        past, targets: Rows of those matrices. `past` is in date order.
        known_days: For each target, how many of the `past` days it may use.
        excluded: Which past days to leave out.
        novel: Which past days could not have been predicted, and so are never taken for outliers.
        weekdays: Each past day's weekday, from 0 to 6.
        level_shifts: The past days on which the level may have jumped.
    """
    from scipy.linalg import solve_triangular

    kept = np.flatnonzero(~excluded)
    past, values, known_days = past[kept], values[kept], kept.searchsorted(known_days)
    if not values.any():
        nothing = np.zeros((len(targets), 1 + SAMPLES, values.shape[1]))
        return Prediction(nothing, np.zeros(len(targets)))
    covariances = np.array([matrix[np.ix_(past, past)] for matrix in candidates])
    level_shifts = np.zeros(len(excluded), bool) if level_shifts is None else level_shifts
    shifts = np.flatnonzero(level_shifts[kept])
    # Each possible level shift is a basis function: a step on its day that then decays.
    since = days[:, None] - days[past[shifts]]
    jumps = np.where(since >= 0, _JUMP_SD * np.exp(-np.abs(since) / _JUMP_DAYS), 0)
    # A target feels only the shifts that were known when it was forecast.
    target_jumps = np.where(shifts < known_days[:, None], jumps[targets], 0)
    jumps = jumps[past]
    factors = np.linalg.cholesky(covariances + jumps @ jumps.T + np.eye(len(past)))
    never_outliers = (novel | level_shifts)[kept]
    innovations, robust = _innovations(factors, values, never_outliers, weekdays[kept])
    errors = np.abs(innovations).mean(axis=2) * np.einsum("cii->ci", factors)
    blends = _candidate_weights(errors)
    weights = blends[:, known_days - 1]
    # The profile likelihood of Laplace errors of unknown scale. The columns are correlated, so they
    # count as the square root of their number.
    blended_errors = (np.roll(blends, 1, axis=1) * errors).sum(axis=0)
    blended_errors[:MIN_HISTORY_DAYS] = 0
    total_error = blended_errors.cumsum()[known_days - 1] + _MIN_SCALE
    log_likelihood = -known_days * np.sqrt(values.shape[1]) * np.log(total_error)

    usable = np.arange(len(past)) < known_days[:, None]
    oldest = np.maximum(known_days - SAMPLES, 0)
    samples = np.linspace(oldest, known_days - 1, SAMPLES, axis=1).round().astype(int)
    mean = np.zeros((len(targets), values.shape[1]))
    sampled_errors = np.zeros((*samples.shape, values.shape[1]))
    for i, matrix in enumerate(candidates):
        cross_covariance = matrix[np.ix_(past, targets)] + jumps @ target_jumps.T
        loadings = solve_triangular(factors[i], cross_covariance, lower=True).T * usable
        prior_variance = matrix[targets, targets] + (target_jumps**2).sum(axis=1) + 1
        deviation = np.sqrt(prior_variance - (loadings**2).sum(axis=1))
        mean += weights[i, :, None] * (loadings @ robust[i])
        scale = np.where(known_days > 0, weights[i] * deviation, 0)
        sampled_errors += scale[:, None, None] * innovations[i, samples]
    predicted = np.concatenate([mean[:, None], mean[:, None] + sampled_errors], axis=1)
    return Prediction(predicted, log_likelihood)


def model_average(predictions: Sequence[Prediction]) -> Floats:
    """Bayesian model averaging: the predictions, weighted by their posterior probabilities."""
    log_likelihood = np.array([prediction.log_likelihood for prediction in predictions])
    log_likelihood[0] += _PRIOR_LOG_ODDS
    odds = np.exp(log_likelihood - log_likelihood.max(axis=0))
    values = np.array([prediction.values for prediction in predictions])
    return np.asarray(np.einsum("pt,ptsc->tsc", odds / odds.sum(axis=0), values))


def _innovations(
    factors: Floats, values: Floats, novel: Flags, weekdays: Ints
) -> tuple[Floats, Floats]:
    """Each day's innovation, raw and with outliers down-weighted: (candidates, days, columns)."""
    deviations = np.einsum("cii->ci", factors)[..., None]
    raw, robust, sizes = np.zeros((3, len(factors), *values.shape))
    usual_size, last_week = np.zeros_like(raw[:, 0]), np.zeros((7, len(factors)))
    columns = values.shape[1]
    # The mean error of many columns varies less than that of one.
    tolerance = 1 + 2 / np.sqrt(columns)
    for day in range(len(values)):
        expected = (factors[:, day : day + 1, :day] @ robust[:, :day])[:, 0]
        raw[:, day] = robust[:, day] = (values[day] - expected) / deviations[:, day]
        if novel[day]:
            continue
        size = sizes[:, day] = np.abs(raw[:, day])
        if day >= MIN_HISTORY_DAYS:
            # The day is an outlier if it is far above all three: the usual size of an innovation,
            # the least in the last few days, and that of its weekday a week before.
            run = sizes[:, day - _RUN_DAYS : day].mean(axis=2).min(axis=1)
            scales = [usual_size.mean(axis=1) + _MIN_SCALE, run, last_week[weekdays[day]]]
            limit = tolerance * np.max(scales, axis=0)
            weight = (limit / np.maximum(size.mean(axis=1), limit))[:, None]
            # Squaring makes the weight redescending: a larger outlier has less influence.
            robust[:, day] *= weight**2
            if columns > 1:
                cap = _HUBER_THRESHOLD * (usual_size + _MIN_SCALE)
                robust[:, day] *= cap / np.maximum(size, cap)
            size = size * weight
        last_week[weekdays[day]] = sizes[:, day].mean(axis=1)
        usual_size += (size - usual_size) / min(day + 1, _MEMORY_DAYS)
    return raw, robust


def _candidate_weights(errors: Floats) -> Floats:
    """Each candidate's weight after each day: exponential weights on its recent relative errors."""
    losses = errors / np.maximum(errors.mean(axis=0), 1e-9)
    for day in range(1, losses.shape[1]):
        losses[:, day] += (1 - 1 / _MEMORY_DAYS) * losses[:, day - 1]
    weights = np.exp(losses.min(axis=0) - losses)
    return np.asarray(weights / weights.sum(axis=0))
