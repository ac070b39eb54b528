"""Private chats and groups: what is in them, and whether the bot may write there."""

import itertools

from .calls import ApiError, bad_request
from .messages import Message, without_none

ADMIN_RIGHTS = [
    "can_be_edited",
    "can_manage_chat",
    "can_delete_messages",
    "can_manage_video_chats",
    "can_restrict_members",
    "can_promote_members",
    "can_change_info",
    "can_invite_users",
    "can_post_stories",
    "can_edit_stories",
    "can_delete_stories",
]
STATUS_FIELDS = {
    "administrator": {"is_anonymous": False, **dict.fromkeys(ADMIN_RIGHTS, True)},
    "kicked": {"until_date": 0},
}


def member_json(user, status):
    return {"user": user, "status": status, **STATUS_FIELDS.get(status, {})}


class Chat:
    def __init__(self, tg, id, type):
        self.tg = tg
        self.id = id
        self.type = type
        self.messages = []  # The bot's, oldest first, with edits applied.
        self.history = {}  # Everybody's, by id.
        self.topics = {}  # Thread id to the topic's opening message.
        self.bot_status = "member"
        self._message_ids = itertools.count(1)
        self._read_count = 0
        tg.chats[id] = self

    def next_message(self, timeout=None):
        """Wait for the bot's first message that neither this method nor `ask` has passed yet."""
        with self.tg.changed:
            self.tg.wait_until(lambda: len(self.messages) > self._read_count, "a message", timeout, self)
            self._read_count += 1
            return self.messages[self._read_count - 1]

    def skip_unread(self):
        self._read_count = len(self.messages)

    def wait_for(self, wanted, timeout=None, since=0):
        """Wait for one of `messages[since:]` to satisfy a predicate, or to hold a piece of text."""
        matches = wanted if callable(wanted) else lambda message: wanted in message.text
        return self.tg.wait_until(
            lambda: next(filter(matches, self.messages[since:]), None),
            f"a message matching {wanted!r}",
            timeout,
            self,
        )

    def delete(self, message):
        """Delete a message as a person would: the bot is not told."""
        with self.tg.changed:
            self.history.pop(message.id).deleted = True

    def post(self, sender, **fields):
        message = Message(self, next(self._message_ids), sender, self.tg.timestamp(), **fields)
        if message.reply_to and not message.thread_id:
            message.thread_id = message.reply_to.thread_id
        self.history[message.id] = message
        if sender is self.tg.me:
            self.messages.append(message)
        return message

    def set_bot_status(self, status, by, notify=True):
        with self.tg.changed:
            change = {
                "chat": self.to_json(),
                "from": by.to_json(),
                "date": self.tg.timestamp(),
                "old_chat_member": member_json(self.tg.me, self.bot_status),
                "new_chat_member": member_json(self.tg.me, status),
            }
            self.bot_status = status
            if notify:
                self.tg.updates.add("my_chat_member", change)


class PrivateChat(Chat):
    def __init__(self, tg, user):
        super().__init__(tg, user.id, "private")
        self.user = user
        self.opened = False

    def to_json(self):
        return without_none(
            id=self.id, type=self.type, first_name=self.user.name, username=self.user.username
        )

    def admit(self, user):
        assert user is self.user, "nobody can write in someone else's private chat"
        assert self.bot_status != "kicked", "this user has blocked the bot: unblock() first"
        self.opened = True

    def shows_bot(self, message):
        return True

    def status_of(self, user):
        return "member" if user is self.user else "left"

    def check_access(self):
        if self.bot_status == "kicked":
            raise ApiError(403, "Forbidden: bot was blocked by the user")
        if not self.opened:
            raise ApiError(403, "Forbidden: bot can't initiate conversation with a user")


class Group(Chat):
    def __init__(self, tg, id, type, title, forum, admins, privacy):
        super().__init__(tg, id, type)
        self.title = title
        self.forum = forum
        self.privacy = privacy
        self.admins = list(admins)
        self.members = set(admins)
        self.migrated_to = None

    def to_json(self):
        return without_none(id=self.id, type=self.type, title=self.title, is_forum=self.forum or None)

    def topic(self, name="Topic", id=None):
        """Open a forum topic, and return its thread id."""
        assert self.forum, "only a forum has topics"
        with self.tg.changed:
            created = {"forum_topic_created": {"name": name, "icon_color": 7322096}}
            opening = self.post(self._someone().to_json(), extra=created)
            opening.id = opening.thread_id = id or opening.id
            self.topics[opening.id] = opening
            return opening.id

    def add_bot(self, by=None):
        self.bot_status = "left"
        self.set_bot_status("member", by or self._someone())

    def kick_bot(self, by=None, notify=True):
        self.set_bot_status("kicked", by or self._someone(), notify)

    def migrate(self, notify=True):
        """Become a supergroup with a new id, and return it. Without `notify` the bot misses the notices."""
        with self.tg.changed:
            new = self.migrated_to = self.tg.group(self.title, admins=self.admins, privacy=self.privacy)
            new.members = self.members
            notices = [(self, {"migrate_to_chat_id": new.id}), (new, {"migrate_from_chat_id": self.id})]
            for chat, notice in notices if notify else []:
                self.tg.updates.add("message", chat.post(self._someone().to_json(), extra=notice).to_json())
            return new

    def admit(self, user):
        assert not self.migrated_to, "this group has migrated: write in `migrated_to`"
        self.members.add(user)

    def shows_bot(self, message):
        """Privacy mode, for a group in which ours is the only bot."""
        if self.bot_status == "kicked":
            return False
        if not self.privacy or (message.reply_to and message.reply_to.sender is self.tg.me):
            return True
        addressee = message.text.split(" ")[0].split("\n")[0].partition("@")[2].lower()
        return message.text.startswith("/") and addressee in {"", self.tg.username.lower()}

    def status_of(self, user):
        return "administrator" if user in self.admins else "member" if user in self.members else "left"

    def check_access(self):
        if self.migrated_to:
            new_id = self.migrated_to.id
            raise bad_request("group chat was upgraded to a supergroup chat", migrate_to_chat_id=new_id)
        if self.bot_status == "kicked":
            raise ApiError(403, f"Forbidden: bot was kicked from the {self.type} chat")

    def _someone(self):
        return self.admins[0] if self.admins else self.tg.user()
