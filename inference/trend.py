"""True weight from noisy weigh-ins: a linear Gaussian state-space model, a step a day.

The state is (level, slope, water), in per cent of body weight, that is 100 log kg, so that one
set of constants serves light and heavy people. A reading is level + water + the scale's error.
Level and slope are a damped local linear trend, and water is autoregressive (Durbin & Koopman
2012, Time Series Analysis by State Space Methods, 2nd ed., ch. 3).

The Kalman smoother is run in information form: the states' joint precision matrix is banded, so
LAPACK does in one call what would be a Python loop over days (Chan & Jeliazkov 2009,
doi:10.1504/IJMMNO.2009.030090). Time and memory are linear in the days spanned.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import cholesky_banded, solveh_banded
from scipy.special import ndtr

from inference.body import Floats

Days = NDArray[np.int64]

# Chosen on the simulations of benchmarks/trend.py. Standard deviations are in per cent of body weight.
SLOPE_SD = 0.075  # a day: about half a per cent a week
SLOPE_KEPT = 0.985  # from one day to the next, so a diet's pace halves in some six weeks
LEVEL_STEP_SD = 0.03
WATER_SD = 0.6
WATER_KEPT = 0.5
SCALE_SD = 0.25
# Water and the scale are rescaled to each person, with the constants worth this many readings.
PRIOR_READINGS = 8
OUTLIER_SDS = 2.5

_PASSES = 3
_UNKNOWN_LEVEL_SD = 100.0
_NOISE_SD = float(np.hypot(WATER_SD, SCALE_SD))
_SLOPE_STEP_SD = SLOPE_SD * (1 - SLOPE_KEPT**2) ** 0.5
_TRANSITION = np.array([[1, 1, 0], [0, SLOPE_KEPT, 0], [0, 0, WATER_KEPT]])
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
        days_ahead = max(day - self.last_day, 0)
        # How far a unit of slope has moved the level after 0, 1, ... days.
        carried = (1 - SLOPE_KEPT ** np.arange(days_ahead + 1)) / (1 - SLOPE_KEPT)
        loading = np.array([1, carried[-1], 0])
        to_come = days_ahead * LEVEL_STEP_SD**2 + _SLOPE_STEP_SD**2 * (carried[:-1] ** 2).sum()
        variance = loading @ self.covariances[-1] @ loading + to_come
        return Forecast(float(loading @ self.states[-1]), float(np.sqrt(variance)))

    def days_to_reach(self, weight_kg: float, horizon_days: int, rng: np.random.Generator) -> Floats:
        """For each of many possible futures, the days from the last reading to that weight, or infinity."""
        level, slope, _ = rng.multivariate_normal(self.states[-1], self.covariances[-1], _PATHS).T
        target = _level_of(weight_kg)
        direction = np.sign(target - self.states[-1, 0])
        arrivals = np.full(_PATHS, np.inf)
        for day in range(1, horizon_days + 1):
            level = level + slope + rng.normal(0, LEVEL_STEP_SD, _PATHS)
            slope = SLOPE_KEPT * slope + rng.normal(0, _SLOPE_STEP_SD, _PATHS)
            arrivals[np.isinf(arrivals) & (direction * (level - target) >= 0)] = day
        return arrivals


def fit_trend(days: ArrayLike, weights_kg: ArrayLike) -> Trend:
    """From one reading or more, in any order. The readings of one day count as their median."""
    read_days, readings = _daily_medians(np.asarray(days, np.int64), _level_of(weights_kg))
    at, centre = read_days - read_days[0], np.median(readings)
    noise_ratio, excess = 1.0, np.zeros(len(at))
    for _ in range(_PASSES):
        # Each pass learns the person's noise from the last, and trusts far-out readings less.
        precisions = np.zeros(at[-1] + 1)
        precisions[at] = 1 / ((noise_ratio * SCALE_SD) ** 2 + excess)
        blocks, links = _joint_precision(precisions, noise_ratio)
        evidence = np.zeros((len(precisions), 3))
        evidence[at] = np.outer(precisions[at] * (readings - centre), _READING)
        states = solveh_banded(_banded(blocks, links), evidence.ravel(), lower=True).reshape(-1, 3)
        states[:, 0] += centre
        noise_ratio, excess = _judge_noise(readings - states[at, 0], noise_ratio)
    return Trend(int(read_days[0]), states, _marginal_covariances(blocks, links))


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


def _joint_precision(reading_precisions: Floats, noise_ratio: float) -> tuple[Floats, Floats]:
    """The diagonal blocks, [day, state, state], and the one block that links each day to the day before."""
    water_sd = noise_ratio * WATER_SD
    step = np.diag(np.array([LEVEL_STEP_SD, _SLOPE_STEP_SD, water_sd * (1 - WATER_KEPT**2) ** 0.5]) ** -2)
    blocks = reading_precisions[:, None, None] * np.outer(_READING, _READING)
    blocks[0] += np.diag(np.array([_UNKNOWN_LEVEL_SD, SLOPE_SD, water_sd]) ** -2)
    blocks[1:] += step
    blocks[:-1] += _TRANSITION.T @ step @ _TRANSITION
    return blocks, -step @ _TRANSITION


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
