"""People who chose to save something. Asking a question or playing a game makes no row here."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import sqlalchemy as sa

from storage.base import Sealed, metadata
from storage.transaction import Transaction

# A person's profile and weigh-ins refer to this table, and are deleted with their row.
users = sa.Table(
    "users",
    metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("preferences", Sealed, nullable=False),
    sa.Column("has_blocked_bot", sa.Boolean, nullable=False, default=False),
)

UnitSystem = Literal["metric", "imperial"]


@dataclass(frozen=True)
class Preferences:
    """None follows the person's Telegram language or, for units, what they type."""

    language: str | None = None
    units: UnitSystem | None = None
    population: str | None = None


class User(NamedTuple):
    preferences: Preferences = Preferences()
    has_blocked_bot: bool = False


_FIND = sa.select(users.c.preferences, users.c.has_blocked_bot).where(users.c.id == sa.bindparam("id"))


def find(tx: Transaction, user_id: int) -> User:
    """The defaults, for someone who has saved nothing."""
    row = tx.execute(_FIND, {"id": user_id}).first()
    return User(tx.unseal(row.preferences, Preferences), row.has_blocked_bot) if row else User()


def save(tx: Transaction, user_id: int, preferences: Preferences) -> None:
    tx.upsert(users, id=user_id, preferences=tx.seal(preferences))


def set_blocked(tx: Transaction, user_id: int, has_blocked_bot: bool) -> None:
    tx.execute(users.update().where(users.c.id == user_id).values(has_blocked_bot=has_blocked_bot))


def forget(tx: Transaction, user_id: int) -> None:
    tx.execute(users.delete().where(users.c.id == user_id))


def exists(tx: Transaction, user_id: int) -> bool:
    return tx.execute(_FIND, {"id": user_id}).first() is not None
