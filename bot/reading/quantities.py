"""Groups numbers with their units: 5'8", 1m68, 11 st 4, four and a half years."""

import dataclasses
import re
from dataclasses import dataclass
from typing import Literal

from bot.reading.numerals import is_year
from bot.reading.results import RANGES, Field
from bot.reading.tokens import NUMBER, Cursor, Token, walk
from bot.reading.units import UNITS, unit_after

# The smaller unit that may follow a larger one.
PARTS = {"m": "cm", "ft": "in", "st": "lb", "kg": "g", "lb": "oz", "years": "months", "years_old": "months"}
_PLAIN_UNITS = frozenset({"cm", "ft", "in", "kg", "lb", "st", "years", "typo"})
QUANTITY = frozenset({"quantity"})
_DATE_OR_CODE = re.compile(r"(0[1-9]|[12]\d|3[01])\.(0[1-9]|1[0-2])|0\d{3,}")  # 14.03, 0142


@dataclass(slots=True)
class Quantity(Token):
    """A number, with all that the message says about it. `value` is in `unit`."""

    unit: str | None = None
    field: Field | None = None
    status: Literal["stated", "current", "skipped"] = "stated"
    rival: "Quantity | None" = None  # the other end of a range
    position: int = 0  # among the tokens
    hedge: Token | None = None  # "over", "almost"
    vouched: bool = False  # a label, or "I am", says that it is someone's measurement
    likely_age: bool = False  # it stands where only an age does
    after_sex: bool = False
    doubts: dict[Field, str] = dataclasses.field(default_factory=dict)  # the word to query, by field
    unexplained: dict[Field, str] = dataclasses.field(default_factory=dict)  # the same, further off


def group(tokens: list[Token], *, vietnamese: bool) -> list[Token]:
    """The tokens, with each number and its units replaced by a `Quantity`, or by an aside."""
    _tidy_forms(tokens)
    cursor = Cursor(tokens)
    # A lone dash before a number is a minus sign; several are bullets or separators.
    dashes = [at.position for token, at in walk(tokens) if token.text == "-" and _is_minus(at)]
    short_metres = vietnamese and not any(map(_may_be_height, tokens))
    grouped: list[Token] = []
    while cursor:
        if dashes == [cursor.position]:
            cursor.take()
            cursor[0].value *= -1
        if cursor[0].has("number"):
            grouped.append(_range(cursor))
        elif _is_implied_metre(cursor, short_metres):
            grouped.append(_with_unit(cursor, Quantity("1", QUANTITY, value=1.0), "m"))
        else:
            grouped.append(cursor.take())
    return grouped


def _tidy_forms(tokens: list[Token]) -> None:
    """Join labels to their values in "height (m): 1.7" and "age? 61", and turn "kg 66" into "66 kg"."""
    for word, at in walk(tokens):
        if word.has("bracket") and at[-1].has(*RANGES) and at[1].has(*UNITS) and at[2].text == ")":
            tokens[at.position : at.position + 3] = [Token(at[1].text, at[1].tags & set(UNITS) | {"link"})]
        elif word.text == "?" and at[-1].has(*RANGES) and at[1].has("number") and not at[2].has("number"):
            if at[-2].has("stop") or (at[-2].has("number") and not at[-1].has("suffixed", *UNITS)):
                tokens[at.position] = Token(":", frozenset({"link"}))
        elif word.has("of") and _opens_a_fall(at):
            word.tags |= {"from"}
        elif word.tags <= _PLAIN_UNITS:
            gap = 1 + (at[1].text in (":", "="))
            others = set(RANGES).difference(UNITS[tag][0] for tag in word.tags - {"typo"})
            is_next_label = gap > 1 and at.beyond(-1, "number", "link").has(*others)  # "age: 43 kg: 81"
            is_free = is_next_label or at[-1].has("stop", "male", "female", "cm", "kg", "lb")
            if is_free and at[gap].has("number") and not (at[gap + 1].glued and at[gap + 1].has(*UNITS)):
                tokens[at.position : at.position + gap + 1] = [at[gap], word]


def _opens_a_fall(cursor: Cursor) -> bool:
    """Whether "de" is "from", as in "de 80kg a 71kg". A range would rise, and a verb might make it a goal."""
    joint = 2 + cursor[2].has("kg", "lb")
    falls = cursor[joint].has("to") and 0 < cursor[joint + 1].value < cursor[1].value
    return falls and cursor[-1].has("stop", "number", "male", "female", *UNITS)


