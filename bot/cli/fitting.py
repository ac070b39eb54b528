"""`weighin fit`."""

import click


@click.command()
def fit() -> None:
    raise NotImplementedError


@click.command()
def refit() -> None:
    raise NotImplementedError
