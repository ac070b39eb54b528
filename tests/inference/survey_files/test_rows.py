"""Which rows count, for a fit and for scoring."""

import numpy as np
import pandas as pd
import pytest

from inference.survey_files import errors
from inference.survey_files.reader import read_rows
from tests.inference.survey_files.samples import (
    assert_same_people,
    simulate,
)


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        *[(f"male,30,{cell},70", "missing") for cell in ("", "NA", "n/a", "-", "#N/A", "-3", "0", "999")],
        ("male,30,175,998", "missing"),
        ("non-binary,30,175,70", "missing"),
        ("male,30,tall,70", "unreadable"),
        ("male,30,inf,70", "unreadable"),
        ("male,30,175,70,5", "unreadable"),
        ("male,1,75,10", "age_out_of_range"),
        ("male,130,175,70", "age_out_of_range"),
        ("male,30,1750,70", "out_of_range"),
        ("male,30,175,700", "out_of_range"),
        ("male,17,66,60", "implausible"),
        ("male,17,266,70", "implausible"),
        ("male,3,170,60", "implausible"),
        ("male,30,175,25", "implausible"),
    ],
)
def test_a_faulty_row_is_dropped_and_counted(read, people, row, reason):
    reading = read(people.to_csv(index=False) + row + "\n")
    assert_same_people(reading.survey, people)
    assert (reading.report.rows_read, reading.report.dropped) == (61, {reason: 1})


def test_real_extremes_stay(read, people):
    extremes = "male,30,229,140\nfemale,40,120,35\nmale,35,175,280\nfemale,20,165,30\nfemale,99,150,99\n"
    assert len(read(people.to_csv(index=False) + extremes).survey) == 65


def test_many_ages_of_99_are_a_code(read, people):
    people.loc[:4, "age"] = 99
    assert read(people).report.dropped == {"missing": 5}


def test_survey_weights_must_be_positive(read):
    frame = simulate(5).assign(survey_weight=[1, 0, -1, None, 2])
    assert read(frame).report.dropped == {"no_survey_weight": 3}


def test_identical_rows_are_different_people_unless_an_id_repeats(read, people):
    assert len(read(pd.concat([people, people])).survey) == 120
    numbered = people.assign(id=range(60))
    reading = read(pd.concat([numbered, numbered.assign(weight=80)]))
    assert_same_people(reading.survey, people)
    assert reading.report.dropped == {"repeated_id": 60}


@pytest.mark.parametrize(
    "ids", [{"household_id": 1}, {"id": ["", "", "a"] + [""] * 57}, {"id": "1.23457E+11"}]
)
def test_what_tells_nobody_apart_drops_nobody(read, people, ids):
    assert len(read(people.assign(**ids)).survey) == 60


def test_an_id_within_households_is_asked_about(read, refusal, people):
    frame = people.assign(id=[1, 2, 3] * 20)
    assert refusal(errors.UnclearIdError, frame).column == "id"
    assert len(read(frame, options="id=none").survey) == 60


def test_many_unreadable_values_are_an_error_with_an_example(refusal, people):
    text = "Our survey\n\n" + people.assign(age=[30, 30, "18-24"] * 20).to_csv(index=False)
    error = refusal(errors.UnreadableColumnError, text)
    assert (error.column, error.count, error.row, error.value) == ("age", 20, 6, "18-24")


def test_mixed_units_are_an_error(refusal, people):
    people.loc[40:, "height"] /= 2.54
    error = refusal(errors.ImplausibleColumnError, people)
    assert (error.column, error.count, error.row) == ("height", 20, 42)


def test_unquoted_decimal_commas_between_commas_are_an_error(refusal, people):
    assert refusal(errors.RaggedRowsError, people.to_csv(index=False).replace(".", ",")).row == 2


def test_nothing_usable_is_an_error(refusal, people):
    assert refusal(errors.EmptyColumnError, people.assign(weight="")).column == "weight"
    assert refusal(errors.NoUsableRowsError, people.assign(age=1990)).dropped == {"age_out_of_range": 60}


def test_scoring_keeps_every_row_in_its_place(save):
    lines = [
        "name,id,sex,age,height_cm,weight_kg,survey_weight,pregnant",
        "Ann Lee,1,female,30.5,160,55,0,yes",
        "Ann Lee,1,female,30,160,55,oops,no",
        "",
        "Bo Chan,2,male,30,260,80,,no",
        ",,,,,,,",
        "Cy Diaz,3,robot,30,170,70,1,no",
        "Di Eto,4,male,30,170,-5,1,no",
        "Ed Fox,5,male,200,170,70,1,no",
        "Flo Gil,,,,,,,",
    ]
    rows = read_rows(save("\n".join(lines)))
    assert rows.valid.tolist() == [True] * 3 + [False] * 5
    assert rows.age[:3].tolist() == [30, 30, 30]
    assert rows.is_male[:3].tolist() == [False, False, True]
    assert np.isnan(rows.height_cm[3:]).all()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sex,age,height,weight\nM,25,168,58", [168, 58]),
        ("sex,age,height,weight\nm,25,1.8,110", [180, 110]),
        ("sex,age,height,weight\nf,25,65,100", [165.1, 45.359237]),
        ("sex,age,height,weight\nf,3,95,14", [95, 14]),
        ("sex,age,height_cm,weight_kg\nf,25,150,300", [150, 300]),
    ],
)
def test_scoring_a_single_row(save, text, expected):
    rows = read_rows(save(text))
    assert [*rows.height_cm, *rows.weight_kg] == expected


def test_scoring_keeps_the_place_of_every_row_under_the_header(save):
    header, person = "sex,age,height_cm,weight_kg", "male,25,168,58"
    lines = [header, ",,,", person, "", header, person, "Total,,,", ",,,", "not a person", ""]
    assert np.flatnonzero(valid := read_rows(save("\n".join(lines))).valid).tolist() == [1, 3]
    assert len(valid) == 7


@pytest.mark.parametrize(
    "heading",
    [
        "sex,age,height_cm,weight_lb",
        "sex,weight_kg,height_cm,age",
        "Name,Gender,Age,Height",
        "sex,age,height_cm,weight_kg\n,,in,lb",
    ],
)
def test_a_second_table_with_other_columns_or_units_is_refused(save, refusal, people, heading):
    rows = people.to_csv(index=False, header=False)
    text = f"sex,age,height_cm,weight_kg\n{rows}\n{heading}\n{rows}"
    assert refusal(errors.SecondTableError, text).row == 63
    with pytest.raises(errors.SecondTableError):
        read_rows(save(text))


def test_a_summary_under_the_people_is_nobody(read, people):
    summary = "Sex,Mean age,Mean height,Mean weight\nmale,44,176,78\nfemale,43,163,66\n"
    assert_same_people(read(people.to_csv(index=False) + summary).survey, people)


def test_a_header_repeated_in_other_words_continues_the_table(read, people):
    more = people[30:].rename(columns=str.upper).rename(columns={"SEX": "Gender"})
    assert_same_people(read(people[:30].to_csv(index=False) + more.to_csv(index=False)).survey, people)


def test_scoring_a_single_invalid_row(save):
    assert read_rows(save("sex,age,height,weight\nmale,25,,heavy\n")).valid.tolist() == [False]
