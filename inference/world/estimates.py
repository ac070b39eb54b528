"""The estimated models that come with the package. Nothing is fitted here.

They are fitted to statistics from the NCD Risk Factor Collaboration (NCD-RisC, https://ncdrisc.org):
BMI in 2022 (Lancet 2024) and height by birth year (eLife 2016;5:e13410).
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from inference.body import ADULT_AGE, AGE_RANGE, SEXES, Sex
from inference.coverage import Coverage
from inference.curves import BASIS, Curve, distribution_of
from inference.packing import Packable
from inference.posterior import Posterior

Singles = NDArray[np.float32]

PATH = Path(__file__).with_name("estimates.msgpack")
# The statistics end at "85 and over", so everyone of those ages gets the same answer.
COVERAGE = Coverage(ADULT_AGE, AGE_RANGE[1], top_code=85)
# Fewer than a survey has: the intervals are wide, and a database may come to hold 400 sets of these.
DRAWS = 400


@dataclass(frozen=True)
class Estimate(Packable):
    """One country's models. A draw adds each kind of error, times a standard Normal number of its own."""

    height: Singles  # [sex, curve, spline]
    weight: Singles  # [sex, curve, spline]
    national_errors: Singles  # [sex, error, curve]: shifts of whole curves that NCD-RisC's bounds allow
    method_errors: Singles  # [error, curve, spline]: how the method missed surveys that it had not seen

    @property
    def sexes(self) -> tuple[Sex, ...]:
        return SEXES

    def posterior(self, sex: Sex) -> Posterior:
        """The same draws every time. They come in mirrored pairs, so their mean is the estimate itself."""
        row = SEXES.index(sex)
        national = self.national_errors[row, :, :, None] * np.ones(BASIS.shape[1])
        errors = np.concatenate([national, self.method_errors])
        # Orthonormal columns give the draws exactly the intended covariance.
        noise = np.linalg.qr(np.random.default_rng(0).standard_normal((DRAWS // 2, len(errors)))).Q
        half = np.tensordot(noise * np.sqrt(len(noise)), errors, axes=1)
        draws = self.weight[row] + np.concatenate([half, -half])
        return Posterior.from_draws(COVERAGE, self.height[row].astype(float), draws)


@dataclass(frozen=True)
class World(Packable):
    """Every country's `Estimate`, stacked along a first axis. They share their method's errors."""

    countries: tuple[str, ...]
    height: Singles
    weight: Singles
    national_errors: Singles
    method_errors: Singles

    def estimate(self, country: str) -> Estimate:
        if country not in self.countries:
            raise KeyError(country)
        row = self.countries.index(country)
        return Estimate(self.height[row], self.weight[row], self.national_errors[row], self.method_errors)


def countries() -> tuple[str, ...]:
    """ISO 3166 alpha-2 codes, in lower case and in order."""
    return _world().countries


@cache
def read(country: str) -> bytes:
    """For `Estimate.from_bytes`. They are copied, not computed, so every machine gets the same bytes."""
    return _world().estimate(country).to_bytes()


def percentiles_around_the_world(sex: Sex, age: int, height_cm: float, weight_kg: float) -> dict[str, float]:
    """An adult's percentile in each country: what its `Posterior` would say, for all of them at once."""
    if age < ADULT_AGE:
        raise ValueError(f"the estimates start at age {ADULT_AGE}")
    world, row, splines = _world(), SEXES.index(sex), BASIS[COVERAGE.model_age(age)]
    tallness = np.log(height_cm) - world.height[:, row, Curve.LOCATION] @ splines
    weights = distribution_of((world.weight[:, row] @ splines).T, tallness)
    return dict(zip(world.countries, (100 * weights.cdf(np.log(weight_kg))).tolist(), strict=True))


@cache
def _world() -> World:
    return World.from_bytes(PATH.read_bytes())
