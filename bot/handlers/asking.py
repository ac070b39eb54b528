"""Answering a typed body, and asking for what is missing."""

from markupsafe import Markup

from bot.errors import UserError
from bot.language import translatable
from bot.reading import Question, Reading, Understood, Unrelated, read
from bot.replies import phrases
from bot.replies.buttons import unpack
from bot.replies.lesson import tell_lesson
from bot.replies.open_question import OpenQuestion, Purpose
from bot.replies.respond import respond, tell_answer
from bot.visit import Visit

_EXAMPLE = "168 cm 58 kg male 25"


def answer_text(visit: Visit) -> None:
    """A message that is no command. In a group, talk that is not about a body gets no reply."""
    earlier = _open_question(visit)
    reading = _read(visit, visit.event.text, earlier)
    if isinstance(reading, Unrelated) and not visit.event.is_private:
        return
    if isinstance(reading, Unrelated) and earlier:
        reading = earlier.question
    _conclude(visit, reading, earlier.purpose if earlier else "answer")


def weigh_in(visit: Visit, text: str) -> None:
    reading = _read(visit, text, _open_question(visit))
    if isinstance(reading, Unrelated):
        visit.reply(visit.lang.say("Add a height, weight, sex and age: <code>/weighin 168 58 male 25</code>"))
    else:
        _conclude(visit, reading, "answer")


def explain(visit: Visit, text: str) -> None:
    if not text:
        visit.reply(
            visit.lang.say(
                "Here is an example. For your own figures, press the button under an answer, "
                "or send <code>/explain 168 58 male 25</code> with your measurements."
            )
        )
    _conclude(visit, _read(visit, text or _EXAMPLE, None), "lesson")


def pick(visit: Visit, argument: str) -> None:
    """A button under a question. Only the person who was asked has the note that it refers to."""
    earlier = _open_question(visit)
    if not (earlier and (reading := earlier.picked(argument))):
        raise UserError(translatable("That question is closed, or was for someone else."))
    _conclude(visit, reading, earlier.purpose)


def answer_pressed(visit: Visit, argument: str) -> None:
    visit.tell(respond(visit.asker, pressed_reading(argument)).replies)


def explain_pressed(visit: Visit, argument: str) -> None:
    visit.tell(respond(visit.asker, pressed_reading(argument), tell_lesson).replies)


def pressed_reading(argument: str) -> Understood:
    """The person and the population that a button carries."""
    code, _, packed = argument.partition(":")
    return Understood(unpack(packed), code)


def _open_question(visit: Visit) -> OpenQuestion | None:
    """Not one on the way to /track, which `bot.tracking.opting_in` follows up."""
    asked = visit.open_question
    return asked if asked and asked.purpose != "track" else None


def _read(visit: Visit, text: str, earlier: OpenQuestion | None) -> Reading:
    # An edit stands alone: it may correct a message from long before the question.
    question = earlier.question if earlier and visit.event.kind != "edit" else None
    return read(text, visit.lang.code, today=visit.now.date(), earlier=question)


def _conclude(visit: Visit, reading: Reading, purpose: Purpose) -> None:
    response = respond(visit.asker, reading, tell_lesson if purpose == "lesson" else tell_answer)
    if isinstance(reading, Question):
        _ask(visit, OpenQuestion(visit.event.update_id, reading, purpose), response.replies[0].text)
    else:
        visit.close_question()
        visit.tell(response.replies)


def _ask(visit: Visit, note: OpenQuestion, text: Markup) -> None:
    lang = visit.lang
    if not visit.event.sender:
        advice = lang.say(
            "I can't follow a conversation with an anonymous sender, so please send it all in one message."
        )
        visit.reply(phrases.paragraphs(text, advice))
        return
    # In a group, Telegram shows a bot only the messages that reply to it.
    advice = lang.say("To type your answer, reply to this message.")
    visit.ask(note, text if visit.event.is_private else phrases.paragraphs(text, advice), "pick")
