"""The prior on a model's curves: like the parent's, with departures whose sizes the data choose.

A curve's departure from the prior mean is a sum of five Gaussian parts, each in two copies: one
that the sexes share and one of each sex's own. So a small survey spends its few people on the level
and a trend, and pools them across the sexes, while a large one is free to bend. The two walks are
P-spline penalties between first and second order (Eilers and Marx 1996, Statistical Science 11(2)).
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from inference.body import Floats
from inference.curves import SPLINE_AGES, SPLINES
from inference.likelihood import Rows


class Beliefs(NamedTuple):
    """What is expected of a model's curves before seeing data; one row for each `Curve`."""

    typical: Floats  # a rough value for people anywhere
    kept: Floats  # the share of the parent's difference from that which carries over
    # The parts' standard deviations: a level, more or less of the parent's shape, a trend, a walk
    # through childhood and a walk through adulthood.
    sizes: Floats


def _beliefs(*rows: list[float]) -> Beliefs:
    table = np.array(rows)
    return Beliefs(table[:, :1], table[:, 1:2], table[:, 2:])


# The US, the usual parent, is extreme: elsewhere spread and skew are smaller and change less with age.
ABOUT_BMI = _beliefs(
    [np.log(22 / 100**2), 1.0, 0.50, 0.40, 0.022, 0.024, 0.020],
    [np.log(0.12), 0.7, 0.40, 0.45, 0.025, 0.020, 0.012],
    [0.10, 0.5, 0.25, 0.50, 0.015, 0.015, 0.008],
    [0.17, 0.4, 0.14, 0.50, 0.006, 0.005, 0.003],
    [2.00, 0.5, 0.50, 0.50, 0.030, 0.030, 0.015],
    [0.00, 0.5, 1.20, 0.60, 0.060, 0.060, 0.030],
)
ABOUT_HEIGHT = _beliefs(
    [np.log(165), 1.0, 0.20, 0.12, 0.003, 0.004, 0.001],
    [np.log(0.04), 0.7, 0.40, 0.50, 0.015, 0.012, 0.006],
    [0.00, 0.5, 0.12, 0.50, 0.008, 0.008, 0.004],
    [0.05, 0.4, 0.12, 0.50, 0.006, 0.005, 0.003],
)
# With no parent, the trend and the first walk have to make the whole of growth.
_WITHOUT_PARENT = np.array([1, 1, 3, 2, 1])
_SHARED_VARIANCE = 0.87
# Those expectations count as this many observations, so that a small survey cannot talk itself into
# having exactly the parent's shape, which would make its intervals too narrow.
_CONFIDENCE = 2.0
# Real surveys hardly reach this. Repeated rows go far past it, and the curves would chase single people.
_MAX_FACTOR = 50.0
_STEP_CORRELATION = 0.6
_GROWN_UP_AGE, _GROWING_UP_YEARS = 20, 2


@dataclass(frozen=True)
class Prior:
    mean: Floats  # [curve, spline]; the sexes' splines lie side by side, as in `Rows.basis`
    parts: Floats  # [curve, part, spline, spline]: covariances, at the expected sizes
    factors: Floats  # [curve, part]: each part's variance as a multiple of that

    @classmethod
    def around(cls, parent: Floats | None, beliefs: Beliefs, rows: Rows) -> "Prior":
        sexes = rows.basis.shape[1] // SPLINES
        if parent is None:
            parent = beliefs.typical.repeat(sexes * SPLINES, axis=1)
            beliefs = beliefs._replace(sizes=beliefs.sizes * _WITHOUT_PARENT)
        # Every part but the level averages zero over the survey's ages.
        centre = np.eye(SPLINES) - rows.mean_splines().reshape(sexes, SPLINES).sum(axis=0)
        in_age = [np.tile(centre @ effects, (sexes, 1)) for effects in _trend_and_walks()]
        same_sex = np.kron(np.eye(sexes), np.ones((SPLINES, SPLINES)))
        parts = []
        shapes = parent - (parent @ rows.mean_splines())[:, None]
        for shape, sizes in zip(shapes[:, :, None], beliefs.sizes, strict=True):
            effects = [np.ones_like(shape), shape, *in_age]
            covariances = np.array(
                [size**2 * each @ each.T for size, each in zip(sizes, effects, strict=True)]
            )
            parts.append(
                [*(_SHARED_VARIANCE * covariances), *((1 - _SHARED_VARIANCE) * same_sex * covariances)]
            )
        mean = beliefs.typical + beliefs.kept * (parent - beliefs.typical)
        return cls(mean, np.array(parts), np.ones((len(parts), len(parts[0]))))

    @cached_property
    def precision(self) -> Floats:
        """For the flattened coefficients."""
        curves = np.arange(len(self.mean))
        precision = np.zeros(self.mean.shape * 2)
        precision[curves, :, curves, :] = np.linalg.inv(np.einsum("cp,cpij->cij", self.factors, self.parts))
        return precision.reshape(self.mean.size, self.mean.size)

    def retuned(self, coefficients: Floats, covariance: Floats) -> "Prior":
        """One Fellner-Schall update of the parts' sizes (Wood and Fasiolo 2017, Biometrics 73)."""
        precision, covariance = self._within_curves(self.precision), self._within_curves(covariance)
        pull = precision @ (coefficients - self.mean)[:, :, None]
        squares = self.factors**2 * np.einsum("cpij,cij->cp", self.parts, pull @ pull.mT)
        learned = precision - precision @ covariance @ precision
        freedom = self.factors * np.einsum("cpij,cij->cp", self.parts, learned)
        factors = (squares + _CONFIDENCE) / (freedom + _CONFIDENCE)
        return replace(self, factors=np.minimum(factors, _MAX_FACTOR))

    def _within_curves(self, matrix: Floats) -> Floats:
        curves = np.arange(len(self.mean))
        return matrix.reshape(self.mean.shape * 2)[curves, :, curves, :]


def _trend_and_walks() -> list[Floats]:
    """For each part, [spline, effect]: what its independent unit effects add to the coefficients."""
    grown = expit((SPLINE_AGES - _GROWN_UP_AGE) / _GROWING_UP_YEARS)
    stages = np.array([1 - grown, grown])
    lag = np.abs(np.subtract.outer(np.arange(SPLINES), np.arange(SPLINES)))
    correlated_steps = np.linalg.cholesky(_STEP_CORRELATION**lag)
    walks = [np.cumsum(np.sqrt(stage)[:, None] * correlated_steps, axis=0) for stage in stages]
    return [np.cumsum(stages.T, axis=0), *walks]
