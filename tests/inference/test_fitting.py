from dataclasses import replace

import numpy as np
import pytest

from benchmarks.simulation import (
    NARROW_TRUTHS,
    TRUTHS,
    fit,
    partly_in_pounds,
    pass_rate,
    recovery,
    rounded,
    simulate,
)
from inference.calibration import calibrate
from inference.comparison import compare
from inference.fitting import NoVariationError, SurveyWeightsError, TooFewPeopleError, fit_population
from inference.sampling import _MAX_CLUSTERS

LEAN = TRUTHS["Lean adults, gamma"]


def survey_of(people, clusters=0, **changes):
    return simulate(replace(LEAN, **changes), people, np.random.default_rng(0), clusters)[0]


def standing(survey, age=22, height_cm=165, weight_kg=57):
    return fit(survey).posterior("male").at(age, height_cm).standing(weight_kg)


def width(survey):
    answer = standing(survey)
    return answer.high - answer.low


@pytest.mark.parametrize(
    ("truth", "people", "repeats", "max_error"),
    [
        (LEAN, 300, 20, 5),
        (TRUTHS["All ages, log-logistic"], 3000, 8, 2),
        (NARROW_TRUTHS["Heavy adults, Box-Cox t"], 100, 40, 5),
    ],
)
def test_a_truth_unlike_the_parent_is_recovered(truth, people, repeats, max_error):
    result = recovery(truth, people, repeats, np.random.default_rng(0))
    assert result.mean_error <= max_error
    assert 90 <= result.coverage <= 99


def test_the_order_of_rows_changes_nothing():
    survey = rounded(survey_of(500), 1)
    shuffled = survey.take(np.random.default_rng(1).permutation(500))
    assert fit(shuffled).to_bytes() == fit(survey).to_bytes()


def test_progress_rises_from_0_to_1():
    shares = []
    fit_population(survey_of(100), parent=None, private=True, on_progress=shares.append)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


def test_fewer_people_give_wider_intervals():
    assert width(survey_of(100)) > 1.5 * width(survey_of(1000)) > 2.25 * width(survey_of(10_000))


def test_clusters_widen_the_interval_unless_strata_explain_them():
    survey = survey_of(4000, clusters=40, ages=(18, 25))
    unclustered = width(replace(survey, cluster=None))
    assert width(survey) > 1.3 * unclustered
    halves = 2 * survey.cluster + np.arange(4000) % 2
    assert width(replace(survey, stratum=survey.cluster, cluster=halves)) < 1.15 * unclustered


@pytest.mark.parametrize("clusters", [1, _MAX_CLUSTERS + 2000])
def test_clusters_that_say_nothing_leave_the_interval_alone(clusters):
    survey = survey_of(_MAX_CLUSTERS + 2000)
    clustered = replace(survey, cluster=np.arange(len(survey)) % clusters)
    assert width(clustered) == pytest.approx(width(survey), rel=0.1)


def test_survey_weights_undo_oversampling_whatever_their_unit():
    survey, percentile = simulate(LEAN, 8000, np.random.default_rng(0))
    sampled = (percentile > 50) | (np.arange(8000) % 3 == 0)
    weighted = replace(survey, survey_weight=np.where(percentile > 50, 1e200, 3e200)).take(sampled)
    assert standing(weighted).percentile == pytest.approx(standing(survey).percentile, abs=3)
    assert standing(survey.take(sampled)).percentile < standing(survey).percentile - 15


@pytest.mark.parametrize(("column", "factor"), [("height_cm", 0.7), ("weight_kg", 2.2), ("weight_kg", 0.4)])
def test_a_few_mistyped_rows_hardly_move_the_answers(column, factor):
    survey = survey_of(3000)
    mistyped = getattr(survey, column) * np.where(np.arange(3000) % 200 == 0, factor, 1)
    assert compare(fit(replace(survey, **{column: mistyped})), fit(survey), survey).mean_difference < 0.5


