"""A person's measurements, with the units they were typed in."""

from dataclasses import dataclass
from typing import Literal

from inference.body import ADULT_AGE, Sex, bmi

HeightUnit = Literal["cm", "m", "ft", "in"]  # "ft" is feet and inches
WeightUnit = Literal["kg", "lb", "st"]  # "st" is stone and pounds


@dataclass(frozen=True)
class Units:
    height: HeightUnit = "cm"
    weight: WeightUnit = "kg"


@dataclass(frozen=True)
class Person:
    height_cm: float
    weight_kg: float
    sex: Sex
    age: int
    units: Units = Units()

    @property
    def bmi(self) -> float:
        return bmi(self.height_cm, self.weight_kg)

    @property
    def is_adult(self) -> bool:
        return self.age >= ADULT_AGE
