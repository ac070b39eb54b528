import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.language import language_for
from bot.person import Person, Units
from bot.pictures.palette import ORANGE, PALE_BLUE
from bot.pictures.reply import reply_picture
from inference.standing import Standing
from tests.pictures.looking import AWKWARD_NAMES, ENGLISH, Seen, languages, people, posterior, read_off

MAN = Person(168, 58, "male", 25)


def reply(person=MAN, lang=ENGLISH, code="us", standing=None, title="Title", **options):
    model = posterior(code, person.sex)
    peers = model.at(person.age, person.height_cm)
    standing = standing or peers.standing(person.weight_kg)
    return Seen(
        reply_picture, lang, person, model, peers, standing, title=title, subtitle="Survey", **options
    )


@settings(max_examples=150)
@given(people(), languages, st.sampled_from(["us", "vn", "br", "us-army"]))
def test_any_body_is_drawn_with_all_its_text_whole_and_apart(person, lang, code):
    seen = reply(person, lang, code)
    seen.assert_tidy()
    assert seen.image.size == (1080, 1080)
    assert not any(words.endswith("…") for words in seen.words)
    lowest = [text.x for text in seen.texts if text.box.top > 1020]
    assert min(sum(x < 540 for x in lowest), sum(x > 540 for x in lowest)) >= 2  # ticks to read a scale by
    assert not {"0%", "100%"} & set(" ".join(seen.words).split())


@pytest.mark.parametrize(
    ("units", "heights", "weights"),
    [
        (Units(), {"160 cm": 160, "180 cm": 180}, {"80 kg": 80, "160 kg": 160}),
        (Units("ft", "lb"), {"5′6″": 167.64, "6′0″": 182.88}, {"200 lb": 90.72, "300 lb": 136.08}),
        (Units("m", "st"), {"1.60 m": 160, "1.80 m": 180}, {"10 st": 63.5, "20 st": 127.01}),
    ],
)
def test_the_mark_reads_back_from_the_axes_as_the_persons_height_and_weight(units, heights, weights):
    seen = reply(Person(173, 96, "male", 25, units))
    x, y = seen.blobs(ORANGE)[0]
    across = [(seen.find(label)[0].x, value) for label, value in heights.items()]
    up = [(seen.find(label)[0].box.middle, value) for label, value in weights.items()]
    assert read_off(x, across) == pytest.approx(173, abs=0.2)
    assert read_off(y, up) == pytest.approx(96, abs=0.7)


@pytest.mark.parametrize("percentile", [10, 35, 50, 80, 95])
def test_the_shaded_share_of_the_curve_is_the_percentile(percentile):
    weight_kg = float(posterior("us", "female").at(40, 162).weights_at(percentile))
    seen = reply(Person(162, weight_kg, "female", 40))
    under_the_pin = np.s_[810:1008, :520]
    shaded = seen.coloured(ORANGE)[under_the_pin].sum()
    # The pale fill is near to white, so count it by what it alone has: more blue than red.
    pixels = np.asarray(seen.image, int)[under_the_pin]
    rest = (seen.coloured(PALE_BLUE)[under_the_pin] & (pixels[..., 2] - pixels[..., 0] > 15)).sum()
    assert 100 * shaded / (shaded + rest) == pytest.approx(percentile, abs=2.5)


def test_the_posteriors_mark_reads_back_as_the_percentile():
    seen = reply(standing=Standing.of(np.linspace(24, 50, 1000)))
    x, _ = max(seen.blobs(ORANGE))
    assert read_off(x, [(seen.find(label)[0].x, int(label)) for label in ("30", "40")]) == pytest.approx(
        37, abs=0.3
    )
    assert "95% interval: 25% to 49%" in seen.words


@pytest.mark.parametrize(
    "draws", [np.zeros(9), np.full(9, 100.0), np.full(9, 50.0), np.linspace(0, 100, 999)]
)
def test_a_squeezed_or_flat_posterior_is_drawn(draws):
    seen = reply(standing=Standing.of(draws))
    seen.assert_tidy()
    assert max(seen.blobs(ORANGE))[0] > 540


def test_numbers_are_in_the_languages_format():
    seen = reply(Person(168, 58.5, "male", 25, Units("m")), language_for("es"))
    assert {"58,5 kg", "1,70 m"} <= set(seen.words)


@pytest.mark.parametrize("guesses", [[], [("Ann", 45)]])
def test_a_picture_keeps_nothing_of_the_one_before(guesses):
    first = reply(guesses=guesses).jpeg
    reply(Person(250, 600, "female", 90), title="Someone else", guesses=guesses * 99)
    assert reply(guesses=guesses).jpeg == first


@pytest.mark.parametrize("count", [1, 12, 200])
def test_the_reveal_puts_every_guesser_beside_their_guess_and_the_answer_in_its_place(count):
    guesses = [(f"Player number {index}", 5 + 10 * (index % 10)) for index in range(count)]
    seen = reply(code="vn", guesses=guesses)
    seen.assert_tidy(2560)
    listed = seen.texts[seen.words.index("Guesses") + 1 : seen.words.index("Title")]
    label, shown = None, {}
    for text in listed:
        if text.words.endswith("%"):
            label = int(text.words[:-1])
        else:
            shown[text.words] = label
    assert list(shown.values()) == sorted(shown.values())
    assert f"Percentile: {shown.pop('The answer')}%" in seen.words
    assert shown == dict(guesses)
    assert min(text.size for text in listed) >= 20


def test_the_reveal_takes_two_hundred_awkward_names():
    guesses = [(name, 5 + 10 * (index % 10)) for index, name in enumerate(AWKWARD_NAMES * 19)]
    reply(guesses=guesses[:200], title="W" * 500).assert_tidy(2560)
