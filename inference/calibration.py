"""Whether the right share of people falls below each percentile, overall and within kinds of people."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inference.body import AGE_RANGE, Floats
from inference.survey import Survey

CHECKED_PERCENTILES = np.array([3, 10, 25, 50, 75, 90, 97.0])
CURVE_PERCENTILES = np.array([1, 3, *range(5, 100, 5), 97, 99.0])
_AGE_BAND_STARTS = (13, 18, 40, 60)
_THIRDS = 3
# Smaller cells would report mostly noise, so they are pooled.
_MIN_CELL_PEOPLE = 50


@dataclass(frozen=True)
class Calibration:
    """Absolute misses in percentile points, over `CHECKED_PERCENTILES` in every cell."""

    mean: float
    worst: float
    by_chance: float  # the mean that a perfect model would show on a sample like this
    beyond_chance: float  # the miss less twice that, averaged over people, so no small cell dominates


def calibrate(survey: Survey, percentile: Floats) -> Calibration:
    """Cells are sex by age band by third of height for that sex and age; survey weights apply."""
    cell = _cells(survey)
    total = np.bincount(cell, survey.survey_weight)
    below = [np.bincount(cell, survey.survey_weight * (percentile < at)) for at in CHECKED_PERCENTILES]
    misses = np.abs(100 * np.array(below) / total - CHECKED_PERCENTILES[:, None])
    effective_people = total**2 / np.bincount(cell, survey.survey_weight**2)
    variance = np.outer(CHECKED_PERCENTILES * (100 - CHECKED_PERCENTILES), 1 / effective_people)
    by_chance = np.sqrt(2 / np.pi * variance)
    return Calibration(
        mean=float(misses.mean()),
        worst=float(misses.max()),
        by_chance=float(by_chance.mean()),
        beyond_chance=float(np.average((misses - 2 * by_chance).mean(axis=0), weights=total)),
    )


def observed_curve(percentile: Floats, survey_weight: Floats) -> Floats:
    """The percentage of people below each of `CURVE_PERCENTILES`."""
    between = np.bincount(
        np.digitize(percentile, CURVE_PERCENTILES), survey_weight, len(CURVE_PERCENTILES) + 1
    )
    observed: Floats = 100 * between.cumsum()[:-1] / between.sum()
    return observed


def _cells(survey: Survey) -> NDArray[np.intp]:
    same_age = survey.age.astype(np.intp) + (AGE_RANGE[1] + 1) * survey.is_male
    mean_cm = np.bincount(same_age, survey.height_cm)[same_age] / np.bincount(same_age)[same_age]
    relative_height = survey.height_cm / mean_cm
    band = 2 * np.digitize(survey.age, _AGE_BAND_STARTS) + survey.is_male
    cell = _THIRDS * band
    for each in np.flatnonzero(np.bincount(band)):
        heights = relative_height[band == each]
        cell[band == each] += np.digitize(heights, np.quantile(heights, [1 / 3, 2 / 3]))
    sizes = np.bincount(cell)
    is_small = sizes[cell] < _MIN_CELL_PEOPLE
    cell[is_small] = len(sizes) if is_small.sum() >= _MIN_CELL_PEOPLE else sizes.argmax()
    return (np.cumsum(np.bincount(cell) > 0) - 1)[cell]
