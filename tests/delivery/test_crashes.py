"""Kills, outages and duplicates lose nothing, and count nothing twice."""

import time
from contextlib import contextmanager
from datetime import timedelta

import psycopg
import pytest

from tests.delivery import trials
from tests.delivery.traffic import Tally, saved_weights, tracking_user


def assert_intact(outcome):
    assert outcome.tally == Tally()
    assert max(outcome.repeats) <= 15
    assert outcome.repeats[-1] == 0


@pytest.mark.parametrize("webhook", [False, True], ids=["polling", "webhook"])
def test_kills_under_load_repeat_only_replies_in_flight(tg, make_bot, webhook):
    outcome = trials.kills(tg, make_bot(webhook=webhook).start(), updates=150, count=3)
    assert_intact(outcome)
    assert sum(outcome.repeats) > 0, "no kill found a reply in flight"


def test_replicas_start_together_and_one_finishes_the_others_work(tg, make_bot, server):
    address = server.url.replace("postgresql://", "postgres://")
    replicas = [make_bot(address, webhook=True).start(wait=False) for _ in range(2)]
    for replica in replicas:
        replica.wait_ready()
    outcome = trials.lost_replica(tg, replicas[0], updates=150)
    assert_intact(outcome)
    assert outcome.recovery_s < 30
    assert len({call.text("secret_token") for call in tg.calls_to("setWebhook")}) == 1


def test_replicas_fire_each_deadline_once(tg, clock, make_bot, server):
    for _ in range(2):
        make_bot(server.url, webhook=True).start()
    groups = [tg.group() for _ in range(10)]
    for group in groups:
        tg.user().ask("/challenge 4", group)
    clock.advance(timedelta(weeks=1, minutes=1))
    for group in groups:
        group.next_message()
    time.sleep(2)
    assert [len(group.messages) for group in groups] == [2] * len(groups)


def test_a_slow_reply_is_not_taken_over_by_another_replica(tg, make_bot, server):
    for _ in range(2):
        make_bot(server.url, webhook=True).start()
    user = tg.user()
    fault = tg.fail(chat=user.chat, latency_s=10)  # longer than a lease
    assert user.ask("168 58 m 25", timeout=40).photo
    assert fault.hits == 1


def test_scenario_25_a_database_crash_loses_nothing(tg, make_bot, server):
    bot = make_bot(server.url).start()
    assert_intact(trials.outage(tg, trials.crashed(server), updates=60, seconds=1))
    assert bot.is_running


def test_scenario_25_dropped_connections_and_a_read_only_spell_go_unnoticed(tg, make_bot, server):
    @contextmanager
    def read_only():
        with psycopg.connect(server.url, autocommit=True) as admin:
            admin.execute("SET default_transaction_read_only = off")
            for value in ("on", "off"):
                admin.execute(f"ALTER SYSTEM SET default_transaction_read_only = {value}")
                admin.execute("SELECT pg_reload_conf()")
                if value == "on":
                    yield

    make_bot(server.url, webhook=True).start()
    user = tracking_user(tg)
    server.drop_connections()
    assert "Saved" in user.ask("/log 70.5").text
    assert_intact(trials.outage(tg, read_only(), updates=30, seconds=1))


@pytest.mark.parametrize("webhook", [False, True], ids=["polling", "webhook"])
def test_a_full_disk_loses_nothing(tg, make_bot, webhook):
    bot = make_bot(webhook=webhook).start()
    assert_intact(trials.outage(tg, trials.full_disk(bot), updates=60, seconds=1))


def test_on_a_full_disk_nothing_is_confirmed_or_called_saved(tg, sqlite_bot):
    user = tracking_user(tg)
    tg.wait_confirmed()
    with trials.full_disk(sqlite_bot):
        user.send("/log 70.5")
        time.sleep(1.5)
        assert len(user.chat.messages) == len(tg.updates.pending) == 1
        sqlite_bot.kill()
        sqlite_bot.start()
    user.chat.wait_for("Saved 70.5")
    assert saved_weights(user) == ["70", "70.5"]


def test_scenario_16_an_update_delivered_twice_is_counted_once(tg, bot):
    user = tracking_user(tg)
    weigh_in = user.send("/log 70.5")
    tg.redeliver(weigh_in)
    user.chat.next_message()
    bot.restart()
    tg.redeliver(weigh_in)
    assert saved_weights(user) == ["70", "70.5"]
    assert sum("70.5" in message.text for message in user.chat.messages) == 1


def test_scenario_17_lower_and_reused_ids_after_a_silent_week_are_new(tg, clock, bot):
    user, first_id = tg.user(), tg.updates.next_id
    user.ask("/track 168 cm 70 kg male 25")
    clock.advance(timedelta(days=8))
    tg.set_next_update_id(first_id - 1)
    assert "Saved" in user.ask("/log 70.5").text
    assert "Saved" in user.ask("/log 70.7").text
    assert saved_weights(user) == ["70", "70.5", "70.7"]


def test_scenario_7_ids_past_32_bits_are_stored_and_found_again(tg, bot):
    user, group = tracking_user(tg, id=2**52 - 1, name="Longid"), tg.group(id=-1_009_999_999_999)
    user.ask("/goal 69")
    user.follow(user.ask("/challenge 4", group))
    bot.restart()
    assert "Longid" in user.ask("/standings", group).text
    assert saved_weights(user) == ["70"]
