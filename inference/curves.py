"""A distribution's parameters as smooth curves in age.

Every population uses the same cubic B-splines, so one population's coefficients can be another's
prior. Coefficients have the shape [..., curve, spline]. The splines sum to one at every age:
adding a number to all of a curve's coefficients moves the whole curve by that number.
"""

from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inference.body import AGE_RANGE, Floats
from inference.distribution import Distribution

Ages = NDArray[np.intp]


class Curve(IntEnum):
    """The first four are `Distribution`'s parameters at the median height; the height model has only those.

    The slopes multiply tallness: log height less the median log height for the age.
    """

    LOCATION = 0
    LOG_SCALE = 1
    SKEW = 2
    TAILS = 3
    LOCATION_SLOPE = 4  # weight grows as height to this power
    LOG_SCALE_SLOPE = 5


# Which of `Distribution`'s parameters each curve adds to.
PARAMETER_OF_CURVE = np.array([0, 1, 2, 3, 0, 1])
# About three standard deviations. The spread is held steady beyond it, where surveys have nobody.
MAX_TALLNESS = 0.13

SPLINES = 25
# Knots are even in log(age + 4): a year apart for toddlers, two at puberty and seven at fifty.
_AGE_OFFSET = 4.0
_FIRST_KNOT, _LAST_KNOT = np.log(np.array(AGE_RANGE) + 0.5 + _AGE_OFFSET)
_KNOT_STEP = (_LAST_KNOT - _FIRST_KNOT) / (SPLINES - 3)
_PEAKS = _FIRST_KNOT + _KNOT_STEP * np.arange(-1, SPLINES - 1)
# The age at which each spline peaks. A smooth f(age) has about the coefficients f(SPLINE_AGES).
SPLINE_AGES: Floats = np.exp(_PEAKS) - _AGE_OFFSET


def _cubic_b_splines() -> Floats:
    middle_of_year = np.maximum(np.arange(AGE_RANGE[1] + 1), AGE_RANGE[0]) + 0.5
    distance = np.abs(np.log(middle_of_year + _AGE_OFFSET)[:, None] - _PEAKS) / _KNOT_STEP
    splines: Floats = (np.maximum(2 - distance, 0) ** 3 - 4 * np.maximum(1 - distance, 0) ** 3) / 6
    return splines


BASIS = _cubic_b_splines()  # [completed years, spline]


def logarithm(values: ArrayLike) -> Floats:
    return np.log(np.asarray(values, np.float64))


def curves_at(coefficients: Floats, age: int | Ages) -> Floats:
    """One model's curves, [curve, ...], at one age or many."""
    return (coefficients @ BASIS.T).take(age, axis=-1)


def tallness_of(height_coefficients: Floats, age: int | Ages, height_cm: ArrayLike) -> Floats:
    return logarithm(height_cm) - curves_at(height_coefficients[Curve.LOCATION], age)


def multipliers(tallness: Floats) -> Floats:
    """What each curve is multiplied by, [curve, person], before it is added to its parameter."""
    ones = np.ones_like(tallness)
    return np.array([ones, ones, ones, ones, tallness, _bounded(tallness)])


def distribution_of(curves: Floats, tallness: Floats | None = None) -> Distribution:
    """From curves' values, [curve, ...]. Weight needs the tallness; height has none."""
    location, log_scale, skew, tails, *slopes = curves
    if tallness is None:
        return Distribution(location, log_scale, skew, tails)
    location_slope, log_scale_slope = slopes
    return Distribution(
        location + location_slope * tallness, log_scale + log_scale_slope * _bounded(tallness), skew, tails
    )


def shifted(coefficients: Floats, shifts: dict[Curve, ArrayLike]) -> Floats:
    """A copy with curves moved, each by a number or by an array that broadcasts to [..., spline]."""
    moved = coefficients.copy()
    for curve, shift in shifts.items():
        moved[..., curve, :] += np.asarray(shift)
    return moved


def _bounded(tallness: Floats) -> Floats:
    return np.minimum(np.maximum(tallness, -MAX_TALLNESS), MAX_TALLNESS)
