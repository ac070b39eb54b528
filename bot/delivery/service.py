"""`weighin serve`: starts the parts, and stops them in good order."""

import asyncio
import logging
import os
import signal
import threading
from contextlib import AsyncExitStack, closing, suppress

import telegram
from telegram.error import InvalidToken

from bot.config import Config
from bot.delivery import chores, polling, webhook
from bot.delivery.backoff import insist
from bot.delivery.desk import Desk
from bot.delivery.dispatcher import Dispatcher
from bot.delivery.intake import Intake
from bot.delivery.menus import publish_menus
from bot.delivery.stalls import Stalls
from bot.delivery.transport import open_session, telegram_bot
from bot.delivery.worker import Worker
from bot.errors import UserError
from bot.language import translatable
from bot.populations.library import ModelCache
from bot.visit import Bot
from storage import jobs
from storage.database import Database

log = logging.getLogger(__name__)

DEFAULT_PORT = 8080
# Heroku kills 30 seconds after SIGTERM. What is left undone stays in the queue.
_DRAIN_SECONDS = 10
_STOP_SECONDS = 17
_ABANDON_SECONDS = 21
# Longer than any handler takes between two statements.
_SILENT_TRANSACTION_SECONDS = 15
_SIGNALS = (signal.SIGTERM, signal.SIGINT)


async def serve(config: Config, token: str, database: Database) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in _SIGNALS:
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    database.limit_silence(_SILENT_TRANSACTION_SECONDS)
    try:
        async with open_session() as session:
            with closing(Desk(database)) as desk:
                await _serve_until(stop, config, telegram_bot(session, token, config.telegram_api_url), desk)
    except InvalidToken:
        raise UserError(
            translatable("Telegram rejected TELEGRAM_BOT_TOKEN. Copy the token again from @BotFather.")
        ) from None
    finally:
        for number in _SIGNALS:
            signal.signal(number, signal.SIG_IGN)  # already stopping
    log.info("Stopped")


async def _serve_until(stop: asyncio.Event, config: Config, api: telegram.Bot, desk: Desk) -> None:
    stopping = asyncio.create_task(stop.wait())
    stopping.add_done_callback(lambda _: _set_deadline())
    await _first_of(stopping, asyncio.create_task(_prepare(api, desk)))
    if stop.is_set():
        return
    bot, stalls = Bot(api.username, config.admin_ids, ModelCache()), Stalls()
    dispatcher = Dispatcher(desk, Worker(api, desk, bot, stalls), stalls)
    dispatching = asyncio.create_task(dispatcher.run())
    menus = asyncio.create_task(publish_menus(api))
    sources = [
        asyncio.create_task(_receive(config, api, desk, Intake(api, desk, dispatcher.wake))),
        asyncio.create_task(chores.fire_timers(desk, bot, dispatcher.wake)),
        asyncio.create_task(chores.sweep(desk)),
    ]
    try:
        await _first_of(stopping, dispatching, *sources)
    finally:
        stop.set()
        for task in (menus, *sources):
            task.cancel()
        await asyncio.gather(menus, *sources, return_exceptions=True)
        dispatcher.drain(_DRAIN_SECONDS)
        with suppress(TimeoutError):
            await asyncio.wait_for(dispatching, _STOP_SECONDS)


async def _prepare(api: telegram.Bot, desk: Desk) -> None:
    await insist(api.get_me)
    if not desk.database.is_shared:
        await desk.run(jobs.release_all)  # whoever held these leases was this machine's last process


def _set_deadline() -> None:
    """A thread that waits on a silent database cannot be cancelled, and would keep the process alive."""

    def abandon() -> None:
        log.error("Stopped without waiting any longer for the database or the network")
        os._exit(1)

    deadline = threading.Timer(_ABANDON_SECONDS, abandon)
    deadline.daemon = True
    deadline.start()


async def _first_of(*tasks: asyncio.Task[object]) -> None:
    """Wait for any task to end, and raise what it raised."""
    done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    for task in done:
        task.result()


async def _receive(config: Config, api: telegram.Bot, desk: Desk, intake: Intake) -> None:
    async with AsyncExitStack() as stack:
        if config.webhook_url or config.port:
            port = config.port or DEFAULT_PORT
            try:
                await stack.enter_async_context(
                    webhook.listen(port, api, desk, intake if config.webhook_url else None)
                )
            except OSError as error:
                raise UserError(
                    translatable("Cannot listen on port {port}: {reason}. Set PORT to a free one."),
                    port=port,
                    reason=error.strerror,
                ) from None
        if config.webhook_url:
            await webhook.register(api, config.webhook_url)
            await asyncio.Future()  # until cancelled
        else:
            await polling.poll(api, intake)
