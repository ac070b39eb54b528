"""From survey files to a checked fit. It imports pandas, so the bot's own process leaves it to a child."""

from collections.abc import Callable, Sequence
from pathlib import Path

from markupsafe import Markup

from bot.errors import UserError
from bot.language import Language
from bot.populations.sources import DEFAULT_POPULATION
from bot.refit import nhanes
from bot.refit.file_errors import describe_file_error
from bot.refit.file_report import describe_report
from bot.refit.plan import Fit, Plan, Refusal, Stage
from inference import shipped
from inference.comparison import compare
from inference.fitted import FittedPopulation
from inference.fitting import NoVariationError, SurveyWeightsError, TooFewPeopleError, fit_population
from inference.survey import Survey, SurveyError
from inference.survey_files.errors import MissingColumnsError
from inference.survey_files.packing import survey_from_bytes, survey_to_bytes
from inference.survey_files.reader import read_survey
from inference.survey_files.upload import Upload

# Told each stage, and the share of it that is done.
OnProgress = Callable[[Stage, float], None]


def run(
    plan: Plan, files: Sequence[Path | Upload], lang: Language, nhanes_url: str, on_progress: OnProgress
) -> Fit | Refusal:
    reading = Markup()
    try:
        if plan.rows_from == "publisher":
            files = nhanes.download(nhanes_url, lambda share: on_progress("downloading", share))
        on_progress("reading", 0)
        if plan.kept_rows:
            survey = survey_from_bytes(plan.kept_rows)
        else:
            read = read_survey(files, plan.order.read_options())
            survey, reading = read.survey, describe_report(read.report, lang)
        return _fit(plan, survey, reading, on_progress)
    except UserError as error:
        return Refusal(str(error.worded(lang)))
    except SurveyError as error:
        lacks_partner = isinstance(error, MissingColumnsError) and error.has_id
        return Refusal(f"{_describe_error(error, lang)}\n\n{reading}".strip(), lacks_partner)


def _fit(plan: Plan, survey: Survey, reading: Markup, on_progress: OnProgress) -> Fit:
    fitted = fit_population(
        survey,
        parent=FittedPopulation.from_bytes(shipped.read(DEFAULT_POPULATION)),
        private=True,
        on_progress=lambda share: on_progress("fitting", share),
    )
    assert fitted.checks, "every fit of a survey is checked"
    on_progress("checking", 0)
    live = FittedPopulation.from_bytes(plan.live_fitted) if plan.live_fitted else None
    return Fit(
        fitted=fitted.to_bytes(),
        checks=fitted.checks,
        comparison=compare(fitted, live, survey) if live else None,
        reading_html=str(reading),
        rows_to_keep=None if plan.kept_rows or fitted.checks.failures else survey_to_bytes(survey),
    )


def _describe_error(error: SurveyError, lang: Language) -> Markup:
    match error:
        case TooFewPeopleError():
            return lang.say(
                "Too few people: a fit needs at least {minimum} of one sex, and this survey has {people}.",
                minimum=error.minimum,
                people=error.people,
            )
        case SurveyWeightsError():
            return lang.say(
                "The survey weights rest on a handful of people. Check that column, "
                "or add <code>survey_weight=none</code> to count everyone equally."
            )
        case NoVariationError():
            return lang.say(
                "Nearly everyone of one sex has the same height or the same weight. Check those columns."
            )
    return describe_file_error(error, lang)
