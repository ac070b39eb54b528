"""What /start and /help say."""

from collections.abc import Iterable

from markupsafe import Markup

from bot.handlers.command import Command, Scope
from bot.language import Language, translatable
from bot.replies import phrases

SCOPE_TITLES: dict[Scope, str] = {
    "anywhere": translatable("Anywhere"),
    "private": translatable("In private"),
    "group": translatable("In groups"),
    "admin": translatable("For admins"),
}


def welcome_text(lang: Language, username: str, *, is_private: bool) -> Markup:
    if is_private:
        how = lang.say(
            "Send me a height, weight, sex and age, in your own words and units:\n"
            "<code>168 58 male 25</code>\n"
            "<code>5'6\" 127 lb female 31</code>"
        )
    else:
        how = lang.say(
            "Try <code>/weighin@{username} 168 58 male 25</code>. Everyone here will see it.",
            username=username,
        )
    return phrases.paragraphs(
        lang.say(
            "I tell you where a weight stands among people of the same height, sex and age, "
            "and how sure that is."
        ),
        how,
        lang.say(
            "I keep no measurements unless you ask me to (/privacy). "
            "This is statistics, not medical advice. /help shows more."
        ),
    )


def help_text(lang: Language, commands: Iterable[Command], *, is_admin: bool) -> Markup:
    sections = {scope: [phrases.bold(lang.label(title))] for scope, title in SCOPE_TITLES.items()}
    for command in commands:
        usage = f"/{command.name} {command.usage}".strip()
        sections[command.scope].append(Markup("{} — {}").format(usage, lang.label(command.description)))
    return phrases.paragraphs(
        lang.say("In private, just send a height, weight, sex and age, like <code>168 58 male 25</code>."),
        *(phrases.lines(*section) for scope, section in sections.items() if is_admin or scope != "admin"),
    )
