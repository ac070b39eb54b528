"""What a human body can measure, and the units it is measured in."""

from typing import Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Amount = TypeVar("Amount", float, Floats)

Sex = Literal["male", "female"]
SEXES: tuple[Sex, Sex] = ("male", "female")

CM_PER_INCH = 2.54
KG_PER_POUND = 0.45359237
POUNDS_PER_STONE = 14

# From a small two-year-old to the tallest and the heaviest person on record.
HEIGHT_RANGE_CM = (50.0, 272.0)
WEIGHT_RANGE_KG = (5.0, 640.0)
# Infants are measured lying down, against references of their own.
AGE_RANGE = (2, 120)
# A height and a weight can each be possible and still not belong to one body.
BMI_RANGE = (7.0, 200.0)

ADULT_AGE = 18


def bmi(height_cm: Amount, weight_kg: Amount) -> Amount:
    return weight_kg / (height_cm / 100) ** 2
