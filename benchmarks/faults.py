"""Kills, outages and floods at full size: `python -m benchmarks.faults [TRIAL...]`.

Each trial runs the real `weighin serve` against the stand-in for Telegram. Those on PostgreSQL start a
server of their own. The exit status is 1 if any promise of docs/reliability.md is broken.
"""

import sys
import time
from functools import partial

from tests.delivery import trials
from tests.delivery.traffic import Tally
from tests.delivery.trials import bot_on
from tests.standin import PostgresServer, Telegram

MOST_REPEATS = 15
TAKEOVER_S = 30
MEMORY_MB = 300


def report(outcome):
    *after_faults, unprovoked = outcome.repeats
    print(", ".join(f"{name} {count}" for name, count in outcome.tally._asdict().items()))
    print(f"repeats after each fault {after_faults}, with no fault {unprovoked}")
    print(f"last reply {outcome.recovery_s:.1f} s after the last fault")
    return outcome.tally == Tally() and max(after_faults) <= MOST_REPEATS and not unprovoked


def kills(tg, database_url=None, webhook=False):
    with bot_on(tg, database_url, webhook=webhook) as bot:
        return report(trials.kills(tg, bot, updates=2_000, count=20))


def kills_on_postgres(tg):
    with PostgresServer() as server:
        return kills(tg, server.url, webhook=True)


def lost_replica(tg):
    with PostgresServer() as server, bot_on(tg, server.url, webhook=True):
        with bot_on(tg, server.url, webhook=True) as victim:
            outcome = trials.lost_replica(tg, victim, updates=500)
        return report(outcome) and outcome.recovery_s < TAKEOVER_S


def database_crash(tg):
    with PostgresServer() as server, bot_on(tg, server.url):
        return report(trials.outage(tg, trials.crashed(server), updates=500, seconds=10))


def full_disk(tg):
    with bot_on(tg) as bot:
        return report(trials.outage(tg, trials.full_disk(bot), updates=500, seconds=10))


def rate_limit(tg):
    with bot_on(tg):
        trials.median_wait_s(tg, 20)
        usual_s, limited = trials.median_wait_s(tg, 100), tg.user()
        fault = tg.fail(429, chat=limited.chat, retry_after=600)
        for _ in range(50):
            limited.send("168 58 m 25")
        time.sleep(2)  # until those replies are drawn and waiting, so that only the 429 is measured
        meanwhile_s = trials.median_wait_s(tg, 100)
    print(f"median wait {1000 * usual_s:.0f} ms before, {1000 * meanwhile_s:.0f} ms during the 429")
    print(f"calls to the limited chat: {fault.hits}")
    return meanwhile_s < 2 * usual_s and fault.hits == 1


def endurance(tg):
    with bot_on(tg) as bot:
        footprints = list(trials.footprints(tg, bot, replies=20_000, steps=40))
        peak_mb = bot.peak_memory_mb
    for replies, memory_mb, database_mb in footprints[4::5]:
        print(f"{replies:6} replies: memory {memory_mb:.0f} MB, database {database_mb:.2f} MB")
    print(f"peak memory {peak_mb:.0f} MB")
    half_way, last = footprints[len(footprints) // 2], footprints[-1]
    is_level = last.memory_mb < 1.05 * half_way.memory_mb and last.database_mb < half_way.database_mb + 0.1
    return is_level and peak_mb < MEMORY_MB


TRIALS = {
    "kills-polling": kills,
    "kills-webhook": partial(kills, webhook=True),
    "kills-postgres": kills_on_postgres,
    "lost-replica": lost_replica,
    "database-crash": database_crash,
    "full-disk": full_disk,
    "rate-limit": rate_limit,
    "endurance": endurance,
}


def main(names):
    if unknown := set(names) - TRIALS.keys():
        sys.exit(f"No trial is called {', '.join(unknown)}. There are: {', '.join(TRIALS)}.")
    broken = []
    for name in names or TRIALS:
        print(f"\n{name}", flush=True)
        with Telegram(keep_photos=False) as tg:
            if not TRIALS[name](tg):
                broken.append(name)
    sys.exit(f"\nFailed: {', '.join(broken)}" if broken else 0)


if __name__ == "__main__":
    main(sys.argv[1:])
