"""Gives quantities their values in cm, kg and years, and finds the fields of bare numbers."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import cast

from bot.person import HeightUnit, Units, WeightUnit
from bot.reading.quantities import UNITS, Quantity, dotted_feet
from bot.reading.results import RANGES, Draft, Field, within
from inference.body import bmi

Placing = dict[Field, Quantity]

# Wide enough for nearly everyone, narrow enough to tell pounds from kilos and a swap from a body.
PLAUSIBLE_BMI = (12, 70)
ADULT_INCHES = (55, 84)
_SHOWN_AS = {"mm": "cm", "g": "kg", "oz": "lb"}


def measure(quantity: Quantity, field: Field, known: Draft) -> Draft:
    """A draft that holds just this quantity, as this field. `known` lends a bare weight its unit."""
    value, unit = quantity.value, quantity.unit
    if field == "age":
        return Draft(age=math.floor(value * UNITS[unit or "years"][1] + 1e-9))
    if field == "height":
        if unit is None and 3 <= value < 8:
            value, unit = dotted_feet(quantity.text), "ft"
        unit = unit or ("m" if value < 3 else "cm")
        shown = cast(HeightUnit, _SHOWN_AS.get(unit, unit))
        return Draft(height_cm=value * UNITS[unit][1], units=Units(height=shown))
    unit = unit or _weight_unit(value, known)
    return Draft(
        weight_kg=value * UNITS[unit][1], units=Units(weight=cast(WeightUnit, _SHOWN_AS.get(unit, unit)))
    )


def _weight_unit(value: float, known: Draft) -> str:
    """The height's own system, unless only the other makes a plausible body."""
    own, other = ("lb", "kg") if known.units.height in ("ft", "in") else ("kg", "lb")
    fits = [_is_plausible_build(known.height_cm, value * UNITS[unit][1]) for unit in (own, other)]
    return other if fits == [False, True] else own


def _is_plausible_build(height_cm: float | None, weight_kg: float | None) -> bool:
    if height_cm is None or weight_kg is None:
        return True
    return height_cm > 1 and within(bmi(height_cm, weight_kg), PLAUSIBLE_BMI)


def is_plausible(draft: Draft) -> bool:
    values = (draft.height_cm, draft.weight_kg, draft.age)
    in_range = all(
        value is None or within(value, bounds) for value, bounds in zip(values, RANGES.values(), strict=True)
    )
    return in_range and _is_plausible_build(draft.height_cm, draft.weight_kg)


def fill(placing: Placing, known: Draft) -> Draft:
    for field in RANGES:
        if field in placing:
            known = measure(placing[field], field, known).over(known)
    return known


def place(bare: list[Quantity], fields: list[Field], stated: Placing, known: Draft) -> Placing:
    """Put bare numbers into open fields: the first order that makes a plausible body, if any does."""
    orders = [stated | order for order in _orders(bare, fields)]
    if len(orders) == 1:
        return orders[0]
    return next((order for order in orders if is_plausible(fill(order, known))), orders[0])


def _orders(bare: list[Quantity], fields: list[Field]) -> Iterator[Placing]:
    age = next((number for number in bare if number.likely_age and _could_be_age(number)), None)
    orders: list[Placing] = []
    if age and "age" in fields:
        others = [number for number in bare if number is not age]
        rest = combinations([field for field in fields if field != "age"], len(others))
        orders += [dict(zip(chosen, others, strict=True)) | {"age": age} for chosen in rest]
    orders += [dict(zip(chosen, bare, strict=True)) for chosen in combinations(fields, len(bare))]
    for order in orders:
        yield order
        if "height" in order and "weight" in order:
            yield swapped(order)


def _could_be_age(number: Quantity) -> bool:
    return 0 <= number.value <= RANGES["age"][1] and not (number.value < 8 and "." in number.text)


def swapped(placing: Placing) -> Placing:
    return placing | {"height": placing["weight"], "weight": placing["height"]}


def rival_systems(placing: Placing, known: Draft, *, english: bool) -> list[Draft]:
    """The readings of a bare height and its weight, where they differ by system: "66 170"."""
    if "height" not in placing or "weight" not in placing:
        return []
    pair: Placing = {"height": placing["height"], "weight": placing["weight"]}
    both_bare = all(quantity.field is None for quantity in pair.values())
    chosen, rivals = fill(pair, Draft()), []
    for order in (pair, swapped(pair)) if both_bare else (pair,):
        height = order["height"]
        imperial = english or order["weight"].unit in ("lb", "st")
        typed_first = not both_bare or height.position < order["weight"].position
        if imperial and typed_first and height.unit is None and within(height.value, ADULT_INCHES):
            inches = fill(order | {"height": replace(height, unit="in")}, Draft())
            toddler = known.age is not None and known.age < 4 and is_plausible(chosen)
            if is_plausible(inches) and not toddler and (order["weight"].unit or inches.units.weight == "lb"):
                rivals.append(inches)
    if both_bare and chosen.units == Units("cm", "lb"):
        rivals += filter(is_plausible, [fill(swapped(pair), Draft())][: pair["weight"].value < 215])
    return [chosen] * is_plausible(chosen) + rivals if rivals else []
