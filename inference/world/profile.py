"""A model of one sex, written out for each year of adult age: the form in which countries are compared."""

from dataclasses import dataclass

import numpy as np

from inference.body import ADULT_AGE, Floats, bmi
from inference.curves import BASIS, SPLINES, Curve, curves_at, distribution_of, shifted
from inference.fitted import MainModel
from inference.world.estimates import COVERAGE

AGES = np.arange(ADULT_AGE, int(COVERAGE.model_age(COVERAGE.oldest)) + 1)

# The WHO standard population at 20-24, 25-29 and so on to 85 and over, in per cent of all ages
# (Ahmad and others 2001, "Age standardization of rates: a new WHO standard", GPE Discussion Paper 31).
_WHO_STANDARD = [8.22, 7.93, 7.61, 7.15, 6.59, 6.04, 5.37, 4.55, 3.72, 2.96, 2.21, 1.52, 0.91, 0.63]
_BY_YEAR = np.bincount(COVERAGE.model_age(np.arange(20, 90)), np.repeat(_WHO_STANDARD, 5))[AGES]
STANDARD_WEIGHTS: Floats = _BY_YEAR / _BY_YEAR.sum()

# Where one of NCD-RisC's seven categories ends and the next begins.
BMI_CUTS = np.array([18.5, 20, 25, 30, 35, 40])

_NODES, _NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(5)
# Splines that no adult age reaches follow their neighbours. This is too weak to bend the others.
_STIFFNESS = 0.01
_TO_SPLINES = np.linalg.pinv(np.vstack([BASIS[AGES], _STIFFNESS * np.diff(np.eye(SPLINES), axis=0)]))


@dataclass(frozen=True)
class Profile:
    """Both arrays are [curve, age]."""

    height: Floats
    # The weight's curves, but with the median log BMI at the median height as their location.
    bmi: Floats

    @classmethod
    def of(cls, model: MainModel) -> "Profile":
        height = curves_at(model.height, AGES)
        return cls(height, shifted(curves_at(model.weight, AGES), {Curve.LOCATION: _log_bmi_per_kg(height)}))

    @property
    def weight(self) -> Floats:
        return shifted(self.bmi, {Curve.LOCATION: -_log_bmi_per_kg(self.height)})

    @property
    def heaviness(self) -> float:
        """The median log BMI, averaged over the standard population."""
        return float(self.bmi[Curve.LOCATION] @ STANDARD_WEIGHTS)

    def bmi_shares(self) -> Floats:
        """In the standard population, by Gauss-Hermite quadrature over heights."""
        log_height = distribution_of(self.height).from_normal_score(_NODES[:, None])
        weights = distribution_of(self.weight, log_height - self.height[Curve.LOCATION])
        below = weights.cdf(np.log(BMI_CUTS[:, None, None] / bmi(np.exp(log_height), np.ones(1))))
        cumulative: Floats = below @ STANDARD_WEIGHTS @ _NODE_WEIGHTS / _NODE_WEIGHTS.sum()
        return np.diff(cumulative, prepend=0, append=1)

    def error_against(self, truth: "Profile") -> Floats:
        """What the weight's curves lack to give the truth's answers, for people of the same heights."""
        taller = self.height[Curve.LOCATION] - truth.height[Curve.LOCATION]
        wanted = truth.weight
        wanted[: len(self.height)] = distribution_of(wanted, taller)
        return wanted - self.weight


def age_pattern(curves: Floats) -> Floats:
    """Curves, [..., age], less their averages over the standard population."""
    return curves - (curves @ STANDARD_WEIGHTS)[..., None]


def to_splines(curves: Floats) -> Floats:
    """[..., age] to [..., spline], by least squares."""
    return curves @ _TO_SPLINES[:, : len(AGES)].T


def _log_bmi_per_kg(height: Floats) -> Floats:
    return np.log(bmi(np.exp(height[Curve.LOCATION]), np.ones(1)))
