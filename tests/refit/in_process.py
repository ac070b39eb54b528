"""`weighin` without a new process each time, for tests that run many commands."""

import os
import sys
from subprocess import CompletedProcess
from unittest.mock import patch

import pytest

from bot.cli import main


def runner(folder, capsys, monkeypatch, **settings):
    """Called like the `weighin` fixture."""
    monkeypatch.chdir(folder)
    home = {"HOME": str(folder), "WEIGHIN_DATA_DIR": str(folder / "data"), **settings}

    def run(*arguments, **variables):
        environment = {name: str(value) for name, value in (home | variables).items() if value}
        with (
            patch.dict(os.environ, environment, clear=True),
            patch.object(sys, "argv", ["weighin", *map(str, arguments)]),
            pytest.raises(SystemExit) as ending,
        ):
            main()
        (stdout, stderr), code = capsys.readouterr(), ending.value.code
        status, message = (1, code) if isinstance(code, str) else (code, "")
        return CompletedProcess(arguments, status, stdout, stderr + message)

    return run
