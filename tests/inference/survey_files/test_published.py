"""Real surveys, as their publishers saved them."""

import numpy as np
import pandas as pd

from inference.survey_files.reader import read_survey


def assert_same_survey(survey, other, tolerance=0):
    for name in ("is_male", "age", "height_cm", "weight_kg"):
        np.testing.assert_allclose(getattr(survey, name), getattr(other, name), atol=tolerance)


def test_vietnam_is_its_tidy_twin(shared):
    published, tidy = (
        read_survey([shared / "data" / folder / "vietnam_2016.csv"]).survey
        for folder in ("as-published", "surveys")
    )
    assert_same_survey(published, tidy)
    assert (published.is_male & (published.age >= 18) & (published.age <= 29)).sum() == 383


def test_nhanes_is_the_last_cycle_of_its_tidy_twin(shared):
    published = read_survey(sorted((shared / "data/as-published").glob("*.xpt"))).survey
    tidy_path = shared / "data/surveys/us_nhanes_2015_2023.csv"
    tidy = read_survey([tidy_path]).survey.take(pd.read_csv(tidy_path)["cycle"].to_numpy() == "2021-2023")
    assert_same_survey(published, tidy, tolerance=0.05)  # the twin is rounded to one decimal
    np.testing.assert_allclose(published.survey_weight * 2 / 7.2, tidy.survey_weight, rtol=1e-5)


def test_nlsy97_loses_only_its_dirty_rows(shared):
    reading = read_survey([shared / "data/as-published/nlsy97.csv"])
    assert reading.report.dropped["missing"] == 152
    assert len(reading.survey) > 8000
    assert 100 < reading.survey.height_cm.min() < reading.survey.height_cm.max() < 235


def test_tidy_surveys_lose_next_to_nothing(shared):
    reports = [read_survey([path]).report for path in (shared / "data/surveys").glob("*.csv")]
    assert min(report.rows_kept / report.rows_read for report in reports) > 0.999
