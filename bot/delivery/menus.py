"""Telegram's command menus, from the table of commands."""

import logging
from collections.abc import Collection
from functools import partial

import telegram
from telegram.error import BadRequest, Forbidden

from bot.delivery.backoff import insist
from bot.handlers.command import Scope
from bot.handlers.table import COMMANDS
from bot.language import DEFAULT_LANGUAGE, LANGUAGES, language_for

log = logging.getLogger(__name__)

_REFUSALS = (BadRequest, Forbidden)


async def publish_menus(bot: telegram.Bot, admin_ids: Collection[int]) -> None:
    menus: list[tuple[telegram.BotCommandScope, set[Scope]]] = [
        (telegram.BotCommandScopeAllPrivateChats(), {"anywhere", "private"}),
        (telegram.BotCommandScopeAllGroupChats(), {"anywhere", "group"}),
    ]
    menus += [(telegram.BotCommandScopeChat(admin), {"anywhere", "private", "admin"}) for admin in admin_ids]
    for audience, scopes in menus:
        try:
            for code in LANGUAGES:
                lang = language_for(code)
                menu = [
                    (each.name, lang.label(each.description))
                    for each in COMMANDS.values()
                    if each.scope in scopes
                ]
                language_code = None if code == DEFAULT_LANGUAGE else code
                await insist(partial(bot.set_my_commands, menu, audience, language_code), _REFUSALS)
        except _REFUSALS:
            log.warning(
                "Telegram refused a command menu. An admin gets theirs once they have opened the bot."
            )
