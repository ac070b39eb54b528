"""Rebuilds the estimated models. DATA_FOLDER holds `surveys/` and `world/`; docs/estimates.md lists them."""

from pathlib import Path

import click
from threadpoolctl import threadpool_limits

from inference.world.estimates import PATH
from inference.world.examples import examples_from, fit_surveys
from inference.world.method import estimate_world
from inference.world.statistics import read_nations


@click.command(help=__doc__)
@click.argument("data_folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), default=PATH, help="Write here.")
def main(data_folder: Path, output: Path) -> None:
    try:
        nations = read_nations(data_folder / "world")
        surveys = fit_surveys(data_folder / "surveys")
    except (OSError, ValueError) as error:
        raise click.ClickException(str(error)) from error
    with threadpool_limits(1):
        world = estimate_world(nations, examples_from(surveys, nations))
    size = output.write_bytes(world.to_bytes())
    click.echo(f"Wrote {len(world.countries)} countries to {output} ({size // 1000} kB).")
    click.echo("Fitted to statistics from the NCD Risk Factor Collaboration (NCD-RisC), https://ncdrisc.org.")


if __name__ == "__main__":
    main()
