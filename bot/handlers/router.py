"""Takes each update to its handler."""

import hashlib
from dataclasses import dataclass

from bot.errors import UserError
from bot.handlers import asking, sharing, table
from bot.handlers.command import Command
from bot.incoming import Incoming
from bot.outgoing import plain
from bot.visit import MAX_TOAST_LENGTH, Visit
from storage import users

# A client resends an unanswered press, and people tap twice.
REPEATED_PRESS_SECONDS = 30


@dataclass(frozen=True)
class LastPress:
    digest: bytes


def route(visit: Visit) -> None:
    event = visit.event
    if (
        event.is_private
        and event.kind != "inline"
        and visit.user.has_blocked_bot != (event.kind == "blocked")
    ):
        users.set_blocked(visit.tx, event.chat_id, event.kind == "blocked")
    match event.kind:
        case "message" | "edit":
            _route_message(visit)
        case "press":
            _route_press(visit)
        case "inline":
            sharing.offer_card(visit)
        case "migrated" if event.new_chat_id:
            table.move_group(visit.tx, event.chat_id, event.new_chat_id)
        case "flood":
            visit.toast()
            visit.reply(
                visit.lang.say(
                    "That is more than I can take from one person, so I am skipping your messages for now. "
                    "Wait a minute, then send again what I did not answer."
                )
            )


def explain_error(visit: Visit, error: UserError) -> None:
    event, text = visit.event, error.worded(visit.lang)
    is_too_long = event.is_private and len(plain(text)) > MAX_TOAST_LENGTH
    if event.kind == "press" and not is_too_long:
        visit.toast(plain(text), is_alert=True)
    elif event.kind in ("message", "edit", "press"):
        visit.toast()
        visit.reply(text)


def needs_group_role(event: Incoming) -> bool:
    action = event.text.partition(":")[0] if event.kind == "press" else event.command
    return not event.is_private and action in table.GROUP_ADMIN_ACTIONS


def _route_message(visit: Visit) -> None:
    event = visit.event
    if command := table.COMMANDS.get(event.command or ""):
        if _may_run(visit, command):
            command.handler(visit, event.text)
    elif event.command and not event.is_private:
        return  # another bot's, perhaps
    elif not (event.is_private and not event.command and any(take(visit) for take in table.PRIVATE_MESSAGES)):
        asking.answer_text(visit)


def _may_run(visit: Visit, command: Command) -> bool:
    """If not, says why and what to do."""
    lang, is_private = visit.lang, visit.event.is_private
    if command.scope == "admin" and not (is_private and visit.is_admin):
        visit.reply(lang.say("Only this bot's admins can do that, from their own account in a private chat."))
    elif command.scope == "private" and not is_private:
        link = visit.start_button(lang.label("Open a private chat"), "help")
        visit.reply(
            lang.say("/{name} works only in a private chat with me.", name=command.name), buttons=[[link]]
        )
    elif command.scope == "group" and is_private:
        visit.reply(lang.say("/{name} is for groups. Add me to one and send it there.", name=command.name))
    elif visit.event.kind == "edit" and not command.takes_edits:
        visit.reply(
            lang.say(
                "I changed nothing for that edit. Send /{name} again as a new message.", name=command.name
            )
        )
    else:
        return True
    return False


def _route_press(visit: Visit) -> None:
    event = visit.event
    action, _, argument = event.text.partition(":")
    press = LastPress(hashlib.sha256(f"{event.message_id} {event.text}".encode()).digest())
    if visit.notes.recall(LastPress) != press and (handler := table.BUTTONS.get(action)):
        visit.notes.keep(press, REPEATED_PRESS_SECONDS)
        handler(visit, argument)
    visit.toast()
