"""The reader understands the bot's own words: its echo of a body, and answers to its sex question."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.language import LANGUAGES, language_for
from bot.person import Person, Units
from bot.reading import Understood, read
from bot.replies.phrases import person_line
from inference.body import AGE_RANGE, BMI_RANGE, HEIGHT_RANGE_CM, SEXES, WEIGHT_RANGE_KG

PRINTED_TO = 0.06  # cm or kg: half of the coarsest step that is printed


@st.composite
def people(draw):
    """Anyone within the limits, but for a margin that rounding cannot cross."""
    height_cm = draw(st.integers(10 * int(HEIGHT_RANGE_CM[0]) + 1, 10 * int(HEIGHT_RANGE_CM[1]) - 1)) / 10
    lightest, heaviest = (bmi * (height_cm / 100) ** 2 for bmi in BMI_RANGE)
    weight_kg = draw(
        st.floats(1.01 * max(lightest, WEIGHT_RANGE_KG[0]), 0.99 * min(heaviest, WEIGHT_RANGE_KG[1]))
    )
    units = Units(draw(st.sampled_from(["cm", "m", "ft", "in"])), draw(st.sampled_from(["kg", "lb", "st"])))
    return Person(height_cm, weight_kg, draw(st.sampled_from(SEXES)), draw(st.integers(*AGE_RANGE)), units)


@pytest.mark.parametrize("lang", LANGUAGES)
@settings(max_examples=300)
@given(person=people())
def test_the_first_line_of_a_reply_reads_back_as_the_same_body(lang, person):
    line = person_line(language_for(lang), person)
    reading = read(line, lang)
    assert isinstance(reading, Understood), line
    found = reading.person
    assert (found.sex, found.age) == (person.sex, person.age), line
    assert found.height_cm == pytest.approx(person.height_cm, abs=PRINTED_TO), line
    assert found.weight_kg == pytest.approx(person.weight_kg, abs=PRINTED_TO), line


SEX_ANSWERS = {
    ("en", "male"): """
        with males; males; men; with men please; compare me with men; the males; against guys; boys;
        with boys; to other men; Man; I'm a guy; use male; males, not females; not female, male; M;
        go with male; male one; as a man; let's do males; he's a boy; compare with the male reference;
        dudes""",
    ("en", "female"): """
        with females; females; women; compare with women; ladies; girls; with the girls; Woman;
        I am female; females please; she's a girl; f; use the female one; women, obviously; it's a girl""",
    ("ru", "male"): """
        мужским; с мужским; мужской; с мужчинами; мужчинами; мужчины; м; муж; с парнями; с мальчиками;
        мужской пол; с мужским полом; по мужскому; возьми мужской; берите мужской; я парень;
        давай с мужиками; как мужчину; сравни с мужчинами; мужскую; мужские; парни; Мальчик""",
    ("ru", "female"): """
        женским; с женским; женский; с женщинами; ж; жен; с девушками; с девочками; женского пола;
        по женскому; я девушка; возьмите женский; женский, конечно; женская; женские; Девочка""",
    ("es", "male"): """
        con hombres; con los hombres; hombres; el masculino; con el masculino; varones;
        con el sexo masculino; con varones; con chicos; con niños; soy hombre; h; compárame con hombres;
        masculinos; es un niño; Chico; usa el masculino""",
    ("es", "female"): """
        con mujeres; con las mujeres; el femenino; con el femenino; con chicas; con niñas; soy mujer; f;
        sexo femenino; compara con mujeres por favor; es niña; Chica; femeninas; damas""",
    ("pt", "male"): """
        com homens; com os homens; o masculino; com o masculino; com o sexo masculino; homens;
        com meninos; com rapazes; sou homem; h; m; compare com homens; pode ser masculino; é menino;
        garotos""",
    (
        "pt",
        "female",
    ): """com mulheres; com as mulheres; o feminino; com o feminino; com meninas; sou mulher; f;
        sexo feminino; compara com mulheres; é uma menina; garotas; moças""",
    ("vi", "male"): """
        nam; với nam; so với nam; so sánh với nam; nam giới; với nam giới; con trai; đàn ông; nam nhé;
        mình là nam; nam ạ; với con trai; chọn nam; Nam đi; bé trai; so voi nam; giới tính nam""",
    ("vi", "female"): """
        nữ; với nữ; so sánh với nữ; nữ giới; phụ nữ; với phụ nữ; con gái; em là nữ ạ; nu; với con gái;
        chọn nữ; bé gái; so sanh voi nu""",
    (
        "id",
        "male",
    ): """laki-laki; dengan laki-laki; sama cowok; pria; dengan pria; L; saya laki-laki; cowok aja;
        bandingkan dengan pria; yang laki-laki; laki2; Anak laki-laki; pakai pria; lelaki""",
    ("id", "female"): """
        perempuan; dengan perempuan; sama cewek; wanita; P; aku cewek; perempuan saja;
        bandingkan dengan wanita; Anak perempuan; dgn sesama perempuan; cewe kak""",
}


@pytest.mark.parametrize("body", ["170cm 63kg 24", "130cm 27kg 8"])
@pytest.mark.parametrize(("lang", "sex"), SEX_ANSWERS)
def test_a_natural_answer_to_the_sex_question_is_understood(lang, sex, body):
    question = read(body, lang)
    readings = {answer: read(answer, lang, earlier=question) for answer in SEX_ANSWERS[lang, sex].split(";")}
    understood = {
        answer: each.person.sex for answer, each in readings.items() if isinstance(each, Understood)
    }
    assert [answer.strip() for answer in readings if understood.get(answer) != sex] == []


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "males or females"),
        ("en", "not with males"),
        ("en", "not sure"),
        ("en", "hey guys"),
        ("en", "thanks guys"),
        ("en", "the boys are playing football tonight"),
        ("en", "my wife called"),
        ("ru", "не с мужчинами"),
        ("ru", "мужской или женский"),
        ("es", "con hombres no"),
        ("es", "m"),
        ("pt", "com homens não"),
        ("vi", "nam hay nữ"),
        ("id", "bukan pria"),
    ],
)
def test_anything_less_leaves_the_sex_open(lang, text):
    assert not isinstance(read(text, lang, earlier=read("170cm 63kg 24", lang)), Understood)
