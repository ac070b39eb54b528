from datetime import UTC, datetime, timedelta

from tests.tracking.habits import AWKWARD_NAME, correct, export, tap, tell, weights


def test_scenario_3_5_and_7_entries_stay_as_typed_on_their_utc_day(tg, bot, clock):
    clock.set(datetime(2031, 3, 9, 23, 58, tzinfo=UTC))
    user = tg.user(AWKWARD_NAME, id=2**51 + 1)
    assert "/track" in user.ask("/log 80").text
    opted_in = user.ask("/track 5'11 163 lb male 30")
    for words in ("163 lb for Mar 9, 2031 (UTC)", "encrypted", "/forget", "midnight UTC", "% of men"):
        assert words in opted_in.text

    # Sent before midnight, and handled after it.
    bot.stop()
    user.send("162.6")
    clock.advance(timedelta(minutes=5))
    bot.start()
    assert "162.6 lb for Mar 9, 2031 (UTC)" in user.chat.next_message().text
    assert "Saved 74.1 kg" in user.ask("/log 74,1 kg").text
    assert "11 st 9 lb for Mar 10, 2031" in user.ask("11 st 9").text
    assert "one weight" in user.ask("/log =1+1").text

    trend = user.ask("/trend")
    assert trend.photo
    assert "11 st 9 lb on Mar 10, 2031 (UTC)" in trend.text
    rows, rest = export(user)
    assert [(row["date"], row["weight"], row["unit"]) for row in rows] == [
        ("2031-03-09", "163", "lb"),
        ("2031-03-09", "162.6", "lb"),
        ("2031-03-10", "74.1", "kg"),
        ("2031-03-10", "11 st 9 lb", "st"),
    ]
    assert (rest["telegram_id"], rest["profile"]["age"]) == (user.id, 30)
    assert not tg.rejections


def test_scenario_6_16_and_18_edits_repeats_and_jumps_add_nothing(tg, bot, clock):
    user = tg.user()
    first = user.send("/track 172 38.7 f 41")
    user.chat.wait_for("Saved")
    correct(user, first, "/track 172 83.7 f 41", "Corrected to 83.7 kg")
    logged, bare = user.send("/log 82.9"), user.send("83.1")
    user.chat.wait_for("Saved 83.1")
    tg.redeliver(logged)
    bot.restart()
    tg.redeliver(bare)
    assert weights(user) == ["83.7", "82.9", "83.1"]

    clock.advance(timedelta(days=3))
    correct(user, logged, "/log 82.8", "Corrected to 82.8 kg")
    correct(user, bare, "83.2", "Corrected to 83.2 kg")
    chatter = user.send("hello")
    user.chat.wait_for("/help shows more")
    correct(user, chatter, "83", "no saved weigh-in")
    rows, _ = export(user)
    assert [row["weight"] for row in rows] == ["83.7", "82.8", "83.2"]
    assert len({row["date"] for row in rows}) == 1

    tap(user, tell(user, "38.2", "not saved it yet"), "No", "did not save")
    assert "I take weights" in user.ask("/log 900").text
    query = tell(user, "91", "not saved it yet")
    tap(user, query, "Yes", "Saved 91 kg")
    user.press(query, "Yes")
    clock.advance(timedelta(minutes=1))
    assert "closed" in user.press(query, "Yes").text
    assert weights(user) == ["83.7", "82.8", "83.2", "91"]

    for weight in ("91", "83.2", "82.8", "83.7"):
        assert f"Removed {weight} kg" in user.ask("/undo").text
    for command in ("/undo", "/trend", "/goal 80"):
        assert "no weigh-ins" in user.ask(command).text
    assert not tg.rejections


def test_questions_are_asked_and_their_answers_are_not_weigh_ins(tg, bot):
    user = tg.user()
    assert "/track 172" in user.ask("/track").text
    assert "for adults" in user.ask("/track 160 50 f 15").text
    assert "nothing about you" in user.ask("/export").text

    tap(user, tell(user, "/track 172 cm 83.7 kg", "males or with females"), "Woman", "What is the age")
    assert "Saved 83.7 kg" in user.ask("41").text

    tell(user, "180 cm 82 kg male", "What is the age")
    assert user.ask("83").photo

    # A new question, in place of the answer, is no opt-in.
    tell(user, "/track 190 cm 85 kg male", "What is the age")
    assert user.ask("168 58 m 25").photo
    rows, rest = export(user)
    assert (len(rows), rest["profile"]["height_cm"]) == (1, 172)


