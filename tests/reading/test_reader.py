from datetime import date

import msgspec
import pytest

from bot.person import Person, Units
from bot.reading import Draft, Question, Refusal, Understood, Unrelated, read, read_weight, settle

POUND = 0.45359237


def body(reading):
    """Height, weight, sex and age, of an answer or of a question's draft."""
    known = {Understood: "person", Question: "draft"}.get(type(reading))
    known = getattr(reading, known) if known else reading
    height, weight = (value and round(value, 1) for value in (known.height_cm, known.weight_kg))
    return height, weight, known.sex, known.age


def converse(lang, first, *answers):
    reading = read(first, lang)
    for answer in answers:
        assert isinstance(reading, Question)
        reading = read(answer, lang, earlier=reading)
    return reading


def test_a_decimal_comma_is_one_number():
    assert read("176 81,4 m 35", "en") == Understood(Person(176, 81.4, "male", 35))


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("176 165 lb m 35", Units("cm", "lb")),
        ("1.76 165lbs m 35", Units("m", "lb")),
        ("1m76 11 st 11 m 35", Units("m", "st")),
    ],
)
def test_equal_bodies_read_alike_and_keep_their_units(text, units):
    person = read(text, "en").person
    assert (person.height_cm, person.weight_kg) == pytest.approx((176, 165 * POUND), abs=1e-9)
    assert person.units == units


@pytest.mark.parametrize(
    ("text", "field"),
    [("310 80 m 30", "height"), ("176 0 m 35", "weight"), ("176 80 m 1", "age"), ("60cm 324kg f 30", "bmi")],
)
def test_an_impossible_value_is_refused_by_name(text, field):
    assert read(text, "en") == Refusal(field)


@pytest.mark.parametrize("text", ["170 32 f 25", "170 260kg f 25", "2.72m 200kg m 120", "50cm 5kg f 2"])
def test_a_possible_body_far_out_in_a_tail_is_understood(text):
    assert isinstance(read(text, "en"), Understood)


@pytest.mark.parametrize(
    ("lang", "text", "doubt", "fields", "certain"),
    [
        ("en", "173 68", "missing", ("sex", "age"), (173, 68, None, None)),
        ("en", "170cm 58-63kg f 34", "two_values", ("weight",), (170, None, "female", 34)),
        ("en", "170cm 60kg f 34yo 62", "spare_number", ("weight",), (170, None, "female", 34)),
        ("en", "170cm 130 zorks m 30", "unknown_word", ("weight",), (170, None, "male", 30)),
        ("es-mx", "165 60 m 28", "letter_m", ("sex",), (165, 60, None, 28)),
        ("en", "170 63 nonbinary 24", "other_sex", ("sex",), (170, 63, None, 24)),
        ("en", "66 170 m 30", "two_systems", ("height", "weight"), (None, None, "male", 30)),
        ("en", "170 f 55", "missing", ("weight", "age"), (170, None, "female", None)),
        (
            "en",
            "me 180 82 m 35, wife 164 59 f 33",
            "two_people",
            ("height", "weight", "sex", "age"),
            (None, None, None, None),
        ),
    ],
)
def test_a_question_names_its_doubt_and_keeps_only_what_is_certain(lang, text, doubt, fields, certain):
    question = read(text, lang)
    assert (question.doubt, question.fields, body(question)) == (doubt, fields, certain)
    assert msgspec.json.decode(msgspec.json.encode(question), type=Question) == question


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("170 63 24", [(170, 63, "male", 24), (170, 63, "female", 24)]),
        ("170cm 58-63kg f 34", [(170, 58, "female", 34), (170, 63, "female", 34)]),
        ("66 170 m 30", [(170, 66, "male", 30), (167.6, 77.1, "male", 30)]),
        ("170 63 f born in 1990", [(170, 63, "female", 35), (170, 63, "female", 36)]),
        ("5'9 or 5'11, weight 170, m, 25", [(175.3, 77.1, "male", 25), (180.3, 77.1, "male", 25)]),
    ],
)
def test_each_choice_settles_into_a_whole_body(text, choices):
    question = read(text, "en", today=date(2026, 6, 15))
    assert [body(settle(choice)) for choice in question.choices] == choices


def test_an_unknown_unit_is_quoted_briefly():
    assert read("170cm 130 jin m 30", "en").quote == "jin"
    assert len(read(f"170cm 130{'z' * 500} m 30", "en").quote) < 30


@pytest.mark.parametrize(("today", "age"), [(date(2026, 3, 11), 35), (date(2026, 3, 12), 36)])
def test_a_date_of_birth_gives_the_years_completed(today, age):
    assert read("180 80 муж, родился 12.03.1990", "ru", today=today).person.age == age


def test_a_date_that_reads_two_ways_in_english_is_queried():
    assert read("180 80 m dob 03/08/1990", "en", today=date(2026, 6, 15)).fields == ("age",)


def test_another_language_brings_no_assumptions():
    assert body(read("66 170 m 30", "de")) == (170, 66, "male", 30)


def test_settling_asks_for_the_first_missing_field():
    assert settle(Draft(height_cm=170, sex="male")).fields == ("weight", "age")


