"""Deadlines and reminders. They live here so that any process can fire them, however late."""

from datetime import datetime
from typing import NamedTuple

import sqlalchemy as sa

from storage.base import Timestamp, metadata
from storage.transaction import Transaction

timers = sa.Table(
    "timers",
    metadata,
    sa.Column("kind", sa.String, primary_key=True),
    sa.Column("subject_id", sa.BigInteger, primary_key=True),
    sa.Column("due_at", Timestamp, nullable=False, index=True),
)


class Timer(NamedTuple):
    kind: str
    subject_id: int


def _matches(timer: Timer) -> sa.ColumnElement[bool]:
    return sa.and_(timers.c.kind == timer.kind, timers.c.subject_id == timer.subject_id)


def schedule(tx: Transaction, timer: Timer, due: datetime) -> None:
    """Set a timer, or move it."""
    tx.upsert(timers, **timer._asdict(), due_at=due.timestamp())


def postpone(tx: Transaction, timer: Timer, now: datetime, until: datetime) -> None:
    """Move a timer that is due, unless it has been fired, moved or cancelled meanwhile."""
    is_due = timers.c.due_at <= now.timestamp()
    tx.execute(timers.update().where(_matches(timer), is_due).values(due_at=until.timestamp()))


def cancel(tx: Transaction, timer: Timer) -> None:
    tx.execute(timers.delete().where(_matches(timer)))


def due(tx: Transaction, now: datetime, most: int) -> list[Timer]:
    passed = sa.select(timers.c.kind, timers.c.subject_id).where(timers.c.due_at <= now.timestamp())
    return [Timer(*row) for row in tx.execute(passed.order_by(timers.c.due_at).limit(most))]


def take(tx: Transaction, timer: Timer, now: datetime) -> bool:
    """Remove a timer that is due. Of all the processes that try, one gets True."""
    return tx.execute(timers.delete().where(_matches(timer), timers.c.due_at <= now.timestamp())).rowcount > 0
