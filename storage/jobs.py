"""The durable work queue: updates waiting to be handled, and messages waiting to be sent.

Jobs in one lane run in order, one at a time; lanes do not wait for each other. A claim is a lease:
if its holder stops renewing it, the job falls due again and any process may take it.
"""

import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from storage.base import Sealed, Serial, Timestamp, metadata
from storage.transaction import Transaction

LEASE_SECONDS = 8

jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("lane", sa.String, nullable=False),
    sa.Column("payload", Sealed, nullable=False),
    sa.Column("due_at", Timestamp, nullable=False),
    sa.Column("is_claimed", sa.Boolean, nullable=False, default=False),
    sa.Column("claims", sa.Integer, nullable=False, default=0),
    sa.Index(None, "lane", "id"),
    sqlite_autoincrement=True,  # an id is never used twice, so a stale claim cannot match a new job
)


class NewJob(NamedTuple):
    lane: str
    payload: object
    delay_seconds: float = 0


class Job(NamedTuple):
    id: int
    claims: int
    payload: bytes  # decrypted MessagePack


class LostClaimError(Exception):
    """The lease ran out, and the job is done or in other hands."""


_head, _earlier = jobs.alias(), jobs.alias()
_due_heads = (
    sa.select(_head.c.id)
    .where(
        _head.c.due_at <= sa.bindparam("now"),
        ~sa.exists().where(_earlier.c.lane == _head.c.lane, _earlier.c.id < _head.c.id),
    )
    .order_by(_head.c.id)
    .limit(sa.bindparam("most"))
    .with_for_update(skip_locked=True, of=_head)
)
_CLAIM = (
    jobs.update()
    .where(jobs.c.id.in_(_due_heads))
    .values(is_claimed=True, claims=jobs.c.claims + 1, due_at=sa.bindparam("until"))
    .returning(jobs.c.id, jobs.c.claims, jobs.c.payload)
)
_ADD = jobs.insert()
_REMOVE = jobs.delete().where(jobs.c.id == sa.bindparam("job"))
_COUNT = sa.select(sa.func.count()).where(jobs.c.lane == sa.bindparam("lane"))
_COUNT_RANGE = sa.select(sa.func.count()).where(jobs.c.lane.like(sa.bindparam("pattern")))


def add(tx: Transaction, new_jobs: Sequence[NewJob]) -> None:
    now = time.time()
    rows = [
        {"lane": job.lane, "payload": tx.seal(job.payload), "due_at": now + job.delay_seconds}
        for job in new_jobs
    ]
    if rows:
        tx.execute(_ADD, rows)


def claim(tx: Transaction, most: int) -> list[Job]:
    now = time.time()
    rows = tx.execute(_CLAIM, {"now": now, "until": now + LEASE_SECONDS, "most": most})
    return sorted(Job(job_id, claims, tx.cipher.decrypt(payload)) for job_id, claims, payload in rows)


def renew(tx: Transaction, job_ids: Collection[int]) -> None:
    held = jobs.update().where(jobs.c.id.in_(job_ids), jobs.c.is_claimed)
    tx.execute(held.values(due_at=time.time() + LEASE_SECONDS))


def release_all(tx: Transaction) -> None:
    """End every lease now, for when their holder is known to be gone."""
    tx.execute(jobs.update().where(jobs.c.is_claimed).values(is_claimed=False, due_at=0))


def postpone(tx: Transaction, job: Job, seconds: float) -> None:
    later = {"is_claimed": False, "due_at": time.time() + seconds}
    tx.execute(jobs.update().where(jobs.c.id == job.id).values(later))


def remove(tx: Transaction, job_ids: Collection[int]) -> None:
    if job_ids:
        tx.execute(_REMOVE, [{"job": job_id} for job_id in job_ids])


def complete(tx: Transaction, job: Job) -> None:
    """Remove a job together with the changes it made. Only one transaction can ever do so."""
    if not tx.execute(_REMOVE, {"job": job.id}).rowcount:
        raise LostClaimError


def count_in(tx: Transaction, lane: str) -> int:
    return int(tx.execute(_COUNT, {"lane": lane}).scalar_one())


def count_under(tx: Transaction, lane_prefix: str) -> int:
    return int(tx.execute(_COUNT_RANGE, {"pattern": f"{lane_prefix}%"}).scalar_one())
