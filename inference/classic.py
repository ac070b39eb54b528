"""The classic model: within a sex and age group, weight ~ Normal(intercept + slope * height, precision).

It ignores skew, age within the group and survey weights, and is simple enough to teach.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from inference.body import ADULT_AGE, Floats, Sex
from inference.distribution import normal_cdf_with_strays
from inference.packing import Packable
from inference.standing import Standing
from inference.survey import Survey

DRAWS = 10_000
# Vague priors: Normal(0, this precision) for the line, Gamma(this shape, this rate) for the precision.
LINE_PRIOR_PRECISION = 1e-6
PRECISION_PRIOR_SHAPE = PRECISION_PRIOR_RATE = 0.01

# Each group starts at one of these ages. Children change quickly, so theirs are narrow.
GROUP_STARTS = (2, 4, 6, 8, 10, 12, 14, 16, ADULT_AGE, 30, 40, 50, 60, 70, 80)
MIN_GROUP_PEOPLE = 10
CELL_CM = CELL_KG = 3.0
MIN_PRIVATE_CELL_PEOPLE = 5

# Each sweep keeps about 2/n of the start's influence.
_GIBBS_SWEEPS = 5
# Too small to see. It keeps a far-out percentile from rounding to exactly 0 or 100.
_STRAY_SHARE = 1e-6


@dataclass(frozen=True)
class Cells:
    """People counted in cells of `CELL_CM` by `CELL_KG`; one entry per cell that is kept."""

    height_cm: Floats  # the cell's centre
    weight_kg: Floats
    count: NDArray[np.int64]


@dataclass(frozen=True)
class ClassicDraws(Packable):
    intercept: NDArray[np.float32]
    slope: NDArray[np.float32]
    sigma: NDArray[np.float32]

    def standing(self, height_cm: float, weight_kg: float) -> Standing:
        residual = (
            weight_kg - self.intercept.astype(float) - self.slope.astype(float) * height_cm
        ) / self.sigma
        return Standing.of(100 * normal_cdf_with_strays(residual, residual, _STRAY_SHARE))


@dataclass(frozen=True)
class ClassicGroup:
    """The least-squares fit, which with the heights' mean and spread is a sufficient statistic."""

    sex: Sex
    ages: tuple[int, int]
    n: int
    intercept: float
    slope: float
    squared_residuals: float  # their sum
    mean_cm: float
    sd_cm: float  # dividing by n
    mean_kg: float
    median_kg: float
    cells: Cells

    @property
    def sigma(self) -> float:
        """The posterior mean of the spread around the line, in kg, taking the line's prior as flat."""
        shape = PRECISION_PRIOR_SHAPE + (self.n - 2) / 2
        rate = PRECISION_PRIOR_RATE + self.squared_residuals / 2
        return math.sqrt(rate) * math.exp(math.lgamma(shape - 0.5) - math.lgamma(shape))

    def draw(self, rng: np.random.Generator) -> ClassicDraws:
        """Gibbs sampling, with the line as one block. Each draw ends a short chain of its own."""
        gram = self.n * np.array([[1, self.mean_cm], [self.mean_cm, self.mean_cm**2 + self.sd_cm**2]])
        # Along the Gram matrix's axes the line's two coordinates are independent, in prior and likelihood.
        information, axes = np.linalg.eigh(gram)
        information = np.maximum(information, 0)
        axes *= np.sign(axes[0])  # LAPACK builds differ in the sign they choose
        best = np.array([self.intercept, self.slope]) @ axes
        line = np.tile(best, (DRAWS, 1))
        for _ in range(_GIBBS_SWEEPS):
            squares = self.squared_residuals + (line - best) ** 2 @ information
            precision = rng.gamma(
                PRECISION_PRIOR_SHAPE + self.n / 2, 1 / (PRECISION_PRIOR_RATE + squares / 2)
            )
            from_data = precision[:, None] * information
            total = from_data + LINE_PRIOR_PRECISION
            line = best * from_data / total + rng.standard_normal(line.shape) / np.sqrt(total)
        intercept, slope = (axes @ line.T).astype(np.float32)
        return ClassicDraws(intercept, slope, (precision**-0.5).astype(np.float32))


def fit_classic(people: Survey, sex: Sex, ages: tuple[int, int], *, private: bool) -> list[ClassicGroup]:
    """Groups that between them hold every age in `ages` once. `people` are all of this sex."""
    groups = []
    for youngest, oldest in _age_groups(people.age, ages):
        rows = (people.age >= youngest) & (people.age < oldest + 1)
        groups.append(
            _fit_group(sex, (youngest, oldest), people.height_cm[rows], people.weight_kg[rows], private)
        )
    return groups


def _age_groups(age: Floats, ages: tuple[int, int]) -> list[tuple[int, int]]:
    youngest, oldest = ages
    edges = [youngest, *(start for start in GROUP_STARTS if youngest < start <= oldest), oldest + 1]
    younger_than = np.append(0, np.bincount(age.astype(np.intp), minlength=oldest + 1).cumsum())
    while len(edges) > 2 and (sizes := np.diff(younger_than[edges])).min() < MIN_GROUP_PEOPLE:
        thin = int(sizes.argmin())
        # Join the smaller neighbour, and mix children with adults only when there is no other.
        borders = [border for border in (thin, thin + 1) if 0 < border < len(sizes)]
        del edges[min(borders, key=lambda at: (edges[at] == ADULT_AGE, sizes[at - 1] + sizes[at]))]
    return [(start, end - 1) for start, end in pairwise(edges)]


def _fit_group(sex: Sex, ages: tuple[int, int], cm: Floats, kg: Floats, private: bool) -> ClassicGroup:
    mean_cm, mean_kg = float(cm.mean()), float(kg.mean())
    slope = float((cm - mean_cm) @ (kg - mean_kg) / (len(cm) * cm.var())) if np.ptp(cm) else 0.0
    intercept = mean_kg - slope * mean_cm
    return ClassicGroup(
        sex=sex,
        ages=ages,
        n=len(cm),
        intercept=intercept,
        slope=slope,
        squared_residuals=float(np.sum((kg - intercept - slope * cm) ** 2)),
        mean_cm=mean_cm,
        sd_cm=float(cm.std()),
        mean_kg=mean_kg,
        median_kg=float(np.median(kg)),
        cells=_count_cells(cm, kg, MIN_PRIVATE_CELL_PEOPLE if private else 1),
    )


def _count_cells(cm: Floats, kg: Floats, at_least: int) -> Cells:
    column, row = (cm / CELL_CM).astype(np.intp), (kg / CELL_KG).astype(np.intp)
    rows = row.max() + 1
    counts = np.bincount(column * rows + row)
    kept = np.flatnonzero(counts >= at_least)
    return Cells((kept // rows + 0.5) * CELL_CM, (kept % rows + 0.5) * CELL_KG, counts[kept])
