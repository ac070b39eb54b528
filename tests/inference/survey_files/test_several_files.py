"""Several files, sheets or members of a ZIP make one survey."""

import pandas as pd
import pytest

from inference.survey_files import errors
from tests.inference.survey_files.samples import (
    as_xlsx,
    as_xpt,
    as_zip,
    assert_same_people,
    nhanes_cycle,
    rows_of,
    simulate,
)


@pytest.mark.parametrize("order", [1, -1])
def test_nhanes_files_are_joined(read, people, order):
    demographics, measures = nhanes_cycle(people, 100)
    demographics.loc[1, "RIDEXPRG"] = 1
    demographics.loc[3, "RIDEXPRG"] = 2
    demographics.loc[2, "WTMEC2YR"] = 0
    measures = measures.drop(index=0).sample(frac=1, random_state=0)
    reading = read(*[as_xpt(demographics), as_xpt(measures)][::order])
    assert_same_people(reading.survey, people[3:])
    assert reading.report.dropped == {"unmatched": 1, "pregnant": 1, "no_survey_weight": 1}
    assert set(reading.survey.survey_weight) == {1000}
    assert (len(set(reading.survey.stratum)), len(set(reading.survey.cluster))) == (3, 6)


def test_nhanes_cycles_count_by_their_length(read, people):
    later = simulate(seed=1)
    files = [*nhanes_cycle(people, 100), *nhanes_cycle(later, 500, "WTMECPRP")[::-1]]
    survey = read(*map(as_xpt, files)).survey
    assert_same_people(survey, pd.concat([people, later]))
    assert survey.survey_weight[[0, -1]] == pytest.approx([1000 * 2 / 5.2, 1000 * 3.2 / 5.2])


def test_a_zip_counts_as_its_files(read, people):
    demographics, measures = nhanes_cycle(people, 100)
    members = {
        "data/demo": as_xpt(demographics),
        "data/bmx": as_xlsx({"Sheet1": rows_of(measures.drop(columns="BMIHT"))}),
        "README.txt": "Height and weight by age and sex.\n",
        "codebook.pdf": b"%PDF-1.7",
        "__MACOSX/data/._demo": b"\0\5\26\7",
    }
    reading = read(as_zip(members))
    assert_same_people(reading.survey, people)
    assert set(reading.report.skipped_sources) == {"README.txt", "codebook.pdf"}


def test_half_a_survey_says_whether_a_partner_could_help(refusal, people):
    error = refusal(errors.MissingColumnsError, as_xpt(nhanes_cycle(people, 100)[0]))
    assert (error.missing, error.has_id) == (("height", "weight"), True)
    error = refusal(errors.MissingColumnsError, people.drop(columns="age"))
    assert (error.missing, error.has_id) == (("age",), False)


def test_files_of_different_cycles_do_not_join(refusal, people):
    error = refusal(errors.NoCommonIdsError, nhanes_cycle(people, 100)[0], nhanes_cycle(people, 500)[1])
    assert error.sources == ("file0", "file1")


def test_a_join_counts_no_id_twice(read, people):
    halves = [pd.concat([half, half[:2]]) for half in nhanes_cycle(people, 100)]
    reading = read(*halves)
    assert_same_people(reading.survey, people)
    assert reading.report.dropped == {"repeated_id": 4}


def test_a_join_refuses_ids_that_several_files_share(refusal, people):
    files = [*nhanes_cycle(people, 1), *nhanes_cycle(simulate(seed=1), 1)[::-1]]
    assert refusal(errors.UnclearIdError, *files).column == "SEQN"


def test_survey_weights_join_from_a_file_of_their_own(read, people):
    weights = pd.DataFrame({"id": range(60, 0, -1), "survey_weight": range(60, 0, -1)})
    survey = read(weights, people.assign(id=[f"{number:03}" for number in range(1, 61)])).survey
    assert survey.survey_weight.tolist() == list(range(1, 61))


def test_stacked_files_keep_their_own_units_and_ids(read, people):
    others = simulate(seed=1)
    imperial = others.assign(height=others["height"] / 2.54, weight=others["weight"] / 0.45359237)
    survey = read(people.assign(id=range(60)), imperial.assign(id=range(60))).survey
    assert_same_people(survey, pd.concat([people, others]))


def test_the_same_file_twice_counts_its_ids_once(read, people):
    numbered = people.assign(id=range(60))
    assert read(numbered, numbered).report.dropped == {"repeated_id": 60}


def test_a_file_that_lacks_a_column_is_not_passed_over(refusal, people):
    numbered = people.assign(id=range(60))
    assert refusal(errors.MissingColumnsError, numbered, numbered.drop(columns="age")).source == "file1"
    sheets = {"A": rows_of(people), "B": rows_of(people.drop(columns="age"))}
    assert refusal(errors.MissingColumnsError, as_xlsx(sheets)).source == "file2: B"


def test_sheets_are_stacked_and_the_rest_skipped(read, people):
    men, women = people[::2], people[1::2]
    sheets = {
        "About": [["Column", "Meaning"], ["sex", "Sex of the person"], ["height", "Height in cm"]],
        "Men": rows_of(men.drop(columns="sex")),
        "Women": rows_of(women.drop(columns="sex")),
        "Summary": [["sex", "height", "weight"], ["male", 176, 75]],
        "Blank": [],
        "Old": rows_of(people),
    }
    reading = read(as_xlsx(sheets, hidden=["Old"]))
    assert_same_people(reading.survey, pd.concat([men, women]))
    assert reading.report.skipped_sources == ("file0: About", "file0: Summary")


def test_a_raw_and_a_clean_sheet_are_asked_about(read, refusal, people):
    workbook = as_xlsx({"Raw": rows_of(people), "Clean copy": rows_of(people[5:])})
    assert refusal(errors.RivalSheetsError, workbook).sheets == ("Raw", "Clean copy")
    assert_same_people(read(workbook, options="sheet=clean copy").survey, people[5:])
    assert refusal(errors.NoSuchNameError, workbook, options="sheet=Final").names == ("Raw", "Clean copy")
