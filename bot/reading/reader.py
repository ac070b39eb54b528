"""Reads a whole message: a new body, the answer to an open question, or a lone weight."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime

from bot.language import primary_code
from bot.person import WeightUnit
from bot.reading.cues import apply_cues
from bot.reading.doubts import YOUNGEST_TEEN, note_doubts
from bot.reading.judging import Findings, Setting, conclude, judge, settle
from bot.reading.numerals import join_numerals
from bot.reading.people import Subject, find_subjects
from bot.reading.placing import PLAUSIBLE_BMI, fill, is_plausible
from bot.reading.quantities import Quantity, group
from bot.reading.relevance import is_about_a_body
from bot.reading.results import FIELDS, Draft, Question, Reading, Understood, Unrelated, Weight, within
from bot.reading.sifting import tallest_cm
from bot.reading.text import normalise
from bot.reading.tokens import Cursor, Token, tokenise, walk

# A comma that may stand between two fields rather than in a decimal: "175,70", "25,170", "m,30,70kg".
_LISTING_COMMA = re.compile(r"\d{3},\d\d|\d,\d{3}|[^\d\s],\S|\d,[^\d\s]")


@dataclass(frozen=True, slots=True)
class Message:
    tokens: list[Token]
    subjects: list[Subject]  # the writer first
    country: str | None
    strays: int  # how many words and numbers have nothing to do with a body


def read(text: str, lang: str, *, today: date | None = None, earlier: Question | None = None) -> Reading:
    """Read a message from a sender whose language tag is `lang`, as the answer to `earlier` if it is one."""
    setting = Setting(primary_code(lang), today or datetime.now(UTC).date())
    text = normalise(text)
    if earlier:
        message = _parse(text, setting.sender)
        if answer := _read_answer(message, setting, earlier) or _choose_by_word(message, earlier):
            return answer
    reading = _read_body(_parse(text, setting.sender), setting)
    if not isinstance(reading, Understood) and _LISTING_COMMA.search(text):
        listed = _read_body(_parse(text, setting.sender, commas_separate=True), setting)
        return max(reading, listed, key=_fields_read)
    return reading


def read_weight(text: str, lang: str, unit: WeightUnit) -> Weight | None:
    """The weight in a message that holds one and nothing else of substance. Bare numbers are in `unit`."""
    message = _parse(normalise(text), primary_code(lang))
    writer, *others = message.subjects
    if others or message.strays or writer.sexes or writer.births or len(writer.quantities) != 1:
        return None
    (weight,) = writer.quantities
    if weight.field not in (None, "weight") or weight.status == "skipped" or weight.rival:
        return None
    draft = fill({"weight": replace(weight, unit=weight.unit or unit)}, Draft())
    return (
        None
        if "weight" in weight.doubts | weight.unexplained
        else Weight(draft.weight_kg or 0, draft.units.weight)
    )


def _parse(text: str, sender: str, *, commas_separate: bool = False) -> Message:
    tokens = join_numerals(tokenise(text, sender, commas_separate=commas_separate))
    tokens = group(tokens, vietnamese=sender == "vi" or any(token.has("vietnamese") for token in tokens))
    apply_cues(tokens)
    note_doubts(tokens)
    strays = sum(_is_a_stray(token, cursor) for token, cursor in walk(tokens))
    return Message(tokens, find_subjects(tokens), _country(tokens), strays)


def _is_a_stray(token: Token, cursor: Cursor) -> bool:
    if isinstance(token, Quantity) and cursor[-1].has("at"):  # "see you at 5", "there in 5-10"
        return token.field is None or (token.unit == "ft" and cursor[-1].has("during"))
    return token.has("unknown", "aside", "thing")


def _country(tokens: list[Token]) -> str | None:
    """The country that a message names, if it names just one."""
    named = {token.country for token, cursor in walk(tokens) if token.country and _is_a_country(cursor)}
    return named.pop() if len(named) == 1 else None


def _is_a_country(cursor: Cursor) -> bool:
    if cursor[0].has("nationality"):  # not in "in Spanish" or "Mexican food"
        return not (cursor[-1].has("at") or cursor[1].has("unknown"))
    return cursor[0].has("country") or cursor[-1].has("place")


def _read_body(message: Message, setting: Setting) -> Reading:
    people = [subject for subject in message.subjects if not subject.is_thing]
    measured = [subject for subject in people if subject.is_measured] if len(people) > 1 else people
    subject = max(measured or people, key=lambda each: len(each.quantities))
    found = judge(subject, setting)
    if not is_about_a_body(subject, found, message.strays):
        return Unrelated()
    rivalled = {query.field for query in found.queries if query.doubt == "two_values"}
    are_two = len(measured) > 1 or {"height", "weight"} <= rivalled
    if are_two or _may_be_the_writers(found, subject, people[0]):
        return Question(Draft(country=message.country), FIELDS, "two_people")
    return conclude(found, Draft(country=message.country))


def _may_be_the_writers(found: Findings, subject: Subject, writer: Subject) -> bool:
    """In "I'm 35, my son is 7, 165cm" the height follows the son, but he cannot be that tall."""
    age, height_cm = found.draft.age, found.draft.height_cm
    if subject is writer or not writer.quantities or age is None or height_cm is None:
        return False
    has_pronoun = any(word.has("pronoun") for word in subject.sexes)
    return not has_pronoun and (age >= YOUNGEST_TEEN or height_cm > tallest_cm(age))


def _read_answer(message: Message, setting: Setting, earlier: Question) -> Reading | None:
    """The reading of an answer to an open question, or None if the message is no such answer."""
    subjects = [each for each in message.subjects if each.quantities or each.sexes or each.births]
    if len(subjects) != 1 or subjects[0].is_thing:
        return None
    offered = {choice.units.weight for choice in earlier.choices if earlier.fields[0] == "weight"}
    known = replace(earlier.draft, country=message.country or earlier.draft.country)
    setting = Setting(setting.sender, setting.today, known, earlier.fields, min(offered, default=None))
    found = judge(subjects[0], setting)
    if _is_chatter(found, subjects[0], message, earlier) or _starts_afresh(found, subjects[0], earlier):
        return None
    return conclude(found, known)


def _choose_by_word(message: Message, earlier: Question) -> Reading | None:
    """A short reply may name one of a question's choices: "inches", "compare me with the girls"."""
    tags = {tag for word in message.tokens if not word.has("address") for tag in word.tags}
    if message.strays > ("adjective" in tags) or tags & {"quantity", "not", "unsure", "kin", "pronoun"}:
        return None
    if earlier.fields[0] == "sex":
        chosen = [each for each in earlier.choices if tags & {each.sex, f"{each.sex}s"}]
    else:
        systems = earlier.choices if earlier.doubt == "two_systems" else ()
        chosen = [each for each in systems if tags & {each.units.height, each.units.weight}]
    return settle(chosen[0]) if len(chosen) == 1 and "other_sex" not in tags else None


