"""Goals, and the limits that keep them safe."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from bot.language import translatable
from bot.person import WeightUnit
from bot.replies.health import WHO_HEALTHY_BMI
from inference.body import KG_PER_POUND, bmi
from inference.trend import Forecast

Aim = Literal["lose", "gain", "hold"]

LOWEST_GOAL_BMI = WHO_HEALTHY_BMI[0]
HIGHEST_GAIN_BMI = 30.0  # where the WHO's obesity begins
# These three are shares of body weight.
SAFE_PACE_PER_DAY = 0.01 / 7
SMALLEST_CHANGE = 0.005  # a nearer goal is one to hold, as the trend cannot tell them apart
HOLDING_BAND = 0.01

_TOO_HEAVY = translatable(
    "I can't take a goal to gain that ends over BMI 30. A doctor is the right guide for that."
)
_TOO_LIGHT = translatable(
    "I can't take a goal to lose or hold that ends under BMI 18.5, which is below the healthy range. "
    "If weight is on your mind a lot, a doctor is a good person to talk to."
)


@dataclass(frozen=True)
class Goal:
    aim: Aim
    kg: float
    unit: WeightUnit

    @classmethod
    def toward(cls, kg: float, unit: WeightUnit, *, from_kg: float) -> "Goal":
        if abs(kg - from_kg) <= SMALLEST_CHANGE * from_kg:
            return cls("hold", kg, unit)
        return cls("lose" if kg < from_kg else "gain", kg, unit)

    def seen_from(self, weight_kg: float) -> "Goal":
        """What the same weight amounts to as a goal now."""
        if self.aim == "hold" and abs(weight_kg / self.kg - 1) <= HOLDING_BAND:
            return self
        return Goal.toward(self.kg, self.unit, from_kg=weight_kg)

    def left_kg(self, weight_kg: float) -> float:
        """How far there is to go, to lose or to gain. Negative past the goal."""
        return weight_kg - self.kg if self.aim == "lose" else self.kg - weight_kg

    def is_passed(self, weight_kg: float) -> bool:
        return self.aim != "hold" and self.left_kg(weight_kg) <= 0

    def safe_days_from(self, weight_kg: float) -> float:
        """The fewest days in which it may be reached."""
        return 0 if self.aim == "hold" else self.left_kg(weight_kg) / (SAFE_PACE_PER_DAY * weight_kg)

    def p_held(self, forecast: Forecast) -> float:
        return forecast.p_below(self.kg * (1 + HOLDING_BAND)) - forecast.p_below(self.kg * (1 - HOLDING_BAND))

    def objection(self, height_cm: float) -> str | None:
        """Why it is not safe at this height, as a translatable message."""
        goal_bmi = round(bmi(height_cm, self.kg), 6)
        if self.aim == "gain":
            return _TOO_HEAVY if goal_bmi > HIGHEST_GAIN_BMI else None
        return _TOO_LIGHT if goal_bmi < LOWEST_GOAL_BMI else None


def on_scale_kg(weight_kg: float, unit: WeightUnit, rounding: Callable[[float], int] = round) -> float:
    """A weight that a scale could show: a whole number of tenths of its unit."""
    step_kg = 0.1 if unit == "kg" else KG_PER_POUND / 10
    return round(rounding(weight_kg / step_kg) * step_kg, 9)
