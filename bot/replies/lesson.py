"""`/explain`: the classic analysis as a short lesson, or how a country's estimate is made."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from markupsafe import Markup

from bot.language import Language
from bot.person import Person
from bot.pictures.lesson import line_picture, percentile_picture, weights_picture
from bot.replies import health, phrases
from bot.replies.answer import Answer, heading, picture_subtitle
from bot.replies.asker import Asker, Choice
from bot.replies.reply import Reply
from inference.classic import ClassicDraws, ClassicGroup
from inference.standing import Standing


@dataclass(frozen=True)
class ClassicAnswer:
    group: ClassicGroup
    draws: ClassicDraws
    standing: Standing


def classic_answer(answer: Answer) -> ClassicAnswer | None:
    """None where there are no survey rows behind the population."""
    person = answer.person
    if not (group := answer.population.classic_group(person.sex, person.age)):
        return None
    draws = answer.population.classic_draws(group)
    return ClassicAnswer(group, draws, draws.standing(person.height_cm, person.weight_kg))


def tell_lesson(asker: Asker, answer: Answer, _: Choice) -> Sequence[Reply]:
    lang, classic = asker.lang, classic_answer(answer)
    opening = heading(lang, answer.person, answer.population)
    if classic is None:
        return [Reply(phrases.paragraphs(opening, _how_estimates_are_made(lang), _main_answer(lang, answer)))]
    shown, subtitle = asker.in_preferred_units(answer.person), picture_subtitle(lang, answer.population)
    return [
        Reply(
            phrases.paragraphs(opening, _the_group(lang, classic.group, shown)),
            draw=partial(weights_picture, lang, shown, classic.group, subtitle=subtitle),
        ),
        Reply(
            _the_line(lang, classic.group),
            draw=partial(line_picture, lang, shown, classic.group, classic.draws, subtitle=subtitle),
        ),
        Reply(
            _the_percentile(lang, classic.standing),
            draw=partial(percentile_picture, lang, classic.standing, subtitle=subtitle),
        ),
        Reply(phrases.paragraphs(_why_they_differ(lang), _main_answer(lang, answer))),
    ]


def _the_group(lang: Language, group: ClassicGroup, person: Person) -> Markup:
    return lang.say(
        "<b>1. The group</b>\n"
        "The survey has measurements of {peers} aged {youngest} to {oldest}: {people} in all. "
        "Their mean weight is {mean} and their median is {median}. "
        "But taller people weigh more, so a fair comparison has to allow for height.",
        peers=phrases.peers_name(lang, person.sex, person.age),
        youngest=group.ages[0],
        oldest=group.ages[1],
        people=lang.number(group.n),
        mean=lang.weight(group.mean_kg, person.units.weight, 1),
        median=lang.weight(group.median_kg, person.units.weight, 1),
    )


def _the_line(lang: Language, group: ClassicGroup) -> Markup:
    return lang.say(
        "<b>2. The line</b>\n"
        "The least-squares line is also the maximum-likelihood line:\n"
        "weight in kg = {intercept} + {slope} × height in cm, give or take {sigma} kg.\n\n"
        "Another survey would give a slightly different line, so we keep many.\n"
        "The <b>prior</b> is what we assume before seeing anyone: here, that almost any line is possible.\n"
        "The <b>likelihood</b> is how well a line explains the people surveyed.\n"
        "The <b>posterior</b> combines the two: the lines that are still believable. "
        "The thin solid lines are draws from it.",
        intercept=lang.number(group.intercept, 2),
        slope=lang.number(group.slope, 4),
        sigma=lang.number(group.sigma, 2),
    )


def _the_percentile(lang: Language, standing: Standing) -> Markup:
    return lang.say(
        "<b>3. The percentile</b>\n"
        "Each of {draws} posterior draws puts this weight at a slightly different percentile. "
        "Their middle is <b>{share}</b>, and 95% of them lie in {interval}.\n"
        "Chance of being under the 25th percentile: {under_25}\n"
        "Under the 50th: {under_50}\n"
        "Under the 75th: {under_75}",
        draws=lang.number(len(standing.draws)),
        share=lang.percent(standing.percentile, 1),
        interval=lang.percent_range(standing.low, standing.high, 1),
        under_25=phrases.share(lang, 100 * standing.p_below(25)),
        under_50=phrases.share(lang, 100 * standing.p_below(50)),
        under_75=phrases.share(lang, 100 * standing.p_below(75)),
    )


def _why_they_differ(lang: Language) -> Markup:
    return lang.say(
        "<b>4. The main model</b>\n"
        "That simple model assumes a Normal spread that is the same at every height, and it treats the whole "
        "age group alike. Real weights lean to the heavy side, spread more among tall people "
        "and change with age. "
        "My main model allows for all three, and counts each person by how many people they stand for. "
        "So the two can differ by several points, and this is the answer to trust:"
    )


def _how_estimates_are_made(lang: Language) -> Markup:
    return lang.say(
        "I have no survey rows for this population, so it is <b>estimated from national statistics</b>.\n"
        "I start from a model of weight by height, sex and age, learnt from other countries' surveys. "
        "I give it this country's heights, then move it until it reproduces the share of adults in each of "
        "seven BMI ranges, as published by NCD-RisC.\n"
        "The interval is wider than a survey's. It includes NCD-RisC's own uncertainty, and the error that "
        "this method makes on countries whose surveys were hidden from it."
    )


def _main_answer(lang: Language, answer: Answer) -> Markup:
    return phrases.lines(
        phrases.percentile_sentence(lang, answer.person, answer.standing),
        health.doctor_sentence(lang, answer.person),
    )
