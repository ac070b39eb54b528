"""Any text as pixels: made printable, fitted to a width, and rendered a word at a time.

Rendering costs far more than copying, so words are cached, and new ones are put together from cached letters.
matplotlib's FreeType binding shapes and orders right-to-left scripts with no system library.
"""

import math
import unicodedata
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import matplotlib
import numpy as np
from anyascii import anyascii
from cachetools import LRUCache, cached
from matplotlib.ft2font import FT2Font, Kerning, LoadFlags
from numpy.typing import NDArray

from bot.pictures.palette import INK, PAPER, Colour

MAX_CHARACTERS = 200  # more than fits across any picture
MAX_STACKED_MARKS = 2  # enough for real writing; more would climb into the line above
SMALLEST_SHARE = 0.6  # text shrinks to this share of its size before it is cut short
CAPITAL_HEIGHT_EM = 0.73
WORD_CACHE_BYTES = 12 * 2**20
_MEASURING_SIZE = 100


class Style(NamedTuple):
    size: int  # pixels to the em
    colour: Colour = INK
    bold: bool = False


class Stamp(NamedTuple):
    """A rendered word, and where its top left corner lies from the pen's place on the baseline.

    Dark text is rendered on white and light text on black. Keeping the darker, or the lighter, of the
    stamp and the picture then prints it in one vector operation, several times faster than blending.
    """

    rgba_rows: NDArray[np.uint8]  # four bytes to a pixel
    right: int
    down: int
    advance: float  # of the pen, to the next word
    combine: np.ufunc

    def print_on(self, rgba_rows: NDArray[np.uint8], left: int, top: int) -> None:
        height, width = self.rgba_rows.shape
        under = rgba_rows[top : top + height, 4 * left : 4 * left + width]
        if under.shape == (height, width):  # only a pile of accents can reach off the picture
            self.combine(under, self.rgba_rows, out=under)


class Line(NamedTuple):
    text: str
    style: Style
    width: float

    def stamps(self) -> list[Stamp]:
        # Right-to-left words change places, so such a line is rendered whole.
        words = [self.text] if _has_right_to_left(self.text) else self.text.split()
        return [_stamp(word, self.style) for word in words]


@lru_cache(maxsize=4096)
def fit(text: str, style: Style, width: float = math.inf, smallest_share: float = SMALLEST_SHARE) -> Line:
    """One line no wider than `width`: smaller if need be, and cut short as a last resort."""
    text = _printable(text[:MAX_CHARACTERS], style.bold)
    width_em = _width_em(text, style.bold)
    if width_em * style.size > width:
        style = style._replace(size=max(int(width / width_em), math.ceil(style.size * smallest_share)))
    if width_em * style.size > width:
        room_em = width / style.size - _advance_em("…", style.bold)
        ends_em = np.cumsum([_advance_em(character, style.bold) for character in text])
        text = text[: np.searchsorted(ends_em, room_em)].rstrip() + "…"
        width_em = _width_em(text, style.bold)
    return Line(text, style, width_em * style.size)


def _printable(text: str, bold: bool) -> str:
    """Letters that the font lacks are spelt in Latin ones. Emoji that it lacks go, or if alone are named."""
    kept, stacked = [], 0
    for character in unicodedata.normalize("NFC", text):
        stacked = stacked + 1 if _is_mark(character) else 0
        if stacked <= MAX_STACKED_MARKS:
            kept.append(_printable_character(character, bold))
    shown = " ".join("".join(kept).split())
    return shown or " ".join(filter(str.isprintable, anyascii(text).replace(":", " ").split()))


@lru_cache(maxsize=4096)
def _printable_character(character: str, bold: bool) -> str:
    if character.isspace():
        return " "
    if not character.isprintable() or "VARIATION SELECTOR" in unicodedata.name(character, ""):
        return ""
    if _font(bold).get_char_index(ord(character)):
        return character
    spelt = anyascii(character)
    is_emoji_name = len(spelt) > 1 and spelt.startswith(":")
    return "" if is_emoji_name else spelt


