"""What a handler works with. It reads and writes through `tx` and queues what to send.

A handler does no waiting and sends nothing itself: its messages leave only once its changes are
committed. If it raises, both are dropped.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from markupsafe import Markup

from bot import clock
from bot.errors import UserError
from bot.incoming import Incoming, Sender
from bot.language import language_for, translatable
from bot.outgoing import Button, Call, Edit, File, Keyboard, Message, Toast, fitted_to_limits
from bot.populations.library import Library, ModelCache
from bot.replies.asker import Asker
from bot.replies.open_question import QUESTION_SECONDS, OpenQuestion
from bot.replies.reply import Reply
from storage import users
from storage.notes import Notes
from storage.transaction import Transaction

MAX_TOAST_LENGTH = 200


@dataclass(frozen=True)
class Bot:
    """What stays the same from one update to the next."""

    username: str
    admin_ids: frozenset[int]
    models: ModelCache


class Turn:
    """One transaction's work. A timer gets this; an update gets a `Visit`."""

    def __init__(self, bot: Bot, tx: Transaction) -> None:
        self.bot = bot
        self.tx = tx
        self.now = clock.now()
        self.library = Library(tx, bot.models)
        self.calls: list[Call] = []

    def send(
        self,
        chat_id: int,
        text: Markup,
        *,
        buttons: Keyboard = (),
        photo: bytes | None = None,
        file: File | None = None,
        topic_id: int | None = None,
        reply_to: int | None = None,
    ) -> None:
        self.calls += fitted_to_limits(Message(chat_id, str(text), buttons, photo, file, topic_id, reply_to))

    def notify(self, user_id: int, text: Markup, *, buttons: Keyboard = ()) -> None:
        """Write to someone unprompted, unless they have blocked the bot."""
        if not users.find(self.tx, user_id).has_blocked_bot:
            self.send(user_id, text, buttons=buttons)

    def start_button(self, label: str, *payload: object) -> Button:
        """Opens the private chat, and there runs the handler in `START_LINKS` that `payload[0]` names."""
        return Button(label, url=f"https://t.me/{self.bot.username}?start={'_'.join(map(str, payload))}")


class Visit(Turn):
    def __init__(self, bot: Bot, tx: Transaction, event: Incoming, *, is_group_admin: bool = False) -> None:
        super().__init__(bot, tx)
        self.event = event
        self.user = users.find(tx, event.sender.id) if event.sender else users.User()
        self.lang = language_for(self.preferences.language or event.language_tag)
        # Looked up only for the actions in `GROUP_ADMIN_ACTIONS`.
        self.is_group_admin = is_group_admin or event.is_from_anonymous_admin

    @property
    def preferences(self) -> users.Preferences:
        return self.user.preferences

    @property
    def sender(self) -> Sender:
        """Who wrote. Asking this of an anonymous message ends the handler with an explanation."""
        if self.event.sender is None:
            raise UserError(
                translatable(
                    "I can't tell who you are while you post anonymously or as a channel. "
                    "Send that again from your own account, or write to me in private."
                )
            )
        return self.event.sender

    @property
    def is_admin(self) -> bool:
        return self.event.sender is not None and self.event.sender.id in self.bot.admin_ids

    @property
    def notes(self) -> Notes:
        return Notes(self.tx, self.sender.id, self.event.chat_id, self.now)

    @cached_property
    def open_question(self) -> OpenQuestion | None:
        return self.notes.recall(OpenQuestion) if self.event.sender else None

    def ask(self, note: OpenQuestion, text: Markup, action: str) -> None:
        """`action` is that of its buttons."""
        self.open_question = note
        self.notes.keep(note, QUESTION_SECONDS)
        self.reply(text, buttons=note.buttons(self.lang, action))

    def close_question(self) -> None:
        if self.open_question:
            self.open_question = None
            self.notes.discard(OpenQuestion)

    @property
    def asker(self) -> Asker:
        return Asker(self.lang, self.library, self.event.language_tag, self.preferences)

    def prefer(self, **changes: str | None) -> None:
        """Save the sender's preferences. With no changes, it still gives them a row in `users`."""
        self.user = self.user._replace(preferences=replace(self.preferences, **changes))  # type: ignore[arg-type]
        self.lang = language_for(self.preferences.language or self.event.language_tag)
        users.save(self.tx, self.sender.id, self.preferences)

    def reply(
        self, text: Markup, *, buttons: Keyboard = (), photo: bytes | None = None, file: File | None = None
    ) -> None:
        event = self.event
        # In a group, or long after the original, the quote shows what is being answered.
        quoted = event.message_id if not event.is_private or event.kind == "edit" else None
        self.send(
            event.chat_id,
            text,
            buttons=buttons,
            photo=photo,
            file=file,
            topic_id=event.topic_id,
            reply_to=quoted,
        )

    def tell(self, replies: Iterable[Reply]) -> None:
        for reply in replies:
            self.reply(reply.text, buttons=reply.buttons, photo=reply.draw() if reply.draw else None)

    def edit(self, text: Markup, *, buttons: Keyboard = ()) -> None:
        """Rewrite the text message whose button was pressed."""
        if self.event.message_id is not None:
            self.calls.append(Edit(self.event.chat_id, self.event.message_id, str(text), buttons))

    def toast(self, text: str = "", *, is_alert: bool = False) -> None:
        """Answer a press, for the presser's eyes only. A press left unanswered gets an empty toast."""
        if self.event.query_id and not any(isinstance(call, Toast) for call in self.calls):
            self.calls.insert(0, Toast(self.event.query_id, text[:MAX_TOAST_LENGTH], is_alert))
