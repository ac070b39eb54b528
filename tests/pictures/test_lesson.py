from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.person import Person
from bot.pictures.calibration import calibration_picture
from bot.pictures.lesson import line_picture, percentile_picture, weights_picture
from bot.pictures.palette import DARK_BLUE, INK, ORANGE
from inference.classic import Cells
from inference.standing import Standing
from tests.pictures.looking import ENGLISH, Seen, languages, people, population, read_off

MAN = Person(168, 58, "male", 25)
NO_CELLS = Cells(np.zeros(0), np.zeros(0), np.zeros(0, np.int64))


@cache
def classic(code, age):
    group = population(code).classic_group("male", age)
    return group, group.draw(np.random.default_rng(0))


@settings(max_examples=40)
@given(people(), languages, st.sampled_from([("us", 2), ("us", 45), ("vn", 25), ("br", 30)]), st.booleans())
def test_the_lesson_is_tidy_for_any_body(person, lang, source, is_private):
    group, draws = classic(*source)
    group = replace(group, cells=NO_CELLS) if is_private else group
    standing = draws.standing(person.height_cm, person.weight_kg)
    for seen in (
        Seen(weights_picture, lang, person, group, subtitle="Men"),
        Seen(line_picture, lang, person, group, draws, subtitle="Men"),
        Seen(percentile_picture, lang, standing, subtitle="Men"),
    ):
        seen.assert_tidy()
        assert not any(words.endswith("…") for words in seen.words)


def test_the_person_stands_at_their_weight_among_the_group():
    seen = Seen(weights_picture, ENGLISH, MAN, classic("vn", 25)[0], subtitle="")
    [(x, _)] = seen.blobs(ORANGE)
    assert read_off(x, [(seen.find(f"{kg} kg")[0].x, kg) for kg in (60, 80)]) == pytest.approx(58, abs=0.2)


def test_the_line_passes_through_the_means():
    group, draws = classic("vn", 25)
    seen = Seen(line_picture, ENGLISH, replace(MAN, weight_kg=40), group, draws, subtitle="")
    x = round(read_off(group.mean_cm, [(cm, seen.find(f"{cm} cm")[0].x) for cm in (160, 180)]))
    y = 300 + np.flatnonzero(seen.coloured(INK)[300:900, x]).mean()
    ticks = [(seen.find(f"{kg} kg")[0].box.middle, kg) for kg in (60, 80)]
    assert read_off(y, ticks) == pytest.approx(group.mean_kg, abs=0.2)


def test_people_left_out_for_privacy_are_counted():
    group, _ = classic("vn", 25)
    note = "For privacy, 383 people are not shown"
    assert note in Seen(weights_picture, ENGLISH, MAN, replace(group, cells=NO_CELLS), subtitle="").words
    assert note not in Seen(weights_picture, ENGLISH, MAN, group, subtitle="").words


def test_each_quartile_has_its_probability():
    seen = Seen(percentile_picture, ENGLISH, Standing.of(np.linspace(20, 70, 10_000)), subtitle="")
    assert seen.words[-6:] == ["Percentile ≤ 25", "10%", "Percentile ≤ 50", "60%", "Percentile ≤ 75", ">99%"]


@settings(max_examples=20)
@given(languages, st.floats(0.01, 50))
def test_calibration_is_tidy_however_bad_the_fit(lang, power):
    checks = population("us").checks
    observed = tuple(100 * (nominal / 100) ** power for nominal in checks.nominal)
    Seen(calibration_picture, lang, replace(checks, observed=observed), title="Checks").assert_tidy()


def test_calibration_shows_the_observed_share_and_its_miss():
    checks = replace(population("us").checks, nominal=(50.0,), observed=(70.0,))
    seen = Seen(calibration_picture, ENGLISH, checks, title="Checks")
    share_y, miss_y = (y for x, y in seen.blobs(DARK_BLUE) if x > 500)
    up = [text for text in seen.texts if text.box.right < 110]
    shares = [(text.box.middle, int(text.words)) for text in up if text.box.top < 720]
    misses = [(text.box.middle, int(text.words)) for text in up if 800 < text.box.top < 1010]
    assert read_off(share_y, shares[:2]) == pytest.approx(70, abs=0.5)
    assert read_off(miss_y, misses[:2]) == pytest.approx(20, abs=0.5)
