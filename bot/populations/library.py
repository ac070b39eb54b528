"""Looking populations up. The live version is read each time, so a refit reaches every process at once."""

from collections.abc import Callable
from typing import TypeVar, cast

import numpy as np
from cachetools import LRUCache

from bot.countries import find_country
from bot.errors import UserError
from bot.language import Language, translatable
from bot.populations import publishing
from bot.populations.sources import DEFAULT_POPULATION, ESTIMATE_SUFFIX, place_name
from inference.body import Sex
from inference.classic import ClassicDraws, ClassicGroup
from inference.fitted import FittedPopulation
from inference.posterior import Posterior
from storage import versions
from storage.transaction import Transaction
from storage.versions import Version

T = TypeVar("T")

_CACHE_BYTES = 24_000_000
_LONGEST_NAME = 60


class ModelCache:
    """Decoded models, by the fingerprint of their version. Versions never change, so none goes stale."""

    def __init__(self) -> None:
        self._entries = LRUCache[tuple[str, str], tuple[object, int]](_CACHE_BYTES, lambda entry: entry[1])

    def get(self, version: Version, part: str, load: Callable[[], bytes], decode: Callable[[bytes], T]) -> T:
        key = (version.fingerprint, part)
        if key not in self._entries:
            data = load()
            self._entries[key] = (decode(data), len(data))
        return cast(T, self._entries[key][0])


class Population:
    """A population's live version, for the length of one transaction."""

    def __init__(self, code: str, version: Version, tx: Transaction, cache: ModelCache) -> None:
        self.code = code
        self.version = version
        self.source = publishing.source_of(version)
        decode = publishing.decoder_for(version.origin)
        self.fitted = cache.get(version, "fit", lambda: versions.fitted_of(tx, version), decode)
        self._tx = tx
        self._cache = cache

    @property
    def sexes(self) -> tuple[Sex, ...]:
        return self.fitted.sexes

    @property
    def people(self) -> int | None:
        return self.fitted.people if isinstance(self.fitted, FittedPopulation) else None

    def name(self, lang: Language) -> str:
        return place_name(lang, self.code, self.source)

    def covers(self, sex: Sex, age: int) -> bool:
        return sex in self.sexes and self.posterior(sex).covers(age)

    def posterior(self, sex: Sex) -> Posterior:
        return self._draws(sex, lambda: self.fitted.posterior(sex).to_bytes(), Posterior.from_bytes)

    def classic_group(self, sex: Sex, age: int) -> ClassicGroup | None:
        return self.fitted.classic_group(sex, age) if isinstance(self.fitted, FittedPopulation) else None

    def classic_draws(self, group: ClassicGroup) -> ClassicDraws:
        model = f"classic {group.sex} {group.ages[0]}"
        return self._draws(
            model, lambda: group.draw(np.random.default_rng(0)).to_bytes(), ClassicDraws.from_bytes
        )

    def _draws(self, model: str, draw: Callable[[], bytes], decode: Callable[[bytes], T]) -> T:
        """Draws come from the database. Those that few people need are put there on first use."""

        def load() -> bytes:
            if (data := versions.draws_of(self._tx, self.version, model)) is None:
                data = draw()
                versions.store_draws(self._tx, self.version, model, data)
            return data

        return self._cache.get(self.version, model, load, decode)


class Library:
    def __init__(self, tx: Transaction, cache: ModelCache) -> None:
        self._tx = tx
        self._cache = cache

    def find(self, code: str) -> Population | None:
        """By its exact code. A country's code means its survey, or else its estimate."""
        version = None if code.endswith(ESTIMATE_SUFFIX) else versions.live(self._tx, code)
        version = version or publishing.estimate_for(self._tx, code.removesuffix(ESTIMATE_SUFFIX))
        return Population(code, version, self._tx, self._cache) if version else None

    def resolve(self, name: str) -> Population:
        """By what a person typed: a code, or a country's name or flag."""
        name = name.strip()[:_LONGEST_NAME]
        found = self.find(name.lower()) if name.isprintable() else None
        if found := found or self.find(find_country(name) or ""):
            return found
        raise UserError(
            translatable(
                "I don't know a population called “{name}”. Name a country, or one of these: {codes}."
            ),
            name=name,
            codes=", ".join(version.population for version in versions.all_live(self._tx)),
        )

    def default(self) -> Population:
        return self.resolve(DEFAULT_POPULATION)

    def surveyed(self) -> list[Population]:
        live = versions.all_live(self._tx)
        return [Population(version.population, version, self._tx, self._cache) for version in live]

    def covering(self, sex: Sex, age: int) -> list[Population]:
        return [population for population in self.surveyed() if population.covers(sex, age)]
