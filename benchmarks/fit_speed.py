"""How fast a fit is beside R's gamlss, and how its cost grows with the rows.

Usage: python -m benchmarks.fit_speed DATA_FOLDER    (Rscript, with gamlss, on PATH; about two minutes)
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.accuracy import GAMLSS_SCRIPT
from benchmarks.simulation import TRUTHS, fit, simulate
from inference.shipped.build import FILES
from inference.survey_files.reader import read_survey

REPEATS = 3
GROWTH_ROWS = (2000, 20_000, 200_000, 2_000_000)
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class FitSpeed(NamedTuple):
    """Seconds on NHANES."""

    fit: float  # both models and the held-out checks
    command: float  # the whole of `weighin fit`, on a new database
    gamlss: float | None  # its fit alone; None without Rscript


class Growth(NamedTuple):
    rows: int
    cpu_seconds: float
    peak_megabytes: float  # allocated by the fit


def _median_seconds(work: Callable[[], object], clock: Callable[[], float]) -> float:
    times = []
    for _ in range(REPEATS):
        start = clock()
        work()
        times.append(clock() - start)
    return float(np.median(times))


def _run_command(survey_file: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        settings = {"WEIGHIN_DATA_DIR": folder, "WEIGHIN_SECRET_KEY": "only for this throwaway benchmark"}
        # Without DATABASE_URL, so that a benchmark never writes to a real database.
        inherited = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
        command = [sys.executable, "-m", "bot", "fit", "benchmark", str(survey_file)]
        subprocess.run(command, env=inherited | settings | _ONE_THREAD, check=True, stdout=subprocess.DEVNULL)


def _gamlss_seconds(survey_file: Path) -> float | None:
    if not shutil.which("Rscript"):
        return None
    return float(
        subprocess.check_output(["Rscript", GAMLSS_SCRIPT, survey_file], env=os.environ | _ONE_THREAD)
    )


def measure_speed(data_folder: Path) -> FitSpeed:
    """All by the wall clock, which is what gamlss.R reports."""
    survey_file = data_folder / FILES["us"]
    survey = read_survey([survey_file]).survey
    return FitSpeed(
        fit=_median_seconds(lambda: fit(survey), time.perf_counter),
        command=_median_seconds(lambda: _run_command(survey_file), time.perf_counter),
        gamlss=_gamlss_seconds(survey_file),
    )


def measure_growth(rows: int) -> Growth:
    """On a weighted, clustered survey of all ages."""
    survey, _ = simulate(
        TRUTHS["All ages, log-logistic"], rows, np.random.default_rng(0), clusters=rows // 50
    )
    seconds = _median_seconds(lambda: fit(survey), time.process_time)
    tracemalloc.start()
    fit(survey)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return Growth(rows, seconds, peak / 1e6)


def main(data_folder: Path) -> None:
    print("| Rows | CPU seconds | Times the row above | Peak MB | Times the row above |")
    print("|---" * 5 + "|")
    before = None
    for growth in map(measure_growth, GROWTH_ROWS):
        rows, seconds, megabytes = growth
        _, slower, larger = [f"{ratio:.1f}" for ratio in np.divide(growth, before)] if before else [""] * 3
        print(f"| {rows:,} | {seconds:.2f} | {slower} | {megabytes:.0f} | {larger} |")
        before = growth

    speed = measure_speed(data_folder)
    print("\n| On NHANES | Seconds | Times faster than gamlss |\n|---|---|---|")
    times = {"R gamlss": speed.gamlss, "The fit, with its checks": speed.fit, "`weighin fit`": speed.command}
    for name, seconds in times.items():
        if seconds is not None:
            ratio = f"{speed.gamlss / seconds:.0f}" if speed.gamlss else "Rscript not found"
            print(f"| {name} | {seconds:.2f} | {ratio} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
