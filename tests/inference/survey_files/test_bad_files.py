"""Wrong, empty, cut and oversized files are refused with the cause."""

import datetime
import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from inference.survey_files import errors
from inference.survey_files.limits import MAX_BYTES, MAX_ROWS
from inference.survey_files.reader import read_survey
from tests.inference.survey_files.samples import (
    as_xlsx,
    as_xpt,
    as_zip,
    members_of,
    nhanes_cycle,
    rows_of,
    simulate,
)

SHEET = "xl/worksheets/sheet1.xml"
SAVED = {
    "csv": simulate(12).assign(id=range(12)).to_csv(index=False).encode(),
    "xlsx": as_xlsx({"Data": rows_of(simulate(12))}),
    "xpt": as_xpt(pd.merge(*nhanes_cycle(simulate(12), 1))),
}


def workbook_with(more_rows, **members):
    parts = members_of(SAVED["xlsx"]) | members
    parts[SHEET] = parts[SHEET].replace(b"</sheetData>", more_rows.encode() + b"</sheetData>")
    return as_zip(parts)


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xef\xbb\xbf",
        " \n\n",
        "sex,age,height,weight",
        "sex,age,height,weight\n,,,\n",
        as_zip({}),
        as_xlsx({"A": []}),
    ],
    ids=range(7),
)
def test_empty(refusal, content):
    assert refusal(errors.EmptyFileError, content).source == "file0"


@pytest.mark.parametrize(
    ("content", "looks_like"),
    [
        (b"%PDF-1.7 ...", "PDF"),
        (b"\x89PNG\r\n", "PNG"),
        (gzip.compress(b"sex,age"), "GZIP"),
        (as_zip({"word/document.xml": "<w/>"}), "DOCX"),
        (as_zip({"inner.zip": as_zip({"a.csv": SAVED["csv"]})}), "ZIP"),
        (np.random.default_rng(0).bytes(5000), None),
        (bytes(5000), None),
    ],
    ids=range(7),
)
def test_wrong_format(refusal, content, looks_like):
    assert refusal(errors.WrongFormatError, content).looks_like == looks_like


def test_some_other_table(refusal):
    error = refusal(errors.MissingColumnsError, "date,price\n2024-01-01,3\n")
    assert (error.missing, error.columns) == (("sex", "age", "height", "weight"), ("date", "price"))


def test_no_such_file(tmp_path):
    for path in (tmp_path, tmp_path / "absent.csv"):
        with pytest.raises(errors.CannotOpenError):
            read_survey([path])


@pytest.mark.parametrize("end", ["fem", "female,", "female,3", "female,30,16", "female,30,160,55."])
def test_csv_cut_in_a_row(refusal, people, end):
    assert refusal(errors.DamagedFileError, people.to_csv(index=False) + end).row == 62


def test_csv_cut_in_a_quoted_cell(refusal, people):
    assert refusal(errors.DamagedFileError, people.to_csv(index=False) + 'male,30,170,"7').source == "file0"


@pytest.mark.parametrize(
    ("kind", "lost"), [("xlsx", 1), ("xlsx", 2000), ("xpt", 1), ("xpt", 160), ("xpt", 2400)]
)
def test_binary_file_cut(refusal, kind, lost):
    assert refusal(errors.DamagedFileError, SAVED[kind][:-lost]).source == "file0"


def test_a_date_that_the_workbook_reader_cannot_hold(refusal):
    parts = members_of(as_xlsx({"Data": [["sex", "age"], ["male", datetime.date(2000, 1, 1)]]}))
    parts[SHEET] = parts[SHEET].replace(b"36526", b"-1e18")
    assert refusal(errors.DamagedFileError, as_zip(parts)).source == "file0"


def test_too_many_bytes(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as huge:
        huge.truncate(MAX_BYTES + 1)
    with pytest.raises(errors.TooLargeError) as caught:
        read_survey([tmp_path / "huge.csv"])
    assert caught.value.what == "bytes"


def test_too_many_rows(refusal):
    assert refusal(errors.TooLargeError, "sex,age,height,weight\n" + "m\n" * (MAX_ROWS + 200)).what == "rows"


def test_a_wide_header_over_many_short_rows(refusal):
    text = "sex,age,height,weight" + "," * 10_000 + "\n" + "m,1\n" * 10_000
    assert refusal(errors.TooLargeError, text).what == "cells"


def test_archives_that_expand_hugely(refusal):
    for content in (as_zip({"a.csv": "0" * 30_000_000}), workbook_with(" " * 30_000_000)):
        assert refusal(errors.TooLargeError, content).what == "unpacked_bytes"


@pytest.mark.parametrize(
    "rows",
    [
        '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>',
        "<row r='14'><c t='n' r = 'xfd999999' ><v>1</v></c></row>",
        '<row r="1000000">' + "<c/>" * 9000 + "<c><v>1</v></c></row>",
        '<row r="1000000"><c r="XFD14"/><c><v>1</v></c></row>',
        "<row/>" * 900_000 + "<row>" + "<c/>" * 9000 + "<c><v>1</v></c></row>",
    ],
    ids=[
        "corner",
        "odd spelling",
        "cells without addresses",
        "after an empty cell",
        "rows without addresses",
    ],
)
def test_a_tiny_sheet_with_one_far_cell(refusal, rows):
    assert refusal(errors.TooLargeError, workbook_with(rows)).what == "cells"


def test_far_formatting_is_harmless(read):
    assert len(read(workbook_with('<row r="1048576"><c r="XFD1048576" s="0"/></row>')).survey) == 12


def test_one_long_text_in_many_cells(refusal):
    strings = f"<sst><si><t>{'x' * 1_000_000}</t></si></sst>"
    rows = "".join(f'<row r="{row}"><c r="A{row}" t="s"><v>0</v></c></row>' for row in range(14, 1000))
    workbook = workbook_with(rows, **{"xl/sharedStrings.xml": strings})
    assert refusal(errors.TooLargeError, workbook).what == "unpacked_bytes"


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    kind=st.sampled_from([*SAVED, "sheet"]),
    place=st.floats(0, 1),
    patch=st.binary(max_size=4) | st.text('0123456789,;"\n.-e<>', max_size=4).map(str.encode),
)
def test_damage_gives_a_survey_or_a_refusal(read, kind, place, patch):
    parts = members_of(SAVED["xlsx"])
    content = SAVED.get(kind, parts[SHEET])
    start = int(place * len(content))
    content = content[:start] + patch + content[start + len(patch) :]
    try:
        survey = read(as_zip(parts | {SHEET: content}) if kind == "sheet" else content).survey
    except errors.SurveyFileError:
        return
    assert np.isfinite([survey.age, survey.height_cm, survey.weight_kg, survey.survey_weight]).all()
