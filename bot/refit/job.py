"""A fit that an admin asked for in the chat.

Going live, queueing the report and leaving the queue are one transaction, so each happens exactly once.
"""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from itertools import count

import telegram
from telegram.error import BadRequest, TelegramError

from bot import clock
from bot.delivery import lanes
from bot.delivery.backoff import pause_after
from bot.delivery.desk import Desk
from bot.errors import UserError
from bot.incoming import Attachment
from bot.language import language_for, translatable
from bot.pictures.calibration import calibration_picture
from bot.refit import wording
from bot.refit.child import ChildDiedError, Task, run_in_child
from bot.refit.order import Order
from bot.refit.plan import Fit, Plan, Refusal, go_live, make_plan
from bot.refit.progress import ProgressMessage
from bot.refit.request import FILE_TOO_LARGE, LAST_FILE_SECONDS, FitRequest, LastFile, SentFile, check_size
from bot.replies import phrases
from bot.visit import Bot, Turn
from inference.survey_files.upload import Upload
from storage import jobs
from storage.jobs import Job
from storage.notes import Notes
from storage.transaction import Transaction

log = logging.getLogger(__name__)

TIME_LIMIT_MINUTES = 10
# A fit that was in hand at this many crashes is taken for their cause.
MAX_CLAIMS = 3
_DOWNLOAD_ATTEMPTS = 4
_LONGEST_PAUSE_SECONDS = 5


async def run_fit_job(
    telegram_bot: telegram.Bot, desk: Desk, bot: Bot, job: Job, request: FitRequest
) -> None:
    await _FitJob(telegram_bot, desk, bot, job, request).run()


