"""Bad settings get one clear message, and SIGTERM always ends the process in time."""

import socket
import time

import psycopg
import pytest

from tests.delivery.traffic import Tally, Traffic, saved_weights, tracking_user
from tests.standin import BotProcess
from tests.standin.process import free_port

STOP_S = 25


def refusal_of(bot):
    finished = bot.run("serve")
    assert finished.returncode == 1
    assert finished.stderr.count("\n") == 1, finished.stderr
    return finished.stderr


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ({"TELEGRAM_BOT_TOKEN": None}, "@BotFather"),
        ({"TELEGRAM_BOT_TOKEN": "1:hunter2-is-not-the-token"}, "rejected TELEGRAM_BOT_TOKEN"),
        ({"DYNO": "web.1"}, "heroku-postgresql"),
        ({"PORT": "eighty"}, "PORT"),
        ({"WEBHOOK_URL": "http://weighin.invalid", "PORT": free_port()}, "refused WEBHOOK_URL"),
        ({"WEIGHIN_SECRET_KEY": "hunter2"}, "32 characters"),
        ({"DATABASE_URL": "postgres://me:hunter2@127.0.0.1:port/name"}, "DATABASE_URL"),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_a_bad_setting_is_refused_with_its_remedy(make_bot, settings, remedy):
    message = refusal_of(make_bot(env=settings))
    assert remedy in message
    assert "hunter2" not in message


def test_a_port_in_use_and_a_database_that_is_down_are_named(make_bot):
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        port = taken.getsockname()[1]
        assert "DATABASE_URL" in refusal_of(make_bot(f"postgres://me@127.0.0.1:{port}/name"))
        taken.listen()
        assert f"port {port}" in refusal_of(make_bot(env={"PORT": port}))


def test_a_missing_damaged_or_wrong_key_changes_nothing(tg):
    with BotProcess(tg) as bot:
        user = tracking_user(tg)
        bot.stop()
        (key_file,) = bot.config_dir.rglob("*.key")
        key, data = key_file.read_text(), (bot.data_dir / "weighin.db").read_bytes()
        assert key_file.stat().st_mode & 0o077 == 0
        key_file.unlink()
        assert "missing" in refusal_of(bot)
        assert not key_file.exists()
        for content, reason in [("", "damaged"), (key[::-1], "not the key")]:
            key_file.write_text(content)
            assert reason in refusal_of(bot)
            assert key_file.read_text() == content
        assert (bot.data_dir / "weighin.db").read_bytes() == data
        key_file.write_text(f"{key}\n")
        bot.start()
        assert saved_weights(user) == ["70"]


def test_two_first_starts_on_one_folder_agree_on_a_key(tg, tmp_path):
    first, second = (BotProcess(tg, tmp_path, webhook=True).start(wait=False) for _ in range(2))
    try:
        first.wait_ready()
        second.wait_ready()
        assert saved_weights(tracking_user(tg)) == ["70"]
    finally:
        first.close()
        second.close()


def test_sigterm_again_and_again_under_load_repeats_nothing(tg, sqlite_bot):
    traffic = Traffic(tg, 100)
    traffic.send(100)
    tg.wait_until(lambda: traffic.reply_count() > 10)
    deadline = time.monotonic() + STOP_S
    while sqlite_bot.is_running and time.monotonic() < deadline:
        sqlite_bot.terminate()
        time.sleep(0.01)
    assert sqlite_bot.wait(0) == 0
    sqlite_bot.start()
    traffic.wait_answered(60)
    assert traffic.tally() == Tally()
    assert traffic.repeats_by_fault([]) == [0]


def test_it_waits_for_telegram_at_the_start_and_can_be_stopped_meanwhile(tg, make_bot):
    bot = make_bot()
    for trouble in ({"hang": True}, {"status": 502}):
        fault = tg.fail(**trouble)
        bot.start(wait=False)
        tg.wait_until(lambda fault=fault: fault.hits, "a first call", 60)
        assert bot.stop(STOP_S) == 0
        fault.clear()
    tg.fail(502, times=2)
    bot.start()
    assert tg.user().ask("168 58 m 25").photo


def test_sigterm_ends_it_in_time_while_a_send_and_the_database_hang(tg, make_bot, server):
    bot, user = make_bot(server.url).start(), tg.user()
    fault = tg.fail(chat=user.chat, hang=True)
    user.send("168 58 m 25")
    tg.wait_until(lambda: fault.hits)
    with psycopg.connect(server.url) as blocker:
        blocker.execute("LOCK TABLE jobs")
        time.sleep(0.5)
        bot.stop(STOP_S)
    fault.clear()
    bot.start()
    assert user.chat.next_message().photo
