"""Menus, buttons, settings and inline mode."""

from collections import deque

import pytest

from tests.conversation.test_answers import AWKWARD_NAME, percentile_in


@pytest.mark.parametrize("place", ["all_private_chats", "all_group_chats"])
def test_scenario_8_every_command_in_the_menu_replies_and_every_button_is_answered(tg, bot, place):
    user = tg.user(AWKWARD_NAME)
    chat = user.chat if place == "all_private_chats" else tg.group(AWKWARD_NAME)
    menu = tg.wait_until(lambda: tg.menus.get((place, "")), "the menu")
    assert {"weighin", "explain", "population", "help", "privacy"} < set(menu)
    for text in ("/weighin 168 58 m 25", "/weighin 173 68 30", *(f"/{command}" for command in menu)):
        sent = user.send(text, chat)
        before = len(chat.messages)
        chat.wait_for(lambda message, sent=sent: message.id > sent.id, since=max(before - 1, 0))

    pressed, unread = set(), deque(chat.messages)
    while unread:
        message, seen = unread.popleft(), len(chat.messages)
        for button in message.buttons:
            # Two of each kind, which keeps one person under the flood limit.
            kind = button.data and button.data.partition(":")[0]
            if kind and sum(data.startswith(f"{kind}:") for data in pressed) < 2:
                pressed.add(button.data)
                assert "went wrong" not in user.press_data(message, button.data).text
        unread += chat.messages[seen:]
    assert len(pressed) >= 8
    assert tg.rejections == []
    assert not any("went wrong" in message.text for message in chat.messages)


def test_another_population_answers_again_and_is_kept(tg, bot):
    user = tg.user()
    in_us = user.ask("168 58 m 25")
    user.press(in_us, "Another population")
    user.press(user.chat.next_message(), "Hanoi")
    in_hanoi = user.chat.next_message()
    assert percentile_in(in_hanoi) > percentile_in(in_us) + 15
    assert "self-reported" in in_hanoi.text
    assert user.ask("168 58 m 25").text == in_hanoi.text
    assert "Name a country" in user.ask("/population <atlantis>").text


def test_countries_are_found_by_name_flag_or_language_and_say_when_they_are_estimates(tg, bot):
    user = tg.user()
    assert "Mexico" in user.ask("168 58 m 25 in Mexico").text
    assert "choose your country" in user.ask("168 58 m 25").text
    for name in ("Япония", "🇯🇵", "jp", "Japn"):
        assert "Japan" in user.ask(f"/population {name}").text
    reply = user.ask("168 58 m 25")
    assert "estimated from national statistics" in reply.text
    assert "By a rough estimate" in reply.text
    user.press(reply, "How it is worked out")
    lesson = user.chat.next_message()
    assert lesson.photo is None
    assert "NCD-RisC" in lesson.text
    user.press(reply, "Compare")
    assert all(user.chat.next_message().photo for _ in ("surveys", "world"))
    assert "United States" in user.ask("112 19 f 5").labels
    assert "Italy" in tg.user(language="it").ask("168 58 m 25").text
    assert "United States" in tg.user(language="it").ask("112 19 f 5").text


def test_scenario_22_the_reply_comes_in_the_nearest_language(tg, bot):
    openings = {None: "Man", "pt-br": "Homem", "it-IT": "Man", "ru": "Мужчина", "es-419": "Hombre"}
    for tag, opening in openings.items():
        assert tg.user(language=tag).ask("176 81.4 male 35").text.startswith(opening)
    assert "81,4" in tg.user(language="vi").ask("176 81.4 male 35").text


def test_settings_change_language_and_units(tg, bot):
    user = tg.user()
    settings = user.ask("/settings")
    user.press(settings, "ft, lb")
    reply = user.ask("168 58 m 25")
    assert "168 cm, 58 kg" in reply.text
    assert " lb to " in reply.text
    user.press(settings, "Русский")
    assert user.ask("168 58 m 25").text.startswith("Мужчина")
    assert "Настройки" in settings.text


def test_scenario_18_a_double_tap_acts_once(tg, bot):
    user = tg.user()
    question = user.ask("173 68 30")
    taps = [user.press(question, "Man", wait=False) for _ in range(2)]
    assert [tap.wait().text for tap in taps] == ["", ""]
    reply = user.chat.next_message()
    user.press(reply, "Share"), user.press(reply, "Share")
    user.send("/help")
    user.chat.wait_for("/weighin")
    assert len(user.chat.messages) == 4
    assert question.labels == ["Man", "Woman"]


def test_made_up_button_data_is_answered_and_does_nothing(tg, bot):
    user = tg.user()
    reply = user.ask("168 58 m 25")
    forgeries = [
        "x",
        "why",
        "why:us:",
        "in:us:mnan,58,25,cm,kg",
        "in:us:m168,0,25,cm,kg",
        "in:zz:m168,58,25,cm,kg",
    ]
    for data in [*forgeries, "use:<b>:", "set:units:yards", "pick:1:9", "compare::m1e9,58,25,cm,kg"]:
        assert "went wrong" not in user.press_data(reply, data).text
    assert user.ask("168 58 m 25").text == reply.text
    assert sum(bool(message.photo) for message in user.chat.messages) == 2


def test_scenario_21_inline_results_are_personal_and_show_no_measurement(tg, bot):
    american, vietnamese = tg.user(), tg.user()
    vietnamese.ask("/population vn")
    first, second = american.inline("171 63.7 m 26"), vietnamese.inline("171 63.7 m 26")
    assert "United States" in first.results[0].text
    assert "Hanoi" in second.results[0].text
    assert first.is_personal
    assert not any(figure in str(first.results[0].fields) for figure in ("171", "63.7", "26"))
    assert american.inline("").results == []
