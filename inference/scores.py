"""Percentiles and intervals for many people at once.

Running every draw for every row would take a minute per million rows. But on the probit scale an
interval's distance from the central model's answer changes slowly with height and weight. So the
draws are run only at the nearest points of a coarse lattice, and that distance is interpolated.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from inference.body import Floats
from inference.curves import Ages, curves_at, distribution_of
from inference.standing import low_middle_high

# The lattice is even in arcsinh(value / unit): fine where people are, and small however far out they go.
_TALLNESS_UNIT, _TALLNESS_STEP = 0.05, 0.4
_RESIDUAL_UNIT, _RESIDUAL_STEP = 2.0, 0.2
_CORNERS = np.array([0, 1, 1j, 1 + 1j])[:, None]
_NODES_AT_ONCE = 16


class Scores(NamedTuple):
    percentile: Floats
    low: Floats
    high: Floats
    log_density: Floats  # natural log, per kg


def score_rows(
    coefficients: Floats,
    drawn_curves: Callable[[int], Floats],
    age: Ages,
    tallness: Floats,
    log_weight: Floats,
) -> Scores:
    scores = np.empty((len(Scores._fields), len(age)))
    for year in np.flatnonzero(np.bincount(age)).tolist():
        rows = np.flatnonzero(age == year)
        curves = curves_at(coefficients, year)
        scores[:, rows] = _score_one_age(curves, drawn_curves(year), tallness[rows], log_weight[rows])
    return Scores(*scores)


def _score_one_age(curves: Floats, drawn: Floats, tallness: Floats, log_weight: Floats) -> Scores:
    central = distribution_of(curves, tallness)
    across, x = np.divmod(np.arcsinh(tallness / _TALLNESS_UNIT) / _TALLNESS_STEP, 1)
    up, y = np.divmod(np.arcsinh(central.residual(log_weight) / _RESIDUAL_UNIT) / _RESIDUAL_STEP, 1)
    # A complex number holds both of a lattice point's coordinates, so that `unique` can sort it.
    cells, cell_of_row = np.unique(across + 1j * up, return_inverse=True)
    nodes, node_of_corner = np.unique(cells + _CORNERS, return_inverse=True)
    batches = np.split(nodes, range(_NODES_AT_ONCE, len(nodes), _NODES_AT_ONCE))
    at_nodes = np.concatenate([_offsets(curves, drawn, batch.real, batch.imag) for batch in batches])

    middle = central.cdf(log_weight)
    probit = ndtri(middle)[:, None]
    shares = [(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y]
    for corner, share in zip(node_of_corner, shares, strict=True):
        probit = probit + share[:, None] * at_nodes[corner][cell_of_row]
    low, high = ndtr(probit.T)
    log_density = central.log_density(log_weight) - log_weight
    return Scores(100 * middle, 100 * np.minimum(low, middle), 100 * np.maximum(high, middle), log_density)


def _offsets(curves: Floats, drawn: Floats, across: Floats, up: Floats) -> Floats:
    """[node, 2]: how far the interval's ends lie from the central answer, in probits."""
    tallness = _TALLNESS_UNIT * np.sinh(across * _TALLNESS_STEP)[:, None]
    residual = _RESIDUAL_UNIT * np.sinh(up * _RESIDUAL_STEP)[:, None]
    central = distribution_of(curves, tallness)
    log_weight = central.location + residual * np.exp(central.log_scale)
    shares = low_middle_high(distribution_of(drawn, tallness).cdf(log_weight))[:, [0, 2]]
    offsets: Floats = ndtri(shares) - ndtri(central.cdf(log_weight))
    return offsets
