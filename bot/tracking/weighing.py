"""/log, a bare weight, /undo and /trend."""

import math
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from markupsafe import Markup

from bot.errors import UserError
from bot.games import joining
from bot.language import translatable
from bot.outgoing import button
from bot.person import WeightUnit
from bot.pictures.trend import trend_picture
from bot.reading import Draft, Refusal, Weight, read_weight, settle
from bot.replies import phrases
from bot.replies.open_question import QUESTION_SECONDS
from bot.replies.questions import refusal_text
from bot.replies.reply import Reply
from bot.tracking import wording
from bot.tracking.diary import Diary, Entry, Profile, trend_of
from bot.visit import Visit

# As shares of body weight: more than water and meals can explain, and than a hard diet can add.
SUDDEN_JUMP, JUMP_PER_DAY, LARGEST_UNQUERIED_JUMP = 0.04, 0.0025, 0.25

CLOSED_QUESTION = translatable("That question is closed.")


@dataclass(frozen=True)
class DoubtedEntry:
    entry: Entry
    replaces: Entry | None


def log(visit: Visit, text: str) -> None:
    diary = Diary.require(visit.tx, visit.sender.id)
    weight = read_weight(text, visit.lang.code, diary.profile.units.weight)
    if weight is None:
        raise UserError(
            translatable("Send one weight, like <code>/log 70.5</code> or <code>/log 155 lb</code>.")
        )
    visit.tell([record(visit, diary, weight, visit.event.message_id)])


def take_bare_weight(visit: Visit) -> bool:
    diary = Diary.find(visit.tx, visit.sender.id)
    weight = diary and read_weight(visit.event.text, visit.lang.code, diary.profile.units.weight)
    if not (diary and weight):
        return False
    is_correction = visit.event.kind == "edit" and diary.entry_from(visit.event.message_id)
    if not is_correction and _may_be_an_answer(visit, diary, weight):
        return False
    visit.tell([record(visit, diary, weight, visit.event.message_id)])
    return True


def record(visit: Visit, diary: Diary, weight: Weight, message_id: int | None) -> Reply:
    """Save the message's weight or, for an edit, correct what it saved. A jump is queried first."""
    visit.close_question()
    if refusal := refusal_of(diary.profile, weight):
        return Reply(refusal_text(visit.lang, refusal))
    earlier = entry_to_correct(visit, diary)
    entry = Entry(earlier.at if earlier else visit.event.sent_at, message_id or 0, weight.kg, weight.unit)
    others = [other for other in (diary.everything() if earlier else diary.recent) if other != earlier]
    nearest = min(reversed(others), key=lambda other: abs(other.at - entry.at), default=None)
    if nearest and _is_jump(nearest, entry):
        return joining.with_news(visit, diary, _query(visit, DoubtedEntry(entry, earlier), nearest))
    return _save(visit, diary, entry, earlier)


def entry_to_correct(visit: Visit, diary: Diary | None) -> Entry | None:
    """None for a new message. An edit never adds an entry, so one that has none to correct ends here."""
    if visit.event.kind != "edit":
        return None
    if entry := diary and diary.entry_from(visit.event.message_id):
        return entry
    raise UserError(
        translatable("That message has no saved weigh-in to correct. Send it again as a new one.")
    )


def refusal_of(profile: Profile, weight: Weight) -> Refusal | None:
    reading = settle(Draft(profile.height_cm, weight.kg, profile.sex, profile.age))
    return reading if isinstance(reading, Refusal) else None


def answer_query(visit: Visit, argument: str) -> None:
    message_id, _, answer = argument.partition(":")
    doubted, diary = visit.notes.recall(DoubtedEntry), Diary.find(visit.tx, visit.sender.id)
    if not (doubted and diary and str(doubted.entry.message_id) == message_id):
        raise UserError(CLOSED_QUESTION)
    if diary.entry_from(doubted.entry.message_id) != doubted.replaces:  # undone or edited since
        raise UserError(CLOSED_QUESTION)
    if answer == "yes":
        visit.tell([_save(visit, diary, doubted.entry, doubted.replaces)])
    else:
        _drop_doubted(visit)


def undo(visit: Visit, _: str) -> None:
    diary = Diary.require(visit.tx, visit.sender.id)
    entry, doubted = diary.require_entries()[-1], visit.notes.recall(DoubtedEntry)
    if doubted and doubted.entry > entry:  # the last thing sent was never saved, so a good entry must stay
        _drop_doubted(visit)
        return
    diary.remove(entry)
    removed = _about(visit, translatable("Removed <b>{weight}</b> of {day} (UTC)."), entry)
    goal_news = drop_unsafe_goal(visit, diary, trend_of(diary.recent).latest_kg) if diary.recent else None
    visit.tell([joining.with_news(visit, diary, Reply(phrases.paragraphs(removed, goal_news)))])


