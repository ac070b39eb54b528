"""Short-lived notes on a conversation, such as a half-finished question: one of each kind per person."""

from datetime import datetime
from typing import TypeVar

import sqlalchemy as sa

from storage.base import Sealed, Timestamp, metadata
from storage.transaction import Transaction

T = TypeVar("T")

notes = sa.Table(
    "notes",
    metadata,
    sa.Column("user_id", sa.BigInteger, primary_key=True),
    sa.Column("chat_id", sa.BigInteger, primary_key=True),
    sa.Column("kind", sa.String, primary_key=True),
    sa.Column("content", Sealed, nullable=False),
    sa.Column("expires_at", Timestamp, nullable=False, index=True),
)

_is_note = sa.and_(*(column == sa.bindparam(column.name) for column in notes.primary_key))
_RECALL = sa.select(notes.c.content).where(_is_note, notes.c.expires_at > sa.bindparam("now"))


class Notes:
    """One person's notes in one chat. A note's kind is the name of its class."""

    def __init__(self, tx: Transaction, user_id: int, chat_id: int, now: datetime) -> None:
        self._tx = tx
        self._owner = {"user_id": user_id, "chat_id": chat_id}
        self._now = now.timestamp()

    def keep(self, note: object, seconds: float) -> None:
        content, kind = self._tx.seal(note), type(note).__name__
        self._tx.upsert(notes, **self._owner, kind=kind, content=content, expires_at=self._now + seconds)

    def recall(self, kind: type[T]) -> T | None:
        sealed = self._tx.execute(_RECALL, {**self._owner, "kind": kind.__name__, "now": self._now}).scalar()
        return self._tx.unseal(sealed, kind) if sealed else None

    def discard(self, kind: type) -> None:
        self._tx.execute(notes.delete().where(_is_note), {**self._owner, "kind": kind.__name__})


def all_of(tx: Transaction, user_id: int) -> list[tuple[str, object]]:
    """The kind and content of every note on a person, in any chat."""
    rows = tx.execute(sa.select(notes.c.kind, notes.c.content).where(notes.c.user_id == user_id))
    return [(kind, tx.unseal(content, object)) for kind, content in rows]


def forget(tx: Transaction, user_id: int) -> None:
    tx.execute(notes.delete().where(notes.c.user_id == user_id))


def prune(tx: Transaction, now: float) -> None:
    tx.execute(notes.delete().where(notes.c.expires_at <= now))
