"""Axes in a person's own units: the range of each, and round values to label it with."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial

import numpy as np
from babel.dates import format_skeleton

from bot.language import Language
from bot.person import HeightUnit, WeightUnit
from inference.body import CM_PER_INCH, KG_PER_POUND, POUNDS_PER_STONE, Amount

MOST_TICKS = 8
DECIMAL_STEPS = (
    0.2,
    0.5,
    1,
    2,
    5,
    10,
    20,
    25,
    *(digit * 10**power for power in range(1, 6) for digit in (5, 10, 20)),
)
INCH_STEPS = (1, 2, 3, 6, 12, 24, 48)
STONE_STEPS_LB = (1, 2, 7, *(POUNDS_PER_STONE * step for step in DECIMAL_STEPS if step >= 1))
# Past this ratio of heaviest to lightest, an even scale would squash the population into a sliver.
LOG_SCALE_RATIO = 7

Ticks = list[tuple[float, str]]


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    choices: Callable[[], Iterable[Ticks]] = list  # ways to label it, from dense to sparse
    is_log: bool = False

    def share(self, value: Amount) -> Amount:
        """How far along the axis a value lies, from 0 to 1."""
        if self.is_log:
            return np.log(value / self.low) / math.log(self.high / self.low)  # type: ignore[no-any-return]
        return (value - self.low) / (self.high - self.low)


def padded(low: float, high: float, share: float, least_span: float = 0) -> tuple[float, float]:
    """A range with `share` of its span added at each end."""
    extra = max(share * (high - low), (least_span - (high - low)) / 2)
    return low - extra, high + extra


def height_axis(lang: Language, unit: HeightUnit, low_cm: float, high_cm: float) -> Axis:
    size_cm = CM_PER_INCH if unit in ("ft", "in") else 1
    steps = INCH_STEPS if unit == "ft" else DECIMAL_STEPS
    label = partial(lang.height, unit=unit)
    return Axis(low_cm, high_cm, partial(_even_ticks, low_cm, high_cm, label, steps, size_cm))


def weight_axis(
    lang: Language, unit: WeightUnit, lightest_kg: float, heaviest_kg: float, *, may_be_log: bool = False
) -> Axis:
    """With some room beyond both weights."""

    def label(weight_kg: float) -> str:
        stone = round(weight_kg / KG_PER_POUND / POUNDS_PER_STONE, 6)
        if unit == "st" and stone.is_integer():
            return lang.label("{value} st", value=lang.number(stone))
        return lang.weight(weight_kg, unit, 1)

    size_kg = 1 if unit == "kg" else KG_PER_POUND
    if may_be_log and heaviest_kg > LOG_SCALE_RATIO * lightest_kg:
        low, high = map(math.exp, padded(math.log(lightest_kg), math.log(heaviest_kg), 0.06))
        size_kg *= POUNDS_PER_STONE if unit == "st" else 1
        return Axis(low, high, partial(_log_ticks, low, high, label, size_kg), is_log=True)
    low, high = padded(lightest_kg, heaviest_kg, 0.06, least_span=2)
    low = max(low, 0)
    steps = STONE_STEPS_LB if unit == "st" else DECIMAL_STEPS
    return Axis(low, high, partial(_even_ticks, low, high, label, steps, size_kg))


def number_axis(lang: Language, low: float, high: float, *, least_step: float = 0) -> Axis:
    steps = [step for step in DECIMAL_STEPS if step >= least_step]
    return Axis(low, high, partial(_even_ticks, low, high, partial(lang.number, decimals=1), steps, 1))


def day_axis(lang: Language, first: date, last: date) -> Axis:
    """Its values are `date.toordinal()`."""
    low, high = padded(first.toordinal(), last.toordinal(), 0.03, least_span=4)
    return Axis(low, high, partial(_day_ticks, lang, low, high))


def _multiples(low: float, high: float, steps: Iterable[float]) -> Iterator[list[float]]:
    for step in steps:
        counts = range(math.ceil(low / step), math.floor(high / step) + 1)
        if len(counts) <= MOST_TICKS:
            yield [count * step for count in counts]


def _even_ticks(
    low: float, high: float, label: Callable[[float], str], steps: Iterable[float], unit_size: float
) -> Iterator[Ticks]:
    for values in _multiples(low / unit_size, high / unit_size, steps):
        yield [(value * unit_size, label(value * unit_size)) for value in values]


def _log_ticks(low: float, high: float, label: Callable[[float], str], unit_size: float) -> Iterator[Ticks]:
    for leading_digits in ((1, 2, 5), (1, 3), (1,)):
        values = (digit * 10**power * unit_size for power in range(4) for digit in leading_digits)
        yield [(value, label(value)) for value in values if low <= value <= high]


def _day_ticks(lang: Language, low: float, high: float) -> Iterator[Ticks]:
    def ticks(days: Iterable[date], skeleton: str) -> Ticks:
        return [(day.toordinal(), format_skeleton(skeleton, day, locale=lang.locale)) for day in days]

    for ordinals in _multiples(low - 1, high - 1, (1, 2, 7, 14, 28)):  # day 1 is a Monday
        yield ticks((date.fromordinal(int(ordinal) + 1) for ordinal in ordinals), "MMMd")
    # Months since year 0: the first to begin on the axis, and the last.
    first, last = (12 * day.year + day.month - 1 for day in map(date.fromordinal, (int(low), int(high))))
    for months in _multiples(first + 1, last, (1, 2, 3, 6, 12, 24, 60, 120, 600)):
        days = [date(int(month) // 12, int(month) % 12 + 1, 1) for month in months]
        yield ticks(days, "y" if all(day.month == 1 for day in days) else "yMMM")
