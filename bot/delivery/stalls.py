"""Tells the calls that Telegram has left hanging from those that it is merely slow to answer."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

_TIMES_USUAL = 3
_SHORTEST_SECONDS = 0.5
# Anything slower is a stall, and says nothing about the usual.
_LONGEST_SECONDS = 4
_SMOOTHING = 0.1


class Stalls:
    def __init__(self) -> None:
        self._began_at: dict[object, float] = {}
        self._usual_seconds = 0.3

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Wrap a call to Telegram."""
        call = object()
        self._began_at[call] = time.monotonic()
        try:
            yield
        finally:
            seconds = time.monotonic() - self._began_at.pop(call)
            if seconds < _LONGEST_SECONDS:
                self._usual_seconds += _SMOOTHING * (seconds - self._usual_seconds)

    def count(self) -> int:
        patience = min(max(_TIMES_USUAL * self._usual_seconds, _SHORTEST_SECONDS), _LONGEST_SECONDS)
        overdue = time.monotonic() - patience
        return sum(began_at < overdue for began_at in self._began_at.values())
