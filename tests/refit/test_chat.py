"""Admins at work in the chat, against the real bot."""

import io
import json
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from tests.conftest import ADMIN_ID, SECRET_KEY
from tests.refit.surveys import csv, halves, median_man, mixed_units, survey
from tests.standin import BotProcess

on_sqlite = pytest.mark.parametrize("database_url", [None], ids=["sqlite"])


def outcome(admin, since):
    """The report or the refusal, once all of it has arrived."""
    message = admin.chat.wait_for(
        lambda message: "is live" in message.text or "othing was changed" in message.text, since=since
    )
    if "Checks" in message.text:
        admin.chat.wait_for(lambda message: message.photo, since=since)
    return message.text


def upload(admin, data, caption, name="survey.csv", **options):
    since = len(admin.chat.messages)
    admin.send_document(name, data, caption, **options)
    return outcome(admin, since)


def command(admin, text, **options):
    since = len(admin.chat.messages)
    admin.send(text, **options)
    return outcome(admin, since)


def percentile_in_terminal(bot, population):
    done = bot.run("ask", median_man(), "--population", population, "--json")
    return json.loads(done.stdout)["percentile"]


def test_a_population_from_upload_to_deletion(tg, bot, admin):
    report = upload(admin, csv(survey()), "/refit Club year=2024 method=measured")
    progress, _, plot = admin.chat.messages
    assert "club is live, as version 1" in report
    assert "Weight: weight_kg (kilograms)" in report
    assert "Held-out calibration" in report
    assert "Finished" in progress.text
    assert min(plot.photo.size_px) >= 1000
    assert percentile_in_terminal(bot, "club") == pytest.approx(50, abs=10)
    assert "pandas" not in Path(f"/proc/{bot.process.pid}/maps").read_text()

    member = tg.user()
    member.ask("/population club")
    first_answer = member.ask(median_man()).text
    assert "2024, measured, 600 people" in first_answer

    # Another process replaces it, and the running bot answers from the new version at once.
    (bot.folder / "heavier.csv").write_bytes(csv(survey(700, median_bmi=30)))
    assert "Compared with version 1" in bot.run("fit", "club", "heavier.csv").stdout
    assert "700 people" in member.ask(median_man()).text

    assert "failed its checks" in upload(admin, csv(mixed_units()), "/refit club")
    assert "Version 2 (live" in admin.ask("/models").text

    assert "back on version 1" in admin.ask("/rollback club").text
    assert member.ask(median_man()).text == first_answer
    again = command(admin, "/refit club")
    assert "version 3" in again
    assert "2024, measured, 600 people" in again
    statistics = admin.ask("/stats").text
    assert "Surveys kept, encrypted: 2" in statistics
    assert str(member.id) not in statistics

    question = admin.ask("/delete club")
    stale = admin.ask("/delete club")
    refusal = member.press_data(member.chat.messages[0], question.button("Delete").data)
    assert "admins" in refusal.text
    admin.press(question, "Delete")
    admin.chat.wait_for("Deleted every version of club")
    assert "Surveys kept, encrypted: 0" in admin.ask("/stats").text
    assert member.ask(median_man()).photo

    upload(admin, csv(survey()), "/refit club")
    assert "has changed since" in admin.press(stale, "Delete").text
    assert "Version 1 (live" in admin.ask("/models club").text
    assert tg.rejections == []


@on_sqlite
def test_scenario_23_large_files_byte_order_marks_and_repeated_ids(tg, bot, admin):
    people = survey()
    with_repeats = b"\xef\xbb\xbf" + csv(pd.concat([people, people.head(30)]))
    report = upload(admin, with_repeats, "/refit club")
    assert "Rows kept: 600" in report
    assert "repeated id: 30" in report
    twins = pd.concat([people, people.head(30)]).drop(columns="id")
    assert "Rows kept: 630" in upload(admin, csv(twins), "/refit club")

    tg.downloads.clear()
    too_large = bytes(21 * 2**20)
    admin.chat.skip_unread()
    admin.send_document("large.csv", too_large, "/refit club")
    assert "20 MB" in admin.chat.next_message().text
    assert "20 MB" in upload(admin, too_large, "/refit club", claims={"file_size": None})
    assert not tg.downloads
    assert "<b>.pdf is in the PDF format" in upload(admin, b"%PDF-1.7", "/refit club", name="<b>.pdf")
    assert "Version 2 (live" in admin.ask("/models club").text
    assert tg.token not in bot.log


