"""How long to wait before trying again."""

import random
from datetime import timedelta

from telegram.error import RetryAfter, TelegramError


def backoff_seconds(failures: int, longest: float) -> float:
    """Doubles from about half a second. The jitter keeps processes from retrying in step."""
    return min(0.25 * 2.0 ** min(failures, 20), longest) * random.uniform(0.75, 1)


def pause_after(error: TelegramError, failures: int, longest: float) -> float:
    if not isinstance(error, RetryAfter):
        return backoff_seconds(failures, longest)
    wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait
