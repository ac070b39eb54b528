"""A fit that an admin asked for in the chat."""

import msgspec
import telegram

from bot.delivery.desk import Desk
from bot.visit import Bot
from storage.jobs import Job


class FitRequest(msgspec.Struct, frozen=True, tag=True):
    chat_id: int


async def run_fit_job(telegram_bot: telegram.Bot, desk: Desk, bot: Bot, job: Job, request: FitRequest) -> None:
    raise NotImplementedError
