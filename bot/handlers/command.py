"""The shapes of the entries in `bot.handlers.table`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from bot.visit import Turn, Visit

Scope = Literal["anywhere", "private", "group", "admin"]

# Gets what follows the command's name, the button's action or the start link's prefix: all untrusted.
Handler = Callable[[Visit, str], None]
# Gets the id of the timer's subject.
TimerHandler = Callable[[Turn, int], None]


@dataclass(frozen=True)
class Command:
    name: str
    scope: Scope
    handler: Handler
    description: str  # translatable
    usage: str = ""
    # Running it again on an edited message is harmless, or the handler corrects what it saved.
    takes_edits: bool = False
