import subprocess
import sys

import pytest

from bot.language import language_for
from bot.refit.file_errors import describe_file_error
from bot.refit.file_report import describe_report
from inference.survey_files import errors

ENGLISH = language_for("en")
TEXT = "<b>&{0}\n" + "x" * 5000
MANY = (TEXT,) * 500
ERRORS = [
    (errors.BadOptionError(TEXT, ("male=",)), "not an option"),
    (errors.CannotOpenError(TEXT), "cannot be opened"),
    (errors.EmptyFileError(TEXT), "empty"),
    (errors.WrongFormatError(TEXT), "not a CSV"),
    (errors.WrongFormatError(TEXT, "XLS"), "password"),
    (errors.WrongFormatError(TEXT, "PDF"), "PDF"),
    (errors.DamagedFileError(TEXT), "truncated"),
    (errors.DamagedFileError(TEXT, 62), "row 62"),
    (errors.TooLargeError(TEXT, "bytes", 500_000_000), "500 MB"),
    (errors.TooLargeError(TEXT, "rows", 5_000_000), "5,000,000"),
    (errors.MissingColumnsError(TEXT, ("age",), MANY, has_id=True), "another file"),
    (errors.NoSuchNameError("sheet", TEXT, MANY), "sheet="),
    (errors.RivalColumnsError(TEXT, "weight", (TEXT, "kg")), "weight=kg"),
    (errors.RivalSheetsError((TEXT, "Clean")), "sheet=Clean"),
    (errors.UnclearSexError(TEXT, TEXT, ("0", "1")), "male=1"),
    (errors.UnclearUnitError(TEXT, "weight", TEXT, 120, ("kg", "lb")), "weight_unit=lb"),
    (errors.UnclearIdError(TEXT, TEXT), "id=none"),
    (errors.EmptyColumnError(TEXT, "age", TEXT), "age="),
    (errors.UnreadableColumnError(TEXT, "age", TEXT, 20, 6, TEXT), "row 6"),
    (errors.ImplausibleColumnError(TEXT, "height", TEXT, 20, 6), "height_unit="),
    (errors.RaggedRowsError(TEXT, 20, 6), "semicolons"),
    (errors.SecondTableError(TEXT, 62), "row 62"),
    (errors.NoCommonIdsError(MANY), "no id"),
    (errors.NoUsableRowsError({"pregnant": 3}), "pregnant: 3"),
    (errors.KeptDataError(), "kept data"),
]


def test_every_error_is_listed():
    assert {type(error) for error, _ in ERRORS} == set(errors.SurveyFileError.__subclasses__())


@pytest.mark.parametrize(("error", "cause"), ERRORS, ids=[cause for _, cause in ERRORS])
def test_errors_name_their_cause_safely(error, cause):
    message = describe_file_error(error, ENGLISH)
    assert cause in message
    assert "<b>" not in message
    assert len(message) < 1500
    assert "xxx" not in f"{error} {error!r}"


def test_report(read, people):
    people.loc[0, "age"] = None
    frame = people.assign(height=people["height"] / 100).rename(columns={"weight": "<weight_kg>"})
    assert describe_report(read(frame).report, ENGLISH).splitlines() == [
        "Rows read: 60. Rows kept: 59.",
        "Sex: <code>sex</code> (male: <code>male</code>; female: <code>female</code>)",
        "Age: <code>age</code> (years)",
        "Height: <code>height</code> (metres, judging by the values)",
        "Weight: <code>&lt;weight_kg&gt;</code> (kilograms)",
        "Dropped, sex, age, height or weight missing: 1",
    ]


def test_the_bot_can_parse_options_and_word_results_without_pandas():
    imports = "bot.refit.file_errors, inference.survey_files.options, inference.survey_files.packing"
    code = f"import sys, {imports}; print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
