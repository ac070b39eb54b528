"""Pixels to draw on, with y running down: shapes by matplotlib's Agg renderer, and JPEG by Pillow.

A matplotlib figure costs some twenty-five times as much as drawing on its renderer directly.
Everything is opaque, since Agg blends nine times slower than it fills. Use from one thread only.
"""

import io
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from bot.pictures.lettering import CAPITAL_HEIGHT_EM, Line, Style, fit
from bot.pictures.palette import INK, MUTED, ORANGE, PAPER, Colour
from inference.body import Floats

SIDE = 1080
MARGIN = 40
JPEG_QUALITY = 85

# Telegram keeps a photo at up to 1,280 pixels, and a sharper copy for zooming at up to 2,560.
LONG_SIDE = 1280
LONGEST_SIDE = 2560

Align = Literal["left", "centre", "right"]
_SHARE_BEFORE: dict[Align, float] = {"left": 0.0, "centre": 0.5, "right": 1.0}
Dashes = tuple[int, int]
DASHED: Dashes = (9, 7)


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        """Halfway down."""
        return (self.top + self.bottom) / 2


class Canvas:
    """A blank picture, at most `LONGEST_SIDE` each way. Pixels are reused: finish one before the next."""

    def __init__(self, width: int = SIDE, height: int = SIDE) -> None:
        self.width, self.height = width, height
        # Two squares serve every size, so that memory stays level: a picture takes the top left corner.
        self._side = SIDE if max(width, height) <= SIDE else LONGEST_SIDE
        self._renderer, self._square = _square_of(self._side)
        self._rgba_rows = self._square[:height, : 4 * width]
        self._rgba_rows.fill(255)
        self._pixels = self._rgba_rows.view(np.uint32)
        self._downward = Affine2D.from_values(1, 0, 0, -1, 0, self._side)

    def heading(self, title: str, subtitle: str = "") -> Box:
        """Write the picture's title, and return the room that is left."""
        scale = max(self.width / LONG_SIDE, 1)
        across = Box(MARGIN, 0, self.width - MARGIN, 0)
        self.write(MARGIN, 56 * scale, title, Style(round(46 * scale), bold=True), within=across)
        self.write(MARGIN, 106 * scale, subtitle, Style(round(29 * scale), MUTED), within=across)
        return across._replace(top=(144 if subtitle else 104) * scale, bottom=self.height - MARGIN / 2)

    def write(
        self, x: float, y: float, text: str, style: Style, align: Align = "left", *, within: Box | None = None
    ) -> Box:
        """Text centred on `y`. It slides, then shrinks, to stay between the sides of `within`."""
        left, right = (within.left, within.right) if within else (8, self.width - 8)
        line = fit(text, style, right - left)
        start = x - line.width * _SHARE_BEFORE[align]
        return self.write_line(max(left, min(start, right - line.width)), y, line)

    def write_line(self, x: float, y: float, line: Line) -> Box:
        baseline = round(y + line.style.size * CAPITAL_HEIGHT_EM / 2)
        pen = x
        for stamp in line.stamps():
            stamp.print_on(self._rgba_rows, round(pen) + stamp.right, baseline + stamp.down)
            pen += stamp.advance
        return Box(x, y - line.style.size / 2, x + line.width, y + line.style.size / 2)

    def rectangle(self, box: Box, colour: Colour) -> None:
        left, top, right, bottom = box
        self._pixels[round(top) : round(bottom), round(left) : round(right)] = _packed(colour)

    def line(
        self, xs: ArrayLike, ys: ArrayLike, colour: Colour, width: float, dashes: Dashes | None = None
    ) -> None:
        self._draw(Path(_points(xs, ys)), self._downward, _pen(colour, width, dashes))

    def pill(self, box: Box, colour: Colour) -> None:
        """A rectangle with round ends."""
        radius = box.height / 2
        ends = [box.left + radius, max(box.right - radius, box.left + radius + 0.01)]
        self.line(ends, [box.middle] * 2, colour, round(box.height))

    def fill_between(self, xs: ArrayLike, lower: ArrayLike, upper: ArrayLike, colour: Colour) -> None:
        outline = np.concatenate([_points(xs, lower), _points(xs, upper)[::-1]])
        self._draw(Path(outline), self._downward, _pen(colour, 0), colour)

    def dots(self, xs: ArrayLike, ys: ArrayLike, radius: float, colour: Colour) -> None:
        size = Affine2D.from_values(radius, 0, 0, radius, 0, 0)
        self._renderer.draw_markers(
            _pen(colour, 0),
            Path.unit_circle(),
            size,
            Path(_points(xs, ys)),
            self._downward,
            _fractions(colour),
        )

    def mark(self, x: float, y: float, radius: float = 12) -> None:
        """The person, the same in every picture."""
        circle, place = Path.unit_circle(), Affine2D.from_values(radius, 0, 0, radius, x, self._side - y)
        self._draw(circle, place, _pen(PAPER, round(0.8 * radius)))
        self._draw(circle, place, _pen(INK, round(0.3 * radius)), ORANGE)

    def jpeg(self) -> bytes:
        image = Image.frombuffer(
            "RGBX", (self.width, self.height), self._square, "raw", "RGBX", 4 * self._side, 1
        )
        encoded = io.BytesIO()
        image.save(encoded, "JPEG", quality=JPEG_QUALITY)
        return encoded.getvalue()

    def _draw(
        self, path: Path, place: Affine2D, pen: GraphicsContextBase, fill: Colour | None = None
    ) -> None:
        self._renderer.draw_path(pen, path, place, fill and _fractions(fill))  # type: ignore[no-untyped-call]


@cache
def _square_of(side: int) -> tuple[RendererAgg, NDArray[np.uint8]]:
    """A renderer on which a point is a pixel, and its rows of RGBA bytes."""
    renderer = RendererAgg(side, side, dpi=72)  # type: ignore[no-untyped-call]
    return renderer, np.asarray(renderer.buffer_rgba()).reshape(side, -1)  # type: ignore[no-untyped-call]


def _points(xs: ArrayLike, ys: ArrayLike) -> Floats:
    points = np.empty((np.size(xs), 2))
    points[:, 0], points[:, 1] = xs, ys
    return points


@cache
def _pen(colour: Colour, width: float, dashes: Dashes | None = None) -> GraphicsContextBase:
    pen = GraphicsContextBase()
    pen.set_foreground(_fractions(colour))
    pen.set_linewidth(width)
    pen.set_capstyle("butt" if dashes else "round")
    pen.set_dashes(0, dashes)
    pen.set_snap(False)
    return pen


@cache
def _fractions(colour: Colour) -> tuple[float, float, float]:
    red, green, blue = colour
    return red / 255, green / 255, blue / 255


@cache
def _packed(colour: Colour) -> np.uint32:
    return np.uint32(np.array([*colour, 255], np.uint8).view(np.uint32)[0])