def test_goals_are_safe_and_stay_safe(tg, bot, clock):
    user, heavy = tg.user(), tg.user()
    tell(user, "/track 170 60 f 30", "Saved")
    assert "under BMI 18.5" in user.ask("/goal 53").text
    assert "over BMI 30" in user.ask("/goal 87").text
    assert "up to 64 kg" in user.ask("/goal 64").text
    assert "at least 10 weeks" in user.ask("/goal 54").text
    assert "no goal now" in user.ask("/track 176 60 f 30").text

    # A false weigh-in makes a goal to lose look like one to gain, until it is undone.
    clock.advance(timedelta(days=200))
    tap(user, tell(user, "45", "not saved it yet"), "Yes", "see a doctor")
    assert "up to 52 kg" in user.ask("/goal 52").text
    assert "no goal now" in user.ask("/undo").text
    assert export(user)[1]["profile"]["goal"] is None

    tell(heavy, "/track 170 110 m 30", "Saved")
    tap(heavy, heavy.ask("/goal"), "Hold", "hold 110 kg")
    for week in range(1, 5):
        clock.advance(timedelta(weeks=1))
        tell(heavy, str(110 - week), "Saved")
    outlook = heavy.ask("/goal 104").text
    assert "likely date" in outlook
    assert "rough guess" not in outlook
    assert "falling" in heavy.ask("/trend").text


def test_undo_after_a_queried_jump_keeps_the_good_entry(tg, bot):
    user = tg.user()
    user.ask("/track 172 83.7 f 41")
    assert "not saved it yet" in user.ask("/log 98").text
    assert "did not save it" in user.ask("/undo").text
    assert "Removed 83.7 kg" in user.ask("/undo").text


def test_an_edit_of_an_answer_is_not_taken_for_the_weight(tg, bot):
    user = tg.user()
    opt_in = user.send("/track 172 cm 83.7 kg f")
    age = user.send("41")
    user.chat.wait_for("Saved")
    correct(user, age, "42", "no saved weigh-in")
    correct(user, opt_in, "/track 172 cm 83.2 kg f 42", "Corrected to 83.2 kg")
    assert weights(user) == ["83.2"]


def test_a_question_left_open_does_not_swallow_weigh_ins(tg, bot):
    user = tg.user()
    user.ask("/track 172 83.7 f 41")
    for question, weigh_ins in {
        "168 58 25": ["83"],
        "168 58 m": ["82.9"],
        "170 cm 60 kg m": ["/log 83.1", "82"],
        "/track 190 cm 85 kg m": ["/log 83.2", "84"],
    }.items():
        assert "So far" in user.ask(question).text
        assert all(user.ask(text).text.startswith("Saved") for text in weigh_ins)
    for question, answer in {"168 cm m 25": "82.9", "105 cm 17 kg f": "4.5"}.items():
        user.ask(question)
        assert user.ask(answer).photo


def test_a_later_weigh_in_settles_a_query(tg, bot):
    user = tg.user()
    user.ask("/track 172 83.7 f 41")
    query = user.ask("38.2")
    user.ask("83.2")
    assert "closed" in user.press(query, "Yes").text
    assert all(f"Removed {weight}" in user.ask("/undo").text for weight in ("83.2", "83.7"))


def test_each_limit_holds_at_its_boundary(tg, bot):
    user = tg.user()
    assert "/forget" not in user.ask("/track 200 cm 90 kg m 17").text
    assert "Saved" in user.ask("/track 200 cm 90 kg m 18").text
    assert "/forget" in user.ask("/track 200 cm 90 kg m 17").text
    verdicts = {74: "down to", 73.9: "under BMI 18.5", 120: "up to", 120.1: "over BMI 30"}
    for goal_kg, verdict in verdicts.items():
        assert verdict in user.ask(f"/goal {goal_kg}").text


def test_a_refusal_too_long_for_a_toast_arrives_whole(tg, bot):
    user = tg.user(language="id")
    user.ask("/track 170 cm 50 kg wanita 30 tahun")
    assert tap(user, user.ask("/goal"), 0, "18,5").text.endswith("dokter.")
