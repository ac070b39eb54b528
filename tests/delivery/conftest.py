from contextlib import ExitStack

import pytest

from tests.delivery.trials import bot_on
from tests.standin import PostgresServer


@pytest.fixture
def make_bot(tg):
    """Makes bots that are not started yet, and kills them at the end."""
    with ExitStack() as stack:

        def make(database_url=None, **options):
            bot = bot_on(tg, database_url, **options)
            stack.callback(bot.close)
            return bot

        yield make


@pytest.fixture
def sqlite_bot(make_bot):
    return make_bot().start()


@pytest.fixture
def server():
    """A PostgreSQL of the test's own, which it may switch off."""
    if not PostgresServer.programs():
        pytest.skip("needs PostgreSQL's initdb and pg_ctl")
    with PostgresServer() as server:
        yield server
