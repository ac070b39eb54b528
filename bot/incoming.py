"""The little that Weighin needs of a Telegram update. Only this is stored while it waits its turn."""

import re
from datetime import datetime
from typing import Literal

import msgspec
import telegram
from msgspec.structs import replace
from telegram.constants import ChatID, ChatType

from bot import clock

ALLOWED_UPDATES = ["message", "edited_message", "callback_query", "inline_query", "my_chat_member"]

# Ids that stand in for many people: anonymous admins, channels, and forwards from a linked channel.
_SHARED_IDS = {ChatID.ANONYMOUS_ADMIN, ChatID.FAKE_CHANNEL, ChatID.SERVICE_CHAT}
_COMMAND = re.compile(r"\s*/([A-Za-z]\w*)(?:@(\w+))?(.*)", re.DOTALL | re.ASCII)
# What a person can send that is not text. Any other message without text is a service notice.
_MEDIA = (
    "animation",
    "audio",
    "contact",
    "dice",
    "document",
    "location",
    "photo",
    "poll",
    "sticker",
    "story",
    "video",
    "video_note",
    "voice",
)

Kind = Literal["message", "edit", "press", "inline", "blocked", "unblocked", "migrated", "flood"]


class Sender(msgspec.Struct, frozen=True):
    id: int
    name: str


class Attachment(msgspec.Struct, frozen=True):
    file_id: str
    name: str | None
    size_bytes: int | None


class Incoming(msgspec.Struct, frozen=True, tag=True, omit_defaults=True):
    update_id: int
    kind: Kind
    chat_id: int
    sent_at: datetime
    sender: Sender | None = None  # None for an anonymous admin or a channel
    language_tag: str | None = None
    message_id: int | None = None  # for a press, the message with the button
    topic_id: int | None = None
    command: str | None = None
    text: str = ""  # after the command, if any; for a press, the button's data
    attachment: Attachment | None = None  # the message's file, or the file it replies to
    query_id: str | None = None
    new_chat_id: int | None = None
    is_from_anonymous_admin: bool = False

    @property
    def is_private(self) -> bool:
        return self.chat_id > 0


def incoming_from(update: telegram.Update, me: telegram.User) -> Incoming | None:
    """None for what is not meant for the bot, such as a group's own talk."""
    chat, user = update.effective_chat, update.effective_user
    if (chat and chat.type == ChatType.CHANNEL) or not (place := chat or user):
        return None
    event = Incoming(
        update.update_id,
        "message",
        place.id,
        clock.now(),
        sender=Sender(user.id, user.full_name) if user and user.id not in _SHARED_IDS else None,
        language_tag=user.language_code if user else None,
    )
    if message := update.message or update.edited_message:
        return _from_message(replace(event, kind="message" if update.message else "edit"), message, me)
    if press := update.callback_query:
        return replace(
            event,
            kind="press",
            query_id=press.id,
            text=press.data or "",
            message_id=press.message.message_id if press.message else None,
            topic_id=_topic_of(press.message),
        )
    if query := update.inline_query:
        return replace(event, kind="inline", query_id=query.id, text=query.query)
    if update.my_chat_member and event.is_private:
        is_blocked = update.my_chat_member.new_chat_member.status == telegram.ChatMember.BANNED
        return replace(event, kind="blocked" if is_blocked else "unblocked")
    return None


def _from_message(event: Incoming, message: telegram.Message, me: telegram.User) -> Incoming | None:
    if message.migrate_to_chat_id or message.migrate_from_chat_id:
        old_id, new_id = (
            message.migrate_from_chat_id or event.chat_id,
            message.migrate_to_chat_id or event.chat_id,
        )
        return replace(event, kind="migrated", chat_id=old_id, new_chat_id=new_id)
    command, text = None, message.text or message.caption or ""
    if match := _COMMAND.match(text):
        if match[2] and match[2].lower() != (me.username or "").lower():
            return None
        command, text = match[1].lower(), match[3]
    text, mentions = re.subn(rf"@{me.username}\b", " ", text, flags=re.IGNORECASE)
    replied_to = message.reply_to_message
    answers_me = bool(replied_to and replied_to.from_user and replied_to.from_user.id == me.id)
    if not (event.is_private or command or mentions or answers_me) or _is_noise(event, message, me):
        return None
    document = message.document or (replied_to.document if replied_to else None)
    return replace(
        event,
        sent_at=message.edit_date or message.date,
        sender=None if message.sender_chat else event.sender,
        is_from_anonymous_admin=bool(message.sender_chat and message.sender_chat.id == event.chat_id),
        message_id=message.message_id,
        topic_id=_topic_of(message),
        command=command,
        text=text.strip(),
        attachment=Attachment(document.file_id, document.file_name, document.file_size) if document else None,
    )


def _is_noise(event: Incoming, message: telegram.Message, me: telegram.User) -> bool:
    """The bot's own shared results, service notices, and edits to media such as a live location."""
    if message.via_bot and message.via_bot.id == me.id:
        return True
    if message.text or message.caption:
        return False
    return event.kind == "edit" or not any(getattr(message, kind) for kind in _MEDIA)


def _topic_of(message: telegram.MaybeInaccessibleMessage | None) -> int | None:
    # A plain chain of replies has a thread id too, but nothing can be sent to it.
    if isinstance(message, telegram.Message) and message.is_topic_message:
        return message.message_thread_id
    return None
