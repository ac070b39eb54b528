"""The method on made-up statistics whose truth is known, and its targets on the real ones."""

from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from benchmarks.estimates import HEADLINE, leave_out, share_misses
from inference import shipped
from inference.curves import Curve, curves_at, distribution_of, shifted
from inference.fitted import FittedPopulation
from inference.world import build
from inference.world.estimates import PATH, World
from inference.world.examples import Example, Source, examples_from, fit_surveys
from inference.world.matching import match
from inference.world.profile import AGES, BMI_CUTS, STANDARD_WEIGHTS, Profile, age_pattern, to_splines
from inference.world.statistics import YEAR, Statistics, read_nations
from inference.world.template import Template, trust_in_age_pattern

AGEING = age_pattern(np.log(AGES))


@pytest.fixture(scope="module")
def us_women():
    return Profile.of(FittedPopulation.from_bytes(shipped.read("us")).main["female"])


def moved(profile, shifts):
    return replace(profile, bmi=shifted(profile.bmi, shifts))


def statistics_of(profile, *, published_ageing=0.0, uncertainty=0.05):
    shares = profile.bmi_shares()
    half_width = uncertainty * np.sqrt(shares * (1 - shares))
    return Statistics(
        shares,
        shares - half_width,
        shares + half_width,
        bmi_by_age=published_ageing * AGEING,
        birth_years=np.array([1996.0]),
        height_at_18_cm=np.array([163.0]),
    )


def made_up_examples(base, ageing=(-0.1, 0.0, 0.1)):
    """Countries whose surveys bear out half of their published age patterns."""
    return [
        Example(
            Source(f"country {number}", YEAR, ""),
            "female",
            moved(base, {Curve.LOCATION: published / 2 * AGEING}),
            people_near_age=np.full(len(AGES), 1000.0),
            statistics=statistics_of(base, published_ageing=published),
        )
        for number, published in enumerate(ageing)
    ]


def test_bmi_shares_are_those_of_simulated_people(us_women):
    rng = np.random.default_rng(0)
    age = rng.choice(len(AGES), 200_000, p=STANDARD_WEIGHTS)
    log_height = distribution_of(us_women.height[:, age]).quantile(rng.random(len(age)))
    weights = distribution_of(us_women.weight[:, age], log_height - us_women.height[Curve.LOCATION, age])
    bmi = np.exp(weights.quantile(rng.random(len(age)))) / (np.exp(log_height) / 100) ** 2
    assert us_women.bmi_shares() == pytest.approx(
        np.bincount(np.digitize(bmi, BMI_CUTS)) / len(bmi), abs=0.003
    )


def test_splines_keep_a_profiles_curves(us_women):
    assert curves_at(to_splines(us_women.weight), AGES) == pytest.approx(us_women.weight, abs=0.005)


def test_trust_is_the_share_of_the_published_pattern_that_surveys_show(us_women):
    assert trust_in_age_pattern(made_up_examples(us_women)) == pytest.approx(0.5)


def test_a_lean_country_is_recovered_from_its_statistics(us_women):
    template = Template.learn(made_up_examples(us_women), "female")
    truth = moved(us_women, {Curve.LOCATION: 0.1 * AGEING - 0.2, Curve.LOG_SCALE: -0.3, Curve.SKEW: -0.1})
    found = match(template, statistics_of(truth, published_ageing=0.2, uncertainty=0.002)).profile
    assert found.bmi == pytest.approx(truth.bmi, abs=0.005)


def test_a_survey_has_no_say_in_the_age_pattern_where_it_has_nobody(us_women):
    examples = made_up_examples(us_women)
    bump = age_pattern(np.where(AGES > 70, 0.5, 0))
    stray = replace(
        examples[1],
        source=Source("stray", YEAR, ""),
        profile=moved(us_women, {Curve.SKEW: bump}),
        people_near_age=np.where(AGES > 70, 0.0, 1000),
    )
    learnt = Template.learn([*examples, stray], "female")
    assert learnt.bmi[Curve.SKEW] == pytest.approx(us_women.bmi[Curve.SKEW], abs=0.02)


def test_national_errors_give_shares_as_uncertain_as_the_published_ones(us_women):
    statistics = statistics_of(us_women)
    profile, errors = match(Template.learn(made_up_examples(us_women), "female"), statistics)
    changes = [replace(profile, bmi=profile.bmi + error[:, None]).bmi_shares() for error in errors]
    variance = ((changes - profile.bmi_shares()) ** 2).sum(axis=0)
    published_variance = ((statistics.high - statistics.low) / 3.92) ** 2
    assert (variance / published_variance).mean() == pytest.approx(1, abs=0.1)


def test_an_error_is_measured_at_equal_heights(us_women):
    taller = replace(us_women, height=shifted(us_women.height, {Curve.LOCATION: 0.03}))
    corrected = distribution_of(taller.weight + taller.error_against(us_women), np.zeros(len(AGES)))
    truth = distribution_of(us_women.weight, np.full(len(AGES), 0.03))
    assert corrected.cdf(np.log(70)) == pytest.approx(truth.cdf(np.log(70)))


def test_the_build_names_a_missing_file(tmp_path):
    result = CliRunner().invoke(build.main, [str(tmp_path), "--output", str(tmp_path / "out")])
    assert result.exit_code == 1
    assert "bmi_categories_2022.csv" in result.output


@pytest.fixture(scope="module")
def nations(shared):
    return read_nations(shared / "data/world")


def test_left_out_surveys_are_matched_and_covered(shared, nations):
    surveys = fit_surveys(shared / "data/surveys")
    examples = examples_from(surveys, nations)
    results = [leave_out(one, surveys[0], nations, examples) for one in surveys if one.source[:2] in HEADLINE]
    assert len(results) == 5
    assert np.mean([result.difference for result in results]) <= 5.5
    assert np.mean([result.covered for result in results]) >= 85


@pytest.mark.parametrize("spread_cm", [5, 8])
def test_every_published_share_is_reproduced(nations, spread_cm):
    _, room = share_misses(nations, spread_cm)
    assert room.shape == (400, 7)
    assert room.min() > 0


def test_the_build_gives_the_shipped_estimates(shared, tmp_path):
    result = CliRunner().invoke(build.main, [str(shared / "data"), "--output", str(tmp_path / "out")])
    assert result.exit_code == 0
    built, packaged = (World.from_bytes(path.read_bytes()) for path in (tmp_path / "out", PATH))
    assert built.countries == packaged.countries
    for name in ("height", "weight", "national_errors", "method_errors"):
        np.testing.assert_allclose(getattr(built, name), getattr(packaged, name), atol=0.01, err_msg=name)
