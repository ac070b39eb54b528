"""`weighin backup` and `weighin restore`."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

import click
import msgspec
import sqlalchemy as sa
from markupsafe import Markup

from bot import clock
from bot.cli.confirming import confirm, yes_option
from bot.cli.terminal import show, terminal_language
from bot.config import Config
from bot.delivery.lanes import INBOX
from bot.errors import UserError
from bot.incoming import Incoming
from bot.language import Language, translatable
from bot.populations.publishing import install_shipped
from bot.startup import existing_secret, open_database
from storage import backup as backups
from storage.cipher import WrongKeyError
from storage.database import Database, NewerSchemaError, is_outage

# Telegram itself drops an update that has waited this long.
_UPDATE_LIFETIME = timedelta(days=1)
_RESTORE_ATTEMPTS = 3

_file_argument = click.argument("file", type=click.Path(dir_okay=False, path_type=Path))


@click.command()
@_file_argument
@click.option("--force", is_flag=True, help="Replace FILE if it is an earlier backup.")
def backup(file: Path, force: bool) -> None:
    """Copy the whole database to FILE. The bot may keep running."""
    config, lang = Config.from_environment(), terminal_language()
    location = config.database_location
    if isinstance(location, Path) and not location.exists():
        raise UserError(
            translatable(
                "There is no database at {path}. Set WEIGHIN_DATA_DIR or DATABASE_URL as for the bot."
            ),
            path=location,
        )
    _check_destination(file, may_replace=force)
    with open_database(config, with_key=False) as database:
        backups.write(database, file)
        advice = _key_advice(lang, config, database)
    size = lang.number(file.stat().st_size / 1e6, 1)
    show(lang.say("Saved the backup to {file} ({size} MB).", file=file, size=size))
    show(advice)


@click.command()
@_file_argument
@yes_option
def restore(file: Path, is_confirmed: bool) -> None:
    """Replace the database's contents with the backup in FILE. The bot may keep running."""
    config, lang = Config.from_environment(), terminal_language()
    secret = existing_secret(config)
    with _opened(file) as source:
        _check_key(source, secret, config)
        with open_database(config, with_key=False) as target:
            is_new_key = source.has_key and target.has_key and not _unlocks(target, secret)
            if not is_confirmed and (question := _question(lang, target, is_new_key=is_new_key)):
                confirm(question)
            _restore(source, target, is_new_key=is_new_key)
            target.scrub()
    show(lang.say("Restored the database from {file}.", file=file))


def _check_destination(file: Path, *, may_replace: bool) -> None:
    if not file.parent.is_dir():
        raise UserError(translatable("The folder {path} does not exist."), path=file.parent)
    if file.exists() and not (file.is_file() and backups.is_backup(file)):
        raise UserError(translatable("{file} exists and is not a backup. Choose another name."), file=file)
    if file.exists() and not may_replace:
        raise UserError(
            translatable("{file} exists already. Choose another name, or add --force to replace it."),
            file=file,
        )


def _key_advice(lang: Language, config: Config, database: Database) -> Markup:
    if not database.has_key:
        return lang.say("Nothing is encrypted yet, so this backup needs no key.")
    if not _unlocks(database, existing_secret(config)):
        return lang.say(
            "This backup cannot be restored without the key that the bot runs with, and that key is not set "
            "here. Find the bot's WEIGHIN_SECRET_KEY or key file, and keep a copy apart from the backup."
        )
    return lang.say(
        "This backup needs the key in {place}, and cannot be restored without it. "
        "Keep a copy of the key, apart from the backup.",
        place="WEIGHIN_SECRET_KEY" if config.weighin_secret_key else config.key_file,
    )


@contextmanager
def _opened(file: Path) -> Iterator[Database]:
    try:
        with backups.opened(file) as source:
            yield source
    except backups.NotABackupError:
        problem = translatable("{file} is not a file that weighin backup wrote. Nothing was changed.")
    except backups.DamagedBackupError:
        problem = translatable("{file} is truncated or damaged. Nothing was changed.")
    except NewerSchemaError:
        problem = translatable("{file} was written by a newer Weighin. Upgrade first. Nothing was changed.")
    else:
        return
    raise UserError(problem, file=file)


def _check_key(source: Database, secret: str | None, config: Config) -> None:
    if not source.has_key or _unlocks(source, secret):
        return
    if config.weighin_secret_key:
        problem = translatable(
            "WEIGHIN_SECRET_KEY is not the key that this backup was encrypted with. Nothing was changed."
        )
    elif config.database_url:
        problem = translatable(
            "This backup needs its key. Set WEIGHIN_SECRET_KEY to it: a bot on SQLite that had none set "
            "keeps its key in the file {path}. Nothing was changed."
        )
    else:
        problem = translatable(
            "This backup needs the key that it was encrypted with. Set WEIGHIN_SECRET_KEY to that key, "
            "or put its key file at {path}. Nothing was changed."
        )
    raise UserError(problem, path=config.key_file)


def _unlocks(database: Database, secret: str | None) -> bool:
    """For a database that has a key already: any other would adopt this one."""
    if secret is None:
        return False
    try:
        database.unlock(secret)
    except WrongKeyError:
        return False
    return True


def _question(lang: Language, target: Database, *, is_new_key: bool) -> Markup | None:
    """None if the target has nothing to lose."""
    if is_new_key:
        return lang.say(
            "This database is encrypted with another key than the backup, so any bot that uses it must be "
            "stopped first. Replace all its data with the backup's?"
        )
    with target.transaction() as tx:
        if not backups.holds_saved_data(tx):
            return None
    return lang.say(
        "This database holds saved data. Whatever was saved since the backup will be lost, and whatever was "
        "deleted since will come back. Replace it with the backup's?"
    )


def _restore(source: Database, target: Database, *, is_new_key: bool) -> None:
    for attempts_left in reversed(range(_RESTORE_ATTEMPTS)):
        try:
            with source.transaction() as old, target.transaction() as tx:
                backups.restore(old, tx, _waiting_update, is_new_key=is_new_key)
                install_shipped(tx)  # the backup may be older than this release's models
            return
        except sa.exc.DBAPIError as error:
            # PostgreSQL may pick the restore to end a deadlock with a running bot.
            if not (attempts_left and is_outage(error)):
                raise


def _waiting_update(lane: str, payload: bytes) -> int | None:
    if not lane.startswith(INBOX):
        return None
    event = msgspec.msgpack.decode(payload, type=Incoming)
    return event.update_id if clock.now() - event.sent_at < _UPDATE_LIFETIME else None
