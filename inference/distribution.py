"""The distribution of a log weight or a log height: sinh-arcsinh normal, with room for strays.

Jones and Pewsey (2009), "Sinh-arcsinh distributions", Biometrika 96(4), 761-780. It is re-centred
here so that the location is the median and the scale sets the density there, whatever the skew and
tails. That leaves the four parameters weakly correlated, which the Laplace approximation needs.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from inference.body import Floats

# One person in a thousand comes from a wide Student t with 2 degrees of freedom. So a mistyped row
# cannot bend a fit, and percentiles keep rising, short of 0 and 100, however far out a weight is.
STRAY_SHARE = 1e-3
STRAY_WIDTH = 3.0

# The normal score is sinh(angle). Past this angle its density is nil, and soon it would overflow.
_MAX_ANGLE = 10.0
# Past this residual even the strays' share would round to 0 or 1.
_MAX_RESIDUAL = 1e4


def normal_cdf_with_strays(normal_score: Floats, residual: Floats, stray_share: float) -> Floats:
    residual = np.minimum(np.maximum(residual, -_MAX_RESIDUAL), _MAX_RESIDUAL)
    strays = 0.5 + 0.5 * residual / np.sqrt(STRAY_WIDTH**2 + residual**2)
    return (1 - stray_share) * ndtr(normal_score) + stray_share * strays


class Distribution(NamedTuple):
    """The parameters broadcast against each other and against the values, which are logarithms."""

    location: Floats
    log_scale: Floats
    skew: Floats  # positive stretches the upper side
    tails: Floats  # positive is heavier than Normal

    def residual(self, log_value: Floats) -> Floats:
        return (log_value - self.location) * np.exp(-self.log_scale)

    def cdf(self, log_value: Floats) -> Floats:
        residual = self.residual(log_value)
        _, angle = self._unbend(residual)
        return normal_cdf_with_strays(np.sinh(angle), residual, STRAY_SHARE)

    def quantile(self, share: Floats) -> Floats:
        """Inverts `cdf` but for the strays, which move a share by less than 0.0003."""
        return self.from_normal_score(ndtri(share))

    def from_normal_score(self, normal_score: Floats) -> Floats:
        stretch = np.exp(self.tails)
        bent = np.sinh(np.arcsinh(normal_score) * stretch + self.skew)
        residual = (bent - np.sinh(self.skew)) / (np.cosh(self.skew) * stretch)
        log_value: Floats = self.location + residual * np.exp(self.log_scale)
        return log_value

    def log_density(self, log_value: Floats) -> Floats:
        return self.log_density_and_gradient(log_value)[0]

    def log_density_and_gradient(self, log_value: Floats) -> tuple[Floats, list[Floats]]:
        """The gradient has one array for each of the four parameters."""
        residual = self.residual(log_value)
        bent, angle = self._unbend(residual)
        stretch, cosh_skew, sinh_skew = np.exp(self.tails), np.cosh(self.skew), np.sinh(self.skew)
        score = np.sinh(angle)
        score_squared = score**2
        cosh_angle, root = np.sqrt(1 + score_squared), np.sqrt(1 + bent**2)
        spread = STRAY_WIDTH**2 + residual**2

        normal = np.exp(-0.5 * np.minimum(score_squared, 200)) * ((1 - STRAY_SHARE) / np.sqrt(2 * np.pi))
        regular = normal * cosh_angle * cosh_skew / root
        density = regular + STRAY_SHARE * STRAY_WIDTH**2 / 2 / (spread * np.sqrt(spread))
        p_regular = regular / density

        by_angle = -p_regular * score * score_squared / cosh_angle
        by_bent = (by_angle / stretch - p_regular * bent / root) / root
        by_regular_residual = by_bent * cosh_skew * stretch
        by_residual = by_regular_residual - (1 - p_regular) * 3 * residual / spread
        by_skew = by_bent * (cosh_skew + residual * sinh_skew * stretch) - by_angle / stretch
        return np.log(density) - self.log_scale, [
            -by_residual * np.exp(-self.log_scale),
            -by_residual * residual - 1,
            by_skew + p_regular * sinh_skew / cosh_skew,
            by_regular_residual * residual - by_angle * angle,
        ]

    def _unbend(self, residual: Floats) -> tuple[Floats, Floats]:
        stretch = np.exp(self.tails)
        bent = np.sinh(self.skew) + residual * np.cosh(self.skew) * stretch
        angle = (np.arcsinh(bent) - self.skew) / stretch
        return bent, np.minimum(np.maximum(angle, -_MAX_ANGLE), _MAX_ANGLE)
