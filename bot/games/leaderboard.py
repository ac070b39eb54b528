"""A group's running totals in the guessing game."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta

from markupsafe import Markup

from bot.games.common import NAMED_IN_TEXT, places
from bot.language import Language
from bot.replies import phrases
from bot.visit import Turn
from storage import games, timers
from storage.timers import Timer

EXPIRY_TIMER = "leaderboard expiry"
# A group that stopped playing, or removed the bot, does not leave its members' names here for ever.
KEPT_FOR = timedelta(days=180)


@dataclass(frozen=True)
class Leaderboard:
    pass


@dataclass(frozen=True)
class Tally:
    name: str
    points: int


def credit(turn: Turn, chat_id: int, won: Mapping[int, Tally]) -> list[Tally]:
    """Add a round's points, by user id, and return the totals."""
    tx = turn.tx
    tx.lock(f"leaderboard {chat_id}")
    board, *doubles = games.in_chat(tx, chat_id, Leaderboard) or [games.start(tx, chat_id, Leaderboard())]
    additions = list(won.items())
    for double in doubles:  # from before the group became a supergroup
        additions[:0] = games.records(tx, double.id, Tally).items()
        games.delete(tx, double.id)
    totals = games.records(tx, board.id, Tally)
    for user_id, tally in additions:
        totals[user_id] = Tally(
            tally.name, tally.points + (totals[user_id].points if user_id in totals else 0)
        )
    games.save_records(tx, board.id, {user_id: totals[user_id] for user_id, _ in additions})
    timers.schedule(tx, Timer(EXPIRY_TIMER, board.id), turn.now + KEPT_FOR)
    return list(totals.values())


def ranking(lang: Language, totals: list[Tally]) -> Markup | None:
    best = sorted(totals, key=lambda tally: (-tally.points, tally.name.casefold()))[:NAMED_IN_TEXT]
    rows = [
        lang.say_count(
            "{place}. {name}: {count} point",
            "{place}. {name}: {count} points",
            tally.points,
            place=place,
            name=tally.name,
        )
        for place, tally in zip(places([tally.points for tally in best]), best, strict=True)
    ]
    return phrases.lines(lang.say("<b>Leaderboard</b>"), *rows) if rows else None


def on_expiry(turn: Turn, game_id: int) -> None:
    games.delete(turn.tx, game_id)
