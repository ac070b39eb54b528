"""Moves a template's location, scale, skew and tails until it gives a country's BMI shares."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares
from scipy.special import ndtri

from inference.body import Floats
from inference.curves import Curve, shifted
from inference.world.profile import Profile
from inference.world.statistics import Statistics
from inference.world.template import Template

# A share must end within its published bounds, or else this near its published value.
TOLERANCE = 0.02
# It is kept this far inside those limits, so that it stays there under other guesses at the heights.
_MARGIN = 0.01
# Each step of this size into the margin costs as much as a standard error.
_MARGIN_STEP = 0.001
# About how far surveys of like heaviness lie apart. Vague shares leave the shape near the template's.
_SHAPE_SD = {Curve.LOG_SCALE: 0.1, Curve.SKEW: 0.1, Curve.TAILS: 0.1}


class Match(NamedTuple):
    profile: Profile
    errors: Floats  # [error, curve]: independent shifts, each of one standard deviation


def match(template: Template, statistics: Statistics) -> Match:
    """The posterior mode of four offsets: the heaviness, and a shift of each curve of the shape."""
    standard_error = (statistics.high - statistics.low) / (2 * ndtri(0.975))
    floor = np.minimum(statistics.low, statistics.shares - TOLERANCE) + _MARGIN
    ceiling = np.maximum(statistics.high, statistics.shares + TOLERANCE) - _MARGIN

    def moved(offsets: Floats) -> Profile:
        profile = template.profile(statistics, heaviness=offsets[0])
        return replace(profile, bmi=shifted(profile.bmi, dict(zip(_SHAPE_SD, offsets[1:], strict=True))))

    def misfits(offsets: Floats) -> Floats:
        shares = moved(offsets).bmi_shares()
        return np.concatenate(
            [
                (shares - statistics.shares) / standard_error,
                offsets[1:] / list(_SHAPE_SD.values()),
                (shares - np.clip(shares, floor, ceiling)) / _MARGIN_STEP,
            ]
        )

    result = least_squares(misfits, [np.mean(template.heaviness_range), 0, 0, 0])
    of_shares, of_shape, _ = np.split(np.asarray(result.jac), np.cumsum([len(floor), len(_SHAPE_SD)]))
    return Match(moved(result.x), _errors(of_shares, of_shape))


def _errors(of_shares: Floats, of_shape: Floats) -> Floats:
    """From the misfits' Jacobians, by the Laplace approximation.

    The seven shares rest on the same surveys, so they are not seven independent facts. The errors are
    therefore widened until the shares they give are, on average, as uncertain as the published ones.
    """
    root = np.linalg.cholesky(np.linalg.inv(of_shares.T @ of_shares + of_shape.T @ of_shape))
    root *= np.sqrt(len(of_shares) / ((of_shares @ root) ** 2).sum())
    return np.pad(root.T, [(0, 0), (0, len(Curve) - len(root))])
