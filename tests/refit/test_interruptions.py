"""Fits that are killed, crowded or cut short. A stalled download holds each one still."""

import asyncio
import os
import signal
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from bot.populations.sources import Source
from bot.refit.child import Task, run_in_child
from bot.refit.job import MAX_CLAIMS
from bot.refit.order import Order
from bot.refit.plan import Plan
from bot.refit.request import MAX_WAITING_FITS
from tests.conftest import ADMIN_ID
from tests.refit.surveys import median_man
from tests.standin import BotProcess


@pytest.fixture
def bot(tg, tmp_path, publisher):
    publisher.is_open.clear()
    with BotProcess(tg, tmp_path, admins=[ADMIN_ID], env={"WEIGHIN_NHANES_URL": publisher.url}) as process:
        yield process
    assert 'File "' not in process.log


def stalled_child(parent_pid, publisher):
    assert publisher.requests.acquire(timeout=60)
    lists = Path(f"/proc/{parent_pid}/task").glob("*/children")
    children = [pid for each in lists for pid in each.read_text().split()]
    (child,) = (pid for pid in children if b"bot.refit.child" in Path(f"/proc/{pid}/cmdline").read_bytes())
    return int(child)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_a_killed_fit_changes_nothing_and_one_whose_bot_was_killed_goes_live_once(tg, bot, admin, publisher):
    admin.send("/refit")
    child = stalled_child(bot.process.pid, publisher)
    assert os.getpriority(os.PRIO_PROCESS, child) > os.getpriority(os.PRIO_PROCESS, bot.process.pid)
    assert admin.ask(median_man()).photo
    os.kill(child, signal.SIGKILL)
    assert "Nothing was changed" in admin.chat.wait_for("stopped before it finished").text
    assert "Version 1 (live" in admin.ask("/models us").text

    admin.send("/refit")
    orphan = stalled_child(bot.process.pid, publisher)
    bot.kill()
    deadline = time.monotonic() + 20
    while is_running(orphan):
        assert time.monotonic() < deadline, "the child outlived the bot"
        time.sleep(0.02)
    publisher.is_open.set()
    bot.start()
    report = admin.chat.wait_for("us is live")
    assert "NHANES 2015–2023, measured, 1,200 people" in report.text
    admin.chat.wait_for("dashed line")
    versions = admin.ask("/models us").text
    assert "Version 2 (live" in versions
    assert "Version 3" not in versions


def test_the_queue_is_bounded_and_a_fit_that_keeps_crashing_the_bot_is_given_up(bot, admin, publisher):
    admin.send("/refit")
    stalled_child(bot.process.pid, publisher)
    for _ in range(MAX_WAITING_FITS - 1):
        assert "will follow" in admin.ask("/refit club").text
    assert "Too many fits" in admin.ask("/refit club").text

    bot.kill()
    with closing(sqlite3.connect(bot.data_dir / "weighin.db")) as database, database:
        database.execute("UPDATE jobs SET claims = ? WHERE lane = 'fit' AND is_claimed", [MAX_CLAIMS])
    bot.start()
    admin.chat.wait_for("gave it up")
    admin.chat.wait_for("No rows are kept for club")


def test_cancelling_kills_the_child(publisher, monkeypatch):
    monkeypatch.setenv("WEIGHIN_NHANES_URL", publisher.url)
    publisher.is_open.clear()

    async def start_and_cancel():
        plan = Plan(Order("us"), "publisher", Source(), None, None)
        fit = asyncio.create_task(run_in_child(Task(plan, [], "en"), lambda _: None))
        child = await asyncio.to_thread(stalled_child, os.getpid(), publisher)
        fit.cancel()
        with pytest.raises(asyncio.CancelledError):
            await fit
        assert not is_running(child)

    asyncio.run(start_and_cancel())
