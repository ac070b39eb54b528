"""Putting fitted models into the database and making them live."""

from collections.abc import Callable

import msgspec

from bot.populations.sources import ESTIMATE_SUFFIX, ESTIMATED, SHIPPED, Source
from inference import shipped
from inference.fitted import FittedPopulation
from inference.world import estimates
from storage import versions
from storage.transaction import Transaction
from storage.versions import Origin, Version


def publish(tx: Transaction, code: str, origin: Origin, fitted: bytes, source: Source) -> Version:
    """Store a fit and its main draws. A packaged fit never takes the place of an admin's own."""
    version = versions.add(tx, code, origin, fitted, _encoded(source))
    current = versions.live(tx, code)
    if origin == "own" or current is None or current.origin != "own":
        versions.make_live(tx, version)
    population = decoder_for(origin)(fitted)
    for sex in population.sexes:
        versions.store_draws(tx, version, sex, population.posterior(sex).to_bytes())
    return version


def decoder_for(origin: Origin) -> Callable[[bytes], FittedPopulation | estimates.Estimate]:
    return estimates.Estimate.from_bytes if origin == "estimate" else FittedPopulation.from_bytes


def install_shipped(tx: Transaction) -> None:
    for code, source in SHIPPED.items():
        _install(tx, code, "shipped", shipped.read(code), source)


def estimate_for(tx: Transaction, country: str) -> Version | None:
    """A country's packaged estimate. Its draws go into the database when it is first needed."""
    if country not in estimates.countries():
        return None
    return _install(tx, country + ESTIMATE_SUFFIX, "estimate", estimates.read(country), ESTIMATED)


def _install(tx: Transaction, code: str, origin: Origin, fitted: bytes, source: Source) -> Version:
    """Publish a packaged fit, unless the database has it already."""
    fingerprint = versions.fingerprint_of(fitted, _encoded(source))

    def installed() -> Version | None:
        return next((known for known in versions.history(tx, code) if known.fingerprint == fingerprint), None)

    if version := installed():
        return version
    tx.lock("versions")  # then look again: another process may be starting at this moment
    return installed() or publish(tx, code, origin, fitted, source)


def source_of(version: Version) -> Source:
    return msgspec.json.decode(version.source, type=Source)


def _encoded(source: Source) -> str:
    return msgspec.json.encode(source).decode()
