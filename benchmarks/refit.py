"""How `weighin fit` grows with the rows, and how long replies take during a refit in the chat.

Usage: python -m benchmarks.refit [MOST_ROWS]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tests.refit.surveys import csv, survey
from tests.standin import BotProcess, Telegram

CHAT_PEOPLE = (30_000, 600_000)  # the second nearly fills Telegram's 20 MB
_REPEATS = 3
# Linux counts a parent's memory in its child's peak, so a small process stands between them.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)
"""


class Cost(NamedTuple):
    cpu_seconds: float
    memory_mb: float


def cost_of(folder: Path, *arguments: str) -> Cost:
    """The whole command, start-up included."""
    command = [sys.executable, "-c", _MEASURE, sys.executable, "-m", "bot", *arguments]
    home = {"HOME": str(folder), "WEIGHIN_DATA_DIR": str(folder / "data"), "PATH": os.environ["PATH"]}
    done = subprocess.run(command, env=home, cwd=folder, capture_output=True, text=True, check=True)
    return Cost(*map(float, done.stdout.split()))


def print_growth(folder: Path, most_rows: int) -> None:
    print("| Rows | CPU | Peak memory | CPU ratio | Memory ratio |\n|---|---|---|---|---|")
    cost_of(folder, "models")  # creates the database
    before = None
    for rows in (most_rows // 100, most_rows // 10, most_rows):
        (folder / "survey.csv").write_bytes(csv(survey(rows)))
        cost = min(cost_of(folder, "fit", "club", "survey.csv") for _ in range(_REPEATS))
        ratios = [f"{now / then:.1f}" for now, then in zip(cost, before, strict=True)] if before else ["", ""]
        figures = [f"{rows:,}", f"{cost.cpu_seconds:.1f} s", f"{cost.memory_mb:.0f} MB", *ratios]
        print("|", " | ".join(figures), "|", flush=True)
        before = cost


def print_waits() -> None:
    """People ask one after another, without a pause, from the upload until the calibration plot."""
    print("\n| People fitted | Refit | Replies | Median wait | Longest wait |\n|---|---|---|---|---|")
    with Telegram(keep_photos=False, timeout=300) as tg:
        admin = tg.user()
        with BotProcess(tg, admins=[admin]):
            tg.user().ask("170 70 m 30")
            for people in CHAT_PEOPLE:
                file, since, waits = csv(survey(people)), len(admin.chat.messages), []
                upload = admin.send_document("survey.csv", file, "/refit club")
                while not any(message.photo for message in admin.chat.messages[since:]):
                    assert not any("Nothing was" in message.text for message in admin.chat.messages)
                    asked_at = time.monotonic()
                    waits.append(1000 * (tg.user().ask(f"170 {50 + len(waits) % 60} m 30").at - asked_at))
                seconds = admin.chat.messages[-1].at - upload.at
                print(
                    f"| {people:,} | {seconds:.1f} s | {len(waits)} | {statistics.median(waits):.0f} ms "
                    f"| {max(waits):.0f} ms |"
                )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print_growth(Path(scratch), int(sys.argv[1]) if len(sys.argv) > 1 else 2_000_000)
    print_waits()
