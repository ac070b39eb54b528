"""The weighted log likelihood of a model's coefficients, with its gradient and expected information.

Ages are whole years, so rows are first summed within each cohort (one sex at one age) and only those
sums meet the splines. A pass therefore costs the same per row whatever the number of coefficients.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inference.body import Floats
from inference.curves import PARAMETER_OF_CURVE, Curve, distribution_of, multipliers
from inference.distribution import Distribution

# A block's temporary arrays fit in the processor's cache, which keeps time linear in the rows.
_BLOCK_ROWS = 8192
_NODES, _NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(16)


@dataclass(frozen=True)
class Rows:
    """People in order of cohort."""

    basis: Floats  # [cohort, spline], with each sex's splines side by side
    cohort: NDArray[np.intp]
    count: Floats  # how many independent people the row is worth
    log_value: Floats
    tallness: Floats | None = None  # None when the value is itself the height

    def take(self, rows: slice | NDArray[np.bool_]) -> "Rows":
        tallness = None if self.tallness is None else self.tallness[rows]
        return Rows(self.basis, self.cohort[rows], self.count[rows], self.log_value[rows], tallness)

    def blocks(self) -> Iterator["Rows"]:
        for start in range(0, len(self.cohort), _BLOCK_ROWS):
            yield self.take(slice(start, start + _BLOCK_ROWS))

    def distribution(self, coefficients: Floats) -> Distribution:
        return distribution_of((coefficients @ self.basis.T).take(self.cohort, axis=1), self.tallness)

    def multipliers(self) -> Floats:
        if self.tallness is None:
            return np.ones((len(Distribution._fields), len(self.cohort)))
        return multipliers(self.tallness)

    def sum_by_cohort(self, values: Floats) -> Floats:
        """[..., row] to [..., cohort]"""
        starts = np.flatnonzero(np.append(True, self.cohort[1:] != self.cohort[:-1]))
        sums = np.zeros((*values.shape[:-1], len(self.basis)))
        sums[..., self.cohort[starts]] = np.add.reduceat(values, starts, axis=-1)
        return sums

    def mean_splines(self) -> Floats:
        """Coefficients times this give a curve's average over these people."""
        mean: Floats = self.sum_by_cohort(self.count) @ self.basis / self.count.sum()
        return mean


class Likelihood(NamedTuple):
    log: float
    gradient: Floats  # by the flattened coefficients


def row_gradients(rows: Rows, coefficients: Floats) -> tuple[float, Floats]:
    """The log likelihood, and its gradient by each curve's value in each row: [curve, row]."""
    log_density, by_parameter = rows.distribution(coefficients).log_density_and_gradient(rows.log_value)
    by_curve = np.array([by_parameter[parameter] for parameter in PARAMETER_OF_CURVE[: len(coefficients)]])
    by_curve *= rows.multipliers()
    by_curve *= rows.count
    return float(rows.count @ log_density), by_curve


def likelihood(rows: Rows, coefficients: Floats) -> Likelihood:
    total, by_cohort = 0.0, np.zeros((len(coefficients), len(rows.basis)))
    for block in rows.blocks():
        log, by_curve = row_gradients(block, coefficients)
        total += log
        by_cohort += block.sum_by_cohort(by_curve)
    return Likelihood(total, (by_cohort @ rows.basis).ravel())


def information(rows: Rows, coefficients: Floats) -> Floats:
    """Fisher's, for the flattened coefficients. Unlike the Hessian it is never indefinite."""
    parameters = PARAMETER_OF_CURVE[: len(coefficients)]
    moments = np.zeros((len(parameters), len(parameters), len(rows.basis)))
    for block in rows.blocks():
        factors = block.multipliers()
        factors[parameters == Curve.LOCATION] *= np.exp(-block.distribution(coefficients).log_scale)
        for curve, factor in enumerate(factors):
            moments[curve] += block.sum_by_cohort(factors * (factor * block.count))
    skew, tails = (coefficients[[Curve.SKEW, Curve.TAILS]] @ rows.basis.T)[..., None]
    by_cohort = moments * _unit_information(skew, tails)[parameters][:, parameters]
    blocks = np.array([(rows.basis.T * of_curve[:, None, :]) @ rows.basis for of_curve in by_cohort])
    return np.reshape(blocks.transpose(0, 2, 1, 3), (coefficients.size, coefficients.size))


def _unit_information(skew: Floats, tails: Floats) -> Floats:
    """[parameter, parameter, cohort] for one person at unit scale, by Gauss-Hermite quadrature."""
    unit = Distribution(np.zeros_like(skew), np.zeros_like(skew), skew, tails)
    gradient = np.array(unit.log_density_and_gradient(unit.from_normal_score(_NODES))[1])
    expected: Floats = (gradient[:, None] * gradient) @ (_NODE_WEIGHTS / _NODE_WEIGHTS.sum())
    return expected
