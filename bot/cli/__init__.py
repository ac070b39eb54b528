"""The `weighin` command."""

import os
import sys
from importlib import import_module

import click
import sqlalchemy as sa
from markupsafe import Markup

from bot.cli.terminal import terminal_language
from bot.errors import UserError
from bot.outgoing import plain

# Each command's module is imported only when it runs: `ask` has no use for pandas or Telegram.
_MODULES = {
    "serve": "serving",
    "ask": "asking",
    "explain": "asking",
    "fit": "fitting",
    "refit": "fitting",
    "score": "scoring",
    "models": "models",
    "rollback": "models",
    "delete": "models",
    "stats": "models",
    "backup": "backups",
    "restore": "backups",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = getattr(import_module(f"bot.cli.{_MODULES[cmd_name]}"), cmd_name)
        return command


@click.group(cls=_Commands)
@click.version_option(package_name="weighin")
def weighin() -> None:
    """Where a weight stands among people of the same height, sex and age."""


def main() -> None:
    # Our matrices are small, so more threads only cost CPU. This must precede numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        weighin(prog_name="weighin")
    except (UserError, OSError, sa.exc.DBAPIError) as error:
        sys.exit(plain(_worded(error)))


def _worded(error: UserError | OSError | sa.exc.DBAPIError) -> Markup:
    lang = terminal_language()
    if isinstance(error, UserError):
        return error.worded(lang)
    if isinstance(error, OSError):
        return lang.say(
            "Cannot use {path}: {reason}.", path=error.filename or "-", reason=error.strerror or error
        )
    reason = str(error.orig).partition("\n")[0]
    return lang.say(
        "Cannot use the database: {reason}. Check DATABASE_URL or WEIGHIN_DATA_DIR.", reason=reason
    )
