from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from bot.games.common import places
from bot.games.scoring import Member, score_of
from bot.tracking.diary import Entry
from bot.tracking.goals import Goal

START = datetime(2031, 3, 1, 8, tzinfo=UTC)
DAYS = range(1, 29)


def score(goal_kg, weights_kg, start_kg=100.0, length=28):
    """`weights_kg` is by day of the challenge."""
    entries = [
        Entry(START + timedelta(day), day, kg, "kg") for day, kg in {0: start_kg, **weights_kg}.items()
    ]
    member = Member("", Goal.toward(goal_kg, "kg", from_kg=start_kg), START, start_kg, (START, 0))
    return score_of(member, entries, START + timedelta(length))


def straight(to_kg, days=DAYS, start_kg=100.0):
    return {day: start_kg + (to_kg - start_kg) * day / 28 for day in days}


@pytest.mark.parametrize(
    "days", [DAYS, range(2, 29, 2), range(7, 29, 7)], ids=["daily", "alternate", "weekly"]
)
@pytest.mark.parametrize("goal_share", [0.96, 0.98, 1, 1.02, 1.04])
@pytest.mark.parametrize("start_kg", [55.0, 140.0])
def test_whoever_does_what_they_set_out_to_do_finishes(start_kg, goal_share, days):
    goal_kg = start_kg * goal_share
    assert score(goal_kg, straight(goal_kg, days, start_kg), start_kg).progress == 100


def test_a_one_week_goal_can_be_finished_but_not_by_standing_still():
    assert score(99, {day: 100 - day / 7 for day in range(1, 8)}, length=7).progress == 100
    assert score(99, {7: 99}, length=7).progress == 100
    assert score(99, {7: 100}, length=7).progress == 0


@pytest.mark.parametrize("goal_kg", [97, 103])
def test_half_the_way_is_about_half_and_the_wrong_way_is_nothing(goal_kg):
    assert score(goal_kg, straight((100 + goal_kg) / 2)).progress == pytest.approx(50, abs=4)
    assert score(goal_kg, straight(200 - goal_kg)).progress == 0


def test_going_faster_or_further_earns_nothing():
    assert score(96, straight(90)).progress == 100
    assert score(96, straight(80, range(1, 8))).progress == 25  # one week's safe share


def test_a_holder_must_be_seen_to_hold():
    assert score(100, {}) is None
    assert score(100, {28: 100}).progress < 30
    assert score(100, {28: 100}).chance == 0
    assert score(100, straight(100, range(1, 15))).progress == pytest.approx(50, abs=5)
    assert score(100, straight(103)).progress == 0


def test_one_flattering_reading_and_any_after_the_deadline_do_not_count():
    assert score(97, straight(100) | {28: 96}).progress < 15
    assert score(97, straight(100) | dict.fromkeys(range(29, 40), 96)).progress == 0


def test_with_water_swings_all_three_aims_score_alike():
    rng = np.random.default_rng(0)
    for goal_kg in (97, 100, 103):
        runs = [{day: kg + rng.normal(0, 0.6) for day, kg in straight(goal_kg).items()} for _ in range(50)]
        assert np.mean([score(goal_kg, run).progress for run in runs]) > 94


def test_equal_scores_share_a_place():
    assert places([100, 100, 40, 0, 0]) == [1, 1, 3, 4, 4]
