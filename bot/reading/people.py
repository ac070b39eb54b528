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
        ends_clause = token.has("stop") or (token.text == ":" and cursor[-1].has("unknown", "partner"))
        if token.has("birth", "year"):
            current.births.append(token)
        elif _is_an_owner(cursor, current):
            # "мама сына" may be the writer and her son, so both sexes stand and are asked about.
            current.sexes += [token] if cursor[-1].has("parent") else []
            continue
        elif _names_another(cursor, current):
            is_company = bool(writer.quantities or writer.sexes) and _follows(cursor, "with")
            current = _introduce(cursor, current, subjects)
        elif _names_the_writer(cursor) or (ends_clause and (is_company or current.in_passing)):
            current, is_company = writer, False
        elif token.has("unknown", "goal") and not (current.quantities or current.is_thing):
            current.in_passing = True
        if _gives_a_sex(cursor):
            if cursor.beyond(-1, "stop", "link", "am").has("correction") and not token.has("address"):
                current.sexes.clear()
            current.sexes.append(token)
    return subjects


def _is_an_owner(cursor: Cursor, current: Subject) -> bool:
    """The sister in "hijo de mi hermana" and "ребенок сестры". English needs "of": "my kid sister"."""
    follows = cursor[0].has("kin") and cursor.beyond(-1, "link", "my", "of") is current.noun
    return follows and (cursor[0].language != "en" or cursor.beyond(-1, "link", "my").has("of"))


def _names_another(cursor: Cursor, current: Subject) -> bool:
    token = cursor[0]
    if token.has("pronoun"):
        return current.noun is None
    is_a_role = cursor[1].has("of", "aside") and not cursor[2].has("my")
    if token.has("parent", "child") and (is_a_role or _follows(cursor, "am", "self")):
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
    noun, last, before = cursor[0], cursor[-1], cursor.beyond(-1, "link", "my", "of")
    if (noun.has("pronoun") and len(subjects) > 1) or (current.noun and current.noun.text == noun.text):
        return current if current.noun else subjects[-1]
    is_adjective = noun.has("parent") and last is before  # "new mum"
    is_object = before.has("with", "self", "am", "at", "to") or (before.has("unknown") and not is_adjective)
    subject = Subject(noun, in_passing=is_object or last.has("says"))
    if isinstance(last, Quantity) and current.quantities and _describes_the_noun(last, cursor, current):
        subject.quantities.append(current.quantities.pop())
    elif _names_who_was_measured(cursor, current):
        return current
    subjects.append(subject)
    return subject


def _describes_the_noun(quantity: Quantity, cursor: Cursor, current: Subject) -> bool:
    """Whether a quantity belongs to the noun after it: "my 7 year old son", "a 20kg bag"."""
    is_load = cursor[0].has("thing") and not quantity.after_sex
    return is_load or _follows(cursor, "my", "with") or not current.is_measured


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
    if not (token := cursor[0]).has("male", "female", "other_sex"):
        return False
    if _follows(cursor, "not") or (cursor[1].has("unsure") and cursor[2].has("edge")):
        return False  # "not male", "con hombres no"
    if (token.has("years") and cursor[1].has("year")) or (token.has("partner") and _is_in_a_story(cursor)):
        return False  # "nam 2020" is a year
    if token.has("adjective", "kin", "pronoun", "other_sex"):
        return not (token.has("adjective") and _is_in_a_remark(cursor))
    is_unit = cursor.beyond(-1, "stop", "at").has("height") and 0 < cursor.beyond(1, "stop", "link").value < 3
    if token.has("letter") and (cursor[-1].has("other") or is_unit):
        return False  # "size M", "height in m"
    if token.has("address") and cursor.beyond(1, "stop").has("self", "am"):
        return cursor.beyond(-1, "link", "stop").has("quantity", "am", "for")  # not "man, I feel fat"
    return _describes_the_subject(cursor) and not _is_in_a_remark(cursor)


def _is_in_a_remark(cursor: Cursor) -> bool:
    """Whether a clause after the last number, with no "I am", says something else: "I work with men"."""
    before, start = cursor.until(-1, "stop", "quantity", "am", "sex")
    if not (before and start.has("stop") and cursor.until(1, "quantity")[1].has("edge")) or start.has("edge"):
        return False
    return any(word.has("unknown", "during") for word in (*before, cursor[1]))


def _is_in_a_story(cursor: Cursor) -> bool:
    """Whether a partner acts, as in "жена купила весы", rather than is measured: "my wife Anna is 39"."""
    is_named = cursor[0].has("kin") and cursor[2].has("link", "stop", "quantity", "verb")
    return cursor.beyond(1, "our").has("unknown") and not is_named


def _describes_the_subject(cursor: Cursor) -> bool:
    """A noun or a letter amid unknown words may be about anyone: "a girl called", "plan F"."""
    before, after = cursor.beyond(-1, "link", "of"), cursor.beyond(1, "link", "of")
    is_tied = before.has("quantity", "am", "self", "my", "for") or after.has("quantity", "our")
    if is_tied or not (before.has("unknown", "goal", "with") or after.has("unknown")):
        return True
    # "Retired gentleman, 71" and "I'm a retired gentleman" are safe.
    opener = cursor.beyond(-1, "unknown", "filler", "link")
    is_opening = cursor.position <= 1 or opener.has("am", "self", "edge")
    return is_opening or (cursor[1].has("stop") and cursor[2].has("quantity") and cursor[-1].has("unknown"))


def _note_age_position(number: Quantity, cursor: Cursor, subject: Subject) -> None:
    """In "25M", "F/31/…" and "my son is 7" the age comes before the other numbers."""
    before = cursor.beyond(-1, "stop", "separator", "link", "of", "our", "filler", "bound")
    number.after_sex = before.has("male", "female")
    if not subject.quantities:
        after = cursor.beyond(1, "stop", "separator")
        number.likely_age |= number.after_sex or before.has("kin", "pronoun") or after.has("male", "female")
    elif cursor[-1].has("letter") and number.glued:
        number.likely_age |= not cursor[-1].glued
    elif cursor[1].has("letter") and cursor[1].glued:
        number.likely_age |= not (cursor[2].glued and cursor[2].has("quantity"))
