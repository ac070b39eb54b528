"""A challenge's scores. Everyone is measured against their own goal, and 100 is the most there is."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
from msgspec.structs import replace

from bot.games.common import Hosted
from bot.tracking.diary import Entry, day_of, trend_of
from bot.tracking.goals import HOLDING_BAND, SAFE_PACE_PER_DAY, Goal
from inference.trend import Trend

DAY = timedelta(days=1)
# Older weigh-ins say nothing more about the weight at the start.
START_WINDOW = timedelta(days=90)
# As a share of body weight. No trend is surer than this, so this near is there.
FINISH_MARGIN = 0.002
# A holder's weigh-in vouches for the week up to it, and the last may come this long before the deadline.
VOUCHED_DAYS, SPARE_DAYS = 7, 2


@dataclass(frozen=True)
class Challenge(Hosted):
    starts_at: datetime
    ends_at: datetime

    @property
    def joining_ends_at(self) -> datetime:
        """Halfway: with less time than that, finishing would be much easier than for the others."""
        return self.starts_at + (self.ends_at - self.starts_at) / 2


@dataclass(frozen=True)
class Score:
    """Whole per cents. It is all that a group ever learns, and no weight follows from it."""

    progress: int
    chance: int


@dataclass(frozen=True)
class Member:
    name: str
    goal: Goal
    joined_at: datetime
    start_kg: float
    # The time and message of the last weigh-in before joining. Only later ones earn anything.
    baseline: tuple[datetime, int]
    score: Score | None = None  # None until one of those


def start_kg_of(entries: Sequence[Entry], baseline: tuple[datetime, int]) -> float | None:
    """The trend as it stood on joining. It changes only if those weigh-ins are undone or edited."""
    before = [entry for entry in _since_window(entries, baseline) if (entry.at, entry.message_id) <= baseline]
    return trend_of(before).latest_kg if before else None


def safe_change_kg(start_kg: float, duration: timedelta) -> float:
    return start_kg * SAFE_PACE_PER_DAY * max(duration / DAY, 0)


def score_of(member: Member, entries: Sequence[Entry], deadline: datetime) -> Score | None:
    """It depends on the weigh-ins alone and not on the time, so it is worked out when they change."""
    counted = [entry for entry in _since_window(entries, member.baseline) if entry.at <= deadline]
    if not counted or (counted[-1].at, counted[-1].message_id) <= member.baseline:
        return None
    judge = _holding if member.goal.aim == "hold" else _moving
    progress, chance = judge(member, counted, trend_of(counted), deadline)
    return Score(int(100 * min(max(progress, 0), 1)), round(100 * chance))


def _moving(
    member: Member, entries: Sequence[Entry], trend: Trend, deadline: datetime
) -> tuple[float, float]:
    """The share of the way that the trend has come, but no more than the safe pace allowed."""
    goal, margin_kg = member.goal, FINISH_MARGIN * member.start_kg
    way_kg, left_kg = goal.left_kg(member.start_kg), goal.left_kg(trend.latest_kg)
    allowed_kg = safe_change_kg(member.start_kg, entries[-1].at - member.joined_at)
    near_kg = max(margin_kg, min(_lag_kg(member, entries) + margin_kg / 4, way_kg / 2))
    forecast = trend.forecast(day_of(deadline).toordinal())
    if goal.aim == "lose":
        chance = forecast.p_below(goal.kg + margin_kg)
    else:
        chance = 1 - forecast.p_below(goal.kg - margin_kg)
    if left_kg <= near_kg and allowed_kg >= way_kg - margin_kg:
        return 1, chance
    return min(way_kg - left_kg, allowed_kg) / way_kg, chance


def _lag_kg(member: Member, entries: Sequence[Entry]) -> float:
    """How far short the trend would be, had these weigh-ins gone straight to the goal.

    A trend trails a change, the more so with few weigh-ins. That must not favour those who hold.
    """
    times = [entry.at.timestamp() for entry in entries]
    straight_kg = np.interp(
        times, [member.joined_at.timestamp(), times[-1]], [member.start_kg, member.goal.kg]
    )
    ideal = [
        replace(entry, kg=kg) if entry.at > member.joined_at else entry
        for entry, kg in zip(entries, straight_kg.tolist(), strict=True)
    ]
    return member.goal.left_kg(trend_of(ideal).latest_kg)


def _holding(
    member: Member, entries: Sequence[Entry], trend: Trend, deadline: datetime
) -> tuple[float, float]:
    """The share of the days that the trend was seen to stay in the band. Credit fades over a second band."""
    joined, last = day_of(member.joined_at).toordinal(), day_of(deadline).toordinal()
    days = np.arange(trend.first_day, trend.last_day + 1)
    read_days = np.array([entry.day.toordinal() for entry in entries])
    is_seen = (days > joined) & (read_days[np.searchsorted(read_days, days)] - days < VOUCHED_DAYS)
    credit = np.clip(2 - np.abs(trend.weights_kg / member.goal.kg - 1) / HOLDING_BAND, 0, 1)
    held_days, needed_days = float(credit[is_seen].sum()), max(last - joined - SPARE_DAYS, 1)
    can_finish = held_days + last - max(trend.last_day, joined) >= needed_days
    return min(held_days / needed_days, credit.item(-1)), can_finish * member.goal.p_held(
        trend.forecast(last)
    )


def _since_window(entries: Sequence[Entry], baseline: tuple[datetime, int]) -> list[Entry]:
    opens_at = baseline[0] - START_WINDOW
    return [entry for entry in entries if entry.at >= opens_at]
