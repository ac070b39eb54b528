import numpy as np
import pandas as pd
import pytest

from benchmarks.accuracy import held_out, main_model, survey_of
from benchmarks.simulation import fit
from inference import shipped
from inference.calibration import calibrate
from inference.comparison import compare
from inference.fitted import FittedPopulation
from inference.shipped.build import FILES, fit_all
from inference.survey_files.reader import read_survey


def test_held_out_nhanes_is_at_least_level_with_gamlss(shared):
    rows = pd.read_csv(shared / "data" / FILES["us"])
    percentile, log_density = held_out(main_model, rows)
    assert np.average(log_density, weights=rows["survey_weight"]) >= -4.069
    assert calibrate(survey_of(rows), percentile).mean <= 1.6


def test_the_shipped_files_are_what_the_builder_makes_today(shared):
    assert tuple(FILES) == shipped.CODES
    for code, reading, fitted in fit_all(shared / "data"):
        on_disk = FittedPopulation.from_bytes(shipped.read(code))
        assert (on_disk.people, on_disk.checks.failures) == (fitted.people, ())
        assert compare(fitted, on_disk, reading.survey).mean_difference < 0.01, code


def test_nhanes_as_published_is_seen_to_be_top_coded(shared):
    files = [shared / "data" / "as-published" / name for name in ("DEMO_L.xpt", "BMX_L.xpt")]
    fitted = fit(read_survey(files).survey)
    assert [fitted.ages(sex) for sex in fitted.sexes] == [(2, 120), (2, 120)]


@pytest.mark.parametrize("name", ["france_inca2_2006_2007", "france_inca3_2014_2015", "spain_ense_2017"])
def test_other_real_surveys_pass_the_gate(shared, name):
    assert fit(read_survey([shared / "data" / "surveys" / f"{name}.csv"]).survey).checks.failures == ()
