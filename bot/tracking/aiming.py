"""/goal."""

from dataclasses import dataclass

from bot.errors import UserError
from bot.games import joining
from bot.language import translatable
from bot.outgoing import button
from bot.reading import Weight, read_weight
from bot.replies import phrases
from bot.replies.open_question import QUESTION_SECONDS
from bot.replies.questions import refusal_text
from bot.replies.reply import Reply
from bot.tracking import weighing, wording
from bot.tracking.diary import Diary, trend_of
from bot.tracking.goals import Goal, on_scale_kg
from bot.visit import Visit


@dataclass(frozen=True)
class EarlyGoal:
    """Sent on the way into a challenge, before /track had given the height and the units."""

    text: str


def goal(visit: Visit, text: str) -> None:
    is_invited = visit.notes.recall(joining.Invitation) is not None
    if text and is_invited and not Diary.find(visit.tx, visit.sender.id):
        visit.notes.keep(EarlyGoal(text), QUESTION_SECONDS)
        visit.reply(joining.how_to_track(visit.lang))
        return
    diary = Diary.require(visit.tx, visit.sender.id)
    diary.require_entries()
    if not text:
        _show(visit, diary)
        return
    weight = read_weight(text, visit.lang.code, diary.profile.units.weight)
    if weight is None:
        raise UserError(
            translatable("Send one weight, like <code>/goal 68</code> or <code>/goal 150 lb</code>.")
        )
    if refusal := weighing.refusal_of(diary.profile, weight):
        visit.reply(refusal_text(visit.lang, refusal))
    else:
        _set(visit, diary, weight)


def change(visit: Visit, argument: str) -> None:
    """The buttons under a goal, and under an invitation."""
    diary = Diary.require(visit.tx, visit.sender.id)
    if argument == "hold":
        unit = diary.profile.units.weight
        _set(visit, diary, Weight(on_scale_kg(trend_of(diary.require_entries()).latest_kg, unit), unit))
    elif diary.profile.goal:
        diary.set_goal(None)
        visit.reply(
            visit.lang.say("Your goal is removed. In a challenge, your goal there stays until you /leave.")
        )


def take_up_early_goal(visit: Visit, diary: Diary, weight: Weight) -> None:
    """`weight` is the one that /track gave."""
    if early := visit.notes.recall(EarlyGoal):
        visit.notes.discard(EarlyGoal)
        wanted = read_weight(early.text, visit.lang.code, weight.unit)
        if wanted and not weighing.refusal_of(diary.profile, wanted):
            diary.set_goal(Goal.toward(wanted.kg, wanted.unit, from_kg=weight.kg))


def _set(visit: Visit, diary: Diary, weight: Weight) -> None:
    trend = trend_of(diary.recent)
    chosen = Goal.toward(weight.kg, weight.unit, from_kg=trend.latest_kg)
    if objection := chosen.objection(diary.profile.height_cm):
        raise UserError(objection)
    diary.set_goal(chosen)
    outlook = wording.goal_outlook(visit.lang, chosen, trend, visit.now.date())
    visit.tell([joining.with_news(visit, diary, Reply(outlook), has_new_goal=True)])


def _show(visit: Visit, diary: Diary) -> None:
    lang, current = visit.lang, diary.profile.goal
    how = lang.say(
        "To set a goal to lose, gain or hold, send /goal and the weight in one message, like "
        "<code>/goal 68</code>. A number alone is a weigh-in."
    )
    outlook = (
        wording.goal_outlook(lang, current, trend_of(diary.recent), visit.now.date()) if current else None
    )
    buttons = [
        joining.hold_button(lang),
        *([button(lang.label("Remove my goal"), "goal", "none")] if current else []),
    ]
    visit.reply(phrases.paragraphs(outlook, how), buttons=[buttons])
