"""What a draft amounts to."""

from bot.person import Person
from bot.reading.placing import fill
from bot.reading.results import Doubt, Draft, Field, Question, Refusal, Understood, within
from inference.body import BMI_RANGE, SEXES


def settle(draft: Draft) -> Understood | Question | Refusal:
    """A person, the next question, or the refusal of a value that no body has."""
    if draft.weight_unit_assumed:
        draft = fill({}, draft)
    if draft.height_cm is None or draft.weight_kg is None or draft.sex is None or draft.age is None:
        return ask(draft, draft.missing[0])
    if field := draft.impossible:
        return Refusal(field)
    person = Person(draft.height_cm, draft.weight_kg, draft.sex, draft.age, draft.units)
    return Understood(person, draft.country) if within(person.bmi, BMI_RANGE) else Refusal("bmi")


def ask(
    draft: Draft, field: Field, doubt: Doubt = "missing", options: tuple[Draft, ...] = (), quote: str = ""
) -> Question:
    """A question about `field`. Each option holds only what choosing it would add to the draft."""
    if field == "sex":
        options = tuple(Draft(sex=sex) for sex in SEXES)
    fields = (field, *(other for other in draft.missing if other != field))
    return Question(draft, fields, doubt, tuple(option.over(draft) for option in options), quote)
