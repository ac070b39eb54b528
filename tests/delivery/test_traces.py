"""What use leaves behind: in the logs, in memory and on disk."""

import socket
import subprocess
import sys

from tests.delivery import trials
from tests.delivery.test_poison import damage
from tests.delivery.traffic import tracking_user

CARELESS_LIBRARY = """
import asyncio, logging, sys, warnings
from bot import logs

token, weight = sys.argv[1:]
logs.configure("DEBUG", token)
logging.getLogger("library").debug(f"sending {weight}")
logging.getLogger("library").error("cannot read %s", weight)
logging.getLogger("library").error(f"POST /bot{token}/send?text={weight} failed")
logging.getLogger("bot").info("%d", weight)
logging.getLogger("bot").info("fetching /file/bot%s", token.replace(":", "%3A"))
warnings.warn(f"{weight} is odd")

async def fail():
    raise ValueError(weight)

async def forget_a_task():
    asyncio.create_task(fail())
    await asyncio.sleep(0.01)

asyncio.run(forget_a_task())
raise KeyError(weight) from OSError(token)
"""


def assert_discreet(log, token, *measurements):
    for private in (token.partition(":")[2], *measurements):
        assert private not in log


def test_scenario_26_logs_hold_no_token_and_no_measurement_even_at_debug(tg, make_bot):
    admin = tg.user()
    bot = make_bot(webhook=True, admins=[admin], env={"WEIGHIN_LOG_LEVEL": "DEBUG"}).start()
    for trouble in ({"status": 502}, {"drop": True}, {"status": 429}):
        tg.fail(method="sendPhoto", times=1, **trouble)
        assert admin.ask("171.25 cm 83.75 kg m 25").photo
    admin.send_document("survey.csv", b"height,weight\n171.25,83.75\n", "/refit club")
    tg.wait_until(lambda: tg.downloads, "the download")
    user = tracking_user(tg)
    damage(bot, "UPDATE profiles SET content = x'00'")
    assert "Sorry" in user.ask("/log 83.75").text
    with socket.create_connection(("127.0.0.1", bot.port)) as client:
        client.sendall(b"POST /83.75 HTTP/1.1\r\nbad header 83.75\r\n\r\n")
        assert b" 400 " in client.recv(100)
    bot.stop()
    assert "InvalidToken" in bot.log
    assert_discreet(bot.log, tg.token, "171.25", "83.75")


def test_libraries_warnings_and_crashes_cannot_leak_either(tg):
    command = [sys.executable, "-c", CARELESS_LIBRARY, tg.token, "83.75"]
    log = subprocess.run(command, capture_output=True, text=True).stderr
    for expected in ("cannot read", "failed", "fetching", "is odd", "ValueError", "KeyError"):
        assert expected in log
    assert_discreet(log, tg.token, "83.75")


def test_scenario_24_memory_levels_off_and_questions_do_not_fill_the_database(tg, sqlite_bot):
    tg.keep_photos = False
    _, half_way, _, last = trials.footprints(tg, sqlite_bot, replies=1_200, steps=4)
    # One kept picture would be over 3 MB, and one kept reply about 0.1 MB.
    assert last.memory_mb - half_way.memory_mb < 15
    assert last.database_mb - half_way.database_mb < 0.2
    assert sqlite_bot.peak_memory_mb < 300
