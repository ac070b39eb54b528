"""`weighin ask` and `weighin explain`: the bot's replies in the terminal."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
import msgspec

from bot import clock
from bot.cli.terminal import save_picture
from bot.config import Config
from bot.errors import UserError
from bot.language import DEFAULT_LANGUAGE, language_for, translatable
from bot.outgoing import plain
from bot.populations.library import Library, ModelCache
from bot.reading import read
from bot.replies import phrases
from bot.replies.asker import Asker
from bot.replies.respond import Response, Teller, respond, tell_answer
from bot.startup import open_database
from inference.standing import Standing
from storage.database import Database
from storage.users import Preferences

_QUARTILES = (25, 50, 75)


class _Line(msgspec.Struct):
    text: str
    lang: str | None = None


class _Session:
    def __init__(self, database: Database, population: str | None) -> None:
        self._database = database
        self._models = ModelCache()
        with database.transaction() as tx:
            code = Library(tx, self._models).resolve(population).code if population else None
        self._preferences = Preferences(population=code)

    @contextmanager
    def respond(self, text: str, language_tag: str, tell: Teller = tell_answer) -> Iterator[Response]:
        with self._database.transaction() as tx:
            asker = Asker(
                language_for(language_tag), Library(tx, self._models), language_tag, self._preferences
            )
            yield respond(asker, read(text, asker.lang.code, today=clock.now().date()), tell)


def _question_options(command: Callable[..., None]) -> Callable[..., None]:
    options = (
        click.argument("text", nargs=-1),
        click.option(
            "--population", metavar="P", help="A population's code, or a country. Default: by language."
        ),
        click.option("--lang", default=DEFAULT_LANGUAGE, metavar="L", help="en, vi, ru, es, pt or id."),
        click.option(
            "--below",
            type=click.FloatRange(0, 100),
            multiple=True,
            metavar="N",
            help="Also give the probability of being at most at this percentile. Repeatable.",
        ),
        click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON."),
    )
    for option in reversed(options):
        command = option(command)
    return command


@click.command()
@_question_options
@click.option(
    "--plot", type=click.Path(dir_okay=False, path_type=Path), help="Save the plot as .jpg or .png."
)
@click.option("--jsonl", is_flag=True, help='Answer each {"text", "lang"} line of stdin with a line of JSON.')
def ask(
    text: Sequence[str],
    population: str | None,
    lang: str,
    below: Sequence[float],
    as_json: bool,
    plot: Path | None,
    jsonl: bool,
) -> None:
    """Tell where a weight stands: weighin ask "168 58 m 25"."""
    if jsonl and (text or plot):
        raise UserError(
            translatable("--jsonl reads its messages from stdin, and takes neither TEXT nor --plot.")
        )
    with open_database(Config.from_environment(), with_key=False) as database:
        session = _Session(database, population)
        if jsonl:
            for line in filter(bytes.strip, sys.stdin.buffer):
                click.echo(json.dumps(_answer_line(session, line, lang, below)))
            return
        with session.respond(" ".join(text), lang) as response:
            if as_json:
                click.echo(json.dumps(_as_json(response, below)))
            if response.answer is None:
                sys.exit(_text_of(response))
            if plot and (draw := response.replies[0].draw):
                save_picture(draw(), plot)
            if not as_json:
                _print(response, response.answer.standing, below, lang)


@click.command()
@_question_options
@click.option(
    "--plots", type=click.Path(file_okay=False, path_type=Path), help="Save the pictures in this folder."
)
def explain(
    text: Sequence[str],
    population: str | None,
    lang: str,
    below: Sequence[float],
    as_json: bool,
    plots: Path | None,
) -> None:
    """Work an answer out with the classic model, step by step."""
    # It brings matplotlib, which `ask` can do without.
    from bot.replies.lesson import classic_answer, tell_lesson

    with (
        open_database(Config.from_environment(), with_key=False) as database,
        _Session(database, population).respond(" ".join(text), lang, tell_lesson) as response,
    ):
        if response.answer is None:
            sys.exit(_text_of(response))
        for step, reply in enumerate(response.replies, 1):
            if plots and reply.draw:
                plots.mkdir(parents=True, exist_ok=True)
                save_picture(reply.draw(), plots / f"explain-{step}.jpg")
        classic = classic_answer(response.answer)
        if not as_json:
            _print(response, (classic or response.answer).standing, below, lang)
        elif classic:
            line = {name: getattr(classic.group, name) for name in ("n", "intercept", "slope", "sigma")}
            click.echo(json.dumps(line | _figures(classic.standing, below)))
        else:
            raise UserError(
                translatable(
                    "This population is estimated from national statistics, so it has no classic analysis."
                )
            )


def _answer_line(session: _Session, line: bytes, lang: str, below: Sequence[float]) -> dict[str, Any]:
    try:
        message = msgspec.convert(json.loads(line), _Line)
    except (ValueError, RecursionError, msgspec.ValidationError):
        problem = language_for(lang).label("Each line must be a JSON object with a “text” string.")
        return {"status": "refuse", "message": problem}
    with session.respond(message.text, message.lang or lang) as response:
        return _as_json(response, below)


def _as_json(response: Response, below: Sequence[float]) -> dict[str, Any]:
    result: dict[str, Any] = {"status": response.status, "message": _text_of(response)}
    if answer := response.answer:
        person = answer.person
        result |= {"height_cm": round(person.height_cm, 4), "weight_kg": round(person.weight_kg, 4)}
        result |= {"sex": person.sex, "age": person.age, "population": answer.population.code}
        result |= _figures(answer.standing, below)
    return result


def _figures(standing: Standing, below: Sequence[float]) -> dict[str, Any]:
    p_below = {f"{mark:g}": standing.p_below(mark) for mark in (*_QUARTILES, *below)}
    return {"percentile": standing.percentile, "low": standing.low, "high": standing.high, "p_below": p_below}


def _text_of(response: Response) -> str:
    return plain(phrases.paragraphs(*(reply.text for reply in response.replies)))


def _print(response: Response, standing: Standing, below: Sequence[float], language_tag: str) -> None:
    lang = language_for(language_tag)
    click.echo(_text_of(response))
    for mark in below:
        chance = lang.percent(100 * standing.p_below(mark), 1)
        click.echo(
            lang.label(
                "Chance of a percentile of at most {mark}: {chance}", mark=lang.number(mark, 2), chance=chance
            )
        )
