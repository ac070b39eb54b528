import re
from datetime import timedelta

from tests.tracking.habits import AWKWARD_NAME, tap, tell


def points(message):
    return {name: int(total) for name, total in re.findall(r"^\d+\. (.+): (\d+) point", message.text, re.M)}


def test_scenario_18_a_round_is_revealed_and_scored_once(tg, bot, clock):
    group, low, high = tg.group(supergroup=False), tg.user(AWKWARD_NAME), tg.user("High")
    round_ = low.ask("/guess", group)
    assert high.ask("/guess", group).text == round_.text
    for label in ("55%", "5%", "5%"):
        low.press(round_, label)
    high.press(round_, "95%")
    assert not high.press_data(round_, round_.button(0).data + "00").text
    assert "over" in high.press_data(high.ask("/help", tg.group()), round_.button(0).data).text
    first = tap(low, round_, "Reveal", "Leaderboard")
    low.press(round_, "Reveal")
    assert "over" in high.press(round_, "Reveal").text
    assert first.photo
    assert len(round_.buttons) == 11
    truth = int(re.search(r"About (\d+)%", first.text)[1])
    for name, guess in ((AWKWARD_NAME, 5), ("High", 95)):
        assert abs(points(first)[name] - max(10 - abs(truth - guess) / 5, 0)) <= 1.1

    # The totals move with the group, and a round outlives a restart.
    group = group.migrate()
    tg.wait_confirmed()
    round_ = low.ask("/guess mx", group)
    assert "Mexico" in round_.text
    low.press(round_, "45%")
    bot.stop()
    clock.advance(timedelta(minutes=3))
    bot.start()
    second = group.wait_for("Leaderboard")
    assert points(second)["High"] == points(first)["High"]
    assert points(second)[AWKWARD_NAME] >= points(first)[AWKWARD_NAME]
    assert "over" in low.press(round_, "Reveal").text
    assert group.messages == [round_, second]
    assert not tg.rejections


def test_scenario_13_the_lineup_warns_first_and_shows_only_those_who_agreed(tg, bot, clock):
    group, keen, shy, stranger = tg.group(), tg.user(AWKWARD_NAME), tg.user("Shy"), tg.user("New")
    for member in (keen, shy):
        tell(member, "/track 168 58 m 25", "Saved")
    invitation = keen.ask("/lineup", group)
    assert "could estimate your weight" in invitation.text
    assert "/track" in stranger.press(invitation, "Count me in").text
    assert "/track 172" in stranger.follow(invitation, "Start tracking").text
    shy.press(invitation, "Count me in")
    shy.press(invitation, "Take me out")
    assert "Nobody" in keen.press(invitation, "Show").text
    assert re.search(r"will see \d% by", keen.press(invitation, "Count me in").text)
    assert group.messages == [invitation]
    assert keen.ask("/lineup", group).photo

    # Consent was for that picture alone.
    invitation = keen.ask("/lineup", group)
    assert "Nobody" in keen.press(invitation, "Show").text
    shy.press(invitation, "Count me in")
    clock.advance(timedelta(minutes=11))
    assert group.next_message().photo
    assert "over" in keen.press(invitation, "Count me in").text
    assert not tg.rejections
