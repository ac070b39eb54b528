"""Showing an admin's own words and cells back to them, however long or odd they are."""

from collections.abc import Sequence

from markupsafe import Markup

MOST_ITEMS = 12
_LONGEST_TEXT = 40


def shortened(text: str) -> str:
    """On one line, and free of control characters."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:_LONGEST_TEXT])
    return shown + "…" * (len(text) > _LONGEST_TEXT)


def quoted(text: str) -> Markup:
    return Markup("<code>{}</code>").format(shortened(text) or " ")


def listed(texts: Sequence[str]) -> Markup:
    shown = [*map(quoted, texts[:MOST_ITEMS]), *["…"] * (len(texts) > MOST_ITEMS)]
    return Markup(", ").join(shown or ["—"])