def _is_minus(cursor: Cursor) -> bool:
    before, dash, number = cursor[-1], cursor[0], cursor[1]
    return number.glued and number.has("number") and (not dash.glued or before.has("link", "bracket"))


def _may_be_height(token: Token) -> bool:
    in_metres_or_cm = 1 <= token.value < 2.3 or 120 <= token.value < 230
    return token.has("cm", "ft") or (token.has("number") and in_metres_or_cm)


def _is_implied_metre(cursor: Cursor, short_metres: bool) -> bool:
    """Whether a height leaves out its 1: "m68", "metro setenta", "mét rưỡi"."""
    if not cursor[0].has("m"):
        return False
    if cursor[0].has("letter_m"):
        return short_metres and cursor[1].glued and cursor[1].has("number") and unit_after(cursor, 1) is None
    is_alone = cursor[-1].has("height") and not cursor[1].has("link")  # "рост метр"
    return is_alone or cursor.beyond(1, "and").has("number", "fraction")


def _range(cursor: Cursor) -> Token:
    """A quantity, and a second if it is offered as an alternative: "58-63", "70 or 72 kg"."""
    before, label = cursor[-1], cursor.beyond(-1, "link", "separator")
    first = _quantity(cursor)
    start, joint = cursor.position, cursor[0]
    joins = joint.has("or", "separator", "to") or (before.has("between") and joint.has("and"))
    if not (isinstance(first, Quantity) and joins and cursor[1].has("number")):
        return first
    cursor.take()
    second = _quantity(cursor)
    if isinstance(second, Quantity):
        continues = before.text == joint.text and not label.has(*RANGES)
        in_list = joint.has("separator") and (continues or cursor[0].text == joint.text)  # "160-60-55-f"
        differs = second.field and label.has(*RANGES) and not label.has(second.field)  # "age 60 - 62kg"
        if not (in_list or differs) and _are_alternatives(first, joint, second):
            source = second if second.unit else first
            first.unit, first.field, first.rival = source.unit, source.field, second
            return first
    elif first.unit is None and first.value < 10:
        return second  # "3-4 times"
    cursor.position = start
    return first


def _are_alternatives(first: Quantity, joint: Token, second: Quantity) -> bool:
    if joint.has("or") and second.unit is None:
        return True
    widest_ratio = 2 if joint.has("or", "and") else 1.1 if joint.text == "/" else 1.3
    smaller, larger = sorted((first.value, second.value))
    return first.unit in (None, second.unit) and larger < smaller * widest_ratio


def _quantity(cursor: Cursor) -> Token:
    """The number at the cursor, as a quantity or as whatever else it turns out to be."""
    unit = unit_after(cursor, 0)
    if unit is None and _take_aside(cursor):
        return Token("", frozenset({"aside"}))
    number = cursor.take()
    if is_year(number) and unit not in ("mm", "g"):
        cursor.accept("years")
        return Token(number.text, frozenset({"year"}), value=number.value)
    quantity = Quantity(number.text, number.tags - NUMBER | QUANTITY, number.glued, number.value)
    if fraction := _fraction(cursor):
        quantity.value += fraction
        unit = unit_after(cursor, -1)
    quantity = _with_unit(cursor, quantity, unit) if unit else _without_unit(cursor, quantity)
    if cursor[0].has("ago") and (quantity.field == "age" or (not quantity.unit and quantity.value <= 20)):
        return cursor.take()  # "2 years ago" says no more than "earlier"
    return quantity


def _take_aside(cursor: Cursor) -> bool:
    """Take a number that is plainly not a measurement, with its unit: "15%", "$30", "mum of 3", "'95"."""
    before, number, after = cursor[-1], cursor[0], cursor[1]
    is_marked = before.has("currency") or (before.text == "'" and not before.glued)
    has_unit = after.has("other_unit", "currency") or (after.glued and after.has("suffix", "ordinal"))
    if has_unit and not _ends_at_the_number(cursor):
        cursor.position += 2
    elif number.value < 12 and cursor.beyond(-1, "of").has("parent"):
        cursor.position += 1 + after.has("child")
    elif is_marked or _DATE_OR_CODE.fullmatch(number.text):
        cursor.position += 1
    else:
        return False
    return True


def _ends_at_the_number(cursor: Cursor) -> bool:
    """Whether a seeming unit opens what follows: "вес 77 размер 50", "age 30 kids 2", "25 người Việt"."""
    before, number, word = cursor.beyond(-1, "link"), cursor[0], cursor[1]
    is_labelled = before.has(*RANGES) and not (before.has(*UNITS) and number.value < 12)
    is_label = is_labelled or (word.has("other") and unit_after(cursor, 2) is None)
    if is_label and not word.glued and cursor[2].has("number"):
        word.tags |= {"other"}
        return True
    return word.has("place") and (is_labelled or bool(cursor[2].country))


