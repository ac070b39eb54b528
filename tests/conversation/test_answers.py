"""Asking in the chat, through the real `weighin serve`."""

import re
from datetime import timedelta

import pytest

AWKWARD_NAME = "A<b & $x^{"


def percentile_in(message):
    return int(re.search(r"about (\d+)%", message.text, re.IGNORECASE)[1])


def test_a_body_gets_one_photo_with_its_percentile_interval_and_source(tg, bot):
    user = tg.user(AWKWARD_NAME)
    reply = user.ask("168 58 m 25")
    assert min(reply.photo.size_px) >= 1000
    assert reply.text.startswith("Man, 25, 168 cm, 58 kg\nCompared with: United States")
    low, high = map(int, re.search(r"likely (\d+)–(\d+)%", reply.text).groups())
    assert 5 <= low < percentile_in(reply) < high <= 13
    assert "lightest quarter is over 99%" in reply.text
    assert "At that age, 1" in reply.text
    assert "BMI 20.5 is inside" in reply.text
    assert "NHANES 2015–2023, measured, 30,1" in reply.text
    assert reply.text == bot.run("ask", "168 58 m 25").stdout.strip()
    assert len(user.chat.messages) == 1


def test_scenario_1_2_3_units_and_decimal_commas_are_shown_as_typed(tg, bot):
    user = tg.user()
    assert user.ask("176 81,4 m 35").text.startswith("Man, 35, 176 cm, 81.4 kg")
    same_body = {"176cm 165 lb m 35": "176 cm, 165 lb", "1.76 165 lbs m 35": "1.76 m, 165 lb"}
    same_body["176 11 st 11 m 35"] = "176 cm, 11 st 11 lb"
    replies = {shown: user.ask(text) for text, shown in same_body.items()}
    assert all(shown in reply.text for shown, reply in replies.items())
    assert len({percentile_in(reply) for reply in replies.values()}) == 1
    assert user.ask("176cm 81 catties male 35").photo is None

    pounds = user.ask("5'10 163 lb m 35")
    user.press(pounds, "How it is worked out")
    assert "5′10″, 163 lb" in user.chat.wait_for("1. The group").text


def test_scenario_4_far_out_bodies_get_bounded_answers_and_impossible_ones_are_refused(tg, bot):
    user = tg.user()
    thin, heavy = user.ask("180cm 35.6kg f 30"), user.ask("160cm 230kg f 30")
    assert "lightest 1%" in thin.text
    assert "see a doctor" in thin.text
    assert "heaviest 1%" in heavy.text
    assert "doctor" not in heavy.text
    for reply in (thin, heavy):
        assert reply.photo
        assert "outside what the data cover" in reply.text
        assert not re.search(r"\b(0|100)%|\bnan\b|\binf\b", reply.text)
    assert "weights from 5 to 640 kg" in user.ask("172 0 m 26").text
    assert "don't fit one body" in user.ask("80cm 576kg m 26").text


def test_a_child_gets_no_bmi_label_and_is_offered_a_population_that_covers_them(tg, bot):
    user = tg.user()
    assert "Hanoi" in user.ask("/population vn").text
    declined = user.ask("112 19 f 5")
    assert declined.photo is None
    user.press(declined, "United States")
    reply = user.chat.next_message()
    assert reply.text.startswith("Girl, 5")
    assert "BMI" not in reply.text
    assert "Hanoi" in user.ask("168 58 m 25").text


def test_only_what_is_missing_is_asked_for_and_the_question_survives_a_restart(tg, bot, clock):
    user, other = tg.user(), tg.user()
    question = user.ask("173 68")
    assert question.labels == ["Man", "Woman"]
    bot.restart()
    user.press(question, "Woman")
    assert "What is the age" in user.chat.next_message().text
    assert user.ask("31").text.startswith("Woman, 31, 173 cm, 68 kg")

    assert "middle half weigh" in other.ask("female 28 164cm").text
    clock.advance(timedelta(minutes=60))
    assert other.ask("60kg").photo is None


def test_scenario_6_an_edited_message_gets_a_corrected_answer(tg, bot):
    user = tg.user()
    for typo, fixed in [("186 58 m 25", "168 58 m 25"), ("/weighin 170 85 f 40", "/weighin 170 58 f 40")]:
        sent = user.send(typo)
        user.chat.next_message()
        user.edit(sent, fixed)
        corrected = user.chat.next_message()
        assert f"{fixed.split()[-4]} cm, 58 kg" in corrected.text
        assert corrected.reply_to is sent


def test_what_is_not_a_body_gets_a_short_hint_in_private(tg, bot):
    user = tg.user()
    user.send_sticker(), user.send_photo(), user.send_voice()
    for text in ("1" * 4096, "([{" * 1365, "hello", "/nonsense"):
        user.send(text)
    assert {user.chat.next_message().text for _ in range(7)} == {
        "Send me a height, weight, sex and age, like 168 58 male 25. /help shows more."
    }


def test_in_a_group_it_speaks_only_when_addressed_and_in_the_right_topic(tg, bot):
    asker, bystander, group = tg.user(), tg.user(), tg.group(forum=True, privacy=False)
    topic = group.topic()
    for text in ("180 80 m 30", "/weighin@another_bot 180 80 m 30", "/roll", f"@{tg.username} good morning"):
        asker.send(text, group, topic=topic)
    question = asker.ask("/weighin 173 68 30", group, topic=topic)
    assert "someone else" in bystander.press(question, "Man").text
    reply = asker.ask("female", reply_to=question)
    assert reply.text.startswith("Woman, 30")
    assert [message.thread_id for message in group.messages] == [topic, topic]
    assert asker.ask(f"@{tg.username} 168 58 m 25", group).thread_id is None
    assert tg.rejections == []


@pytest.mark.parametrize("disguise", ["anonymous", "channel"])
def test_scenario_12_an_anonymous_sender_is_answered_but_nothing_is_kept(tg, bot, disguise):
    user, group = tg.user(), tg.group()
    assert "all in one message" in user.ask("/weighin 173 68 f", group, as_=disguise).text
    assert user.ask("/weighin 30", group, as_=disguise).photo is None
    assert "your own account" in user.ask("/population vn", group, as_=disguise).text
    assert "United States" in user.ask("/weighin 168 58 m 25", group, as_=disguise).text


def test_the_lesson_has_three_pictures_and_ends_with_the_main_answer(tg, bot):
    user = tg.user()
    main = percentile_in(user.ask("168 58 m 25"))
    user.press(user.ask("/explain 168 58 25"), "Man")
    steps = [user.chat.next_message() for _ in range(4)]
    assert [bool(step.photo) for step in steps] == [True, True, True, False]
    assert all(word in steps[1].text for word in ("prior", "likelihood", "posterior"))
    assert percentile_in(steps[3]) == main
