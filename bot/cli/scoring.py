"""`weighin score`."""

import sys
from collections import Counter
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray

from bot.cli.terminal import show, terminal_language
from bot.config import Config
from bot.language import translatable
from bot.outgoing import plain
from bot.populations.library import Library, ModelCache
from bot.refit.file_errors import describe_file_error
from bot.refit.file_report import describe_report
from bot.refit.order import parse_options
from bot.startup import open_database
from inference.body import Floats, Sex
from inference.posterior import USUAL_HEIGHT_PERCENTILES, Posterior
from inference.scores import Scores
from inference.survey import SurveyError
from inference.survey_files.reader import Rows, read_rows

_ROW_FORMAT = "%.4f,%.4f,%.4f,%.6f\n"
# No model is certain, so rounding must not print 0 or 100.
_PERCENTILE_RANGE = (0.0001, 99.9999)
_ROWS_AT_ONCE = 50_000

_INVALID = translatable("Warning: rows left blank because they are not valid: {count}.")
_NO_MODEL = translatable("Warning: rows left blank because {code} has no model for their sex: {count}.")
_AGE = translatable("Warning: rows extrapolated to an age that {code} does not cover: {count}.")
_HEIGHT = translatable("Warning: rows extrapolated to a height that is very rare in {code}: {count}.")


@click.command()
@click.argument("population")
@click.argument("file", type=click.Path(path_type=Path))
@click.argument("settings", nargs=-1, metavar="[KEY=VALUE]...")
def score(population: str, file: Path, settings: tuple[str, ...]) -> None:
    """Write each row's percentile in POPULATION to stdout, as CSV.

    The columns are percentile, low and high (its 95% interval), and log_density (natural log, per kg).
    FILE and the settings are read as by `weighin fit`.
    """
    lang, options = terminal_language(), parse_options(" ".join(settings))
    with open_database(Config.from_environment(), with_key=False) as database, database.transaction() as tx:
        found = Library(tx, ModelCache()).resolve(population)
        posteriors = {sex: found.posterior(sex) for sex in found.fitted.sexes}
    try:
        rows = read_rows(file, options)
    except SurveyError as error:
        sys.exit(plain(describe_file_error(error, lang)))
    scores, warnings = _score(rows, posteriors)
    _write(scores)
    # A guessed unit or a dropped row is worth a look; a plain file leaves stderr empty.
    if rows.report.dropped or any(use.unit_from_values and use.role != "age" for use in rows.report.columns):
        show(describe_report(rows.report, lang), err=True)
    for warning, count in (+warnings).items():
        show(lang.say(warning, code=found.code, count=lang.number(count)), err=True)


def _score(rows: Rows, posteriors: dict[Sex, Posterior]) -> tuple[Floats, Counter[str]]:
    """[row, column], with NaN for a blank; and how many rows each warning applies to."""
    scores = np.full((len(rows), len(Scores._fields)), np.nan)
    warnings = Counter({_INVALID: int((~rows.valid).sum()), _NO_MODEL: int(rows.valid.sum())})
    for sex, posterior in posteriors.items():
        chosen = rows.valid & (rows.is_male == (sex == "male"))
        age, height_cm = rows.age[chosen].astype(np.intp), rows.height_cm[chosen]
        scores[chosen] = np.transpose(posterior.score(age, height_cm, rows.weight_kg[chosen]))
        youngest, oldest = posterior.ages
        is_covered = (age >= youngest) & (age <= oldest)
        warnings[_NO_MODEL] -= len(age)
        warnings[_AGE] += int((~is_covered).sum())
        warnings[_HEIGHT] += _count_unusual_heights(posterior, age[is_covered], height_cm[is_covered])
    scores[:, :3] = scores[:, :3].clip(*_PERCENTILE_RANGE)
    return scores, warnings


def _count_unusual_heights(posterior: Posterior, age: NDArray[np.intp], height_cm: Floats) -> int:
    by_age = [posterior.heights_at(year, USUAL_HEIGHT_PERCENTILES) for year in range(age.max(initial=0) + 1)]
    shortest, tallest = np.array(by_age)[age].T
    return int(((height_cm < shortest) | (height_cm > tallest)).sum())


def _write(scores: Floats) -> None:
    sys.stdout.write(",".join(Scores._fields) + "\n")
    for start in range(0, len(scores), _ROWS_AT_ONCE):
        batch = scores[start : start + _ROWS_AT_ONCE]
        # One format call for many rows is several times faster than pandas or the csv module.
        sys.stdout.write((_ROW_FORMAT * len(batch) % tuple(batch.ravel().tolist())).replace("nan", ""))
    sys.stdout.flush()
