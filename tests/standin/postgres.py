"""PostgreSQL for tests: fresh databases on a server that is given, or a private server to switch off."""

import os
import shutil
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg
from psycopg import sql
from sqlalchemy import make_url

from .process import free_port


def admin_url():
    """The server on which tests may make databases, or None."""
    return os.environ.get("WEIGHIN_TEST_POSTGRES") or None


@contextmanager
def fresh_database(server_url=None):
    """Yield the URL of an empty database, and drop it afterwards."""
    server = make_url(server_url or admin_url()).set(drivername="postgresql")
    is_redirected = server.query.keys() & {"host", "hostaddr", "service"}
    if server.host not in {"127.0.0.1", "::1", "localhost"} or is_redirected:
        raise ValueError("Tests make and drop databases, so their PostgreSQL must be on loopback.")
    name = f"weighin_test_{uuid.uuid4().hex}"
    _execute(server, "CREATE DATABASE {} TEMPLATE template0 ENCODING 'UTF8'", name)
    try:
        yield server.set(database=name).render_as_string(hide_password=False)
    finally:
        _execute(server, "DROP DATABASE {} WITH (FORCE)", name)


def _execute(server, statement, database):
    with psycopg.connect(server.render_as_string(hide_password=False), autocommit=True) as connection:
        connection.execute(sql.SQL(statement).format(sql.Identifier(database)))


class PostgresServer:
    """A throw-away cluster on loopback. `url` names its `postgres` database."""

    @staticmethod
    def programs():
        """The folder that holds initdb and pg_ctl, or None if PostgreSQL is not installed."""
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = debian[-1] if debian else shutil.which("initdb")
        return initdb and Path(initdb).resolve().parent

    def __init__(self):
        assert self.programs(), "PostgreSQL is not installed"
        self.folder = Path(tempfile.mkdtemp(prefix="weighin-postgres-"))
        self.port = free_port()
        password = uuid.uuid4().hex
        self.url = f"postgresql://postgres:{password}@127.0.0.1:{self.port}/postgres"
        self._account = {}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            self._account = {"user": "postgres", "group": "postgres", "extra_groups": []}
            shutil.chown(self.folder, "postgres", "postgres")
        (self.folder / "password").write_text(password)
        (self.folder / "password").chmod(0o644)
        options = "--username=postgres --pwfile=password --auth=scram-sha-256 --encoding=UTF8 --locale=C"
        self._run("initdb", "--no-sync", *options.split())

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.close()

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories="
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")
        return self

    def stop(self, crash=False):
        self._run("pg_ctl", "stop", "--wait", f"--mode={'immediate' if crash else 'fast'}")

    def restart(self, crash=False):
        self.stop(crash)
        return self.start()

    def drop_connections(self):
        """Cut every client off, as a proxy does with idle ones."""
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
                " WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()"
            )

    def close(self):
        if (self.folder / "data" / "postmaster.pid").exists():
            self.stop(crash=True)
        shutil.rmtree(self.folder)

    def _run(self, program, *arguments):
        command = [self.programs() / program, "-D", self.folder / "data", *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, **self._account)
        log = self.folder / "log"
        assert done.returncode == 0, (
            f"{program} failed: {done.stderr}{log.read_text() if log.exists() else ''}"
        )
