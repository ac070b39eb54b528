"""The estimated models against surveys that they have not seen, and against the published BMI shares.

Usage: python -m benchmarks.estimates DATA_FOLDER
"""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from inference.body import SEXES, Floats
from inference.curves import curves_at, distribution_of, tallness_of
from inference.fitted import MainModel
from inference.posterior import Posterior
from inference.survey import Survey
from inference.world import estimates
from inference.world.estimates import Estimate
from inference.world.examples import (
    SOURCES,
    Example,
    FittedSurvey,
    Source,
    examples_from,
    fit_surveys,
    without,
)
from inference.world.matching import TOLERANCE
from inference.world.method import estimate_world
from inference.world.profile import AGES, BMI_CUTS, STANDARD_WEIGHTS
from inference.world.statistics import YEAR, Nation, Statistics, read_nations
from inference.world.template import trust_in_age_pattern

HEADLINE = {("mx", 2018), ("br", 2018), ("es", 2023), ("fr", 2006), ("vn", 2016)}
# It gives ages only in three bands, so it is judged but never learnt from.
INCA3 = Source("fr", 2014, "france_inca3_2014_2015.csv")
JUDGED_AGES = (20, 79)


class Result(NamedTuple):
    """Survey-weighted means over adults, in percentile points but for `covered`."""

    difference: float  # absolute, between the estimate and the survey's own model
    us_difference: float  # the same for the US model
    bias: float  # the estimate's percentile less the survey model's
    covered: float  # per cent of people whose survey percentile is in the estimate's 95% interval
    width: float  # of that interval
    height: float  # the absolute difference in the percentile of height


def leave_out(
    survey: FittedSurvey, us: FittedSurvey, nations: dict[str, Nation], examples: Sequence[Example]
) -> Result:
    """Neither the estimate nor its intervals have seen any survey of the country."""
    country = survey.source.country
    estimate = estimate_world({country: nations[country]}, without(country, examples)).estimate(country)
    adults = survey.people.take((survey.people.age >= JUDGED_AGES[0]) & (survey.people.age <= JUDGED_AGES[1]))
    columns = []
    for sex in SEXES:
        people = adults.of_sex(sex)
        bodies = people.age, people.height_cm, people.weight_kg
        own, by_us = (each.fit.main[sex].predict(*bodies)[0] for each in (survey, us))
        posterior = estimate.posterior(sex)
        percentile, low, high, _ = posterior.score(*bodies)
        covered = 100 * ((low <= own) & (own <= high))
        gap = percentile - own
        height = _height_percentiles(posterior, people) - _height_percentiles(survey.fit.main[sex], people)
        columns.append(
            [people.survey_weight, abs(gap), abs(by_us - own), gap, covered, high - low, abs(height)]
        )
    weight, *figures = np.hstack(columns)
    return Result(*np.average(figures, axis=1, weights=weight).tolist())


def _height_percentiles(model: Posterior | MainModel, people: Survey) -> Floats:
    heights = distribution_of(curves_at(model.height, model.coverage.model_age(people.age)))
    return 100 * heights.cdf(np.log(people.height_cm))


def shares_at_national_heights(posterior: Posterior, statistics: Statistics, spread_cm: float) -> Floats:
    """BMI shares among people who keep their cohort's height at 18, give or take a Normal spread."""
    height_cm = np.exp(statistics.log_height_at_18(YEAR)) + spread_cm * ndtri(
        np.arange(0.5, 40)[:, None] / 40
    )
    age = posterior.coverage.model_age(AGES)
    weights = distribution_of(curves_at(posterior.weight, age), tallness_of(posterior.height, age, height_cm))
    below = weights.cdf(np.log(BMI_CUTS[:, None, None] * (height_cm / 100) ** 2))
    cumulative: Floats = below.mean(axis=1) @ STANDARD_WEIGHTS
    return np.diff(cumulative, prepend=0, append=1)


def share_misses(nations: dict[str, Nation], spread_cm: float = 6.5) -> tuple[Floats, Floats]:
    """For each shipped share, in points: its miss, and its room to the limit (negative if past it)."""
    misses, room = [], []
    for country, nation in nations.items():
        estimate = Estimate.from_bytes(estimates.read(country))
        for sex, published in nation.items():
            shares = shares_at_national_heights(estimate.posterior(sex), published, spread_cm)
            misses.append(abs(shares - published.shares))
            in_bounds = np.minimum(shares - published.low, published.high - shares)
            room.append(np.maximum(in_bounds, TOLERANCE - misses[-1]))
    return 100 * np.array(misses), 100 * np.array(room)


def main(folder: Path) -> None:
    nations = read_nations(folder / "world")
    surveys = fit_surveys(folder / "surveys", (*SOURCES, INCA3))
    examples = examples_from(surveys[: len(SOURCES)], nations)
    results = {survey.source[:2]: leave_out(survey, surveys[0], nations, examples) for survey in surveys}
    rows = {f"{country} {year}": result for (country, year), result in results.items()}
    rows["headline five"] = Result(*np.mean([results[key] for key in HEADLINE], axis=0))
    print(f"{'':14}", *(f"{name:>14}" for name in Result._fields))
    for name, result in rows.items():
        print(f"{name:14}", *(f"{figure:14.1f}" for figure in result))
    print(f"Trust in the published age patterns: {trust_in_age_pattern(examples):.2f}")
    misses, room = share_misses(nations)
    print(f"Shares: {(room >= 0).sum()} of {room.size} within limits, the nearest by {room.min():.2f} points")
    print(f"They miss by {misses.mean():.2f} points on average, and by {misses.max():.1f} at most")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
