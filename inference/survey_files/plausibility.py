"""Coarse bounds on bodies, wide enough for any population. They catch slips and wrong units only."""

import numpy as np

from inference.body import AGE_RANGE, BMI_RANGE, HEIGHT_RANGE_CM, WEIGHT_RANGE_KG, Floats, bmi
from inference.survey_files.table import Mask

# Round figures for both sexes together.
_AGES = (0, 1, 2, 4, 6, 8, 10, 12, 14, 16, 18)
_USUAL_HEIGHT_CM = (65, 80, 90, 105, 118, 130, 141, 152, 161, 166, 168)

# For an adult, 109 to 235 cm.
PLAUSIBLE_HEIGHT_RATIO = (0.65, 1.4)
PLAUSIBLE_BMI = (10.0, 100.0)


def within(values: Floats, bounds: tuple[float, float]) -> Mask:
    return (values >= bounds[0]) & (values <= bounds[1])


def height_ratio(height_cm: Floats, age: Floats) -> Floats:
    """Height over the usual height at that age."""
    return height_cm / np.interp(age, _AGES, _USUAL_HEIGHT_CM)


def is_possible_age(age: Floats) -> Mask:
    return within(age, AGE_RANGE)


def is_possible_body(height_cm: Floats, weight_kg: Floats) -> Mask:
    return (
        within(height_cm, HEIGHT_RANGE_CM)
        & within(weight_kg, WEIGHT_RANGE_KG)
        & within(bmi(height_cm, weight_kg), BMI_RANGE)
    )


def is_plausible_height(height_cm: Floats, age: Floats) -> Mask:
    return within(height_ratio(height_cm, age), PLAUSIBLE_HEIGHT_RATIO)


def is_plausible_weight(height_cm: Floats, weight_kg: Floats) -> Mask:
    return within(bmi(height_cm, weight_kg), PLAUSIBLE_BMI)
