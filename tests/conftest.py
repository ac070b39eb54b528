import os
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest
from hypothesis import settings

from tests.standin import BotProcess, FakeClock, Telegram, fresh_database
from tests.standin.process import NOWHERE

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ADMIN_ID = 7_000_000_001
SECRET_KEY = "a key for tests, and for nothing else"


@pytest.fixture(scope="session")
def shared():
    """The folder of surveys and samples beside the project. Tests that need it skip without it."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("needs the surveys and samples in ../shared")
    return folder


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    """Runs a test on each database. None means SQLite."""
    if request.param == "postgres" and not os.environ.get("WEIGHIN_TEST_POSTGRES"):
        pytest.skip("needs PostgreSQL: set WEIGHIN_TEST_POSTGRES to a server's address")
    with fresh_database() if request.param == "postgres" else nullcontext() as url:
        yield url


@pytest.fixture
def clock(tmp_path):
    return FakeClock(tmp_path / "clock")


@pytest.fixture
def tg(clock):
    with Telegram(clock=clock) as telegram:
        yield telegram


@pytest.fixture
def bot(tg, tmp_path, database_url):
    """The real `weighin serve`, talking to `tg`. It must not crash or log a traceback."""
    process = BotProcess(
        tg, folder=tmp_path, database_url=database_url, secret_key=SECRET_KEY, admins=[ADMIN_ID]
    )
    with process:
        yield process
    assert 'File "' not in process.log


@pytest.fixture
def weighin(tmp_path):
    """Runs the real command in a folder, and on a database, of its own."""

    def run(*arguments, stdin=None, **variables):
        home = {"HOME": str(tmp_path), "WEIGHIN_DATA_DIR": str(tmp_path / "data"), "PATH": os.environ["PATH"]}
        home["WEIGHIN_NHANES_URL"] = NOWHERE
        return subprocess.run(
            [sys.executable, "-m", "bot", *map(str, arguments)],
            input=stdin,
            env=home | variables,
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )

    return run
