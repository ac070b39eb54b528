"""A member's side of a challenge, in private: getting in, and keeping the score true and the goal safe."""

import math
from dataclasses import dataclass, replace
from datetime import timedelta

from markupsafe import Markup

from bot.errors import UserError
from bot.games.common import FULL, MOST_PLAYERS, has_room, held, seat, token_of
from bot.games.scoring import FINISH_MARGIN, Challenge, Member, safe_change_kg, score_of, start_kg_of
from bot.language import Language, translatable
from bot.outgoing import Button, button
from bot.replies import phrases
from bot.replies.reply import Reply
from bot.tracking.diary import Diary, day_of
from bot.tracking.goals import Goal, on_scale_kg
from bot.tracking.wording import goal_sentence
from bot.visit import Visit
from storage import games
from storage.games import Game

INVITATION_SECONDS = 86_400
MOST_CHALLENGES = 10
FRESH_WEIGH_IN = timedelta(days=14)
# A goal can be put right for this long. Later, a change would let the goal be fitted to the result.
SECOND_THOUGHTS = timedelta(days=1)
# Less than a scale shows, so that 4% in four weeks is not too fast a minute after the start.
_LEEWAY_KG = 0.02


@dataclass(frozen=True)
class Invitation:
    """The person followed a challenge's link, and joins as soon as they have a weigh-in and a goal."""

    game_id: int


def follow_link(visit: Visit, token: str) -> None:
    lang, game, diary = visit.lang, held(visit, token, Challenge), Diary.find(visit.tx, visit.sender.id)
    if member := _member(visit, game):
        visit.tell([_welcome(lang, game, member)])
    elif closed := _why_closed(visit, game):
        visit.reply(closed)
    else:
        visit.notes.keep(Invitation(game.id), INVITATION_SECONDS)
        terms = lang.say(
            "In this challenge you set your own goal, to lose, gain or hold. The group sees your name, your "
            "progress in per cent and your chance of finishing: never a weight, a height or your goal."
        )
        step = _enter(visit, diary, game, diary.profile.goal) if diary else Reply(how_to_track(lang))
        visit.reply(phrases.paragraphs(terms, step.text), buttons=step.buttons)


def accept_safe_goal(visit: Visit, token: str) -> None:
    game, diary = held(visit, token, Challenge), Diary.require(visit.tx, visit.sender.id)
    member = _member(visit, game)
    if member and visit.now - member.joined_at > SECOND_THOUGHTS:
        raise UserError(translatable("You are in already."))
    visit.tell([_enter(visit, diary, game, diary.profile.goal, may_shorten=True)])


def with_news(visit: Visit, diary: Diary, reply: Reply, *, has_new_goal: bool = False) -> Reply:
    """Call this after any change to a diary. Adds to `reply` what it meant for the person's challenges."""
    invitation, parts = visit.notes.recall(Invitation), [reply]
    game_ids = {game.id for game in games.played_by(visit.tx, diary.user_id, Challenge)}
    # Held in order, so that two members of the same two challenges cannot wait for each other.
    for game_id in sorted(game_ids | ({invitation.game_id} if invitation else set())):
        if not (game := games.hold(visit.tx, game_id, Challenge)):
            continue
        if member := _member(visit, game):
            parts += _review(visit, diary, game, member, has_new_goal)
        elif game_id not in game_ids:
            parts.append(_enter(visit, diary, game, diary.profile.goal))
    buttons = [row for part in parts for row in part.buttons]
    return Reply(phrases.paragraphs(*(part.text for part in parts)), buttons)


def how_to_track(lang: Language) -> Markup:
    return lang.say(
        "To join, first send /track and your height, weight, sex and age in one message, like "
        "<code>/track 172 cm 70 kg female 41</code>."
    )


def hold_button(lang: Language) -> Button:
    return button(lang.label("Hold my weight"), "goal", "hold")


def _review(
    visit: Visit, diary: Diary, game: Game[Challenge], member: Member, has_new_goal: bool
) -> list[Reply]:
    lang, deadline = visit.lang, game.state.ends_at
    day = lang.day(day_of(deadline))
    start_kg = start_kg_of(diary.recent, member.baseline) or 0
    if member.goal.objection(diary.profile.height_cm) or abs(start_kg / member.start_kg - 1) > FINISH_MARGIN:
        games.remove_player(visit.tx, game.id, diary.user_id)
        visit.notes.keep(Invitation(game.id), INVITATION_SECONDS)
        reason = lang.say(
            "That changes what you joined with, so your progress in the challenge to {day} is cleared.",
            day=day,
        )
        return [Reply(reason), _enter(visit, diary, game, member.goal)]
    if has_new_goal and visit.now - member.joined_at <= SECOND_THOUGHTS:
        return [_enter(visit, diary, game, diary.profile.goal)]

    score = score_of(member, diary.recent, deadline)
    games.save_records(
        visit.tx, game.id, {diary.user_id: replace(member, name=visit.sender.name, score=score)}
    )
    if has_new_goal:
        text = lang.say(
            "In the challenge to {day}, your goal stays {weight}. To change it there, /leave and join again.",
            day=day,
            weight=lang.weight(member.goal.kg, member.goal.unit),
        )
        return [Reply(text)]
    if score and score != member.score:
        return [
            Reply(lang.say("Challenge to {day}: {progress}% of your goal.", day=day, progress=score.progress))
        ]
    return []


