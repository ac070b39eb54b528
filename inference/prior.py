"""The prior on a model's curves: like the parent's in shape, at a level of their own.

A curve's departure from the prior mean is a level plus a random walk across the splines, whose
steps are correlated. That is a P-spline penalty between first and second order (Eilers and Marx
1996, Statistical Science 11(2), 89-121). Childhood and adulthood each have their own roughness.
"""

from dataclasses import dataclass, replace

import numpy as np

from inference.body import Floats
from inference.curves import BASIS, SPLINE_AGES, SPLINES, Ages

# For each `Curve`: the standard deviation of its level, and the roughness expected before seeing data.
_LEVEL_SD = np.array([1.0, 0.5, 0.25, 0.15, 0.7, 1.5])
_ROUGHNESS = np.array([0.012, 0.03, 0.03, 0.012, 0.06, 0.15])
# Heights vary about a fifth as much as weights do.
_HEIGHT_ROUGHNESS = np.array([0.003, 0.02, 0.02, 0.01])
# Without a parent the walk has to make the whole of growth, not a departure from it.
_ORPHAN_CHILDHOOD_FACTOR = 3.0
# That expectation counts as this many observed steps, so a small survey cannot talk itself into
# having exactly the parent's shape, which would make its intervals too narrow.
_ROUGHNESS_CONFIDENCE = 2.0
_STEP_CORRELATION = 0.7
_GROWN_UP_AGE = 24


def _innovations() -> Floats:
    """The matrix from a curve's coefficients to the independent part of each step."""
    steps = np.diff(np.eye(SPLINES), axis=0)
    return np.vstack(
        [steps[0] * np.sqrt(1 - _STEP_CORRELATION**2), steps[1:] - _STEP_CORRELATION * steps[:-1]]
    )


_INNOVATIONS = _innovations()
# [step, stage]: whether the step belongs to childhood or to adulthood.
_STAGES = np.eye(2)[(SPLINE_AGES[1:] > _GROWN_UP_AGE).astype(int)]


@dataclass(frozen=True)
class Prior:
    mean: Floats  # [curve, spline]
    anchor: Floats  # [spline]: averages a curve over the survey's ages, which defines its level
    expected_variance: Floats  # [curve, stage], of the innovations
    variance: Floats  # the same, as estimated so far

    @classmethod
    def around(cls, mean: Floats, age: Ages, *, has_parent: bool) -> "Prior":
        roughness = _HEIGHT_ROUGHNESS if len(mean) == len(_HEIGHT_ROUGHNESS) else _ROUGHNESS
        variance = np.outer(roughness, [1 if has_parent else _ORPHAN_CHILDHOOD_FACTOR, 1]) ** 2
        return cls(mean, np.bincount(age, minlength=len(BASIS)) @ BASIS / len(age), variance, variance)

    def precision(self) -> Floats:
        """For the flattened coefficients."""
        curves = np.arange(len(self.mean))
        walk = (_INNOVATIONS.T / (self.variance @ _STAGES.T)[:, None, :]) @ _INNOVATIONS
        level = np.outer(self.anchor, self.anchor) / _LEVEL_SD[curves, None, None] ** 2
        precision = np.zeros(self.mean.shape * 2)
        precision[curves, :, curves, :] = walk + level
        return precision.reshape(self.mean.size, self.mean.size)

    def retuned(self, coefficients: Floats, covariance: Floats) -> "Prior":
        """One Fellner-Schall update of the roughness (Wood and Fasiolo 2017, Biometrics 73(4), 1071-1081)."""
        curves = np.arange(len(self.mean))
        within_curve = covariance.reshape(self.mean.shape * 2)[curves, :, curves, :]
        uncertain = ((_INNOVATIONS @ within_curve) * _INNOVATIONS).sum(axis=-1) @ _STAGES
        observed_steps = _STAGES.sum(axis=0) - uncertain / self.variance
        squares = ((coefficients - self.mean) @ _INNOVATIONS.T) ** 2 @ _STAGES
        believed_squares = _ROUGHNESS_CONFIDENCE * self.expected_variance
        return replace(self, variance=(squares + believed_squares) / (observed_steps + _ROUGHNESS_CONFIDENCE))
