"""Who is asking, and so which population and units answer them."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from bot.countries import home_country
from bot.language import Language
from bot.person import Person, Units
from bot.populations.library import Library, Population
from bot.populations.sources import ESTIMATE_SUFFIX
from inference.body import Sex
from storage.users import Preferences

_UNITS = {"metric": Units("cm", "kg"), "imperial": Units("ft", "lb")}


class Choice(NamedTuple):
    population: Population
    # "unknown": nothing says where the person lives. "uncovered": their country has nobody of that age.
    fallback: Literal["unknown", "uncovered"] | None = None


@dataclass(frozen=True)
class Asker:
    lang: Language
    library: Library
    language_tag: str | None = None
    preferences: Preferences = field(default_factory=Preferences)

    def population(self) -> Population:
        """The one they chose, or their language's, or the default."""
        return self._chosen() or self.library.find(self.home or "") or self.library.default()

    def population_for(self, sex: Sex, age: int, named: str | None = None) -> Choice:
        """A population that was named or chosen stands even if it lacks this person; a guess does not."""
        if population := self.library.resolve(named) if named else self._chosen():
            return Choice(population)
        for code in (self.home, self.home + ESTIMATE_SUFFIX) if self.home else ():
            if (population := self.library.find(code)) and population.covers(sex, age):
                return Choice(population)
        return Choice(self.library.default(), "uncovered" if self.home else "unknown")

    def in_preferred_units(self, person: Person) -> Person:
        return replace(person, units=_UNITS[self.preferences.units]) if self.preferences.units else person

    @property
    def home(self) -> str | None:
        return home_country(self.language_tag)

    def _chosen(self) -> Population | None:
        return self.library.find(self.preferences.population) if self.preferences.population else None
