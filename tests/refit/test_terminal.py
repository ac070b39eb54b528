"""`weighin fit`, `refit` and `score`, and the download of NHANES."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from bot.errors import UserError
from bot.language import language_for
from bot.refit import nhanes
from tests.refit.surveys import csv, median_man, mixed_units, survey


def test_an_own_fit_is_not_named_after_the_shipped_survey_that_it_replaces(run, tmp_path):
    assert "Hanoi" in run("models", "vn").stdout
    (tmp_path / "own.csv").write_bytes(csv(survey()))
    run("fit", "vn", "own.csv")
    assert "Compared with: Vietnam\n" in run("ask", median_man(), "--population", "vn").stdout


def test_fit_refit_and_delete(run, tmp_path):
    (tmp_path / "a=b.csv").write_bytes(csv(survey().rename(columns={"height_cm": "Reach of head"})))
    done = run("fit", "club", "a=b.csv", "height=Reach of head", "year=2021-2023", "--plot", "plot.png")
    assert (done.returncode, done.stderr) == (0, "")
    assert "Uploaded survey 2021–2023, method not stated, 600 people" in done.stdout
    assert Image.open(tmp_path / "plot.png").format == "PNG"
    stored = b"".join(path.read_bytes() for path in (tmp_path / "data").iterdir())
    assert b"weighin survey" not in stored
    assert b"weight_kg.npy" not in stored

    (tmp_path / "a=b.csv").unlink()
    again = run("refit", "club", "method=self-reported")
    assert "Uploaded survey 2021–2023, self-reported, 600 people" in again.stdout
    assert "differ by 0 points" in again.stdout

    (tmp_path / "mixed.csv").write_bytes(csv(mixed_units()))
    (tmp_path / "few.csv").write_bytes(csv(survey(12)))
    for arguments, cause in [
        (("fit", "club", "mixed.csv"), "kilograms and pounds"),
        (("fit", "club", "few.csv"), "Too few people"),
        (("refit", "club", "--plot", "missing/plot.png"), "missing/plot.png"),
        (("delete", "club"), "--yes"),
    ]:
        failed = run(*arguments)
        assert (failed.returncode, failed.stdout) == (1, "")
        assert cause in failed.stderr

    wrong_key = {"WEIGHIN_SECRET_KEY": "these commands have no use for a key"}
    assert "Version 2 (live" in run("models", "club", **wrong_key).stdout
    assert "back on version 1" in run("rollback", "club", **wrong_key).stdout
    assert run("delete", "club", "--yes", **wrong_key).returncode == 0
    assert "Surveys kept, encrypted: 0" in run("stats", **wrong_key).stdout


def test_bare_refit_downloads_nhanes_once_and_imports_little(weighin, publisher):
    done = weighin("refit", PYTHONPROFILEIMPORTTIME="1")
    assert "us is live, as version 2" in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "pandas" in imported
    assert not imported & {"telegram", "matplotlib", "rich"}
    publisher.files.clear()
    assert "NHANES 2015–2023, measured, 1,200 people" in weighin("refit").stdout


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda server, patch: server.files.popitem(), "BMX_L.xpt (Not Found)"),
        (lambda server, patch: patch.setattr(server, "bytes_withheld", 80), "IncompleteRead"),
        (lambda server, patch: patch.setattr(nhanes, "MAX_FILE_MB", 0.001), "is over 0.001 MB"),
        (lambda server, patch: patch.setattr(nhanes, "_ALL_FILES_SECONDS", 0), "TimeoutError"),
    ],
)
def test_a_bad_download_is_refused_with_its_cause(publisher, monkeypatch, spoil, cause):
    spoil(publisher, monkeypatch)
    with pytest.raises(UserError) as refusal:
        nhanes.download(publisher.url, lambda _: None)
    assert cause in refusal.value.worded(language_for("en"))


def test_score_keeps_every_row_in_place_and_agrees_with_ask(run, tmp_path):
    (tmp_path / "men.csv").write_bytes(csv(survey(300, ages=(18, 25), male_share=1)))
    run("fit", "squad", "men.csv")
    rows = ["m,22,180,77.8", "f,22,165,60", "m,22,,70", "m,60,180,80", "m,22,120,200", "m,22,180,77.8"]
    (tmp_path / "rows.csv").write_text("\n".join(["sex,age,height_cm,weight_kg", *rows]))
    done = run("score", "squad", "rows.csv", WEIGHIN_SECRET_KEY="scoring has no use for any key at all")
    scores = pd.read_csv(io.StringIO(done.stdout))
    assert list(scores) == ["percentile", "low", "high", "log_density"]
    assert scores.isna().sum(axis=1).tolist() == [0, 4, 4, 0, 0, 0]
    assert scores.iloc[0].equals(scores.iloc[5].rename(0))
    assert 99 < scores["percentile"][4] < 100
    for warning in ("not valid: 1", "their sex: 1", "does not cover: 1", "very rare in squad: 1"):
        assert warning in done.stderr

    asked = json.loads(run("ask", median_man(), "--population", "squad", "--json").stdout)
    for name in ("percentile", "low", "high"):
        assert scores[name][0] == pytest.approx(asked[name], abs=0.3)


def test_scored_densities_are_per_kg_and_add_up_to_the_percentiles(run, tmp_path):
    weights_lb = np.arange(80, 600, 0.5)
    grid = pd.DataFrame({"sex": "f", "age": 40, "height_cm": 165, "mass": weights_lb})
    (tmp_path / "grid.csv").write_bytes(csv(grid))
    done = run("score", "us", "grid.csv", "weight_unit=lb")
    assert done.stderr == ""
    scores = pd.read_csv(io.StringIO(done.stdout))
    shares = np.exp(scores["log_density"]).cumsum() * 0.5 * 0.45359237
    assert np.abs(100 * shares - scores["percentile"]).max() < 0.6


def test_the_published_files_fit_with_no_options(run, shared):
    published = shared / "data/as-published"
    assert "is live" in run("fit", "youths", published / "nlsy97.csv").stdout
    twin = shared / "data/surveys/vietnam_2016.csv"
    assert "2,068 people" in run("fit", "hanoi", twin).stdout
    assert "differ by 0 points" in run("fit", "hanoi", published / "vietnam_2016.csv").stdout
