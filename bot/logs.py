"""Logs for an operator, with no token and no measurement at any level."""

import logging
import re
import sys
import traceback
from types import TracebackType

_ExcInfo = tuple[type[BaseException], BaseException, TracebackType | None] | tuple[None, None, None]


class _DiscreetFormatter(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secret = token.rpartition(":")[2] or token  # what comes before is the bot's public id

    def format(self, record: logging.LogRecord) -> str:
        if record.name.partition(".")[0] != "bot":
            # A library may quote a request, so its line loses its arguments, its details and its digits.
            headline = self._redacted(str(record.msg)).partition("\n")[0]
            record.msg, record.args = without_digits(headline), None
        return self._redacted(super().format(record))

    def formatException(self, ei: _ExcInfo) -> str:  # noqa: N802
        """Where it failed and the error's type. An error's text may quote what a person sent."""
        kind, _, frames = ei
        return "".join(traceback.format_tb(frames)) + (kind.__qualname__ if kind else "")

    def _redacted(self, text: str) -> str:
        return text.replace(self._secret, "<token>")


def without_digits(text: str) -> str:
    return re.sub(r"\d", "#", text)


def configure(level: str, token: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_DiscreetFormatter(token))
    # Libraries log whole requests below WARNING, so the chosen level is for our own lines alone.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(level)
    logging.captureWarnings(True)
    logging.raiseExceptions = False  # or a line that cannot be written is printed again, unredacted
    sys.excepthook = lambda *exc_info: logging.getLogger("bot").critical("Crashed", exc_info=exc_info)
