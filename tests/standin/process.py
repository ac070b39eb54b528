"""The real `weighin serve`, as a process that tests start, stop, kill and measure (on Linux)."""

import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from . import clock

# Never resolved: the stand-in routes this address to the loopback ports of the bot's processes.
WEBHOOK_URL = "https://weighin.invalid/telegram"
# A closed port on loopback, so that no test can reach the real publisher of a survey.
NOWHERE = "http://127.0.0.1:9"
START_TIMEOUT_S = 60
STOP_TIMEOUT_S = 30  # What Heroku allows between SIGTERM and SIGKILL.


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class BotProcess:
    """Runs on the stand-in's fake clock, if it has one. A value of None in `env` removes that variable."""

    def __init__(
        self, tg, folder=None, *, database_url=None, secret_key=None, admins=(), webhook=False, env=None
    ):
        self.tg = tg
        self._temporary = None if folder else tempfile.TemporaryDirectory(prefix="weighin-")
        self.folder = Path(folder or self._temporary.name)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.data_dir = self.folder / "data"
        self.config_dir = self.folder / "config"
        self.log_path = self.folder / f"bot-{tg.new_id()}.log"
        self.log_path.touch()
        self.port = free_port() if webhook else None
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": self.folder,
            "LANG": "C.UTF-8",
            "PYTHONUNBUFFERED": 1,
            "OPENBLAS_NUM_THREADS": 1,
            # Shared, or each process would spend seconds on listing the fonts again.
            "MPLCONFIGDIR": Path(tempfile.gettempdir()) / f"weighin-matplotlib-{os.getuid()}",
            "XDG_CONFIG_HOME": self.config_dir,
            "TELEGRAM_BOT_TOKEN": tg.token,
            "TELEGRAM_API_URL": tg.url,
            "WEIGHIN_DATA_DIR": self.data_dir,
            "DATABASE_URL": database_url,
            "WEIGHIN_SECRET_KEY": secret_key,
            "WEIGHIN_ADMINS": ",".join(str(getattr(admin, "id", admin)) for admin in admins) or None,
            "WEBHOOK_URL": WEBHOOK_URL if webhook else None,
            "PORT": self.port,
            "WEIGHIN_NHANES_URL": NOWHERE,
        } | (env or {})
        self.command = (
            [sys.executable, "-P", clock.__file__, tg.clock.path]
            if tg.clock
            else [Path(sys.executable).with_name("weighin")]
        )
        self.process = None
        self._earlier_polls = 0
        tg.bots.append(self)

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.close()
            raise

    def __exit__(self, *_):
        self.close()

    def start(self, wait=True):
        assert not self.is_running, "the bot is running already"
        if self.port and self.port not in self.tg.webhook_ports:
            self.tg.webhook_ports.append(self.port)
        self._earlier_polls = self.tg.updates.poll_count
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(
                [*self.command, "serve"], stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self._setting()
            )
        return self.wait_ready() if wait else self

    def wait_ready(self, timeout=START_TIMEOUT_S):
        deadline = time.monotonic() + timeout
        while not self._is_ready():
            assert self.is_running, f"The bot did not start.\n{self.describe()}"
            assert time.monotonic() < deadline, f"The bot was not ready in {timeout} s.\n{self.describe()}"
            time.sleep(0.02)
        return self

    def terminate(self):
        """Send SIGTERM, and do not wait."""
        self.process.send_signal(signal.SIGTERM)

    def wait(self, timeout=STOP_TIMEOUT_S):
        """Return the exit status."""
        try:
            return self.process.wait(timeout)
        except subprocess.TimeoutExpired:
            self.kill()
            raise AssertionError(f"The bot did not exit in {timeout} s.\n{self.describe()}") from None

    def stop(self, timeout=STOP_TIMEOUT_S):
        self.terminate()
        return self.wait(timeout)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def restart(self, kill=False):
        (self.kill if kill else self.stop)()
        return self.start()

    def close(self):
        if self.is_running:
            self.kill()
        if self.port in self.tg.webhook_ports:
            self.tg.webhook_ports.remove(self.port)
        if self in self.tg.bots:
            self.tg.bots.remove(self)
        if self._temporary:
            self._temporary.cleanup()

    def run(self, *arguments, timeout=START_TIMEOUT_S):
        """Run another `weighin` command to its end, with the same settings."""
        command = [*self.command, *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=timeout, **self._setting())

    @property
    def is_running(self):
        return self.process is not None and self.process.poll() is None

    @property
    def log(self):
        """All that it has written to stdout and stderr, over all its starts."""
        return self.log_path.read_text(errors="replace")

    @property
    def cpu_seconds(self):
        """User and system time since the last start, with that of its children that have ended."""
        after_name = self._proc("stat").rpartition(")")[2].split()
        return sum(map(int, after_name[11:15])) / os.sysconf("SC_CLK_TCK")

    @property
    def memory_mb(self):
        return self._status_mb("VmRSS")

    @property
    def peak_memory_mb(self):
        return self._status_mb("VmHWM")

    def describe(self):
        state = "is running" if self.is_running else f"exited with {self.process and self.process.returncode}"
        return f"The bot {state}. Its log ends:\n{self.log[-4000:]}"

    def _setting(self):
        env = {name: str(value) for name, value in self.env.items() if value is not None}
        return {"env": env, "cwd": self.folder}

    def _is_ready(self):
        if not self.port:
            return self.tg.updates.poll_count > self._earlier_polls
        with socket.socket() as probe:
            return self.tg.updates.webhook and probe.connect_ex(("127.0.0.1", self.port)) == 0

    def _proc(self, name):
        return Path(f"/proc/{self.process.pid}/{name}").read_text()

    def _status_mb(self, name):
        return int(re.search(rf"{name}:\s*(\d+) kB", self._proc("status"))[1]) * 1024 / 1e6
