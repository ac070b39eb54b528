"""What a survey's weights, clusters and rounding mean for a fit."""

import numpy as np
from numpy.typing import NDArray

from inference.body import Floats
from inference.curves import BASIS, Ages
from inference.likelihood import Rows, row_gradients
from inference.regression import Mode
from inference.survey import Survey

# Survey weights are compared among people within about this much log age of each other.
_AGE_BANDWIDTH = 0.25
# The clusters' own variance estimate gets half the say when it has this many degrees of freedom.
_HALF_TRUST_FREEDOM = 10
# More clusters than this are pooled, which bounds memory and leaves the variance estimate unbiased.
_MAX_CLUSTERS = 10_000
# However coarsely a real survey is rounded, this share of its distinct rows occur only once or twice.
_RARE_SHARE = 0.1
_COPIES_KEPT = 2


def effective_size(survey_weight: Floats) -> float:
    """How many equally weighted people would say as much (Kish 1965, Survey Sampling)."""
    return float(survey_weight.sum() ** 2 / (survey_weight**2).sum())


def effective_counts(age: Ages, survey_weight: Floats) -> Floats:
    """Survey weights, scaled to add up to the effective size among people of about each age.

    The model is conditional on age, so a factor that depends only on age biases nothing. It credits
    oversampled ages, such as children in NHANES, with the information that they really carry.
    """
    log_age = np.log(np.arange(len(BASIS)) + 0.5)
    nearness = np.exp(-0.5 * ((log_age[:, None] - log_age) / _AGE_BANDWIDTH) ** 2)
    total, squares = (nearness @ np.bincount(age, survey_weight**power, len(BASIS)) for power in (1, 2))
    counts: Floats = survey_weight * total[age] / squares[age]
    return counts


def without_excess_copies(survey: Survey) -> Survey:
    """Thins a sex in which even the rarest rows come many times over. Like rows must lie together.

    Such a file is a smaller survey, copied. Taken at its word, it would have the curves chase single people.
    """
    people = np.column_stack([survey.is_male, survey.age, survey.height_cm, survey.weight_kg])
    is_new = np.append(True, (people[1:] != people[:-1]).any(axis=1))
    kept = np.zeros(len(survey), bool)
    for is_male in np.unique(survey.is_male):
        rows = np.flatnonzero(survey.is_male == is_male)
        copies = np.diff(np.flatnonzero(is_new[rows]), append=len(rows))
        step = max(1, int(np.quantile(copies, _RARE_SHARE)) // _COPIES_KEPT)
        kept[rows[step // 2 :: step]] = True
    return survey if kept.all() else survey.take(kept)


def unrounded(values: Floats, rng: np.random.Generator) -> Floats:
    """Spreads values evenly over the step that most of them were rounded to, if they were.

    A density could otherwise collapse into a spike on a common value, and ties would look like misfit.
    """
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) > 0.75 * len(values):
        return values
    step = np.quantile(
        np.diff(distinct), 0.5, weights=np.minimum(counts[1:], counts[:-1]), method="inverted_cdf"
    )
    spread: Floats = values + np.minimum(step, values) * rng.uniform(-0.5, 0.5, len(values))
    return spread


def clustered_covariance(
    rows: Rows, mode: Mode, cluster: NDArray[np.int64], stratum: NDArray[np.int64] | None
) -> Floats:
    """The sandwich covariance (Binder 1983, International Statistical Review 51(3), 279-292).

    Few clusters give a noisy estimate, so it is blended with the covariance that ignores them.
    """
    _, first_row, cluster_of_row = np.unique(cluster, return_index=True, return_inverse=True)
    if len(first_row) > _MAX_CLUSTERS:
        cluster_of_row, stratum = first_row[cluster_of_row] % _MAX_CLUSTERS, None
        _, first_row, cluster_of_row = np.unique(cluster_of_row, return_index=True, return_inverse=True)
    clusters = len(first_row)
    gradients = np.hstack([row_gradients(block, mode.coefficients)[1] for block in rows.blocks()])
    cell, cells = cluster_of_row * len(rows.basis) + rows.cohort, clusters * len(rows.basis)
    totals = np.hstack(
        [np.bincount(cell, each, cells).reshape(clusters, -1) @ rows.basis for each in gradients]
    )
    contrasts, freedom = _within_strata(
        totals, np.zeros(clusters, np.int64) if stratum is None else stratum[first_row]
    )
    sandwich = mode.covariance @ (contrasts.T @ contrasts + mode.prior.precision) @ mode.covariance
    trust = freedom / (freedom + _HALF_TRUST_FREEDOM)
    return trust * sandwich + (1 - trust) * mode.covariance


def _within_strata(totals: Floats, stratum: NDArray[np.int64]) -> tuple[Floats, int]:
    """Clusters' totals less their stratum's mean, scaled so that their squares estimate the variance."""
    _, index, sizes = np.unique(stratum, return_inverse=True, return_counts=True)
    # A cluster alone in its stratum has nothing to be compared with, so those form one stratum.
    _, index, sizes = np.unique(
        np.where(sizes[index] == 1, -1, index), return_inverse=True, return_counts=True
    )
    sums = np.zeros((len(sizes), totals.shape[1]))
    np.add.at(sums, index, totals)
    size = sizes[index, None]
    return (totals - sums[index] / size) * np.sqrt(size / np.maximum(size - 1, 1)), len(totals) - len(sizes)
