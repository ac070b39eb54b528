"""The one thread that talks to the database and draws, so that the event loop never waits for either."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from typing import TypeVar

from bot.delivery.backoff import backoff_seconds
from storage.database import Database, is_outage
from storage.transaction import Transaction

T = TypeVar("T")
log = logging.getLogger(__name__)

_LONGEST_PAUSE_SECONDS = 2
# A serving process uses its database several times a second.
_SILENCE_SECONDS = 10


class OutageError(Exception):
    """The database is down, busy or full."""


class Desk:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._thread = ThreadPoolExecutor(1, "desk")
        self._is_well_until = 0.0

    @property
    def is_well(self) -> bool:
        """Whether the database answered the last time, and lately."""
        return time.monotonic() < self._is_well_until

    async def attempt(self, work: Callable[[Transaction], T]) -> T:
        """Run `work` in a transaction, once."""
        try:
            result = await asyncio.get_running_loop().run_in_executor(self._thread, self._transact, work)
        except Exception as error:
            if is_outage(error):
                self._is_well_until = 0
                raise OutageError(type(error.__cause__).__name__) from None
            raise
        self._is_well_until = time.monotonic() + _SILENCE_SECONDS
        return result

    async def run(self, work: Callable[[Transaction], T]) -> T:
        """Run `work` in a transaction, waiting out any outage.

        A commit can take effect and still be reported as failed, so `work` must be safe to repeat.
        """
        failures = count(1)
        while True:
            try:
                return await self.attempt(work)
            except OutageError as error:
                log.warning("The database is down, busy or full (%s); trying again", error)
                await asyncio.sleep(backoff_seconds(next(failures), _LONGEST_PAUSE_SECONDS))

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _transact(self, work: Callable[[Transaction], T]) -> T:
        with self.database.transaction() as tx:
            return work(tx)
