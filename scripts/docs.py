"""The parts of the docs that come from the code.

`cog -r -P -I . README.md docs/*.md` rewrites the text, and `python -m scripts.docs` the pictures.
"""

import tempfile
from pathlib import Path

import click
from click.testing import CliRunner

from bot.cli import weighin
from bot.handlers.table import COMMANDS
from bot.replies.help import SCOPE_TITLES

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"


def run(*arguments):
    """What `weighin` prints, on a new database."""
    with tempfile.TemporaryDirectory() as folder:
        settings = {"WEIGHIN_DATA_DIR": folder, "DATABASE_URL": None}
        result = CliRunner(env=settings).invoke(
            weighin, arguments, prog_name="weighin", catch_exceptions=False
        )
    assert result.exit_code == 0, result.output
    return result.stdout.strip()


def fenced(text):
    return f"```text\n{text}\n```"


def quoted(text):
    return "\n".join(f"> {line}  " if line else ">" for line in text.split("\n"))


def chat_commands():
    rows = [
        f"| `{f'/{command.name} {command.usage}'.strip()}` | {title} | {command.description} |"
        for scope, title in SCOPE_TITLES.items()
        for command in COMMANDS.values()
        if command.scope == scope
    ]
    return "\n".join(["| Command | Where | What it does |", "|---|---|---|", *rows])


def terminal_commands():
    names = weighin.list_commands(click.Context(weighin))
    return "\n\n".join(f"### weighin {name}\n\n{fenced(run(name, '--help'))}" for name in names)


if __name__ == "__main__":
    run("ask", "168 58 m 25", "--plot", str(PICTURES / "reply.jpg"))
    run("explain", "168 58 m 25", "--population", "vn", "--plots", str(PICTURES))
