"""The question that awaits a person's answer in a chat. A new one takes the place of the last."""

from dataclasses import dataclass
from typing import Literal

from bot.language import Language
from bot.outgoing import Keyboard, button, in_rows
from bot.reading import Question, Reading, settle
from bot.replies.questions import choice_label

# With the sweep that deletes it, this stays within the hour that /privacy promises.
QUESTION_SECONDS = 55 * 60

Purpose = Literal["answer", "lesson", "track"]


@dataclass(frozen=True)
class OpenQuestion:
    id: int
    question: Question
    purpose: Purpose
    track_message_id: int | None = None  # the /track that it follows

    def buttons(self, lang: Language, action: str) -> Keyboard:
        buttons = [
            button(choice_label(lang, self.question, choice), action, self.id, index)
            for index, choice in enumerate(self.question.choices)
        ]
        return in_rows(buttons, 2)

    def picked(self, argument: str) -> Reading | None:
        """What one of its buttons says. None for another question's."""
        choices = {f"{self.id}:{index}": draft for index, draft in enumerate(self.question.choices)}
        return settle(choices[argument]) if argument in choices else None
