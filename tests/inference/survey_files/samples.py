"""Simulated people, and the ways to save them."""

import csv
import io
import math
import struct
import zipfile

import numpy as np
import openpyxl
import pandas as pd
from numpy.testing import assert_allclose, assert_array_equal


def simulate(count=60, ages=(18, 70), seed=0, usual_bmi=24):
    rng = np.random.default_rng(seed)
    male = np.arange(count) % 2 == 0
    age = rng.integers(ages[0], ages[1] + 1, count)
    grown = np.interp(age, (2, 6, 12, 17), (0.53, 0.7, 0.9, 1))
    height = (np.where(male, 176, 163) * grown * rng.normal(1, 0.04, count)).round(1)
    bmi = usual_bmi * np.interp(age, (7, 18), (0.66, 1)) * rng.lognormal(0, 0.13, count)
    weight = (bmi * (height / 100) ** 2).round(1)
    sex = np.where(male, "male", "female")
    return pd.DataFrame({"sex": sex, "age": age, "height": height, "weight": weight})


def assert_same_people(survey, people):
    assert_array_equal(survey.is_male, people["sex"] == "male")
    assert_array_equal(survey.age, people["age"])
    assert_allclose(survey.height_cm, people["height"], atol=0.01)
    assert_allclose(survey.weight_kg, people["weight"], atol=0.01)


def rows_of(frame):
    return [list(frame.columns), *frame.astype(object).to_numpy().tolist()]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def as_xlsx(sheets, hidden=(), merged=()):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    saved = io.BytesIO()
    workbook.save(saved)
    return saved.getvalue()


def as_zip(members):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()


def members_of(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def as_xpt(frame):
    """Numeric columns in SAS transport format, version 5."""

    def cards(content):
        return content.ljust(-(-len(content) // 80) * 80)

    def heading(name, numbers="0" * 30):
        return cards(f"HEADER RECORD*******{name:8}HEADER RECORD!!!!!!!{numbers}".encode())

    stamp = "01JAN24:00:00:00"
    variables = b"".join(
        struct.pack(">hhhh8s40s8shhh2s8shhl52s", 1, 0, 8, place + 1, name.ljust(8).encode(),
                    b"", b"", 0, 0, 0, b"", b"", 0, 0, 8 * place, b"")
        for place, name in enumerate(frame.columns)
    )  # fmt: skip
    return b"".join(
        [
            heading("LIBRARY"),
            f"{'SAS     SAS     SASLIB  9.4     Linux':64}{stamp}{stamp:80}".encode(),
            heading("MEMBER", "000000000000000001600000000140"),
            heading("DSCRPTR"),
            f"{'SAS     SURVEY  SASDATA 9.4     Linux':64}{stamp}{stamp:80}".encode(),
            heading("NAMESTR", f"{len(frame.columns):010}" + "0" * 20),
            cards(variables),
            heading("OBS"),
            cards(b"".join(map(_ibm_float, frame.to_numpy(float).ravel()))),
        ]
    )


def _ibm_float(value):
    if math.isnan(value):
        return b"." + bytes(7)
    if value == 0:
        return bytes(8)
    exponent = -(-math.frexp(value)[1] // 4)
    return bytes([64 + exponent]) + int(value / 16.0**exponent * 2**56).to_bytes(7, "big")


def nhanes_cycle(people, first_id, weight_name="WTMEC2YR"):
    """The demographics and the body measures."""
    ids = first_id + np.arange(len(people))
    demographics = {
        "SEQN": ids,
        "RIAGENDR": np.where(people["sex"] == "male", 1, 2),
        "RIDAGEYR": people["age"],
        "RIDAGEMN": np.nan,
        "RIDEXPRG": np.nan,
        "WTINT2YR": 7.0,
        weight_name: 1000.0,
        "SDMVSTRA": first_id + ids % 3,
        "SDMVPSU": 1 + ids % 2,
    }
    measures = {"SEQN": ids, "BMXWT": people["weight"], "BMIHT": np.nan, "BMXHT": people["height"]}
    return pd.DataFrame(demographics), pd.DataFrame(measures)
