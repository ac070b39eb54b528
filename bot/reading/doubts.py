"""Notices words that put a quantity in doubt: unknown ones, those that blur it, and cues left unused."""

from bot.reading.quantities import Quantity
from bot.reading.results import RANGES, Field
from bot.reading.tokens import Cursor, Token, walk

LONGEST_UNIT = 6  # letters; longer units, such as "arrobas", are plural or in the word lists
YOUNGEST_TEEN = 13  # counts of other things are mostly smaller
FACTS = ("quantity", "male", "female")  # a number beside one of these is part of a list
NOT_TODAY = ("goal", "ideal", "past", "was", "change", "other")
_CLAUSE_ENDS = ("stop", "and", "now", "spent", "aside", *FACTS)


def note_doubts(tokens: list[Token]) -> None:
    """Record, for each field that a quantity might fill, the word that would have to be queried."""
    name = tokens[0] if tokens and tokens[0].has("unknown") else None  # or a greeting: either is harmless
    for quantity, cursor in walk(tokens):
        if isinstance(quantity, Quantity):
            is_dated = cursor[1].has("at") and cursor[2].has("month") and not cursor[-1].has("verb")
            if is_dated or cursor[1].has("soon"):  # "35 in May" and "35 tomorrow" are still to come
                quantity.hedge = quantity.hedge or cursor.beyond(1, "at")
            governor = None if (word := _governor(cursor, quantity)) is tokens[0] else word
            if governor or quantity.hedge or not cursor[1].has("stop", "separator", *FACTS):
                words = {field: _doubtful_word(cursor, quantity, field, governor) for field in RANGES}
                quantity.doubts = {field: word.text for field, word in words.items() if word}
            is_in_a_list = cursor[1].has(*FACTS) or (cursor[-1].has("stop", *FACTS) and cursor[1].has("stop"))
            if quantity.status == "stated" and not is_in_a_list:
                quantity.unexplained = _unexplained(cursor, name)


def _unexplained(cursor: Cursor, name: Token | None) -> dict[Field, str]:
    """For each field, a word that the rules made nothing of, in a clause that ends with this quantity.

    No list holds every way to say that a value is not today's: "my ideal would probably be 55kg".
    """
    (before, start), (after, end) = (cursor.until(step, *_CLAUSE_ENDS) for step in (-1, 1))
    if end.has(*FACTS, "now") or start.has("now"):
        return {}
    # "60kg is what I want" and "90kg at my wedding", but not "60kg want to slim" or "90kg nurse"
    telling = NOT_TODAY if cursor[1].has("link") else ("unknown",) if cursor[1].has("at") else ()
    trailing = [word for word in after if word.has("occasion", "past", "was", *telling)]
    cues = [word for word in before if word.has(*NOT_TODAY)]
    unknown = [
        word for word in before if word.has("unknown", "unsure", "occasion", "not") and word is not name
    ]
    ages = [word for word in cues if not word.has("recent")]
    if unknown or cursor[-3].has("verb"):  # "widowed at age 25", "I weighed 60kg at 20"
        ages += [word for word in before[:2] if word.has("at") and not word.has("of")]
    suspects: dict[Field, list[Token]] = {"height": cues, "weight": cues + unknown + trailing, "age": ages}
    return {field: words[0].text for field, words in suspects.items() if words}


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
        return governor
    if quantity.unit == "years":
        return _duration_word(cursor, quantity, governor)
    # "I jump 120cm", "twnety five years old"
    return governor if cursor[-2].has("self") or (quantity.has("spelled") and quantity.value < 10) else None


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
