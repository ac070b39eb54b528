"""Which lane of the queue each job waits in.

A chat's updates and its replies have a lane each, so a chat that Telegram has told to wait
still has its button presses handled and answered.
"""

from collections.abc import Sequence

from bot.incoming import Incoming
from bot.outgoing import Call, ChatCall, Edit
from storage import jobs
from storage.jobs import NewJob
from storage.transaction import Transaction

INBOX = "in "
# Telegram takes about 30 notices a second.
NOTICES_PER_SECOND = 20


def inbox_lane(event: Incoming) -> str:
    return f"{INBOX}{event.chat_id}{' inline' if event.kind == 'inline' else ''}"


def outbox_lane(chat_id: int) -> str:
    return f"out {chat_id}"


def post(tx: Transaction, calls: Sequence[Call], delay_seconds: float = 0) -> None:
    """Queue calls for sending. A round of notices to many chats is spread over time."""
    lanes = [
        outbox_lane(call.chat_id) if isinstance(call, ChatCall) else f"answer {call.query_id}"
        for call in calls
    ]
    turns = {lane: turn for turn, lane in enumerate(dict.fromkeys(lanes))}
    delays = [delay_seconds + max(turns[lane] - 1, 0) / NOTICES_PER_SECOND for lane in lanes]
    # Of the edits that wait for one message, only the last is worth sending.
    subjects = [f"edit {call.message_id}" if isinstance(call, Edit) else None for call in calls]
    jobs.add(tx, list(map(NewJob, lanes, calls, delays, subjects)))
