"""What runs by the clock: firing timers, and sweeping away what has expired."""

import asyncio
import logging
from collections.abc import Callable
from datetime import timedelta
from functools import partial

from bot import clock
from bot.delivery import lanes
from bot.delivery.desk import Desk
from bot.handlers import table
from bot.visit import Bot, Turn
from storage import jobs, notes, seen, timers
from storage.timers import Timer
from storage.transaction import Transaction

log = logging.getLogger(__name__)

_SWEEP_SECONDS = 5
_PILE_OF_UPDATES = 80  # fewer than one poll brings, and more than one person's flood
_FAILED_TIMER_PAUSE = timedelta(minutes=10)


async def fire_timers(desk: Desk, bot: Bot, on_fired: Callable[[], None]) -> None:
    while True:
        for timer in await desk.run(_due):
            try:
                await desk.run(partial(_fire, bot=bot, timer=timer))
            except Exception:
                log.exception("A %s timer failed, and will be tried again", timer.kind)
                now = clock.now()
                await desk.run(
                    partial(timers.postpone, timer=timer, now=now, until=now + _FAILED_TIMER_PAUSE)
                )
            on_fired()
        await asyncio.sleep(1)


async def sweep(desk: Desk) -> None:
    while True:
        await desk.run(_prune)
        await desk.run(lambda _: desk.database.scrub())
        await asyncio.sleep(_SWEEP_SECONDS)


def _due(tx: Transaction) -> list[Timer]:
    """None while updates are piled up, as after an outage: some may have been sent before a deadline."""
    waiting, _ = jobs.backlog(tx, lanes.INBOX)
    return [] if waiting > _PILE_OF_UPDATES else timers.due(tx, clock.now(), lanes.NOTICES_PER_SECOND)


def _fire(tx: Transaction, bot: Bot, timer: Timer) -> None:
    turn = Turn(bot, tx)
    if timers.take(tx, timer, turn.now):
        table.TIMERS[timer.kind](turn, timer.subject_id)
        lanes.post(tx, turn.calls)


def _prune(tx: Transaction) -> None:
    now = clock.now().timestamp()
    notes.prune(tx, now)
    seen.prune(tx, now)
