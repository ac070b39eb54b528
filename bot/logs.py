"""Logs for an operator, with no token and no measurement at any level."""

import logging
import re
import sys
import traceback
from types import TracebackType

_TOKEN = re.compile(r"\d+(:|%3A)[\w-]{20,}", re.IGNORECASE)

_ExcInfo = tuple[type[BaseException], BaseException, TracebackType | None] | tuple[None, None, None]


class _DiscreetFormatter(logging.Formatter):
    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        return _TOKEN.sub("<token>", super().format(record).replace(self._token, "<token>"))

    def formatException(self, ei: _ExcInfo) -> str:  # noqa: N802
        """Where it failed and the error's type. An error's text may quote what a person sent."""
        kind, _, frames = ei
        return "".join(traceback.format_tb(frames)) + (kind.__qualname__ if kind else "")


def configure(level: str, token: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_DiscreetFormatter(token))
    # Libraries log whole requests below WARNING, so the chosen level is for our own lines alone.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(level)
    logging.captureWarnings(True)
    sys.excepthook = lambda *exc_info: logging.getLogger("bot").critical("Crashed", exc_info=exc_info)
