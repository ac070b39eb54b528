"""/track: the opt-in, and the questions on the way to it."""

from dataclasses import replace

from markupsafe import Markup

from bot.errors import UserError
from bot.language import Language
from bot.reading import Question, Reading, Refusal, Understood, Weight, read
from bot.replies import phrases
from bot.replies.open_question import OpenQuestion
from bot.replies.questions import question_text, refusal_text
from bot.tracking import aiming, weighing
from bot.tracking.diary import Diary, Profile, day_of
from bot.visit import Visit
from inference.body import ADULT_AGE


def track(visit: Visit, text: str) -> None:
    _conclude(visit, read(text, visit.lang.code, today=visit.now.date()), visit.event.message_id)


def take_answer(visit: Visit) -> bool:
    """Anything but an answer closes the question, so that a later plain question is not saved."""
    asked = visit.open_question
    if not asked or asked.purpose != "track" or visit.event.kind == "edit":
        return False
    text, lang, today = visit.event.text, visit.lang.code, visit.now.date()
    reading = read(text, lang, today=today, earlier=asked.question)
    if reading == read(text, lang, today=today):
        visit.close_question()
        return False
    _conclude(visit, reading, asked.track_message_id)
    return True


def pick(visit: Visit, argument: str) -> None:
    asked = visit.open_question
    if not (asked and asked.purpose == "track" and (reading := asked.picked(argument))):
        raise UserError(weighing.CLOSED_QUESTION)
    _conclude(visit, reading, asked.track_message_id)


def _conclude(visit: Visit, reading: Reading, message_id: int | None) -> None:
    """The weigh-in belongs to the /track message, so that an edit of an answer cannot be taken for it."""
    visit.close_question()
    match reading:
        case Understood(known) | Question(known) if known.age is not None and known.age < ADULT_AGE:
            _turn_away(visit)
        case Understood():
            _save(visit, reading, message_id)
        case Question() if visit.event.kind != "edit":
            note = OpenQuestion(visit.event.update_id, reading, "track", message_id)
            visit.ask(note, question_text(visit.asker, reading), "track")
        case Refusal():
            visit.reply(refusal_text(visit.lang, reading))
        case _:
            how = visit.lang.say(
                "To track your weight, send /track and your height, weight, sex and age in one message, like "
                "<code>/track 172 cm 70 kg female 41</code>."
            )
            visit.reply(phrases.paragraphs(how, _what_is_kept(visit.lang)))


def _turn_away(visit: Visit) -> None:
    """An earlier diary stays: the age may be a typo, or a child's that a parent typed."""
    refusal = visit.lang.say(
        "Tracking, goals and challenges are for adults, so I saved nothing. "
        "You can still ask me where a weight stands."
    )
    advice = visit.lang.say(
        "What you saved before is unchanged. If you are under 18, delete it with /forget."
    )
    visit.reply(phrases.paragraphs(refusal, advice if Diary.find(visit.tx, visit.sender.id) else None))


def _save(visit: Visit, reading: Understood, message_id: int | None) -> None:
    person, event = reading.person, visit.event
    earlier = Diary.find(visit.tx, visit.sender.id)
    weighing.entry_to_correct(visit, earlier)
    visit.prefer(**{"population": visit.library.resolve(reading.country).code} if reading.country else {})

    today = day_of(event.sent_at)
    profile = Profile(person.height_cm, person.sex, person.age, today, person.units, event.language_tag)
    if earlier:
        profile = replace(profile, goal=earlier.profile.goal, wants_reminders=earlier.profile.wants_reminders)
    diary = Diary(visit.tx, visit.sender.id, profile)
    diary.save_profile(profile)
    weight = Weight(person.weight_kg, person.units.weight)
    aiming.take_up_early_goal(visit, diary, weight)
    goal_news = weighing.drop_unsafe_goal(visit, diary, weight.kg)

    saved = weighing.record(visit, diary, weight, message_id)
    text = phrases.paragraphs(
        visit.lang.say("Tracking: <b>{person}</b>", person=phrases.person_line(visit.lang, person)),
        _what_is_kept(visit.lang),
        goal_news,
        saved.text,
    )
    visit.reply(text, buttons=saved.buttons)


def _what_is_kept(lang: Language) -> Markup:
    return lang.say(
        "I keep your height, sex, age, language, weigh-ins and goal, encrypted, until you send /forget. "
        "No group sees them, and they feed no model (/privacy).\n"
        "Send me your weight whenever you step on the scale. /trend draws it, and /goal sets a goal. "
        "My days run from midnight to midnight UTC, for everyone."
    )