def test_scenario_12_only_an_admin_in_private_is_obeyed(tg, tmp_path, admin, publisher):
    shared_ids = [1087968824, 136817688]
    settings = {"admins": [ADMIN_ID, *shared_ids], "env": {"WEIGHIN_NHANES_URL": publisher.url}}
    with BotProcess(tg, tmp_path, secret_key=SECRET_KEY, **settings):
        group, stranger = tg.group(admins=[admin]), tg.user()
        senders = [
            (stranger, stranger.chat, None),
            (admin, group, None),
            (admin, group, "anonymous"),
            (admin, group, "channel"),
        ]
        for user, chat, disguise in senders:
            user.send_document("survey.csv", csv(survey()), "/refit club", chat=chat, as_=disguise)
            assert "from their own account in a private chat" in chat.next_message().text
            for text in ("/refit", "/models", "/rollback us", "/delete us", "/stats"):
                assert "Only this bot's admins" in user.ask(text, chat, as_=disguise).text
        assert "club" not in admin.ask("/models").text
    assert not tg.calls_to("getFile")
    assert not publisher.requests.acquire(blocking=False)


@on_sqlite
def test_a_survey_in_two_files_and_a_question_settled_by_reply(tg, bot, admin):
    people = survey()
    who, bodies = halves(people)
    # Neither an earlier mistake, nor a half that was meant for another population, is taken for a partner.
    upload(admin, b"%PDF-1.7", "/refit pair", name="mistake.pdf")
    assert "Send the other file" in upload(admin, who, "/refit pair year=2020", name="who.csv")
    assert "Send the other file" in upload(admin, bodies, "/refit other year=2021", name="bodies.csv")
    report = upload(admin, who, "/refit other", name="who.csv")
    assert "other is live" in report
    assert "Uploaded survey 2021" in report

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("who.csv", halves(people.assign(sex=(people["sex"] == "male") * 1))[0])
        archive.writestr("bodies.csv", bodies)
    admin.chat.skip_unread()
    unnamed = admin.send_document("both.zip", packed.getvalue(), "/refit")
    assert "/refit my-club" in admin.chat.next_message().text
    assert "Column sex" in command(admin, "/refit zipped", reply_to=unnamed)
    assert "zipped is live" in command(admin, "/refit zipped male=1", reply_to=unnamed)

    for text, expected in {
        "/refit a/b": "cannot name a population",
        "/refit club year=24": "year=2024",
        "/refit club colour=red": "method=",
        "/rollback": "us-army",
        "/rollback zipped": "no version before",
        "/delete vn": "cannot be deleted",
    }.items():
        assert expected in admin.ask(text).text
    assert "Vuong 2016" in command(admin, "/refit vn")
    assert tg.rejections == []


@on_sqlite
def test_the_second_file_needs_no_caption(bot, admin):
    who, bodies = halves(survey())
    admin.send_document("who.csv", who, "/refit together")
    assert "together is live" in upload(admin, bodies, "", name="bodies.csv")
    upload(admin, who, "/refit apart", name="who.csv")
    assert "apart is live" in upload(admin, bodies, "", name="bodies.csv")


@on_sqlite
def test_a_narrow_survey_declines_those_whom_it_does_not_cover(tg, bot, admin):
    report = upload(admin, csv(survey(100, ages=(18, 25), male_share=1)), "/refit squad")
    assert "Males: ages 18–25" in report
    assert "Females: too few" in report
    admin.ask("/population squad")
    assert "100 people" in admin.ask(median_man()).text
    for outsider in ("165 cm 60 kg f 22", "180 cm 80 kg m 50"):
        reply = admin.ask(outsider)
        assert not reply.photo
        assert "squad" in reply.text


@on_sqlite
def test_nhanes_as_published_one_file_after_the_other(bot, admin, shared):
    for name in ("DEMO_L.xpt", "BMX_L.xpt"):
        report = upload(admin, (shared / "data/as-published" / name).read_bytes(), "/refit nhanes", name=name)
    assert "nhanes is live" in report
    assert "Dropped, pregnant" in report
