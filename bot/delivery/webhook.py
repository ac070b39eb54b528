"""The HTTP server: `/health`, and Telegram's webhook where there is one."""

import hashlib
import hmac
import json
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

import telegram
from aiohttp import web
from telegram.error import BadRequest

from bot.delivery.backoff import insist
from bot.delivery.desk import Desk, OutageError
from bot.delivery.intake import Intake, QueueFullError
from bot.errors import UserError
from bot.incoming import ALLOWED_UPDATES
from bot.language import translatable

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 1_000_000
_SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"


def _secret(bot: telegram.Bot) -> str:
    """Derived from the token, so that every replica has the same one without being told."""
    return hmac.new(bot.token.encode(), b"weighin webhook", hashlib.sha256).hexdigest()


async def register(bot: telegram.Bot, url: str) -> None:
    set_webhook = partial(bot.set_webhook, url, allowed_updates=ALLOWED_UPDATES, secret_token=_secret(bot))
    try:
        await insist(set_webhook, unless=(BadRequest,))
    except BadRequest as error:
        raise UserError(
            translatable("Telegram refused WEBHOOK_URL: {reason}"), reason=error.message
        ) from None
    log.info("Taking webhooks as @%s", bot.username)


@asynccontextmanager
async def listen(port: int, bot: telegram.Bot, desk: Desk, intake: Intake | None) -> AsyncIterator[None]:
    secret = _secret(bot).encode()

    async def health(_: web.Request) -> web.Response:
        if not desk.is_well:  # anyone may ask, so asking must not cost the desk any work
            raise web.HTTPServiceUnavailable
        return web.Response(text="ok")

    async def receive(request: web.Request) -> web.Response:
        offered = request.headers.get(_SECRET_HEADER, "").encode(errors="replace")
        if not (intake and hmac.compare_digest(offered, secret)):
            raise web.HTTPForbidden
        try:
            update = json.loads((await request.read()).decode(errors="replace"))
        except (ValueError, RecursionError, ConnectionError):
            raise web.HTTPBadRequest from None
        try:
            await intake.admit(intake.read([update]))
        except (OutageError, QueueFullError):
            raise web.HTTPServiceUnavailable from None  # Telegram will send it again
        return web.Response()

    app = web.Application(client_max_size=MAX_BODY_BYTES)
    # Any path, since a proxy in front may have rewritten it.
    app.add_routes([web.get("/health", health), web.post("/{path:.*}", receive)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "0.0.0.0", port).start()
        yield
    finally:
        await runner.cleanup()
