import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.pictures.canvas import Box, Canvas
from bot.pictures.lettering import Style, fit
from tests.pictures.looking import Seen, names

# matplotlib warns of a glyph that the font lacks.
pytestmark = pytest.mark.filterwarnings("error")


def ink(text, style, width=1000):
    def draw():
        canvas = Canvas()
        canvas.write(40, 100, text, style, within=Box(40, 0, 40 + width, 0))
        return canvas.jpeg()

    return np.asarray(Seen(draw).image.convert("L").crop((0, 0, 1080, 200))) < 128


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("A<b & $x^{", "A<b & $x^{"),
        ("Nguye\u0302\u0303n Thị", "Nguyễn Thị"),
        ("Жанна", "Жанна"),
        ("שרה", "שרה"),
        ("李雷", "LiLei"),
        ("Ann 🔥", "Ann"),
        ("🔥", "fire"),
        (" two\n\tlines\x00\u202e", "two lines"),
    ],
)
def test_text_is_kept_as_typed_where_the_font_allows(text, shown):
    assert fit(text, Style(30)).text == shown


def test_text_shrinks_before_it_is_cut_short():
    text, style = "Центральноафриканская Республика", Style(30)
    width = fit(text, style).width
    smaller, cut = fit(text, style, 0.7 * width), fit(text, style, 0.3 * width)
    assert (smaller.text, smaller.style.size) == (text, pytest.approx(21, abs=1))
    assert cut.text.endswith("…")
    assert text.startswith(cut.text[:-1])


@settings(max_examples=200)
@given(names, st.booleans(), st.integers(100, 900))
def test_any_text_stays_in_its_place_with_no_missing_glyph(text, bold, width):
    rows, columns = np.nonzero(ink(text, Style(30, bold=bold), width))
    # An accent with no letter under it may lean out a little.
    assert np.all((columns >= 40 - 24) & (columns <= 40 + width + 8))
    assert np.all(np.abs(rows - 100) <= 45)


def test_right_to_left_words_run_from_the_right():
    columns = np.flatnonzero(ink("ו שששששש", Style(40)).any(axis=0))
    space = columns[np.diff(columns).argmax()]
    assert space - columns[0] > 4 * (columns[-1] - space)


def test_words_of_any_height_share_a_baseline():
    bottoms = {np.flatnonzero(ink(word, Style(31)).any(axis=1))[-1] for word in ("x", "H", "Ẩ", "1", "ш")}
    assert len(bottoms) == 1