class _FitJob:
    def __init__(self, api: telegram.Bot, desk: Desk, bot: Bot, job: Job, request: FitRequest) -> None:
        self._api = api
        self._desk = desk
        self._bot = bot
        self._job = job
        self._request = request
        self._code = request.order.population
        self._lang = language_for(request.language)
        self._voice = wording.Voice(self._lang, is_chat=True)
        self._progress = ProgressMessage(api, request.admin_id, self._lang, self._code)

    async def run(self) -> None:
        try:
            plan, result = await self._work_within_limits()
            if isinstance(result, Fit):
                await self._finish(partial(self._publish, plan=plan, fit=result))
                return
        except UserError as error:
            result = Refusal(error.worded(self._lang))
        await self._finish(partial(self._refuse, refusal=result))

    async def _work_within_limits(self) -> tuple[Plan, Fit | Refusal]:
        if self._request.admin_id not in self._bot.admin_ids:
            raise UserError(translatable("You are no longer one of this bot's admins."))
        if self._job.claims > MAX_CLAIMS:
            log.error("Gave up on a fit that was interrupted %d times", MAX_CLAIMS)
            raise UserError(
                translatable("The fit of {code} was interrupted again and again, so I gave it up."),
                code=self._code,
            )
        try:
            async with asyncio.timeout(60 * TIME_LIMIT_MINUTES):
                return await self._work()
        except TimeoutError:
            raise UserError(
                translatable(
                    "The fit took over {minutes} minutes, so I stopped it. "
                    "<code>weighin fit</code> in the terminal has no time limit."
                ),
                minutes=TIME_LIMIT_MINUTES,
            ) from None
        except ChildDiedError:
            log.error("The process of a fit died")
            raise UserError(
                translatable(
                    "The fit was stopped before it finished, perhaps for lack of memory. "
                    "Try again, or run <code>weighin fit</code> on a larger machine."
                )
            ) from None

    async def _work(self) -> tuple[Plan, Fit | Refusal]:
        order, attachment = self._request.order, self._request.attachment
        plan = await self._plan(order)
        async with self._progress.showing():
            uploads = [await _download(self._api, attachment)] if attachment else []
            result = await self._fit(plan, uploads)
            if _is_half(result) and (partner := await self._partner()):
                return await self._fit_with(partner, uploads) or (plan, result)
        return plan, result

    async def _fit_with(self, partner: SentFile, uploads: list[Upload]) -> tuple[Plan, Fit | Refusal] | None:
        """None unless the partner is half of a survey too: it may be a whole one, or an earlier mistake."""
        order = self._request.order
        try:
            other = await _download(self._api, partner.attachment)
        except UserError:
            return None
        if not _is_half(await self._fit(await self._plan(partner.order or order), [other])):
            return None
        earlier_settings = partner.order.settings if partner.order else ""
        plan = await self._plan(Order(self._code, f"{earlier_settings} {order.settings}"))
        return plan, await self._fit(plan, [other, *uploads])

    async def _plan(self, order: Order) -> Plan:
        has_files, how = self._request.attachment is not None, self._voice.how_to_send(self._code)
        return await self._desk.run(partial(make_plan, order=order, has_files=has_files, how_to_send=how))

    async def _fit(self, plan: Plan, uploads: list[Upload]) -> Fit | Refusal:
        return await run_in_child(Task(plan, uploads, self._lang.code), self._progress.set_stage)

    async def _partner(self) -> SentFile | None:
        """Of two files sent together only one has the caption, and the other may arrive after it."""
        last = await self._desk.run(lambda tx: self._notes(tx).recall(LastFile))
        return last.file if last and last.file.order is None else self._request.partner

    async def _finish(self, conclude: Callable[[Turn], None]) -> None:
        def transact(tx: Transaction) -> None:
            jobs.complete(tx, self._job)
            turn = Turn(self._bot, tx)
            conclude(turn)
            lanes.post(tx, [*self._progress.last_edit(), *turn.calls])

        await self._desk.run(transact)

    def _publish(self, turn: Turn, plan: Plan, fit: Fit) -> None:
        version = go_live(turn.tx, plan, fit)
        last = self._notes(turn.tx).recall(LastFile)
        if version and last and last.file.may_be_for(self._code):
            self._notes(turn.tx).discard(LastFile)
        title = wording.plot_title(self._lang, self._code)
        turn.send(self._request.admin_id, wording.report(self._voice, plan, fit, version))
        turn.send(
            self._request.admin_id,
            self._lang.say(
                "The nearer the dots lie to the dashed line, the better {code} fits.", code=self._code
            ),
            photo=calibration_picture(self._lang, fit.checks, title=title),
        )

    def _refuse(self, turn: Turn, refusal: Refusal) -> None:
        request, text = self._request, wording.refused(self._lang, refusal.html)
        if refusal.lacks_partner and request.attachment:
            half = LastFile(SentFile(request.attachment, request.order), request.partner, awaits_partner=True)
            self._notes(turn.tx).keep(half, LAST_FILE_SECONDS)
            ask = self._lang.say(
                "Send the other file within an hour, with the caption {command}, and I will join the two.",
                command=self._voice.command("refit", self._code),
            )
            text = phrases.lines(text, ask)
        turn.send(request.admin_id, text)

    def _notes(self, tx: Transaction) -> Notes:
        return Notes(tx, self._request.admin_id, self._request.admin_id, clock.now())


def _is_half(result: Fit | Refusal) -> bool:
    return isinstance(result, Refusal) and result.lacks_partner


async def _download(api: telegram.Bot, attachment: Attachment) -> Upload:
    """The file's address holds the token, so no error's text is logged or shown."""
    attempts = count(1)
    while True:
        try:
            file = await api.get_file(attachment.file_id)
            check_size(file.file_size)
            return Upload(attachment.name or "survey", bytes(await file.download_as_bytearray()))
        except TelegramError as error:
            is_refused, attempt = isinstance(error, BadRequest), next(attempts)
            if is_refused and "too big" in error.message:
                raise UserError(FILE_TOO_LARGE) from None
            if is_refused or attempt == _DOWNLOAD_ATTEMPTS:
                raise UserError(
                    translatable("Telegram did not give me that file. Please send it again.")
                ) from None
            await asyncio.sleep(pause_after(error, attempt, _LONGEST_PAUSE_SECONDS))
