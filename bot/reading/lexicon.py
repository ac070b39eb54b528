"""Looks words up in the lists of `words/`, where each phrase has tags that say what it does."""

import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

from babel import Locale
from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.countries import country_names, fold
from bot.language import LANGUAGES

SHARED = "shared"  # the list of signs and emoji, which belong to every language
SHORTEST_STEM = 3
SHORTEST_TYPO = 5
# Tags of words too easily met in another language, or as a name, to be believed on their own.
NEED_THEIR_LANGUAGE = frozenset({"numeral", "kin", "pronoun", "month"})


@dataclass(frozen=True, slots=True)
class Sense:
    """What a phrase means in one language."""

    language: str
    tags: frozenset[str]
    value: float = 0  # of a numeral or a month
    country: str | None = None
    weak: bool = False  # counts only in a message that is otherwise in its language


Match = tuple[int, list[Sense]]  # a phrase's length in words, and what it may mean


class Lexicon:
    def __init__(self) -> None:
        self._phrases: dict[str, list[Sense]] = defaultdict(list)
        self._longest: dict[str, int] = defaultdict(int)  # phrase, in words, by its first word
        self._typo_targets: dict[str, list[str]] = defaultdict(list)  # by first letter
        for language in (SHARED, *LANGUAGES):
            senses = _load(language)
            for phrase, sense in senses.items():
                self._add(phrase, sense)
                if (plain := fold(phrase)) not in senses:
                    self._add(plain, replace(sense, weak=sense.weak or len(plain) < SHORTEST_TYPO))

    def _add(self, phrase: str, sense: Sense) -> None:
        self._phrases[phrase].append(sense)
        words = phrase.split()
        self._longest[words[0]] = max(self._longest[words[0]], len(words))
        if "typo" in sense.tags and len(phrase) >= SHORTEST_TYPO:
            self._typo_targets[phrase[0]].append(phrase)

    def matches(self, words: Sequence[str], start: int) -> list[Match]:
        """The phrases that begin at `words[start]`, longest first."""
        if words[start][0].isdigit():
            return []
        longest = min(self._longest.get(words[start], 0), len(words) - start)
        found = [
            (length, senses)
            for length in range(longest, 0, -1)
            if (senses := self._phrases.get(" ".join(words[start : start + length])))
        ]
        if words[start] not in self._phrases and (senses := self._nearest(words[start])):
            found.append((1, senses))
        return found

    def _nearest(self, word: str) -> list[Sense]:
        """The senses of a word's stem, or of the word that it misspells."""
        for end in range(len(word), max(SHORTEST_STEM, len(word) - 6) - 1, -1):
            if senses := self._phrases.get(word[:end] + "*"):
                return senses
        if len(word) < SHORTEST_TYPO - 1:  # the shortest target, less a letter
            return []
        targets = self._typo_targets.get(word[0], ())
        slips = 1 if len(word) < 9 else 2
        best = process.extractOne(word, targets, scorer=OSA.distance, score_cutoff=slips)
        # A misspelling may be a name or a foreign word, so it yields to anything surer.
        senses = self._phrases[best[0]] if best else []
        return [replace(sense, tags=sense.tags | {"faint"}, weak=True) for sense in senses]


lexicon = cache(Lexicon)
_interned = cache(frozenset[str])  # one copy of each set of tags, for the thousands of phrases that have it


def look_up(words: Sequence[str], sender: str) -> Iterator[tuple[int, int, Sense | None]]:
    """Split words into phrases, as (start, length, sense). An unknown word has no sense.

    Where languages disagree, the sender's wins, unless more of the message is in another.
    """
    matches = [lexicon().matches(words, start) for start in range(len(words))]
    votes = Counter({"en": 1, SHARED: 1, sender: 4})
    for found in matches:
        senses = found[0][1] if found else []
        languages = {sense.language for sense in senses}
        # "cm" and "kg" show no language, so they must not outvote the sender on what "m" means.
        if len(languages) == 1 and SHARED not in languages and not all(sense.weak for sense in senses):
            votes[languages.pop()] += 2
    start = 0
    while start < len(words):
        length, sense = _choose(matches[start], votes)
        yield start, length, sense
        start += length


def _choose(found: list[Match], votes: Counter[str]) -> tuple[int, Sense | None]:
    for length, senses in found:
        if believed := [sense for sense in senses if not sense.weak or votes[sense.language]]:
            return length, max(believed, key=lambda sense: votes[sense.language])
    return 1, None


def _load(language: str) -> dict[str, Sense]:
    lists = _lists(language)
    tags: dict[str, set[str]] = defaultdict(set)
    values: dict[str, float] = {}
    for names, phrases in lists["words"].items():
        for phrase in _split(phrases):
            tags[phrase].update(names.split())
    for value, phrases in lists.get("numerals", {}).items():
        for phrase in _split(phrases):
            tags[phrase].add("fraction" if 0 < float(value) < 1 else "numeral")
            values[phrase] = float(value)
    for name, month in _months(language).items():
        if tags[name] <= {"filler"}:
            tags[name].add("month")
            values[name] = month
    countries = _add_countries(language, tags) if language != SHARED else {}
    return {
        phrase: Sense(
            language,
            _interned(frozenset(its_tags)),
            values.get(phrase, 0),
            countries.get(phrase),
            weak=(len(phrase) == 1 and phrase.isascii()) or bool(its_tags & NEED_THEIR_LANGUAGE),
        )
        for phrase, its_tags in tags.items()
    }


@cache
def _lists(language: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((files("bot.reading") / "words" / f"{language}.toml").read_text("utf-8"))


def _months(language: str) -> dict[str, int]:
    styles = Locale.parse(language).months.values() if language != SHARED else ()
    names = (item for style in styles for width in ("wide", "abbreviated") for item in style[width].items())
    return {name.lower().rstrip("."): month for month, name in names if name.rstrip(".").isalpha()}


def _add_countries(language: str, tags: dict[str, set[str]]) -> dict[str, str]:
    """Tag a language's names for countries and nationalities, and return the country of each."""
    everyday, ignored = (set(_split(_lists(SHARED)["countries"][kind])) for kind in ("everyday", "ignored"))
    countries = {name: code for name, code in country_names(language).items() if name not in ignored}
    for name in countries:
        tags[name].add("filler" if name in everyday or tags[name] else "country")
    for code, words in _lists(language).get("nationalities", {}).items():
        for word in _split(words):
            tags[word].update(("nationality", "filler"))
            countries[word] = code
    return countries


def _split(phrases: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in phrases.split(",") if phrase.strip()]
