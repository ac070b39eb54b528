"""The surveys that the estimates learn from, each beside its country's statistics."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from inference.body import Floats, Sex
from inference.curves import Ages
from inference.fitted import FittedPopulation
from inference.fitting import fit_population
from inference.sampling import effective_size
from inference.survey import Survey
from inference.survey_files.reader import read_survey
from inference.world.profile import AGES, Profile
from inference.world.statistics import Nation, Statistics

# People count toward the ages within about this many years of their own.
_AGE_BANDWIDTH = 5.0


class Source(NamedTuple):
    country: str
    year: int  # the middle of the fieldwork
    file_name: str


# Surveys of a general population that give each person's age. The first is the others' parent.
SOURCES = (
    Source("us", 2019, "us_nhanes_2015_2023.csv"),
    Source("mx", 2018, "mexico_ensanut_2018.csv"),
    Source("br", 2018, "brazil_pof_2017_2018.csv"),
    Source("es", 2017, "spain_ense_2017.csv"),
    Source("es", 2023, "spain_esde_2023.csv"),
    Source("fr", 2006, "france_inca2_2006_2007.csv"),
    Source("vn", 2016, "vietnam_2016.csv"),
)


class FittedSurvey(NamedTuple):
    source: Source
    people: Survey
    fit: FittedPopulation


@dataclass(frozen=True)
class Example:
    """One sex in one survey."""

    source: Source
    sex: Sex
    profile: Profile
    people_near_age: Floats  # their effective number
    statistics: Statistics


def fit_surveys(folder: Path, sources: Sequence[Source] = SOURCES) -> list[FittedSurvey]:
    surveys: list[FittedSurvey] = []
    for source in sources:
        people = read_survey([folder / source.file_name]).survey
        fit = fit_population(people, parent=surveys[0].fit if surveys else None, private=False)
        surveys.append(FittedSurvey(source, people, fit))
    return surveys


def examples_from(surveys: Sequence[FittedSurvey], nations: dict[str, Nation]) -> list[Example]:
    examples = []
    for source, people, fit in surveys:
        for sex, model in fit.main.items():
            adults = people.take(people.age >= AGES[0]).of_sex(sex)
            near_age = _people_near_age(model.coverage.model_age(adults.age), adults.survey_weight)
            examples.append(Example(source, sex, Profile.of(model), near_age, nations[source.country][sex]))
    return examples


def without(country: str, examples: Sequence[Example]) -> list[Example]:
    return [example for example in examples if example.source.country != country]


def votes(examples: Sequence[Example]) -> Floats:
    """They add up to one. Each country has an equal share, however many surveys it has."""
    _, country, counts = np.unique(
        [example.source.country for example in examples], return_inverse=True, return_counts=True
    )
    shares: Floats = 1 / counts[country] / len(counts)
    return shares


def _people_near_age(age: Ages, survey_weight: Floats) -> Floats:
    nearness = np.exp(-0.5 * ((AGES[:, None] - age) / _AGE_BANDWIDTH) ** 2)
    people: Floats = nearness.mean(axis=1) * effective_size(survey_weight)
    return people
