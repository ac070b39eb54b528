"""Two webhook replicas on one PostgreSQL, with the stand-in and the database on the same machine."""

import time
from contextlib import ExitStack
from typing import NamedTuple

from benchmarks.speed.people import questions
from benchmarks.speed.replies import ask_all
from benchmarks.speed.seeding import SECRET_KEY
from tests.standin import BotProcess, PostgresServer, Telegram


class Throughput(NamedTuple):
    replies_per_second: float
    cpu_ms: float  # per reply, in the two replicas together


def measure(count):
    with PostgresServer() as postgres, Telegram(keep_photos=False) as tg, ExitStack() as stack:
        settings = {"database_url": postgres.url, "secret_key": SECRET_KEY, "webhook": True}
        replicas = [stack.enter_context(BotProcess(tg, **settings)) for _ in range(2)]
        ask_all(tg, questions(count // 10, seed=1))
        start, cpu_before = time.perf_counter(), sum(bot.cpu_seconds for bot in replicas)
        ask_all(tg, questions(count, seed=2))
        cpu_seconds = sum(bot.cpu_seconds for bot in replicas) - cpu_before
        return Throughput(count / (time.perf_counter() - start), 1000 * cpu_seconds / count)
