"""`weighin models`, `rollback`, `delete` and `stats`. None of them needs the key."""

import click

from bot.cli.confirming import confirm, yes_option
from bot.cli.terminal import show, terminal_language
from bot.config import Config
from bot.refit import history, overview
from bot.refit.wording import Voice
from bot.startup import open_database


@click.command()
@click.argument("population", default="")
def models(population: str) -> None:
    """List the populations, their versions and their checks."""
    with open_database(Config.from_environment(), with_key=False) as database, database.transaction() as tx:
        show(overview.list_models(Voice(terminal_language(), is_chat=False), tx, population))


@click.command()
@click.argument("population")
@click.argument("version", type=int, required=False)
def rollback(population: str, version: int | None) -> None:
    """Go back to the version that the live one replaced, or to VERSION."""
    with open_database(Config.from_environment(), with_key=False) as database, database.transaction() as tx:
        live = history.roll_back(tx, population, version)
        outcome = overview.rolled_back(Voice(terminal_language(), is_chat=False), tx, live)
    show(outcome)


@click.command()
@click.argument("population")
@yes_option
def delete(population: str, is_confirmed: bool) -> None:
    """Delete the versions of POPULATION that were fitted here, with their rows."""
    lang = terminal_language()
    with open_database(Config.from_environment(), with_key=False) as database:
        with database.transaction() as tx:
            own = history.own_versions(tx, population)
        if not is_confirmed:
            confirm(overview.deletion_question(lang, own))
        with database.transaction() as tx:
            live = history.delete(tx, population)
        database.scrub()
    show(overview.deleted(lang, own[0].population, live))


@click.command()
def stats() -> None:
    """Show counts that identify nobody."""
    with open_database(Config.from_environment(), with_key=False) as database, database.transaction() as tx:
        show(overview.statistics(terminal_language(), tx))
