"""A part of a canvas with two axes, and the marks that several pictures put on one."""

from collections.abc import Callable, Sequence
from itertools import pairwise, takewhile
from typing import Literal, NamedTuple

from bot.pictures.axes import Axis, Ticks
from bot.pictures.canvas import DASHED, Box, Canvas
from bot.pictures.lettering import Style, fit
from bot.pictures.palette import GRID, INK, MUTED, PAPER, RULE, Colour
from inference.body import Amount

HEADING = Style(31, bold=True)
NOTE = Style(27, MUTED)
TICK = Style(26, MUTED)
TAG = Style(28, PAPER, bold=True)
TICK_ROOM = 50  # under a plot
LEGEND_ROW = 44


class Plot:
    """Draws the axes inside `room`. `box` is what remains for the data."""

    def __init__(
        self, canvas: Canvas, room: Box, across: Axis, up: Axis, *, gutters: tuple[float, float] = (0, 0)
    ) -> None:
        """`gutters` are the least room to leave for labels, on the left and on the right."""
        self.canvas, self.across, self.up = canvas, across, up
        self.box = room._replace(right=room.right - gutters[1], bottom=room.bottom - TICK_ROOM)
        self._draw_grid(gutters[0])
        self._draw_baseline(room)

    def x(self, value: Amount) -> Amount:
        return self.box.left + self.across.share(value) * self.box.width

    def y(self, value: Amount) -> Amount:
        return self.box.bottom - self.up.share(value) * self.box.height

    def bar(self, start: float, end: float, top: float, colour: Colour) -> None:
        left, right = self.x(start), self.x(end)
        gap = 1 if right - left > 6 else 0
        self.canvas.rectangle(Box(left + gap, self.y(top), right - gap, self.box.bottom), colour)

    def pin(self, across: float, y: float) -> None:
        """The person's mark, on a stalk that stands at their value."""
        x = self.x(across)
        self.canvas.rectangle(Box(x - 1, y, x + 1, self.box.bottom), INK)
        self.canvas.mark(x, y)

    def mark_person(self, across: float, up: float, label: str, *, is_above_line: bool) -> None:
        """The person's mark, dashed lines from it to both axes, and a tag that keeps off a rising line."""
        x, y = self.x(across), self.y(up)
        self.canvas.line([self.box.left, x, x], [y, y, self.box.bottom], INK, 2, DASHED)
        self.canvas.mark(x, y)
        reach = 22 + _tag_width(label) / 2
        has_room_left, has_room_right = x - 2 * reach > self.box.left, x + 2 * reach < self.box.right
        goes_left = has_room_left and (is_above_line or not has_room_right)
        self.tag(x - reach if goes_left else x + reach, y - 28 if is_above_line else y + 28, label)

    def tag(self, x: float, y: float, label: str) -> None:
        """A label on a dark pill, centred as near to the point as the plot allows."""
        half_width, half_height = min(_tag_width(label), self.box.width) / 2, 22
        x = max(self.box.left + half_width, min(x, self.box.right - half_width))
        y = max(self.box.top + half_height, min(y, self.box.bottom - half_height))
        pill = Box(x - half_width, y - half_height, x + half_width, y + half_height)
        self.canvas.pill(pill, INK)
        self.canvas.write(x, y, label, TAG, "centre", within=pill)

    def _draw_grid(self, least_gutter: float) -> None:
        def fits(ticks: Ticks) -> bool:
            return all(self.y(a) - self.y(b) > 2 * TICK.size for (a, _), (b, _) in pairwise(ticks))

        ticks = _choose(self.up, fits)
        gutter = max([least_gutter, *(fit(label, TICK).width + 12 for _, label in ticks)])
        self.box = box = self.box._replace(left=self.box.left + gutter)
        for value, label in ticks:
            y = self.y(value)
            self.canvas.rectangle(Box(box.left, y - 1, box.right, y + 1), GRID)
            self.canvas.write(box.left - 12, y, label, TICK, "right")

    def _draw_baseline(self, room: Box) -> None:
        box, sides = self.box, room._replace(left=room.left - 16, right=room.right + 16)

        def span(tick: tuple[float, str]) -> tuple[float, float]:
            width = fit(tick[1], TICK).width
            left = max(sides.left, min(self.x(tick[0]) - width / 2, sides.right - width))
            return left, left + width

        def fits(ticks: Ticks) -> bool:
            return all(after[0] - before[1] > 16 for before, after in pairwise(map(span, ticks)))

        self.canvas.rectangle(Box(box.left, box.bottom, box.right, box.bottom + 2), RULE)
        for value, label in _choose(self.across, fits):
            x = self.x(value)
            self.canvas.rectangle(Box(x - 1, box.bottom, x + 1, box.bottom + 10), RULE)
            self.canvas.write(x, box.bottom + 31, label, TICK, "centre", within=sides)


class Key(NamedTuple):
    """An entry of a legend."""

    shape: Literal["patch", "line", "dashes", "dot"]
    colour: Colour
    label: str


def caption(canvas: Canvas, room: Box, heading: str, *notes: str) -> Box:
    """Write a panel's heading and the lines under it, and return the room that is left."""
    canvas.write(room.left, room.top + 20, heading, HEADING, within=room)
    for row, note in enumerate(notes):
        canvas.write(room.left, room.top + 59 + 37 * row, note, NOTE, within=room)
    return room._replace(top=room.top + 52 + 37 * len(notes))


def legend(canvas: Canvas, room: Box, keys: Sequence[Key]) -> Box:
    """Write keys across the top of `room`, on as many rows as they need, and return the room left."""
    x, y = room.left, room.top + LEGEND_ROW / 2
    for shape, colour, label in keys:
        line = fit(label, NOTE, room.width - 54)
        if x + 54 + line.width > room.right:
            x, y = room.left, y + LEGEND_ROW
        if shape == "patch":
            canvas.rectangle(Box(x, y - 12, x + 42, y + 12), colour)
        elif shape == "dot":
            canvas.dots([x + 30], [y], 9, colour)
        else:
            canvas.line([x + 2, x + 42], [y, y], colour, 4, DASHED if shape == "dashes" else None)
        x = canvas.write_line(x + 54, y, line).right + 36
    return room._replace(top=y + LEGEND_ROW)


def _choose(axis: Axis, fits: Callable[[Ticks], bool]) -> Ticks:
    """The densest labelling that fits. A scale takes two labels to read, so the last resort is two ends."""
    ends: Ticks = []
    for ticks in takewhile(lambda ticks: len(ticks) >= 2, axis.choices()):
        if fits(ticks):
            return ticks
        ends = [ticks[0], ticks[-1]] if fits([ticks[0], ticks[-1]]) else ends
    return ends


def _tag_width(label: str) -> float:
    return fit(label, TAG).width + 32
