"""Fits the main model to the people of one sex: height given age, then weight given both."""

from dataclasses import dataclass

import numpy as np

from inference.body import Floats
from inference.checks import HeldOut
from inference.coverage import Coverage
from inference.curves import SPLINES, tallness_of
from inference.fitted import MainModel
from inference.likelihood import Rows
from inference.prior import Prior
from inference.regression import Mode, find_mode, refit
from inference.sampling import clustered_covariance, effective_counts, unrounded
from inference.survey import Survey

FOLDS = 5
# With no parent the prior mean is flat, at a rough adult: one value for each `Curve`.
_FLAT_HEIGHT = np.outer([np.log(165), np.log(0.04), 0, 0], np.ones(SPLINES))
_FLAT_WEIGHT = np.outer([np.log(70), np.log(0.17), 0, 0, 2, 0], np.ones(SPLINES))
# When one value holds this share of a survey, a density could collapse into a spike on it.
_COARSE_SHARE = 0.2


@dataclass(frozen=True)
class MainFit:
    """A fitted model, with what its checks need."""

    model: MainModel
    rows: Rows
    mode: Mode
    converged: bool

    def held_out(self, weight_kg: Floats) -> HeldOut:
        """Judges each row by a fit that left out its fifth of the rows."""
        # Rounding is no fault of the model's, so each percentile is taken somewhere within its step.
        log_unrounded = np.log(unrounded(weight_kg, np.random.default_rng(1)))
        fold_of_row = np.arange(len(weight_kg)) % FOLDS
        results = np.empty((len(HeldOut._fields), len(weight_kg)))
        for fold in range(FOLDS):
            left_out = fold_of_row == fold
            weights = self.rows.take(left_out).distribution(refit(self.rows.take(~left_out), self.mode))
            log_weight = np.log(weight_kg[left_out])
            lower, upper = weights.quantile(np.array([[0.25], [0.75]]))
            results[:, left_out] = HeldOut(
                percentile=100 * weights.cdf(log_unrounded[left_out]),
                log_density=weights.log_density(log_weight) - log_weight,
                quartile_ratio=np.exp(upper - lower),
            )
        return HeldOut(*results)


def fit_main(people: Survey, coverage: Coverage, parent: MainModel | None) -> MainFit:
    """`people` are of one sex, in order of age."""
    age = coverage.model_age(people.age)
    count = effective_counts(age, people.survey_weight)
    rng = np.random.default_rng(0)

    prior = Prior.around(parent.height if parent else _FLAT_HEIGHT, age, has_parent=bool(parent))
    height = find_mode(Rows(age, _log_without_spikes(people.height_cm, rng), count), prior)

    tallness = tallness_of(height.coefficients, age, people.height_cm)
    rows = Rows(age, _log_without_spikes(people.weight_kg, rng), count, tallness)
    prior = Prior.around(parent.weight if parent else _FLAT_WEIGHT, age, has_parent=bool(parent))
    weight = find_mode(rows, prior)

    covariance = weight.covariance
    if people.cluster is not None:
        covariance = clustered_covariance(rows, weight, people.cluster, people.stratum)
    root = np.linalg.cholesky(covariance)[np.tril_indices(len(covariance))].astype(np.float32)
    model = MainModel(coverage, height.coefficients, weight.coefficients, root)
    return MainFit(model, rows, weight, height.converged and weight.converged)


def _log_without_spikes(values: Floats, rng: np.random.Generator) -> Floats:
    is_coarse = np.unique(values, return_counts=True)[1].max() > _COARSE_SHARE * len(values)
    return np.log(unrounded(values, rng) if is_coarse else values)
