"""Gives quantities their values in cm, kg and years, and finds the fields of bare numbers."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import cast

from bot.person import HeightUnit, Units, WeightUnit
from bot.reading.quantities import Quantity, dotted_feet
from bot.reading.results import RANGES, Draft, Field, within
from bot.reading.units import UNITS
from inference.body import bmi

Placing = dict[Field, Quantity]

# Wide enough for nearly everyone, narrow enough to tell pounds from kilos and a swap from a body.
PLAUSIBLE_BMI = (12, 70)
USUAL_LOWEST_BMI = 16
ADULT_INCHES = (55, 84)
TALLEST_USUAL_CM = 215
_SHOWN_AS = {"mm": "cm", "hg": "kg", "g": "kg", "oz": "lb"}


def fill(placing: Placing, known: Draft) -> Draft:
    """`known`, with the placed quantities written into it."""
    height_cm, weight_kg, age = known.height_cm, known.weight_kg, known.age
    height_unit: str = known.units.height
    weight_unit: str = known.units.weight
    assumed = known.weight_unit_assumed
    if height := placing.get("height"):
        height_cm, height_unit = height_of(height)
    weight = placing.get("weight")
    if weight or (assumed and height_cm and weight_kg):
        typed, unit = (weight.value, weight.unit) if weight else (weight_kg or 0, None)
        assumed = unit is None and height_cm is None
        weight_unit = unit or _weight_unit(typed, height_cm, height_unit)
        weight_kg = typed * UNITS[weight_unit][1]
    if years := placing.get("age"):
        age = math.floor(years.value * UNITS[years.unit or "years"][1] + 1e-9)
    units = Units(
        cast(HeightUnit, _SHOWN_AS.get(height_unit, height_unit)),
        cast(WeightUnit, _SHOWN_AS.get(weight_unit, weight_unit)),
    )
    return Draft(height_cm, weight_kg, known.sex, age, units, known.country, assumed)


def measure(quantity: Quantity, field: Field, known: Draft) -> Draft:
    """A draft that holds just this quantity, as this field. `known` lends a bare weight its unit."""
    return fill({field: quantity}, known).without("sex", *(other for other in RANGES if other != field))


def height_of(quantity: Quantity) -> tuple[float, str]:
    """In cm, with the unit that it was typed in."""
    value, unit = quantity.value, quantity.unit
    if unit is None and 3 <= value < 8:
        value, unit = dotted_feet(quantity.text, value), "ft"
    unit = unit or ("m" if value < 3 else "cm")
    return value * UNITS[unit][1], unit


def _weight_unit(value: float, height_cm: float | None, height_unit: str) -> str:
    """The height's own system, unless only the other makes a plausible body."""
    units = ("lb", "kg") if height_unit in ("ft", "in") else ("kg", "lb")
    return next((unit for unit in units if _is_plausible_build(height_cm, value * UNITS[unit][1])), units[0])


def _is_plausible_build(height_cm: float | None, weight_kg: float | None) -> bool:
    if height_cm is None or weight_kg is None:
        return True
    return height_cm > 1 and within(bmi(height_cm, weight_kg), PLAUSIBLE_BMI)


def is_plausible(draft: Draft) -> bool:
    return draft.impossible is None and _is_plausible_build(draft.height_cm, draft.weight_kg)


def agree(one: Draft, other: Draft) -> bool:
    """Whether a one-field draft repeats another's value, allowing for a rounded conversion."""
    if one.height_cm is not None and other.height_cm is not None:
        converted = (one.units.height in ("ft", "in")) != (other.units.height in ("ft", "in"))
        return abs(one.height_cm - other.height_cm) <= (2 if converted else 0.01)
    if one.weight_kg is not None and other.weight_kg is not None:
        return abs(one.weight_kg - other.weight_kg) <= (1 if one.units.weight != other.units.weight else 0.01)
    return one.age is not None and one.age == other.age


def place(bare: list[Quantity], fields: list[Field], stated: Placing, known: Draft) -> Placing:
    """Put bare numbers into open fields: the first order that makes a plausible body, if any does."""
    if not bare:
        return stated
    orders = (stated | order for order in _orders(bare, fields))
    placing = next((order for order in orders if is_plausible(fill(order, known))), None)
    placing = placing or stated | next(_orders(bare, fields))
    last = bare[-1]
    if last.after_sex and placing.get("weight") is last and "age" in fields and "age" not in placing:
        # "170 f 45": the order says weight and the place says age. Unless it is light, ask for both.
        draft = fill(placing, known)
        if _could_be_age(last) and draft.height_cm and draft.weight_kg:
            del placing["weight"]
            if bmi(draft.height_cm, draft.weight_kg) < USUAL_LOWEST_BMI:
                placing["age"] = last
    return placing


def _orders(bare: list[Quantity], fields: list[Field]) -> Iterator[Placing]:
    """The age first if it stands like one, then the usual order, then the number after the sex as the age.

    Each is followed by itself with height and weight swapped.
    """
    ages = [number for number in bare if "age" in fields and _could_be_age(number)]
    others: list[Field] = [field for field in fields if field != "age"]

    def in_turn(numbers: list[Quantity], names: list[Field]) -> list[Placing]:
        return [dict(zip(chosen, numbers, strict=True)) for chosen in combinations(names, len(numbers))]

    def with_age(age: Quantity) -> list[Placing]:
        return [order | {"age": age} for order in in_turn([each for each in bare if each is not age], others)]

    orders = [order for age in ages if age.likely_age for order in with_age(age)] + in_turn(bare, fields)
    orders += [order for age in ages if age.after_sex for order in with_age(age)]
    for order in orders:
        yield order
        if "height" in order and "weight" in order:
            yield _swapped(order)


def _could_be_age(number: Quantity) -> bool:
    return 0 <= number.value <= RANGES["age"][1] and not (number.value < 8 and "." in number.text)


def _swapped(placing: Placing) -> Placing:
    return placing | {"height": placing["weight"], "weight": placing["height"]}


def rival_systems(placing: Placing, known: Draft, *, english: bool) -> list[Draft]:
    """The heights and weights that bare numbers may be, if the system is in doubt: "66 170"."""
    height, weight = placing.get("height"), placing.get("weight")
    if height is None or height.unit:
        return []
    swappable = weight is not None and weight.field is None and height.field is None
    typed = _swapped(placing) if weight and swappable and weight.position < height.position else placing
    rivals = []
    if within(typed["height"].value, ADULT_INCHES):
        inches = fill(typed | {"height": replace(typed["height"], unit="in")}, known)
        in_pounds = inches.units.weight != "kg" and (english or not swappable)
        is_adult = inches.age is None or inches.age > 4
        rivals += [inches] if is_adult and (in_pounds or (english and not swappable)) else []
    elif weight and swappable and typed is placing and weight.value < TALLEST_USUAL_CM:
        # "110 180" is 110 cm and 180 lb by the rules, and far more likely the other way round.
        rivals += [fill(_swapped(placing), known)] if fill(placing, known).units.weight == "lb" else []
    rivals = list(filter(is_plausible, rivals))
    readings = filter(is_plausible, [fill(placing, known), *rivals]) if rivals else ()
    return [reading.without("age", "sex") for reading in readings]
