"""The evidence that a fit can be trusted, and the gate that stops gross misfit."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from inference.body import Floats
from inference.calibration import CURVE_PERCENTILES, calibrate, observed_curve
from inference.sampling import effective_size
from inference.survey import Survey

Failure = Literal["not_converged", "miscalibrated", "implausible_spread"]

# The gate allows these many points of real misfit, beyond a multiple of what chance alone would give.
_CELL_ALLOWANCE = 2.0
_CURVE_ALLOWANCE, _CURVE_CHANCE_MULTIPLE = 3.0, 3.0
# Log weight lies on average 0.08 to 0.22 from the median of people alike, in real surveys. A mixture
# of kilograms and pounds makes that about 0.4.
_DISTANCE_ALLOWANCE, _DISTANCE_BY_CHANCE = 0.28, 0.35


class HeldOut(NamedTuple):
    """For each person, what a model fitted without them says."""

    percentile: Floats
    log_density: Floats  # per kg
    distance: Floats  # absolute, from the median, in log weight


@dataclass(frozen=True)
class Checks:
    converged: bool
    people: int
    log_score: float  # the mean held-out log density per kg; higher is better
    calibration_mean: float  # these three are in percentile points: see `inference.calibration`
    calibration_worst: float
    calibration_by_chance: float
    nominal: tuple[float, ...]  # percentiles, and the percentage of people held out who fell below each
    observed: tuple[float, ...]
    failures: tuple[Failure, ...]  # empty if the gate passes


def check(survey: Survey, held_out: HeldOut, *, converged: bool) -> Checks:
    weight = survey.survey_weight
    root_people = np.sqrt(effective_size(weight))
    distance = np.average(held_out.distance, weights=weight)
    cells = calibrate(survey, held_out.percentile)
    observed = observed_curve(held_out.percentile, weight)
    # Chance is taken at the median, its widest: in the tails a few people would be enough to trip the gate.
    chance_sd = 50 / root_people
    curve_misses = (
        np.abs(observed - CURVE_PERCENTILES) > _CURVE_ALLOWANCE + _CURVE_CHANCE_MULTIPLE * chance_sd
    )
    failed: dict[Failure, bool] = {
        "not_converged": not converged,
        "miscalibrated": cells.beyond_chance > _CELL_ALLOWANCE or bool(curve_misses.any()),
        "implausible_spread": bool(distance > _DISTANCE_ALLOWANCE + _DISTANCE_BY_CHANCE / root_people),
    }
    return Checks(
        converged=converged,
        people=len(survey),
        log_score=float(np.average(held_out.log_density, weights=weight)),
        calibration_mean=cells.mean,
        calibration_worst=cells.worst,
        calibration_by_chance=cells.by_chance,
        nominal=tuple(CURVE_PERCENTILES.tolist()),
        observed=tuple(observed.tolist()),
        failures=tuple(failure for failure, happened in failed.items() if happened),
    )