def _is_mark(character: str) -> bool:
    return unicodedata.category(character).startswith("M")


@lru_cache(maxsize=4096)
def _has_right_to_left(text: str) -> bool:
    return any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)


def _width_em(text: str, bold: bool) -> float:
    if _has_right_to_left(text):  # joined letters have widths of their own
        font = _set(text, _MEASURING_SIZE, bold)
        return font.get_width_height()[0] / 64 / _MEASURING_SIZE
    return sum(_advance_em(character, bold) for character in text)


@lru_cache(maxsize=8192)
def _step_em(letter: str, following: str, bold: bool) -> float:
    """A letter's advance, kerned."""
    font = _font(bold)
    pair = font.get_char_index(ord(letter)), font.get_char_index(ord(following))
    return _advance_em(letter, bold) + font.get_kerning(*pair, Kerning.UNSCALED) / font.units_per_EM


@cache  # bounded by the font's glyphs
def _advance_em(character: str, bold: bool) -> float:
    font = _font(bold)
    font.set_size(_MEASURING_SIZE, 72)
    return font.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 2**16 / _MEASURING_SIZE


@cached(LRUCache(WORD_CACHE_BYTES, getsizeof=lambda stamp: stamp.rgba_rows.nbytes), key=lambda *key: key)
def _stamp(word: str, style: Style) -> Stamp:
    needs_shaping = _has_right_to_left(word) or any(map(_is_mark, word))
    return _render(word, style) if needs_shaping or len(word) == 1 else _join_letters(word, style)


def _join_letters(word: str, style: Style) -> Stamp:
    letters = [_stamp(letter, style) for letter in word]
    steps = (_step_em(letter, following, style.bold) * style.size for letter, following in pairwise(word))
    pens = list(accumulate(steps, initial=0.0))
    lefts = [round(pen) + letter.right for pen, letter in zip(pens, letters, strict=True)]
    left, top = min(lefts), min(letter.down for letter in letters)
    bottom = max(letter.down + len(letter.rgba_rows) for letter in letters)
    end = max(4 * at + letter.rgba_rows.shape[1] for at, letter in zip(lefts, letters, strict=True))
    rgba_rows = np.full((bottom - top, end - 4 * left), _ground(style.colour), np.uint8)
    for at, letter in zip(lefts, letters, strict=True):
        letter.print_on(rgba_rows, at - left, letter.down - top)
    return Stamp(rgba_rows, left, top, pens[-1] + letters[-1].advance, letters[0].combine)


def _render(word: str, style: Style) -> Stamp:
    font = _set(word, style.size, style.bold)
    font.draw_glyphs_to_bitmap()
    pixels = _shades(style.colour).take(font.get_image())
    width, height = font.get_width_height()  # FreeType measures in 64ths of a pixel
    return Stamp(
        rgba_rows=pixels.view(np.uint8),
        right=font.get_bitmap_offset()[0] // 64,
        down=-((height - font.get_descent()) // 64 + 1),
        advance=width / 64 + _advance_em(" ", style.bold) * style.size,
        combine=np.minimum if _ground(style.colour) else np.maximum,
    )


def _ground(colour: Colour) -> int:
    return 0 if colour == PAPER else 255


@cache
def _shades(colour: Colour) -> NDArray[np.uint32]:
    """The pixel for each of the 256 degrees to which a glyph can cover it."""
    shades = np.linspace([_ground(colour)] * 4, [*colour, 255], 256)
    return shades.round().astype(np.uint8).view(np.uint32).ravel()


def _set(text: str, size: int, bold: bool) -> FT2Font:
    font = _font(bold)
    font.set_size(size, 72)
    font.set_text(text, flags=LoadFlags.NO_HINTING)
    return font


@cache
def _font(bold: bool) -> FT2Font:
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return FT2Font(str(Path(matplotlib.get_data_path(), "fonts", "ttf", name)))
