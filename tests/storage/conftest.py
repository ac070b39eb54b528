from contextlib import closing

import pytest

from storage.database import Database


@pytest.fixture
def location(tmp_path, database_url):
    return database_url or tmp_path / "weighin.db"


@pytest.fixture
def database(location):
    with closing(Database(location)) as database:
        database.unlock("a key")
        yield database
