"""One person, placed in many populations."""

import unicodedata
from collections.abc import Sequence

from bot.language import Language
from bot.pictures.canvas import LONG_SIDE, Canvas
from bot.pictures.roll import Entry, Group, Roll
from bot.pictures.table import Table
from inference.standing import Standing

BIN_POINTS = 10


def compare_picture(lang: Language, rows: Sequence[tuple[str, Standing]], *, title: str) -> bytes:
    """The percentile and its interval in each population, in the order given."""
    table = Table(len(rows), heading_height=150)
    room = table.canvas.heading(title, lang.label("Percentile in each survey, with its 95% interval"))
    for row, (name, standing) in zip(table.rows(lang, room), rows, strict=False):
        row.write(name, lang.percent(standing.percentile))
        row.place(standing.percentile, (standing.low, standing.high))
    return table.canvas.jpeg()


def world_picture(
    lang: Language, countries: Sequence[tuple[str, float]], *, title: str, highlight: str | None
) -> bytes:
    """Every (name, percentile), by tens of percentile and then by alphabet.

    As in a stem-and-leaf plot, the depth of each group shows how many countries it holds.
    """
    bins: dict[int, list[Entry]] = {start: [] for start in range(0, 100, BIN_POINTS)}
    for name, percentile in sorted(countries, key=lambda country: _alphabetical(country[0])):
        start = min(round(percentile), 99) // BIN_POINTS * BIN_POINTS
        bins[start].append(Entry(name, lang.percent(percentile), is_marked=name == highlight))
    groups = [Group(_bin_label(lang, start), entries) for start, entries in bins.items() if entries]
    canvas = Canvas(LONG_SIDE, LONG_SIDE)
    room = canvas.heading(title, lang.label("The share who weigh less, in each country"))
    Roll.arrange(groups, room.width, room.height, largest_size=36, longest_name_em=24).draw(canvas, room)
    return canvas.jpeg()


def _alphabetical(name: str) -> str:
    """Accents are ignored, so that Áo comes beside Anh and not after Zimbabwe."""
    letters = unicodedata.normalize("NFD", name.casefold().replace("đ", "dz"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _bin_label(lang: Language, start: int) -> str:
    if start == 0:
        return f"<{lang.percent(BIN_POINTS)}"
    if start + BIN_POINTS == 100:
        return f"≥{lang.percent(start)}"
    return f"{lang.number(start)}–{lang.percent(start + BIN_POINTS - 1)}"
