"""`weighin models`."""

import click


@click.command()
def models() -> None:
    raise NotImplementedError


@click.command()
def rollback() -> None:
    raise NotImplementedError


@click.command()
def delete() -> None:
    raise NotImplementedError


@click.command()
def stats() -> None:
    raise NotImplementedError
