import numpy as np
import pytest

from inference.coverage import find_coverage, find_top_code


def covered(*ages):
    ages = np.concatenate(ages).astype(float)
    return find_coverage(ages, find_top_code(ages)).ages


def each(youngest, oldest, people):
    return np.arange(youngest, oldest + 1).repeat(people)


@pytest.mark.parametrize(
    ("ages", "expected"),
    [
        pytest.param([each(18, 25, 12), [2, 60]], (18, 25), id="strays"),
        pytest.param([each(20, 84, 50), [86, 89, 91, 94, 97]], (20, 97), id="sparse old ages"),
        pytest.param([each(30, 30, 50)], (30, 30), id="one age"),
        pytest.param([np.arange(18, 78, 3)], (18, 75), id="few people"),
        pytest.param([each(2, 79, 30), [80] * 150], (2, 120), id="top-coded"),
        pytest.param([each(20, 79, 30)], (20, 79), id="cut off"),
        pytest.param([[31] * 500, [55] * 400, [72] * 600], (31, 72), id="bands"),
        pytest.param([each(20, 70, 10), np.arange(20, 71, 5).repeat(60)], (20, 70), id="heaped on fives"),
        pytest.param([each(6, 17, 20), [18] * 200], (6, 18), id="a large final school year"),
    ],
)
def test_covered_ages(ages, expected):
    assert covered(*ages) == expected
