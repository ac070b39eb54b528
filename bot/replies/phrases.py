"""The sentences that several replies are made of."""

from markupsafe import Markup

from bot.language import Language, translatable
from bot.person import Person, WeightUnit
from bot.reading import Draft
from inference.body import ADULT_AGE, Sex
from inference.posterior import Peers
from inference.standing import Standing

_ONE = {
    ("male", True): translatable("Man"),
    ("female", True): translatable("Woman"),
    ("male", False): translatable("Boy"),
    ("female", False): translatable("Girl"),
}
# Translators: these follow "of", as in "8% of men".
_MANY = {
    ("male", True): translatable("men"),
    ("female", True): translatable("women"),
    ("male", False): translatable("boys"),
    ("female", False): translatable("girls"),
}


def lines(*parts: Markup | None) -> Markup:
    return Markup("\n").join(part for part in parts if part)


def paragraphs(*parts: Markup | None) -> Markup:
    return Markup("\n\n").join(part for part in parts if part)


def bold(text: str) -> Markup:
    return Markup("<b>{}</b>").format(text)


def italic(text: str) -> Markup:
    return Markup("<i>{}</i>").format(text)


def sex_name(lang: Language, sex: Sex, age: int | None) -> str:
    return lang.label(_ONE[sex, age is None or age >= ADULT_AGE])


def peers_name(lang: Language, sex: Sex, age: int) -> str:
    return lang.label(_MANY[sex, age >= ADULT_AGE])


def person_line(lang: Language, person: Person | Draft) -> str:
    """What was read, in the units it was typed in: "Man, 25, 168 cm, 58 kg"."""
    weight = person.weight_kg and lang.weight(person.weight_kg, person.units.weight)
    if isinstance(person, Draft) and person.weight_kg and person.weight_unit_assumed:
        weight = lang.label("weight {number}", number=lang.number(person.weight_kg, 2))
    parts = (
        person.sex and sex_name(lang, person.sex, person.age),
        person.age
        and (lang.number(person.age) if person.sex else lang.label("age {number}", number=person.age)),
        person.height_cm and lang.height(person.height_cm, person.units.height),
        weight,
    )
    return lang.listed(part for part in parts if part)


def share(lang: Language, percent: float) -> str:
    """A share from 0 to 100, in a sentence."""
    if percent < 1:
        return lang.label("under 1%")
    return lang.label("over 99%") if percent > 99 else lang.percent(percent)


def percentile_sentence(
    lang: Language, person: Person, standing: Standing, *, is_reader: bool = True
) -> Markup:
    """It says "you" only to an adult: a child's figures are mostly typed by a parent."""
    if standing.percentile < 1:
        message = translatable(
            "This weight is in the <b>lightest 1%</b> of {peers} of the same age and height."
        )
    elif standing.percentile > 99:
        message = translatable(
            "This weight is in the <b>heaviest 1%</b> of {peers} of the same age and height."
        )
    elif is_reader and person.is_adult:
        message = translatable(
            "You weigh more than about <b>{share}</b> of {peers} of your age and height (likely {interval})."
        )
    else:
        message = translatable(
            "About <b>{share}</b> of {peers} of the same age and height weigh less (likely {interval})."
        )
    return lang.say(
        message,
        share=lang.percent(standing.percentile),
        peers=peers_name(lang, person.sex, person.age),
        interval=lang.percent_range(standing.low, standing.high),
    )


def chance_sentence(lang: Language, standing: Standing) -> Markup:
    """The probability that says most: of being under the first quartile mark above the person."""
    if standing.percentile < 25:
        message, chance = (
            translatable("The chance of being in the lightest quarter is {chance}."),
            standing.p_below(25),
        )
    elif standing.percentile < 50:
        message, chance = (
            translatable("The chance of being in the lighter half is {chance}."),
            standing.p_below(50),
        )
    elif standing.percentile < 75:
        message = translatable("The chance of being under the 75th percentile is {chance}.")
        chance = standing.p_below(75)
    else:
        message = translatable("The chance of being in the heaviest quarter is {chance}.")
        chance = 1 - standing.p_below(75)
    return lang.say(message, chance=share(lang, 100 * chance))


def middle_half_sentence(lang: Language, peers: Peers, unit: WeightUnit) -> Markup:
    lighter_kg, heavier_kg = peers.weights_at([25, 75]).tolist()
    decimals = 1 if heavier_kg - lighter_kg < 5 else 0
    return lang.say(
        "The middle half weigh from {lighter} to {heavier}.",
        lighter=lang.weight(lighter_kg, unit, decimals),
        heavier=lang.weight(heavier_kg, unit, decimals),
    )
