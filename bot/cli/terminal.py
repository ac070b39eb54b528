"""What the terminal commands share."""

import io
from pathlib import Path

import click
from babel import default_locale
from markupsafe import Markup
from PIL import Image

from bot.language import Language, language_for
from bot.outgoing import plain


def terminal_language() -> Language:
    return language_for(default_locale("LC_MESSAGES"))


def show(text: Markup, *, err: bool = False) -> None:
    click.echo(plain(text), err=err)


def save_picture(jpeg: bytes, path: Path) -> None:
    if path.suffix.lower() == ".png":
        Image.open(io.BytesIO(jpeg)).save(path)
    else:
        path.write_bytes(jpeg)
