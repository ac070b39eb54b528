"""Fits both models to a survey, and checks the result."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from inference.body import SEXES, Sex
from inference.checks import check
from inference.classic import fit_classic
from inference.coverage import Coverage, find_coverage, find_top_code
from inference.fitted import FittedPopulation
from inference.main_model import fit_main
from inference.regression import CollapseError
from inference.sampling import effective_size, without_excess_copies
from inference.survey import Survey, SurveyError

# A sex with fewer people gets no model.
MIN_PEOPLE = 20
# Below this, the survey weights make one person nearly the whole survey.
MIN_EFFECTIVE_PEOPLE = 2


class TooFewPeopleError(SurveyError):
    def __init__(self, people: int) -> None:
        super().__init__(people)
        self.people = people  # of the commoner sex
        self.minimum = MIN_PEOPLE

    def __str__(self) -> str:
        return f"a fit needs {self.minimum} people of one sex, and the survey has {self.people}"


class SurveyWeightsError(SurveyError):
    def __str__(self) -> str:
        return "the survey weights are negative, not finite, all zero, or rest on one or two people"


class NoVariationError(SurveyError):
    def __str__(self) -> str:
        return "heights or weights hardly vary among people who are otherwise alike"


def fit_population(
    survey: Survey,
    *,
    parent: FittedPopulation | None,
    private: bool,
    on_progress: Callable[[float], None] = lambda _: None,
) -> FittedPopulation:
    """The same people give the same result, in whatever order they come.

    Where the survey says little, the curves keep the shape of the `parent`'s. `private` leaves small
    cells out of the pictures. `on_progress` is told the share of the work done, from 0 to 1.
    """
    on_progress(0.0)
    survey, coverages = prepare(survey)
    # The matrices are small: more threads would only spin, and make sums depend on the machine.
    with threadpool_limits(1):
        groups = tuple(
            group
            for sex, coverage in coverages.items()
            for group in fit_classic(survey.of_sex(sex), sex, coverage.ages, private=private)
        )
        on_progress(0.15)
        thinned = without_excess_copies(survey)
        try:
            fit = fit_main(thinned, coverages, parent)
        except (CollapseError, np.linalg.LinAlgError) as error:
            raise NoVariationError from error
        on_progress(0.7)
        checks = check(thinned, fit.held_out(thinned.weight_kg), converged=fit.converged)
    on_progress(1.0)
    return FittedPopulation(len(survey), fit.models, groups, checks)


def prepare(survey: Survey) -> tuple[Survey, dict[Sex, Coverage]]:
    """The people who can be modelled, sorted by sex and then by age; and the ages covered for each sex."""
    weight = survey.survey_weight
    if len(survey) and not (np.isfinite(weight).all() and weight.min() >= 0 and weight.max() > 0):
        raise SurveyWeightsError
    weight = weight / weight.max(initial=0)
    # Anything smaller could not move a sum, and its square might underflow.
    counted = weight > 1e-100
    of_sex = {sex: counted & (survey.is_male == (sex == "male")) for sex in SEXES}
    sexes = [sex for sex in SEXES if of_sex[sex].sum() >= MIN_PEOPLE]
    if not sexes:
        raise TooFewPeopleError(max(int(rows.sum()) for rows in of_sex.values()))

    survey = replace(survey, age=np.floor(survey.age), survey_weight=weight)
    top_code = find_top_code(survey.age[counted])
    order, coverages = [], {}
    for sex in sexes:
        rows = np.flatnonzero(of_sex[sex])
        people = survey.take(rows)
        _require_information(people)
        coverages[sex] = find_coverage(people.age, top_code)
        order.append(rows[np.lexsort((people.survey_weight, people.weight_kg, people.height_cm, people.age))])
    return survey.take(np.concatenate(order)), coverages


def _require_information(people: Survey) -> None:
    if effective_size(people.survey_weight) < MIN_EFFECTIVE_PEOPLE:
        raise SurveyWeightsError
    for values in (people.height_cm, people.weight_kg):
        if np.ptp(np.quantile(values, [0.05, 0.95])) == 0:
            raise NoVariationError
