"""How a new fit differs from the version that it replaces."""

from dataclasses import dataclass

import numpy as np

from inference.fitted import FittedPopulation
from inference.survey import Survey


@dataclass(frozen=True)
class Comparison:
    """On the new survey's rows, with its weights. The new fit has seen them, which flatters its score."""

    mean_difference: float  # absolute, in percentile points
    new_log_score: float
    old_log_score: float


def compare(new: FittedPopulation, old: FittedPopulation, survey: Survey) -> Comparison | None:
    """None if the two versions have no sex in common."""
    columns = []
    for sex in new.sexes:
        if sex in old.sexes:
            people = survey.of_sex(sex)
            (now, new_density), (before, old_density) = (
                version.main[sex].predict(people.age, people.height_cm, people.weight_kg)
                for version in (new, old)
            )
            columns.append([people.survey_weight, np.abs(now - before), new_density, old_density])
    if not columns:
        return None
    weight, *figures = np.hstack(columns)
    return Comparison(*np.average(figures, axis=1, weights=weight / weight.max()).tolist())
