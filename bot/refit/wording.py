"""What an admin reads about a fit. The chat and the terminal differ only in how a command is typed."""

from dataclasses import dataclass

from markupsafe import Markup

from bot.language import Language, translatable
from bot.populations.sources import credit
from bot.refit.plan import Fit, Plan, Stage
from bot.replies.phrases import lines, paragraphs
from inference.body import AGE_RANGE, SEXES, Sex
from inference.checks import Checks, Failure
from inference.fitted import FittedPopulation
from storage.versions import Version

_STAGES: dict[Stage, str] = {
    "downloading": translatable("Downloading the survey for {code}…"),
    "reading": translatable("Reading the survey for {code}…"),
    "fitting": translatable("Fitting {code}…"),
    "checking": translatable("Finishing the checks on {code}…"),
}
_FAILURES: dict[Failure, str] = {
    "not_converged": translatable(
        "The fit did not converge. Check that each column holds what its name says."
    ),
    "miscalibrated": translatable(
        "The model misplaces people who were held out of the fit by far more than chance would. "
        "Look for mixed units, codes for missing values, or unlike groups in one file."
    ),
    "implausible_spread": translatable(
        "People of one height and age differ too much in weight, as when kilograms and pounds are mixed."
    ),
}
_COVERED: dict[Sex, str] = {
    "male": translatable("Males: ages {ages}."),
    "female": translatable("Females: ages {ages}."),
}
_NOT_COVERED: dict[Sex, str] = {
    "male": translatable("Males: too few for a model, so they will be offered another population."),
    "female": translatable("Females: too few for a model, so they will be offered another population."),
}


@dataclass(frozen=True)
class Voice:
    lang: Language
    is_chat: bool

    def command(self, *words: object) -> Markup:
        prefix = "/" if self.is_chat else "weighin "
        return Markup("<code>{}{}</code>").format(prefix, " ".join(map(str, words)))

    def how_to_send(self, code: str) -> Markup:
        if self.is_chat:
            caption = self.command("refit", code)
            return self.lang.say("Send the survey file with the caption {command}.", command=caption)
        return self.lang.say("Give the survey file to {command}.", command=self.command("fit", code, "FILE"))


def stage_label(lang: Language, stage: Stage, code: str) -> str:
    return lang.label(_STAGES[stage], code=code)


def plot_title(lang: Language, code: str) -> str:
    return lang.label("Calibration of {code}", code=code)


def refused(lang: Language, reason_html: str) -> Markup:
    return lines(lang.say("Nothing was changed."), Markup(reason_html))


def report(voice: Voice, plan: Plan, fit: Fit, version: Version | None) -> Markup:
    """`version` is None if the checks stopped the fit."""
    lang, code = voice.lang, plan.order.population
    fitted = FittedPopulation.from_bytes(fit.fitted)
    evidence = [Markup(fit.reading_html), _checks(lang, fit.checks), _comparison(lang, plan, fit)]
    if version is None:
        verdict = lang.say("<b>The fit of {code} failed its checks, so nothing was changed.</b>", code=code)
        reasons = (lang.say(_FAILURES[failure]) for failure in fit.checks.failures)
        return paragraphs(lines(verdict, *reasons), *evidence)
    summary = lines(
        lang.say("<b>{code} is live, as version {number}.</b>", code=code, number=version.number),
        Markup.escape(credit(lang, plan.source, fitted.people)),
        *(_coverage(lang, fitted, sex) for sex in SEXES),
    )
    return paragraphs(summary, *evidence, _next_steps(voice, plan, version))


def _coverage(lang: Language, fitted: FittedPopulation, sex: Sex) -> Markup:
    if sex not in fitted.sexes:
        return lang.say(_NOT_COVERED[sex])
    youngest, oldest = fitted.ages(sex)
    ages = f"{youngest}+" if oldest == AGE_RANGE[1] else f"{youngest}–{oldest}"
    return lang.say(_COVERED[sex], ages=ages)


def _checks(lang: Language, checks: Checks) -> Markup:
    return lines(
        lang.say("<b>Checks</b>"),
        lang.say("The fit converged.") if checks.converged else lang.say("The fit did not converge."),
        lang.say(
            "Held-out calibration: the mean miss is {mean} percentile points, and the worst is {worst}. "
            "Chance alone would give a mean of {chance}.",
            mean=lang.number(checks.calibration_mean, 1),
            worst=lang.number(checks.calibration_worst, 1),
            chance=lang.number(checks.calibration_by_chance, 1),
        ),
        lang.say("Held-out log score: {score} (higher is better).", score=lang.number(checks.log_score, 3)),
    )


def _comparison(lang: Language, plan: Plan, fit: Fit) -> Markup:
    if plan.live is None:
        return Markup()
    heading = lang.say("<b>Compared with version {number}</b>", number=plan.live.number)
    if fit.comparison is None:
        return lines(heading, lang.say("The two have no sex in common."))
    return lines(
        heading,
        lang.say(
            "These people's percentiles differ by {points} points on average. Their log score is {new} "
            "under the new fit, which has seen them, and {old} under the old one.",
            points=lang.number(fit.comparison.mean_difference, 1),
            new=lang.number(fit.comparison.new_log_score, 3),
            old=lang.number(fit.comparison.old_log_score, 3),
        ),
    )


def _next_steps(voice: Voice, plan: Plan, version: Version) -> Markup:
    lang, code = voice.lang, version.population
    use = voice.command("population", code) if voice.is_chat else voice.command("ask TEXT --population", code)
    steps = [lang.say("To use it: {command}", command=use)]
    if plan.source.method == "unstated" or not plan.source.years:
        example = voice.command("refit", code, "year=2024 method=measured")
        steps.append(
            lang.say(
                "Replies can name the survey's year, and say whether it was measured or self-reported. "
                "For example: {command}",
                command=example,
            )
        )
    if version.replaces_number:
        steps.append(lang.say("To go back: {command}", command=voice.command("rollback", code)))
    return lines(*steps)
