"""Choosing a population, and comparing across them."""

from bot.handlers.asking import answer_pressed, pressed_reading
from bot.person import Person
from bot.populations.library import Population
from bot.populations.sources import credit
from bot.replies import phrases
from bot.replies.buttons import population_buttons
from bot.replies.comparison import comparison_replies
from bot.visit import Visit


def population(visit: Visit, name: str) -> None:
    if name:
        _confirm(visit, _choose(visit, name))
    else:
        _offer(visit, visit.asker.population(), visit.library.surveyed())


def offer_others(visit: Visit, argument: str) -> None:
    reading = pressed_reading(argument)
    person, current = reading.person, visit.library.resolve(reading.country or "")
    others = [other for other in visit.library.covering(person.sex, person.age) if other.code != current.code]
    _offer(visit, current, others, person)


def use(visit: Visit, argument: str) -> None:
    code, _, packed = argument.partition(":")
    chosen = _choose(visit, code)
    if packed:
        visit.toast(
            visit.lang.label("From now on I compare you with: {place}", place=chosen.name(visit.lang))
        )
        answer_pressed(visit, argument)
    else:
        _confirm(visit, chosen)


def compare(visit: Visit, argument: str) -> None:
    reading = pressed_reading(argument)
    visit.tell(comparison_replies(visit.asker, reading.person, reading.country or ""))


def _choose(visit: Visit, name: str) -> Population:
    chosen = visit.library.resolve(name)
    visit.prefer(population=chosen.code)
    return chosen


def _confirm(visit: Visit, chosen: Population) -> None:
    lang = visit.lang
    visit.reply(
        phrases.lines(
            lang.say("From now on I compare you with: {place}", place=phrases.bold(chosen.name(lang))),
            phrases.italic(credit(lang, chosen.source, chosen.people)),
        )
    )


def _offer(visit: Visit, current: Population, others: list[Population], person: Person | None = None) -> None:
    lang = visit.lang
    text = phrases.lines(
        lang.say("Compared with: {place}", place=phrases.bold(current.name(lang))),
        lang.say(
            "Pick a survey below, and I will keep your choice. For adults I also have estimates for "
            "almost every country: send its name or flag, like <code>/population Japan</code>."
        ),
    )
    visit.reply(text, buttons=population_buttons(lang, others, "use", person))
