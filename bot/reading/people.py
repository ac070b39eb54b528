"""Works out whom each quantity and each word for a sex is about."""

from dataclasses import dataclass, field

from bot.reading.quantities import Quantity
from bot.reading.tokens import Cursor, Token, walk


@dataclass(slots=True)
class Subject:
    """The writer, someone they mention, or a thing such as a dog or a suitcase."""

    noun: Token | None = None  # None for the writer
    sexes: list[Token] = field(default_factory=list)
    quantities: list[Quantity] = field(default_factory=list)
    births: list[Token] = field(default_factory=list)
    # The mention is in passing, if its clause ends with no number: "my wife cooks well, 180cm".
    in_passing: bool = False

    @property
    def is_thing(self) -> bool:
        return self.noun is not None and self.noun.has("thing")

    @property
    def is_measured(self) -> bool:
        """Whether it has a height or a weight, or bare numbers that could be them."""
        stated = [quantity for quantity in self.quantities if quantity.status != "skipped"]
        bare = [quantity.value for quantity in stated if quantity.field is None and not quantity.doubts]
        sized = any(quantity.field in ("height", "weight") for quantity in stated)
        return sized or max(bare, default=0) > (20 if len(bare) > 1 else 120)


def find_subjects(tokens: list[Token]) -> list[Subject]:
    """Everyone and everything in a message, the writer first. Facts go to the last one named."""
    writer = current = Subject()
    subjects = [writer]
    is_company = False  # the writer takes over again after the clause: "35F with a son of 5, 165cm"
    for token, cursor in walk(tokens):
        if isinstance(token, Quantity):
            _note_age_position(token, cursor, current)
            current.quantities.append(token)
            current.in_passing = False
            continue
        if token.has("birth", "year"):
            current.births.append(token)
        elif _names_another(cursor, current):
            is_company = bool(writer.quantities or writer.sexes) and _follows(cursor, "with")
            current = _introduce(cursor, current, subjects)
        elif _names_the_writer(cursor) or (token.has("stop") and (is_company or current.in_passing)):
            current, is_company = writer, False
        elif token.has("unknown", "goal") and not (current.quantities or current.is_thing):
            current.in_passing = True
        if _gives_a_sex(cursor):
            if cursor.beyond(-1, "stop", "link", "am").has("correction"):
                current.sexes.clear()
            current.sexes.append(token)
    return subjects


def _names_another(cursor: Cursor, current: Subject) -> bool:
    token = cursor[0]
    if token.has("pronoun"):
        return current.noun is None
    if token.has("parent", "child") and (_follows(cursor, "am", "self") or cursor[1].has("of", "aside")):
        return _follows(cursor, "my") or cursor[-1].has("with")  # "I'm a mum" and "mum of 3" are the writer
    if token.has("male", "female") and not token.has("kin", "letter"):
        owned = token.has("noun") and (_follows(cursor, "my", "with") or cursor[1].has("our"))
        return current.noun is None and (owned or cursor[1].has("says"))
    return token.has("kin", "thing")


def _names_the_writer(cursor: Cursor) -> bool:
    token = cursor[0]
    if token.has("our") and cursor[-1].has("kin", "thing", "male", "female"):
        return False  # "vợ tôi" and "anak saya" are "my wife" and "my child"
    return token.has("self", "am", "says") or (token.has("my") and cursor[1].has("height", "weight", "age"))


def _introduce(cursor: Cursor, current: Subject, subjects: list[Subject]) -> Subject:
    noun, before = cursor[0], cursor.beyond(-1, "link", "my", "of")
    if noun.has("pronoun") and len(subjects) > 1:
        return subjects[-1]
    after_a_verb = before.has("unknown") and not (
        noun.has("parent") and cursor[-1] is before
    )  # not "new mum"
    subject = Subject(noun, in_passing=after_a_verb or before.has("with", "self", "am", "at", "to"))
    last = current.quantities[-1] if current.quantities else None
    if last is cursor[-1] and last and (_follows(cursor, "my", "with") or not current.is_measured):
        subject.quantities.append(current.quantities.pop())  # "my 7 year old son"
    elif last is cursor[-1] and last and noun.has("thing") and not last.after_sex:
        subject.quantities.append(current.quantities.pop())  # "a 20kg bag"
    elif _names_who_was_measured(cursor, current):
        return current
    subjects.append(subject)
    return subject


def _names_who_was_measured(cursor: Cursor, current: Subject) -> bool:
    """A message may end by saying whose numbers they were: "163 58 39, for my wife"."""
    ends = cursor.beyond(1, "our", "stop").has("edge")
    named = cursor.beyond(-1, "link", "my", "for", "stop", "separator", "bracket").has("quantity")
    return ends and named and current.noun is None and not current.sexes and not cursor[0].has("thing")


def _follows(cursor: Cursor, *tags: str) -> bool:
    """Whether one of `tags` comes just before, but for "a" or an age: "my 7 year old boy"."""
    for offset in range(-1, -4, -1):
        token = cursor[offset]
        if token.has(*tags):
            return True
        if not (token.has("link", "my") or (isinstance(token, Quantity) and token.field == "age")):
            break
    return False


def _gives_a_sex(cursor: Cursor) -> bool:
    token = cursor[0]
    if not token.has("male", "female", "other_sex") or _follows(cursor, "not"):
        return False
    if token.has("years") and cursor[1].has("year"):
        return False  # "nam 2020"
    if token.has("address") and cursor.beyond(1, "stop").has("self", "am"):
        return cursor.beyond(-1, "link", "stop").has("quantity", "am", "for")  # not "man, I feel fat"
    # After a word, a letter may be a size, a grade or an initial.
    is_attribute = cursor[-1].has("other") or (cursor[-1].has("unknown") and not cursor[1].has("quantity"))
    return not (token.has("letter") and is_attribute)


def _note_age_position(number: Quantity, cursor: Cursor, subject: Subject) -> None:
    """In "25M", "F/31/…" and "my son is 7" the age comes before the other numbers."""
    before = cursor.beyond(-1, "stop", "separator", "link", "of", "our")
    number.after_sex = before.has("male", "female")
    if not subject.quantities:
        after = cursor.beyond(1, "stop", "separator")
        number.likely_age |= number.after_sex or before.has("kin", "pronoun") or after.has("male", "female")
    elif cursor[-1].has("letter") and number.glued:
        number.likely_age |= not cursor[-1].glued
    elif cursor[1].has("letter") and cursor[1].glued:
        number.likely_age |= not (cursor[2].glued and cursor[2].has("quantity"))
