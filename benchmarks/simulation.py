"""Error, interval coverage and the gate, on surveys simulated from truths outside the model's family.

Usage: python -m benchmarks.simulation [REPEATS]
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit, gammaincinv, ndtr, ndtri, stdtrit

from inference import shipped
from inference.body import KG_PER_POUND, Floats
from inference.fitted import FittedPopulation
from inference.fitting import fit_population
from inference.survey import Survey

PEOPLE_JUDGED = 200


class Bodies(NamedTuple):
    male: Floats  # 1 or 0
    age: Floats  # exact, though surveys record completed years
    metres: Floats


@dataclass(frozen=True)
class Truth:
    ages: tuple[int, int]
    adult_cm: float  # women's mean; men are 8% taller
    weight_kg: Callable[[Bodies, Floats], Floats]  # the weight that a given share of peers is under
    male_share: float = 0.5


def _lean_gamma(body: Bodies, share: Floats) -> Floats:
    mean_bmi = 19.5 + 1.5 * body.male + 3 * expit((body.age - 35) / 8)
    return body.metres**2 * mean_bmi * gammaincinv(70, share) / 70


def _heavy_box_cox_t(body: Bodies, share: Floats) -> Floats:
    median = (92 - 0.014 * (body.age - 50) ** 2) * (body.metres / 1.7) ** 2.4
    spread = 0.2 - 0.001 * (body.age - 20) - 0.02 * body.male
    return median * np.maximum(1 - 0.4 * spread * stdtrit(8, share), 0.5) ** -2.5


def _normal_line(body: Bodies, share: Floats) -> Floats:
    return -70 + 80 * body.metres + 4 * body.male + 0.12 * body.age + 8 * ndtri(share)


def _two_kinds(body: Bodies, share: Floats) -> Floats:
    log_bmi = np.linspace(-1, 1.5, 2001)
    cdf = 0.7 * ndtr(log_bmi / 0.1) + 0.3 * ndtr((log_bmi - 0.22) / 0.16)
    return body.metres**2 * (22.5 + 1.2 * np.sin(body.age / 12)) * np.exp(np.interp(share, cdf, log_bmi))


def _growing_log_logistic(body: Bodies, share: Floats) -> Floats:
    median_bmi = 15 + 6 * expit((body.age - 14) / 2.5) + 3 * expit((body.age - 35) / 8)
    return body.metres**2 * median_bmi * (share / (1 - share)) ** (0.04 + 0.045 * expit((body.age - 8) / 2))


def _very_heavy_gumbel(body: Bodies, share: Floats) -> Floats:
    return (body.metres / 1.7) ** 1.5 * (125 + 10 * body.male - 0.3 * body.age - 14 * np.log(-np.log(share)))


def _old_weibull(body: Bodies, share: Floats) -> Floats:
    return body.metres**2 * (14 + (13 - 0.12 * (body.age - 60)) * (-np.log1p(-share)) ** (1 / 2.8))


TRUTHS = {
    "Lean adults, gamma": Truth((18, 79), 153, _lean_gamma),
    "Heavy adults, Box-Cox t": Truth((18, 79), 166, _heavy_box_cox_t),
    "Adults, Normal line": Truth((18, 69), 163, _normal_line),
    "Adults, mixture of two kinds": Truth((20, 64), 168, _two_kinds),
    "Children, log-logistic": Truth((2, 17), 158, _growing_log_logistic),
    "All ages, log-logistic": Truth((2, 79), 158, _growing_log_logistic),
    # The prior's sizes were chosen with the truths above in view, and without those below.
    "Very heavy adults, Gumbel": Truth((25, 69), 162, _very_heavy_gumbel),
    "Old people, Weibull": Truth((60, 95), 150, _old_weibull),
}
NARROW_TRUTHS = {
    name: replace(truth, ages=(18, 25), male_share=1) for name, truth in list(TRUTHS.items())[:5]
}


def simulate(truth: Truth, people: int, rng: np.random.Generator, clusters: int = 0) -> tuple[Survey, Floats]:
    """A survey, and each person's true percentile. A cluster accounts for a tenth of the variance."""
    is_male = rng.random(people) < truth.male_share
    age = rng.uniform(truth.ages[0], truth.ages[1] + 1, people)
    grown = 1 - 0.4 * np.exp(-(age - 2) / 5.5) - 0.08 * expit(13 - age)
    height_cm = truth.adult_cm * grown * (1 + 0.08 * is_male * expit(age - 14)) * rng.normal(1, 0.04, people)
    score, cluster, survey_weight = rng.standard_normal(people), None, np.ones(people)
    if clusters:
        cluster, survey_weight = rng.integers(clusters, size=people), rng.lognormal(0, 0.6, people)
        score = np.sqrt(0.9) * score + np.sqrt(0.1) * rng.standard_normal(clusters)[cluster]
    weight_kg = truth.weight_kg(Bodies(is_male.astype(float), age, height_cm / 100), ndtr(score))
    return Survey(is_male, np.floor(age), height_cm, weight_kg, survey_weight, cluster=cluster), 100 * ndtr(
        score
    )


