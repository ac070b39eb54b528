"""Opening the database with its models and, where personal data is touched, its key."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from bot.config import MIN_KEY_LENGTH, Config
from bot.errors import UserError
from bot.language import translatable
from bot.populations.publishing import install_shipped
from storage.cipher import WrongKeyError
from storage.database import BadAddressError, Database, NewerSchemaError


@contextmanager
def open_database(config: Config, *, with_key: bool) -> Iterator[Database]:
    try:
        database = Database(config.database_location)
    except NewerSchemaError:
        raise UserError(
            translatable("This database was written by a newer Weighin. Upgrade first.")
        ) from None
    except BadAddressError:
        raise UserError(
            translatable("{name} must be a PostgreSQL address: postgres://user:password@host/name."),
            name="DATABASE_URL",
        ) from None
    with closing(database):
        if with_key:
            _unlock(database, config)
        with database.transaction() as tx:
            install_shipped(tx)
        yield database


def existing_secret(config: Config) -> str | None:
    if config.weighin_secret_key or config.database_url or not config.key_file.exists():
        return config.weighin_secret_key
    return _read_secret(config.key_file)


def _unlock(database: Database, config: Config) -> None:
    # In this order, because another process may be making the key file and then using it just now.
    has_key, secret = database.has_key, existing_secret(config)
    if not secret and database.is_shared:
        raise UserError(
            translatable(
                "With PostgreSQL, set WEIGHIN_SECRET_KEY to the same secret text, "
                "32 characters or more, for every process."
            )
        )
    if not secret and has_key:
        raise UserError(
            translatable(
                "The key to this database is missing. Set WEIGHIN_SECRET_KEY, or put the key file back "
                "at {path}. Nothing was changed."
            ),
            path=config.key_file,
        )
    try:
        database.unlock(secret or _generate_secret(config.key_file))
    except WrongKeyError:
        raise UserError(
            translatable(
                "This is not the key that the database was encrypted with. Set WEIGHIN_SECRET_KEY to that "
                "key, or put its key file back at {path}. Nothing was changed."
            ),
            path=config.key_file,
        ) from None


def _generate_secret(key_file: Path) -> str:
    key_file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with tempfile.NamedTemporaryFile("w", dir=key_file.parent) as draft:
        draft.write(secrets.token_urlsafe(MIN_KEY_LENGTH))
        draft.flush()
        os.fsync(draft.fileno())
        # A link appears whole and never replaces: if two processes race, both use the winner's key.
        with suppress(FileExistsError):
            key_file.hardlink_to(Path(draft.name))
    return _read_secret(key_file)


def _read_secret(key_file: Path) -> str:
    secret = key_file.read_text(errors="replace").strip()
    if len(secret) < MIN_KEY_LENGTH:
        raise UserError(
            translatable(
                "The key file at {path} is damaged. Put a copy back, or set WEIGHIN_SECRET_KEY. "
                "Nothing was changed."
            ),
            path=key_file,
        )
    return secret
