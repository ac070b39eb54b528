"""The units, and whether a word is one: "m", "in" and "tuổi" each mean something else too."""

from bot.reading.results import RANGES, Field
from bot.reading.tokens import Cursor
from inference.body import CM_PER_INCH, KG_PER_POUND, POUNDS_PER_STONE

# Each unit's field, and its size in cm, kg or years.
UNITS: dict[str, tuple[Field, float]] = {
    "cm": ("height", 1),
    "mm": ("height", 0.1),
    "m": ("height", 100),
    "ft": ("height", 12 * CM_PER_INCH),
    "in": ("height", CM_PER_INCH),
    "kg": ("weight", 1),
    "hg": ("weight", 0.1),
    "g": ("weight", 0.001),
    "lb": ("weight", KG_PER_POUND),
    "oz": ("weight", KG_PER_POUND / 16),
    "st": ("weight", POUNDS_PER_STONE * KG_PER_POUND),
    "years_old": ("age", 1),
    "years": ("age", 1),
    "months": ("age", 1 / 12),
    "weeks": ("age", 7 / 365),
    "days": ("age", 1 / 365),
}
_UNIT_TAGS = frozenset(UNITS)
_DEEDS = ("unknown", "goal", "change", "almost", "with")
_SPANS = ("unknown", "other_unit", "years", "months", "weeks", "days")


def unit_after(cursor: Cursor, offset: int) -> str | None:
    """The unit of the number at `offset`."""
    word = cursor[offset + 1]
    if word.tags.isdisjoint(_UNIT_TAGS):
        return None
    before, number, after = cursor[offset - 1], cursor[offset], cursor[offset + 2]
    unit = max(word.tags & _UNIT_TAGS)
    if word.has("letter_m"):
        fits = _is_metres(cursor, offset)
    elif word.has("mark"):
        return "ft" if number.value < 9 and not before.has("mark", "ft", "separator", "number") else unit
    elif word.has("place"):  # "30 in Mexico", "scored 58 in 25 games", "I'll be 30 in 2 years"
        is_span = before.has(*_DEEDS) and after.has("number") and cursor[offset + 3].has(*_SPANS)
        is_place = after.country or after.has("unknown", "filler", "link", "my", "month")
        fits = word.glued or not (is_span or is_place)
    elif word.has("male"):  # "nam" for "năm", as in "tap gym 2 nam"
        fits = number.value < 12 and before.has("unknown", "during")
    elif word.has("suffix"):  # "70k" is kilos only among measurements
        before = cursor[offset - 2] if before.has("stop", "separator") else before
        fits = before.has("weight", "number", "cm", "m", "years", "years_old") and number.value < 200
    elif word.has("weight", "age"):
        fits = not _labels_the_next(cursor, offset)
    else:
        fits = word.glued or not word.has("tight")
    return unit if fits else None


def _labels_the_next(cursor: Cursor, offset: int) -> bool:
    """Words such as "tuổi", "cân" and "лет" are both units and labels: "nặng 60 tuổi 25"."""
    before, number, word, after, beyond = (cursor[offset + step] for step in range(-1, 4))
    limit = RANGES["age" if word.has("age") else "weight"][1]
    if after.text in (":", "="):
        return beyond.value <= limit
    if before.has("m") and number.glued and after.has("number"):  # "1m6 cân 50"
        return True
    next_has_unit = beyond.has("m", "cm", "kg", "years_old") and not beyond.has("weight", "age")
    if not after.has("number") or (next_has_unit and not beyond.tags & word.tags & _UNIT_TAGS):
        return False
    label = cursor[offset - 2] if before.has("link") else before
    if label.has("height", "weight", "age"):
        return not label.tags & word.tags & {"weight", "age"}
    return word.has("age") and before.has("number", "cm") and 2 <= after.value < number.value


def _is_metres(cursor: Cursor, offset: int) -> bool:
    """Whether the letter m after a number is the unit, rather than a sex after an age."""
    number, letter, after = cursor[offset], cursor[offset + 1], cursor[offset + 2]
    if letter.glued and (number.value > 120 or (number.value < 4 and after.glued and after.has("number"))):
        return True
    if cursor[offset - 1].has("ft", "st") and "." not in number.text:  # 6ft 2 M
        return False
    if number.value == 2 and "." not in number.text:
        toddler = after.value >= 70 and cursor[offset + 3].has("cm")
        return not toddler and (letter.glued or not after.has("edge"))
    return 0 < number.value < 2 or (number.value < 4 and "." in number.text)
