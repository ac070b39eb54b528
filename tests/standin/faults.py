"""Trouble on demand, and Telegram's rate limits."""

import math
import time
from collections import defaultdict, deque
from dataclasses import dataclass

from .calls import too_many_requests

# Telegram's limits are approximate, and a bot that keeps to them exactly still arrives with some jitter.
JITTER_S = 0.1


@dataclass
class Fault:
    """What befalls the calls that match. Without `times` or `seconds` it lasts until `clear()`."""

    status: int | None = None  # 429, or a 5xx.
    retry_after: int = 1
    hang: bool = False  # No answer until the caller gives up or the fault is cleared, when it is dropped.
    drop: bool = False  # The connection closes with no answer.
    latency_s: float = 0
    after: bool = False  # The call takes effect first, so that only its answer is lost or late.
    method: str | None = None  # None means all but getUpdates.
    chat_id: int | None = None
    times: int | None = None
    seconds: float | None = None
    hits: int = 0
    cleared: bool = False

    def __post_init__(self):
        self._ends_at = math.inf if self.seconds is None else time.monotonic() + self.seconds

    @property
    def is_over(self):
        return self.cleared or time.monotonic() >= self._ends_at

    def clear(self):
        self.cleared = True

    def strikes(self, call):
        matches = call.method == self.method if self.method else call.method != "getUpdates"
        if self.is_over or self.hits == self.times or not matches or self.chat_id not in {None, call.chat_id}:
            return False
        self.hits += 1
        return True


class RateLimits:
    def __init__(self, group_per_minute, overall_per_second):
        self._overall = (deque(maxlen=overall_per_second), 1)
        self._groups = defaultdict(lambda: (deque(maxlen=group_per_minute), 60))

    def spend(self, chat, message_count=1):
        now = time.monotonic()
        windows = [self._overall] if chat.type == "private" else [self._overall, self._groups[chat.id]]
        for times, span_s in windows:
            if len(times) == times.maxlen and (wait_s := times[0] + span_s - JITTER_S - now) > 0:
                raise too_many_requests(math.ceil(wait_s))
        for times, _ in windows:
            times.extend([now] * message_count)
