import psycopg
import pytest

from tests.standin import PostgresServer, fresh_database


@pytest.mark.skipif(not PostgresServer.programs(), reason="needs PostgreSQL's initdb and pg_ctl")
def test_a_private_server_keeps_its_data_through_an_outage():
    with PostgresServer() as server:
        with fresh_database(server.url) as url:
            connection = psycopg.connect(url, autocommit=True)
            connection.execute("CREATE TABLE kept AS SELECT 1")
            server.drop_connections()
            with pytest.raises(psycopg.OperationalError):
                connection.execute("SELECT 1")
            server.restart(crash=True)
            with psycopg.connect(url) as connection:
                assert connection.execute("TABLE kept").fetchall() == [(1,)]
        with pytest.raises(psycopg.OperationalError, match="does not exist"):
            psycopg.connect(url)
    assert not server.folder.exists()
