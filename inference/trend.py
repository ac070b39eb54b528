"""True weight from noisy weigh-ins: a linear Gaussian state-space model, a step a day.

The state is (level, slope, water), in per cent of body weight, that is 100 log kg, so that one
set of constants serves light and heavy people. A reading is level + water + the scale's error.
Level and slope are a damped local linear trend, and water is autoregressive (Durbin & Koopman
2012, Time Series Analysis by State Space Methods, 2nd ed., ch. 3).

Some people keep to one pace for months and others change course often, so the trend is the average of
a model for each, weighted by how well it explains the readings (Bayesian model averaging).

The Kalman smoother is run in information form: the states' joint precision matrix is banded, so
LAPACK does in one call what would be a Python loop over days (Chan & Jeliazkov 2009,
doi:10.1504/IJMMNO.2009.030090). Time and memory are linear in the days spanned.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import cho_solve_banded, cholesky_banded
from scipy.special import ndtr, softmax

from inference.body import Floats

Days = NDArray[np.int64]


class Habit(NamedTuple):
    """How true weight moves from day to day. Standard deviations are in per cent of body weight."""

    slope_sd: float
    slope_kept: float
    level_step_sd: float

    @property
    def slope_step_sd(self) -> float:
        return self.slope_sd * math.sqrt(1 - self.slope_kept**2)


# The constants were chosen on the simulations of benchmarks/trend.py.
HABITS = (Habit(0.06, 0.997, 0.02), Habit(0.1, 0.965, 0.02))  # a pace halves in eight months, or three weeks
# Between the two: about half a per cent a week, halving in six weeks. It judges the noise, and forecasts.
USUAL_HABIT = Habit(0.075, 0.985, 0.03)
WATER_SD = 0.6
WATER_KEPT = 0.45
SCALE_SD = 0.25
# Water and the scale are rescaled to each person, with the constants worth this many readings.
PRIOR_READINGS = 8
OUTLIER_SDS = 2.5

_NOISE_PASSES = 2
_UNKNOWN_LEVEL_SD = 100.0
_NOISE_SD = float(np.hypot(WATER_SD, SCALE_SD))
_READING = np.array([1.0, 0, 1])
_Z_95 = 1.96
_PATHS = 500


class Forecast(NamedTuple):
    """The level on some later day, which is normal on the model's scale."""

    mean: float
    sd: float

    def p_below(self, weight_kg: float) -> float:
        return float(ndtr((_level_of(weight_kg) - self.mean) / self.sd))


@dataclass(frozen=True)
class Trend:
    """A value for each day from the first reading to the last."""

    first_day: int
    states: Floats  # [day, state]
    covariances: Floats  # [day, state, state]

    @property
    def last_day(self) -> int:
        return self.first_day + len(self.states) - 1

    @property
    def weights_kg(self) -> Floats:
        return _kg_of(self.states[:, 0])

    @property
    def latest_kg(self) -> float:
        return float(_kg_of(self.states[-1, 0]))

    @property
    def band_kg(self) -> tuple[Floats, Floats]:
        """The central 95% interval."""
        level, reach = self.states[:, 0], _Z_95 * np.sqrt(self.covariances[:, 0, 0])
        return _kg_of(level - reach), _kg_of(level + reach)

    @property
    def slope_kg_per_week(self) -> float:
        return 7 * self.latest_kg * float(self.states[-1, 1]) / 100

    def forecast(self, day: int) -> Forecast:
        days_ahead, habit = max(day - self.last_day, 0), USUAL_HABIT
        # How far a unit of slope has moved the level after 0, 1, ... days.
        carried = (1 - habit.slope_kept ** np.arange(days_ahead + 1)) / (1 - habit.slope_kept)
        loading = np.array([1, carried[-1], 0])
        to_come = days_ahead * habit.level_step_sd**2 + habit.slope_step_sd**2 * (carried[:-1] ** 2).sum()
        variance = loading @ self.covariances[-1] @ loading + to_come
        return Forecast(float(loading @ self.states[-1]), float(np.sqrt(variance)))

    def days_to_reach(self, weight_kg: float, horizon_days: int, rng: np.random.Generator) -> Floats:
        """For each of many possible futures, the days from the last reading to that weight, or infinity."""
        level, slope, _ = rng.multivariate_normal(self.states[-1], self.covariances[-1], _PATHS).T
        target = _level_of(weight_kg)
        direction = np.sign(target - self.states[-1, 0])
        arrivals = np.full(_PATHS, np.inf)
        for day in range(1, horizon_days + 1):
            level = level + slope + rng.normal(0, USUAL_HABIT.level_step_sd, _PATHS)
            slope = USUAL_HABIT.slope_kept * slope + rng.normal(0, USUAL_HABIT.slope_step_sd, _PATHS)
            arrivals[np.isinf(arrivals) & (direction * (level - target) >= 0)] = day
        return arrivals


class _Fit(NamedTuple):
    """One habit's posterior: its mean, and its precision as `_joint_precision` gives it."""

    states: Floats
    blocks: Floats
    link: Floats
    log_evidence: float  # less a term that is the same for every habit


