"""Trying again, and how long to wait first."""

import asyncio
import logging
import random
import warnings
from collections.abc import Awaitable, Callable
from datetime import timedelta
from itertools import count
from typing import TypeVar

from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError

T = TypeVar("T")
log = logging.getLogger(__name__)

_LONGEST_PAUSE_SECONDS = 5

# `pause_after` takes both the old type and the new.
warnings.filterwarnings("ignore", ".*attribute `retry_after` will be of type")


def backoff_seconds(failures: int, longest: float) -> float:
    """Doubles from about half a second. The jitter keeps processes from retrying in step."""
    return min(0.25 * 2.0 ** min(failures, 20), longest) * random.uniform(0.75, 1)


def pause_after(error: TelegramError, failures: int, longest: float) -> float:
    if not isinstance(error, RetryAfter):
        return backoff_seconds(failures, longest)
    wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait


async def insist(call: Callable[[], Awaitable[T]], unless: tuple[type[TelegramError], ...] = ()) -> T:
    """Repeat a call until it succeeds, the token is rejected, or it fails with one of `unless`."""
    failures = count(1)
    while True:
        try:
            return await call()
        except TelegramError as error:
            if isinstance(error, (InvalidToken, *unless)):
                raise
            if isinstance(error, Conflict):
                log.warning("Another process is polling with this token, or has set a webhook")
            else:
                log.warning("Telegram cannot be reached (%s); trying again", type(error).__name__)
            await asyncio.sleep(pause_after(error, next(failures), _LONGEST_PAUSE_SECONDS))
