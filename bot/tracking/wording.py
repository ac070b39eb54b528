"""What a person is told, in private, about their weigh-ins and their goal."""

import math
from datetime import date

import numpy as np
from markupsafe import Markup

from bot.language import Language, translatable
from bot.person import Person, WeightUnit
from bot.replies import health, phrases
from bot.replies.answer import Answer
from bot.replies.asker import Asker
from bot.tracking.goals import SAFE_PACE_PER_DAY, Aim, Goal
from inference.trend import Trend

HORIZON_DAYS = 365
HOLDING_DAYS = 28
# Before the weigh-ins span this long, the slope is more prior than data.
SETTLING_DAYS = 14
_LIKELY_ENOUGH_FOR_A_DATE = 0.05

_GOALS: dict[Aim, str] = {
    "lose": translatable("Goal: down to <b>{weight}</b>."),
    "gain": translatable("Goal: up to <b>{weight}</b>."),
    "hold": translatable("Goal: hold <b>{weight}</b>."),
}


def standing_lines(asker: Asker, person: Person) -> Markup:
    lang, population = asker.lang, asker.population_for(person.sex, person.age).population
    place = population.name(lang)
    if population.covers(person.sex, person.age):
        standing = phrases.lines(
            phrases.percentile_sentence(lang, person, Answer.of(person, population).standing),
            lang.say("Compared with: {place}", place=place),
        )
    else:
        standing = lang.say("“{place}” can't give your percentile. Choose another /population.", place=place)
    return phrases.lines(standing, health.doctor_sentence(lang, person))


def trend_lines(lang: Language, trend: Trend, unit: WeightUnit) -> Markup:
    low_kg, high_kg = (bound.item(-1) for bound in trend.band_kg)
    level = lang.say(
        "Trend: <b>{weight}</b> (likely {low} to {high}).",
        weight=lang.weight(trend.latest_kg, unit, 1),
        low=lang.weight(low_kg, unit, 1),
        high=lang.weight(high_kg, unit, 1),
    )
    return phrases.lines(level, _pace_sentence(lang, trend, unit))


def goal_sentence(lang: Language, goal: Goal) -> Markup:
    return lang.say(_GOALS[goal.aim], weight=lang.weight(goal.kg, goal.unit))


def goal_outlook(lang: Language, goal: Goal, trend: Trend, today: date) -> Markup:
    if goal.is_passed(trend.latest_kg):
        outlook = lang.say("Your trend has reached it. Well done! /goal sets the next one.")
    elif goal.aim == "hold":
        chance = goal.p_held(trend.forecast(today.toordinal() + HOLDING_DAYS))
        outlook = lang.say(
            "The chance of being within 1% of it in four weeks is {chance}.",
            chance=phrases.share(lang, 100 * chance),
        )
    else:
        outlook = _arrival_lines(lang, goal, trend, today)
    caveat = lang.say("This is a rough guess until I have two weeks of weigh-ins.")
    return phrases.lines(goal_sentence(lang, goal), outlook, None if _has_settled(trend) else caveat)


def _arrival_lines(lang: Language, goal: Goal, trend: Trend, today: date) -> Markup:
    safe_days = math.ceil(goal.safe_days_from(trend.latest_kg))
    arrivals = trend.days_to_reach(goal.kg, HORIZON_DAYS, np.random.default_rng(0))
    arrived = arrivals[np.isfinite(arrivals)]
    chance, likely_date = len(arrived) / len(arrivals), None
    if chance >= _LIKELY_ENOUGH_FOR_A_DATE:
        # No date is named that only an unsafe pace would meet.
        day = max(trend.last_day + round(float(np.median(arrived))), today.toordinal() + safe_days)
        likely_date = lang.say("If you do, the likely date is {date}.", date=lang.day(date.fromordinal(day)))
    return phrases.lines(
        lang.say(
            "On your trend, the chance of reaching it within a year is {chance}.",
            chance=phrases.share(lang, 100 * chance),
        ),
        likely_date,
        lang.say_count(
            "A safe pace is at most 1% of body weight a week, so allow at least {count} week.",
            "A safe pace is at most 1% of body weight a week, so allow at least {count} weeks.",
            math.ceil(safe_days / 7),
        ),
    )


def _pace_sentence(lang: Language, trend: Trend, unit: WeightUnit) -> Markup | None:
    if not _has_settled(trend):
        return None
    slope_kg = trend.slope_kg_per_week
    share_of_safe = abs(slope_kg) / (7 * SAFE_PACE_PER_DAY * trend.latest_kg)
    if share_of_safe < 0.1:
        return lang.say("It is about level.")
    change = lang.weight(abs(slope_kg), unit, 1)
    return phrases.lines(
        lang.say("It is rising by about {change} a week.", change=change)
        if slope_kg > 0
        else lang.say("It is falling by about {change} a week.", change=change),
        lang.say("That is over 1% of body weight a week. Slower is safer.") if share_of_safe > 1 else None,
    )


def _has_settled(trend: Trend) -> bool:
    return trend.last_day - trend.first_day >= SETTLING_DAYS
