"""Answering a typed body, and asking for what is missing."""

from dataclasses import dataclass

from markupsafe import Markup

from bot.errors import UserError
from bot.language import translatable
from bot.outgoing import button, in_rows
from bot.reading import Question, Reading, Understood, Unrelated, read, settle
from bot.replies import phrases
from bot.replies.buttons import unpack
from bot.replies.lesson import tell_lesson
from bot.replies.questions import choice_label
from bot.replies.respond import respond, tell_answer
from bot.visit import Visit

# With the sweep that deletes it, this stays within the hour that /privacy promises.
QUESTION_SECONDS = 55 * 60
_EXAMPLE = "168 cm 58 kg male 25"


@dataclass(frozen=True)
class OpenQuestion:
    id: int
    question: Question
    wants_lesson: bool


def answer_text(visit: Visit) -> None:
    """A message that is no command. In a group, talk that is not about a body gets no reply."""
    earlier = _open_question(visit)
    reading = _read(visit, visit.event.text, earlier)
    if isinstance(reading, Unrelated) and not visit.event.is_private:
        return
    if isinstance(reading, Unrelated) and earlier:
        reading = earlier.question
    _conclude(visit, reading, earlier, wants_lesson=bool(earlier and earlier.wants_lesson))


def weigh_in(visit: Visit, text: str) -> None:
    earlier = _open_question(visit)
    reading = _read(visit, text, earlier)
    if isinstance(reading, Unrelated):
        visit.reply(visit.lang.say("Add a height, weight, sex and age: <code>/weighin 168 58 male 25</code>"))
    else:
        _conclude(visit, reading, earlier, wants_lesson=False)


def explain(visit: Visit, text: str) -> None:
    if not text:
        visit.reply(
            visit.lang.say(
                "Here is an example. For your own figures, press the button under an answer, "
                "or send <code>/explain 168 58 male 25</code> with your measurements."
            )
        )
    _conclude(visit, _read(visit, text or _EXAMPLE, None), _open_question(visit), wants_lesson=True)


def pick(visit: Visit, argument: str) -> None:
    """A button under a question. Only the person who was asked has the note that it refers to."""
    earlier = visit.notes.recall(OpenQuestion)
    choices = (
        {f"{earlier.id}:{index}": draft for index, draft in enumerate(earlier.question.choices)}
        if earlier
        else {}
    )
    if not earlier or argument not in choices:
        raise UserError(translatable("That question is closed, or was for someone else."))
    _conclude(visit, settle(choices[argument]), earlier, wants_lesson=earlier.wants_lesson)


def answer_pressed(visit: Visit, argument: str) -> None:
    visit.tell(respond(visit.asker, pressed_reading(argument)).replies)


def explain_pressed(visit: Visit, argument: str) -> None:
    visit.tell(respond(visit.asker, pressed_reading(argument), tell_lesson).replies)


def pressed_reading(argument: str) -> Understood:
    """The person and the population that a button carries."""
    code, _, packed = argument.partition(":")
    return Understood(unpack(packed), code)


def _open_question(visit: Visit) -> OpenQuestion | None:
    return visit.notes.recall(OpenQuestion) if visit.event.sender else None


def _read(visit: Visit, text: str, earlier: OpenQuestion | None) -> Reading:
    # An edit stands alone: it may correct a message from long before the question.
    question = earlier.question if earlier and visit.event.kind != "edit" else None
    return read(text, visit.lang.code, today=visit.now.date(), earlier=question)


def _conclude(visit: Visit, reading: Reading, earlier: OpenQuestion | None, *, wants_lesson: bool) -> None:
    response = respond(visit.asker, reading, tell_lesson if wants_lesson else tell_answer)
    if isinstance(reading, Question):
        _ask(visit, OpenQuestion(visit.event.update_id, reading, wants_lesson), response.replies[0].text)
        return
    if earlier:
        visit.notes.discard(OpenQuestion)
    visit.tell(response.replies)


def _ask(visit: Visit, note: OpenQuestion, text: Markup) -> None:
    lang, question = visit.lang, note.question
    if not visit.event.sender:
        advice = lang.say(
            "I can't follow a conversation with an anonymous sender, so please send it all in one message."
        )
        visit.reply(phrases.paragraphs(text, advice))
        return
    visit.notes.keep(note, QUESTION_SECONDS)
    buttons = [
        button(choice_label(lang, question, choice), "pick", note.id, index)
        for index, choice in enumerate(question.choices)
    ]
    # In a group, Telegram shows a bot only the messages that reply to it.
    advice = lang.say("To type your answer, reply to this message.")
    visit.reply(
        text if visit.event.is_private else phrases.paragraphs(text, advice), buttons=in_rows(buttons, 2)
    )
