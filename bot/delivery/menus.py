"""Telegram's command menus, from the table of commands. Admins find theirs in /help."""

import logging
from functools import partial
from itertools import product

import telegram
from telegram.error import BadRequest

from bot.delivery.backoff import insist
from bot.handlers.table import COMMANDS
from bot.language import DEFAULT_LANGUAGE, LANGUAGES, language_for

log = logging.getLogger(__name__)

_AUDIENCES = {
    "private": telegram.BotCommandScopeAllPrivateChats(),
    "group": telegram.BotCommandScopeAllGroupChats(),
}


async def publish_menus(bot: telegram.Bot) -> None:
    for code, (scope, audience) in product(LANGUAGES, _AUDIENCES.items()):
        commands = [command for command in COMMANDS.values() if command.scope in ("anywhere", scope)]
        menu = [(command.name, language_for(code).label(command.description)) for command in commands]
        language_code = None if code == DEFAULT_LANGUAGE else code
        try:
            await insist(partial(bot.set_my_commands, menu, audience, language_code), unless=(BadRequest,))
        except BadRequest:
            log.warning("Telegram refused the %s command menu in %s", scope, code)
