import re
from datetime import timedelta

from tests.tracking.habits import AWKWARD_NAME, export, tap, tell

DAY = timedelta(days=1)


def join(user, invitation, body, goal):
    user.follow(invitation)
    tell(user, f"/track {body}", "Saved")
    return tell(user, f"/goal {goal}", "You are in")


def holding(chat, words):
    return [message for message in chat.messages if words in message.text]


def scores(message):
    return {name: int(progress) for name, progress in re.findall(r"^\d+\. (.+?): (\d+)%", message.text, re.M)}


def test_scenario_8_14_and_15_four_weeks_with_a_leaver_a_blocker_a_restart_and_an_outage(tg, bot, clock):
    group = tg.group()
    loser, gainer, holder, leaver, blocker = map(tg.user, (AWKWARD_NAME, "Gia", "Hal", "Lev", "Bea"))
    invitation = loser.ask("/challenge", group)
    # The start, the goal, and the change that each really makes in four weeks.
    plans = {
        loser: (90, 87, -5),
        gainer: (60, 62, 1),
        holder: (75, 75, 0),
        leaver: (80, 78, -2),
        blocker: (70, 70, 0),
    }
    for member, (start_kg, goal_kg, _) in plans.items():
        join(member, invitation, f"175 cm {start_kg} kg f 35", goal_kg)
    assert group.messages == [invitation]

    for day in range(1, 27):
        clock.advance(DAY)
        for member, (start_kg, _, change_kg) in plans.items():
            tell(member, f"{start_kg + change_kg * day / 28 + 0.2 * (-1) ** day:.1f}", "Saved")
        if day % 7 == 0:
            update = group.wait_for(f"after week {day // 7}")
            assert update.photo
            assert scores(update)[AWKWARD_NAME] <= 100 * 0.9 * (day // 7) / 3 + 1  # the safe pace
            tg.wait_until(lambda day=day: len(holding(loser.chat, "reminder from")) == day // 7)
        if day == 7:
            tap(gainer, gainer.chat.wait_for("reminder from"), "off", "Reminders are off")
            blocker.chat.wait_for("reminder from")
            blocker.block(notify=False)
            del plans[blocker]
        if day == 10:
            tell(leaver, "/leave", "You have left", group)
            del plans[leaver]
        if day == 16:
            assert "stays 62 kg" in tell(gainer, "/goal 61", "Goal").text
            assert "too late" in leaver.follow(invitation).text
            bot.restart(kill=True)

    bot.stop()
    clock.advance(10 * DAY)
    gainer.send("62.4")  # too late to count
    bot.start()
    result = group.wait_for("Final result")
    assert result.photo
    final = scores(result)
    assert list(final) == [AWKWARD_NAME, "Hal", "Gia", "Bea"]
    assert (final[AWKWARD_NAME], final["Hal"], final["Bea"]) == (100, 100, 26)
    assert 40 <= final["Gia"] <= 50
    assert f"First place: {AWKWARD_NAME}, Hal." in result.text

    bot.restart()
    tell(holder, "/standings", "no challenge here", group)
    assert [len(holding(group, words)) for words in ("Final result", "after week")] == [1, 3]
    assert [len(holding(member.chat, "reminder from")) for member in (loser, gainer, leaver)] == [3, 1, 1]
    assert [call.chat_id for call in tg.rejections] == [blocker.id]
    assert not any("kg" in message.text for message in group.messages)
    assert export(holder)[1]["games"] == []


def test_scenario_10_and_11_results_follow_a_migration_and_stay_in_their_topic(tg, bot, clock):
    user = tg.user()
    told, untold = tg.group(supergroup=False), tg.group(supergroup=False)
    forum, general = tg.group(forum=True), tg.group(forum=True)
    topic = forum.topic()
    join(user, user.ask("/challenge 1", told), "175 cm 75 kg m 35", 75)
    for invitation in (
        user.ask("/challenge 1", untold),
        user.ask("/challenge 1 week", forum, topic=topic),
        user.ask("/challenge 1", general, reply_to=user.send("shall we?", general)),
    ):
        assert "You are in" in user.follow(invitation).text
    told, untold = told.migrate(), untold.migrate(notify=False)
    tg.wait_confirmed()
    clock.advance(6 * DAY)
    tell(user, "75", "Saved")
    assert scores(user.ask("/standings", told)) == {"Tester": 100}

    clock.advance(DAY)
    for chat, thread_id in ((told, None), (untold, None), (forum, topic), (general, None)):
        result = chat.wait_for("Final result")
        assert (scores(result), result.thread_id) == ({"Tester": 100}, thread_id)
        assert len(holding(chat, "Final result")) == 1
    assert [call.error for call in tg.rejections if "upgraded" not in call.error] == []


def test_scenario_12_and_13_who_may_start_end_and_join(tg, bot):
    admin, starter, other = tg.user("Admin"), tg.user("Starter"), tg.user("Other")
    group = tg.group(admins=[admin])
    for text in ("0", "99", "3 months", "-1", "²"):
        assert "number of weeks" in starter.ask(f"/challenge {text}", group).text
    for command in ("/trend", "/export", "/track 172 83.7 f 41"):
        note = other.ask(command, group)
        assert "private chat" in note.text
        assert note.button(0).url.startswith(f"https://t.me/{tg.username}?start=")
    assert not other.chat.messages

    invitation = admin.ask("/challenge", group, as_="anonymous")
    assert "anonymously" in admin.ask("/leave", group, as_="anonymous").text
    assert "anonymously" in other.ask("/challenge end", group, as_="channel").text
    assert "Nobody took part" in admin.ask("/challenge end", group, as_="anonymous").text
    assert "over" in other.follow(invitation).text
    for payload in ("join_", "join_zz", "join_" + "f" * 16):
        assert "over" in other.ask(f"/start {payload}").text

    for ender in (starter, admin):
        invitation = starter.ask("/challenge", group)
        assert "already" in other.ask("/challenge 2", group).text
        assert "Only whoever started" in other.press(invitation, "End").text
        assert "Only whoever started" in other.ask("/challenge end", group).text
        tap(ender, tap(ender, invitation, "End", "End the challenge now"), "Yes", "Final result")
    assert not tg.rejections


def test_safety_holds_however_one_joins_and_whatever_changes(tg, bot, clock):
    group, user, child, idle = tg.group(), tg.user("Una"), tg.user("Kid"), tg.user("Idle")
    invitation = user.ask("/challenge", group)
    child.follow(invitation)
    assert "for adults" in child.ask("/track 160 50 f 16").text
    join(idle, invitation, "175 cm 75 kg m 35", 75)

    user.follow(invitation)
    tell(user, "/goal 55", "/track")
    offer = tell(user, "/track 170 60 f 30", "faster than 1%")
    assert "Una" not in user.ask("/standings", group).text
    tap(user, offer, "Join with 57.6 kg", "You are in")
    assert "faster than 1%" in user.ask("/goal 56").text
    assert "You are in" in user.ask("/goal 58").text

    # At this height the goal is underweight.
    assert "under BMI 18.5" in user.ask("/track 178 60 f 30").text
    assert "Una" not in user.ask("/standings", group).text
    assert "You are in" in user.ask("/goal 61").text

    # Without the weigh-ins that it started from, the place is void.
    clock.advance(2 * DAY)
    user.ask("/undo")
    assert "is cleared" in user.ask("/undo").text
    assert "Una" not in user.ask("/standings", group).text
    assert "faster than 1%" in user.ask("56").text

    clock.advance(40 * DAY)
    result = group.wait_for("Final result")
    assert "Idle: no weigh-in" in result.text
    assert "No winner" in result.text
    assert not holding(group, "after week")
    assert not holding(idle.chat, "reminder")


def test_scenario_9_and_20_a_group_of_200_keeps_within_the_limits(tg, bot, clock):
    tg.timeout, tg.keep_photos = 120, False
    group, members = tg.group(), [tg.user(f"{AWKWARD_NAME} {n:03} {'long ' * 22}end") for n in range(200)]
    tg.limit_rates(group_per_minute=20, overall_per_second=10_000)
    link = members[0].ask("/challenge 1", group).button("Join").url
    for member in members:
        for text in ("/track 175 cm 75 kg m 35", "/goal 75", f"/start {link.partition('=')[2]}"):
            member.send(text)
    for member in members:
        member.chat.wait_for("You are in")
    clock.advance(5 * DAY)
    for member in members:
        member.send("75")

    round_ = members[0].ask("/guess", group)
    throttle = tg.fail(429, chat=group, retry_after=1)
    for query in [member.press(round_, n % 10, wait=False) for n, member in enumerate(members)]:
        assert "Your guess" in query.wait().text
    members[0].press(round_, "Reveal")
    for member in members:
        member.chat.wait_for("Challenge to")
    members[0].send("/standings", group)
    tg.wait_until(lambda: throttle.hits)
    assert "Trend" in members[1].ask("/trend").text
    throttle.clear()
    assert group.wait_for("Standings").photo
    group.wait_for("and 190 more")

    clock.advance(2 * DAY)
    group.wait_for("shared by 200")
    assert sum(message.photo is not None for message in group.messages) == 3
    assert f"1. {members[9].name}: 100%" in "\n".join(message.text for message in group.messages)
    assert len(group.messages) <= 10
    assert not tg.rejections


def test_scenario_14_reminders_stop_at_a_block_and_resume_on_return(tg, bot, clock):
    group, blocker, other = tg.group(), tg.user("Bea"), tg.user("Otto")
    invitation = other.ask("/challenge", group)
    for member in (blocker, other):
        join(member, invitation, "175 cm 75 kg m 35", 75)
    blocker.block()
    tg.wait_confirmed()
    other.ask("/help")
    clock.advance(7 * DAY)
    other.chat.wait_for("reminder from")
    blocker.unblock()
    blocker.ask("/help")
    clock.advance(7 * DAY)
    group.wait_for("after week 2")
    blocker.chat.wait_for("reminder from")
    assert len(holding(blocker.chat, "reminder from")) == 1
    assert not tg.rejections
