"""The one list of all that the bot reacts to. It drives routing, Telegram's menus, /help and the docs."""

from collections.abc import Callable

from bot.games import challenge, guessing, joining, leaderboard, lineup, reminders
from bot.handlers import admin, asking, choosing, privacy, settings, sharing
from bot.handlers.command import Command, Handler, TimerHandler
from bot.language import translatable
from bot.replies.help import help_text, welcome_text
from bot.tracking import aiming, opting_in, weighing
from bot.visit import Visit
from storage import games
from storage.transaction import Transaction


def _start(visit: Visit, payload: str) -> None:
    prefix, _, argument = payload.partition("_")
    if visit.event.is_private and prefix in START_LINKS:
        START_LINKS[prefix](visit, argument)
    else:
        visit.reply(welcome_text(visit.lang, visit.bot.username, is_private=visit.event.is_private))


def _help(visit: Visit, _: str) -> None:
    visit.reply(help_text(visit.lang, COMMANDS.values(), is_admin=visit.is_admin and visit.event.is_private))


def _in_private(handler: Handler) -> Handler:
    """For a button whose reply holds saved data: its data, sent from a group, does nothing."""
    return lambda visit, argument: handler(visit, argument) if visit.event.is_private else None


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
    Command(
        "track", "private", opting_in.track, translatable("Start tracking your weight"), "172 70 f 41", True
    ),
    Command("log", "private", weighing.log, translatable("Add a weigh-in"), "69.5", True),
    Command("undo", "private", weighing.undo, translatable("Take back the last weigh-in")),
    Command("trend", "private", weighing.show_trend, translatable("Your weigh-ins and their trend")),
    Command("goal", "private", aiming.goal, translatable("A goal to lose, gain or hold"), "68"),
    Command("export", "private", privacy.export, translatable("All that I keep about you")),
    Command("forget", "private", privacy.forget, translatable("Delete all that I keep about you"), "[yes]"),
    Command("guess", "group", guessing.guess, translatable("Guess an imaginary person's percentile")),
    Command(
        "challenge", "group", challenge.challenge, translatable("Start a challenge of some weeks"), "[4]"
    ),
    Command("standings", "group", challenge.show_standings, translatable("How the challenge is going")),
    Command("lineup", "group", lineup.lineup, translatable("The percentiles of those who agree")),
    Command("leave", "group", challenge.leave, translatable("Leave the challenge")),
    Command("settings", "private", settings.show, translatable("Language, units and population")),
    Command("privacy", "anywhere", privacy.privacy, translatable("What I keep, and for how long")),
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
    "track": _in_private(opting_in.pick),
    "jump": _in_private(weighing.answer_query),
    "goal": _in_private(aiming.change),
    "join": _in_private(joining.accept_safe_goal),
    "leave": _in_private(challenge.leave_pressed),
    "remind": _in_private(reminders.switch),
    "forget": _in_private(privacy.forget_pressed),
    "end": challenge.end_pressed,
    "guess": guessing.guess_pressed,
    "reveal": guessing.reveal_pressed,
    "lineup": lineup.pressed,
    "delete": admin.delete_pressed,
}

# Commands and button actions that need `Visit.is_group_admin`, which costs a call to Telegram.
GROUP_ADMIN_ACTIONS = {"challenge", "end"}

# By the prefix of a `/start` link's payload.
START_LINKS: dict[str, Handler] = {"help": _help, "track": opting_in.track, "join": joining.follow_link}

# Offered each private message that is no command, before it is read as a question. True means taken.
PRIVATE_MESSAGES: tuple[Callable[[Visit], bool], ...] = (
    admin.take_file,
    opting_in.take_answer,
    weighing.take_bare_weight,
)

# By the kind of timer.
TIMERS: dict[str, TimerHandler] = {
    challenge.WEEKLY_TIMER: challenge.on_week,
    challenge.LAST_CALL_TIMER: challenge.on_last_call,
    challenge.RESULT_TIMER: challenge.on_result,
    guessing.REVEAL_TIMER: guessing.on_time_up,
    leaderboard.EXPIRY_TIMER: leaderboard.on_expiry,
    lineup.SHOW_TIMER: lineup.on_time_up,
}


def move_group(tx: Transaction, old_chat_id: int, new_chat_id: int) -> None:
    """Carry a group's games over to the supergroup that it became. Safe to repeat."""
    games.move(tx, old_chat_id, new_chat_id)
