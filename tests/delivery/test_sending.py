"""Telegram's refusals, delays and silences concern one chat at most."""

import time

import pytest

from bot.delivery.floods import FLOOD_UPDATES
from tests.delivery.traffic import saved_weights, tracking_user

QUESTION = "168 58 m 25"

pytestmark = pytest.mark.usefixtures("sqlite_bot")


def test_a_429_holds_up_that_chat_alone_for_as_long_as_it_says(tg):
    limited, barred = tg.user(), tg.user()
    tg.fail(429, chat=limited.chat, retry_after=2, times=1)
    long_wait = tg.fail(429, chat=barred.chat, retry_after=600)
    for weight in (61, 62, 63):
        barred.send(QUESTION)
        limited.send(f"168 {weight} m 25")
    assert tg.user().ask(QUESTION).photo
    for weight in (61, 62, 63):
        assert f"{weight} kg" in " ".join(limited.chat.next_message().text.splitlines()[0].split())
    refused, retried, *_ = (call for call in tg.calls_to("sendPhoto") if call.chat_id == limited.id)
    assert retried.at - refused.at >= 2
    assert long_wait.hits == 1


def test_many_hanging_chats_do_not_hold_up_another(tg):
    stuck = [tg.user() for _ in range(40)]
    faults = [tg.fail(chat=user.chat, hang=True) for user in stuck]
    for user in stuck:
        user.send("/help")
    assert tg.user().ask(QUESTION).photo
    assert not any(call.chat_id == stuck[0].id for call in tg.calls), "it waited for a time-out"
    for fault in faults:
        fault.clear()
    assert all(user.chat.next_message() for user in stuck)


def test_failed_sends_and_polls_are_tried_again(tg, sqlite_bot):
    for trouble in ({"status": 500}, {"status": 502}, {"drop": True}):
        faults = [tg.fail(method=method, times=1, **trouble) for method in ("sendPhoto", "getUpdates")]
        user = tg.user()
        assert user.ask(QUESTION).photo
        tg.wait_confirmed()
        assert [fault.hits for fault in faults] == [1, 1]
        assert len(user.chat.messages) == 1
    assert 'File "' not in sqlite_bot.log


@pytest.mark.parametrize("status", [400, 403, 413])
def test_a_hopeless_send_is_given_up_and_the_chat_goes_on(tg, status):
    user = tg.user()
    fault = tg.fail(status, method="sendPhoto")
    user.send(QUESTION)
    assert "/weighin" in user.ask("/help").text
    assert fault.hits == 1


def test_a_reply_follows_a_group_that_has_moved(tg):
    group = tg.group(supergroup=False)
    with tg.changed:
        tg.user().send(f"/weighin {QUESTION}", group)
        supergroup = group.migrate(notify=False)
    assert supergroup.next_message().photo


def test_scenario_19_a_press_too_late_to_answer_still_takes_full_effect(tg):
    user = tracking_user(tg)
    doubt = user.ask("/log 80")
    with tg.changed:
        user.press(doubt, "Yes", wait=False).expired = True
    assert "Saved" in user.chat.next_message().text
    assert saved_weights(user) == ["70", "80"]
    assert [call.method for call in tg.rejections] == ["answerCallbackQuery"]


def test_200_presses_in_a_limited_group_are_all_answered_at_once(tg):
    group = tg.group()
    answer = tg.user().ask(f"/weighin {QUESTION}", group)
    fault = tg.fail(429, chat=group, retry_after=600)
    presses = [tg.user().press(answer, "Another population", wait=False) for _ in range(200)]
    assert tg.user().ask(QUESTION).photo
    assert all(press.wait(60) for press in presses)
    assert fault.hits == 1


def test_edits_that_wait_for_one_message_collapse_into_the_last(tg):
    user = tg.user()
    settings = user.ask("/settings")
    tg.fail(429, chat=user.chat, retry_after=4, times=1)
    for value in ("metric", "imperial") * 5:
        user.press_data(settings, f"set:units:{value}")
    user.ask("/help")
    assert "Units: ft, lb" in settings.text
    assert settings.edits <= 3


def test_a_flood_gets_one_notice_and_others_are_answered_meanwhile(tg):
    flooder, other = tg.user(), tg.user()
    tg.fail(chat=flooder.chat, latency_s=0.05)
    for _ in range(500):
        flooder.send("/help")
    assert other.ask(QUESTION).photo
    assert len(flooder.chat.messages) < FLOOD_UPDATES
    flooder.chat.wait_for("Wait a minute", timeout=60)
    time.sleep(0.5)
    assert len(flooder.chat.messages) == FLOOD_UPDATES + 1
