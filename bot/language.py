"""Translation and local formats. Every string that a user reads passes through a `Language`."""

import gettext
import io
from collections.abc import Iterable
from datetime import date
from functools import cache, cached_property, lru_cache
from importlib.resources import files

from babel import Locale
from babel.dates import format_date
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_decimal, get_decimal_symbol
from markupsafe import Markup

from bot.person import HeightUnit, WeightUnit
from inference.body import CM_PER_INCH, KG_PER_POUND, POUNDS_PER_STONE

LANGUAGES = ("en", "vi", "ru", "es", "pt", "id")
DEFAULT_LANGUAGE = "en"


def translatable(message: str) -> str:
    """Mark a string for extraction where it is written, to be translated where it is shown."""
    return message


class Language:
    """One of `LANGUAGES`. Messages are English literals with `{named}` placeholders."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.locale = Locale.parse(code)

    @cached_property
    def _catalog(self) -> gettext.NullTranslations:
        if self.code == DEFAULT_LANGUAGE:
            return gettext.NullTranslations()
        compiled = io.BytesIO()
        with (files("bot") / "locales" / f"{self.code}.po").open("rb") as source:
            write_mo(compiled, read_po(source, locale=self.code))
        compiled.seek(0)
        return gettext.GNUTranslations(compiled)

    def say(self, message: str, /, **values: object) -> Markup:
        """Telegram HTML. Values are escaped, unless they are `Markup` already."""
        return Markup(self._catalog.gettext(message)).format(**values)

    def say_count(self, singular: str, plural: str, count: int, /, **values: object) -> Markup:
        """Like `say`, in the plural form that fits `{count}`."""
        message = self._catalog.ngettext(singular, plural, count)
        return Markup(message).format(count=self.number(count), **values)

    def label(self, message: str, /, **values: object) -> str:
        """Plain text, for buttons, plots and the terminal."""
        return self._catalog.gettext(message).format(**values)

    def label_count(self, singular: str, plural: str, count: int, /, **values: object) -> str:
        return self._catalog.ngettext(singular, plural, count).format(count=self.number(count), **values)

    def number(self, value: float, decimals: int = 0) -> str:
        """With at most `decimals` decimals."""
        return _format_number(round(value, decimals) + 0, self.code)

    def percent(self, share: float, decimals: int = 0) -> str:
        """A share from 0 to 100. No model is ever certain, so the ends read "<1%" and ">99%"."""
        step = 10.0**-decimals
        if share < step:
            return f"<{self.number(step, decimals)}%"
        if share > 100 - step:
            return f">{self.number(100 - step, decimals)}%"
        return f"{self.number(share, decimals)}%"

    def percent_range(self, low: float, high: float, decimals: int = 0) -> str:
        """Such as "7–10%", with a decimal more if the ends would look the same."""
        if round(low, decimals) == round(high, decimals):
            decimals += 1
        return f"{self.percent(low, decimals).removesuffix('%')}–{self.percent(high, decimals)}"

    def listed(self, figures: Iterable[str]) -> str:
        """Commas would blur into decimal commas: "25, 1,68 m"."""
        return (", " if get_decimal_symbol(self.locale) == "." else " · ").join(figures)

    def day(self, day: date) -> str:
        return format_date(day, "medium", self.locale)

    def height(self, height_cm: float, unit: HeightUnit) -> str:
        inches = round(height_cm / CM_PER_INCH, 2)
        match unit:
            case "cm":
                return self.label("{value} cm", value=self.number(height_cm, 1))
            case "m":
                metres = format_decimal(round(height_cm / 100, 3), "0.00#", self.locale)
                return self.label("{value} m", value=metres)
            case "in":
                return self.label("{value} in", value=self.number(inches, 2))
            case "ft":
                feet, rest = divmod(inches, 12)
                return f"{feet:.0f}′{self.number(rest, 2)}″"

    def weight(self, weight_kg: float, unit: WeightUnit, decimals: int = 2) -> str:
        """Two decimals give back what a person typed; pass fewer for a computed weight."""
        pounds = round(weight_kg / KG_PER_POUND, decimals)
        match unit:
            case "kg":
                return self.label("{value} kg", value=self.number(weight_kg, decimals))
            case "st" if pounds >= POUNDS_PER_STONE:
                stone, rest = divmod(pounds, POUNDS_PER_STONE)
                return self.label(
                    "{stone} st {pounds} lb", stone=self.number(stone), pounds=self.number(rest, decimals)
                )
            case _:
                return self.label("{value} lb", value=self.number(pounds, decimals))


@lru_cache(maxsize=8192)
def _format_number(value: float, code: str) -> str:
    return format_decimal(value, locale=code, decimal_quantization=False)


_language = cache(Language)


def primary_code(tag: str) -> str:
    return tag.lower().replace("_", "-").partition("-")[0]


def language_for(tag: str | None) -> Language:
    """The nearest language that we have to an IETF tag such as `pt-br`."""
    code = primary_code(tag or "")
    return _language(code if code in LANGUAGES else DEFAULT_LANGUAGE)
