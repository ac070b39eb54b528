"""/lineup: the percentiles of those who agree, in one picture. Consent is for that picture alone."""

from dataclasses import dataclass
from datetime import timedelta

from bot.errors import UserError
from bot.games.common import Hosted, Venue, announce, held, held_here, population_named, seat, token_of
from bot.language import translatable
from bot.outgoing import button
from bot.pictures.ranking import lineup_picture
from bot.replies import phrases
from bot.replies.answer import Answer
from bot.tracking.diary import Diary, trend_of
from bot.visit import Turn, Visit
from storage import games, timers
from storage.games import Game
from storage.timers import Timer

SHOW_TIMER = "lineup"
OPEN_FOR = timedelta(minutes=10)


@dataclass(frozen=True)
class Lineup(Hosted):
    population: str
    place_name: str


@dataclass(frozen=True)
class Place:
    name: str
    percentile: int  # whole, as a finer one would pin the weight down further


def lineup(visit: Visit, text: str) -> None:
    """Asks who is in. Sent again once somebody is, it shows the picture."""
    lang, game = visit.lang, held_here(visit, Lineup)
    if game and games.count_players(visit.tx, game.id):
        _show(visit, game)
        return
    if not game:
        population = population_named(visit, text)
        state = Lineup(Venue.of(visit), population.code, population.name(lang))
        game = games.start(visit.tx, visit.event.chat_id, state)
    timers.schedule(visit.tx, Timer(SHOW_TIMER, game.id), visit.now + OPEN_FOR)
    invitation = phrases.paragraphs(
        lang.say(
            "<b>Lineup</b>: one picture with the name and the weight percentile of each adult who taps in. "
            "It uses the weigh-ins you saved with /track, and I post it within ten minutes."
        ),
        lang.say(
            "Before you tap: <b>someone who knows your height and age could estimate your weight from it.</b>"
        ),
        lang.say("Compared with: {place}", place=game.state.place_name),
    )
    token = token_of(game)
    buttons = [
        [
            button(lang.label("Count me in"), "lineup", token, "in"),
            button(lang.label("Take me out"), "lineup", token, "out"),
        ],
        [button(lang.label("Show it now"), "lineup", token, "show")],
        [visit.start_button(lang.label("Start tracking in private"), "track")],
    ]
    visit.reply(invitation, buttons=buttons)


def pressed(visit: Visit, argument: str) -> None:
    token, _, action = argument.partition(":")
    game = held(visit, token, Lineup)
    if action == "in":
        _count_in(visit, game)
    elif action == "out":
        games.remove_player(visit.tx, game.id, visit.sender.id)
        visit.toast(visit.lang.label("You are not in the lineup."))
    elif games.count_players(visit.tx, game.id):
        _show(visit, game)
    else:
        raise UserError(translatable("Nobody has joined yet."))


def on_time_up(turn: Turn, game_id: int) -> None:
    if game := games.hold(turn.tx, game_id, Lineup):
        _show(turn, game)


def _count_in(visit: Visit, game: Game[Lineup]) -> None:
    lang, diary = visit.lang, Diary.require(visit.tx, visit.sender.id)
    person = diary.profile.person(trend_of(diary.require_entries()).latest_kg, visit.now.date())
    population = visit.library.resolve(game.state.population)
    if not population.covers(person.sex, person.age):
        raise UserError(translatable("This lineup's population has no figures for your sex and age."))
    percentile = round(Answer.of(person, population).standing.percentile)
    seat(visit, game, Place(visit.sender.name, percentile))
    visit.toast(
        lang.label("You are in. The group will see {share} by your name.", share=lang.percent(percentile))
    )


def _show(turn: Turn, game: Game[Lineup]) -> None:
    lang, places = game.state.venue.lang, games.records(turn.tx, game.id, Place).values()
    if places:
        rows = sorted(((place.name, place.percentile) for place in places), key=lambda row: row[::-1])
        title = lang.label("Lineup: {place}", place=game.state.place_name)
        text = phrases.lines(
            phrases.bold(title),
            lang.say(
                "Each percentile is among people of the same height, sex and age. "
                "No place in the line is better than another."
            ),
        )
        announce(turn, game, text, photo=lineup_picture(lang, rows, title=title))
    games.delete(turn.tx, game.id)
    timers.cancel(turn.tx, Timer(SHOW_TIMER, game.id))
