"""Finds the posterior mode of a model's coefficients, by Fisher scoring."""

from dataclasses import dataclass

import numpy as np

from inference.body import Floats
from inference.curves import BASIS, SPLINES, Curve
from inference.likelihood import Likelihood, Rows, information, likelihood
from inference.prior import Prior

_MAX_STEPS = 200
_MAX_HALVINGS = 20
# Done when the mode is within about a tenth of a posterior standard deviation, and roughness has settled.
_SQUARED_DISTANCE_TOLERANCE = 0.01
_LOG_VARIANCE_TOLERANCE = 0.05
# Roughness that is still drifting by now is too weakly determined to matter.
_MAX_RETUNINGS = 30
# No coefficient moves further in one step, so that a poor start cannot overflow.
_MAX_MOVE = 1.0


@dataclass(frozen=True)
class Mode:
    coefficients: Floats  # [curve, spline]
    prior: Prior  # with the roughness that the data chose
    covariance: Floats  # of the flattened coefficients, by the Laplace approximation
    converged: bool


def find_mode(rows: Rows, prior: Prior) -> Mode:
    """Estimates the coefficients and their roughness together."""
    coefficients = _starting_point(rows, prior)
    here = likelihood(rows, coefficients)
    for steps in range(_MAX_STEPS):
        precision = prior.precision()
        covariance = np.linalg.inv(information(rows, coefficients) + precision)
        coefficients, here, arrived = _step(rows, prior.mean, precision, covariance, coefficients, here)
        retuned = prior.retuned(coefficients, covariance) if steps < _MAX_RETUNINGS else prior
        if arrived and np.abs(np.log(retuned.variance / prior.variance)).max() < _LOG_VARIANCE_TOLERANCE:
            return Mode(coefficients, prior, covariance, converged=True)
        prior = retuned
    return Mode(coefficients, prior, covariance, converged=False)


def refit(rows: Rows, mode: Mode) -> Floats:
    """The coefficients for part of the rows that gave `mode`, at the same roughness."""
    coefficients, precision = mode.coefficients, mode.prior.precision()
    here = likelihood(rows, coefficients)
    covariance = np.linalg.inv(information(rows, coefficients) + precision)
    for _ in range(_MAX_STEPS):
        coefficients, here, arrived = _step(rows, mode.prior.mean, precision, covariance, coefficients, here)
        if arrived:
            break
    return coefficients


def _step(
    rows: Rows, mean: Floats, precision: Floats, covariance: Floats, coefficients: Floats, here: Likelihood
) -> tuple[Floats, Likelihood, bool]:
    """One step uphill: the new coefficients, their likelihood, and whether the mode was already in reach."""

    def penalty(point: Floats) -> float:
        departure = (point - mean).ravel()
        return float(departure @ precision @ departure) / 2

    gradient = here.gradient - precision @ (coefficients - mean).ravel()
    move = (covariance @ gradient).reshape(coefficients.shape)
    arrived = bool(gradient @ move.ravel() < _SQUARED_DISTANCE_TOLERANCE)
    move /= max(1, np.abs(move).max() / _MAX_MOVE)
    start = here.log - penalty(coefficients)
    for _ in range(_MAX_HALVINGS):
        there = likelihood(rows, coefficients + move)
        # Asking for a share of the promised gain stops steps that overshoot from bouncing to and fro.
        if there.log - penalty(coefficients + move) >= start + 0.2 * gradient @ move.ravel():
            return coefficients + move, there, arrived
        move /= 2
    return coefficients, here, arrived


def _starting_point(rows: Rows, prior: Prior) -> Floats:
    """The prior mean, with its location moved by penalised least squares and its scale to match."""
    start = prior.mean.copy()
    guess = rows.distribution(start)
    weight = rows.count * np.exp(-2 * guess.log_scale)
    gram = (BASIS.T * rows.sum_by_age(weight)) @ BASIS + prior.precision()[:SPLINES, :SPLINES]
    pull = rows.sum_by_age(weight * (rows.log_value - guess.location)) @ BASIS
    start[Curve.LOCATION] += np.linalg.solve(gram, pull)
    mean_distance = np.average(np.abs(rows.distribution(start).residual(rows.log_value)), weights=rows.count)
    start[Curve.LOG_SCALE] += np.log(mean_distance * np.sqrt(np.pi / 2))
    return start
