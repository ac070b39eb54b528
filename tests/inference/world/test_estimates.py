"""The shipped estimates, as the bot uses them."""

import subprocess
import sys

import numpy as np
import pytest
from babel import Locale
from hypothesis import given
from hypothesis import strategies as st

from inference import shipped
from inference.body import HEIGHT_RANGE_CM, SEXES, WEIGHT_RANGE_KG
from inference.fitted import FittedPopulation
from inference.posterior import Posterior
from inference.world.estimates import PATH, Estimate, countries, percentiles_around_the_world, read


def posterior_of(country, sex):
    return Estimate.from_bytes(read(country)).posterior(sex)


def test_there_are_200_countries_by_their_two_letter_codes():
    assert len(set(countries())) == 200
    assert {"us", "na", "ss", "tw", "cd"} <= set(countries())
    assert all(code.islower() and code.upper() in Locale("en").territories for code in countries())


def test_a_country_without_statistics_is_refused():
    with pytest.raises(KeyError, match="hk"):
        read("hk")


def test_the_data_file_and_a_set_of_draws_are_small():
    assert PATH.stat().st_size < 2_000_000
    assert len(posterior_of("de", "male").to_bytes()) < 300_000


def test_another_process_reads_the_same_bytes_without_heavy_imports():
    code = (
        "import sys; from inference.world import estimates;"
        "assert not {'pandas', 'scipy.optimize'} & set(sys.modules);"
        "sys.stdout.buffer.write(estimates.read('jp'))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout == read("jp")


def test_stored_draws_answer_as_fresh_ones_do():
    stored = Posterior.from_bytes(posterior_of("ng", "female").to_bytes())
    fresh = posterior_of("ng", "female")
    assert np.array_equal(stored.at(30, 160).standing(60).draws, fresh.at(30, 160).standing(60).draws)


def test_adults_are_covered_and_the_oldest_share_one_answer():
    posterior = posterior_of("it", "male")
    assert posterior.ages == (18, 120)
    assert posterior.at(85, 170).standing(70).percentile == posterior.at(120, 170).standing(70).percentile


def test_children_have_no_place_in_the_world_view():
    with pytest.raises(ValueError, match="age 18"):
        percentiles_around_the_world("female", 17, 160, 50)


@pytest.mark.parametrize("sex", SEXES)
def test_the_percentile_rises_with_weight_everywhere(sex):
    weights_kg = np.geomspace(*WEIGHT_RANGE_KG, 12)[:, None]
    for country in countries():
        posterior = posterior_of(country, sex)
        for age, height_cm in [(18, 50), (18, 272), (25, 150), (50, 170), (84, 200), (120, 50), (120, 272)]:
            shares = posterior.at(age, height_cm).drawn.cdf(np.log(weights_kg))
            assert (np.diff(shares, axis=0) > 0).all(), (country, age, height_cm)


@given(
    country=st.sampled_from(countries()),
    sex=st.sampled_from(SEXES),
    age=st.integers(18, 120),
    height_cm=st.floats(*HEIGHT_RANGE_CM),
    bmi=st.floats(12, 60),
)
def test_the_world_view_agrees_with_each_countrys_own_answer(country, sex, age, height_cm, bmi):
    weight_kg = bmi * (height_cm / 100) ** 2
    own = posterior_of(country, sex).at(age, height_cm).standing(weight_kg).percentile
    world = percentiles_around_the_world(sex, age, height_cm, weight_kg)
    assert world[country] == pytest.approx(own, abs=0.01)


def test_one_body_stands_higher_in_leaner_countries():
    world = percentiles_around_the_world("female", 40, 160, 65)
    assert world["ws"] < world["us"] < world["de"] < world["jp"]


def test_an_estimate_is_less_sure_than_a_survey_and_its_interval_holds_the_surveys_answer():
    surveyed = FittedPopulation.from_bytes(shipped.read("mx")).posterior("male").at(40, 168).standing(80)
    estimated = posterior_of("mx", "male").at(40, 168).standing(80)
    assert estimated.low < surveyed.low < surveyed.high < estimated.high


def test_vague_statistics_give_wider_intervals():
    def width(country):
        peers = posterior_of(country, "male").at(40, 170)
        standing = peers.standing(float(peers.weights_at(50)))
        return standing.high - standing.low

    assert width("ss") > width("in") + 5
