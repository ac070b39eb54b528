"""What an admin reads about the populations and the bot as a whole."""

from datetime import UTC, datetime

from markupsafe import Markup

from bot.language import Language, translatable
from bot.populations.publishing import source_of
from bot.populations.sources import credit, place_name
from bot.refit import history
from bot.refit.wording import Voice
from bot.replies.phrases import lines, paragraphs
from inference.fitted import FittedPopulation
from storage import stats, versions
from storage.transaction import Transaction
from storage.versions import Version

# In the list of all populations; one population alone is shown with all its versions.
_VERSIONS_SHOWN = 3

_COUNTED_TABLES = {
    "users": translatable("People with saved settings or data: {count}"),
    "profiles": translatable("People who track their weight: {count}"),
    "games": translatable("Group games under way: {count}"),
    "players": translatable("Players in them: {count}"),
    "kept_surveys": translatable("Surveys kept, encrypted: {count}"),
    "jobs": translatable("Updates, replies and fits in the queue: {count}"),
}


def list_models(voice: Voice, tx: Transaction, name: str) -> Markup:
    """Every population, or the one named."""
    lang = voice.lang
    live = [history.find_live(tx, name)] if name else versions.all_live(tx)
    legend = lang.say(
        "The miss is the mean error of calibration on people held out of the fit, in percentile points. "
        "A higher log score is better."
    )
    by_name = sorted(live, key=lambda version: version.population)
    return paragraphs(*(_population(voice, tx, version, is_whole=bool(name)) for version in by_name), legend)


def _population(voice: Voice, tx: Transaction, live: Version, *, is_whole: bool) -> Markup:
    lang, code = voice.lang, live.population
    known = versions.history(tx, code)[::-1]
    shown = [each for place, each in enumerate(known) if is_whole or place < _VERSIONS_SHOWN or each == live]
    place = place_name(lang, code, source_of(live))
    heading = Markup("<b>{}</b>").format(code) + (f" · {place}" if place != code else "")
    parts = [heading, *(_version(lang, tx, version, is_live=version == live) for version in shown)]
    if len(shown) < len(known):
        parts.append(lang.say("Earlier versions: {command}", command=voice.command("models", code)))
    return lines(*parts)


def _version(lang: Language, tx: Transaction, version: Version, *, is_live: bool) -> Markup:
    fitted = FittedPopulation.from_bytes(versions.fitted_of(tx, version))
    day = lang.day(datetime.fromtimestamp(version.created_at, UTC).date())
    facts = {
        "number": version.number,
        "origin": lang.label("fitted {day}", day=day) if version.origin == "own" else lang.label("built in"),
        "credit": credit(lang, source_of(version), fitted.people),
    }
    if is_live:
        summary = lang.say("Version {number} (<b>live</b>, {origin}): {credit}.", **facts)
    else:
        summary = lang.say("Version {number} ({origin}): {credit}.", **facts)
    if not (checks := fitted.checks):
        return summary
    figures = lang.say(
        "Calibration miss {mean} (by chance {chance}), log score {score}.",
        mean=lang.number(checks.calibration_mean, 1),
        chance=lang.number(checks.calibration_by_chance, 1),
        score=lang.number(checks.log_score, 3),
    )
    return lines(summary, Markup("    ") + figures)


def rolled_back(voice: Voice, tx: Transaction, live: Version) -> Markup:
    lang, code = voice.lang, live.population
    parts = [_now_live(lang, live), _version(lang, tx, live, is_live=True)]
    shipped = history.newest_shipped(tx, code)
    if live.origin == "shipped" and shipped and shipped != live:
        command = voice.command("rollback", code, shipped.number)
        parts.append(lang.say("A newer built-in version is here too: {command}", command=command))
    return lines(*parts)


def deletion_question(lang: Language, own: list[Version]) -> Markup:
    return lang.say_count(
        "Delete {count} version of {code} that was fitted here, and its rows? This cannot be undone.",
        "Delete {count} versions of {code} that were fitted here, and their rows? This cannot be undone.",
        len(own),
        code=own[0].population,
    )


def deleted(lang: Language, code: str, live: Version | None) -> Markup:
    return lines(
        lang.say("Deleted every version of {code} that was fitted here, with its rows.", code=code),
        _now_live(lang, live) if live else Markup(),
        lang.say("Earlier backups still hold them."),
    )


def _now_live(lang: Language, live: Version) -> Markup:
    return lang.say("{code} is back on version {number}.", code=live.population, number=live.number)


def statistics(lang: Language, tx: Transaction) -> Markup:
    live = versions.all_live(tx)
    counts = stats.row_counts(tx, _COUNTED_TABLES)
    return lines(
        lang.say(
            "Survey populations: {count}, of which fitted here: {own}",
            count=lang.number(len(live)),
            own=lang.number(sum(version.origin == "own" for version in live)),
        ),
        *(lang.say(_COUNTED_TABLES[table], count=lang.number(count)) for table, count in counts.items()),
        lang.say("Plain questions leave no record, so they are not counted."),
    )
