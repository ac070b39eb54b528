"""Long polling that confirms only what is in the database."""

import asyncio
import logging
import warnings
from collections.abc import Awaitable, Callable
from itertools import count
from typing import Any, TypeVar

import telegram
from telegram.error import BadRequest, Conflict, InvalidToken, TelegramError

from bot.delivery.backoff import pause_after
from bot.delivery.desk import OutageError
from bot.delivery.intake import Intake, QueueFullError
from bot.incoming import ALLOWED_UPDATES

T = TypeVar("T")
log = logging.getLogger(__name__)

_POLL_SECONDS = 15  # under the transport's read time-out
_LONGEST_PAUSE_SECONDS = 5

# `Bot.get_updates` fails as a whole if one update is beyond it, which would stop the bot for good.
warnings.filterwarnings("ignore", "Please use 'Bot.getUpdates'")


async def poll(bot: telegram.Bot, intake: Intake) -> None:
    await insist(bot.delete_webhook)
    log.info("Polling as @%s", bot.username)
    request: dict[str, Any] = {"timeout": _POLL_SECONDS, "allowed_updates": ALLOWED_UPDATES}
    while True:
        updates = await insist(lambda: bot.do_api_request("getUpdates", request))
        await _admit_patiently(intake, updates)
        # The offset confirms all before it. It is sent once: after a silent week, ids may start lower.
        request["offset"] = updates[-1]["update_id"] + 1 if updates else None


async def insist(call: Callable[[], Awaitable[T]]) -> T:
    """Repeat a call until Telegram can be reached."""
    failures = count(1)
    while True:
        try:
            return await call()
        except (InvalidToken, BadRequest):
            raise
        except TelegramError as error:
            if isinstance(error, Conflict):
                log.warning("Another process is polling with this token, or has set a webhook")
            else:
                log.warning("Telegram cannot be reached (%s); trying again", type(error).__name__)
            await asyncio.sleep(pause_after(error, next(failures), _LONGEST_PAUSE_SECONDS))


async def _admit_patiently(intake: Intake, updates: list[dict[str, Any]]) -> None:
    while True:
        try:
            return await intake.admit(updates)
        except OutageError as error:
            log.warning("The database is down, busy or full (%s); updates stay with Telegram", error)
            await asyncio.sleep(1)
        except QueueFullError:
            await asyncio.sleep(0.25)
