"""Fitted models and their draws. A version never changes, and one per population is live."""

import hashlib
import time
from typing import Literal, NamedTuple

import sqlalchemy as sa

from storage.base import Sealed, Serial, Timestamp, metadata
from storage.transaction import Transaction

Origin = Literal["shipped", "estimate", "own"]

versions = sa.Table(
    "versions",
    metadata,
    sa.Column("id", Serial, primary_key=True),
    sa.Column("population", sa.String, nullable=False),
    sa.Column("number", sa.Integer, nullable=False),
    sa.Column("replaces_number", sa.Integer),
    sa.Column("origin", sa.String, nullable=False),
    sa.Column("fingerprint", sa.String, nullable=False),
    sa.Column("created_at", Timestamp, nullable=False),
    sa.Column("source", sa.String, nullable=False),  # JSON: which survey, and how it measured
    sa.Column("fitted", sa.LargeBinary, nullable=False),
    sa.UniqueConstraint("population", "number"),
)


def _version_id(*, primary_key: bool) -> sa.Column[int]:
    reference = sa.ForeignKey(versions.c.id, ondelete="CASCADE")
    return sa.Column("version_id", sa.BigInteger, reference, primary_key=primary_key, nullable=False)


live_versions = sa.Table(
    "live_versions",
    metadata,
    sa.Column("population", sa.String, primary_key=True),
    _version_id(primary_key=False),
)
draws = sa.Table(
    "draws",
    metadata,
    _version_id(primary_key=True),
    sa.Column("model", sa.String, primary_key=True),
    sa.Column("data", sa.LargeBinary, nullable=False),
)
kept_surveys = sa.Table(
    "kept_surveys", metadata, _version_id(primary_key=True), sa.Column("rows", Sealed, nullable=False)
)


class Version(NamedTuple):
    id: int
    population: str
    number: int
    replaces_number: int | None
    origin: Origin
    fingerprint: str
    created_at: float
    source: str


_ALL = sa.select(*(versions.c[name] for name in Version._fields))
_HISTORY = _ALL.where(versions.c.population == sa.bindparam("population")).order_by(versions.c.number)
_ALL_LIVE = _ALL.join(live_versions)
_LIVE = _ALL_LIVE.where(live_versions.c.population == sa.bindparam("population"))


def fingerprint_of(fitted: bytes, source: str) -> str:
    return hashlib.sha256(fitted + source.encode()).hexdigest()


def live(tx: Transaction, population: str) -> Version | None:
    row = tx.execute(_LIVE, {"population": population}).first()
    return Version(*row) if row else None


def all_live(tx: Transaction) -> list[Version]:
    """All but the estimates, oldest population first."""
    surveyed = _ALL_LIVE.where(versions.c.origin != "estimate").order_by(versions.c.id)
    return [Version(*row) for row in tx.execute(surveyed)]


def history(tx: Transaction, population: str) -> list[Version]:
    return [Version(*row) for row in tx.execute(_HISTORY, {"population": population})]


def add(tx: Transaction, population: str, origin: Origin, fitted: bytes, source: str) -> Version:
    """Store the next version, without making it live."""
    tx.lock("versions")
    current = live(tx, population)
    values = {
        "population": population,
        "number": max((version.number for version in history(tx, population)), default=0) + 1,
        "replaces_number": current.number if current else None,
        "origin": origin,
        "fingerprint": fingerprint_of(fitted, source),
        "created_at": time.time(),
        "source": source,
        "fitted": fitted,
    }
    return Version(*tx.execute(versions.insert().values(values).returning(*_ALL.selected_columns)).one())


def make_live(tx: Transaction, version: Version) -> None:
    tx.upsert(live_versions, population=version.population, version_id=version.id)


def remove(tx: Transaction, version: Version) -> None:
    """Delete a version with its draws and its kept rows."""
    tx.execute(versions.delete().where(versions.c.id == version.id))


def fitted_of(tx: Transaction, version: Version) -> bytes:
    return bytes(tx.execute(sa.select(versions.c.fitted).where(versions.c.id == version.id)).scalar_one())


def draws_of(tx: Transaction, version: Version, model: str) -> bytes | None:
    stored = sa.select(draws.c.data).where(draws.c.version_id == version.id, draws.c.model == model)
    return tx.execute(stored).scalar()


def store_draws(tx: Transaction, version: Version, model: str, data: bytes) -> None:
    tx.execute(
        tx.insert(draws).values(version_id=version.id, model=model, data=data).on_conflict_do_nothing()
    )


def keep_survey(tx: Transaction, version: Version, rows: bytes) -> None:
    tx.execute(kept_surveys.insert().values(version_id=version.id, rows=tx.seal(rows)))


def kept_survey(tx: Transaction, version: Version) -> bytes | None:
    sealed = tx.execute(
        sa.select(kept_surveys.c.rows).where(kept_surveys.c.version_id == version.id)
    ).scalar()
    return tx.unseal(sealed, bytes) if sealed else None
