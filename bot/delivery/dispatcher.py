"""Claims jobs from the queue, runs them side by side, and keeps their leases alive."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from functools import partial

from bot.delivery.desk import Desk
from bot.delivery.stalls import Stalls
from storage import jobs
from storage.jobs import Job, LostClaimError
from storage.transaction import Transaction

log = logging.getLogger(__name__)

# Only what is in flight at a crash can be sent twice, so this bounds the repeats.
# A job that Telegram leaves hanging gives up its slot, so that stuck chats cannot hold up the rest.
SLOTS = 12
_MAX_IN_HAND = 500
# Other processes' work, lapsed leases and postponed jobs are noticed this often.
_LOOK_SECONDS = 0.2
_RENEW_SECONDS = jobs.LEASE_SECONDS / 4
# A job that keeps failing is dropped, or it would block its lane for ever.
_FAILED_JOB_CLAIMS = 3
_FAILED_JOB_PAUSE_SECONDS = 1

# Returns True if the job is finished and has yet to be removed from the queue.
Worker = Callable[[Job], Awaitable[bool]]


class Dispatcher:
    def __init__(self, desk: Desk, worker: Worker, stalls: Stalls) -> None:
        self._desk = desk
        self._worker = worker
        self._stalls = stalls
        self._in_hand: set[int] = set()  # running, or finished and still in the queue
        self._finished: list[int] = []
        self._stop_claiming_at = math.inf
        self._wakeup = asyncio.Event()

    def wake(self) -> None:
        self._wakeup.set()

    def drain(self, seconds: float) -> None:
        """Make `run` return once nothing is due or running. No job is begun after `seconds`."""
        self._stop_claiming_at = time.monotonic() + seconds
        self.wake()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            keeper = tasks.create_task(self._keep_leases())
            while True:
                self._wakeup.clear()
                for job in await self._exchange():
                    self._in_hand.add(job.id)
                    tasks.create_task(self._work(job))
                if self._stop_claiming_at < math.inf and not (self._in_hand or self._wakeup.is_set()):
                    break
                with suppress(TimeoutError):
                    async with asyncio.timeout(_LOOK_SECONDS):
                        await self._wakeup.wait()
            keeper.cancel()

    async def _exchange(self) -> list[Job]:
        """Hand in finished jobs and take new ones, in one transaction."""
        finished, self._finished = self._finished, []
        running = len(self._in_hand) - len(finished)
        room = min(SLOTS + self._stalls.count(), _MAX_IN_HAND) - running
        if time.monotonic() > self._stop_claiming_at:
            room = 0
        claimed = await self._desk.run(partial(_exchange, finished=finished, room=room))
        self._in_hand.difference_update(finished)
        # After an outage, a job's lease may have lapsed while it is still in hand here.
        return [job for job in claimed if job.id not in self._in_hand]

    async def _work(self, job: Job) -> None:
        if await self._attempt(job):
            self._finished.append(job.id)
        else:
            self._in_hand.remove(job.id)
        self.wake()

    async def _attempt(self, job: Job) -> bool:
        try:
            return await self._worker(job)
        except LostClaimError:
            log.info("Job %d was finished elsewhere", job.id)
        except Exception:
            log.exception("Job %d failed", job.id)
            if job.claims >= _FAILED_JOB_CLAIMS:
                log.error("Dropped job %d", job.id)
                return True
            await self._desk.run(partial(jobs.postpone, job=job, seconds=_FAILED_JOB_PAUSE_SECONDS))
        return False

    async def _keep_leases(self) -> None:
        """At a desk of its own, so that no lease lapses however long the queue at the main one is."""
        with closing(Desk(self._desk.database)) as desk:
            while True:
                await asyncio.sleep(_RENEW_SECONDS)
                if self._in_hand:
                    await desk.run(partial(jobs.renew, job_ids=list(self._in_hand)))


def _exchange(tx: Transaction, finished: list[int], room: int) -> list[Job]:
    jobs.remove(tx, finished)
    return jobs.claim(tx, room) if room > 0 else []
