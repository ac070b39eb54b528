"""/guess: where does an imaginary person stand?"""

from dataclasses import dataclass
from datetime import timedelta

import numpy as np
from markupsafe import Markup

from bot.errors import UserError
from bot.games import leaderboard
from bot.games.common import Hosted, Venue, announce, held, held_here, population_named, seat, token_of
from bot.games.leaderboard import Tally
from bot.language import Language, translatable
from bot.outgoing import Keyboard, button, in_rows
from bot.person import Person
from bot.populations.library import Population
from bot.replies import phrases
from bot.replies.answer import Answer, draw_answer, heading
from bot.tracking.goals import on_scale_kg
from bot.visit import Turn, Visit
from inference.body import ADULT_AGE, CM_PER_INCH
from storage import games, timers
from storage.games import Game
from storage.timers import Timer

REVEAL_TIMER = "guess reveal"
ROUND_MINUTES = 2
OLDEST_IMAGINED = 75
MOST_POINTS, PERCENTILES_PER_POINT = 10, 5
# The middle of each tenth, so that one guess is always within five of the answer.
CHOICES = {str(percentile): percentile for percentile in range(5, 100, 10)}
_CLOSEST_NAMED = 5


@dataclass(frozen=True)
class Round(Hosted):
    person: Person
    population: str


@dataclass(frozen=True)
class Guess:
    name: str
    percentile: int


def guess(visit: Visit, text: str) -> None:
    """While a round is open, this shows it again."""
    lang, game = visit.lang, held_here(visit, Round) or _start(visit, population_named(visit, text))
    person = game.state.person
    question = phrases.paragraphs(
        phrases.lines(
            lang.say("Guess! I made this person up:"), heading(lang, person, _population(visit, game))
        ),
        lang.say(
            "What share of {peers} of the same age and height weigh less? "
            "Tap your guess. I reveal the answer within two minutes.",
            peers=phrases.peers_name(lang, person.sex, person.age),
        ),
    )
    visit.reply(question, buttons=_buttons(lang, game))


def guess_pressed(visit: Visit, argument: str) -> None:
    token, _, choice = argument.partition(":")
    game = held(visit, token, Round)
    if choice in CHOICES:
        seat(visit, game, Guess(visit.sender.name, CHOICES[choice]))
        visit.toast(visit.lang.label("Your guess: {share}", share=visit.lang.percent(CHOICES[choice])))


def reveal_pressed(visit: Visit, token: str) -> None:
    _reveal(visit, held(visit, token, Round))


def on_time_up(turn: Turn, game_id: int) -> None:
    if game := games.hold(turn.tx, game_id, Round):
        _reveal(turn, game)


def _start(visit: Visit, population: Population) -> Game[Round]:
    rng = np.random.default_rng()
    sex = population.sexes[rng.integers(len(population.sexes))]
    age, height_cm, weight_kg = population.posterior(sex).imagine(rng, (ADULT_AGE, OLDEST_IMAGINED))
    if age < ADULT_AGE:
        raise UserError(
            translatable("That population has no adults. Name another, like <code>/guess us</code>.")
        )
    units = visit.asker.in_preferred_units(Person(height_cm, weight_kg, sex, age)).units
    # What is shown is what is scored, so the figures are rounded first.
    step_cm = 1 if units.height == "cm" else CM_PER_INCH
    person = Person(
        round(height_cm / step_cm) * step_cm, on_scale_kg(weight_kg, units.weight), sex, age, units
    )
    game = games.start(visit.tx, visit.event.chat_id, Round(Venue.of(visit), person, population.code))
    timers.schedule(visit.tx, Timer(REVEAL_TIMER, game.id), visit.now + timedelta(minutes=ROUND_MINUTES))
    return game


def _reveal(turn: Turn, game: Game[Round]) -> None:
    lang, person, population = game.state.venue.lang, game.state.person, _population(turn, game)
    answer, guesses = Answer.of(person, population), games.records(turn.tx, game.id, Guess)
    truth = answer.standing.percentile
    won = {user_id: Tally(each.name, _points(each, truth)) for user_id, each in guesses.items()}
    text = phrases.paragraphs(
        phrases.lines(
            heading(lang, person, population),
            phrases.percentile_sentence(lang, person, answer.standing, is_reader=False),
        ),
        _closest(lang, list(guesses.values()), truth),
        leaderboard.ranking(lang, leaderboard.credit(turn, game.chat_id, won)),
        lang.say("Play again with /guess."),
    )
    picture = draw_answer(lang, answer, person, [(each.name, each.percentile) for each in guesses.values()])
    announce(turn, game, text, photo=picture)
    games.delete(turn.tx, game.id)
    timers.cancel(turn.tx, Timer(REVEAL_TIMER, game.id))


def _population(turn: Turn, game: Game[Round]) -> Population:
    """An admin may have deleted or refitted it since the round began."""
    found, person = turn.library.find(game.state.population), game.state.person
    return found if found and found.covers(person.sex, person.age) else turn.library.default()


def _points(each: Guess, truth: float) -> int:
    return max(MOST_POINTS - int(abs(each.percentile - truth) // PERCENTILES_PER_POINT), 0)


def _closest(lang: Language, guesses: list[Guess], truth: float) -> Markup:
    if not guesses:
        return lang.say("Nobody guessed.")
    best = min((each.percentile for each in guesses), key=lambda percentile: abs(percentile - truth))
    names = sorted(each.name for each in guesses if each.percentile == best)
    shown = ", ".join(names[:_CLOSEST_NAMED]) + ("…" if len(names) > _CLOSEST_NAMED else "")
    return lang.say("Closest, with {share}: <b>{names}</b>", share=lang.percent(best), names=shown)


def _buttons(lang: Language, game: Game[Round]) -> Keyboard:
    token = token_of(game)
    choices = [
        button(lang.percent(percentile), "guess", token, percentile) for percentile in CHOICES.values()
    ]
    return [*in_rows(choices, 5), [button(lang.label("Reveal now"), "reveal", token)]]
