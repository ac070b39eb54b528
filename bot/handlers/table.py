"""The one list of all that the bot reacts to. It drives routing, Telegram's menus, /help and the docs."""

from collections.abc import Callable

from bot.handlers import admin, asking, choosing, settings, sharing
from bot.handlers.command import Command, Handler, TimerHandler
from bot.language import translatable
from bot.replies.help import help_text, welcome_text
from bot.visit import Visit
from storage.transaction import Transaction


def _start(visit: Visit, payload: str) -> None:
    prefix, _, argument = payload.partition("_")
    if visit.event.is_private and prefix in START_LINKS:
        START_LINKS[prefix](visit, argument)
    else:
        visit.reply(welcome_text(visit.lang, visit.bot.username, is_private=visit.event.is_private))


def _help(visit: Visit, _: str) -> None:
    visit.reply(help_text(visit.lang, COMMANDS.values(), is_admin=visit.is_admin and visit.event.is_private))


_COMMANDS = (
    Command(
        "weighin", "anywhere", asking.weigh_in, translatable("Where a weight stands"), "168 58 m 25", True
    ),
    Command(
        "explain", "anywhere", asking.explain, translatable("How it is worked out"), "[168 58 m 25]", True
    ),
    Command(
        "population", "anywhere", choosing.population, translatable("Whom to compare with"), "[mx]", True
    ),
    Command("settings", "private", settings.show, translatable("Language, units and population")),
    Command("help", "anywhere", _help, translatable("What I can do"), takes_edits=True),
    Command("start", "anywhere", _start, translatable("A short introduction")),
    Command("refit", "admin", admin.refit, translatable("Fit a population from a survey file"), "[P]"),
    Command("models", "admin", admin.models, translatable("Populations, versions and their checks")),
    Command("rollback", "admin", admin.rollback, translatable("Go back one version"), "P"),
    Command("delete", "admin", admin.delete, translatable("Delete a population with its rows"), "P"),
    Command("stats", "admin", admin.stats, translatable("Counts that identify nobody")),
)
COMMANDS = {command.name: command for command in _COMMANDS}

# By the action that opens a button's data.
BUTTONS: dict[str, Handler] = {
    "pick": asking.pick,
    "in": asking.answer_pressed,
    "why": asking.explain_pressed,
    "others": choosing.offer_others,
    "use": choosing.use,
    "compare": choosing.compare,
    "share": sharing.share,
    "set": settings.change,
    "delete": admin.delete_pressed,
}

# Commands and button actions that need `Visit.is_group_admin`, which costs a call to Telegram.
GROUP_ADMIN_ACTIONS: set[str] = set()

# By the prefix of a `/start` link's payload.
START_LINKS: dict[str, Handler] = {"help": _help}

# Offered each private message that is no command, before it is read as a question. True means taken.
PRIVATE_MESSAGES: tuple[Callable[[Visit], bool], ...] = ()

# By the kind of timer.
TIMERS: dict[str, TimerHandler] = {}


def move_group(tx: Transaction, old_chat_id: int, new_chat_id: int) -> None:
    """Carry a group's games over to the supergroup that it became. Safe to repeat."""
