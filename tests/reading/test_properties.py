import tomllib
from importlib.resources import files
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.language import LANGUAGES
from bot.reading import Question, Understood, read, read_weight, settle

WORD_LISTS = [
    tomllib.loads(path.read_text("utf-8"))["words"]
    for path in sorted((files("bot.reading") / "words").iterdir(), key=str)
]
# By language: the labels of height, weight and age, then the units, then male and female.
WORDS = {
    "en": ("height", "weight", "age", "cm", "kg", "years old", "male", "female"),
    "vi": ("cao", "nặng", "tuổi", "cm", "ký", "tuổi", "nam", "nữ"),
    "ru": ("рост", "вес", "возраст", "см", "кг", "лет", "мужчина", "ж"),
    "es": ("altura", "peso", "edad", "cms", "kilos", "años", "hombre", "mujer"),
    "pt": ("altura", "peso", "idade", "cm", "quilos", "anos", "homem", "feminino"),
    "id": ("tb", "bb", "umur", "cm", "kg", "tahun", "laki-laki", "perempuan"),
}
SEPARATORS = st.sampled_from([" ", "  ", ", ", "; ", "\n", " / ", "/", " | ", " - "])
SEXES = st.sampled_from(["male", "female"])


@st.composite
def sizes(draw):
    """A height in whole cm, and a weight in tenths of a kg that makes a plausible body."""
    height = draw(st.integers(100, 215))
    return height, round(draw(st.floats(14, 55)) * (height / 100) ** 2, 1)


def assert_reads(text, lang, height_cm, weight_kg, sex, age):
    reading = read(text, lang)
    assert isinstance(reading, Understood), (text, reading)
    person = reading.person
    assert (person.height_cm, person.weight_kg) == pytest.approx((height_cm, weight_kg)), text
    assert (person.sex, person.age) == (sex, age), text


@settings(max_examples=400)
@given(st.data(), st.sampled_from(LANGUAGES), sizes(), SEXES, st.integers(2, 120))
def test_a_metric_body_with_units_or_labels_reads_back_in_any_order(data, lang, size, sex, age):
    def either(*options):
        return data.draw(st.sampled_from(options))

    height, weight = size
    height_label, weight_label, age_label, cm, kg, years, male, female = WORDS[lang]
    mark, space, colon = either(".", ","), either("", " "), either(" ", ": ", "=")
    metres, kilos = f"{height / 100:.2f}".replace(".", mark), f"{weight:g}".replace(".", mark)
    parts = [
        either(
            f"{height}{space}{cm}", f"{metres}m", metres.replace(mark, "m"), f"{height_label}{colon}{height}"
        ),
        either(f"{kilos}{space}{kg}", f"{weight_label}{colon}{kilos}"),
        either(f"{age}{space}{years}", f"{age_label}{colon}{age}"),
        male if sex == "male" else female,
    ]
    text = data.draw(SEPARATORS).join(data.draw(st.permutations(parts)))
    assert_reads(either(text, text.upper(), f"/weighin {text} 🙂"), lang, height, weight, sex, age)


@settings(max_examples=400)
@given(st.sampled_from(LANGUAGES), sizes(), SEXES, st.integers(2, 120), SEPARATORS, st.integers(2, 3))
def test_bare_numbers_read_back_in_their_order(lang, size, sex, age, separator, place):
    height, weight = size
    parts = [str(height), f"{weight:g}", str(age)]
    parts.insert(place, WORDS[lang][-2 if sex == "male" else -1])
    assert_reads(separator.join(parts), lang, height, weight, sex, age)


@settings(max_examples=400)
@given(st.data(), st.integers(48, 83), st.floats(15, 50), SEXES, st.integers(13, 99))
def test_an_imperial_body_reads_back(data, inches, bmi, sex, age):
    pounds = round(bmi * inches**2 / 703)
    (feet, rest), (stone, over) = divmod(inches, 12), divmod(pounds, 14)
    heights = [
        f"{feet}'{rest}",
        f"{feet}’{rest}”",
        f"{feet}ft {rest}in",
        f"{feet} foot {rest}",
        f"{inches} in",
    ]
    weights = [f"{pounds}", f"{pounds} lbs", f"{pounds}#", f"{stone}st {over}lb", f"{stone} stone {over}"]
    height, weight = data.draw(st.sampled_from(heights)), data.draw(st.sampled_from(weights))
    orders = [[height, weight, sex, str(age)], [f"{age}{sex[0].upper()}", height, weight]]
    text = data.draw(SEPARATORS).join(data.draw(st.sampled_from(orders)))
    assert_reads(text, "en", inches * 2.54, pounds * 0.45359237, sex, age)


PHRASES = [phrase.strip() for words in WORD_LISTS for own in words.values() for phrase in own.split(",")[:2]]
NUMBERS = [
    "0",
    "1",
    "2",
    "5",
    "11",
    "30",
    "65",
    "170",
    "1.7",
    "0,0",
    "1/2",
    "1990",
    "31.02.90",
    "one",
    "march",
]
SOUP = st.lists(
    st.tuples(st.sampled_from(PHRASES) | st.sampled_from(NUMBERS), st.sampled_from(["", " ", " ", ",", "-"])),
    max_size=12,
).map(lambda pairs: "".join(piece + gap for piece, gap in pairs))


@settings(max_examples=400)
@given(st.text() | SOUP, SOUP, st.sampled_from([*LANGUAGES, "", "zh-hans"]))
def test_no_text_makes_the_reader_raise(text, answer, lang):
    read_weight(text, lang, "st")
    reading = read(answer, lang, earlier=read("173 68", lang))
    first = read(text, lang)
    for question in (first, reading):
        if isinstance(question, Question):
            assert set(question.fields) == set(question.draft.missing)
            for choice in question.choices:
                assert question.fields[0] not in choice.missing
                settle(choice)


def test_the_docs_explain_every_tag_in_the_word_lists():
    docs = (Path(__file__).parents[2] / "docs" / "messages.md").read_text("utf-8")
    tags = {tag for words in WORD_LISTS for key in words for tag in key.split()}
    assert {tag for tag in tags if f"`{tag}`" not in docs} == set()
