"""`weighin fit` and `weighin refit`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from bot.cli.terminal import save_picture, show, terminal_language
from bot.config import Config
from bot.errors import UserError
from bot.language import Language, translatable
from bot.outgoing import plain
from bot.refit import pipeline, wording
from bot.refit.order import Order, is_setting
from bot.refit.plan import Refusal, Stage, go_live, make_plan
from bot.startup import open_database
from inference.checks import Checks

_plot_option = click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save the calibration plot as .jpg or .png.",
)


@click.command()
@click.argument("population")
@click.argument("words", nargs=-1, required=True, metavar="FILE... [KEY=VALUE]...")
@_plot_option
def fit(population: str, words: tuple[str, ...], plot: Path | None) -> None:
    """Fit a survey, check it, and make it POPULATION's live version.

    Each FILE is CSV, TSV, XLSX, SAS XPT or a ZIP of these. year=2024 and method=measured (or
    self-reported) are told in replies. Other settings say how to read the files, such as male=1,
    height=COLUMN or weight_unit=lb.
    """
    settings = [word for word in words if is_setting(word) and not Path(word).exists()]
    files = [Path(word) for word in words if word not in settings]
    if not files:
        raise UserError(
            translatable("Name a survey file after the population: weighin fit my-club survey.csv")
        )
    _fit(Order.parse(population, " ".join(settings)), files, plot)


@click.command()
@click.argument("words", nargs=-1, metavar="[POPULATION] [year=YEAR] [method=METHOD]")
@_plot_option
def refit(words: tuple[str, ...], plot: Path | None) -> None:
    """Fit again from the rows kept for POPULATION.

    The default is us, whose survey is downloaded from the CDC if no rows are kept.
    """
    _fit(Order.from_words(words), [], plot)


def _fit(order: Order, files: Sequence[Path], plot: Path | None) -> None:
    config, lang = Config.from_environment(), terminal_language()
    voice, code = wording.Voice(lang, is_chat=False), order.population
    with open_database(config, with_key=True) as database:
        with database.transaction() as tx:
            plan = make_plan(tx, order, has_files=bool(files), how_to_send=voice.how_to_send(code))
        with _progress_display(lang, code) as on_progress:
            result = pipeline.run(plan, files, lang, config.weighin_nhanes_url, on_progress)
        if isinstance(result, Refusal):
            sys.exit(plain(wording.refused(lang, result.html)))
        if plot:
            _save_plot(plot, lang, result.checks, code)  # first, so that a bad path changes nothing
        with database.transaction() as tx:
            version = go_live(tx, plan, result)
    report = wording.report(voice, plan, result, version)
    if version is None:
        sys.exit(plain(report))
    show(report)


@contextmanager
def _progress_display(lang: Language, code: str) -> Iterator[pipeline.OnProgress]:
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TimeElapsedColumn

    columns = (SpinnerColumn(), "{task.description}", BarColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as display:
        task = display.add_task("")

        def update(stage: Stage, share: float) -> None:
            # rich stops its spinner and clock for good at 100.
            display.update(task, description=wording.stage_label(lang, stage, code), completed=99 * share)

        yield update


def _save_plot(path: Path, lang: Language, checks: Checks, code: str) -> None:
    from bot.pictures.calibration import calibration_picture  # matplotlib is slow to import

    save_picture(calibration_picture(lang, checks, title=wording.plot_title(lang, code)), path)
