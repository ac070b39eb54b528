"""Throttles one person's flood, so that it costs the others nothing."""

from cachetools import TTLCache
from msgspec.structs import replace

from bot.incoming import Incoming

FLOOD_SECONDS = 60
FLOOD_UPDATES = 60
# Typing sends an inline query at almost every key.
FLOOD_INLINE_QUERIES = 300
_FLOOD_SENDERS_WATCHED = 20_000


class FloodGate:
    """Lets each sender through so many times a minute. Asked again about an update, it says the same."""

    def __init__(self) -> None:
        self._recent: TTLCache[tuple[int, bool], dict[int, float]] = TTLCache(
            _FLOOD_SENDERS_WATCHED, FLOOD_SECONDS
        )
        self._warned_by_update: TTLCache[int, int] = TTLCache(_FLOOD_SENDERS_WATCHED, FLOOD_SECONDS)

    def screen(self, event: Incoming) -> Incoming | None:
        """The event itself, or a notice in its place, or nothing."""
        if event.kind in ("blocked", "unblocked", "migrated"):
            return event
        sender_id, is_inline = event.sender.id if event.sender else event.chat_id, event.kind == "inline"
        # By when it was sent, so that a backlog after an outage is not taken for a flood.
        sent_at = event.sent_at.timestamp()
        recent = self._recent.get((sender_id, is_inline), {})
        recent = {update_id: at for update_id, at in recent.items() if abs(sent_at - at) < FLOOD_SECONDS}
        if event.update_id in recent or len(recent) < (FLOOD_INLINE_QUERIES if is_inline else FLOOD_UPDATES):
            self._recent[sender_id, is_inline] = recent | {event.update_id: sent_at}
            return event
        if not is_inline and self._warned_by_update.setdefault(sender_id, event.update_id) == event.update_id:
            return replace(event, kind="flood", text="")
        return None
