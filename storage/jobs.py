"""The durable work queue: updates waiting to be handled, and messages waiting to be sent.

Jobs in one lane run in order, one at a time; lanes do not wait for each other. A claim is a lease:
if its holder stops renewing it, the job falls due again and any process may take it.
"""

import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

import sqlalchemy as sa
from cryptography.fernet import InvalidToken

from storage.base import Sealed, Serial, Timestamp, metadata
from storage.transaction import Transaction

LEASE_SECONDS = 8

jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("lane", sa.String, nullable=False),
    sa.Column("subject", sa.String),
    sa.Column("due_at", Timestamp, nullable=False),
    sa.Column("is_claimed", sa.Boolean, nullable=False, default=False),
    sa.Column("claims", sa.Integer, nullable=False, default=0),
    sa.Column("payload", Sealed, nullable=False),  # last, or SQLite reads through a photo to reach the rest
    sa.Index(None, "lane", "id"),
    sqlite_autoincrement=True,  # an id is never used twice, so a stale claim cannot match a new job
)


class NewJob(NamedTuple):
    lane: str
    payload: object
    delay_seconds: float = 0
    subject: str | None = None  # it takes the place of a job in its lane that waits with the same subject


class Job(NamedTuple):
    id: int
    claims: int
    payload: bytes  # decrypted MessagePack; empty if the row is damaged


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
_SUPERSEDE = (
    jobs.update()
    .where(
        jobs.c.lane == sa.bindparam("in_lane"), jobs.c.subject == sa.bindparam("about"), ~jobs.c.is_claimed
    )
    .values(payload=sa.bindparam("newer"))
)
_REMOVE = jobs.delete().where(jobs.c.id == sa.bindparam("job"))
_COUNT = sa.select(sa.func.count()).where(jobs.c.lane == sa.bindparam("lane"))
_COUNT_IF_PENDING = sa.select(_COUNT.scalar_subquery()).where(_head.c.id == sa.bindparam("job"))
_BACKLOG = sa.select(sa.func.count().filter(jobs.c.lane.like(sa.bindparam("pattern"))), sa.func.count())


def add(tx: Transaction, new_jobs: Sequence[NewJob]) -> None:
    # Otherwise two processes could commit to one lane against the order of its ids, and give it two heads.
    tx.lock(*(f"lane {job.lane}" for job in new_jobs))
    rows = [
        {
            "lane": job.lane,
            "subject": job.subject,
            "due_at": time.time() + job.delay_seconds if job.delay_seconds else 0,
            "payload": tx.seal(job.payload),
        }
        for job in new_jobs
        if not _supersedes(tx, job)
    ]
    if rows:
        tx.execute(_ADD, rows)


def _supersedes(tx: Transaction, job: NewJob) -> bool:
    if job.subject is None:
        return False
    values = {"in_lane": job.lane, "about": job.subject, "newer": tx.seal(job.payload)}
    return tx.execute(_SUPERSEDE, values).rowcount > 0


def claim(tx: Transaction, most: int) -> list[Job]:
    now = time.time()
    rows = tx.execute(_CLAIM, {"now": now, "until": now + LEASE_SECONDS, "most": most})
    return sorted(Job(job_id, claims, _opened(tx, payload)) for job_id, claims, payload in rows)


def _opened(tx: Transaction, payload: bytes) -> bytes:
    try:
        return tx.cipher.decrypt(payload)
    except InvalidToken:
        return b""  # one damaged row must not fail the claim of all the others


def renew(tx: Transaction, job_ids: Collection[int]) -> None:
    # A locked row is being finished, and waiting for it could deadlock.
    held = sa.select(_head.c.id).where(_head.c.id.in_(job_ids), _head.c.is_claimed)
    free = jobs.c.id.in_(held.with_for_update(skip_locked=True))
    tx.execute(jobs.update().where(free).values(due_at=time.time() + LEASE_SECONDS))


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


def count_for(tx: Transaction, job: Job, lane: str) -> int:
    """`count_in`, on behalf of a job that must still be in the queue."""
    count = tx.execute(_COUNT_IF_PENDING, {"job": job.id, "lane": lane}).scalar()
    if count is None:
        raise LostClaimError
    return int(count)


def backlog(tx: Transaction, lane_prefix: str) -> tuple[int, int]:
    """How many jobs there are in the lanes that start so, and how many in all."""
    under_prefix, in_all = tx.execute(_BACKLOG, {"pattern": f"{lane_prefix}%"}).one()
    return under_prefix, in_all
