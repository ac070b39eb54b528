import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.stats import norm

from inference.distribution import Distribution

distributions = st.builds(
    Distribution, st.floats(2, 5), st.floats(-3, -1), st.floats(-0.6, 0.8), st.floats(-0.4, 0.5)
)
shares = st.floats(0.001, 0.999)


def test_without_skew_or_tails_it_is_normal_but_for_the_strays():
    values = np.linspace(3.4, 4.6, 25)
    assert Distribution(4, np.log(0.2), 0, 0).cdf(values) == pytest.approx(norm.cdf(values, 4, 0.2), abs=3e-4)


@given(distributions)
def test_the_location_is_the_median(distribution):
    assert distribution.cdf(distribution.location) == pytest.approx(0.5)


@given(distributions, shares)
def test_quantile_inverts_cdf(distribution, share):
    assert distribution.cdf(distribution.quantile(share)) == pytest.approx(share, abs=3e-4)


@given(distributions, shares)
def test_the_density_adds_up_to_the_cdf(distribution, share):
    end = distribution.quantile(share)
    area, _ = quad(lambda value: np.exp(distribution.log_density(value)), distribution.location, end)
    assert area == pytest.approx(distribution.cdf(end) - 0.5, abs=1e-7)


@given(distributions, st.floats(1, 7), st.integers(0, 3))
def test_the_gradient_matches_finite_differences(distribution, value, parameter):
    nudge = 1e-6 * np.eye(4)[parameter]
    up, down = (Distribution(*np.add(distribution, sign * nudge)).log_density(value) for sign in (1, -1))
    gradient = distribution.log_density_and_gradient(value)[1][parameter]
    assert gradient == pytest.approx((up - down) / 2e-6, rel=1e-4, abs=1e-6)
