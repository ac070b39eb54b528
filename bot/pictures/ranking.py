"""A group's members in one picture: a challenge's standings, and the lineup."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.language import Language
from bot.pictures.canvas import Box
from bot.pictures.lettering import Style
from bot.pictures.palette import BLUE, INK, MUTED, PALE_ORANGE
from bot.pictures.plot import Key, legend
from bot.pictures.table import Row, Table

CHANCE_WIDTH_EM = 3.5


@dataclass(frozen=True)
class StandingsRow:
    rank: int
    name: str
    progress: float | None  # toward their own goal, 0-100; None before their first weigh-in
    chance: float | None  # of finishing, 0-100; None in a final result


def standings_picture(lang: Language, rows: Sequence[StandingsRow], *, title: str, subtitle: str) -> bytes:
    """In the order given."""
    keys = [Key("patch", BLUE, lang.label("Progress toward own goal"))]
    has_chances = any(member.chance is not None for member in rows)
    if has_chances:
        keys.append(Key("patch", PALE_ORANGE, lang.label("Chance of finishing")))
    table = Table(len(rows), heading_height=172)
    room = legend(table.canvas, table.canvas.heading(title, subtitle), keys)
    rank_em = 0.7 * max((len(lang.number(member.rank)) for member in rows), default=1)
    for row, member in zip(table.rows(lang, room), rows, strict=False):
        left, right = row.box.left + rank_em * row.size, row.box.right
        row.canvas.write(
            left, row.text_y, lang.number(member.rank), Style(row.size, MUTED, bold=True), "right"
        )
        if member.chance is not None:
            _draw_chance(row, lang.percent(member.chance))
        if has_chances:
            right -= (CHANCE_WIDTH_EM + 0.4) * row.size
        box = row.box._replace(left=left + row.size / 2, right=right)
        _draw_progress(replace(row, box=box), lang, member)
    return table.canvas.jpeg()


def lineup_picture(lang: Language, rows: Sequence[tuple[str, float]], *, title: str) -> bytes:
    """Each (name, percentile), in the order given and with no places."""
    table = Table(len(rows), heading_height=150)
    room = table.canvas.heading(title, lang.label("Percentile among people of the same height, sex and age"))
    for row, (name, percentile) in zip(table.rows(lang, room), rows, strict=False):
        row.write(name, lang.percent(percentile))
        row.place(percentile)
    return table.canvas.jpeg()


def _draw_progress(row: Row, lang: Language, member: StandingsRow) -> None:
    if member.progress is None:
        row.write(member.name, "")
        note = Style(round(0.72 * row.size), MUTED)
        row.canvas.write(row.box.left, row.track_y, lang.label("No weigh-in yet"), note, within=row.box)
        return
    row.bar(0, 100, is_track=True)
    row.bar(0, member.progress)
    figure = "✔" if member.progress >= 100 else f"{lang.number(member.progress)}%"
    row.write(member.name, figure, Style(row.size, BLUE, bold=True))


def _draw_chance(row: Row, chance: str) -> None:
    right, size = row.box.right, row.size
    pill = Box(right - CHANCE_WIDTH_EM * size, row.box.top + 0.35 * size, right, row.box.top + 1.75 * size)
    row.canvas.pill(pill, PALE_ORANGE)
    row.canvas.write(right - pill.width / 2, pill.middle, chance, Style(round(0.9 * size), INK), "centre")
