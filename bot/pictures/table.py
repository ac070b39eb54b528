"""Room for a list of 1 to 200 rows, each a name and a figure over a track from 0 to 100."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from bot.language import Language
from bot.pictures.canvas import LONG_SIDE, LONGEST_SIDE, MARGIN, SIDE, Box, Canvas
from bot.pictures.lettering import Style, fit
from bot.pictures.palette import BLUE, GRID, RULE
from bot.pictures.plot import NOTE

CAPACITIES = (19, 38, 84, 136, 200)  # of one column, of two, and so on
COLUMN_WIDTH = LONGEST_SIDE // len(CAPACITIES)
COLUMN_GAP = 44
ROW_HEIGHTS = (56, 150)  # the least and the most
FOOT_ROOM = 44
SMALLEST_NAME_SHARE = 0.75


@dataclass(frozen=True)
class Row:
    canvas: Canvas
    box: Box
    size: int  # of its type

    @property
    def text_y(self) -> float:
        return self.box.top + 0.7 * self.size

    @property
    def track_y(self) -> float:
        return self.box.top + 1.75 * self.size

    def x(self, percent: float) -> float:
        return self.box.left + self.box.width * min(max(percent, 0), 100) / 100

    def write(self, name: str, figure: str, figure_style: Style | None = None) -> None:
        style = figure_style or Style(self.size, bold=True)
        line = fit(figure, style, self.box.width / 2)
        taken = self.canvas.write_line(self.box.right - line.width, self.text_y, line)
        line = fit(name, Style(self.size), taken.left - self.box.left - self.size / 2, SMALLEST_NAME_SHARE)
        self.canvas.write_line(self.box.left, self.text_y, line)

    def bar(self, start: float, end: float, *, is_track: bool = False) -> None:
        half = self.size / 6
        box = Box(self.x(start), self.track_y - half, self.x(end), self.track_y + half)
        self.canvas.rectangle(box, GRID if is_track else BLUE)

    def place(self, percentile: float, interval: tuple[float, float] | None = None) -> None:
        """A track notched at the quartiles, with the person's mark on it."""
        self.bar(0, 100, is_track=True)
        y, reach = self.track_y, self.size / 4
        for x in map(self.x, (25, 50, 75)):
            self.canvas.rectangle(Box(x - 1, y - reach, x + 1, y + reach), RULE)
        if interval:
            self.bar(*interval)
        self.canvas.mark(self.x(percentile), y, 0.27 * self.size)


class Table:
    """A canvas that grows with the number of rows. Rows past its capacity are counted at the foot."""

    def __init__(self, count: int, heading_height: int) -> None:
        self.shown = min(count, CAPACITIES[-1])
        self.left_out = count - self.shown
        self.columns = 1 + sum(self.shown > capacity for capacity in CAPACITIES)
        self.per_column = max(math.ceil(self.shown / self.columns), 1)
        width = SIDE if self.columns == 1 else max(self.columns * COLUMN_WIDTH, LONG_SIDE)
        height = heading_height * width // SIDE + self.per_column * ROW_HEIGHTS[0] + FOOT_ROOM
        self.canvas = Canvas(width, min(max(height, SIDE), LONGEST_SIDE))

    def rows(self, lang: Language, room: Box) -> Sequence[Row]:
        """Down each column in turn."""
        if self.left_out:
            note = lang.label("Not shown: {count}", count=lang.number(self.left_out))
            self.canvas.write(MARGIN, room.bottom - 14, note, NOTE)
            room = room._replace(bottom=room.bottom - FOOT_ROOM)
        height = min(room.height / self.per_column, ROW_HEIGHTS[1])
        stride = (room.width + COLUMN_GAP) / self.columns
        size = round(min(height / 2.15, 20 + height / 7, stride / 19))
        rows = []
        for index in range(self.shown):
            column, row = divmod(index, self.per_column)
            left, top = room.left + column * stride, room.top + row * height
            rows.append(Row(self.canvas, Box(left, top, left + stride - COLUMN_GAP, top + height), size))
        return rows