@pytest.mark.parametrize(
    ("lang", "messages", "expected"),
    [
        ("en", ["173 68", "f", "25"], (173, 68, "female", 25)),
        ("en", ["173 68", "twenty five", "I'm a man"], (173, 68, "male", 25)),
        ("es", ["173 68", "mujer 30"], (173, 68, "female", 30)),
        ("es", ["165 60 m 28", "m", "hombre"], (165, 60, "male", 28)),
        ("vi", ["1m65 55kg", "25 nam"], (165, 55, "male", 25)),
        ("en", ["5'6 f 30", "140"], (167.6, 63.5, "female", 30)),
        ("en", ["5'6 f 30", "70kg"], (167.6, 70, "female", 30)),
        ("en", ["weight 150, f, 30", "5'6"], (167.6, 68, "female", 30)),
        ("en", ["170cm 140-150 lbs f 30", "145"], (170, 65.8, "female", 30)),
        ("en", ["66 170 m 30", "inches"], (167.6, 77.1, "male", 30)),
        ("en", ["female 28", "165 60"], (165, 60, "female", 28)),
        ("en", ["173 68 m", "sorry, 70kg", "40"], (173, 70, "male", 40)),
        ("en", ["173 68 m", "180 77 f 31"], (180, 77, "female", 31)),
    ],
)
def test_answers_complete_the_draft(lang, messages, expected):
    reading = converse(lang, *messages)
    assert isinstance(reading, Understood)
    assert body(reading) == expected


@pytest.mark.parametrize(
    ("first", "second", "draft"),
    [
        ("173 68 m", "180 77", (180, 77, None, None)),
        ("173 68 m", "160cm 50kg 30", (160, 50, None, 30)),
        ("5'6 f 30", "male 80kg", (None, 80, "male", None)),
        ("5'6 f 30", "my son is 7 and 24kg", (None, 24, "male", 7)),
    ],
)
def test_a_new_start_never_mixes_with_the_draft(first, second, draft):
    assert body(converse("en", first, second)) == draft


@pytest.mark.parametrize(
    "chatter", ["hello", "ok dude", "see you at 5", "in 5 minutes", "my dog is 5", "2 pizzas"]
)
def test_chatter_is_no_answer(chatter):
    assert converse("en", "173 68", chatter) == Unrelated()


def test_an_impossible_answer_is_refused():
    assert converse("en", "173 68 m", "150") == Refusal("age")


def test_the_country_outlasts_a_question():
    assert converse("en", "173 68 m in Mexico", "25").country == "mx"


@pytest.mark.parametrize(
    ("lang", "words", "country"),
    [
        ("en", "in Mexico", "mx"),
        ("en", "🇪🇸", "es"),
        ("en", "in the U.S.", "us"),
        ("en", "I'm Brazilian", "br"),
        ("en", "from Jordan", "jo"),
        ("ru", "во Вьетнаме", "vn"),
        ("ru", "из Южной Кореи", "kr"),
        ("vi", "người Việt Nam", "vn"),
        ("vi", "ở Mỹ", "us"),
        ("es", "en EE. UU.", "us"),
        ("pt", "no Brasil", "br"),
        ("id", "di Jepang", "jp"),
        ("en", "Jordan", None),
        ("en", "tell us", None),
        ("en", "mx", None),
        ("en", "Mexcio", None),
        ("en", "in Spanish", None),
        ("en", "Spain or France", None),
        ("es", "Chad", None),
        ("pt", "usa", None),
        ("ru", "для того", None),
        ("vi", "anh", None),
    ],
)
def test_a_message_may_name_a_country(lang, words, country):
    reading = read(f"170cm 60kg f 30, {words}", lang)
    assert (body(reading), reading.country) == ((170, 60, "female", 30), country)


@pytest.mark.parametrize(
    ("text", "lang", "unit", "kg", "typed_in"),
    [
        ("82.9", "en", "kg", 82.9, "kg"),
        ("183", "en", "lb", 183 * POUND, "lb"),
        ("82,9 кг", "ru", "lb", 82.9, "kg"),
        ("today 183 lb", "en", "kg", 183 * POUND, "lb"),
        ("11 st 11", "en", "kg", 165 * POUND, "st"),
        ("/log@weighin_bot 900", "en", "kg", 900, "kg"),
        ("hoy peso setenta y medio", "es", "kg", 70.5, "kg"),
    ],
)
def test_a_lone_weight(text, lang, unit, kg, typed_in):
    weight = read_weight(text, lang, unit)
    assert (weight.kg, weight.unit) == (pytest.approx(kg), typed_in)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "180cm",
        "82 83",
        "80-82",
        "lost 2kg",
        "goal 75",
        "80 jin",
        "over 80",
        "room 82",
        "my dog is 30kg",
        "82 m",
    ],
)
def test_more_or_less_than_a_weight_is_none(text):
    assert read_weight(text, "en", "kg") is None


@pytest.mark.parametrize("piece", ["7", "1 ", "1,", "(", "([{'\"", "1m", "-", "my son "])
def test_a_wall_of_text_is_unrelated(piece):
    assert read((piece * 4096)[:4096], "en") == Unrelated()
