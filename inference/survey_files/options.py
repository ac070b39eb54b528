"""What a person can say about a survey file to settle what the file leaves open."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields

from inference.survey_files.errors import BadOptionError
from inference.survey_files.report import Measure

NO_COLUMN = "none"

UNIT_CHOICES = {
    "height_unit": ("cm", "m", "mm", "in", "ft", "ft.in"),
    "weight_unit": ("kg", "lb", "g", "st", "oz"),
    "age_unit": ("years", "months", "days"),
}
_SYNONYMS = {"lbs": "lb", "pounds": "lb", "inch": "in", "inches": "in", "feet": "ft", "psu": "cluster"}
_QUOTES = "\"'“”«»‘’"


@dataclass(frozen=True)
class ReadOptions:
    """Columns go by name or by number from 1; `none` leaves out one that a survey can do without."""

    sex: str | None = None
    age: str | None = None
    height: str | None = None
    weight: str | None = None
    id: str | None = None
    survey_weight: str | None = None
    stratum: str | None = None
    cluster: str | None = None
    pregnant: str | None = None
    height_unit: str | None = None
    weight_unit: str | None = None
    age_unit: str | None = None
    male: str | None = None
    female: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        for key, choices in UNIT_CHOICES.items():
            if (unit := getattr(self, key)) not in (None, *choices):
                raise BadOptionError(f"{key}={unit}", tuple(f"{key}={choice}" for choice in choices))

    @classmethod
    def parse(cls, settings: Sequence[str]) -> "ReadOptions":
        """From `key=value` words. A word without `=` continues the value before it: `height=Body height`."""
        keys = [field.name for field in fields(cls)]
        values = {}
        for setting in filter(None, re.split(r"\s+(?=[\w-]+=)", " ".join(settings).strip())):
            key, _, value = setting.partition("=")
            key = _usual_spelling(key.replace("-", "_"))
            value = value.strip().strip(_QUOTES)
            if key not in keys or not value:
                raise BadOptionError(setting, tuple(f"{key}=" for key in keys))
            values[key] = _usual_spelling(value) if key in UNIT_CHOICES else value
        return cls(**values)

    def column(self, role: str) -> str | None:
        name: str | None = getattr(self, role, None)
        return name

    def unit(self, role: Measure) -> str | None:
        unit: str | None = getattr(self, f"{role}_unit")
        return unit


def _usual_spelling(word: str) -> str:
    return _SYNONYMS.get(word.lower(), word.lower())
