"""All that the stand-in Telegram knows, and the handle by which tests drive it from any thread."""

import itertools
import threading
import time

from .chats import Group
from .faults import Fault, RateLimits
from .messages import File
from .server import Server
from .updates import Updates
from .users import User

SUPERGROUP_BASE = -(10**12)


class Telegram:
    """Serves from the moment it is made until `close()`, or the end of its `with` block."""

    token = "123456789:stand-in-token-that-opens-nothing_0"
    username = "weighin_test_bot"

    def __init__(self, *, clock=None, keep_photos=True, timeout=20):
        self.clock = clock
        self.keep_photos = keep_photos
        self.timeout = timeout  # Seconds, for every wait that names none.
        self.answer_window_s = 30  # How long a query can be answered; Telegram does not document its own.
        self.me = {"id": 123456789, "is_bot": True, "first_name": "Weighin", "username": self.username}

        self.calls = []  # Every finished call.
        self.rejections = []  # Those that Telegram would have refused; injected faults are not among them.
        self.downloads = []
        self.menus = {}  # (Scope type or chat id, language or "") to {command: description}.
        self.webhook_ports = []  # Loopback ports that share the webhook's traffic, as behind a router.
        self.bots = []  # Their logs help to explain a time-out.

        self.users, self.chats, self.files, self.queries, self.inline_cache = {}, {}, {}, {}, {}
        self.faults = []
        self.rate_limits = None
        self.changed = threading.Condition()  # Guards all of this state.
        self.updates = Updates(self)
        self.loop = self.client = None  # The server's.
        self._ids = itertools.count(5_000_000_001)  # Past 32 bits, as real ones are.
        self._server = Server(self)
        self.url = self._server.url

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._server.close()

    def user(self, name="Tester", *, language="en", id=None, username=None):
        with self.changed:
            user = User(self, id or self.new_id(), name, language, username)
            self.users[user.id] = user
            return user

    def group(self, title="Group", *, forum=False, admins=(), privacy=True, supergroup=True, id=None):
        """A group that the bot is already in. With `privacy` it sees only commands and replies to it."""
        with self.changed:
            kind, base = ("supergroup", SUPERGROUP_BASE) if supergroup else ("group", 0)
            return Group(self, id or base - self.new_id(), kind, title, forum, admins, privacy)

    def redeliver(self, sent):
        """Deliver the update of a message or query again, or deliver any raw update."""
        self.updates.enqueue(sent if isinstance(sent, dict) else sent.update)

    def set_next_update_id(self, update_id):
        """Start the ids again, as after a silent week: so only once all earlier ones are confirmed."""
        with self.changed:
            self.wait_confirmed()
            self.updates.next_id = update_id

    def fail(self, status=None, *, chat=None, **options):
        """Inject a `Fault`, and return it."""
        fault = Fault(status, chat_id=chat and chat.id, **options)
        with self.changed:
            self.faults.append(fault)
        return fault

    def limit_rates(self, group_per_minute=20, overall_per_second=30):
        self.rate_limits = RateLimits(group_per_minute, overall_per_second)

    def calls_to(self, method):
        with self.changed:
            return [call for call in self.calls if call.method == method]

    def wait_confirmed(self, timeout=None):
        """Wait until the bot has confirmed every update, which may be before it has handled them."""
        self.wait_until(lambda: not self.updates.pending, "every update to be confirmed", timeout)

    def wait_until(self, condition, what="a condition", timeout=None, chat=None):
        """Return the first true value of `condition()`, which is tried again after each call by the bot."""
        timeout = self.timeout if timeout is None else timeout
        with self.changed:
            if result := self.changed.wait_for(condition, timeout):
                return result
            raise AssertionError(f"Waited {timeout} s for {what}.\n{self._describe(chat)}")

    def new_id(self):
        return next(self._ids)

    def timestamp(self):
        return int(self.clock.now().timestamp() if self.clock else time.time())

    def store_file(self, name, data, size_px=None):
        kept = data if self.keep_photos or not size_px else None
        file = File(f"file{self.new_id()}", name, kept, len(data), size_px)
        self.files[file.id] = file
        return file

    def _describe(self, chat):
        webhook = self.updates.webhook
        facts = {
            "Last messages in the chat": chat and list(chat.history.values())[-6:],
            "Unconfirmed updates": len(self.updates.pending),
            "Last webhook error": webhook and webhook.last_error,
            "Last calls": [(call.method, call.status) for call in self.calls[-6:]],
            "Last rejections": self.rejections[-3:],
        }
        lines = [f"{name}: {value}" for name, value in facts.items() if value]
        return "\n".join(lines + [bot.describe() for bot in self.bots])
