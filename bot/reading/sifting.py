"""Sorts a subject's quantities into each field's values and bare numbers, and drops the rest."""

from bot.reading.placing import PLAUSIBLE_BMI, Placing, agree, fill, height_of, is_plausible, measure
from bot.reading.quantities import Quantity
from bot.reading.results import RANGES, Draft, Field
from inference.body import BMI_RANGE, bmi

TALLEST_INFANT_CM = 125  # of a child whose age might be given in months


def relevant(quantities: list[Quantity], known: Draft) -> list[Quantity]:
    """The quantities that may be the subject's own, today."""
    stated = [each for each in quantities if each.status != "skipped"]
    heights = [each for each in stated if each.field == "height" or (not each.field and each.value > 1)]
    height_cm = max((height_of(each)[0] for each in heights if not each.doubts), default=known.height_cm or 0)
    has_weight = any(each.field == "weight" and each.value > 0 for each in stated)
    ages = [each.value for each in stated if each.field == "age" or (each.likely_age and not each.field)]
    # Beside a greater height, the "in" of "40 in 3 years" is no unit.
    ages += [each.value for each in heights if each.unit == "in" and height_of(each)[0] < 0.9 * height_cm]
    has_two_ages = height_cm > TALLEST_INFANT_CM and sum(age <= RANGES["age"][1] for age in ages) > 1
    return [
        each
        for each in stated
        if not (has_weight and each.field == "weight" and each.value < 0)  # a change: "80kg (-5kg)"
        and not (each.hedge and each.value - 1 in ages)  # "34, nearly 35"
        and not (each.unit == "years" and has_two_ages and height_cm > tallest_cm(each.value))  # "(2 years)"
        and not _is_a_count(each, height_cm, alone=len(stated) == 1)
    ]


def tallest_cm(age: float) -> float:
    """A height above nearly every child of that age."""
    return 95 + 6.5 * age


def _is_a_count(quantity: Quantity, height_cm: float, *, alone: bool) -> bool:
    """Whether a number is a length of time or a small count: "20 weeks", "vegan 6 years", "one more"."""
    if quantity.vouched:
        return False
    if quantity.unit in ("months", "weeks", "days"):
        return height_cm > TALLEST_INFANT_CM and not alone
    if quantity.unit == "years":
        return "age" in quantity.doubts and not quantity.hedge
    is_small = quantity.unit is None and quantity.has("spelled") and quantity.value < 10
    return is_small and (quantity.value == 1 or not (quantity.likely_age or quantity.after_sex or alone))


def values_by_field(quantities: list[Quantity]) -> dict[Field, list[Quantity]]:
    """Each field's values: the last that is marked as current, or else all that fit the body."""
    values: dict[Field, list[Quantity]] = {}
    for field in RANGES:
        if own := [each for each in quantities if each.field == field]:
            firm = [each for each in own if not (each.hedge and each.doubts)] or own
            values[field] = [each for each in firm if each.status == "current"][-1:] or firm
    for field, own in values.items():
        if len(own) > 1:
            others = {name: each[0] for name, each in values.items() if len(each) == 1}
            fitting = [each for each in own if is_plausible(fill(others | {field: each}, Draft()))]
            values[field] = fitting or own
    return values


def bare_numbers(quantities: list[Quantity], stated: Placing, places: int) -> list[Quantity]:
    """The numbers with no field, less corrections (which take effect), repeats and counts."""
    bare: list[Quantity] = []
    for number in quantities:
        if number.field is None:
            earlier = [each for each in (*bare, *stated.values()) if each.position < number.position]
            if number.status == "current" and (target := _corrected(number, earlier)):
                target.value, target.text = number.value, number.text
            else:
                bare.append(number)
    if len(bare) > places:
        # Beside an unknown word, a number counts something else, unless it might be a correction.
        firm = [*stated.values(), *(each for each in bare if not each.doubts)]
        bare = [each for each in bare if not each.doubts or (not each.hedge and nearest(each, firm, 1.08))]
    if len(bare) > places:
        bare = [each for each in bare if not _repeats(each, stated)]
    values = [each.value for each in bare]
    return bare[:places] if values == 2 * values[:places] else bare  # the body was pasted twice


def is_a_stray_height(placing: Placing, whole: Draft) -> bool:
    """A bare 65 with 60 kg makes a body that the limits allow, but it is far likelier a slip."""
    height = placing.get("height")
    if height is None or height.unit or whole.weight_kg is None or not 50 <= height.value < 100:
        return False
    return PLAUSIBLE_BMI[1] < bmi(height.value, whole.weight_kg) <= BMI_RANGE[1]


def _corrected(number: Quantity, earlier: list[Quantity]) -> Quantity | None:
    """The value that "sorry, 72" replaces. An age is only ever out by a year or two."""
    ages = [old for old in earlier if (old.field == "age" if old.field else old.likely_age or old.after_sex)]
    too_far = [age for age in ages if abs(age.value - number.value) > 2]
    return nearest(number, [old for old in earlier if old not in too_far], 1.33)


def nearest(number: Quantity, others: list[Quantity], ratio: float) -> Quantity | None:
    close = [other for other in others if other.value / ratio < number.value < other.value * ratio]
    return min(close, key=lambda other: abs(number.value / other.value - 1), default=None)


def _repeats(number: Quantity, stated: Placing) -> bool:
    said = fill(stated, Draft())
    is_same = any(number.value == each.value for each in stated.values())
    return is_same or any(agree(measure(number, field, said), said) for field in stated)
