"""A stand-in for Telegram's Bot API server, and what else it takes to run the real bot against it.

with Telegram() as tg, BotProcess(tg):
    reply = tg.user().ask("168 58 m 25")
    assert reply.photo and not tg.rejections
"""

from .clock import FakeClock
from .postgres import PostgresServer, fresh_database
from .process import BotProcess
from .world import Telegram

__all__ = ["BotProcess", "FakeClock", "PostgresServer", "Telegram", "fresh_database"]
