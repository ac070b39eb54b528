"""Finds the posterior mode of a model's coefficients, by Fisher scoring."""

from dataclasses import dataclass

import numpy as np

from inference.body import Floats
from inference.curves import PARAMETER_OF_CURVE, Curve
from inference.likelihood import Likelihood, Rows, information, likelihood
from inference.prior import Prior

_MAX_STEPS = 100
_MAX_HALVINGS = 12
# Done when the mode is within about a tenth of a posterior standard deviation, and the prior has settled.
_SQUARED_DISTANCE_TOLERANCE = 0.01
_LOG_VARIANCE_TOLERANCE = 0.05
# A larger survey than this is fitted no more finely: the mode is already settled to about 0.1 points.
_PRECISE_ENOUGH_PEOPLE = 5000
# A part of the prior that is still drifting by now is too weakly determined to matter.
_MAX_RETUNINGS = 30
# No curve moves further in one step, so that a poor start cannot overflow.
_MAX_MOVE = 1.0
# No real group's heights or weights agree to within a thousandth.
_MIN_LOG_SCALE = np.log(0.001)
# Nor does any come near these sizes, one for each `Curve`. A fit that presses on them does not converge.
_MAX_COEFFICIENT = np.array([20, 10, 4, 2, 30, 40])


class CollapseError(ArithmeticError):
    """The curves pass through the rows, leaving no spread to model: the rows are copies, or computed."""


@dataclass(frozen=True)
class Mode:
    coefficients: Floats  # [curve, spline]
    prior: Prior  # with the sizes that the data chose
    covariance: Floats  # of the flattened coefficients, by the Laplace approximation
    converged: bool


@dataclass(frozen=True)
class _Climb:
    """The log posterior, and its curvature near one point."""

    rows: Rows
    prior: Prior
    covariance: Floats
    spread_bonus: Floats  # a constant addition to the gradient

    @classmethod
    def near(cls, rows: Rows, prior: Prior, coefficients: Floats) -> "_Climb":
        from_data = information(rows, coefficients)
        covariance = np.asarray(np.linalg.inv(from_data + prior.precision), float)
        # A joint mode understates the spread, as dividing by n instead of n - p does. Giving back
        # the degrees of freedom that the location used up amounts to integrating it out.
        freedom = np.einsum("ij,ij->i", covariance, from_data).reshape(coefficients.shape)
        used = freedom[PARAMETER_OF_CURVE[: len(freedom)] == Curve.LOCATION].sum()
        bonus = np.zeros_like(coefficients)
        bonus[Curve.LOG_SCALE] = used * rows.mean_splines()
        return cls(rows, prior, covariance, bonus.ravel())

    def step(self, point: Floats, here: Likelihood) -> tuple[Floats, Likelihood, bool]:
        """One step uphill: the new point, its likelihood, and whether the mode was already in reach."""
        gradient = (
            here.gradient + self.spread_bonus - self.prior.precision @ (point - self.prior.mean).ravel()
        )
        move = (self.covariance @ gradient).reshape(point.shape)
        tolerance = _SQUARED_DISTANCE_TOLERANCE * max(1, self.rows.count.sum() / _PRECISE_ENOUGH_PEOPLE)
        arrived = bool(gradient @ move.ravel() < tolerance)
        move /= max(1, np.abs(move @ self.rows.basis.T).max() / _MAX_MOVE)
        start = self._height(point, here)
        for _ in range(_MAX_HALVINGS):
            if (np.abs(point + move).max(axis=1) < _MAX_COEFFICIENT[: len(point)]).all():
                there = likelihood(self.rows, point + move)
                # Asking for a share of the promised gain stops steps that overshoot from bouncing to and fro.
                if self._height(point + move, there) >= start + 0.2 * gradient @ move.ravel():
                    return point + move, there, arrived
            move /= 2
        return point, here, arrived

    def _height(self, point: Floats, there: Likelihood) -> float:
        departure = (point - self.prior.mean).ravel()
        return there.log + float((self.spread_bonus - self.prior.precision @ departure / 2) @ departure)


def find_mode(rows: Rows, prior: Prior) -> Mode:
    """Estimates the coefficients and the sizes of the prior's parts together."""
    point = _starting_point(rows, prior)
    here = likelihood(rows, point)
    for steps in range(_MAX_STEPS):
        if (rows.basis @ point[Curve.LOG_SCALE]).min() < _MIN_LOG_SCALE:
            raise CollapseError
        climb = _Climb.near(rows, prior, point)
        point, here, arrived = climb.step(point, here)
        retuned = prior.retuned(point, climb.covariance) if steps < _MAX_RETUNINGS else prior
        if arrived and np.abs(np.log(retuned.factors / prior.factors)).max() < _LOG_VARIANCE_TOLERANCE:
            return Mode(point, prior, climb.covariance, converged=True)
        prior = retuned
    return Mode(point, prior, climb.covariance, converged=False)


def refit(rows: Rows, mode: Mode) -> Floats:
    """The coefficients for part of the rows that gave `mode`, under the same prior."""
    point, here = mode.coefficients, likelihood(rows, mode.coefficients)
    climb = _Climb.near(rows, mode.prior, point)
    for _ in range(_MAX_STEPS):
        point, here, arrived = climb.step(point, here)
        if arrived:
            break
    return point


def _starting_point(rows: Rows, prior: Prior) -> Floats:
    """The prior mean, with its location moved by penalised least squares and its scale to match."""
    start, splines = prior.mean.copy(), prior.mean.shape[1]
    location, log_scale = np.hstack([_location_and_log_scale(block, start) for block in rows.blocks()])
    weight = rows.count * np.exp(-2 * log_scale)
    gram = (rows.basis.T * rows.sum_by_cohort(weight)) @ rows.basis + prior.precision[:splines, :splines]
    pull = rows.sum_by_cohort(weight * (rows.log_value - location)) @ rows.basis
    start[Curve.LOCATION] += np.linalg.solve(gram, pull)
    residuals = np.hstack([block.distribution(start).residual(block.log_value) for block in rows.blocks()])
    mean_distance = np.average(np.abs(residuals), weights=rows.count)
    start[Curve.LOG_SCALE] += np.log(max(mean_distance * np.sqrt(np.pi / 2), np.finfo(float).eps))
    return start


def _location_and_log_scale(rows: Rows, coefficients: Floats) -> Floats:
    distribution = rows.distribution(coefficients)
    return np.array([distribution.location, distribution.log_scale])
