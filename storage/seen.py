"""The ids of recent updates, so that one delivered twice is handled once."""

from collections.abc import Collection
from functools import cache

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from storage.base import Serial, Timestamp, metadata
from storage.transaction import Transaction

# Telegram keeps an update for one day, and may start its ids anew after a silent week.
MEMORY_SECONDS = 2 * 86_400
# Repeating an update that changed nothing only repeats a reply, so few of those are remembered.
HARMLESS_KEPT = 2_000

seen_updates = sa.Table(
    "seen_updates",
    metadata,
    sa.Column("update_id", Serial, primary_key=True, autoincrement=False),
    sa.Column("seen_at", Timestamp, nullable=False),
    sa.Column("changed_state", sa.Boolean, nullable=False, default=False),
    sa.Index(None, "changed_state", "seen_at"),
)


@cache
def _record_statement(is_sqlite: bool) -> sa.Executable:
    insert = sqlite.insert(seen_updates) if is_sqlite else postgresql.insert(seen_updates)
    return insert.on_conflict_do_update(
        index_elements=[seen_updates.c.update_id],
        set_={"seen_at": insert.excluded.seen_at},
        where=insert.excluded.seen_at - seen_updates.c.seen_at > sa.literal_column(str(MEMORY_SECONDS)),
    ).returning(seen_updates.c.update_id)


def record(tx: Transaction, update_ids: Collection[int], now: float) -> set[int]:
    """Remember these ids, and return those that are new."""
    if not update_ids:
        return set()
    rows = [{"update_id": update_id, "seen_at": now} for update_id in sorted(set(update_ids))]
    return set(tx.execute(_record_statement(tx.is_sqlite), rows).scalars())


def mark_changed_state(tx: Transaction, update_id: int, now: float) -> None:
    tx.upsert(seen_updates, update_id=update_id, seen_at=now, changed_state=True)


def prune(tx: Transaction, now: float) -> None:
    seen_at, changed_state = seen_updates.c.seen_at, seen_updates.c.changed_state
    is_harmless = changed_state == sa.false()
    cutoff = sa.select(seen_at).where(is_harmless).order_by(seen_at.desc()).offset(HARMLESS_KEPT).limit(1)
    tx.execute(seen_updates.delete().where(is_harmless, seen_at < cutoff.scalar_subquery()))
    tx.execute(seen_updates.delete().where(changed_state.in_([True, False]), seen_at < now - MEMORY_SECONDS))
