"""The same person in every surveyed population that covers them, and around the world."""

from functools import partial

from bot.countries import country_name
from bot.person import Person
from bot.pictures.compare import compare_picture, world_picture
from bot.populations.sources import ESTIMATE_SUFFIX
from bot.replies import phrases
from bot.replies.answer import Answer
from bot.replies.asker import Asker
from bot.replies.buttons import MAX_POPULATION_BUTTONS
from bot.replies.reply import Reply
from inference.world.estimates import percentiles_around_the_world


def comparison_replies(asker: Asker, person: Person, current_code: str) -> list[Reply]:
    lang = asker.lang
    title = phrases.person_line(lang, asker.in_preferred_units(person))
    populations = asker.library.covering(person.sex, person.age)[:MAX_POPULATION_BUTTONS]
    rows = [(population.name(lang), Answer.of(person, population).standing) for population in populations]
    text = lang.say("The same person's percentile in each survey that covers them, with its 95% interval.")
    replies = [Reply(text, draw=partial(compare_picture, lang, rows, title=title))] if rows else []
    return [*replies, _world_reply(asker, person, title, current_code)] if person.is_adult else replies


def _world_reply(asker: Asker, person: Person, title: str, current_code: str) -> Reply:
    lang = asker.lang
    percentiles = percentiles_around_the_world(person.sex, person.age, person.height_cm, person.weight_kg)
    countries = [(country_name(code, lang), percentile) for code, percentile in percentiles.items()]
    home = current_code.removesuffix(ESTIMATE_SUFFIX)
    highlight = country_name(home, lang) if home in percentiles else None
    text = lang.say(
        "And in {number} countries, estimated from national statistics (NCD-RisC). "
        "An estimate can be several points away from the same country's survey.",
        number=len(countries),
    )
    return Reply(text, draw=partial(world_picture, lang, countries, title=title, highlight=highlight))
