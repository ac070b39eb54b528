"""A reply before it is sent or printed."""

from collections.abc import Callable
from dataclasses import dataclass

from markupsafe import Markup

from bot.outgoing import Keyboard


@dataclass(frozen=True)
class Reply:
    text: Markup
    buttons: Keyboard = ()
    draw: Callable[[], bytes] | None = None  # the terminal draws only when asked to
