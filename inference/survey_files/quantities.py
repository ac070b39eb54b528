"""Reading cells as numbers, in any of the ways that numbers and their units are written."""

import math
import re
import unicodedata
from typing import NamedTuple

import numpy as np

from inference.body import CM_PER_INCH, KG_PER_POUND, POUNDS_PER_STONE, Floats
from inference.survey_files.report import Role
from inference.survey_files.table import Column, Mask
from inference.survey_files.vocabulary import UNITS, is_missing, key_of

MISSING = math.nan
UNREADABLE = math.inf

# In centimetres, kilograms or years.
UNIT_SIZES = {
    "cm": 1.0,
    "m": 100.0,
    "mm": 0.1,
    "in": CM_PER_INCH,
    "ft": 12 * CM_PER_INCH,
    "kg": 1.0,
    "lb": KG_PER_POUND,
    "oz": KG_PER_POUND / 16,
    "g": 0.001,
    "st": POUNDS_PER_STONE * KG_PER_POUND,
    "years": 1.0,
    "months": 1 / 12,
    "days": 1 / 365.25,
}
_SMALLER_UNIT = {"ft": "in", "m": "cm", "st": "lb", "lb": "oz", "kg": "g", "years": "months"}
_LONGEST_CELL = 40

_NUMBER = r"\d+(?:[.,]\d+)*"
_AMOUNT = re.compile(rf"({_NUMBER})\s*([^\d]+?)\s*(?:({_NUMBER})\s*(\D*))?")
_FEET_DASH_INCHES = re.compile(r"([2-7])\s*[- ]\s*(\d|0\d|1[01])")
_FEET_POINT_INCHES = re.compile(r"([2-7])(?:[.,](\d|0\d|1[01]))?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<mark>[., '’])\d{3}(?:(?P=mark)\d{3})*(?:(?!(?P=mark))[.,]\d+)?")
_ONE_GROUP = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_RESTATED = re.compile(r"\s*\(\d[^()]*\)$")
_PRIMES = str.maketrans(dict.fromkeys("’‘′`", "'") | dict.fromkeys("”“″", '"') | {"−": "-"})


class Quantities(NamedTuple):
    values: Floats  # `MISSING`, `UNREADABLE`, or a number: converted where the cell named its unit
    bare: Mask  # numbers that have yet to be given a unit
    units: tuple[str, ...]  # those that cells named


def read_quantities(column: Column, role: Role, unit: str | None = None) -> Quantities:
    texts = column.texts
    if unit == "ft.in":
        texts = [_feet_point_inches(text) for text in texts]
    if _marks_thousands(texts, role, unit):
        texts = [re.sub("[.,]", "", text) if _ONE_GROUP.fullmatch(text) else text for text in texts]
    values = np.fromiter(map(_plain_number, texts), float, len(texts))
    bare = np.isfinite(values)
    units = {}
    for place in np.flatnonzero(~bare).tolist():
        values[place], named = _read_cell(texts[place], role)
        bare[place] = named is None and math.isfinite(values[place])
        if named:
            units[named] = True
    return Quantities(values[column.codes], bare[column.codes], tuple(units))


def could_be_feet_point_inches(column: Column) -> bool:
    """Whether 5.9 may stand for 5′9″. A value such as 5.75 shows that it does not."""
    fractions = [text for text in column.texts if 0 < _plain_number(text) % 1 < 1]
    return bool(fractions) and all(map(_FEET_POINT_INCHES.fullmatch, fractions))


def _feet_point_inches(text: str) -> str:
    found = _FEET_POINT_INCHES.fullmatch(text)
    return f"{found[1]}'{found[2] or 0}" if found else text


def _marks_thousands(texts: list[str], role: Role, unit: str | None) -> bool:
    """Whether 1.234 or 1,234 is over a thousand, which only the rest of its column can tell."""
    if role != "survey_weight" and unit not in ("mm", "g", "days"):
        return False
    mark = next((text[-4] for text in texts if _ONE_GROUP.fullmatch(text)), None)
    if mark is None:
        return False
    others = (text for text in texts if text[:1].isdigit() and not _ONE_GROUP.fullmatch(text))
    if decimal_mark := next(filter(None, map(_decimal_mark, others)), None):
        return decimal_mark != mark
    # Weights of 987 and 1.234 belong together; weights of 1 and 1.234, or of 4321 and 1.234, are decimals.
    return role != "survey_weight" or max((len(text) for text in texts if text.isdigit()), default=0) == 3


def _decimal_mark(text: str) -> str | None:
    marks = [letter for letter in text if letter in ".,"]
    if len(marks) > 1 and marks[0] == marks[-1]:
        return "," if marks[0] == "." else "."
    return marks[-1] if marks else None


def _plain_number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return UNREADABLE


def _number(text: str) -> float:
    value = _plain_number(text)
    if math.isinf(value) and (grouped := _GROUPED.fullmatch(text)):
        return _plain_number(text.replace(grouped["mark"], ""))
    return value


def _read_cell(text: str, role: Role) -> tuple[float, str | None]:
    """A cell that is more than a plain number, and the unit that it names."""
    if len(text) > _LONGEST_CELL:
        return UNREADABLE, None
    text = unicodedata.normalize("NFKC", text.translate(_PRIMES)).replace("''", '"')
    # Spreadsheets keep a number as text by writing '170 or ="170", and surveys cap ages as 80+.
    text = text.lstrip("'").removesuffix("+" if role == "age" else "")
    text = text[2:-1] if text.startswith('="') else text
    text = _RESTATED.sub("", text)  # medical records write 70 kg (154 lb 5 oz)
    if math.isfinite(value := _number(text)):
        return value, None
    if is_missing(text):
        return MISSING, None
    if role == "height" and (found := _FEET_DASH_INCHES.fullmatch(text)):
        return int(found[1]) * UNIT_SIZES["ft"] + int(found[2]) * UNIT_SIZES["in"], "ft"
    found = _AMOUNT.fullmatch(text)
    return _amount(found, role) if found and role in UNITS else (UNREADABLE, None)


def _amount(found: re.Match[str], role: Role) -> tuple[float, str | None]:
    """`170 cm`, or an amount in two units: `5'7"`, `1m70`, `11 st 4 lb`."""
    number, word, rest, rest_word = found.groups()
    unit = _unit_named(word, role)
    if unit is None:
        return UNREADABLE, None
    if unit in ("mm", "g") and _ONE_GROUP.fullmatch(number):
        number = re.sub("[.,]", "", number)
    value = _number(number) * UNIT_SIZES[unit]
    if rest is None:
        return value, unit
    smaller = _SMALLER_UNIT.get(unit)
    if smaller is None or (rest_word and _unit_named(rest_word, role) != smaller):
        return UNREADABLE, None
    if unit in ("m", "kg") and not rest_word:  # 1m7 is 1.7 m
        return _number(f"{number}.{rest}") * UNIT_SIZES[unit], unit
    return value + _number(rest) * UNIT_SIZES[smaller], unit


def _unit_named(word: str, role: Role) -> str | None:
    if role == "height" and word.strip(" -") in ("'", '"'):
        return "ft" if "'" in word else "in"
    return UNITS[role].get(key_of(word))
