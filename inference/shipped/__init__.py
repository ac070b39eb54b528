"""The fitted populations that come with the package. `build` makes them."""

from pathlib import Path

CODES = ("us", "vn", "us-nlsy97", "mx", "br", "es", "us-army")


def path_of(code: str) -> Path:
    if code not in CODES:
        raise KeyError(code)
    return Path(__file__).with_name(f"{code}.msgpack")


def read(code: str) -> bytes:
    """For `FittedPopulation.from_bytes`."""
    return path_of(code).read_bytes()
