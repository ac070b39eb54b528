"""The rows of a survey, cleaned and in metric units."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from inference.body import Floats, Sex


class SurveyError(ValueError):
    """A survey cannot be read or fitted. `bot` words the subclasses for the user."""


@dataclass(frozen=True)
class Survey:
    """One entry per person in each array."""

    is_male: NDArray[np.bool_]
    age: Floats  # completed years
    height_cm: Floats
    weight_kg: Floats
    survey_weight: Floats  # all ones where the survey has none
    stratum: NDArray[np.int64] | None = None
    cluster: NDArray[np.int64] | None = None  # primary sampling unit; its codes are unique across strata

    def __len__(self) -> int:
        return len(self.age)

    def take(self, rows: NDArray[np.bool_] | NDArray[np.intp]) -> "Survey":
        columns = {field.name: getattr(self, field.name) for field in fields(self)}
        return Survey(**{name: values[rows] for name, values in columns.items() if values is not None})

    def of_sex(self, sex: Sex) -> "Survey":
        return self.take(self.is_male == (sex == "male"))
