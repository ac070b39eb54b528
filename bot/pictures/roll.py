"""Many names in little room: groups of them run on like prose, each beside its label."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.pictures.canvas import Box, Canvas
from bot.pictures.lettering import Line, Style, fit
from bot.pictures.palette import BLUE, DARK_BLUE, PALE_ORANGE, PAPER, RULE, WASH

SMALLEST_SIZE = 10
LINE_EM = 1.3
PADDING_EM = 0.25  # above and below a group
GAP_EM = 0.95  # between names
DETAIL_GAP_EM = 0.3


class Entry(NamedTuple):
    name: str
    detail: str = ""
    is_marked: bool = False


class Group(NamedTuple):
    label: str
    entries: Sequence[Entry]
    is_marked: bool = False


class _Placed(NamedTuple):
    entry: Entry
    text: str
    row: int
    left_em: float
    name_em: float
    width_em: float


@dataclass(frozen=True)
class Roll:
    groups: Sequence[Group]
    places: list[list[_Placed]]
    size: int
    label_em: float

    @classmethod
    def arrange(
        cls,
        groups: Sequence[Group],
        width: float,
        height: float,
        *,
        largest_size: int,
        longest_name_em: float,
    ) -> "Roll":
        """In the largest type at which everything fits."""
        label_em = max((_em(group.label, bold=True).width for group in groups), default=0) + 1.3
        measured = [[_measure(entry, longest_name_em) for entry in group.entries] for group in groups]
        for size in range(largest_size, SMALLEST_SIZE - 1, -1):
            row_em = width / size - label_em - 0.4
            roll = cls(groups, [_wrap(entries, row_em) for entries in measured], size, label_em)
            if roll.height <= height:
                break
        return roll

    @property
    def height(self) -> float:
        return sum(map(self._group_height, self.places))

    def draw(self, canvas: Canvas, room: Box) -> None:
        top, size = room.top, self.size
        for index, (group, places) in enumerate(zip(self.groups, self.places, strict=True)):
            bottom = top + self._group_height(places)
            stripe = PALE_ORANGE if group.is_marked else PAPER if index % 2 else WASH
            canvas.rectangle(room._replace(top=top, bottom=bottom), stripe)
            left, y = room.left + self.label_em * size, top + (PADDING_EM + LINE_EM / 2) * size
            canvas.write(left - 0.9 * size, y, group.label, Style(size, DARK_BLUE, bold=True), "right")
            for place in places:
                self._draw_entry(canvas, left + place.left_em * size, y + place.row * LINE_EM * size, place)
            top = bottom

    def _draw_entry(self, canvas: Canvas, x: float, y: float, place: _Placed) -> None:
        size, entry = self.size, place.entry
        if entry.is_marked:
            box = Box(x - 0.45 * size, y - 0.65 * size, x + (place.width_em + 0.45) * size, y + 0.65 * size)
            canvas.pill(box, PALE_ORANGE)
        elif place.left_em and not entry.detail:
            middle = x - GAP_EM * size / 2
            canvas.rectangle(Box(middle - 2, y - 2, middle + 2, y + 2), RULE)
        canvas.write_line(x, y, Line(place.text, Style(size, bold=entry.is_marked), place.name_em * size))
        if entry.detail:
            canvas.write(x + (place.name_em + DETAIL_GAP_EM) * size, y, entry.detail, Style(size, BLUE))

    def _group_height(self, places: list[_Placed]) -> float:
        rows = places[-1].row + 1 if places else 1
        return (rows * LINE_EM + 2 * PADDING_EM) * self.size


def _em(text: str, *, bold: bool = False, longest_em: float = 100) -> Line:
    return fit(text, Style(1, bold=bold), longest_em)


def _measure(entry: Entry, longest_name_em: float) -> _Placed:
    name = _em(entry.name, bold=entry.is_marked, longest_em=longest_name_em)
    detail_em = DETAIL_GAP_EM + _em(entry.detail).width if entry.detail else 0
    return _Placed(entry, name.text, 0, 0, name.width, name.width + detail_em)


def _wrap(measured: list[_Placed], row_em: float) -> list[_Placed]:
    places, row, left_em = [], 0, 0.0
    for entry, text, _, _, name_em, width_em in measured:
        if left_em and left_em + width_em > row_em:
            row, left_em = row + 1, 0.0
        places.append(_Placed(entry, text, row, left_em, name_em, width_em))
        left_em += width_em + GAP_EM
    return places
