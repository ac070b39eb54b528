"""Reads a whole message: a new body, the answer to an open question, or a lone weight."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime

from bot.person import WeightUnit
from bot.reading.cues import apply_cues
from bot.reading.judging import Findings, Setting, judge
from bot.reading.numerals import join_numerals
from bot.reading.people import Subject, find_subjects
from bot.reading.placing import fill, is_plausible, measure
from bot.reading.quantities import Quantity, group
from bot.reading.results import (
    FIELDS,
    Draft,
    Question,
    Reading,
    Understood,
    Unrelated,
    Weight,
    ask,
    settle,
)
from bot.reading.tokens import Cursor, Token, normalise, tokenise

LONGEST_TEXT = 4096  # Telegram's own limit
MOST_NUMBERS = 40  # more is a table or a log, not a person
# A comma that may stand between two fields rather than in a decimal: "175,70", "25,170", 5'8,70.
_LISTING_COMMA = re.compile(r"\d{3},\d\d|\d,\d{3}|'\d\d?,\d\d|[^\d\s],\d\d,\d\d|\d,\d\d,[^\d\s]")


@dataclass(frozen=True)
class Message:
    tokens: list[Token]
    subjects: list[Subject]
    country: str | None

    @property
    def strays(self) -> int:
        """How many words and numbers have nothing to do with a body."""
        return sum(token.has("unknown", "aside", "thing") for token in self.tokens)


def read(text: str, lang: str, *, today: date | None = None, earlier: Question | None = None) -> Reading:
    """Read a message from a sender whose language tag is `lang`, as the answer to `earlier` if given."""
    setting = Setting(_language(lang), today or datetime.now(UTC).date())
    text = normalise(text) if len(text) <= LONGEST_TEXT else ""
    if earlier and (answer := _read_answer(_parse(text, setting.sender), setting, earlier)):
        return answer
    reading = _read_body(_parse(text, setting.sender), setting)
    if not isinstance(reading, Understood) and _LISTING_COMMA.search(text):
        listed = _read_body(_parse(text, setting.sender, commas_separate=True), setting)
        if _fields_read(listed) > _fields_read(reading):
            return listed
    return reading


def read_weight(text: str, lang: str, unit: WeightUnit) -> Weight | None:
    """The weight in a message that holds one and nothing else of substance. Bare numbers are in `unit`."""
    message = _parse(normalise(text) if len(text) <= LONGEST_TEXT else "", _language(lang))
    writer, *others = message.subjects
    quantities = [each for each in writer.quantities if each.status != "skipped"] or writer.quantities
    if (
        others
        or writer.sexes
        or len(quantities) != 1
        or any(token.has("unknown") for token in message.tokens)
    ):
        return None
    (weight,) = quantities
    if weight.field not in (None, "weight") or weight.rival or weight.doubt:
        return None
    draft = measure(replace(weight, unit=weight.unit or unit), "weight", Draft())
    return Weight(draft.weight_kg or 0, draft.units.weight)


def _language(tag: str) -> str:
    return tag.lower().replace("_", "-").partition("-")[0]


def _parse(text: str, sender: str, *, commas_separate: bool = False) -> Message:
    tokens = join_numerals(tokenise(text, sender, commas_separate=commas_separate))
    if sum(token.has("number") for token in tokens) > MOST_NUMBERS:
        tokens = []
    tokens = group(tokens, vietnamese=sender == "vi" or any(token.has("vietnamese") for token in tokens))
    for position, token in enumerate(tokens):
        if isinstance(token, Quantity):
            token.position = position
    apply_cues(tokens)
    return Message(tokens, find_subjects(tokens), _country(tokens))


def _country(tokens: list[Token]) -> str | None:
    """The country that a message names, if it names just one."""
    cursor = Cursor(tokens)
    named = set()
    while cursor:
        placed = cursor[-1].has("at", "from") or (cursor[-1].text == "the" and cursor[-2].has("at", "from"))
        token = cursor.take()
        if token.country and (placed or token.has("country")):
            named.add(token.country)
    return named.pop() if len(named) == 1 else None


def _read_body(message: Message, setting: Setting) -> Reading:
    people = [subject for subject in message.subjects if not subject.is_thing]
    measured = [subject for subject in people if subject.is_measured]
    if len(measured) > 1:
        findings = [judge(subject, setting) for subject in measured[:4]]
        if not any(_is_about_a_body(found, message) for found in findings):
            return Unrelated()
        return Question(Draft(country=message.country), FIELDS, "two_people")
    subject = measured[0] if measured else max(people, key=lambda each: len(each.quantities))
    found = judge(subject, setting)
    if not _is_about_a_body(found, message):
        return Unrelated()
    if {"height", "weight"} <= {query.field for query in found.queries if query.doubt == "two_values"}:
        return Question(Draft(country=message.country), FIELDS, "two_people")
    return _conclude(found, Draft(country=message.country))


def _is_about_a_body(found: Findings, message: Message) -> bool:
    """Weigh the signs of a body against the words that are about something else."""
    sizes = [quantity for name, quantity in found.placing.items() if name != "age"]
    has_sex = found.draft.sex is not None or any(query.field == "sex" for query in found.queries)
    has_age = "age" in found.placing
    numbers = len(found.placing) + len(found.spare)
    if has_sex and numbers >= 3 and (len(sizes) == 2 or not message.strays):
        return not message.strays or any(each.field for each in sizes) or _fits(found)
    if any(each.vouched and each.field for each in sizes):
        return True
    if found.spare:
        first_two = replace(found, placing=dict(zip(("height", "weight"), found.spare, strict=False)))
        return bool(sizes and has_sex) or (
            len(found.spare) < 6 and _fits(first_two) and (has_sex or not message.strays)
        )
    if not _fits(found):
        return bool(found.queries and found.queries[0].doubt == "two_systems" and not message.strays)
    signs = (
        has_sex + has_age + sum(1 + bool(each.field) for each in sizes) + any(each.vouched for each in sizes)
    )
    if message.strays:
        return signs >= 4 or (signs == 3 and has_sex and any(each.field for each in sizes))
    return signs >= 2 or (found.draft.height_cm or 0) >= 140


def _fits(found: Findings) -> bool:
    return is_plausible(fill(found.placing, Draft()))


def _read_answer(message: Message, setting: Setting, earlier: Question) -> Reading | None:
    """The reading of an answer to an open question, or None if the message is no such answer."""
    subjects = [each for each in message.subjects if each.quantities or each.sexes or each.births]
    if len(subjects) != 1 or subjects[0].is_thing:
        return None
    found = judge(subjects[0], replace(setting, known=earlier.draft, open_fields=earlier.fields))
    given = {*found.placing, *(query.field for query in found.queries)}
    given |= set(FIELDS) - set(found.draft.missing)
    restated = given - set(earlier.fields)
    if not given or found.spare or len(restated) > 1 or len(given) == len(FIELDS):
        return None
    if restated and {"height", "weight"} <= given:
        return None
    if message.strays and not any(each.field or each.vouched for each in found.placing.values()):
        return None
    known = replace(earlier.draft, country=message.country or earlier.draft.country)
    return _conclude(found, known)


def _conclude(found: Findings, known: Draft) -> Reading:
    draft = found.draft.over(known)
    if not found.queries:
        return settle(draft)
    names = {"height": "height_cm", "weight": "weight_kg", "sex": "sex", "age": "age"}
    draft = replace(draft, **{names[query.field]: None for query in found.queries})
    first = found.queries[0]
    return ask(draft, first.field, first.doubt, first.options, first.quote)


def _fields_read(reading: Reading) -> int:
    if isinstance(reading, Question):
        return len(FIELDS) - len(reading.fields) if is_plausible(reading.draft) else 0
    return len(FIELDS) if isinstance(reading, Understood) else 0
