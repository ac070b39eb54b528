import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.trend import COURSES, measure
from inference import trend as model
from inference.trend import fit_trend


def test_the_trend_halves_the_error_of_a_reading_beats_a_weekly_mean_and_its_band_is_honest():
    for figures in measure(list(COURSES), people=150, seed=1):
        assert figures.trend <= figures.last_reading / 2
        assert figures.trend < figures.week_mean
        assert 90 <= figures.coverage <= 99


def test_it_equals_the_textbook_kalman_filter_and_smoother(monkeypatch):
    monkeypatch.setattr(model, "PRIOR_READINGS", 1e12)  # the noise stays as the constants say
    readings = {0: 80.0, 1: 80.3, 2: 79.9, 6: 79.8, 7: 79.5, 15: 79.4}
    step = np.array([[1, 1, 0], [0, model.SLOPE_KEPT, 0], [0, 0, model.WATER_KEPT]])
    covariance = np.diag([1e4, model.SLOPE_SD**2, model.WATER_SD**2])
    shocks = covariance * np.diag([0, 1 - model.SLOPE_KEPT**2, 1 - model.WATER_KEPT**2])
    shocks[0, 0] = model.LEVEL_STEP_SD**2
    mean, sees, filtered = np.array([100 * np.log(79.85), 0, 0]), np.array([1, 0, 1]), []
    for day in range(46):
        if day in readings:
            gain = covariance @ sees / (sees @ covariance @ sees + model.SCALE_SD**2)
            mean = mean + gain * (100 * np.log(readings[day]) - sees @ mean)
            covariance = covariance - np.outer(gain, sees @ covariance)
        filtered.append((mean, covariance))
        mean, covariance = step @ mean, step @ covariance @ step.T + shocks

    trend = fit_trend(list(readings), list(readings.values()))
    assert trend.forecast(45) == pytest.approx((filtered[45][0][0], filtered[45][1][0, 0] ** 0.5))
    later, later_covariance = filtered[15]
    for day in range(14, -1, -1):  # Rauch, Tung and Striebel
        mean, covariance = filtered[day]
        predicted = step @ covariance @ step.T + shocks
        gain = covariance @ step.T @ np.linalg.inv(predicted)
        later = mean + gain @ (later - step @ mean)
        later_covariance = covariance + gain @ (later_covariance - predicted) @ gain.T
        assert trend.states[day] == pytest.approx(later, abs=1e-5)
        assert trend.covariances[day] == pytest.approx(later_covariance, abs=1e-6)


@pytest.mark.parametrize("day", [0, 15, 29])
def test_one_wild_reading_hardly_moves_it(day):
    weights_kg = np.full(30, 80.0)
    weights_kg[day] = 90
    assert fit_trend(range(30), weights_kg).weights_kg == pytest.approx(80, abs=0.15)


def test_it_follows_a_real_step_and_the_band_widens_in_a_gap():
    trend = fit_trend([*range(30), *range(90, 110)], [80] * 30 + [88] * 20)
    low_kg, high_kg = trend.band_kg
    assert trend.latest_kg == pytest.approx(88, abs=0.6)
    assert (high_kg - low_kg)[60] > 2 * (high_kg - low_kg)[15]


def test_a_goal_along_the_trend_is_likelier_than_one_against_it():
    trend = fit_trend(range(60), 90 - 0.1 * np.arange(60))
    along, against = (trend.days_to_reach(kg, 365, np.random.default_rng(0)) for kg in (83, 86))
    assert np.isfinite(along).mean() > 0.85 > np.isfinite(against).mean()
    assert np.median(along) == pytest.approx(12, abs=4)


@given(st.lists(st.tuples(st.integers(0, 4000), st.floats(5, 640)), min_size=1, max_size=30))
def test_any_readings_give_a_finite_trend_inside_its_band(readings):
    trend = fit_trend(*zip(*readings, strict=True))
    low_kg, high_kg = trend.band_kg
    assert np.isfinite(high_kg).all()
    assert ((low_kg > 0) & (low_kg < trend.weights_kg) & (trend.weights_kg < high_kg)).all()
