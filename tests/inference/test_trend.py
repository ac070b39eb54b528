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


def textbook_kalman(habit, readings):
    """The log likelihood, and each day's mean and covariance by Rauch, Tung and Striebel."""
    step = np.array([[1, 1, 0], [0, habit.slope_kept, 0], [0, 0, model.WATER_KEPT]])
    covariance = np.diag([1e4, habit.slope_sd**2, model.WATER_SD**2])
    shocks = covariance * np.diag([0, 1 - habit.slope_kept**2, 1 - model.WATER_KEPT**2])
    shocks[0, 0] = habit.level_step_sd**2
    levels = {day: 100 * np.log(kg) for day, kg in readings.items()}
    mean, sees = np.array([np.median(list(levels.values())), 0, 0]), np.array([1, 0, 1])
    log_likelihood, filtered = 0, []
    for day in range(max(readings) + 1):
        if day in levels:
            surprise, variance = levels[day] - sees @ mean, sees @ covariance @ sees + model.SCALE_SD**2
            log_likelihood -= (np.log(variance) + surprise**2 / variance) / 2
            gain = covariance @ sees / variance
            mean, covariance = mean + gain * surprise, covariance - np.outer(gain, sees @ covariance)
        filtered.append((mean, covariance))
        mean, covariance = step @ mean, step @ covariance @ step.T + shocks
    smoothed = [filtered.pop()]
    for mean, covariance in reversed(filtered):
        (later, later_covariance), predicted = smoothed[0], step @ covariance @ step.T + shocks
        gain = covariance @ step.T @ np.linalg.inv(predicted)
        revision = gain @ (later_covariance - predicted) @ gain.T
        smoothed.insert(0, (mean + gain @ (later - step @ mean), covariance + revision))
    return log_likelihood, *map(np.array, zip(*smoothed, strict=True))


def test_it_equals_textbook_kalman_smoothers_weighted_by_their_likelihoods(monkeypatch):
    monkeypatch.setattr(model, "PRIOR_READINGS", 1e12)  # the noise stays as the constants say
    readings = {0: 80.0, 1: 80.3, 2: 79.9, 6: 79.8, 7: 79.5, 15: 79.0, 30: 79.9}
    (steady_log, *steady), (lively_log, *lively) = (textbook_kalman(each, readings) for each in model.HABITS)
    share, gap = 1 / (1 + np.exp(lively_log - steady_log)), steady[0] - lively[0]
    spread = share * (1 - share) * np.einsum("di,dj->dij", gap, gap)

    trend = fit_trend(list(readings), list(readings.values()))
    assert 0.1 < share < 0.9
    assert trend.states == pytest.approx(lively[0] + share * gap, abs=1e-5)
    assert trend.covariances == pytest.approx(share * steady[1] + (1 - share) * lively[1] + spread, abs=1e-5)


def test_the_forecast_agrees_with_stepping_the_model_forward():
    trend, habit = fit_trend(range(20), 90 - 0.1 * np.arange(20)), model.USUAL_HABIT
    step = np.array([[1, 1], [0, habit.slope_kept]])
    shocks = np.diag([habit.level_step_sd, habit.slope_step_sd]) ** 2
    mean, covariance = trend.states[-1, :2], trend.covariances[-1, :2, :2]
    for _ in range(30):
        mean, covariance = step @ mean, step @ covariance @ step.T + shocks
    assert trend.forecast(49) == pytest.approx((mean[0], covariance[0, 0] ** 0.5))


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
