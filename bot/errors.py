"""The error whose message is meant for a person."""

from markupsafe import Markup

from bot.language import Language


class UserError(Exception):
    """Raised with a `translatable` message. The chat or the terminal words it, and nothing is saved."""

    def __init__(self, message: str, /, **values: object) -> None:
        super().__init__(message)
        self.message = message
        self.values = values

    def worded(self, lang: Language) -> Markup:
        return lang.say(self.message, **self.values)
