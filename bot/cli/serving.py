"""`weighin serve`."""

import asyncio
import gc
import os
import re
import signal

import click

from bot import logs
from bot.config import Config
from bot.delivery import service
from bot.errors import UserError
from bot.language import translatable
from bot.startup import open_database


@click.command()
def serve() -> None:
    """Run the bot: long polling, or a webhook if WEBHOOK_URL is set."""
    # Until it serves, there is nothing to finish. A container's first process would ignore the signal.
    signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
    config = Config.from_environment()
    token = config.telegram_bot_token
    if not token or not re.fullmatch(r"[\w:-]+", token, re.ASCII):
        raise UserError(
            translatable(
                "Set TELEGRAM_BOT_TOKEN to your bot's token. "
                "To get one, send /newbot to @BotFather in Telegram."
            )
        )
    if config.dyno and not config.database_url:
        raise UserError(
            translatable(
                "This host wipes its disk at every restart, and SQLite would lose everything. "
                "Add PostgreSQL (heroku addons:create heroku-postgresql), which sets DATABASE_URL."
            )
        )
    logs.configure(config.weighin_log_level, token)
    with open_database(config, with_key=True) as database:
        gc.freeze()  # what the imports made lives for good, so the collector need not go over it
        asyncio.run(service.serve(config, token, database))
