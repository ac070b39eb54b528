"""Updates on their way to the bot, by long polling or by webhook."""

import asyncio
import contextlib
import ipaddress
import itertools
import re
from collections import deque
from dataclasses import dataclass
from urllib.parse import urlsplit

import aiohttp

from .calls import ApiError, require

RETRY_PAUSE_S = 0.05
WEBHOOK_TIMEOUT_S = 60


@dataclass(eq=False)
class Pending:
    update: dict
    fetched: bool = False

    @property
    def id(self):
        return self.update["update_id"]

    @property
    def chat_id(self):
        body = next(value for value in self.update.values() if isinstance(value, dict))
        return (body.get("message", body).get("chat") or body.get("from", {})).get("id")


class Updates:
    def __init__(self, tg):
        self.tg = tg
        self.next_id = 700_000_000
        self.pending = {}  # An ordered set of what the bot has not confirmed.
        self.allowed = []  # Empty means every kind.
        self.poll_count = 0
        self.webhook = None
        self._poller = None  # The event on which the open getUpdates waits.

    def add(self, kind, body):
        with self.tg.changed:
            if self.allowed and kind not in self.allowed:
                return None
            update = {"update_id": self.next_id, kind: body}
            self.next_id += 1
            self.enqueue(update)
            return update

    def enqueue(self, update):
        with self.tg.changed:
            entry = Pending(update)
            self.pending[entry] = None
            if self.webhook:
                self.tg.loop.call_soon_threadsafe(self.webhook.enqueue, entry)
            elif self._poller:
                self.tg.loop.call_soon_threadsafe(self._poller.set)

    async def poll(self, call):
        with self.tg.changed:
            self._refuse_if_webhook()
            self._allow(call)
            self._confirm(call.integer("offset", 0))
            self._interrupt_poller()
            poller = self._poller = asyncio.Event()
            self.poll_count += 1
            self.tg.changed.notify_all()
            is_idle = not self.pending
        if is_idle:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(poller.wait(), call.integer("timeout", 0))
        with self.tg.changed:
            self._refuse_if_webhook()
            if self._poller is not poller:  # As in Telegram, it is the earlier poller that loses.
                raise ApiError(
                    409,
                    "Conflict: terminated by other getUpdates request; "
                    "make sure that only one bot instance is running",
                )
            return self._fetch(min(max(call.integer("limit", 100), 1), 100))

    def set_webhook(self, call):
        """Serves deleteWebhook too, which is the same call without an address."""
        webhook = Webhook(self, call) if call.text("url") else None
        self._allow(call)
        if call.flag("drop_pending_updates"):
            self.pending.clear()
        if self.webhook:
            self.webhook.stop()
        self.webhook = webhook
        if webhook:
            self._interrupt_poller()
            for entry in self.pending:
                webhook.enqueue(entry)
        return True

    def _allow(self, call):
        if (allowed := call.json("allowed_updates")) is not None:
            self.allowed = allowed

    def _interrupt_poller(self):
        if self._poller:
            self._poller.set()

    def _refuse_if_webhook(self):
        if self.webhook:
            raise ApiError(
                409,
                "Conflict: can't use getUpdates method while webhook is active; "
                "use deleteWebhook to delete the webhook first",
            )

    def _confirm(self, offset):
        if offset < 0:
            confirmed = list(self.pending)[:offset]
        elif offset > self.next_id and all(entry.id != offset - 1 for entry in self.pending):
            confirmed = []  # The offset is left from before the ids started again lower.
        else:
            confirmed = list(itertools.takewhile(lambda e: e.fetched and e.id < offset, self.pending))
        for entry in confirmed:
            del self.pending[entry]

    def _fetch(self, limit):
        batch = []
        for entry in itertools.islice(self.pending, limit):
            if batch and entry.id <= batch[-1]["update_id"]:  # Ids always rise within one answer.
                break
            entry.fetched = True
            batch.append(entry.update)
        return batch


class Webhook:
    """Posts each chat's updates in order, each until it is accepted, and only ever to loopback."""

    def __init__(self, updates, call):
        self.updates = updates
        self.tg = updates.tg
        self.url = call.text("url")
        self.secret = call.text("secret_token")
        self.max_connections = min(max(call.integer("max_connections", 40), 1), 100)
        self.last_error = None
        self._address = urlsplit(self.url)
        self._check()
        self._connections = asyncio.Semaphore(self.max_connections)
        self._turns = itertools.count()
        self._queues = {}
        self._tasks = set()

    def enqueue(self, entry):
        if self.updates.webhook is not self:
            return
        if entry.chat_id not in self._queues:
            self._queues[entry.chat_id] = deque()
            task = asyncio.create_task(self._drain(entry.chat_id))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        self._queues[entry.chat_id].append(entry)

    def stop(self):
        for task in self._tasks:
            task.cancel()

    def _check(self):
        require(
            re.fullmatch(r"[A-Za-z0-9_-]{0,256}", self.secret), "secret token contains unallowed characters"
        )
        if self._is_local():
            return
        require(self._address.scheme == "https", "bad webhook: An HTTPS URL must be provided for webhook")
        is_open_port = self._address.port in {None, 80, 88, 443, 8443}
        require(is_open_port, "bad webhook: Webhook can be set up only on ports 80, 88, 443 or 8443")
        require(self.tg.webhook_ports, "bad webhook: Failed to resolve host: Name or service not known")

    def _is_local(self):
        try:
            return self._address.scheme == "http" and ipaddress.ip_address(self._address.hostname).is_loopback
        except ValueError:
            return False

    def _next_target(self):
        if ports := list(self.tg.webhook_ports):
            port = ports[next(self._turns) % len(ports)]
            return self._address._replace(scheme="http", netloc=f"127.0.0.1:{port}").geturl()
        return self.url if self._is_local() else None

    async def _drain(self, chat_id):
        queue = self._queues[chat_id]
        while queue:
            if await self._post(queue[0].update):
                with self.tg.changed:
                    self.updates.pending.pop(queue.popleft(), None)
                    self.tg.changed.notify_all()
            else:
                await asyncio.sleep(RETRY_PAUSE_S)
        del self._queues[chat_id]

    async def _post(self, update):
        if not (target := self._next_target()):
            return False
        headers = {"X-Telegram-Bot-Api-Secret-Token": self.secret} if self.secret else {}
        try:
            async with (
                self._connections,
                asyncio.timeout(WEBHOOK_TIMEOUT_S),
                self.tg.client.post(target, json=update, headers=headers, allow_redirects=False) as response,
            ):
                await response.read()
                if 200 <= response.status < 300:
                    return True
                self.last_error = f"Wrong response from the webhook: {response.status} {response.reason}"
        except (aiohttp.ClientError, TimeoutError) as error:
            self.last_error = repr(error)
        return False