def drop_unsafe_goal(visit: Visit, diary: Diary, weight_kg: float) -> Markup | None:
    """For when the height or the weigh-ins that a goal was judged by have been changed."""
    goal, height_cm = diary.profile.goal, diary.profile.height_cm
    objection = goal and (goal.objection(height_cm) or goal.seen_from(weight_kg).objection(height_cm))
    if not objection:
        return None
    diary.set_goal(None)
    return phrases.lines(visit.lang.say(objection), visit.lang.say("So you have no goal now."))


def show_trend(visit: Visit, _: str) -> None:
    lang, diary = visit.lang, Diary.require(visit.tx, visit.sender.id)
    diary.require_entries()
    entries, goal, unit = diary.everything(), diary.profile.goal, shown_unit(visit, diary)
    trend = trend_of(entries)
    low_kg, high_kg = trend.band_kg
    picture = trend_picture(
        lang,
        unit=unit,
        reading_days=[entry.day for entry in entries],
        readings_kg=np.array([entry.kg for entry in entries]),
        trend_days=[date.fromordinal(day) for day in range(trend.first_day, trend.last_day + 1)],
        trend_kg=trend.weights_kg,
        low_kg=low_kg,
        high_kg=high_kg,
        goal_kg=goal.kg if goal else None,
    )
    text = phrases.paragraphs(
        phrases.lines(
            wording.trend_lines(lang, trend, unit),
            _about(visit, translatable("Last weigh-in: {weight} on {day} (UTC)."), entries[-1]),
        ),
        wording.goal_outlook(lang, goal, trend, visit.now.date()) if goal else None,
    )
    visit.reply(text, photo=picture)


def shown_unit(visit: Visit, diary: Diary) -> WeightUnit:
    """For computed weights. What was typed is always shown as typed."""
    return visit.asker.in_preferred_units(diary.profile.person(0, visit.now.date())).units.weight


def _may_be_an_answer(visit: Visit, diary: Diary, weight: Weight) -> bool:
    """With a question open, a number is a weigh-in only if it fits the diary and not the question."""
    if not visit.open_question:
        return False
    wanted, event = set(visit.open_question.question.fields), visit.event
    if "weight" in wanted or (wanted & {"age", "height"} and event.text.isdigit()):
        return True
    return not diary.recent or _is_jump(diary.recent[-1], Entry(event.sent_at, 0, weight.kg, weight.unit))


def _is_jump(before: Entry, entry: Entry) -> bool:
    days = abs(entry.at - before.at) / timedelta(days=1)
    return abs(math.log(entry.kg / before.kg)) > min(
        SUDDEN_JUMP + JUMP_PER_DAY * days, LARGEST_UNQUERIED_JUMP
    )


def _query(visit: Visit, doubted: DoubtedEntry, nearest: Entry) -> Reply:
    lang, entry = visit.lang, doubted.entry
    visit.notes.keep(doubted, QUESTION_SECONDS)
    text = lang.say(
        "<b>{weight}</b> is a long way from your {other} of {day}, so I have not saved it yet. Is it right?",
        weight=lang.weight(entry.kg, entry.unit),
        other=lang.weight(nearest.kg, nearest.unit),
        day=lang.day(nearest.day),
    )
    answers = {"yes": lang.label("Yes, save it"), "no": lang.label("No, a typo")}
    return Reply(
        text, [[button(label, "jump", entry.message_id, answer) for answer, label in answers.items()]]
    )


def _drop_doubted(visit: Visit) -> None:
    visit.notes.discard(DoubtedEntry)
    visit.reply(visit.lang.say("I did not save it. Send the right weight when you like."))


def _save(visit: Visit, diary: Diary, entry: Entry, replaces: Entry | None) -> Reply:
    if replaces:
        diary.remove(replaces)
        message = translatable("Corrected to <b>{weight}</b> for {day} (UTC).")
    else:
        message = translatable("Saved <b>{weight}</b> for {day} (UTC). /undo takes it back.")
    diary.add(entry)
    visit.notes.discard(DoubtedEntry)
    trend = trend_of(diary.recent)
    has_trend = trend.first_day < trend.last_day
    text = phrases.paragraphs(
        _about(visit, message, entry),
        wording.standing_lines(visit.asker, diary.profile.person(entry.kg, entry.day)),
        wording.trend_lines(visit.lang, trend, shown_unit(visit, diary)) if has_trend else None,
        drop_unsafe_goal(visit, diary, trend.latest_kg) if replaces else None,
    )
    return joining.with_news(visit, diary, Reply(text))


def _about(visit: Visit, message: str, entry: Entry) -> Markup:
    lang = visit.lang
    return lang.say(message, weight=lang.weight(entry.kg, entry.unit), day=lang.day(entry.day))
