"""How near the trend comes to the true weight, on simulated weigh-ins: `python -m benchmarks.trend`.

No truth here is drawn from the model. Each person has their own weight, noise and habits.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.signal import lfilter

from inference.body import Floats
from inference.trend import Days, fit_trend

PEOPLE_PER_COURSE = 3_000  # with a few hundred, the latest day's ratios vary by 0.1 between seeds

# Change in per cent of body weight, from the day, the length of the record and a pace in per cent a day.
COURSES: dict[str, Callable[[Days, int, float], Floats]] = {
    "Steady": lambda day, length, pace: 0.0 * day,
    "Losing": lambda day, length, pace: -pace * day,
    "Gaining": lambda day, length, pace: pace / 2 * day,
    "Plateau": lambda day, length, pace: -pace * np.minimum(day, 0.6 * length),
    "Turn": lambda day, length, pace: pace * np.abs(day - 0.6 * length),
    "Yo-yo": lambda day, length, pace: 14 * pace * np.sin(day / 14),
}


class Record(NamedTuple):
    truth_kg: Floats  # for every day
    days: Days
    readings_kg: Floats


class Figures(NamedTuple):
    """Root-mean-square errors in per cent of body weight, and the band's coverage in per cent."""

    trend: float
    last_reading: float
    week_mean: float
    coverage: float


def simulate(rng: np.random.Generator, course: str) -> Record:
    length = int(rng.integers(28, 181))
    day = np.arange(length)
    truth_kg = rng.uniform(45, 150) * np.exp(COURSES[course](day, length, rng.uniform(0.03, 0.14)) / 100)

    kept = rng.uniform(0.2, 0.7)
    shocks = rng.normal(0, rng.uniform(0.4, 0.9) * np.sqrt(1 - kept**2), length + 20)
    water = lfilter([1], [1, -kept], shocks)[20:] + rng.uniform(0, 0.3) * np.sin(2 * np.pi * day / 7)
    outliers = (rng.random(length) < 0.02) * rng.choice([-1, 1], length) * rng.uniform(2, 6, length)
    readings_kg = (truth_kg * (1 + (water + outliers + rng.normal(0, 0.2, length)) / 100)).round(1)

    is_read = rng.random(length) < rng.uniform(0.5, 1)
    holiday = rng.integers(length)
    is_read[holiday : holiday + rng.integers(15)] = False
    is_read[0] = True
    return Record(truth_kg, day[is_read], readings_kg[is_read])


def compare(record: Record) -> Floats:
    """[day, figure]: squared errors, and whether the band holds the truth, up to the last reading."""
    trend = fit_trend(record.days, record.readings_kg)
    day = np.arange(trend.last_day + 1)
    truth_kg, (low_kg, high_kg) = record.truth_kg[day], trend.band_kg
    latest = np.searchsorted(record.days, day, side="right") - 1
    # In a gap, the mean stays where the last reading left it.
    week_start = np.searchsorted(record.days, record.days[latest] - 6)
    totals = np.concatenate([[0], record.readings_kg.cumsum()])
    week_mean_kg = (totals[latest + 1] - totals[week_start]) / (latest + 1 - week_start)
    estimates_kg = np.array([trend.weights_kg, record.readings_kg[latest], week_mean_kg])
    is_covered = (low_kg <= truth_kg) & (truth_kg <= high_kg)
    return np.vstack([(100 * (estimates_kg / truth_kg - 1)) ** 2, is_covered]).T


def measure(courses: list[str], people: int, seed: int = 0) -> tuple[Figures, Figures]:
    """Over the whole curve, and on the latest day alone, where the trend has no hindsight."""
    rng = np.random.default_rng(seed)
    results = [compare(simulate(rng, course)) for course in courses for _ in range(people)]
    return _summary(np.vstack(results)), _summary(np.array([result[-1] for result in results]))


def _summary(rows: Floats) -> Figures:
    means = rows.mean(axis=0)
    return Figures(*np.sqrt(means[:3]), 100 * means[3])


def main() -> None:
    print("| Course | Days | Error | ÷ last reading's | ÷ 7-day mean's | Band covers |")
    print("|---|---|---|---|---|---|")
    for name, courses in [*((course, [course]) for course in COURSES), ("All", list(COURSES))]:
        for days, figures in zip(("all", "latest"), measure(courses, PEOPLE_PER_COURSE), strict=True):
            ratios = f"{figures.trend / figures.last_reading:.2f} | {figures.trend / figures.week_mean:.2f}"
            print(f"| {name} | {days} | {figures.trend:.2f}% | {ratios} | {figures.coverage:.0f}% |")


if __name__ == "__main__":
    main()