def test_a_handful_of_one_sex_gets_no_model():
    survey = survey_of(200, male_share=0.97, ages=(18, 25))
    fitted = fit(survey)
    assert (fitted.sexes, fitted.ages("male")) == (("male",), (18, 25))
    assert fitted.people == survey.is_male.sum() < 200
    assert fitted.classic_group("female", 20) is None
    assert fitted.classic_group("male", 26) is None


def test_one_age_is_enough_and_other_ages_are_less_certain():
    posterior = fit(survey_of(300, ages=(30, 30))).posterior("male")
    assert posterior.ages == (30, 30)
    near, far = (
        peers.standing(peers.weights_at(50)) for peers in (posterior.at(age, 165) for age in (30, 60))
    )
    assert far.high - far.low > 2 * (near.high - near.low)


@pytest.mark.parametrize("people", [0, 1, 19])
def test_too_few_people(people):
    with pytest.raises(TooFewPeopleError, match=f"has {people}$"):
        fit(survey_of(people, male_share=1))


@pytest.mark.parametrize("first", [-1, np.nan, np.inf, 1e9])
def test_absurd_survey_weights(first):
    survey = survey_of(100)
    survey.survey_weight[0] = first
    with pytest.raises(SurveyWeightsError):
        fit(survey)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda survey: replace(survey, height_cm=np.full(300, 170.0)),
        lambda survey: replace(survey, weight_kg=np.full(300, 70.0)),
        lambda survey: replace(survey, weight_kg=22 * (survey.height_cm / 100) ** 2),
    ],
    ids=["one height", "one weight", "weight computed from height"],
)
def test_nothing_to_model(spoil):
    with pytest.raises(NoVariationError):
        fit(spoil(survey_of(300)))


@pytest.mark.parametrize(("people", "step"), [(20, 1), (20, 5), (2000, 5)])
def test_honest_surveys_pass_the_gate(people, step):
    assert pass_rate(lambda survey: rounded(survey, step), people, repeats=2) == 100


@pytest.mark.parametrize("people", [100, 2000])
def test_a_survey_copied_many_times_gives_the_same_answers(people):
    survey = survey_of(people)
    copied = survey.take(np.arange(30_000) % people)
    fitted = fit(copied)
    assert (fitted.people, fitted.checks.failures) == (30_000, ())
    assert compare(fitted, fit(survey), survey).mean_difference < 2.5


def test_coarse_rounding_is_not_taken_for_copying():
    few, many = (rounded(survey_of(people, male_share=1, ages=(22, 22)), 5) for people in (2000, 50_000))
    assert width(few) > 4 * width(many)


def test_half_the_weights_in_pounds_fail_the_gate():
    assert pass_rate(lambda survey: partly_in_pounds(survey, 0.5), 100, repeats=2) == 0


def test_a_shape_that_the_model_cannot_take_fails_the_gate():
    survey = survey_of(5000)
    two_humps = replace(survey, weight_kg=survey.weight_kg * np.where(np.arange(5000) % 5 == 0, 2.0, 1))
    assert "miscalibrated" in fit(two_humps).checks.failures


def test_calibration_tells_chance_from_bias():
    survey, true = simulate(
        TRUTHS["All ages, log-logistic"], 30_000, np.random.default_rng(0), clusters=30_000
    )
    perfect, biased = calibrate(survey, true), calibrate(survey, true + 2.5)
    assert perfect.mean == pytest.approx(perfect.by_chance, rel=0.25)
    assert biased.mean == pytest.approx(2.5, abs=0.4)


def test_comparing_versions():
    survey = survey_of(500)
    new, old = fit(survey), fit(replace(survey, weight_kg=survey.weight_kg * 1.1))
    assert compare(new, new, survey).mean_difference == 0
    change = compare(new, old, survey)
    assert 15 < change.mean_difference < 30
    assert change.new_log_score > change.old_log_score
    assert compare(fit(survey.of_sex("male")), fit(survey.of_sex("female")), survey) is None
