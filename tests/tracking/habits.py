"""What the tests of tracking and of games do again and again."""

import csv
import io
import json

import psycopg

AWKWARD_NAME = "A<b & $x^{"


def tell(user, text, expected, chat=None, **options):
    """Send a message, and return the first later one that holds `expected`. Reminders may come between."""
    chat = chat or user.chat
    since = len(chat.messages)
    user.send(text, chat, **options)
    return chat.wait_for(expected, since=since)


def tap(user, message, label, expected):
    since = len(message.chat.messages)
    user.press(message, label)
    return message.chat.wait_for(expected, since=since)


def correct(user, message, text, expected):
    since = len(user.chat.messages)
    user.edit(message, text)
    return user.chat.wait_for(expected, since=since)


def export(user):
    """The weigh-ins as rows, and all the rest."""
    rest = tell(user, "/export", "All else")
    sheet = next(m for m in reversed(user.chat.messages) if m.document and m.document.name.endswith(".csv"))
    return list(csv.DictReader(io.StringIO(sheet.document.data.decode()))), json.loads(rest.document.data)


def weights(user):
    return [row["weight"] for row in export(user)[0]]


def stored_bytes(bot, database_url):
    """SQLite's files, or every value in every table of PostgreSQL."""
    if not database_url:
        return b"".join(path.read_bytes() for path in bot.data_dir.iterdir() if path.is_file())
    with psycopg.connect(database_url) as connection:
        tables = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").fetchall()
        rows = [row for (table,) in tables for row in connection.execute(f'SELECT * FROM "{table}"')]
    return b" ".join(
        value if isinstance(value, bytes) else str(value).encode() for row in rows for value in row
    )
