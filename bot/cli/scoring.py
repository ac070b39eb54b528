"""`weighin score`."""

import click


@click.command()
def score() -> None:
    raise NotImplementedError
