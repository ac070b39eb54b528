"""Claims jobs from the queue, runs them side by side, and keeps their leases alive."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from bot.delivery.desk import Desk
from storage import jobs
from storage.jobs import Job, LostClaimError
from storage.transaction import Transaction

log = logging.getLogger(__name__)

# Only what is in flight at a crash can be sent twice, so this bounds the repeats.
SLOTS = 12
# A job that takes longer gives up its slot, so that a few stuck chats cannot hold up the rest.
_STALL_SECONDS = 2
_MAX_RUNNING = 250
# Other processes' work, lapsed leases and postponed jobs are noticed this often.
_LOOK_SECONDS = 0.2
_RENEW_SECONDS = jobs.LEASE_SECONDS / 4

# Returns True if the job is finished and has yet to be removed from the queue.
Worker = Callable[[Job], Awaitable[bool]]


class Dispatcher:
    def __init__(self, desk: Desk, worker: Worker) -> None:
        self._desk = desk
        self._worker = worker
        self._started_at: dict[int, float] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._finished: list[int] = []
        self._renewed_at = 0.0
        self._stop_claiming_at = float("inf")
        self._wakeup = asyncio.Event()

    def wake(self) -> None:
        self._wakeup.set()

    def drain(self, seconds: float) -> None:
        """Make `run` return once nothing is due or running. No job is begun after `seconds`."""
        self._stop_claiming_at = time.monotonic() + seconds
        self.wake()

    async def run(self) -> None:
        try:
            while True:
                self._wakeup.clear()
                await self._exchange()
                if self._stop_claiming_at < float("inf") and not (self._started_at or self._wakeup.is_set()):
                    return
                with suppress(TimeoutError):
                    async with asyncio.timeout(_LOOK_SECONDS):
                        await self._wakeup.wait()
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _exchange(self) -> None:
        """Hand in finished jobs and take new ones, in one transaction."""
        now = time.monotonic()
        finished, self._finished = self._finished, []
        to_renew: list[int] = []
        if now - self._renewed_at > _RENEW_SECONDS:
            to_renew, self._renewed_at = list(self._started_at), now
        busy = sum(now - started_at < _STALL_SECONDS for started_at in self._started_at.values())
        room = min(SLOTS - busy, _MAX_RUNNING - len(self._started_at)) if now < self._stop_claiming_at else 0
        for job in await self._desk.run(partial(_exchange, finished=finished, to_renew=to_renew, room=room)):
            # After an outage, a job's lease may have lapsed while it is still in hand here.
            if job.id not in self._started_at and job.id not in self._finished:
                self._started_at[job.id] = time.monotonic()
                task = asyncio.create_task(self._work(job))
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)

    async def _work(self, job: Job) -> None:
        try:
            if await self._worker(job):
                self._finished.append(job.id)
        except LostClaimError:
            log.info("Job %d was finished elsewhere", job.id)
        except Exception:
            log.exception("Job %d failed, and will be tried again when its lease ends", job.id)
        finally:
            del self._started_at[job.id]
            self.wake()


def _exchange(tx: Transaction, finished: list[int], to_renew: list[int], room: int) -> list[Job]:
    jobs.remove(tx, finished)
    if to_renew:
        jobs.renew(tx, to_renew)
    return jobs.claim(tx, room) if room > 0 else []
