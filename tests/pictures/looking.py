"""Ways to read a finished picture, and what the pictures are drawn from."""

import io
from functools import cache
from itertools import combinations
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

from bot.language import LANGUAGES, Language, language_for
from bot.person import Person, Units
from bot.pictures.canvas import Box, Canvas
from inference import shipped
from inference.body import AGE_RANGE, BMI_RANGE, HEIGHT_RANGE_CM, SEXES, WEIGHT_RANGE_KG
from inference.fitted import FittedPopulation

ENGLISH = language_for("en")
AWKWARD_NAMES = [
    "A<b & $x^{",
    "李雷",
    "Nguyễn Thị Hồng Nhung",
    "محمد عبد الله",
    "שרה כהן",
    "🏋🔥",
    "Александра Константинопольская " * 4,
    "Z" + "\u0301\u0316" * 50,
    "two\nlines\x00\u202e",
    "W" * 129,
    "",
]


class Wordy(Language):
    """Every label at least 60% longer, in wide letters."""

    def label(self, message, /, **values):
        is_a_unit = message.startswith(("{value}", "{stone}"))
        extra = "" if is_a_unit else " " + ("ệщо" * len(message))[: int(0.6 * len(message))]
        return super().label(message, **values) + extra


languages = st.sampled_from([*map(language_for, LANGUAGES), Wordy("en")])
weight_units = st.sampled_from(["kg", "lb", "st"])
names = st.sampled_from(AWKWARD_NAMES) | st.text(max_size=40)
percentiles = st.floats(0, 100)


@st.composite
def people(draw):
    height_cm = draw(st.floats(*HEIGHT_RANGE_CM))
    lightest, heaviest = np.clip(np.array(BMI_RANGE) * (height_cm / 100) ** 2, *WEIGHT_RANGE_KG).tolist()
    units = Units(draw(st.sampled_from(["cm", "m", "ft", "in"])), draw(weight_units))
    weight_kg, age = draw(st.floats(lightest, heaviest)), draw(st.integers(*AGE_RANGE))
    return Person(height_cm, weight_kg, draw(st.sampled_from(SEXES)), age, units)


@cache
def population(code):
    return FittedPopulation.from_bytes(shipped.read(code))


@cache
def posterior(code, sex):
    return population(code).posterior(sex)


class Text(NamedTuple):
    words: str
    size: int
    box: Box

    @property
    def x(self):
        return (self.box.left + self.box.right) / 2


class Seen:
    """A picture, with every line of text that was written on it."""

    def __init__(self, draw, *args, **kwargs):
        self.texts = []
        write_line = Canvas.write_line

        def record(canvas, x, y, line):
            box = write_line(canvas, x, y, line)
            if line.text:
                self.texts.append(Text(line.text, line.style.size, box))
            return box

        with patch.object(Canvas, "write_line", record):
            self.jpeg = draw(*args, **kwargs)
        self.image = Image.open(io.BytesIO(self.jpeg))
        self.words = [text.words for text in self.texts]

    def find(self, words):
        return [text for text in self.texts if text.words == words]

    def coloured(self, colour):
        """Which pixels have this colour, give or take JPEG's error."""
        return np.abs(np.asarray(self.image, np.int16) - np.array(colour, np.int16)).max(axis=-1) < 24

    def blobs(self, colour):
        """The (x, y) centre of each patch of a colour, from the top down."""
        patches, count = ndimage.label(ndimage.binary_opening(self.coloured(colour), iterations=2))
        return [(x, y) for y, x in ndimage.center_of_mass(patches > 0, patches, range(1, count + 1))]

    def assert_tidy(self, longest_side=1280):
        assert self.image.format == "JPEG"
        assert 1000 <= min(self.image.size) <= max(self.image.size) <= longest_side
        for words, _, box in self.texts:
            assert 0 <= box.left <= box.right <= self.image.width, words
            assert 0 <= box.top <= box.bottom <= self.image.height, words
        for one, other in combinations(self.texts, 2):
            a, b = one.box, other.box
            is_apart = a.right <= b.left or b.right <= a.left or a.bottom <= b.top or b.bottom <= a.top
            assert is_apart, (one, other)


def read_off(position, ticks):
    """The value at a position, from two (position, value) ticks."""
    (first, first_value), (second, second_value) = ticks
    return first_value + (position - first) * (second_value - first_value) / (second - first)
