"""Which column, unit and code is taken for what, and what is asked rather than guessed."""

import numpy as np
import pytest

from inference.survey_files import errors
from tests.inference.survey_files.samples import assert_same_people, simulate


def use_of(reading, role):
    return next(use for use in reading.report.columns if use.role == role)


@pytest.mark.parametrize(("height_unit", "per_cm"), [("cm", 1), ("m", 0.01), ("mm", 10), ("in", 1 / 2.54)])
@pytest.mark.parametrize(("weight_unit", "per_kg"), [("kg", 1), ("lb", 1 / 0.45359237), ("g", 1000)])
@pytest.mark.parametrize("ages", [(2, 4), (6, 11), (2, 90), (18, 70)])
def test_units_plain_from_the_values(read, height_unit, per_cm, weight_unit, per_kg, ages):
    people = simulate(ages=ages)
    reading = read(people.assign(height=people["height"] * per_cm, weight=people["weight"] * per_kg))
    assert_same_people(reading.survey, people)
    assert (use_of(reading, "height").units, use_of(reading, "weight").units) == (
        (height_unit,),
        (weight_unit,),
    )
    assert use_of(reading, "weight").unit_from_values


@pytest.mark.parametrize(
    ("column", "cell", "expected"),
    [
        *[
            ("height", cell, 170.18)
            for cell in ("5'7\"", "5’ 7”", "5′7″", "5 ft 7 in", "5-7", "67 in", '67"')
        ],
        *[
            ("height", cell, 170)
            for cell in ("170 cm", "170см", "1,7 m", "1m70", "1.70", "1,700 mm", "１７０")
        ],
        *[("weight", cell, 69.853) for cell in ("154 lbs", "11 st", "10 st 14 lb", "69,853 кг", "69853 g")],
        *[("age", cell, 25) for cell in ("25.9", "25 years", "25 tuổi", "25 y 11 m", "311 months", "25+")],
    ],
)
def test_units_in_cells(read, people, column, cell, expected):
    cells = people.astype(object)
    cells.loc[0, column] = cell
    people.loc[0, column] = expected
    assert_same_people(read(cells).survey, people)


@pytest.mark.parametrize(
    "names", [("height_ft", "height_in"), ("Feet", "Inches"), ("Height (feet)", "Inches")]
)
def test_feet_and_inches_in_two_columns(read, people, names):
    feet, inches = divmod(people["height"] / 2.54, 12)
    frame = people.drop(columns="height").assign(**dict(zip(names, (feet, inches), strict=True)))
    assert_same_people(read(frame).survey, people)


def test_feet_with_a_point_are_asked_about(read, refusal):
    frame = simulate(3).drop(columns="height").assign(height_ft=["5.9", "5.10", "6"])
    assert refusal(errors.UnclearUnitError, frame).units == ("ft", "ft.in")
    assert read(frame, options="height_unit=ft.in").survey.height_cm.tolist() == [175.26, 177.8, 182.88]
    assert read(frame, options="height_unit=ft").survey.height_cm.tolist() == [179.832, 155.448, 182.88]


def test_heavy_kilograms_or_light_pounds_are_asked_about(read, refusal):
    people = simulate(usual_bmi=42)
    error = refusal(errors.UnclearUnitError, people)
    assert (error.column, error.units) == ("weight", ("kg", "lb"))
    assert_same_people(read(people, options="weight_unit=kg").survey, people)
    assert_same_people(read(people.rename(columns={"weight": "weight_kg"})).survey, people)


@pytest.mark.parametrize(
    ("role", "name", "factor"), [("weight", "weight_kg", 2.2), ("height", "Height (m)", 100)]
)
def test_a_header_that_the_values_contradict_is_asked_about(refusal, people, role, name, factor):
    people[role] *= factor if role == "weight" else 1
    assert refusal(errors.UnclearUnitError, people.rename(columns={role: name})).column == name


def test_ages_in_months(read, refusal):
    pupils, toddlers = simulate(ages=(5, 17)), simulate(ages=(2, 4))
    assert_same_people(read(pupils.assign(age=pupils["age"] * 12 + 11)).survey, pupils)
    in_months = toddlers.assign(age=toddlers["age"] * 12 + 5)
    assert refusal(errors.UnclearUnitError, in_months).role == "age"
    assert_same_people(read(in_months, options="age_unit=months").survey, toddlers)
    assert_same_people(read(in_months.rename(columns={"age": "Edad en meses"})).survey, toddlers)


@pytest.mark.parametrize(
    ("header", "male", "female", "options"),
    [
        ("sex", "M", "F", ""),
        ("sex", "m", "w", ""),
        ("sexo", "H", "M", ""),
        ("sexo", "M", "F", ""),
        ("sexo", "Hombre", "M", ""),
        ("jk", "L", "P", ""),
        ("jk", "P", "W", ""),
        ("пол", "M", "Ж", ""),
        ("sex", "B", "G", ""),
        ("sex", "G", "F", ""),
        ("sex", "1 - Male", "2 - Female", ""),
        ("Sex (0=male, 1=female)", 0, 1, ""),
        ("Sexo (H=2 M=1)", 2, 1, ""),
        ("is_male", True, False, ""),
        ("female", 0, 1, ""),
        ("sex", 0, 1, "male=0"),
        ("sex", 1.0, 2.0, "male=1"),
        ("sex", 2, 1, "female=1"),
        ("sexo", "V", "M", "male=V"),
    ],
)
def test_sex_codes(read, people, header, male, female, options):
    frame = people.assign(sex=[male, female] * 30).rename(columns={"sex": header})
    assert_same_people(read(frame, options=options).survey, people)


