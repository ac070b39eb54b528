"""Admits updates to the queue. Only once they are there may Telegram be told that they arrived."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

import telegram
from cachetools import TTLCache
from msgspec.structs import replace

from bot import clock
from bot.delivery.desk import Desk
from bot.delivery.lanes import INBOX, inbox_lane
from bot.incoming import Incoming, incoming_from
from storage import jobs, seen
from storage.jobs import NewJob
from storage.transaction import Transaction

log = logging.getLogger(__name__)

# Past this, updates stay with Telegram, which keeps them for a day.
MAX_WAITING_UPDATES = 1_000
FLOOD_SECONDS = 60
FLOOD_UPDATES = 60
# Typing sends an inline query at almost every key.
FLOOD_INLINE_QUERIES = 300
_FLOOD_SENDERS_WATCHED = 20_000


class QueueFullError(Exception):
    pass


class FloodGate:
    """Lets each sender through so many times a minute. Asked again about an update, it says the same."""

    def __init__(self) -> None:
        self._recent: TTLCache[tuple[int, bool], dict[int, float]] = TTLCache(
            _FLOOD_SENDERS_WATCHED, FLOOD_SECONDS
        )
        self._warned_by_update: TTLCache[int, int] = TTLCache(_FLOOD_SENDERS_WATCHED, FLOOD_SECONDS)

    def screen(self, event: Incoming) -> Incoming | None:
        """The event itself, or a notice in its place, or nothing."""
        if event.kind in ("blocked", "unblocked", "migrated"):
            return event
        sender_id, is_inline = event.sender.id if event.sender else event.chat_id, event.kind == "inline"
        # By when it was sent, so that a backlog after an outage is not taken for a flood.
        sent_at = event.sent_at.timestamp()
        recent = self._recent.get((sender_id, is_inline), {})
        recent = {update_id: at for update_id, at in recent.items() if abs(sent_at - at) < FLOOD_SECONDS}
        if event.update_id in recent or len(recent) < (FLOOD_INLINE_QUERIES if is_inline else FLOOD_UPDATES):
            self._recent[sender_id, is_inline] = recent | {event.update_id: sent_at}
            return event
        if not is_inline and self._warned_by_update.setdefault(sender_id, event.update_id) == event.update_id:
            return replace(event, kind="flood", text="")
        return None


class Intake:
    def __init__(self, bot: telegram.Bot, desk: Desk, on_admitted: Callable[[], None]) -> None:
        self._bot = bot
        self._desk = desk
        self._on_admitted = on_admitted
        self._gate = FloodGate()

    async def admit(self, raw_updates: Sequence[dict[str, Any]]) -> None:
        """Make these durable, or raise `QueueFullError` or `OutageError`."""
        read = (event for raw in raw_updates if (event := self._read(raw)))
        events = {event.update_id: passed for event in read if (passed := self._gate.screen(event))}
        if events:
            await self._desk.attempt(lambda tx: _store(tx, events))
            self._on_admitted()

    def _read(self, raw: dict[str, Any]) -> Incoming | None:
        try:
            return incoming_from(telegram.Update.de_json(raw, self._bot), self._bot.bot)
        except Exception:
            log.exception("Skipped an update that could not be read")
            return None


def _store(tx: Transaction, events: dict[int, Incoming]) -> None:
    if jobs.count_under(tx, INBOX) >= MAX_WAITING_UPDATES:
        raise QueueFullError
    new_ids = seen.record(tx, events.keys(), clock.now().timestamp())
    jobs.add(
        tx, [NewJob(inbox_lane(event), event) for event in events.values() if event.update_id in new_ids]
    )
