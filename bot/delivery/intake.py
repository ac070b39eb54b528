"""Admits updates to the queue. Only once they are there may Telegram be told that they arrived."""

import json
import logging
from collections.abc import Callable, Sequence
from functools import partial

import msgspec
import telegram

from bot import clock
from bot.delivery.desk import Desk
from bot.delivery.floods import FloodGate
from bot.delivery.lanes import INBOX, inbox_lane
from bot.incoming import Incoming, incoming_from
from storage import jobs, seen
from storage.jobs import NewJob
from storage.transaction import Transaction

log = logging.getLogger(__name__)

# Past either of these, updates stay with Telegram, which keeps them for a day.
MAX_WAITING_UPDATES = 1_000
MAX_JOBS = 10_000


class QueueFullError(Exception):
    pass


class Intake:
    def __init__(self, bot: telegram.Bot, desk: Desk, on_admitted: Callable[[], None]) -> None:
        self._bot = bot
        self._desk = desk
        self._on_admitted = on_admitted
        self._gate = FloodGate()

    def read(self, raw_updates: Sequence[object]) -> list[Incoming]:
        """Those that are meant for the bot and are no part of a flood, each once."""
        events = {event.update_id: event for raw in raw_updates if (event := self._read(raw))}
        return [passed for event in events.values() if (passed := self._gate.screen(event))]

    async def admit(self, events: Sequence[Incoming]) -> None:
        """Make these durable, or raise `QueueFullError` or `OutageError`."""
        if events:
            await self._desk.attempt(partial(_store, events=events))
            self._on_admitted()

    def _read(self, raw: object) -> Incoming | None:
        try:
            # JSON can spell half of a surrogate pair, which no later step could encode.
            fields = json.loads(json.dumps(raw, ensure_ascii=False).encode(errors="replace"))
            event = incoming_from(telegram.Update.de_json(fields, self._bot), self._bot.bot)
            # The library checks no types, and what is admitted has to come out of the queue again.
            return event and msgspec.msgpack.decode(msgspec.msgpack.encode(event), type=Incoming)
        except Exception:
            log.exception("Skipped an update that could not be read")
            return None


def _store(tx: Transaction, events: Sequence[Incoming]) -> None:
    updates, in_all = jobs.backlog(tx, INBOX)
    if updates >= MAX_WAITING_UPDATES or in_all >= MAX_JOBS:
        raise QueueFullError
    new_ids = seen.record(tx, [event.update_id for event in events], clock.now().timestamp())
    jobs.add(tx, [NewJob(inbox_lane(event), event) for event in events if event.update_id in new_ids])
