"""What all of a group's games share."""

import re
from dataclasses import dataclass
from typing import TypeVar

from markupsafe import Markup

from bot.errors import UserError
from bot.language import Language, language_for, translatable
from bot.outgoing import Keyboard
from bot.populations.library import Population
from bot.visit import Turn, Visit
from storage import games
from storage.games import Game

MOST_PLAYERS = 500
# A caption names this many people, and the picture names the rest.
NAMED_IN_TEXT = 10

FULL = translatable("It is full: at most {most} people can take part.")


@dataclass(frozen=True)
class Venue:
    """Where in its group a game began, and in what language. Its timers have no sender to ask."""

    topic_id: int | None
    language: str

    @classmethod
    def of(cls, visit: Visit) -> "Venue":
        return cls(visit.event.topic_id, visit.lang.code)

    @property
    def lang(self) -> Language:
        return language_for(self.language)


@dataclass(frozen=True)
class Hosted:
    venue: Venue


State = TypeVar("State", bound=Hosted)


def announce(
    turn: Turn, game: Game[State], text: Markup, *, photo: bytes | None = None, buttons: Keyboard = ()
) -> None:
    turn.send(game.chat_id, text, photo=photo, buttons=buttons, topic_id=game.state.venue.topic_id)


def token_of(game: Game[State]) -> str:
    return f"{game.id:x}"


def held(visit: Visit, token: str, kind: type[State]) -> Game[State]:
    """The game that a button or a link names. A group's buttons work in that group alone."""
    game_id = int(token, 16) if re.fullmatch("[0-9a-f]{1,16}", token) else -1
    game = games.hold(visit.tx, game_id, kind) if 0 <= game_id < 2**games.ID_BITS else None
    if game and (visit.event.is_private or game.chat_id == visit.event.chat_id):
        return game
    raise UserError(translatable("That one is over. Start another in the group."))


def held_here(visit: Visit, kind: type[State]) -> Game[State] | None:
    found = games.in_chat(visit.tx, visit.event.chat_id, kind)
    return games.hold(visit.tx, found[0].id, kind) if found else None


def has_room(visit: Visit, game: Game[State]) -> bool:
    is_seated = games.record_of(visit.tx, game.id, visit.sender.id, object) is not None
    return is_seated or games.count_players(visit.tx, game.id) < MOST_PLAYERS


def seat(visit: Visit, game: Game[State], record: object) -> None:
    """Add the sender to a game that is held, or replace their record in it."""
    if not has_room(visit, game):
        raise UserError(FULL, most=MOST_PLAYERS)
    games.save_records(visit.tx, game.id, {visit.sender.id: record})


def population_named(visit: Visit, name: str) -> Population:
    return visit.library.resolve(name) if name else visit.asker.population()


def places(scores: list[int]) -> list[int]:
    """For scores in falling order. Equal scores share a place: 1, 1, 3."""
    first_at = {score: index for index, score in reversed(list(enumerate(scores, 1)))}
    return [first_at[score] for score in scores]
