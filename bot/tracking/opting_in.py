"""/track: the opt-in, and the questions on the way to it."""

from dataclasses import dataclass, replace

from markupsafe import Markup

from bot.errors import UserError
from bot.handlers.asking import QUESTION_SECONDS, OpenQuestion
from bot.language import Language, translatable
from bot.outgoing import button, in_rows
from bot.reading import Question, Reading, Refusal, Understood, Weight, read, settle
from bot.replies import phrases
from bot.replies.questions import choice_label, question_text, refusal_text
from bot.tracking import aiming, weighing
from bot.tracking.diary import Diary, Profile, day_of
from bot.visit import Visit
from inference.body import ADULT_AGE

_ADULTS_ONLY = translatable(
    "Tracking, goals and challenges are for adults, so I saved nothing. "
    "You can still ask me where a weight stands."
)


@dataclass(frozen=True)
class TrackQuestion:
    id: int
    question: Question


def track(visit: Visit, text: str) -> None:
    _conclude(visit, read(text, visit.lang.code, today=visit.now.date()))


def take_answer(visit: Visit) -> bool:
    """Anything but an answer closes the question, so that a later plain question is not saved."""
    asked = visit.notes.recall(TrackQuestion)
    if not asked or visit.event.kind == "edit":
        return False
    text, lang, today = visit.event.text, visit.lang.code, visit.now.date()
    reading = read(text, lang, today=today, earlier=asked.question)
    if visit.notes.recall(OpenQuestion) or reading == read(text, lang, today=today):
        visit.notes.discard(TrackQuestion)
        return False
    _conclude(visit, reading)
    return True


def pick(visit: Visit, argument: str) -> None:
    asked = visit.notes.recall(TrackQuestion)
    choices = {f"{asked.id}:{i}": draft for i, draft in enumerate(asked.question.choices)} if asked else {}
    if argument not in choices:
        raise UserError(weighing.CLOSED_QUESTION)
    _conclude(visit, settle(choices[argument]))


def _conclude(visit: Visit, reading: Reading) -> None:
    visit.notes.discard(TrackQuestion)
    match reading:
        case Understood(person) if not person.is_adult:
            visit.reply(visit.lang.say(_ADULTS_ONLY))
        case Question(draft) if draft.age is not None and draft.age < ADULT_AGE:
            visit.reply(visit.lang.say(_ADULTS_ONLY))
        case Understood():
            _save(visit, reading)
        case Question() if visit.event.kind != "edit":
            _ask(visit, TrackQuestion(visit.event.update_id, reading))
        case Refusal():
            visit.reply(refusal_text(visit.lang, reading))
        case _:
            how = visit.lang.say(
                "To track your weight, send your height, weight, sex and age, like "
                "<code>/track 172 cm 70 kg female 41</code>."
            )
            visit.reply(phrases.paragraphs(how, _what_is_kept(visit.lang)))


def _ask(visit: Visit, note: TrackQuestion) -> None:
    visit.notes.discard(OpenQuestion)
    visit.notes.keep(note, QUESTION_SECONDS)
    buttons = [
        button(choice_label(visit.lang, note.question, choice), "track", note.id, index)
        for index, choice in enumerate(note.question.choices)
    ]
    visit.reply(question_text(visit.asker, note.question), buttons=in_rows(buttons, 2))


def _save(visit: Visit, reading: Understood) -> None:
    person, event = reading.person, visit.event
    earlier = Diary.find(visit.tx, visit.sender.id)
    weighing.entry_to_correct(visit, earlier)
    visit.notes.discard(OpenQuestion)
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

    saved = weighing.record(visit, diary, weight)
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
