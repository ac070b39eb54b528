"""What the terminal commands share."""


import click
from babel import default_locale
from markupsafe import Markup

from bot.language import Language, language_for
from bot.outgoing import plain


def terminal_language() -> Language:
    return language_for(default_locale("LC_MESSAGES"))


def show(text: Markup, *, err: bool = False) -> None:
    click.echo(plain(text), err=err)
