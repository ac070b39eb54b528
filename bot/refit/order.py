"""What an admin asked for: a population's name, and `key=value` settings."""

import re
from collections.abc import Sequence
from dataclasses import replace

import msgspec

from bot.errors import UserError
from bot.language import translatable
from bot.populations.sources import DEFAULT_POPULATION, ESTIMATE_SUFFIX, MAX_NAME_LENGTH, Method, Source
from bot.refit.quoting import shortened
from inference.survey_files.errors import BadOptionError
from inference.survey_files.options import ReadOptions

_NAME = re.compile(rf"[a-z0-9][a-z0-9_-]{{0,{MAX_NAME_LENGTH - 1}}}")
_SOURCE_SETTING = re.compile(r"(?<!\S)(year|method)=(\S*)", re.IGNORECASE)
_YEARS = re.compile(r"(1[89]|20)\d\d(–(1[89]|20)\d\d)?", re.ASCII)
_METHODS: dict[str, Method] = {"measured": "measured", "self-reported": "self-reported"}


class Order(msgspec.Struct, frozen=True):
    """Build one with `parse`, which checks it."""

    population: str
    settings: str = ""

    @classmethod
    def parse(cls, name: str, settings: str) -> "Order":
        order = cls(_population_name(name), settings)
        order.read_options()
        order.describe(Source())
        return order

    @classmethod
    def from_words(cls, words: Sequence[str]) -> "Order":
        """A name, if there is one, and then the settings."""
        if has_name(words):
            return cls.parse(words[0], " ".join(words[1:]))
        return cls.parse(DEFAULT_POPULATION, " ".join(words))

    def read_options(self) -> ReadOptions:
        return parse_options(_SOURCE_SETTING.sub("", self.settings), also=("year=", "method="))

    def describe(self, source: Source) -> Source:
        """The source, with the year and the method that the settings give."""
        for key, value in _SOURCE_SETTING.findall(self.settings.lower()):
            if key == "year":
                source = replace(source, years=_years(value))
            elif value in _METHODS:
                source = replace(source, method=_METHODS[value])
            else:
                raise _not_an_option(f"method={value}", tuple(f"method={method}" for method in _METHODS))
        return source


def is_setting(word: str) -> bool:
    return re.match(r"[\w-]+=", word) is not None


def has_name(words: Sequence[str]) -> bool:
    return bool(words) and not is_setting(words[0])


def parse_options(settings: str, also: tuple[str, ...] = ()) -> ReadOptions:
    """`also` names the caller's own keys, for the list of choices after an unknown one."""
    try:
        return ReadOptions.parse([settings])
    except BadOptionError as error:
        lists_keys = error.choices[0].endswith("=")
        raise _not_an_option(error.setting, (*error.choices, *(also if lists_keys else ()))) from None


def _population_name(typed: str) -> str:
    name = typed.lower()
    if not _NAME.fullmatch(name) or name.endswith(ESTIMATE_SUFFIX):
        raise UserError(
            translatable(
                "“{name}” cannot name a population. Use up to {most} letters a–z, digits, hyphens and "
                "underscores, as in my-club. Names that end in {suffix} are kept for estimates."
            ),
            name=shortened(typed),
            most=MAX_NAME_LENGTH,
            suffix=ESTIMATE_SUFFIX,
        )
    return name


def _years(value: str) -> str:
    years = value.replace("-", "–")
    if not _YEARS.fullmatch(years):
        raise UserError(translatable("Give the survey's year in full, as in year=2024 or year=2021-2023."))
    return years


def _not_an_option(setting: str, choices: tuple[str, ...]) -> UserError:
    return UserError(
        translatable("“{setting}” is not an option. The choices are: {choices}"),
        setting=shortened(setting),
        choices=" ".join(choices),
    )
