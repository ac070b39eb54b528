import subprocess
import sys
from functools import cache

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference import shipped
from inference.body import AGE_RANGE, HEIGHT_RANGE_CM, SEXES, WEIGHT_RANGE_KG
from inference.curves import Curve, shifted
from inference.fitted import FittedPopulation
from inference.packing import FORMAT_VERSION, UnreadableModelError
from inference.posterior import Posterior


@cache
def posterior(code="us", sex="male"):
    return FittedPopulation.from_bytes(shipped.read(code)).posterior(sex)


posteriors = st.builds(posterior, st.sampled_from(shipped.CODES), st.sampled_from(SEXES))
ages, heights = st.integers(*AGE_RANGE), st.floats(*HEIGHT_RANGE_CM)


@given(posteriors, ages, heights)
def test_any_possible_body_gets_a_percentile_that_rises_with_weight(model, age, height_cm):
    peers, weights = model.at(age, height_cm), np.geomspace(*WEIGHT_RANGE_KG, 30)
    standings = [peers.standing(weight) for weight in weights]
    draws = np.array([standing.draws for standing in standings])
    assert ((draws > 0) & (draws < 100)).all()
    assert (np.diff(draws, axis=0) > 0).all()
    assert (np.diff([standing.percentile for standing in standings]) > 0).all()
    assert all(standing.low <= standing.percentile <= standing.high for standing in standings)
    assert 0 < peers.height_percentile < 100

    scores = model.score(np.full(30, age), np.full(30, height_cm), weights)
    assert np.isfinite(scores).all()
    assert ((scores.low > 0) & (scores.high < 100)).all()


@pytest.mark.parametrize("code", ["us", "vn"])
def test_scoring_many_agrees_with_asking_one_by_one(code):
    model, rng = posterior(code), np.random.default_rng(0)
    people = [model.imagine(rng, (2, 90)) for _ in range(200)]
    scores = model.score(*np.array(people).T)
    for (age, height_cm, weight_kg), percentile, low, high, log_density in zip(people, *scores, strict=True):
        peers = model.at(age, height_cm)
        standing = peers.standing(weight_kg)
        assert percentile == pytest.approx(standing.percentile)
        assert (low, high) == pytest.approx((standing.low, standing.high), abs=0.5)
        assert np.exp(log_density) == pytest.approx(peers.density(weight_kg))


def test_scoring_nobody_gives_nothing():
    assert np.shape(posterior().score([], [], [])) == (4, 0)


def test_the_interval_and_the_probabilities_tell_one_story():
    standing = posterior().at(25, 168).standing(58)
    probabilities = [standing.p_below(at) for at in (standing.low, standing.percentile, standing.high)]
    assert probabilities == pytest.approx([0.025, 0.5, 0.975], abs=0.02)


def test_what_the_plot_draws_agrees_with_the_standing():
    model, percentiles = posterior(), [3, 50, 90]
    peers = model.at(40, 180)
    weights = peers.weights_at(percentiles)
    assert [peers.standing(weight).percentile for weight in weights] == pytest.approx(percentiles, abs=0.03)
    assert model.bands(40, [160, 180], percentiles)[:, 1] == pytest.approx(weights)
    grid = np.linspace(*weights[[0, 2]], 500)
    assert np.trapezoid(peers.density(grid), grid) == pytest.approx(0.87, abs=0.001)
    height_percentiles = [model.at(40, cm).height_percentile for cm in model.heights_at(40, percentiles)]
    assert height_percentiles == pytest.approx(percentiles, abs=0.03)


@pytest.mark.parametrize(("height_cm", "is_unusual"), [(140, True), (160, False), (192, False), (215, True)])
def test_heights_that_the_survey_hardly_saw_are_flagged(height_cm, is_unusual):
    assert posterior().at(30, height_cm).is_unusual_height == is_unusual


def test_everyone_past_the_top_coded_age_has_the_same_peers():
    model = posterior()
    assert model.ages == (2, 120)
    at_79, at_80, at_104 = (model.at(age, 170).standing(70).percentile for age in (79, 80, 104))
    assert at_79 != at_80 == at_104


def test_imaginary_people_have_covered_ages():
    model, rng = posterior("us-nlsy97"), np.random.default_rng(0)
    assert not model.covers(21)
    assert {model.imagine(rng, (18, 60)).age for _ in range(50)} == {18, 19, 20}
    assert model.imagine(rng, (40, 60)).age == 20


def test_shifting_the_location_scales_every_weight():
    model = posterior()
    draws = shifted(model.weight_draws, {Curve.LOCATION: np.log(0.8)})
    lighter = Posterior.from_draws(model.coverage, model.height, draws)
    expected = model.at(30, 175).standing(80).draws
    assert lighter.at(30, 175).standing(64).draws == pytest.approx(expected, abs=1e-3)


def test_draws_survive_storage_exactly():
    stored = Posterior.from_bytes(posterior().to_bytes())
    assert np.array_equal(stored.at(25, 168).standing(58).draws, posterior().at(25, 168).standing(58).draws)


@pytest.mark.parametrize("data", [b"", b"nonsense", shipped.read("vn")[:999], shipped.read("vn")], ids=len)
def test_other_bytes_are_refused(data):
    with pytest.raises(UnreadableModelError):
        Posterior.from_bytes(data)


def test_a_newer_format_is_refused_by_number():
    with pytest.raises(UnreadableModelError, match=f"format {FORMAT_VERSION + 1}"):
        Posterior.from_bytes(msgspec.msgpack.encode([FORMAT_VERSION + 1, {}]))


def test_answering_imports_nothing_heavy():
    script = "import sys, inference.fitted, inference.shipped; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"pandas", "scipy.stats", "scipy.interpolate", "scipy.optimize"} & set(modules)
