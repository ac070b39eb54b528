"""The one chat message that shows how far a fit is."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import telegram
from markupsafe import escape

from bot.delivery.courier import Done, Later, deliver
from bot.language import Language
from bot.outgoing import Edit, Message
from bot.refit.plan import Stage
from bot.refit.wording import stage_label

_EDIT_SECONDS = 3


class ProgressMessage:
    """Sent directly, not through the queue: if Telegram will not take it now, it is not worth having."""

    def __init__(self, api: telegram.Bot, chat_id: int, lang: Language, code: str) -> None:
        self._api = api
        self._chat_id = chat_id
        self._lang = lang
        self._code = code
        self._stage: Stage = "reading"
        self._message_id: int | None = None

    def set_stage(self, stage: Stage) -> None:
        self._stage = stage

    @asynccontextmanager
    async def showing(self) -> AsyncIterator[None]:
        outcome = await deliver(self._api, Message(self._chat_id, self._html()))
        self._message_id = outcome.message_id if isinstance(outcome, Done) else None
        editing = asyncio.create_task(self._keep_current(self._html()))
        try:
            yield
        finally:
            editing.cancel()

    def last_edit(self) -> list[Edit]:
        """To be queued with the outcome."""
        return self._edits(str(self._lang.say("Finished working on {code}.", code=self._code)))

    async def _keep_current(self, shown: str) -> None:
        while True:
            await asyncio.sleep(_EDIT_SECONDS)
            if shown != self._html():
                shown = self._html()
                for edit in self._edits(shown):
                    if isinstance(outcome := await deliver(self._api, edit), Later):
                        await asyncio.sleep(outcome.seconds)

    def _edits(self, html: str) -> list[Edit]:
        return [Edit(self._chat_id, self._message_id, html)] if self._message_id else []

    def _html(self) -> str:
        return str(escape(stage_label(self._lang, self._stage, self._code)))
