from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from inference import shipped
from inference.classic import MIN_GROUP_PEOPLE, ClassicDraws, fit_classic
from inference.fitted import FittedPopulation
from inference.survey import Survey


def men(ages):
    rng, n = np.random.default_rng(0), len(ages)
    height_cm = rng.normal(175, 7, n)
    weight_kg = -70 + 0.8 * height_cm + rng.normal(0, 8, n)
    return Survey(np.ones(n, bool), np.array(ages, float), height_cm, weight_kg, np.ones(n))


def only_group(people, private=False):
    (group,) = fit_classic(people, "male", (20, 20), private=private)
    return group


def test_young_vietnamese_men():
    group = FittedPopulation.from_bytes(shipped.read("vn")).classic_group("male", 25)
    assert (group.ages, group.n) == ((18, 29), 383)
    assert (round(group.intercept, 2), round(group.sigma, 2)) == (-86.32, 7.71)
    assert group.slope == pytest.approx(0.8786, abs=1e-4)
    standing = group.draw(np.random.default_rng(0)).standing(168, 58)
    assert (standing.percentile, standing.low, standing.high) == pytest.approx((33.6, 29.6, 37.6), abs=0.15)
    assert standing.p_below(35) == pytest.approx(0.76, abs=0.015)
    assert standing.p_below(40) == pytest.approx(0.999, abs=0.001)


def test_draws_follow_the_closed_form_posterior():
    """With flat priors the slope is Student t and the precision is Gamma."""
    people = men([20] * 25)
    line = stats.linregress(people.height_cm, people.weight_kg)
    group = only_group(people)
    draws = group.draw(np.random.default_rng(0))
    assert (group.intercept, group.slope) == pytest.approx((line.intercept, line.slope))
    assert stats.kstest(draws.slope, stats.t(23, line.slope, line.stderr).cdf).statistic < 0.02
    precision = stats.gamma(23 / 2, scale=2 / group.squared_residuals)
    assert stats.kstest(draws.sigma**-2, precision.cdf).statistic < 0.02
    assert group.sigma == pytest.approx(draws.sigma.mean(), rel=0.005)


def test_a_group_of_one_height_still_answers_at_that_height():
    people = men([20] * 40)
    people.height_cm[:] = 175
    standing = only_group(people).draw(np.random.default_rng(0)).standing(175, people.weight_kg.mean())
    assert 30 < standing.low < 50 < standing.high < 70


def test_far_out_weights_stay_short_of_0_and_100_after_storage():
    draws = ClassicDraws.from_bytes(only_group(men([20] * 100)).draw(np.random.default_rng(0)).to_bytes())
    percentiles = [draws.standing(175, weight).percentile for weight in (5, 6, 70, 600, 640)]
    assert all(lower < higher for lower, higher in pairwise([0, *percentiles, 100]))


@given(st.lists(st.integers(2, 100), min_size=20, max_size=200))
def test_every_covered_age_is_in_one_group_of_enough_people(ages):
    groups = fit_classic(men(ages), "male", (min(ages), max(ages)), private=False)
    covered = [age for group in groups for age in range(group.ages[0], group.ages[1] + 1)]
    assert covered == list(range(min(ages), max(ages) + 1))
    assert sum(group.n for group in groups) == len(ages)
    assert min(group.n for group in groups) >= MIN_GROUP_PEOPLE


def test_a_thin_group_of_children_joins_children_rather_than_adults():
    groups = fit_classic(men([15] * 90 + [17] * 3 + [25] * 20), "male", (15, 25), private=False)
    assert [group.ages for group in groups] == [(15, 17), (18, 25)]


def test_private_cells_leave_out_the_small_counts_only():
    people = men([20] * 400)
    public, private = only_group(people).cells, only_group(people, private=True).cells
    assert public.count.sum() == 400
    assert np.average(public.weight_kg, weights=public.count) == pytest.approx(
        people.weight_kg.mean(), abs=0.2
    )
    assert private.count.tolist() == [count for count in public.count if count >= 5]
    assert 0 < len(private.count) < len(public.count)
