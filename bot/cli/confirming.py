"""Asking before something is destroyed."""

import sys

import click
from markupsafe import Markup

from bot.errors import UserError
from bot.language import translatable
from bot.outgoing import plain

yes_option = click.option("--yes", "-y", "is_confirmed", is_flag=True, help="Do not ask first.")


def confirm(question: Markup) -> None:
    if not sys.stdin.isatty():
        raise UserError(
            translatable(
                "{question}\nThere is no terminal to ask on, so nothing was changed. Add --yes to agree."
            ),
            question=question,
        )
    if not click.confirm(plain(question), err=True):
        raise UserError(translatable("Nothing was changed."))
