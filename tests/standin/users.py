"""What a person can do in Telegram."""

import mimetypes
import re
import time
from urllib.parse import parse_qs, urlsplit

from .chats import PrivateChat
from .markup import Formatted, utf16_length
from .messages import Query, without_none

ANONYMOUS_ADMIN = {"id": 1087968824, "is_bot": True, "first_name": "Group", "username": "GroupAnonymousBot"}
CHANNEL_SENDER = {"id": 136817688, "is_bot": True, "first_name": "Channel", "username": "Channel_Bot"}
LINKED_CHANNEL = {"id": 777000, "is_bot": False, "first_name": "Telegram"}
CHANNEL = {"id": -1009876543210, "type": "channel", "title": "Channel"}
ENTITY_PATTERNS = {
    "bot_command": re.compile(r"(?<![\w/<>])/[A-Za-z0-9_]{1,64}(?:@[A-Za-z0-9_]{3,32})?(?![\w/<>])"),
    "mention": re.compile(r"(?<!\w)@[A-Za-z0-9_]{4,32}(?!\w)"),
}


def typed(text):
    text = text.strip()
    entities = [
        {"type": kind, "offset": utf16_length(text[: match.start()]), "length": len(match[0])}
        for kind, pattern in ENTITY_PATTERNS.items()
        for match in pattern.finditer(text)
    ]
    return Formatted(text, tuple(sorted(entities, key=lambda entity: entity["offset"])), text)


class User:
    def __init__(self, tg, id, name, language, username):
        self.tg = tg
        self.id = id
        self.name = name
        self.language = language
        self.username = username
        self.chat = PrivateChat(tg, self)

    def to_json(self):
        return without_none(
            id=self.id,
            is_bot=False,
            first_name=self.name,
            username=self.username,
            language_code=self.language,
        )

    def send(self, text, chat=None, *, topic=None, reply_to=None, as_=None, extra=None, **files):
        """Send a message, by default in private. `as_` is "anonymous", "channel" or "linked_channel"."""
        chat = chat or (reply_to.chat if reply_to else self.chat)
        sender, disguise = {
            None: (self.to_json(), {}),
            "anonymous": (ANONYMOUS_ADMIN, {"sender_chat": chat.to_json()}),
            "channel": (CHANNEL_SENDER, {"sender_chat": CHANNEL}),
            "linked_channel": (LINKED_CHANNEL, {"sender_chat": CHANNEL, "is_automatic_forward": True}),
        }[as_]
        with self.tg.changed:
            chat.admit(self)
            if topic and topic not in chat.topics:
                chat.topic(id=topic)
            fields = {"thread_id": topic, "reply_to": reply_to, "extra": disguise | (extra or {}), **files}
            message = chat.post(sender, content=typed(text), **fields)
            if chat.shows_bot(message):
                message.update = self.tg.updates.add("message", message.to_json())
            return message

    def ask(self, text, chat=None, *, timeout=None, **options):
        """Send a message, and return the bot's next one in that chat."""
        with self.tg.changed:
            message = self.send(text, chat, **options)
            assert message.update, f"{text!r} never reaches the bot: see privacy mode and allowed_updates"
            message.chat.skip_unread()
            return message.chat.next_message(timeout)

    def follow(self, message, button=0):
        """Tap a t.me/<bot>?start=... button, and return the bot's next message in private."""
        link = urlsplit(message.button(button).url)
        assert (link.netloc, link.path) == ("t.me", f"/{self.tg.username}"), f"{link} does not open the bot"
        payload = parse_qs(link.query)["start"][0]
        assert re.fullmatch(r"[A-Za-z0-9_-]{1,64}", payload), f"Telegram would drop the payload {payload!r}"
        return self.ask(f"/start {payload}")

    def edit(self, message, text):
        with self.tg.changed:
            message.content = typed(text)
            message.extra["edit_date"] = self.tg.timestamp()
            if message.chat.shows_bot(message):
                message.update = self.tg.updates.add("edited_message", message.to_json())
            return message

    def send_document(self, name, data, caption="", *, claims=None, **options):
        """`claims` overrides what the message says of the file, such as `{"file_size": None}`."""
        file = self.tg.store_file(name, data)
        file.claims = {"mime_type": mimetypes.guess_type(name)[0]} | (claims or {})
        return self.send(caption, document=file, **options)

    def send_photo(self, caption="", **options):
        return self.send(caption, photo=self.tg.store_file("photo.jpg", b"photo", (800, 600)), **options)

    def send_sticker(self, **options):
        file = self.tg.store_file("sticker.webp", b"sticker", (512, 512))
        sticker = file.to_json() | {"type": "regular", "is_animated": False, "is_video": False}
        return self.send("", extra={"sticker": sticker}, **options)

    def send_voice(self, **options):
        file = self.tg.store_file(None, b"voice")
        return self.send("", extra={"voice": file.to_json() | {"duration": 2}}, **options)

    def press(self, message, button, **options):
        """Press a button, by label or index, and return the query once the bot has answered it."""
        data = message.button(button).data
        assert data, f"the button {button!r} of {message!r} sends nothing to the bot"
        return self.press_data(message, data, **options)

    def press_data(self, message, data, *, wait=True, timeout=None):
        """Send any callback data. With no message, it comes from one that was shared inline."""
        with self.tg.changed:
            if message is None:
                origin = {"inline_message_id": "shared", "chat_instance": "0"}
            else:
                inaccessible = {"chat": message.chat.to_json(), "message_id": message.id, "date": 0}
                shown = inaccessible if message.deleted else message.to_json()
                origin = {"message": shown, "chat_instance": str(message.chat.id)}
                if message.chat.type != "private":
                    message.chat.members.add(self)
            query = self._query("callback_query", data, {"data": data, **origin})
        return query.wait(timeout) if wait else query

    def inline(self, text, *, wait=True, timeout=None):
        """Type an inline query. An answer that is not personal is served from Telegram's cache."""
        with self.tg.changed:
            cached = self.tg.inline_cache.get(text)
            if cached and time.monotonic() < cached.answered_at + cached.cache_time:
                return cached
            query = self._query("inline_query", text, {"query": text, "offset": "", "chat_type": "group"})
        return query.wait(timeout) if wait else query

    def block(self, notify=True):
        self.chat.set_bot_status("kicked", self, notify)

    def unblock(self):
        self.chat.set_bot_status("member", self)

    def _query(self, kind, asked, fields):
        query = Query(self.tg, kind, str(self.tg.new_id()), asked)
        self.tg.queries[query.id] = query
        query.update = self.tg.updates.add(kind, {"id": query.id, "from": self.to_json(), **fields})
        return query