def _enter(
    visit: Visit, diary: Diary, game: Game[Challenge], wanted: Goal | None, *, may_shorten: bool = False
) -> Reply:
    """Seat the person, or say what stands in the way."""
    lang = visit.lang
    if closed := _why_closed(visit, game):
        visit.notes.discard(Invitation)
        return Reply(closed)
    if not diary.recent or visit.now - diary.recent[-1].at > FRESH_WEIGH_IN:
        return Reply(lang.say("To join the challenge, send me today's weight."))
    baseline = (diary.recent[-1].at, diary.recent[-1].message_id)
    start_kg = start_kg_of(diary.recent, baseline) or 0
    if not wanted or wanted.is_passed(start_kg):
        text = lang.say(
            "To join the challenge, send /goal and the weight you aim for in one message, like "
            "<code>/goal 68</code>. A number alone is a weigh-in."
        )
        return Reply(text, [[hold_button(lang)]])

    goal = wanted.seen_from(start_kg)
    if objection := goal.objection(diary.profile.height_cm):
        return Reply(lang.say(objection))
    safe_goal = _at_safe_pace(goal, start_kg, game.state.ends_at - visit.now)
    if safe_goal != goal and not may_shorten:
        return _offer(lang, game, safe_goal)
    member = Member(visit.sender.name, safe_goal, visit.now, start_kg, baseline)
    seat(visit, game, member)
    if visit.notes.recall(Invitation) == Invitation(game.id):
        visit.notes.discard(Invitation)
    return _welcome(lang, game, member)


def _at_safe_pace(goal: Goal, start_kg: float, time_left: timedelta) -> Goal:
    """The goal itself, or as far toward it as is safe."""
    most_kg = safe_change_kg(start_kg, time_left) + _LEEWAY_KG
    if goal.aim == "hold" or goal.left_kg(start_kg) <= most_kg:
        return goal
    if goal.aim == "lose":
        return replace(goal, kg=on_scale_kg(start_kg - most_kg, goal.unit, math.ceil))
    return replace(goal, kg=on_scale_kg(start_kg + most_kg, goal.unit, math.floor))


def _why_closed(visit: Visit, game: Game[Challenge]) -> Markup | None:
    lang = visit.lang
    if visit.now > game.state.joining_ends_at:
        return lang.say("That challenge is past halfway, so it is too late to join. Catch the next one!")
    if not has_room(visit, game):
        return lang.say(FULL, most=MOST_PLAYERS)
    others = [other for other in games.played_by(visit.tx, visit.sender.id, Challenge) if other.id != game.id]
    if len(others) >= MOST_CHALLENGES:
        return lang.say("You can be in at most {most} challenges at once.", most=MOST_CHALLENGES)
    return None


def _member(visit: Visit, game: Game[Challenge]) -> Member | None:
    return games.record_of(visit.tx, game.id, visit.sender.id, Member)


def _offer(lang: Language, game: Game[Challenge], safe_goal: Goal) -> Reply:
    weight = lang.weight(safe_goal.kg, safe_goal.unit)
    text = lang.say(
        "I can't take that goal for the challenge: by {day} it would be faster than 1% of body weight "
        "a week. The furthest that is safe is <b>{weight}</b>. Take that, or send a nearer /goal.",
        day=lang.day(day_of(game.state.ends_at)),
        weight=weight,
    )
    return Reply(text, [[button(lang.label("Join with {weight}", weight=weight), "join", token_of(game))]])


def _welcome(lang: Language, game: Game[Challenge], member: Member) -> Reply:
    text = phrases.lines(
        lang.say(
            "<b>You are in the challenge</b>, until {day} (UTC).", day=lang.day(day_of(game.state.ends_at))
        ),
        goal_sentence(lang, member.goal),
        lang.say(
            "Send me your weight at least once a week, and in the last two days. "
            "Going faster or further than your goal earns nothing."
        ),
    )
    return Reply(text, [[button(lang.label("Leave the challenge"), "leave", token_of(game))]])
