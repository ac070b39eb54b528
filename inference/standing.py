"""Where one weight stands: the posterior distribution of its percentile."""

from dataclasses import dataclass

import numpy as np

from inference.body import Floats


@dataclass(frozen=True)
class Standing:
    draws: Floats  # the percentile under each posterior draw, strictly between 0 and 100
    percentile: float  # their middle
    low: float  # with `high`, the central 95% interval
    high: float

    @classmethod
    def of(cls, draws: Floats, central: float | None = None) -> "Standing":
        """The middle is the draws' median, unless the model has a `central` answer of its own."""
        low, median, high = low_middle_high(draws).tolist()
        middle = median if central is None else central
        return cls(draws, middle, min(low, middle), max(high, middle))

    def p_below(self, percentile: float) -> float:
        """The probability that the true percentile is at most this one."""
        return int(np.count_nonzero(self.draws <= percentile)) / len(self.draws)


def low_middle_high(draws: Floats) -> Floats:
    """The 2.5%, 50% and 97.5% points along the last axis, at a fraction of `np.quantile`'s cost."""
    ordered = np.sort(draws)
    ranks = np.array([0.025, 0.5, 0.975]) * (ordered.shape[-1] - 1)
    return (ordered[..., np.floor(ranks).astype(int)] + ordered[..., np.ceil(ranks).astype(int)]) / 2
