"""Messages, files and queries, as tests read them and as the Bot API writes them."""

import time
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .markup import Formatted


def without_none(**fields):
    return {name: value for name, value in fields.items() if value is not None}


@dataclass
class File:
    id: str
    name: str
    data: bytes | None = field(repr=False)  # None for a photo, if the stand-in is told not to keep them.
    size_bytes: int
    size_px: tuple | None = None  # Photos only.
    claims: dict = field(default_factory=dict)  # Fields that the sender overrides; None leaves one out.

    def to_json(self):
        fields = {"file_id": self.id, "file_unique_id": f"u{self.id}", "file_size": self.size_bytes}
        if self.size_px:
            return fields | {"width": self.size_px[0], "height": self.size_px[1]}
        return without_none(**fields | {"file_name": self.name} | self.claims)


class Button(NamedTuple):
    text: str
    data: str | None
    url: str | None
    fields: dict


@dataclass(eq=False, repr=False)
class Message:
    chat: Any
    id: int
    sender: dict
    date: int
    content: Formatted = field(default_factory=Formatted)
    photo: File | None = None
    document: File | None = None
    keyboard: list = field(default_factory=list)
    thread_id: int | None = None  # The forum topic that it shows in.
    reply_to: "Message | None" = None
    extra: dict = field(default_factory=dict)  # Further Bot API fields.
    update: dict | None = None  # What told the bot of it; None if nothing did.
    edits: int = 0
    deleted: bool = False
    at: float = field(default_factory=time.monotonic)

    @property
    def text(self):
        """The text or caption, as a reader sees it."""
        return self.content.text

    @property
    def html(self):
        return self.content.source

    @property
    def buttons(self):
        return [
            Button(button["text"], button.get("callback_data"), button.get("url"), button)
            for row in self.keyboard
            for button in row
        ]

    @property
    def labels(self):
        return [button.text for button in self.buttons]

    def button(self, which):
        """The button at an index, or with a label, or else the only one whose label holds `which`."""
        if isinstance(which, int):
            return self.buttons[which]
        matches = [button for button in self.buttons if button.text == which]
        matches = matches or [button for button in self.buttons if which in button.text]
        assert len(matches) == 1, f"{len(matches)} buttons match {which!r} in {self!r}"
        return matches[0]

    def __repr__(self):
        kind = "photo" if self.photo else "document" if self.document else "message"
        return f"<{kind} {self.id} {self.text!r} {self.labels or ''}>"

    def to_json(self, with_reply=True):
        has_file = self.photo or self.document
        fields = without_none(
            message_id=self.id,
            date=self.date,
            chat=self.chat.to_json(),
            photo=self.photo and [self.photo.to_json()],
            document=self.document and self.document.to_json(),
            reply_markup={"inline_keyboard": self.keyboard} if self.keyboard else None,
        )
        if self.text:
            fields["caption" if has_file else "text"] = self.text
        if self.content.entities:
            fields["caption_entities" if has_file else "entities"] = self.content.entities
        # In a topic, a message that answers nothing comes as a reply to the topic's opening message.
        replied = self.reply_to or self.chat.topics.get(self.thread_id)
        if replied and with_reply:
            fields["reply_to_message"] = replied.to_json(with_reply=False)
        return fields | {"from": self.sender} | self._thread_fields() | self.extra

    def _thread_fields(self):
        if self.thread_id:
            return {"message_thread_id": self.thread_id, "is_topic_message": True}
        # A chain of replies has a thread id too, though nothing can be sent to it.
        root = self
        while root.reply_to and self.chat.type == "supergroup":
            root = root.reply_to
        return {} if root is self else {"message_thread_id": root.id}


class InlineResult(NamedTuple):
    title: str
    description: str
    text: str  # What choosing it posts.
    photo: File | None
    fields: dict


@dataclass
class Query:
    """A button press or an inline query, with the bot's answer once it has given one."""

    tg: Any = field(repr=False)
    kind: str
    id: str
    asked: str
    update: dict | None = field(default=None, repr=False)
    at: float = field(default_factory=time.monotonic, repr=False)
    answered_at: float | None = None
    expired: bool = False  # Set it to have the answer refused as too late.
    text: str = ""
    show_alert: bool = False
    url: str | None = None
    results: list = field(default_factory=list)
    button: dict | None = None
    is_personal: bool = False
    cache_time: int = 0

    def wait(self, timeout=None):
        self.tg.wait_until(lambda: self.answered_at, f"an answer to the {self.kind} {self.asked!r}", timeout)
        return self
