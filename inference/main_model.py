"""Fits the main model, to both sexes at once: height given age, then weight given both."""

from dataclasses import dataclass, replace

import numpy as np

from inference.body import Floats, Sex
from inference.checks import HeldOut
from inference.coverage import Coverage
from inference.curves import BASIS, SPLINES, Curve, shifted
from inference.fitted import FittedPopulation, MainModel
from inference.likelihood import Rows
from inference.prior import ABOUT_BMI, ABOUT_HEIGHT, Prior
from inference.regression import Mode, find_mode, refit
from inference.sampling import clustered_covariance, effective_counts, unrounded
from inference.survey import Survey

FOLDS = 5
# A height further out than this many scales is probably mistyped, and would lever the slope.
_MAX_HEIGHT_RESIDUAL = 5


@dataclass(frozen=True)
class MainFit:
    """The fitted models, with what their checks need."""

    models: dict[Sex, MainModel]
    rows: Rows
    mode: Mode  # of the weight model
    converged: bool

    def held_out(self, weight_kg: Floats) -> HeldOut:
        """Judges each row by a fit that left out its fifth of the rows."""
        fold_of_row = np.arange(len(weight_kg)) % FOLDS
        results = np.empty((len(HeldOut._fields), len(weight_kg)))
        for fold in range(FOLDS):
            left_out = fold_of_row == fold
            weights = self.rows.take(left_out).distribution(refit(self.rows.take(~left_out), self.mode))
            log_weight = np.log(weight_kg[left_out])
            results[:, left_out] = HeldOut(
                percentile=100 * weights.cdf(self.rows.log_value[left_out]),
                log_density=weights.log_density(log_weight) - log_weight,
                distance=np.abs(log_weight - weights.location),
            )
        return HeldOut(*results)


def fit_main(survey: Survey, coverages: dict[Sex, Coverage], parent: FittedPopulation | None) -> MainFit:
    """The survey is sorted by sex, in the order of `coverages`, and then by age."""
    rng = np.random.default_rng(0)
    parent_height, parent_bmi = _parent_curves(parent, list(coverages))

    rows = _rows(survey, coverages, np.log(unrounded(survey.height_cm, rng)))
    height = find_mode(rows, Prior.around(parent_height, ABOUT_HEIGHT, rows))

    heights, log_height = rows.distribution(height.coefficients), np.log(survey.height_cm)
    rows = replace(
        rows,
        count=rows.count * (np.abs(heights.residual(log_height)) < _MAX_HEIGHT_RESIDUAL),
        log_value=np.log(unrounded(survey.weight_kg, rng)),
        tallness=log_height - heights.location,
    )
    # The prior is about BMI: where a population is taller than its parent, it is expected to be heavier.
    prior = Prior.around(parent_bmi, ABOUT_BMI, rows)
    mean = shifted(prior.mean, {Curve.LOCATION: 2 * height.coefficients[Curve.LOCATION]})
    weight = find_mode(rows, replace(prior, mean=mean))

    covariance = weight.covariance
    if survey.cluster is not None:
        covariance = clustered_covariance(rows, weight, survey.cluster, survey.stratum)
    models = _one_model_a_sex(coverages, height.coefficients, weight.coefficients, covariance)
    return MainFit(models, rows, weight, height.converged and weight.converged)


def _parent_curves(parent: FittedPopulation | None, sexes: list[Sex]) -> tuple[Floats | None, Floats | None]:
    """For height, and for weight with its location turned into that of BMI."""
    if parent is None or not set(sexes) <= set(parent.sexes):
        return None, None
    height = np.hstack([parent.main[sex].height for sex in sexes])
    weight = np.hstack([parent.main[sex].weight for sex in sexes])
    return height, shifted(weight, {Curve.LOCATION: -2 * height[Curve.LOCATION]})


def _rows(survey: Survey, coverages: dict[Sex, Coverage], log_value: Floats) -> Rows:
    cohorts, counts = [], []
    for index, (sex, coverage) in enumerate(coverages.items()):
        people = survey.of_sex(sex)
        age = coverage.model_age(people.age)
        cohorts.append(index * len(BASIS) + age)
        counts.append(effective_counts(age, people.survey_weight))
    cohort = np.concatenate(cohorts)
    is_present = np.bincount(cohort, minlength=len(coverages) * len(BASIS)) > 0
    basis = np.kron(np.eye(len(coverages)), BASIS)[is_present].astype(np.float64)
    return Rows(basis, (np.cumsum(is_present) - 1)[cohort], np.concatenate(counts), log_value)


def _one_model_a_sex(
    coverages: dict[Sex, Coverage], height: Floats, weight: Floats, covariance: Floats
) -> dict[Sex, MainModel]:
    models = {}
    for index, (sex, coverage) in enumerate(coverages.items()):
        own = slice(index * SPLINES, (index + 1) * SPLINES)
        flat = np.arange(weight.size).reshape(weight.shape)[:, own].ravel()
        root = np.linalg.cholesky(covariance[np.ix_(flat, flat)])[np.tril_indices(len(flat))]
        models[sex] = MainModel(coverage, height[:, own], weight[:, own], root.astype(np.float32))
    return models
