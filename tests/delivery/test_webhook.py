"""The HTTP server, as Telegram, a health check and a stranger find it."""

import json
import time
from http.client import HTTPConnection

from bot.delivery.webhook import MAX_BODY_BYTES
from tests.delivery import trials
from tests.standin.users import typed

SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"


def status_of(bot, method, path, body=None, secret=None):
    connection = HTTPConnection("127.0.0.1", bot.port, timeout=20)
    try:
        connection.request(method, path, body, {} if secret is None else {SECRET_HEADER: secret})
        return connection.getresponse().status
    finally:
        connection.close()


def wait_for_health(bot, status):
    deadline = time.monotonic() + 20
    while status_of(bot, "GET", "/health") != status:
        assert time.monotonic() < deadline, f"/health never gave {status}"
        time.sleep(0.05)


def update_from(user, text):
    user.chat.admit(user)
    return json.dumps(
        {"update_id": 1, "message": user.chat.post(user.to_json(), content=typed(text)).to_json()}
    )


def test_only_a_sound_request_with_the_secret_is_taken(tg, make_bot):
    bot, user = make_bot(webhook=True).start(), tg.user()
    secret, update = tg.updates.webhook.secret, update_from(user, "/help")
    assert len(secret) >= 32
    for wrong in (None, "", secret[:-1], f"{secret}0", "é"):
        assert status_of(bot, "POST", "/telegram", update, wrong) == 403
    assert status_of(bot, "POST", "/telegram", update + " " * MAX_BODY_BYTES, secret) == 413
    for garbage in ("", "{", "[" * 100_000, b"\xff"):
        assert status_of(bot, "POST", "/telegram", garbage, secret) == 400
    assert user.ask("168 58 m 25").photo
    assert status_of(bot, "POST", "/telegram", update, secret) == 200
    assert "/weighin" in user.chat.next_message().text
    assert 'File "' not in bot.log


def test_a_polling_bot_with_a_port_has_health_but_takes_no_posts(tg, make_bot):
    bot = make_bot(webhook=True, env={"WEBHOOK_URL": None}).start(wait=False)
    user = tg.user()
    assert user.ask("168 58 m 25", timeout=60).photo
    wait_for_health(bot, 200)
    assert status_of(bot, "POST", "/telegram", update_from(user, "/help"), "") == 403


def test_health_and_the_webhook_say_when_the_database_is_down(tg, make_bot, server):
    bot = make_bot(server.url, webhook=True).start()
    wait_for_health(bot, 200)
    with trials.crashed(server):
        wait_for_health(bot, 503)
        update = update_from(tg.user(), "/help")
        assert status_of(bot, "POST", "/telegram", update, tg.updates.webhook.secret) == 503
    wait_for_health(bot, 200)
