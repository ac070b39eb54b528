"""What the bot can send, as plain data that can wait in the database."""

import html
import re
from collections.abc import Sequence
from typing import TypeVar

import msgspec

T = TypeVar("T")

MAX_TEXT_LENGTH = 4096
MAX_CAPTION_LENGTH = 1024

_TAG = re.compile(r"<[^>]*>")


class Button(msgspec.Struct, frozen=True, omit_defaults=True):
    label: str
    data: str | None = None
    url: str | None = None


Keyboard = Sequence[Sequence[Button]]


class File(msgspec.Struct, frozen=True):
    name: str
    content: bytes


class Message(msgspec.Struct, frozen=True, tag=True, omit_defaults=True):
    chat_id: int
    html: str
    buttons: Keyboard = ()
    photo: bytes | None = None
    file: File | None = None
    topic_id: int | None = None
    reply_to: int | None = None


class Edit(msgspec.Struct, frozen=True, tag=True):
    """New text and buttons for a text message."""

    chat_id: int
    message_id: int
    html: str
    buttons: Keyboard = ()


class Toast(msgspec.Struct, frozen=True, tag=True):
    """The answer to a button press."""

    query_id: str
    text: str = ""
    is_alert: bool = False


class Card(msgspec.Struct, frozen=True):
    title: str
    description: str
    html: str


class InlineAnswer(msgspec.Struct, frozen=True, tag=True):
    """A card to share or, without one, a hint that opens the private chat."""

    query_id: str
    card: Card | None = None
    hint: str | None = None


ChatCall = Message | Edit
Call = ChatCall | Toast | InlineAnswer


def button(label: str, action: str, *arguments: object) -> Button:
    """A button for the handler that `bot.handlers.table.BUTTONS` lists under `action`."""
    return Button(label, ":".join([action, *map(str, arguments)]))


def in_rows(items: Sequence[T], width: int) -> list[Sequence[T]]:
    return [items[start : start + width] for start in range(0, len(items), width)]


def plain(markup: str) -> str:
    return html.unescape(_TAG.sub("", str(markup)))


def fitted_to_limits(message: Message) -> list[Message]:
    """Split a long text between lines, so no tag may span a line break. The last part has the buttons."""
    has_media = message.photo is not None or message.file is not None
    room = MAX_CAPTION_LENGTH if has_media else MAX_TEXT_LENGTH
    if _length(message.html) <= room:
        return [message]
    parts: list[list[str]] = [[]]
    for line in message.html.split("\n"):
        if _length(line) > room:
            parts.append([])
            room = MAX_TEXT_LENGTH
        parts[-1].append(line)
        room -= _length(line) + 1
    first, *rest = ("\n".join(part) for part in parts)
    messages = [msgspec.structs.replace(message, html=first, buttons=())]
    messages += [Message(message.chat_id, text, topic_id=message.topic_id) for text in rest if text.strip()]
    return [*messages[:-1], msgspec.structs.replace(messages[-1], buttons=message.buttons)]


def _length(markup: str) -> int:
    """In UTF-16 units, the stricter of the two ways that Telegram is said to count."""
    return len(plain(markup).encode("utf-16-le", "surrogatepass")) // 2
