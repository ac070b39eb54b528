from functools import partial

import pytest

from tests.conftest import ADMIN_ID
from tests.refit.in_process import runner
from tests.refit.surveys import Publisher


@pytest.fixture
def publisher():
    with Publisher() as server:
        yield server


@pytest.fixture
def weighin(weighin, publisher):
    """No command here can reach the real CDC."""
    return partial(weighin, WEIGHIN_NHANES_URL=publisher.url)


@pytest.fixture
def run(tmp_path, capsys, monkeypatch, publisher):
    return runner(tmp_path, capsys, monkeypatch, WEIGHIN_NHANES_URL=publisher.url)


@pytest.fixture
def admin(tg):
    tg.timeout = 60  # a fit runs at low priority, so it is slow on a busy machine
    return tg.user("Admin", id=ADMIN_ID)
