"""Where a person stands in a population, and the reply that tells them."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from bot.language import Language, translatable
from bot.outgoing import Keyboard, button
from bot.person import Person
from bot.populations.library import Population
from bot.populations.sources import ESTIMATED, credit, survey_name
from bot.replies import health, phrases
from bot.replies.asker import Asker, Choice
from bot.replies.buttons import pack
from bot.replies.reply import Reply
from inference.posterior import Peers, Posterior
from inference.standing import Standing

# Beyond these percentiles even the largest survey has a handful of people.
_USUAL_PERCENTILES = (0.1, 99.9)


@dataclass(frozen=True)
class Answer:
    person: Person
    population: Population
    posterior: Posterior
    peers: Peers
    standing: Standing

    @classmethod
    def of(cls, person: Person, population: Population) -> "Answer":
        posterior = population.posterior(person.sex)
        peers = posterior.at(person.age, person.height_cm)
        return cls(person, population, posterior, peers, peers.standing(person.weight_kg))

    @property
    def is_extrapolated(self) -> bool:
        lightest, heaviest = _USUAL_PERCENTILES
        return self.peers.is_unusual_height or not lightest < self.standing.percentile < heaviest


def answer_reply(asker: Asker, answer: Answer, choice: Choice) -> Reply:
    lang, person, population = asker.lang, answer.person, answer.population
    shown = asker.in_preferred_units(person)
    text = phrases.paragraphs(
        heading(lang, person, population),
        phrases.lines(
            phrases.percentile_sentence(lang, person, answer.standing),
            phrases.chance_sentence(lang, answer.standing),
            phrases.middle_half_sentence(lang, answer.peers, shown.units.weight),
            _height_sentence(lang, answer),
            _extrapolation_sentence(lang, answer),
        ),
        phrases.lines(health.bmi_sentence(lang, person), health.doctor_sentence(lang, person)),
        phrases.lines(
            phrases.italic(credit(lang, population.source, population.people)),
            _fallback_sentence(lang, choice),
        ),
    )
    return Reply(text, _buttons(lang, answer), lambda: draw_answer(lang, answer, shown))


def heading(lang: Language, person: Person, population: Population) -> Markup:
    return phrases.lines(
        phrases.bold(phrases.person_line(lang, person)),
        lang.say("Compared with: {place}", place=population.name(lang)),
    )


def draw_answer(
    lang: Language, answer: Answer, shown: Person, guesses: Sequence[tuple[str, float]] = ()
) -> bytes:
    """`shown` is the person in the units to draw."""
    # matplotlib is slow to import, and the terminal seldom draws.
    from bot.pictures.reply import reply_picture

    title, subtitle = phrases.person_line(lang, shown), picture_subtitle(lang, answer.population)
    return reply_picture(
        lang,
        shown,
        answer.posterior,
        answer.peers,
        answer.standing,
        title=title,
        subtitle=subtitle,
        guesses=guesses,
    )


def picture_subtitle(lang: Language, population: Population) -> str:
    return f"{population.name(lang)} · {survey_name(lang, population.source)}"


def shareable_sentence(lang: Language, answer: Answer) -> Markup:
    """The percentile alone. With a height and an age beside it, it would give the weight away."""
    return lang.say(
        "My weight percentile among people of my height, sex and age: {share}. Compared with: {place}.",
        share=lang.percent(answer.standing.percentile),
        place=answer.population.name(lang),
    )


def _height_sentence(lang: Language, answer: Answer) -> Markup:
    if answer.population.source == ESTIMATED:
        message = translatable("By a rough estimate, {share} of {peers} of that age are shorter.")
    else:
        message = translatable("At that age, {share} of {peers} are shorter.")
    return lang.say(
        message,
        share=phrases.share(lang, answer.peers.height_percentile),
        peers=phrases.peers_name(lang, answer.person.sex, answer.person.age),
    )


def _extrapolation_sentence(lang: Language, answer: Answer) -> Markup | None:
    if not answer.is_extrapolated:
        return None
    return lang.say("These measurements lie outside what the data cover well, so take the figures as rough.")


def _fallback_sentence(lang: Language, choice: Choice) -> Markup | None:
    if choice.fallback == "unknown":
        return lang.say("Live elsewhere? It matters a lot: choose your country with /population.")
    if choice.fallback == "uncovered":
        return lang.say("I have no figures for this age in your language's country, so I used this survey.")
    return None


def _buttons(lang: Language, answer: Answer) -> Keyboard:
    code, person = answer.population.code, pack(answer.person)
    return [
        [
            button(lang.label("Another population"), "others", code, person),
            button(lang.label("Compare"), "compare", code, person),
        ],
        [
            button(lang.label("How it is worked out"), "why", code, person),
            button(lang.label("Share"), "share", code, person),
        ],
    ]
