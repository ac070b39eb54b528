"""The main model's posterior draws for one sex of one population, and the answers they give."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inference.body import Floats
from inference.coverage import Coverage
from inference.curves import BASIS, curves_at, distribution_of, logarithm, tallness_of
from inference.distribution import Distribution
from inference.packing import Packable
from inference.scores import Scores, score_rows
from inference.standing import Standing

DRAWS = 1000
# Surveys hold next to nobody beyond these height percentiles, some three standard deviations out.
USUAL_HEIGHT_PERCENTILES = (0.1, 99.9)
# Imaginary people are kept between these percentiles, so that they are believable.
_IMAGINED_PERCENTILES = (2.0, 98.0)


class ImaginaryPerson(NamedTuple):
    age: int
    height_cm: float
    weight_kg: float


@dataclass(frozen=True)
class Peers:
    """The people of one sex, age and height."""

    central: Distribution  # of log weight, at the posterior mean
    drawn: Distribution  # the same, with one entry per draw
    height_percentile: float

    @property
    def is_unusual_height(self) -> bool:
        shortest, tallest = USUAL_HEIGHT_PERCENTILES
        return not shortest <= self.height_percentile <= tallest

    def standing(self, weight_kg: float) -> Standing:
        log_weight = logarithm(weight_kg)
        return Standing.of(100 * self.drawn.cdf(log_weight), 100 * float(self.central.cdf(log_weight)))

    def weights_at(self, percentiles: ArrayLike) -> Floats:
        return np.exp(self.central.quantile(_shares(percentiles)))

    def density(self, weights_kg: ArrayLike) -> Floats:
        """Per kg."""
        log_weights = logarithm(weights_kg)
        return np.exp(self.central.log_density(log_weights) - log_weights)


@dataclass(frozen=True)
class Posterior(Packable):
    """Ages are completed years. Build one with `from_draws`; `inference.curves` explains the coefficients."""

    coverage: Coverage
    height: Floats  # [curve, spline] for log height given age
    weight: Floats  # [curve, spline] for log weight given age and height: the posterior mean
    deviations: NDArray[np.float32]  # [curve, spline, draw]: each draw less that mean

    @classmethod
    def from_draws(cls, coverage: Coverage, height: Floats, weight_draws: Floats) -> "Posterior":
        """`weight_draws` is [draw, curve, spline]."""
        mean = weight_draws.mean(axis=0)
        deviations = np.ascontiguousarray(np.moveaxis(weight_draws - mean, 0, -1), dtype=np.float32)
        return cls(coverage, height, mean, deviations)

    @property
    def weight_draws(self) -> Floats:
        """[draw, curve, spline]"""
        return self.weight + np.moveaxis(self.deviations, -1, 0)

    @property
    def ages(self) -> tuple[int, int]:
        return self.coverage.ages

    def covers(self, age: int) -> bool:
        return self.coverage.youngest <= age <= self.coverage.oldest

    def at(self, age: int, height_cm: float) -> Peers:
        model_age = self.coverage.model_age(age)
        heights = distribution_of(curves_at(self.height, model_age))
        log_height = np.log(height_cm)
        tallness = log_height - heights.location
        return Peers(
            central=distribution_of(curves_at(self.weight, model_age), tallness),
            drawn=distribution_of(self._drawn_curves(int(model_age)), tallness),
            height_percentile=100 * float(heights.cdf(log_height)),
        )

    def heights_at(self, age: int, percentiles: ArrayLike) -> Floats:
        heights = distribution_of(curves_at(self.height, self.coverage.model_age(age)))
        return np.exp(heights.quantile(_shares(percentiles)))

    def bands(self, age: int, heights_cm: ArrayLike, percentiles: ArrayLike) -> Floats:
        """Weights in kg, [percentile, height]."""
        model_age = self.coverage.model_age(age)
        weights = distribution_of(
            curves_at(self.weight, model_age), tallness_of(self.height, model_age, heights_cm)
        )
        return np.exp(weights.quantile(_shares(percentiles)[:, None]))

    def imagine(self, rng: np.random.Generator, ages: tuple[int, int]) -> ImaginaryPerson:
        """Someone whose age is in `ages`, both ends included, or else the nearest covered age."""
        youngest, oldest = np.clip(ages, *self.ages)
        age = int(rng.integers(youngest, oldest + 1))
        height_cm = float(self.heights_at(age, rng.uniform(*_IMAGINED_PERCENTILES)))
        weight_kg = float(self.at(age, height_cm).weights_at(rng.uniform(*_IMAGINED_PERCENTILES)))
        return ImaginaryPerson(age, height_cm, weight_kg)

    def score(self, age: ArrayLike, height_cm: ArrayLike, weight_kg: ArrayLike) -> Scores:
        """`at(...).standing(...)` for many people at once, covered or not."""
        model_age = self.coverage.model_age(age)
        tallness = tallness_of(self.height, model_age, height_cm)
        log_weight = logarithm(weight_kg)
        return score_rows(self.weight, self._drawn_curves, model_age, tallness, log_weight)

    def _drawn_curves(self, model_age: int) -> Floats:
        """[curve, draw]"""
        splines = BASIS[model_age]
        drawn: Floats = (self.weight @ splines)[:, None] + splines.astype(np.float32) @ self.deviations
        return drawn


def _shares(percentiles: ArrayLike) -> Floats:
    return np.asarray(percentiles, np.float64) / 100
