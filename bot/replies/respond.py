"""From what was read to what is said: the one path that the chat and the terminal share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from bot.errors import UserError
from bot.reading import Question, Reading, Refusal, Understood
from bot.replies import questions
from bot.replies.answer import Answer, answer_reply
from bot.replies.asker import Asker, Choice
from bot.replies.reply import Reply

# Words an answer: the usual reply, or the lesson.
Teller = Callable[[Asker, Answer, Choice], Sequence[Reply]]


@dataclass(frozen=True)
class Response:
    status: Literal["answer", "ask", "refuse", "ignore"]
    replies: Sequence[Reply]
    answer: Answer | None = None


def tell_answer(asker: Asker, answer: Answer, choice: Choice) -> Sequence[Reply]:
    return [answer_reply(asker, answer, choice)]


def respond(asker: Asker, reading: Reading, tell: Teller = tell_answer) -> Response:
    try:
        match reading:
            case Understood(person, named):
                choice = asker.population_for(person.sex, person.age, named)
                if not choice.population.covers(person.sex, person.age):
                    return Response("refuse", [questions.uncovered_reply(asker, person, choice.population)])
                answer = Answer.of(person, choice.population)
                return Response("answer", tell(asker, answer, choice), answer)
            case Question():
                return Response("ask", [Reply(questions.question_text(asker, reading))])
            case Refusal():
                return Response("refuse", [Reply(questions.refusal_text(asker.lang, reading))])
            case _:
                return Response("ignore", [Reply(questions.hint_text(asker.lang))])
    except UserError as error:  # the message names a population that there is no model for
        return Response("refuse", [Reply(error.worded(asker.lang))])
