"""Countries by name, code, flag or language. Names and figures are the Unicode CLDR's, through Babel."""

import re
import unicodedata
from functools import cache

from babel import Locale
from babel.core import get_global
from babel.languages import get_official_languages
from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.language import LANGUAGES, Language

# CLDR regions that are no country: unions, test codes and specks with a reserved code.
_NOT_COUNTRIES = {"AC", "CP", "CQ", "DG", "EA", "EU", "EZ", "IC", "QO", "TA", "UN", "XA", "XB", "ZZ"}
# What people call a country, where that is not its CLDR name.
_OTHER_NAMES = {
    "en": {
        "us": "us, usa, america, united states of america, the states",
        "gb": "uk, britain, great britain, england, scotland, wales, northern ireland",
        "kr": "korea",
        "vn": "viet nam",
        "ae": "uae, emirates",
        "nl": "holland",
        "cz": "czech republic",
        "tr": "turkey",
        "ci": "ivory coast",
        "cd": "drc, dr congo, democratic republic of the congo",
        "cg": "republic of the congo",
        "mm": "myanmar, burma",
        "hk": "hong kong",
        "mo": "macao, macau",
        "ps": "palestine",
        "ba": "bosnia",
        "mk": "macedonia",
        "sz": "swaziland",
        "tl": "east timor",
        "cv": "cabo verde",
        "ru": "russian federation",
        "tt": "trinidad",
    },
    "vi": {
        "vn": "việt, vn",
        "us": "mỹ, mĩ",
        "gb": "anh, anh quốc",
        "kr": "hàn",
        "jp": "nhật",
        "it": "ý",
        "au": "úc",
        "hk": "hồng kông",
    },
    "ru": {
        "us": "сша, америка, штаты",
        "gb": "англия, британия",
        "kr": "корея, южная корея",
        "kp": "северная корея",
        "ru": "рф",
        "ae": "эмираты",
        "by": "белоруссия",
        "kg": "кыргызстан",
        "md": "молдавия",
        "nl": "голландия",
        "za": "юар",
        "hk": "гонконг",
    },
    "es": {
        "us": "eeuu, ee uu, eua, usa",
        "gb": "inglaterra, gran bretaña",
        "kr": "corea",
        "nl": "holanda",
        "mx": "méjico",
    },
    "pt": {
        "us": "eua, usa",
        "gb": "inglaterra, grã bretanha",
        "kr": "coreia",
        "nl": "holanda",
        "vn": "vietname",
    },
    "id": {"us": "amerika", "gb": "inggris", "kr": "korsel", "kp": "korut", "cn": "cina", "id": "indo"},
}
# The endings that a Russian name takes after "в", "из" and "для", by its own ending.
_RUSSIAN_CASES = {
    "ия": "ии ию",
    "ея": "ее еи ею",
    "а": "е ы и у",
    "ь": "и е я",
    "й": "е я",
    "ы": "ах ов",
    "": "е а",
}
# English, French, Arabic and Spanish are each official in over 20 countries, and no other language in
# over 11. Those four have no country with a clear majority of their speakers.
_MOST_OFFICIAL_USES = 15
_FLAG_TO_LETTERS = {ord("🇦") + index: ord("a") + index for index in range(26)}


def find_country(text: str) -> str | None:
    """The lower-case alpha-2 code for a name in any of our languages, a code or a flag."""
    written = _words(text[:100])
    name = fold(written)
    exact = (_index()[spelling] for spelling in (text.strip(), written, name) if spelling in _index())
    if code := flag_country(text.strip()[:2]) or next(exact, None):
        return code
    slips = 0 if len(name) < 4 else 1 if len(name) < 9 else 2
    near = process.extract(name, list(_index()), scorer=OSA.distance, score_cutoff=slips, limit=None)
    # Codes are too short to misspell, and a typo as near to one country as to another names neither.
    near = [match for match in near if len(match[0]) > 3]
    codes = {_index()[known] for known, distance, _ in near if distance == near[0][1]}
    return codes.pop() if len(codes) == 1 else None


def country_name(code: str, lang: Language) -> str:
    return str(lang.locale.territories.get(code.upper(), code.upper()))


def home_country(tag: str | None) -> str | None:
    """The one country that a language tag points to: its region, or where most of its speakers live."""
    language, *rest = (tag or "").lower().replace("_", "-").split("-")
    return next((part for part in rest if part in _codes()), None) or _home_of(language)


def flag_country(flag: str) -> str | None:
    code = flag.translate(_FLAG_TO_LETTERS)
    return code if not set(code) & set(flag) and code in _codes() else None


@cache
def country_names(language: str) -> dict[str, str]:
    """Each name that a language has for a country, as lower-case words, with the country's code."""
    territories = Locale.parse(language).territories
    names = {_words(territories[code.upper()]): code for code in sorted(_codes())}
    for code, others in _OTHER_NAMES[language].items():
        names.update(dict.fromkeys(others.split(", "), code))
    if language == "ru":
        names = {form: code for name, code in names.items() for form in _russian_cases(name)} | names
    if language == "en":
        names |= {re.sub("^st ", "saint ", name): code for name, code in names.items()}
    return names


def fold(text: str) -> str:
    """Lower-case text without its diacritics, as people type it in a hurry."""
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFD", text.replace("đ", "d"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _words(name: str) -> str:
    name = unicodedata.normalize("NFKC", name).lower().replace("&", "and").replace("ё", "е")
    return " ".join(re.findall(r"\w+", re.sub(r"['’.]", "", name)))


def _russian_cases(name: str) -> list[str]:
    ending = next(ending for ending in _RUSSIAN_CASES if name.endswith(ending))
    stem = name.removesuffix(ending).replace("ая ", "ой ")
    return [stem + case for case in _RUSSIAN_CASES[ending].split()] if len(name) > 3 else []


@cache
def _codes() -> frozenset[str]:
    regions = map(str, Locale.parse("en").territories)
    return frozenset(code.lower() for code in regions if code.isalpha() and code not in _NOT_COUNTRIES)


@cache
def _index() -> dict[str, str]:
    """Every name, with and without its diacritics, and every code. "Mỹ" is us, but "my" is the code."""
    names = {name: code for each in reversed(LANGUAGES) for name, code in country_names(each).items()}
    index = {fold(name): code for name, code in names.items()} | names
    for alias, (code, *others) in get_global("territory_aliases").items():
        if len(alias) == 3 and alias.isalpha() and not others and code.lower() in _codes():
            index[alias] = code.lower()
            index.setdefault(alias.lower(), code.lower())  # "NGA" is Nigeria, but "Nga" is Russia
    return index | {code: code for code in _codes()}


def _home_of(language: str) -> str | None:
    likeliest = get_global("likely_subtags").get(language, "").rpartition("_")[2].lower()
    official = _official_uses().get(language, [])
    return likeliest if likeliest in official and len(official) <= _MOST_OFFICIAL_USES else None


@cache
def _official_uses() -> dict[str, list[str]]:
    uses: dict[str, list[str]] = {}
    for code in _codes():
        for language in get_official_languages(code, de_facto=True):
            uses.setdefault(language.partition("_")[0], []).append(code)
    return uses