def true_percentiles(truth: Truth, people: Survey, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Fresh weights for these people, in the middle of their year of age, and their percentiles."""
    share = rng.uniform(0.001, 0.999, len(people))
    bodies = Bodies(people.is_male.astype(float), people.age + 0.5, people.height_cm / 100)
    return truth.weight_kg(bodies, share), 100 * share


def fit(survey: Survey) -> FittedPopulation:
    return fit_population(survey, parent=FittedPopulation.from_bytes(shipped.read("us")), private=True)


def passes(fitted: FittedPopulation) -> bool:
    return fitted.checks is not None and not fitted.checks.failures


class Recovery(NamedTuple):
    mean_error: float  # percentile points
    coverage: float  # percent of 95% intervals that hold the truth
    passed: float  # percent of fits that the gate lets through


def recovery(
    truth: Truth, people: int, repeats: int, rng: np.random.Generator, clusters: int = 0
) -> Recovery:
    errors, covered, passed = [], [], []
    for _ in range(repeats):
        fitted = fit(simulate(truth, people, rng, clusters)[0])
        passed.append(passes(fitted))
        strangers = simulate(truth, PEOPLE_JUDGED, rng)[0]
        for sex in fitted.sexes:
            judged, posterior = strangers.of_sex(sex), fitted.posterior(sex)
            for age, cm, kg, true in zip(
                judged.age, judged.height_cm, *true_percentiles(truth, judged, rng), strict=True
            ):
                standing = posterior.at(int(age), cm).standing(kg)
                errors.append(abs(standing.percentile - true))
                covered.append(standing.low <= true <= standing.high)
    return Recovery(float(np.mean(errors)), 100 * float(np.mean(covered)), 100 * float(np.mean(passed)))


def rounded(survey: Survey, step: float) -> Survey:
    cm, kg = (np.round(values / step) * step for values in (survey.height_cm, survey.weight_kg))
    return replace(survey, height_cm=cm, weight_kg=kg)


def partly_in_pounds(survey: Survey, share: float) -> Survey:
    in_pounds = np.arange(len(survey)) < share * len(survey)
    return replace(survey, weight_kg=np.where(in_pounds, survey.weight_kg / KG_PER_POUND, survey.weight_kg))


def pass_rate(change: Callable[[Survey], Survey], people: int, repeats: int) -> float:
    """The percentage of fits that pass, over every truth. The smallest surveys are of one sex."""
    rng = np.random.default_rng(people)
    truths = [replace(truth, male_share=1) if people < 100 else truth for truth in TRUTHS.values()]
    return 100 * float(np.mean([passes(fit(change(simulate(t, people, rng)[0]))) for t in truths * repeats]))


def main(repeats: int) -> None:
    rng = np.random.default_rng(0)
    print("| Truth | People | Mean error | Coverage | Gate passed |\n|---|---|---|---|---|")
    cases = [(name, truth, people, 0) for people in (300, 3000) for name, truth in TRUTHS.items()]
    cases += [(f"{name}; men of 18-25", truth, 100, 0) for name, truth in NARROW_TRUTHS.items()]
    cases += [("Lean adults, gamma; weighted, 40 clusters", TRUTHS["Lean adults, gamma"], 3000, 40)]
    for name, truth, people, clusters in cases:
        error, coverage, passed = recovery(truth, people, repeats, rng, clusters)
        print(f"| {name} | {people:,} | {error:.2f} | {coverage:.1f}% | {passed:.0f}% |", flush=True)

    changes: dict[str, Callable[[Survey], Survey]] = {
        "Honest, whole cm and kg": lambda survey: rounded(survey, 1),
        "Honest, rounded to 5 cm and 5 kg": lambda survey: rounded(survey, 5),
        "Half the weights in pounds": lambda survey: partly_in_pounds(survey, 0.5),
        "A fifth of the weights in pounds": lambda survey: partly_in_pounds(survey, 0.2),
    }
    sizes = (20, 100, 1000, 10_000)
    print(
        "\n| Survey |", " | ".join(f"{people:,} people" for people in sizes), "|\n|---|" + "---|" * len(sizes)
    )
    for name, change in changes.items():
        rates = (pass_rate(change, people, repeats // 2) for people in sizes)
        print(f"| {name} |", " | ".join(f"{rate:.1f}%" for rate in rates), "|", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 60)
