"""Works out whom each quantity and each word for a sex is about."""

from dataclasses import dataclass, field

from bot.reading.quantities import Quantity
from bot.reading.tokens import Cursor, Token


@dataclass
class Subject:
    """The writer, someone they mention, or a thing such as a dog or a suitcase."""

    noun: Token | None = None  # None for the writer
    sexes: list[Token] = field(default_factory=list)
    quantities: list[Quantity] = field(default_factory=list)
    births: list[Token] = field(default_factory=list)

    @property
    def is_thing(self) -> bool:
        return self.noun is not None and self.noun.has("thing")

    @property
    def is_measured(self) -> bool:
        """Whether it has a height or a weight, or bare numbers that could be them."""
        stated = [quantity for quantity in self.quantities if quantity.status != "skipped"]
        bare = [quantity for quantity in stated if quantity.field is None and not quantity.doubt]
        return (
            any(quantity.field in ("height", "weight") for quantity in stated)
            or len(bare) > 1
            or any(quantity.value > 120 for quantity in bare)
        )


def find_subjects(tokens: list[Token]) -> list[Subject]:
    """Everyone and everything in a message, the writer first. Facts go to the last one named."""
    writer = current = Subject()
    subjects = [writer]
    returns = False  # to the writer at the end of the clause: "35F with a son of 5, 165cm"
    cursor = Cursor(tokens)
    while cursor:
        token = cursor[0]
        if isinstance(token, Quantity):
            token.likely_age |= token.field is None and _stands_like_an_age(cursor, current)
            current.quantities.append(token)
        elif token.has("birth", "year"):
            current.births.append(token)
        elif _names_another(cursor, current):
            returns = bool(writer.quantities or writer.sexes) and _follows(cursor, "with")
            current = _introduce(cursor, current, subjects)
        elif _names_the_writer(cursor) or (returns and token.has("stop")):
            current, returns = writer, False
        if _gives_a_sex(cursor):
            if cursor[-1].has("correction") or (cursor[-1].has("stop") and cursor[-2].has("correction")):
                current.sexes.clear()
            current.sexes.append(token)
        cursor.take()
    return subjects


def _names_another(cursor: Cursor, current: Subject) -> bool:
    token = cursor[0]
    if token.has("pronoun"):
        return current.noun is None
    if token.has("parent") and (_follows(cursor, "self") or cursor[1].has("of")):
        return _follows(cursor, "my")  # "I'm a mum" and "mum of three" describe the writer
    if token.has("male", "female") and not token.has("kin", "letter"):
        return token.has("noun") and current.noun is None and (_follows(cursor, "my") or cursor[1].has("our"))
    return token.has("kin", "thing") and not (token.has("child") and _follows(cursor, "am"))


def _names_the_writer(cursor: Cursor) -> bool:
    token = cursor[0]
    if token.has("our") and cursor[-1].has("kin", "thing", "male", "female"):
        return False  # "vợ tôi" and "anak saya" are "my wife" and "my child"
    return token.has("self", "am", "says") or (token.has("my") and cursor[1].has("height", "weight", "age"))


def _introduce(cursor: Cursor, current: Subject, subjects: list[Subject]) -> Subject:
    if cursor[0].has("pronoun") and len(subjects) > 1:
        return subjects[-1]
    subject = Subject(cursor[0])
    if current.quantities and current.quantities[-1] is cursor[-1] and not current.is_measured:
        subject.quantities.append(current.quantities.pop())  # "my 7 year old son"
    elif current.quantities and current.quantities[-1] is cursor[-1] and _follows(cursor, "my", "with"):
        subject.quantities.append(current.quantities.pop())
    elif current.noun is None and not current.sexes and cursor[1].has("edge") and not subject.is_thing:
        if not _follows(cursor, "with", "unknown", "filler"):
            return current  # "163 58 39, my wife"
    subjects.append(subject)
    return subject


def _follows(cursor: Cursor, *tags: str) -> bool:
    """Whether one of `tags` comes just before, but for "a" or an age: "my 7 year old boy"."""
    for offset in range(-1, -4, -1):
        token = cursor[offset]
        if token.has(*tags) or ("self" in tags and token.has("am")):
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
    if token.has("letter"):
        # Amid words, a letter is an abbreviation, a size or an initial: "size m", "5 p.m.".
        if cursor[-1].has("other", "unknown") and not isinstance(cursor[1], Quantity):
            return False
        return not (
            cursor[-1].has("other")
            or (cursor[-1].text, cursor[1].text) == ("(", ")")
            and cursor[-2].has("height")
        )
    return True


def _stands_like_an_age(cursor: Cursor, subject: Subject) -> bool:
    """ "25M", "F/31/…" and "my son is 7" give the age before the other numbers."""
    before = cursor[-2] if cursor[-1].has("stop", "separator", "link", "of") else cursor[-1]
    after = cursor[2] if cursor[1].has("stop", "separator") else cursor[1]
    if not subject.quantities:
        return before.has("male", "female", "kin", "pronoun") or after.has("male", "female")
    return (cursor[0].glued and cursor[-1].has("letter") and not cursor[-1].glued) or (
        cursor[1].glued and cursor[1].has("letter") and not cursor[2].glued
    )
