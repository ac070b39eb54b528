from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.pictures.palette import ORANGE
from bot.pictures.trend import trend_picture
from tests.pictures.looking import ENGLISH, Seen, languages, read_off, weight_units


def trend(days, readings_kg, lang=ENGLISH, unit="kg", goal_kg=None):
    level = np.full(len(days), readings_kg.mean())
    band = {"trend_kg": level, "low_kg": level - 0.5, "high_kg": level + 0.5}
    return Seen(
        trend_picture,
        lang,
        unit=unit,
        reading_days=days,
        readings_kg=readings_kg,
        trend_days=days,
        goal_kg=goal_kg,
        **band,
    )


@settings(max_examples=80)
@given(
    languages,
    weight_units,
    st.dates(date(2020, 1, 1), date(2040, 1, 1)),
    st.sampled_from([1, 2, 10, 3650]),
    st.integers(0, 15) | st.integers(0, 400) | st.integers(0, 9000),
    st.tuples(st.floats(30, 640), st.floats(30, 640)),
    st.none() | st.floats(40, 200),
)
def test_any_history_is_tidy_and_has_dates_to_read(lang, unit, first, count, span_days, ends_kg, goal_kg):
    days = [first + timedelta(int(day)) for day in np.linspace(0, span_days, count)]
    seen = trend(days, np.linspace(*ends_kg, count), lang, unit, goal_kg)
    seen.assert_tidy()
    assert sum(text.box.top > 1020 for text in seen.texts) >= 2


def test_a_reading_lies_at_its_day_and_weight():
    seen = trend([date(2027, 3, 1), date(2027, 3, 11), date(2027, 3, 29)], np.array([80, 84.5, 79]))
    x, y = next(blob for blob in seen.blobs(ORANGE) if blob[0] > 200)
    assert read_off(x, [(seen.find(f"Mar {day}")[0].x, day) for day in (8, 22)]) == pytest.approx(11, abs=0.1)
    weights = [(seen.find(f"{kg} kg")[0].box.middle, kg) for kg in (80, 82)]
    assert read_off(y, weights) == pytest.approx(84.5, abs=0.03)


def test_months_are_marked_on_their_first_day():
    seen = trend([date(2026, 11, 10), date(2027, 2, 1), date(2027, 8, 20)], np.array([80, 85.0, 79]))
    x, _ = next(blob for blob in seen.blobs(ORANGE) if blob[0] > 200)
    months = [(seen.find("Jan 2027")[0].x, 0), (seen.find("Jul 2027")[0].x, 181)]
    assert read_off(x, months) == pytest.approx(31, abs=1)
