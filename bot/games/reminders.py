"""The private nudge to weigh in, and its switch."""

from collections.abc import Iterable
from dataclasses import replace

from markupsafe import Markup

from bot.games.scoring import Challenge
from bot.language import Language, language_for
from bot.outgoing import Keyboard, button
from bot.replies import phrases
from bot.tracking.diary import Diary, day_of
from bot.visit import Turn, Visit
from storage import users


def remind(turn: Turn, challenge: Challenge, member_ids: Iterable[int]) -> None:
    for user_id in member_ids:
        diary = Diary.find(turn.tx, user_id)
        if diary and diary.profile.wants_reminders:
            lang = language_for(
                users.find(turn.tx, user_id).preferences.language or diary.profile.language_tag
            )
            text = phrases.lines(
                lang.say("A reminder from your challenge: send me your weight when you can."),
                deadline_sentence(lang, challenge),
            )
            turn.notify(user_id, text, buttons=_switch(lang, is_on=True))


def switch(visit: Visit, argument: str) -> None:
    lang, diary, is_on = visit.lang, Diary.require(visit.tx, visit.sender.id), argument == "on"
    diary.save_profile(replace(diary.profile, wants_reminders=is_on))
    text = lang.say("Reminders are on.") if is_on else lang.say("Reminders are off.")
    visit.reply(text, buttons=_switch(lang, is_on=is_on))


def deadline_sentence(lang: Language, challenge: Challenge) -> Markup:
    deadline = challenge.ends_at
    return lang.say(
        "It ends on {day} at {time} UTC.", day=lang.day(day_of(deadline)), time=deadline.strftime("%H:%M")
    )


def _switch(lang: Language, *, is_on: bool) -> Keyboard:
    if is_on:
        return [[button(lang.label("Turn reminders off"), "remind", "off")]]
    return [[button(lang.label("Turn reminders on"), "remind", "on")]]
