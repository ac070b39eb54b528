"""The same people come out, however their file was laid out and saved."""

import csv

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from inference.survey_files import errors
from tests.inference.survey_files.samples import (
    as_csv,
    as_xlsx,
    assert_same_people,
    rows_of,
    simulate,
)

LANGUAGES = {
    "en": (["Gender", "Age (years)", "Body height [cm]", "WeightKg"], "M", "F", "Zoë O’Neil", "cp1252"),
    "vi": (["Giới tính", "Tuổi", "Chiều cao (cm)", "Cân nặng"], "Nam", "Nữ", "Trần Thị Hà", "cp1258"),
    "ru": (["Пол", "Возраст, лет", "Рост, см", "Масса тела (кг)"], "м", "ж", "Иванова", "cp1251"),
    "es": (["Género", "Edad (años)", "Estatura", "Peso en kg"], "Varón", "Mujer", "Núñez", "cp1252"),
    "pt": (["Gênero", "Idade", "Altura", "Peso (kg)"], "Homem", "Mulher", "Conceição", "cp1252"),
    "id": (["Jenis Kelamin", "Umur", "Tinggi Badan", "BB (kg)"], "L", "P", "Siti", "cp1252"),
}
# Windows-1258 keeps most tone marks as characters of their own.
TONES_APART = str.maketrans(
    {
        "ớ": "ơ\u0301",
        "ổ": "ô\u0309",
        "ề": "ê\u0300",
        "ặ": "ă\u0323",
        "ữ": "ư\u0303",
        "ầ": "â\u0300",
        "ị": "i\u0323",
    }
)

LAYOUTS = {
    "title": lambda rows: [["Height and weight by sex and age"], [], *rows],
    "title that names the columns": lambda rows: [["Sex", "age", "height", "weight survey"], [], *rows],
    "export details": lambda rows: [["Exported", "2024-03-01"], ["Rows", 60], ["Age", "adults"], *rows],
    "group names": lambda rows: [["Person", "", "Measurements", ""], *rows],
    "merged header": lambda rows: [["sex", "age", "Body", ""], ["", "", "height", "weight"], *rows[1:]],
    "units row": lambda rows: [rows[0], ["", "years", "cm", "kg"], *rows[1:]],
    "empty rows": lambda rows: [[], *rows[:9], [], ["", "", "", ""], [" "], *rows[9:], ["", "", "", ""]],
    "empty columns": lambda rows: [["", *row[:2], "", *row[2:], ""] for row in rows],
    "header again": lambda rows: [*rows[:30], rows[0], *rows[30:]],
    "footer": lambda rows: [*rows, ["Mean", 40, 170, 70], [], ["Source: our clinic"], ["* in shoes"]],
    "total under names": lambda rows: [
        ["name", *rows[0]],
        *(["Soma", *row] for row in rows[1:]),
        ["Total", "", 9],
    ],
    "other columns": lambda rows: [
        [*rows[0], "knee height", "BMI", "note"],
        *([*row, 50, 22, 'a,"b"\nc'] for row in rows[1:]),
    ],
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("saved", [as_csv, lambda rows: as_xlsx({"Data": rows})], ids=["csv", "xlsx"])
def test_layouts(read, people, layout, saved):
    reading = read(saved(LAYOUTS[layout](rows_of(people))))
    assert_same_people(reading.survey, people)
    assert (reading.report.rows_read, reading.report.dropped) == (60, {})


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "legacy"])
@pytest.mark.parametrize("count", [4, 3000])
@pytest.mark.parametrize("english_header", [False, True])
def test_languages_and_encodings(read, language, encoding, count, english_header):
    people = simulate(count)
    names, male, female, name, legacy = LANGUAGES[language]
    frame = people.replace({"male": male, "female": female})
    frame = frame if english_header else frame.set_axis(names, axis=1).assign(name=name)
    text = frame.to_csv(index=False, sep=";", decimal=",")
    saved = text.translate(TONES_APART).encode(legacy) if encoding == "legacy" else text.encode(encoding)
    assert_same_people(read(saved).survey, people)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    order=st.permutations(range(4)),
    delimiter=st.sampled_from(",;\t| "),
    decimal=st.sampled_from(".,"),
    lineterminator=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    case=st.sampled_from([str.lower, str.upper, str.title]),
    last_line_ends=st.booleans(),
)
def test_any_dialect(read, people, order, delimiter, decimal, lineterminator, quoting, case, last_line_ends):
    rows = [[case(str(row[place])).replace(".", decimal) for place in order] for row in rows_of(people)]
    text = as_csv(rows, delimiter=delimiter, lineterminator=lineterminator, quoting=quoting)
    assert_same_people(read(text if last_line_ends else text.rstrip()).survey, people)


@pytest.mark.parametrize(
    "cells",
    [
        ["987", "1,234", "12,345", "1,234,567"],
        ["987", "1.234", "12.345", "1.234.567"],
        ["987,0", "1.234", "12.345,0", "1234567"],
        ["987", "1 234", "12\u00a0345", "1'234'567"],
        ["9.87E+02", "1,234.00", "12345.0", "1234567"],
    ],
)
def test_thousands_separators(read, cells):
    survey = read(simulate(4).assign(survey_weight=cells)).survey
    assert survey.survey_weight.tolist() == [987, 1234, 12345, 1234567]


@pytest.mark.parametrize(
    "cells", [["1", "1.234", "2.500"], ["0,875", "1,234", "12,345"], ["987", "1.234", "2.5"]]
)
def test_three_decimals_are_not_thousands(read, cells):
    assert read(simulate(3).assign(survey_weight=cells)).survey.survey_weight[1] == 1.234


def test_a_footer_without_a_line_end_is_not_a_cut_row(read, people):
    assert_same_people(read(people.to_csv(index=False) + "Source: our clinic, spring").survey, people)


def test_without_a_header_columns_go_by_number(read, refusal, people):
    text = people.to_csv(index=False, header=False)
    assert refusal(errors.MissingColumnsError, text).columns == ("1", "2", "3", "4")
    assert_same_people(read(text, options="sex=1 age=2 height=3 weight=4").survey, people)


def test_a_table_in_the_middle_of_a_sheet_with_merged_cells(read, refusal, people):
    people = people.sort_values("sex")
    rows = [[], [], *([None, None, *row] for row in rows_of(people))]
    assert_same_people(read(as_xlsx({"Team": rows}, merged=["C4:C33", "C34:C63"])).survey, people)
    for row in rows[10:]:
        row[3] = "old"
    assert refusal(errors.UnreadableColumnError, as_xlsx({"Team": rows})).row == 11


def test_a_csv_file_saved_as_one_column_of_a_workbook(read, people):
    lines = people.to_csv(index=False).splitlines()
    assert_same_people(read(as_xlsx({"Data": [[line] for line in lines]})).survey, people)
