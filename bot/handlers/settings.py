"""/settings: language, units and population."""

from markupsafe import Markup

from bot.handlers import choosing
from bot.language import LANGUAGES, Language, language_for, translatable
from bot.outgoing import Button, Keyboard, button, in_rows
from bot.visit import Visit

_AUTOMATIC = "auto"
_UNITS = {
    _AUTOMATIC: translatable("As I type them"),
    "metric": translatable("cm, kg"),
    "imperial": translatable("ft, lb"),
}


def show(visit: Visit, _: str) -> None:
    visit.reply(_summary(visit), buttons=_keyboard(visit))


def change(visit: Visit, argument: str) -> None:
    setting, _, value = argument.partition(":")
    if setting == "population":
        choosing.population(visit, "")
    elif value in {"language": (*LANGUAGES, _AUTOMATIC), "units": _UNITS}.get(setting, ()):
        visit.prefer(**{setting: None if value == _AUTOMATIC else value})
        visit.edit(_summary(visit), buttons=_keyboard(visit))


def _summary(visit: Visit) -> Markup:
    lang = visit.lang
    return lang.say(
        "<b>Settings</b>\nLanguage: {language}\nUnits: {units}\nCompared with: {place}",
        language=_own_name(lang),
        units=lang.label(_UNITS[visit.preferences.units or _AUTOMATIC]),
        place=visit.asker.population().name(lang),
    )


def _keyboard(visit: Visit) -> Keyboard:
    lang, preferences = visit.lang, visit.preferences
    languages = {code: _own_name(language_for(code)) for code in LANGUAGES}
    languages[_AUTOMATIC] = lang.label("My Telegram language")
    units = {value: lang.label(label) for value, label in _UNITS.items()}
    return [
        *in_rows(_options("language", languages, preferences.language), 3),
        _options("units", units, preferences.units),
        [button(lang.label("Another population"), "set", "population")],
    ]


def _options(setting: str, labels: dict[str, str], chosen: str | None) -> list[Button]:
    return [
        button(f"✓ {label}" if value == (chosen or _AUTOMATIC) else label, "set", setting, value)
        for value, label in labels.items()
    ]


def _own_name(lang: Language) -> str:
    return (lang.locale.get_language_name() or lang.code).title()
