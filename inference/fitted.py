"""The result of a fit: small, immutable, and free of survey rows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inference.body import Floats, Sex
from inference.checks import Checks
from inference.classic import ClassicGroup
from inference.coverage import Coverage
from inference.curves import curves_at, distribution_of, tallness_of
from inference.packing import Packable
from inference.posterior import DRAWS, Posterior


@dataclass(frozen=True)
class MainModel:
    """The main model for one sex, as a Normal approximation to its posterior."""

    coverage: Coverage
    height: Floats  # [curve, spline]
    weight: Floats  # [curve, spline], the posterior mode
    covariance_root: NDArray[np.float32]  # the Cholesky factor's lower triangle, row by row

    def posterior(self) -> Posterior:
        """The same draws every time. They come in mirrored pairs, so their middle has no sampling noise."""
        size = self.weight.size
        root = np.zeros((size, size))
        root[np.tril_indices(size)] = self.covariance_root
        noise = np.random.default_rng(0).standard_normal((DRAWS // 2, size))
        # Whitening gives the draws exactly the intended covariance.
        noise = np.linalg.solve(np.linalg.cholesky(noise.T @ noise / len(noise)), noise.T)
        half = (root @ noise).T.reshape(-1, *self.weight.shape)
        return Posterior.from_draws(self.coverage, self.height, self.weight + np.concatenate([half, -half]))

    def predict(self, age: Floats, height_cm: Floats, weight_kg: Floats) -> tuple[Floats, Floats]:
        """Percentiles and log densities per kg at the mode: much quicker than `Posterior.score`."""
        model_age = self.coverage.model_age(age)
        weights = distribution_of(
            curves_at(self.weight, model_age), tallness_of(self.height, model_age, height_cm)
        )
        log_weight = np.log(weight_kg)
        return 100 * weights.cdf(log_weight), weights.log_density(log_weight) - log_weight


@dataclass(frozen=True)
class FittedPopulation(Packable):
    people: int  # of the sexes that have a model
    main: dict[Sex, MainModel]
    classic_groups: tuple[ClassicGroup, ...]
    checks: Checks | None

    @property
    def sexes(self) -> tuple[Sex, ...]:
        return tuple(self.main)

    def ages(self, sex: Sex) -> tuple[int, int]:
        return self.main[sex].coverage.ages

    def posterior(self, sex: Sex) -> Posterior:
        return self.main[sex].posterior()

    def classic_group(self, sex: Sex, age: int) -> ClassicGroup | None:
        holding = (group for group in self.classic_groups if group.ages[0] <= age <= group.ages[1])
        return next((group for group in holding if group.sex == sex), None)