@pytest.mark.parametrize(
    ("header", "codes", "options"),
    [
        ("sex", "01", ""),
        ("sex", "12", ""),
        ("sex", "12", "male=3"),
        ("sex", "123", "male=1"),
        ("sex", "MFH", ""),
        ("sex", "MV", ""),
        ("sexo", "M", ""),
        ("jk", "P", ""),
    ],
)
def test_unclear_sex_codes_are_asked_about(refusal, people, header, codes, options):
    frame = people.assign(sex=list(codes * 60)[:60]).rename(columns={"sex": header})
    error = refusal(errors.UnclearSexError, frame, options=options)
    assert (error.column, set(error.codes)) == (header, set(codes))


def test_no_answer_for_sex_is_not_taken_for_the_other_sex(read, people):
    reading = read(people.assign(sex=[1, 9] * 30), options="male=1")
    assert reading.survey.is_male.all()
    assert reading.report.dropped == {"missing": 30}


@pytest.mark.parametrize(
    "rival", ["self_height_cm", "age_group", "Age in months", "gender", "TB", "sitting height"]
)
def test_plain_names_beat_their_rivals(read, people, rival):
    people.insert(0, rival, 7)
    assert_same_people(read(people).survey, people)


def test_the_report_names_a_rival_that_lost(read, people):
    assert read(people.assign(self_height_cm=150)).report.passed_over == ("self_height_cm",)


@pytest.mark.parametrize("name", ["survey_weight", "Sampling Weight", "peso amostral", "Trọng số"])
def test_survey_weights_are_not_body_weights(read, people, name):
    people.insert(0, name, 70.0)
    survey = read(people).survey
    assert_same_people(survey, people)
    assert (survey.survey_weight == 70).all()


def test_true_rivals_are_asked_about(read, refusal, people):
    frame = people.assign(weight_kg=people["weight"], weight=3.0)
    error = refusal(errors.RivalColumnsError, frame)
    assert (error.role, error.columns) == ("weight", ("weight", "weight_kg"))
    survey = read(frame, options="weight=weight_kg survey_weight=weight").survey
    assert_same_people(survey, people)
    assert (survey.survey_weight == 3).all()


def test_options_name_columns(read, refusal, people):
    frame = people.set_axis(["Q1", "Q2", "Full length", "Q4"], axis=1)
    assert_same_people(read(frame, options="sex=q1 age=2 height=Full length weight=Q4").survey, people)
    assert refusal(errors.NoSuchNameError, people, options="height=Stature").name == "Stature"


def test_clusters_are_distinct_across_strata(read):
    survey = read(simulate(5).assign(stratum=list("aabbb"), psu=[1, 2, 1, 2, 2])).survey
    assert len(set(survey.stratum)) == 2
    assert survey.cluster.tolist() == [0, 1, 2, 3, 3]


def test_units_in_a_column_of_their_own(read, people):
    in_pounds = people.index % 5 == 0
    frame = people.assign(
        weight=people["weight"] / np.where(in_pounds, 0.45359237, 1),
        weight_unit=np.where(in_pounds, "lbs", "kg"),
    )
    assert_same_people(read(frame).survey, people)


def test_swapped_headers_are_not_read_as_inches_and_pounds(refusal):
    swapped = simulate(200).rename(columns={"height": "weight", "weight": "height"})
    assert refusal(errors.UnclearUnitError, swapped).column == "height"


@pytest.mark.parametrize(
    "written",
    [
        lambda pounds: {"Weight (st)": pounds // 14, "Weight (lb)": pounds % 14},
        lambda pounds: {"Stones": pounds // 14, "Pounds": pounds % 14},
        lambda pounds: {"Weight (st)": pounds // 14, "Weight (lb)": pounds},
        lambda pounds: {"Weight (oz)": 16 * pounds},
        lambda pounds: {"Weight": [f"{each // 1:.0f} lb {each % 1 * 16:.1f} oz" for each in pounds]},
        lambda pounds: {"Weight": [f"{each:.2f} lb ({each / 2.2:.0f} kg)" for each in pounds]},
    ],
    ids=["stone and pounds", "bare units", "pounds over again", "ounces", "pounds and ounces", "restated"],
)
def test_weights_as_clinics_write_them(read, people, written):
    frame = people.drop(columns="weight").assign(**written(people["weight"] / 0.45359237))
    assert_same_people(read(frame).survey, people)


@pytest.mark.parametrize(
    "words", [("Male (M)", "Female (F)"), ("M - Male", "F - Female"), ("Nam/Male", "Nữ/Female")]
)
def test_a_sex_said_twice(read, people, words):
    frame = people.replace(dict(zip(("male", "female"), words, strict=True)))
    assert_same_people(read(frame).survey, people)


@pytest.mark.parametrize("separator", [" ", "\t"])
def test_row_numbers_without_a_header_cell_as_r_writes_them(read, people, separator):
    text = people.set_axis(people.index + 1).to_csv(sep=separator, index_label=False)
    assert_same_people(read(text).survey, people)
