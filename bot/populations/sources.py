"""Where a population's figures come from, and how that is told."""

from dataclasses import dataclass
from typing import Literal

from bot.countries import country_name
from bot.language import Language, translatable

DEFAULT_POPULATION = "us"
ESTIMATE_SUFFIX = "-est"
# With a person's figures beside it, a name still fits in a button's 64 bytes.
MAX_NAME_LENGTH = 24

Method = Literal["measured", "self-reported", "unstated", "estimated"]


@dataclass(frozen=True)
class Source:
    survey: str | None = None  # None for an admin's own file
    years: str | None = None
    method: Method = "unstated"


SHIPPED = {
    "us": Source("NHANES", "2015–2023", "measured"),
    "vn": Source("Vuong", "2016", "self-reported"),
    "mx": Source("ENSANUT", "2018", "measured"),
    "br": Source("POF", "2017–2018", "self-reported"),
    "es": Source("ESdE", "2023", "self-reported"),
    "us-nlsy97": Source("NLSY97", "1997+", "self-reported"),
    "us-army": Source("ANSUR II", "2010–2012", "measured"),
}
ESTIMATED = Source("NCD-RisC", "2022", "estimated")

# Shipped surveys that do not speak for a whole country.
_PLACES = {
    "vn": translatable("Vietnam (Hanoi area)"),
    "us-nlsy97": translatable("US youths"),
    "us-army": translatable("US Army soldiers"),
}
_METHODS = {
    "measured": translatable("measured"),
    "self-reported": translatable("self-reported"),
    "unstated": translatable("method not stated"),
    "estimated": translatable("estimated from national statistics"),
}


def place_name(lang: Language, code: str, source: Source) -> str:
    if source.method == "estimated":
        return lang.label(
            "{country} (estimate)", country=country_name(code.removesuffix(ESTIMATE_SUFFIX), lang)
        )
    if code in _PLACES and source.survey:
        return lang.label(_PLACES[code])
    return country_name(code, lang) if code.upper() in lang.locale.territories else code


def survey_name(lang: Language, source: Source) -> str:
    name = source.survey or lang.label("Uploaded survey")
    return f"{name} {source.years or ''}".strip()


def credit(lang: Language, source: Source, people: int | None) -> str:
    """Such as "NHANES 2015–2023, measured, 30,168 people"."""
    parts = [survey_name(lang, source), lang.label(_METHODS[source.method])]
    if people:
        parts.append(lang.label_count("{count} person", "{count} people", people))
    return ", ".join(parts)
