"""How long starting up and the terminal's commands take, by the wall clock."""

import time

import numpy as np
import pandas as pd

from tests.standin import BotProcess, Telegram


def measure():
    with Telegram() as tg:
        bot = BotProcess(tg)

        def command(*arguments):
            return _seconds(lambda: bot.run(*arguments).check_returncode())

        seconds = {"`serve`, first start": _seconds(bot.start)}
        bot.stop()
        seconds["`serve`, later starts"] = _seconds(bot.start)
        bot.stop()
        seconds["`ask`"] = command("ask", "168 58 m 25")
        seconds["`ask --plot`"] = command("ask", "168 58 m 25", "--plot", "plot.jpg")
        for rows in (100_000, 1_000_000):
            _people(rows).to_csv(bot.folder / "people.csv", index=False)
            seconds[f"`score`, {rows:,} rows"] = command("score", "us", "people.csv")
        bot.close()
    return seconds


def _seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _people(rows):
    rng = np.random.default_rng(0)
    height_cm = rng.normal(169, 10, rows)
    weight_kg = rng.lognormal(3.3, 0.2, rows) * (height_cm / 100) ** 2
    columns = {"sex": rng.choice(["male", "female"], rows), "age": rng.integers(18, 85, rows)}
    return pd.DataFrame(columns | {"height_cm": height_cm, "weight_kg": weight_kg}).round(1)
