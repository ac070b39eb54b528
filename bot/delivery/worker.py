"""Does one job: handles an update, sends a message, or runs a fit.

An update's changes, its replies and its removal from the queue are one transaction, so it changes
state exactly once. An update that changed nothing takes a shortcut: its reply is sent straight away,
and after a crash it is simply handled again.
"""

import asyncio
import logging
from functools import partial

import msgspec
import telegram
from msgspec.structs import replace
from telegram.error import BadRequest, Forbidden, TelegramError

from bot.delivery import lanes
from bot.delivery.backoff import insist
from bot.delivery.courier import Barred, Done, Later, Moved, Outcome, deliver
from bot.delivery.desk import Desk
from bot.delivery.stalls import Stalls
from bot.errors import UserError
from bot.handlers import router, table
from bot.incoming import Incoming
from bot.language import translatable
from bot.outgoing import Call, Message
from bot.refit.job import run_fit_job
from bot.refit.request import FitRequest
from bot.visit import Bot, Visit
from storage import jobs, seen, users
from storage.jobs import Job, LostClaimError
from storage.transaction import Transaction

log = logging.getLogger(__name__)

_HANDLER_ATTEMPTS = 2
# An update that was in hand at this many crashes is taken for their cause.
_MAX_CLAIMS = 10
# A chat with this many messages waiting gets no more replies, so that it cannot fill the queue.
MAX_WAITING_MESSAGES = 500
_ROLE_LOOKUP_SECONDS = 5
_APOLOGY = UserError(
    translatable("Sorry, something went wrong on my side, and nothing was changed. Please try again later.")
)

Payload = Incoming | Call | FitRequest


class Worker:
    def __init__(self, telegram_bot: telegram.Bot, desk: Desk, bot: Bot, stalls: Stalls) -> None:
        self._telegram = telegram_bot
        self._desk = desk
        self._bot = bot
        self._stalls = stalls

    async def __call__(self, job: Job) -> bool:
        payload: Payload = msgspec.msgpack.decode(job.payload, type=Payload)
        match payload:
            case Incoming():
                return await self._handle(job, payload)
            case FitRequest():
                await run_fit_job(self._telegram, self._desk, self._bot, job, payload)
                return False
            case _:
                return await self._send(job, payload)

    async def _handle(self, job: Job, event: Incoming) -> bool:
        call = await self._respond(job, event)
        if call is None:
            return False
        outcome = await self._deliver(call, attempt=1)
        if not isinstance(outcome, Done):
            await self._desk.run(partial(_hand_over, job=job, call=call, outcome=outcome))
        return isinstance(outcome, Done)

    async def _respond(self, job: Job, event: Incoming) -> Call | None:
        """The call to make at once, or None if the job is complete and its calls are queued."""
        run = partial(
            _visit, bot=self._bot, job=job, event=event, is_group_admin=await self._is_group_admin(event)
        )
        error = _APOLOGY
        for _ in range(_HANDLER_ATTEMPTS if job.claims <= _MAX_CLAIMS else 0):
            try:
                return await self._desk.run(run)
            except LostClaimError:
                raise
            except UserError as refusal:
                error = refusal
                break
            except Exception:
                log.exception("Handling update %d failed", event.update_id)
        if error is _APOLOGY:
            log.error("Set update %d aside, with an apology", event.update_id)
        return await self._desk.run(partial(run, error=error))

    async def _is_group_admin(self, event: Incoming) -> bool:
        if not (event.sender and router.needs_group_role(event)):
            return False
        look_up = partial(self._telegram.get_chat_member, event.chat_id, event.sender.id)
        try:
            with self._stalls.watching():
                async with asyncio.timeout(_ROLE_LOOKUP_SECONDS):
                    member = await insist(look_up, unless=(BadRequest, Forbidden))
        except (TelegramError, TimeoutError):
            return False
        return member.status in (telegram.ChatMember.ADMINISTRATOR, telegram.ChatMember.OWNER)

    async def _send(self, job: Job, call: Call) -> bool:
        outcome = await self._deliver(call, job.claims)
        if isinstance(outcome, Later):
            await self._desk.run(lambda tx: jobs.postpone(tx, job, outcome.seconds))
        elif not isinstance(outcome, Done):
            await self._desk.run(partial(_hand_over, job=job, call=call, outcome=outcome))
        return isinstance(outcome, Done)

    async def _deliver(self, call: Call, attempt: int) -> Outcome:
        with self._stalls.watching():
            return await deliver(self._telegram, call, attempt)


def _visit(
    tx: Transaction, bot: Bot, job: Job, event: Incoming, is_group_admin: bool, error: UserError | None = None
) -> Call | None:
    visit = Visit(bot, tx, event, is_group_admin=is_group_admin)
    if error:
        router.explain_error(visit, error)
    else:
        router.route(visit)
    calls, waiting = visit.calls, jobs.count_for(tx, job, lanes.outbox_lane(event.chat_id))
    if tx.has_written:
        seen.mark_changed_state(tx, event.update_id, visit.now.timestamp())
    elif not waiting and len(calls) == 1:
        return calls[0]
    if waiting >= MAX_WAITING_MESSAGES:
        log.warning("Dropped the replies to a chat that has %d messages waiting", waiting)
        calls = [call for call in calls if not (isinstance(call, Message) and call.chat_id == event.chat_id)]
    jobs.complete(tx, job)
    lanes.post(tx, calls)
    return None


def _hand_over(tx: Transaction, job: Job, call: Call, outcome: Outcome) -> None:
    """Replace a job whose call was not delivered with what is left to do."""
    jobs.complete(tx, job)
    match outcome, call:
        case Later(seconds), _:
            lanes.post(tx, [call], seconds)
        case Moved(new_chat_id), Message() as message:
            table.move_group(tx, message.chat_id, new_chat_id)
            lanes.post(tx, [replace(message, chat_id=new_chat_id, reply_to=None)])
        case Barred(), Message() as message:
            users.set_blocked(tx, message.chat_id, True)
