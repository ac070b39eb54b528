"""Buttons carry the person they are about, so that a question leaves nothing in the database."""

from collections.abc import Iterable

import msgspec

from bot.errors import UserError
from bot.language import Language, translatable
from bot.outgoing import Keyboard, button, in_rows
from bot.person import HeightUnit, Person, Units, WeightUnit
from bot.populations.library import Population
from bot.reading import Draft, Understood, settle
from inference.body import Sex

MAX_POPULATION_BUTTONS = 24
STALE_BUTTON = translatable("That button no longer works. Please send the measurements again.")

_Packed = tuple[float, float, int, HeightUnit, WeightUnit]
_SEXES: dict[str, Sex] = {"m": "male", "f": "female"}


def pack(person: Person) -> str:
    """At most 28 bytes."""
    height, weight, units = round(person.height_cm, 3), round(person.weight_kg, 4), person.units
    return f"{person.sex[0]}{height},{weight},{person.age},{units.height},{units.weight}"


def unpack(packed: str) -> Person:
    """A client can send any data at all, so this checks it like typed text."""
    try:
        height_cm, weight_kg, age, *_ = fields = msgspec.convert(packed[1:].split(","), _Packed, strict=False)
    except msgspec.ValidationError:
        raise UserError(STALE_BUTTON) from None
    reading = settle(Draft(height_cm, weight_kg, _SEXES.get(packed[0]), age, Units(*fields[3:])))
    if not isinstance(reading, Understood):
        raise UserError(STALE_BUTTON)
    return reading.person


def population_buttons(
    lang: Language, populations: Iterable[Population], action: str, person: Person | None = None
) -> Keyboard:
    packed = pack(person) if person else ""
    buttons = [button(population.name(lang), action, population.code, packed) for population in populations]
    return in_rows(buttons[:MAX_POPULATION_BUTTONS], 2)