def _with_unit(cursor: Cursor, quantity: Quantity, unit: str) -> Quantity:
    word = cursor.take()
    if unit == "ft" and quantity.value in (1, 2) and word.has("mark") and cursor[0].value >= 12:
        unit = "m"  # 1'68
    elif unit == "m" and quantity.value > 120:
        unit = "cm"
    elif unit == "cm" and 1 <= quantity.value < 2.72:
        unit = "m"
    elif unit == "ft":
        quantity.value = dotted_feet(quantity.text, quantity.value)
    if unit in PARTS and quantity.value.is_integer():
        quantity.value += _part(cursor, unit, quantity.value)
    quantity.value += _fraction(cursor)
    if unit in ("m", "ft") and cursor[0].has(unit) and (cursor[0].glued or not cursor[0].has("letter_m")):
        cursor.take()  # 5'8 ft
    quantity.unit, quantity.field = unit, UNITS[unit][0]
    return quantity


def _part(cursor: Cursor, unit: str, whole: float) -> float:
    """The smaller unit after a larger one, as a share of the larger."""
    start = cursor.position
    joint = cursor.accept("and", "stop", "separator") if cursor[1].has("number") else None
    number, named = cursor[0], unit_after(cursor, 0)
    small = "hg" if (unit, named) == ("kg", "hg") else PARTS[unit]
    per_whole = round(UNITS[unit][1] / UNITS[small][1])
    if number.has("number") and number.value < per_whole * (10 if unit == "m" and number.glued else 1):
        cursor.take()
        value = number.value + _fraction(cursor)
        is_named = cursor[0].has(small) and (named or cursor[-1] is not number)
        is_named = is_named and (small != "g" or value >= 100)  # "г" is also "years"
        is_slip = named == "ft" == unit and number.glued and not (cursor[1].glued and cursor[1].has("number"))
        is_short = small == "months" and not named and cursor[0].has("letter_m")
        if is_named or is_slip or is_short:  # 5'8", 5'8', 4y3m
            cursor.take()
            return value / per_whole
        if named is None and not cursor[0].has("other_unit") and _may_go_unnamed(unit, whole, number, joint):
            # After metres and kilos the digits are decimals: 1m7, 1m68, 65kg5.
            is_decimal = unit in ("m", "kg") and (whole != 2 or number.glued)
            return value / (10 ** len(number.text.partition(".")[0]) if is_decimal else per_whole)
    cursor.position = start
    return 0


def _may_go_unnamed(unit: str, whole: float, part: Token, joint: Token | None) -> bool:
    if joint and joint.has("stop", "separator") and not (joint.glued and part.glued):
        return False
    if unit == "m":
        return whole == 1 or (part.glued and not joint) or part.text.startswith("0") or part.has("spelled")
    if unit == "kg":
        return not joint and (part.value > RANGES["height"][1] or (part.glued and len(part.text) == 1))
    return unit in ("ft", "st")


def _without_unit(cursor: Cursor, quantity: Quantity) -> Quantity:
    """A bare number, unless with the next it makes a height: "5 8", "5-8", "1 75", "1 e 75"."""
    offset = int(cursor[0].text == "-" or (quantity.value == 1 and cursor[0].has("and", "stop")))
    part = cursor[offset]
    if not (part.has("number") and quantity.text.isdecimal()):
        return quantity
    unit = unit_after(cursor, offset)
    if 4 <= quantity.value <= 7 and part.value < 12 and unit in (None, "in"):
        quantity.unit, per_whole = "ft", 12
    elif quantity.value == 1 and 40 <= part.value < 100 and unit in (None, "cm"):
        quantity.unit, per_whole = "m", 100
    else:
        return quantity
    cursor.position += offset + 1
    quantity.value += (part.value + _fraction(cursor)) / per_whole
    cursor.position += bool(unit)
    quantity.field = "height"
    return quantity


def _fraction(cursor: Cursor) -> float:
    offset = int(cursor[0].has("and"))
    if not cursor[offset].has("fraction"):
        return 0
    cursor.position += offset
    return cursor.take().value


def dotted_feet(text: str, value: float) -> float:
    """People write 5.6 for 5 ft 6 in, and 5.10 for 5 ft 10 in. Only 5.75 is a true decimal."""
    match = re.fullmatch(r"(\d+)\.(0?\d|1[01])", text)
    return int(match[1]) + int(match[2]) / 12 if match and value > 0 else value