def fit_trend(days: ArrayLike, weights_kg: ArrayLike) -> Trend:
    """From one reading or more, in any order. The readings of one day count as their median."""
    read_days, levels = _daily_medians(np.asarray(days, np.int64), _level_of(weights_kg))
    at, centre = read_days - read_days[0], np.median(levels)
    readings, noise_ratio, excess = levels - centre, 1.0, np.zeros(len(at))
    for _ in range(_NOISE_PASSES):
        # Each pass learns the person's noise from the last, and trusts far-out readings less.
        fit = _smooth(USUAL_HABIT, at, readings, noise_ratio, excess)
        noise_ratio, excess = _judge_noise(readings - fit.states[at, 0], noise_ratio)
    states, covariances = _average([_smooth(habit, at, readings, noise_ratio, excess) for habit in HABITS])
    states[:, 0] += centre
    return Trend(int(read_days[0]), states, covariances)


def _smooth(habit: Habit, at: Days, readings: Floats, noise_ratio: float, excess: Floats) -> _Fit:
    precisions = np.zeros(at[-1] + 1)
    precisions[at] = 1 / ((noise_ratio * SCALE_SD) ** 2 + excess)
    information = np.zeros((len(precisions), 3))
    information[at] = np.outer(precisions[at] * readings, _READING)
    blocks, link = _joint_precision(habit, precisions, noise_ratio)
    factor = cholesky_banded(_banded(blocks, link), lower=True)
    states = cho_solve_banded((factor, True), information.ravel())
    # Half the log determinant of the prior's precision, less that of the posterior's, and the fit.
    log_prior = -math.log(habit.slope_sd) - at[-1] * math.log(habit.level_step_sd * habit.slope_step_sd)
    log_evidence = log_prior - np.log(factor[0]).sum() + information.ravel() @ states / 2
    return _Fit(states.reshape(-1, 3), blocks, link, float(log_evidence))


def _average(fits: list[_Fit]) -> tuple[Floats, Floats]:
    """The mixture's mean and covariance. Where the habits disagree, the band widens."""
    weights = softmax([fit.log_evidence for fit in fits])
    states = np.array([fit.states for fit in fits])
    mean = np.tensordot(weights, states, 1)
    within = np.array([_marginal_covariances(fit.blocks, fit.link) for fit in fits])
    between = (states - mean)[..., :, None] * (states - mean)[..., None, :]
    return mean, np.tensordot(weights, within + between, 1)


def _level_of(weight_kg: ArrayLike) -> Floats:
    level: Floats = 100 * np.log(np.asarray(weight_kg, float))
    return level


def _kg_of(level: Floats) -> Floats:
    return np.exp(level / 100)


def _daily_medians(days: Days, values: Floats) -> tuple[Days, Floats]:
    order = np.lexsort((values, days))
    distinct, starts, counts = np.unique(days[order], return_index=True, return_counts=True)
    return distinct, (values[order[starts + (counts - 1) // 2]] + values[order[starts + counts // 2]]) / 2


def _judge_noise(residuals: Floats, noise_ratio: float) -> tuple[float, Floats]:
    """The person's noise over the usual, and the variance to add to each reading for being an outlier."""
    squares, limit = residuals**2, (OUTLIER_SDS * noise_ratio * _NOISE_SD) ** 2
    # Residuals understate the noise, as the trend follows some of it.
    seen = 1.1 * np.minimum(squares, limit).sum() / _NOISE_SD**2
    ratio = np.sqrt((PRIOR_READINGS + seen) / (PRIOR_READINGS + len(residuals) - 1))
    return float(ratio), 4 * np.maximum(squares - limit, 0)


def _joint_precision(habit: Habit, reading_precisions: Floats, noise_ratio: float) -> tuple[Floats, Floats]:
    """The diagonal blocks, [day, state, state], and the one block that links each day to the day before."""
    water_sd = noise_ratio * WATER_SD
    step_sds = np.array([habit.level_step_sd, habit.slope_step_sd, water_sd * (1 - WATER_KEPT**2) ** 0.5])
    step = np.diag(step_sds**-2)
    transition = np.array([[1, 1, 0], [0, habit.slope_kept, 0], [0, 0, WATER_KEPT]])
    blocks = reading_precisions[:, None, None] * np.outer(_READING, _READING)
    blocks[0] += np.diag(np.array([_UNKNOWN_LEVEL_SD, habit.slope_sd, water_sd]) ** -2)
    blocks[1:] += step
    blocks[:-1] += transition.T @ step @ transition
    return blocks, -step @ transition


def _banded(blocks: Floats, link: Floats) -> Floats:
    """In LAPACK's lower band storage."""
    columns = np.zeros((len(blocks), 8, 3))
    columns[:, :3], columns[:-1, 3:6] = blocks, link
    state = np.arange(3)
    return columns[:, state[:, None] + np.arange(6), state[:, None]].reshape(-1, 6).T


def _marginal_covariances(blocks: Floats, link: Floats) -> Floats:
    """The two-filter formula: what the past says and what the future says, less what both counted."""
    forward, backward = _filtered(blocks, link), _filtered(blocks[::-1], link.T)[::-1]
    return np.linalg.inv(forward + backward - blocks).astype(np.float64)


def _filtered(blocks: Floats, link: Floats) -> Floats:
    """Each day's block once all earlier days are integrated out, read off the Cholesky factor."""
    factor = cholesky_banded(_banded(blocks, link), lower=True).T.reshape(-1, 3, 6)
    rows, columns = np.tril_indices(3)
    roots = np.zeros_like(blocks)
    roots[:, rows, columns] = factor[:, columns, rows - columns]
    return roots @ roots.transpose(0, 2, 1)