def _is_chatter(found: Findings, subject: Subject, message: Message, earlier: Question) -> bool:
    if found.given == {"sex"}:
        if "sex" not in earlier.fields:
            return any(word.has("noun", "kin", "pronoun") for word in subject.sexes)
        if message.tokens[0].has("filler") and subject.sexes[0].has("address"):
            return not any(token.has("am") for token in message.tokens)  # "ok dude"
    if not message.strays or len(found.given) > 1:
        return not found.given
    has_odd_unit = message.strays == 1 and found.given == {"weight"} and bool(found.queries)
    is_explicit = any(quantity.field or quantity.vouched for quantity in found.placing.values())
    return not (has_odd_unit or is_explicit)


def _starts_afresh(found: Findings, subject: Subject, earlier: Question) -> bool:
    """Whether a message says too much that was already settled to be an answer or a correction."""
    settled = found.given.difference(earlier.fields)
    changed = {name for name in settled if found.draft.value(name) != earlier.draft.value(name)}
    if found.spare or len(found.given) == len(FIELDS) or len(changed) > 1:
        return True
    is_another = subject.noun is not None or ("sex" in changed and len(found.given) > 1)
    return bool(changed) and (is_another or {"height", "weight"} <= found.given)


def _fields_read(reading: Reading) -> int:
    """How much of a plausible body a reading holds."""
    if isinstance(reading, Question):
        return len(FIELDS) - len(reading.fields) if is_plausible(reading.draft) else 0
    return len(FIELDS) if isinstance(reading, Understood) and within(reading.person.bmi, PLAUSIBLE_BMI) else 0
