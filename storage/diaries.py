"""Profiles and weigh-ins. Weigh-ins are sealed a page at a time, so years of them open in a few steps."""

from collections.abc import Sequence
from typing import TypeVar

import sqlalchemy as sa

from storage.base import Sealed, metadata
from storage.transaction import Transaction
from storage.users import users

T = TypeVar("T")

profiles = sa.Table(
    "profiles",
    metadata,
    sa.Column("user_id", sa.ForeignKey(users.c.id, ondelete="CASCADE"), primary_key=True),
    sa.Column("content", Sealed, nullable=False),
)

diary_pages = sa.Table(
    "diary_pages",
    metadata,
    sa.Column("user_id", sa.ForeignKey(users.c.id, ondelete="CASCADE"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("content", Sealed, nullable=False),
)

_PROFILE = sa.select(profiles.c.content).where(profiles.c.user_id == sa.bindparam("user_id"))


def profile_of(tx: Transaction, user_id: int, kind: type[T]) -> T | None:
    sealed = tx.execute(_PROFILE, {"user_id": user_id}).scalar()
    return tx.unseal(sealed, kind) if sealed else None


def save_profile(tx: Transaction, user_id: int, profile: object) -> None:
    tx.upsert(profiles, user_id=user_id, content=tx.seal(profile))


def last_pages(tx: Transaction, user_id: int, kind: type[T], most: int | None = None) -> list[T]:
    """Oldest first."""
    pages = sa.select(diary_pages.c.content).where(diary_pages.c.user_id == user_id)
    newest_first = tx.execute(pages.order_by(diary_pages.c.number.desc()).limit(most)).scalars().all()
    return [tx.unseal(sealed, kind) for sealed in reversed(newest_first)]


def read_page(tx: Transaction, user_id: int, number: int, kind: type[T]) -> T | None:
    sealed = tx.execute(sa.select(diary_pages.c.content).where(_is_page(user_id, number))).scalar()
    return tx.unseal(sealed, kind) if sealed else None


def write_page(tx: Transaction, user_id: int, number: int, entries: Sequence[object]) -> None:
    if entries:
        tx.upsert(diary_pages, user_id=user_id, number=number, content=tx.seal(entries))
    else:
        tx.execute(diary_pages.delete().where(_is_page(user_id, number)))


def _is_page(user_id: int, number: int) -> sa.ColumnElement[bool]:
    return sa.and_(diary_pages.c.user_id == user_id, diary_pages.c.number == number)
