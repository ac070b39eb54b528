"""Scores the reader on labelled messages. `python -m tests.reading.scoring FILE...` lists the misses."""

import json
import sys
from collections import Counter
from datetime import date
from pathlib import Path

from bot.reading import Question, Refusal, Understood, Unrelated, read

TODAY = date(2027, 1, 2)  # the day on which the corpus's dates of birth were labelled
TOLERANCE = 0.25
STATUSES = {Question: "ask", Refusal: "refuse", Unrelated: "ignore"}


def load(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]


def verdict(row):
    """ "right"; "misread" for an answer that differs from the label; "missed" for any other miss."""
    reading, expected = read(row["text"], row["lang"], today=TODAY), row["expect"]
    if not isinstance(reading, Understood):
        status = STATUSES[type(reading)]
        return "right" if status == expected or (status == "ask" and row.get("ask_ok")) else "missed"
    person = reading.person
    same = (
        isinstance(expected, dict)
        and abs(person.height_cm - expected["height_cm"]) <= TOLERANCE
        and abs(person.weight_kg - expected["weight_kg"]) <= TOLERANCE
        and (person.sex, person.age) == (expected["sex"], expected["age"])
    )
    return "right" if same else "misread"


if __name__ == "__main__":
    for path in sys.argv[1:]:
        rows = load(path)
        for row in rows:
            if (outcome := verdict(row)) != "right":
                print(outcome, row["lang"], repr(row["text"]), read(row["text"], row["lang"], today=TODAY))
        print(path, dict(Counter(map(verdict, rows))))
