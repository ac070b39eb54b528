"""What groups are playing, and who takes part. A game's kind is the name of its state's class."""

import secrets
from collections.abc import Mapping
from typing import Any, Generic, NamedTuple, TypeVar

import sqlalchemy as sa

from storage.base import Sealed, metadata
from storage.transaction import Transaction

T = TypeVar("T")

ID_BITS = 63

games = sa.Table(
    "games",
    metadata,
    # Random, so that a link which carries it cannot be guessed.
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("chat_id", sa.BigInteger, nullable=False, index=True),
    sa.Column("kind", sa.String, nullable=False),
    sa.Column("starter_id", sa.BigInteger, index=True),
    sa.Column("state", Sealed, nullable=False),
)

players = sa.Table(
    "players",
    metadata,
    sa.Column("game_id", sa.ForeignKey(games.c.id, ondelete="CASCADE"), primary_key=True),
    # Not a key into `users`: a row there would outlast the game.
    sa.Column("user_id", sa.BigInteger, primary_key=True, index=True),
    sa.Column("record", Sealed, nullable=False),
)


class Game(NamedTuple, Generic[T]):
    id: int
    chat_id: int
    starter_id: int | None
    state: T


def start(tx: Transaction, chat_id: int, state: T, starter_id: int | None = None) -> Game[T]:
    game = Game(secrets.randbits(ID_BITS), chat_id, starter_id, state)
    sealed = {"kind": type(state).__name__, "state": tx.seal(state)}
    tx.execute(games.insert(), game._asdict() | sealed)
    return game


def hold(tx: Transaction, game_id: int, kind: type[T]) -> Game[T] | None:
    """A game that no other transaction can hold, and so join or finish, until this one ends."""
    _lock(tx, game_id)
    return next(iter(_games(tx, kind, games.c.id == game_id)), None)


def in_chat(tx: Transaction, chat_id: int, kind: type[T]) -> list[Game[T]]:
    """One at most, unless the group began another before its move to a supergroup was known."""
    return _games(tx, kind, games.c.chat_id == chat_id)


def played_by(tx: Transaction, user_id: int, kind: type[T]) -> list[Game[T]]:
    return _games(tx, kind, games.c.id.in_(sa.select(players.c.game_id).where(players.c.user_id == user_id)))


def delete(tx: Transaction, game_id: int) -> None:
    tx.execute(games.delete().where(games.c.id == game_id))


def move(tx: Transaction, old_chat_id: int, new_chat_id: int) -> None:
    tx.execute(games.update().where(games.c.chat_id == old_chat_id).values(chat_id=new_chat_id))


def records(tx: Transaction, game_id: int, kind: type[T]) -> dict[int, T]:
    """By user id."""
    rows = tx.execute(sa.select(players.c.user_id, players.c.record).where(players.c.game_id == game_id))
    return {user_id: tx.unseal(record, kind) for user_id, record in rows}


def record_of(tx: Transaction, game_id: int, user_id: int, kind: type[T]) -> T | None:
    sealed = tx.execute(sa.select(players.c.record).where(_is_player(game_id, user_id))).scalar()
    return tx.unseal(sealed, kind) if sealed else None


def count_players(tx: Transaction, game_id: int) -> int:
    return int(tx.execute(sa.select(sa.func.count()).where(players.c.game_id == game_id)).scalar_one())


def save_records(tx: Transaction, game_id: int, by_user_id: Mapping[int, object]) -> None:
    insert = tx.insert(players)
    upsert = insert.on_conflict_do_update(
        index_elements=list(players.primary_key), set_={"record": insert.excluded.record}
    )
    rows = [
        {"game_id": game_id, "user_id": user_id, "record": tx.seal(record)}
        for user_id, record in by_user_id.items()
    ]
    if rows:
        tx.execute(upsert, rows)


def remove_player(tx: Transaction, game_id: int, user_id: int) -> bool:
    return tx.execute(players.delete().where(_is_player(game_id, user_id))).rowcount > 0


def all_of(tx: Transaction, user_id: int) -> list[dict[str, Any]]:
    """Every game that a person plays or started, without its state, which is not about them."""
    game = sa.select(games.c.kind, games.c.chat_id)
    played = tx.execute(game.add_columns(players.c.record).join(players).where(players.c.user_id == user_id))
    found = [
        {"game": kind, "chat_id": chat, "you": tx.unseal(record, object)} for kind, chat, record in played
    ]
    started = tx.execute(game.where(games.c.starter_id == user_id))
    return found + [{"game": kind, "chat_id": chat, "started_by_you": True} for kind, chat in started]


def forget(tx: Transaction, user_id: int) -> None:
    played = sa.select(players.c.game_id).where(players.c.user_id == user_id).order_by(players.c.game_id)
    for game_id in tx.execute(played).scalars().all():
        _lock(tx, game_id)  # or a round being revealed just now would put them on the leaderboard
    tx.execute(players.delete().where(players.c.user_id == user_id))
    tx.execute(games.update().where(games.c.starter_id == user_id).values(starter_id=None))


def _lock(tx: Transaction, game_id: int) -> None:
    tx.lock(f"game {game_id}")


def _games(tx: Transaction, kind: type[T], condition: sa.ColumnElement[bool]) -> list[Game[T]]:
    rows = tx.execute(games.select().where(games.c.kind == kind.__name__, condition).order_by(games.c.id))
    return [Game(row.id, row.chat_id, row.starter_id, tx.unseal(row.state, kind)) for row in rows]


def _is_player(game_id: int, user_id: int) -> sa.ColumnElement[bool]:
    return sa.and_(players.c.game_id == game_id, players.c.user_id == user_id)
