"""The words for a message that gives no answer yet: a question back, a refusal or a hint."""

from dataclasses import replace

from markupsafe import Markup

from bot.language import Language, translatable
from bot.person import Person, WeightUnit
from bot.populations.library import Population
from bot.populations.sources import ESTIMATE_SUFFIX
from bot.reading import Doubt, Draft, Field, Question, Refusal, Understood, settle
from bot.reading.results import RANGES
from bot.replies import phrases
from bot.replies.asker import Asker
from bot.replies.buttons import MAX_POPULATION_BUTTONS, population_buttons
from bot.replies.reply import Reply

_ASK: dict[Field, str] = {
    "height": translatable("What is the height? For example 168 cm or 5′6″."),
    "weight": translatable("What is the weight now? For example 58 kg or 128 lb."),
    "sex": translatable("Should I compare with males or with females?"),
    "age": translatable("What is the age, in years?"),
}
_ASK_BOTH = translatable("What are the height and the weight, with their units?")
_LIMITS: dict[Field, str] = {
    "height": translatable("I take heights from {least} to {most} cm."),
    "weight": translatable("I take weights from {least} to {most} kg."),
    "age": translatable("I take ages from {least} to {most} years."),
}
_DOUBTS: dict[Doubt, str] = {
    "two_values": translatable("I see more than one possible value, and would rather not guess."),
    "spare_number": translatable("I can't tell what is what in “{quote}”."),
    "unknown_word": translatable("“{quote}” leaves me unsure of the exact value."),
    "letter_m": translatable("In Spanish, “m” can stand for mujer or for masculino."),
    "other_sex": translatable(
        "The surveys record only male and female, so the choice of reference is yours."
    ),
    "two_people": translatable("That looks like more than one person. Please send one at a time."),
    "two_systems": translatable("Those numbers could be metric or imperial."),
}
_ANY_POSSIBLE_BMI = 22


def question_text(asker: Asker, question: Question) -> Markup:
    lang, doubt, draft = asker.lang, _DOUBTS.get(question.doubt), question.draft
    known = phrases.person_line(lang, draft)
    # The choices are spelt out too, for the terminal, which has no buttons.
    choices = (
        []
        if question.fields[0] == "sex"
        else [choice_label(lang, question, each) for each in question.choices]
    )
    request = _ASK_BOTH if question.doubt == "two_systems" else _ASK[question.fields[0]]
    return phrases.paragraphs(
        phrases.lines(
            lang.say("So far: {known}", known=known) if known else None,
            _limits_sentence(lang, draft.impossible) if draft.impossible else None,
            lang.say(doubt, quote=question.quote) if doubt else None,
            lang.say("It could be: {choices}", choices=" / ".join(choices)) if choices else None,
            phrases.bold(lang.label(request)),
        ),
        _typical_range(asker, draft) if question.fields == ("weight",) and not doubt else None,
    )


def choice_label(lang: Language, question: Question, choice: Draft) -> str:
    """What choosing this would add to what is known."""
    known = question.draft
    if choice.sex and question.fields[0] == "sex":
        return phrases.sex_name(lang, choice.sex, known.age)
    added = Draft(
        choice.height_cm if choice.height_cm != known.height_cm else None,
        choice.weight_kg if choice.weight_kg != known.weight_kg else None,
        choice.sex if choice.sex != known.sex else None,
        choice.age if choice.age != known.age else None,
        choice.units,
    )
    return phrases.person_line(lang, added) or "?"


def refusal_text(lang: Language, refusal: Refusal) -> Markup:
    if refusal.field == "bmi":
        reason = lang.say("That height and that weight don't fit one body.")
    else:
        reason = _limits_sentence(lang, refusal.field)
    return phrases.lines(reason, lang.say("Please check the numbers and units, and send them again."))


def hint_text(lang: Language) -> Markup:
    return lang.say(
        "Send me a height, weight, sex and age, like <code>168 58 male 25</code>. /help shows more."
    )


def uncovered_reply(asker: Asker, person: Person, population: Population) -> Reply:
    """Declines, and offers the populations that do cover the person."""
    lang, place = asker.lang, population.name(asker.lang)
    if person.sex in population.sexes:
        youngest, oldest = population.posterior(person.sex).ages
        reason = lang.say(
            "“{place}” covers ages {youngest} to {oldest}, so I can't answer for {age} from it.",
            place=place,
            youngest=youngest,
            oldest=oldest,
            age=person.age,
        )
    else:
        peers = phrases.peers_name(lang, person.sex, person.age)
        reason = lang.say("“{place}” has no measurements of {peers}.", place=place, peers=peers)
    others = asker.library.covering(person.sex, person.age)
    estimate = asker.library.find(population.code + ESTIMATE_SUFFIX)
    if estimate and estimate.covers(person.sex, person.age):
        others.insert(0, estimate)
    names = ", ".join(f"{other.name(lang)} [{other.code}]" for other in others[:MAX_POPULATION_BUTTONS])
    offer = lang.say("These can answer: {names}.", names=names) if others else None
    return Reply(phrases.lines(reason, offer), population_buttons(lang, others, "in", person))


def _limits_sentence(lang: Language, field: Field) -> Markup:
    least, most = RANGES[field]
    return lang.say(_LIMITS[field], least=lang.number(least), most=lang.number(most))


def _typical_range(asker: Asker, draft: Draft) -> Markup | None:
    # Any possible weight lets the rest be checked as a whole person.
    reading = settle(replace(draft, weight_kg=_ANY_POSSIBLE_BMI * ((draft.height_cm or 0) / 100) ** 2))
    if not isinstance(reading, Understood):
        return None
    lang, person = asker.lang, reading.person
    population = asker.population_for(person.sex, person.age, draft.country).population
    if not population.covers(person.sex, person.age):
        return None
    unit: WeightUnit = "lb" if asker.in_preferred_units(person).units.height in ("ft", "in") else "kg"
    return phrases.lines(
        lang.say("Typical for this height, sex and age ({place}):", place=population.name(lang)),
        phrases.middle_half_sentence(
            lang, population.posterior(person.sex).at(person.age, person.height_cm), unit
        ),
    )
