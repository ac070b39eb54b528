import struct
import time

from tests.tracking.habits import AWKWARD_NAME, export, stored_bytes, tap, tell


def test_no_saved_figure_reaches_a_group_a_log_or_the_disk_and_forget_removes_all(tg, bot, database_url):
    user, friend, group = tg.user(AWKWARD_NAME), tg.user("Friend"), tg.group()
    for member in (user, friend):
        tell(member, "/track 172.37 cm 83.73 kg f 41", "Saved")
    invitation = user.ask("/challenge", group)
    user.follow(invitation)
    tell(user, "/goal 81.19", "You are in")
    tell(user, "82.91", "Saved")
    for command in ("/standings", "/weighin", "/log 82", "/trend", "/export", "/goal", "/privacy"):
        user.ask(command, group)
    user.press_data(invitation, "goal:hold")  # a private button's data, sent from the group
    lineup = user.ask("/lineup", group)
    user.press(lineup, "Count me in")
    round_ = user.ask("/guess", group)
    user.press(round_, "45%")
    public = " ".join(message.text for message in group.messages if message is not round_)
    assert AWKWARD_NAME in tap(friend, round_, "Reveal", "Leaderboard").text

    stored = stored_bytes(bot, database_url)
    for figure in (172.37, 83.73, 82.91, 81.19):
        assert str(figure)[:-1] not in public + bot.log
        forms = (str(figure).encode(), struct.pack(">d", figure), struct.pack("<d", figure))
        assert not any(form in stored for form in forms)
    assert "kg" not in public
    assert AWKWARD_NAME.encode() not in stored
    assert {game["game"] for game in export(user)[1]["games"]} == {"Challenge", "Lineup", "Leaderboard"}

    question = user.ask("/forget")
    user.press(question, "No")
    assert len(export(user)[0]) == 2
    question = user.ask("/forget")
    user.press(question, "Yes")
    tg.wait_until(lambda: "Deleted" in question.text)
    assert "nothing about you" in user.ask("/export").text
    assert "Nobody has joined" in friend.ask("/standings", group).text
    assert "Nobody has joined" in friend.press(lineup, "Show").text
    round_ = friend.ask("/guess", group)
    friend.press(round_, "45%")
    assert AWKWARD_NAME not in tap(friend, round_, "Reveal", "Leaderboard").text

    assert len(export(friend)[0]) == 1
    assert "Deleted" in friend.ask("/forget Yes").text
    assert "nothing about you" in friend.ask("/export").text
    assert not tg.rejections


def test_forget_in_the_middle_of_everything_leaves_not_even_the_id(tg, bot, database_url):
    user, group = tg.user(id=6_123_456_789), tg.group()
    user.ask("/track 172 83.7 f 41")
    user.follow(user.ask("/challenge", group))
    tell(user, "/goal 82", "You are in")
    for label in ("Reveal", "55%"):
        round_ = user.ask("/guess", group)
        user.press(round_, "45%")
        user.press(round_, label)
        group.wait_for("Leaderboard")
    user.press(user.ask("/lineup", group), "Count me in")
    user.ask("/weighin 170 60", group)
    user.ask("38")
    user.ask("/track 172 83.7")

    def is_stored():
        stored = stored_bytes(bot, database_url)
        return str(user.id).encode() in stored or user.id.to_bytes(6) in stored

    assert is_stored()
    user.ask("/forget yes")
    deadline = time.monotonic() + tg.timeout
    while is_stored():  # until the next sweep
        assert time.monotonic() < deadline
        time.sleep(0.2)


def test_a_game_that_is_over_leaves_nothing_of_its_players(tg, bot):
    user, group = tg.user(), tg.group()
    user.ask("/challenge", group)
    assert user.ask("/export").document
    tell(user, "/challenge end", "Final result", group)
    assert "nothing about you" in user.ask("/export").text
