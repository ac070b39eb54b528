"""Simulated questions, no two alike, so that no cache of whole replies can help."""

import random
from typing import NamedTuple

from bot.language import LANGUAGES
from inference.body import CM_PER_INCH, KG_PER_POUND

# Surveys and estimates. With no flag, the sender's language picks the population.
FLAGS = ["", "", "", "🇺🇸", "🇲🇽", "🇧🇷", "🇪🇸", "🇻🇳", "🇯🇵", "🇩🇪", "🇮🇳", "🇳🇬"]


class Question(NamedTuple):
    language: str
    text: str
    baseline_text: str  # the same body, in the one form that the baseline reads


def questions(count, seed):
    rng = random.Random(seed)
    return [_question(rng) for _ in range(count)]


def _question(rng):
    sex, age = rng.choice(["male", "female"]), rng.randint(20, 65)
    height_cm = round(rng.gauss(174 if sex == "male" else 161, 8))
    weight_kg = round(rng.lognormvariate(3.25, 0.17) * (height_cm / 100) ** 2, 1)
    feet, inches = divmod(round(height_cm / CM_PER_INCH), 12)
    body = rng.choice(
        [
            f"{height_cm} {weight_kg}",
            f"{height_cm / 100:.2f} m {weight_kg} kg",
            f"{feet}'{inches}\" {weight_kg / KG_PER_POUND:.0f} lb",
        ]
    )
    text = f"{body} {sex} {age} {rng.choice(FLAGS)}"
    return Question(rng.choice(LANGUAGES), text, f"{height_cm} {weight_kg} {sex[0]} {age}")
