"""Faults done to the real bot under load. The tests run them small, and `benchmarks.faults` at full size."""

import random
import resource
import statistics
import time
from contextlib import contextmanager
from typing import NamedTuple

from tests.delivery.traffic import Tally, Traffic
from tests.standin import BotProcess

SECRET_KEY = "a key for trials, and for nothing else"
PATIENCE_S = 90
# Replies take this long to be acknowledged, so that a fault finds many of them in flight.
LATENCY_S = 0.1


class Outcome(NamedTuple):
    tally: Tally
    repeats: list  # after each fault, and last with none
    recovery_s: float  # from the end of the last fault to the last reply


class Footprint(NamedTuple):
    replies: int
    memory_mb: float
    database_mb: float


def bot_on(tg, database_url=None, **options):
    return BotProcess(tg, database_url=database_url, secret_key=SECRET_KEY, **options)


def kills(tg, bot, *, updates, count, seed=0):
    """SIGKILL at random points of a backlog, with more updates arriving while the bot is down."""
    rng, traffic, killed_at = random.Random(seed), Traffic(tg, updates, seed), []
    share = updates // count
    tg.fail(latency_s=LATENCY_S, after=True)
    traffic.send(share // 2)
    for round_ in range(count):
        traffic.send(share - share // 2)
        # Keeping up with what was sent, or presses would wait for longer than they can be answered.
        behind = max(round_ * share - traffic.reply_count(), 0)
        _wait_for_replies(traffic, behind + rng.randint(1, share // 2))
        time.sleep(rng.uniform(0, LATENCY_S))
        killed_at.append(_kill(bot))
        traffic.send(share // 2)
        bot.start()
    return _outcome(traffic, killed_at)


def lost_replica(tg, victim, *, updates):
    """Of the replicas that are running, one is killed for good while it has replies in flight."""
    traffic = Traffic(tg, updates)
    tg.fail(latency_s=LATENCY_S, after=True)
    traffic.send(updates)
    _wait_for_replies(traffic, updates // 3)
    return _outcome(traffic, [_kill(victim)])


def outage(tg, trouble, *, updates, seconds):
    """Half of the updates are under way when `trouble` begins, and the rest arrive during it."""
    traffic = Traffic(tg, updates)
    tg.fail(latency_s=LATENCY_S, after=True)
    traffic.send(updates // 2)
    _wait_for_replies(traffic, updates // 6)
    with trouble:
        traffic.send(updates)
        time.sleep(seconds)
    return _outcome(traffic, [time.monotonic()])


@contextmanager
def full_disk(bot):
    """Every write that the process makes to a file fails."""
    _, hard = earlier = resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (0, hard))
    yield
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, earlier)


@contextmanager
def crashed(server):
    server.stop(crash=True)
    yield
    server.start()


def median_wait_s(tg, questions):
    waits = []
    for _ in range(questions):
        user = tg.user()
        sent = user.send("168 58 m 25")
        waits.append(user.chat.next_message().at - sent.at)
    return statistics.median(waits)


def footprints(tg, bot, *, replies, steps):
    """Memory and SQLite's size as distinct people ask distinct questions."""
    rng, batch = random.Random(0), replies // steps
    for step in range(1, steps + 1):
        users = [tg.user() for _ in range(batch)]
        for user in users:
            height_cm = rng.randint(150, 195)
            weight_kg = rng.uniform(18, 35) * (height_cm / 100) ** 2
            user.send(f"{height_cm} cm {weight_kg:.1f} kg {rng.choice('mf')} {rng.randint(20, 75)} years")
        for user in users:
            assert user.chat.next_message(PATIENCE_S).photo
        stored_bytes = (bot.data_dir / "weighin.db").stat().st_size
        yield Footprint(step * batch, bot.memory_mb, stored_bytes / 1e6)


def _wait_for_replies(traffic, more):
    target = traffic.reply_count() + more
    traffic.tg.wait_until(lambda: traffic.reply_count() >= target, "replies", PATIENCE_S)


def _kill(bot):
    bot.kill()
    time.sleep(0.2)  # for the stand-in to read what the bot had sent
    return time.monotonic()


def _outcome(traffic, fault_times):
    traffic.wait_answered(PATIENCE_S)
    recovery_s = time.monotonic() - fault_times[-1]
    for fault in traffic.tg.faults:
        fault.clear()
    return Outcome(traffic.tally(), traffic.repeats_by_fault(fault_times), recovery_s)
