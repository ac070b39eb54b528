"""The plain reply: Weighin beside the usual bot, each a real process driven over HTTP."""

import statistics
import sys
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed.people import questions
from tests.standin import BotProcess, Telegram

BASELINE = Path(__file__).parents[1] / "baseline_bot.py"
SINGLE_REPLIES = 40


class ReplyCost(NamedTuple):
    cpu_ms: float  # per reply, under load
    single_cpu_ms: float  # per reply, one at a time
    wait_ms: float  # the median, one at a time
    peak_memory_mb: float


def ask_all(tg, asked, field="text"):
    """Send each question from a new user, and wait for every plot."""
    users = [tg.user(language=question.language) for question in asked]
    for user, question in zip(users, asked, strict=True):
        user.send(getattr(question, field))
    for user in users:
        assert min(user.chat.next_message(timeout=300).photo.size_px) >= 1000


def measure(*, baseline, count):
    field = "baseline_text" if baseline else "text"
    with Telegram(keep_photos=False) as tg:
        bot = BotProcess(tg)
        if baseline:
            bot.command = [sys.executable, BASELINE]
        with bot:
            ask_all(tg, questions(count // 10, seed=1), field)
            warm = bot.cpu_seconds
            ask_all(tg, questions(count, seed=2), field)
            loaded = bot.cpu_seconds
            waits = [_wait_ms(tg, question, field) for question in questions(SINGLE_REPLIES, seed=3)]
            return ReplyCost(
                1000 * (loaded - warm) / count,
                1000 * (bot.cpu_seconds - loaded) / SINGLE_REPLIES,
                statistics.median(waits),
                bot.peak_memory_mb,
            )


def _wait_ms(tg, question, field):
    time.sleep(0.05)  # so that the bot is idle, and polling again
    user = tg.user(language=question.language)
    sent = user.send(getattr(question, field))
    return 1000 * (user.chat.next_message().at - sent.at)
