"""Simulated surveys whose answers are known, and a stand-in for the CDC's server."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd


def survey(people=600, *, median_bmi=24, ages=(18, 70), male_share=0.5, seed=0):
    rng = np.random.default_rng(seed)
    is_male = rng.random(people) < male_share
    height_cm = rng.normal(np.where(is_male, 180, 166), 8).round(1)
    bmi = median_bmi * rng.lognormal(0, 0.13, people)
    columns = {
        "id": np.arange(1, people + 1),
        "sex": np.where(is_male, "male", "female"),
        "age": rng.integers(ages[0], ages[1] + 1, people),
        "height_cm": height_cm,
        "weight_kg": (bmi * (height_cm / 100) ** 2).round(1),
    }
    return pd.DataFrame(columns)


def csv(frame):
    return frame.to_csv(index=False).encode()


def median_man(median_bmi=24):
    return f"180 cm {median_bmi * 1.8**2:.1f} kg m 22"


def mixed_units():
    """Readable, with no impossible body, and grossly unlike any population."""
    frame = survey(median_bmi=20)
    frame.loc[::2, "weight_kg"] *= 2.2
    return frame


def halves(frame):
    return csv(frame[["id", "sex", "age"]]), csv(frame[["id", "height_cm", "weight_kg"]])


def nhanes_files(people_per_cycle=400):
    """By path, with NHANES's column names. The reader goes by content, so CSV can stand in for XPT."""
    files = {}
    cycles = [
        ("2015/DataFiles/{}_I.xpt", "WTMEC2YR"),
        ("2017/DataFiles/P_{}.xpt", "WTMECPRP"),
        ("2021/DataFiles/{}_L.xpt", "WTMEC2YR"),
    ]
    for seed, (path, weight) in enumerate(cycles):
        frame = survey(people_per_cycle, seed=seed)
        ids = frame["id"] + seed * people_per_cycle
        sex = np.where(frame["sex"] == "male", 1, 2)
        demo = {"SEQN": ids, "RIAGENDR": sex, "RIDAGEYR": frame["age"], weight: 1000}
        body = {"SEQN": ids, "BMXHT": frame["height_cm"], "BMXWT": frame["weight_kg"]}
        files |= {
            f"/{path.format(name)}": csv(pd.DataFrame(part)) for name, part in (("DEMO", demo), ("BMX", body))
        }
    return files


class Publisher(ThreadingHTTPServer):
    """Serves `files` on loopback. It answers only while `is_open` is set, so a test can hold a fit still."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = nhanes_files()
        self.bytes_withheld = 0
        self.requests = threading.Semaphore(0)
        self.is_open = threading.Event()
        self.is_open.set()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.is_open.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Tests kill their clients."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.release()
        self.server.is_open.wait()
        if self.path not in self.server.files:
            self.send_error(404)
            return
        content = self.server.files[self.path]
        self.send_response(200)
        self.send_header("Content-Length", str(len(content) + self.server.bytes_withheld))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
