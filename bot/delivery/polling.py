"""Long polling that confirms only what is in the database."""

import asyncio
import logging
import warnings
from typing import Any

import telegram

from bot.delivery.backoff import insist
from bot.delivery.desk import OutageError
from bot.delivery.intake import Intake, QueueFullError
from bot.incoming import ALLOWED_UPDATES, Incoming

log = logging.getLogger(__name__)

_POLL_SECONDS = 15  # under the transport's read time-out

# `Bot.get_updates` fails as a whole if one update is beyond it, which would stop the bot for good.
warnings.filterwarnings("ignore", "Please use 'Bot.getUpdates'")


async def poll(bot: telegram.Bot, intake: Intake) -> None:
    await insist(bot.delete_webhook)
    log.info("Polling as @%s", bot.username)
    request: dict[str, Any] = {"timeout": _POLL_SECONDS, "allowed_updates": ALLOWED_UPDATES}
    while True:
        updates = await insist(lambda: bot.do_api_request("getUpdates", request))
        await _admit_patiently(intake, intake.read(updates))
        # The offset confirms all before it. It is sent once: after a silent week, ids may start lower.
        request["offset"] = updates[-1]["update_id"] + 1 if updates else None


async def _admit_patiently(intake: Intake, events: list[Incoming]) -> None:
    while True:
        try:
            return await intake.admit(events)
        except OutageError as error:
            log.warning("The database is down, busy or full (%s); updates stay with Telegram", error)
            await asyncio.sleep(1)
        except QueueFullError:
            await asyncio.sleep(0.25)
