"""A clock that tests move and that runs on from there, shared with the bot's processes through a file.

Run as a script, `clock.py FILE ARGS...` is `weighin ARGS...` on that clock.
"""

import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path


class FakeClock:
    def __init__(self, path):
        self.path = Path(path)
        if not self.path.exists():
            self._store(timedelta())

    def now(self):
        return datetime.now(UTC) + self._offset()

    def advance(self, duration):
        self._store(self._offset() + duration)

    def set(self, moment):
        self._store(moment - datetime.now(UTC))

    def _offset(self):
        return timedelta(seconds=float(self.path.read_text()))

    def _store(self, offset):
        draft = self.path.with_suffix(".new")  # Renamed into place, so that no reader sees half a number.
        draft.write_text(str(offset.total_seconds()))
        draft.replace(self.path)


if __name__ == "__main__":
    import bot.clock

    bot.clock.now = FakeClock(sys.argv.pop(1)).now

    import bot.cli

    bot.cli.main()
