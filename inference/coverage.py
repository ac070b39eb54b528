"""Which ages a survey speaks for."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inference.body import AGE_RANGE, Floats
from inference.curves import Ages

# People recorded as "80 and over" are about 85 on average, and are modelled at that age.
_YEARS_PAST_TOP_CODE = 5
_YOUNGEST_TOP_CODE = 60


@dataclass(frozen=True)
class Coverage:
    youngest: int
    oldest: int
    top_code: int | None = None  # the age that stands for itself and every greater one

    @property
    def ages(self) -> tuple[int, int]:
        return self.youngest, self.oldest

    def model_age(self, age: ArrayLike) -> Ages:
        """The row of the spline basis that answers for an age."""
        years = np.asarray(age).astype(np.intp)
        if self.top_code is not None:
            years = np.where(years >= self.top_code, self.top_code + _YEARS_PAST_TOP_CODE, years)
        return np.minimum(np.maximum(years, AGE_RANGE[0]), AGE_RANGE[1])


def find_top_code(ages: Floats) -> int | None:
    """The oldest age, if people pile up there as they do when it means "and over"."""
    counts = np.bincount(ages.astype(np.intp))
    oldest = int(np.flatnonzero(_has_company(ages))[-1])
    if oldest < _YOUNGEST_TOP_CODE:
        return None
    pile, just_below, decade_below = counts[oldest], counts[oldest - 4 : oldest], counts[oldest - 10 : oldest]
    # Ages given in bands leave the years just below empty; ages rounded to fives pile up earlier too.
    is_pile = pile >= max(15, 2.5 * just_below.mean(), 1.25 * decade_below.max())
    return oldest if is_pile and np.count_nonzero(just_below) >= 3 else None


def find_coverage(ages: Floats, top_code: int | None) -> Coverage:
    youngest, oldest = np.flatnonzero(_has_company(ages))[[0, -1]].tolist()
    if top_code is not None and oldest >= top_code:
        return Coverage(youngest, AGE_RANGE[1], top_code)
    return Coverage(youngest, oldest)


def _has_company(ages: Floats) -> NDArray[np.bool_]:
    """For each year of age, whether someone has it and is no stray: others are of nearly that age."""
    counts = np.bincount(ages.astype(np.intp))
    years = np.arange(len(counts))
    lower, upper = np.searchsorted(counts.cumsum(), [len(ages) / 4, 3 * len(ages) / 4])
    usual_gap = (upper - lower) / (len(ages) / 2)
    reach = np.maximum(years / 10, max(1, 6 * usual_gap))
    nearby = (np.abs(years[:, None] - years) <= reach[:, None]) @ counts
    has_company: NDArray[np.bool_] = (counts > 0) & (nearby >= max(3, len(ages) / 20_000))
    return has_company
