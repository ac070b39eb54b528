"""Notices words that we do not know, or that blur a number, where they touch a quantity."""

from bot.reading.quantities import Quantity
from bot.reading.results import RANGES, Field
from bot.reading.tokens import Cursor, Token, walk

LONGEST_UNIT = 6  # letters; longer units, such as "arrobas", are plural or in the word lists
YOUNGEST_TEEN = 13  # counts of other things are mostly smaller
FACTS = ("quantity", "male", "female")  # a number beside one of these is part of a list


def note_doubts(tokens: list[Token]) -> None:
    """Record, for each field that a quantity might fill, the word that would have to be queried."""
    for quantity, cursor in walk(tokens):
        if isinstance(quantity, Quantity):
            is_dated = cursor[1].has("at") and cursor[2].has("month") and not cursor[-1].has("verb")
            if is_dated or cursor[1].has("soon"):  # "35 in May" and "35 tomorrow" are still to come
                quantity.hedge = quantity.hedge or cursor.beyond(1, "at")
            governor = _governor(cursor, quantity)
            # An unknown word that opens the message is most likely a name or a greeting.
            governor = None if governor is tokens[0] else governor
            if governor or quantity.hedge or not cursor[1].has("stop", "separator", *FACTS):
                words = {field: _doubtful_word(cursor, quantity, field, governor) for field in RANGES}
                quantity.doubts = {field: word.text for field, word in words.items() if word}


def _governor(cursor: Cursor, quantity: Quantity) -> Token | None:
    """A word before a quantity that it may belong to: "locker 25", "curling 40 kg", "metabolic age 45"."""
    before = cursor.beyond(-1, "link", "of", "at")
    if quantity.vouched:
        qualified = cursor[-2].has("unknown") and cursor[-3].has("stop", "my")
        return cursor[-2] if qualified and not cursor[-1].has("verb", "am") else None
    if cursor[-1].has("during"):
        return cursor[-1] if quantity.unit is None else None
    return before if before.has("unknown") and (len(before.text) > 1 or quantity.glued) else None


def _doubtful_word(cursor: Cursor, quantity: Quantity, field: Field, governor: Token | None) -> Token | None:
    if blur := _blur(cursor, quantity, field):
        return blur
    if quantity.vouched and governor:
        return governor
    if quantity.unit is None:
        if cursor[1].has("unknown") and _may_be_its_unit(cursor, quantity, field):
            return cursor[1]
        return None if cursor.beyond(1, "stop", "separator").has(*FACTS) else governor
    if field == "weight":
        occasion = cursor.beyond(1, "at", "my", "link")  # "90kg at my wedding"
        return governor or (occasion if cursor[1].has("at") and occasion.has("unknown") else None)
    if quantity.unit == "years":
        return _duration_word(cursor, quantity, governor)
    # "I jump 120cm", "twnety five years old"
    return governor if cursor[-2].has("self") or (quantity.spelled and quantity.value < 10) else None


def _blur(cursor: Cursor, quantity: Quantity, field: Field) -> Token | None:
    """A word that makes a number a bound, a vague amount, or an age that is still to come."""
    after = cursor[1]
    if quantity.hedge and (quantity.hedge.has("bound", "to") or field == "age"):
        return quantity.hedge  # "almost 80 kg" is about 80, but "almost 30" is not 30
    joins = after.has("and") and cursor[2].has(*FACTS) and after.glued == cursor[2].glued  # not "40+ 178"
    return after if after.has("vague") and not joins else None


def _duration_word(cursor: Cursor, quantity: Quantity, governor: Token | None) -> Token | None:
    """What makes years a length of time rather than an age: "vegan 6 years", "10 years in the army"."""
    if governor and (quantity.value < YOUNGEST_TEEN or not cursor[1].has(*FACTS)):
        return governor
    word = cursor.beyond(1, "of", "at", "link")
    is_apart = not (quantity.vouched or cursor[-1].has("kin", "link", *FACTS))
    return word if word.has("unknown", "during") and is_apart else None


def _may_be_its_unit(cursor: Cursor, quantity: Quantity, field: Field) -> bool:
    """False for "f 22 nurse" and "height 168 honestly", where the word only starts a new thought."""
    word = cursor[1]
    in_place = quantity.vouched or cursor.beyond(-1, "stop", "separator").has(*FACTS)
    if word.glued or word.text.endswith(("s", "ов")) or not in_place:
        return True
    if field == "age":
        return quantity.value < YOUNGEST_TEEN
    is_prose = cursor[2].has("unknown", "filler") and not cursor[-1].has("stop")
    is_cm = field == "height" and quantity.value > 120
    return len(word.text) <= LONGEST_UNIT and not (is_prose or is_cm)
