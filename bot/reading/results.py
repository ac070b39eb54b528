"""What reading a message can come to. These are plain data: the caller words them."""

from dataclasses import dataclass
from typing import Literal

from bot.person import Person, Units, WeightUnit
from inference.body import AGE_RANGE, HEIGHT_RANGE_CM, WEIGHT_RANGE_KG, Sex

Field = Literal["height", "weight", "sex", "age"]
FIELDS: tuple[Field, ...] = ("height", "weight", "sex", "age")
RANGES: dict[Field, tuple[float, float]] = {
    "height": HEIGHT_RANGE_CM,
    "weight": WEIGHT_RANGE_KG,
    "age": AGE_RANGE,
}

Doubt = Literal[
    "missing",
    "two_values",  # a range, or rival values
    "spare_number",
    "unknown_word",  # an unknown unit, or a word that may change the meaning
    "letter_m",  # in Spanish, mujer or masculino
    "other_sex",
    "two_people",
    "two_systems",  # "66 170": inches and pounds, or kg and cm
]
_METRIC = Units()


@dataclass(frozen=True)
class Draft:
    """What is known so far. `units` are as typed; `country` is a lower-case ISO alpha-2 code."""

    height_cm: float | None = None
    weight_kg: float | None = None
    sex: Sex | None = None
    age: int | None = None
    units: Units = _METRIC
    country: str | None = None
    # A weight typed with no unit and no height is held as kg until the height shows its system.
    weight_unit_assumed: bool = False

    def value(self, field: Field) -> float | Sex | None:
        return (self.height_cm, self.weight_kg, self.sex, self.age)[FIELDS.index(field)]

    @property
    def missing(self) -> tuple[Field, ...]:
        return tuple([field for field in FIELDS if self.value(field) is None])

    @property
    def impossible(self) -> Field | None:
        """The first field whose value no body has."""
        for field, value in zip(RANGES, (self.height_cm, self.weight_kg, self.age), strict=True):
            if value is not None and not within(value, RANGES[field]):
                return field
        return None

    def without(self, *fields: Field) -> "Draft":
        return _combine([_BLANK if field in fields else self for field in FIELDS], self.country)

    def over(self, base: "Draft") -> "Draft":
        """This draft, with its gaps filled from `base`."""
        sources = [base if self.value(field) is None else self for field in FIELDS]
        return _combine(sources, self.country or base.country)


_BLANK = Draft()


def _combine(sources: list[Draft], country: str | None) -> Draft:
    height, weight, sex, age = sources
    units, assumed = Units(height.units.height, weight.units.weight), weight.weight_unit_assumed
    return Draft(height.height_cm, weight.weight_kg, sex.sex, age.age, units, country, assumed)


@dataclass(frozen=True)
class Understood:
    person: Person
    country: str | None = None


@dataclass(frozen=True)
class Question:
    draft: Draft  # only what is certain
    fields: tuple[Field, ...]  # those still open; ask about the first
    doubt: Doubt = "missing"
    choices: tuple[Draft, ...] = ()  # the whole draft that each button would give
    quote: str = ""  # the word or number that caused the doubt


@dataclass(frozen=True)
class Refusal:
    field: Field | Literal["bmi"]


@dataclass(frozen=True)
class Unrelated:
    """The message is not about a person's body."""


Reading = Understood | Question | Refusal | Unrelated


@dataclass(frozen=True)
class Weight:
    kg: float
    unit: WeightUnit


def within(value: float, bounds: tuple[float, float]) -> bool:
    # The margin keeps 2.72 m, which is 272.00000000000006 cm, inside a bound of 272.
    return bounds[0] - 1e-9 <= value <= bounds[1] + 1e-9
