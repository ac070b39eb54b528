"""Notices words that we do not know, or that blur a number, where they touch a quantity."""

from bot.reading.quantities import Quantity
from bot.reading.results import RANGES, Field
from bot.reading.tokens import Cursor, Token

LONGEST_UNIT = 6  # letters; longer units, such as "arrobas", are plural or in the word lists
YOUNGEST_TEEN = 13  # counts of other things are mostly smaller


def note_doubts(tokens: list[Token]) -> None:
    """Record, for each field that a quantity might fill, the word that would have to be queried."""
    cursor = Cursor(tokens)
    while cursor:
        if isinstance(quantity := cursor[0], Quantity):
            quantity.loose = not quantity.vouched and (
                cursor[-1].has("unknown", "during") or cursor[1].has("unknown", "of")
            )
            if quantity.loose or quantity.hedge or cursor[1].has("unknown", "vague"):
                words = {field: _doubtful_word(cursor, quantity, field) for field in RANGES}
                quantity.doubts = {field: word.text for field, word in words.items() if word}
        cursor.take()


def _doubtful_word(cursor: Cursor, quantity: Quantity, field: Field) -> Token | None:
    before, after = cursor[-1], cursor[1]
    if quantity.hedge and (quantity.hedge.has("bound") or field == "age"):
        return quantity.hedge  # "almost 80 kg" is about 80, but "almost 30" is not 30
    if before.has("unknown") and not quantity.vouched:
        if quantity.spelled or (quantity.field == "weight" and cursor[-2].has("self")):
            return before  # "twnety five", "I curl 40 kg"
    if quantity.unit:
        return None
    if after.has("vague") and not (after.has("and") and cursor[2].has("quantity")):
        return after
    if after.has("unknown") and _may_be_its_unit(cursor, quantity, field):
        return after
    stands_alone = not cursor.beyond(1, "stop", "separator").has("quantity", "male", "female")
    return before if before.has("unknown", "during") and stands_alone and not quantity.vouched else None


def _may_be_its_unit(cursor: Cursor, quantity: Quantity, field: Field) -> bool:
    """False for "f 22 nurse" and "height 168 honestly", where the word only starts a new thought."""
    word = cursor[1]
    in_place = quantity.vouched or cursor.beyond(-1, "stop", "separator").has("quantity", "male", "female")
    if word.glued or word.text.endswith(("s", "ов")) or not in_place:
        return True
    if field == "age":
        return quantity.value < YOUNGEST_TEEN
    is_prose = cursor[2].has("unknown", "filler") and not cursor[-1].has("stop")
    return (
        len(word.text) <= LONGEST_UNIT and not is_prose and not (field == "height" and quantity.value > 120)
    )
