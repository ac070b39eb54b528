"""Held-out accuracy on NHANES, with its calibration plot, and the shipped populations' own checks.

Usage: python -m benchmarks.accuracy DATA_FOLDER [--gamlss]    (gamlss takes about seven minutes)
"""

import argparse
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.stats import norm

from inference import shipped
from inference.body import Floats
from inference.calibration import CURVE_PERCENTILES, calibrate, observed_curve
from inference.fitted import FittedPopulation
from inference.fitting import fit_population
from inference.shipped.build import FILES
from inference.survey import Survey

FOLDS = 5
GAMLSS_SCRIPT = Path(__file__).with_name("gamlss.R")
PLOT = Path(__file__).parents[1] / "docs" / "pictures" / "nhanes-calibration.png"

# From training rows and test rows to the test rows' percentiles and log densities: [2, row].
Model = Callable[[pd.DataFrame, pd.DataFrame], Floats]


def survey_of(rows: pd.DataFrame) -> Survey:
    numbers = rows[["age", "height_cm", "weight_kg", "survey_weight"]].to_numpy(float).T
    return Survey((rows["sex"] == "male").to_numpy(), *numbers)


def _fit(train: pd.DataFrame) -> FittedPopulation:
    # No parent: the shipped one has seen the test rows.
    return fit_population(survey_of(train), parent=None, private=False)


def main_model(train: pd.DataFrame, test: pd.DataFrame) -> Floats:
    fitted, results = _fit(train), np.empty((2, len(test)))
    for sex in fitted.sexes:
        people = survey_of(test).of_sex(sex)
        scores = fitted.posterior(sex).score(people.age, people.height_cm, people.weight_kg)
        results[:, test["sex"] == sex] = scores.percentile, scores.log_density
    return results


def classic_model(train: pd.DataFrame, test: pd.DataFrame) -> Floats:
    results = np.empty((2, len(test)))
    for group in _fit(train).classic_groups:
        rows = (test["sex"] == group.sex) & test["age"].between(*group.ages)
        weights = norm(group.intercept + group.slope * test["height_cm"][rows], group.sigma)
        results[:, rows] = 100 * weights.cdf(test["weight_kg"][rows]), weights.logpdf(test["weight_kg"][rows])
    return results


def gamlss(train: pd.DataFrame, test: pd.DataFrame) -> Floats:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("train.csv", "test.csv", "out.csv")]
        train.to_csv(files[0])
        test.to_csv(files[1])
        subprocess.run(["Rscript", GAMLSS_SCRIPT, *files], check=True, capture_output=True)
        return pd.read_csv(files[2]).to_numpy().T


def held_out(model: Model, rows: pd.DataFrame) -> Floats:
    results = np.empty((2, len(rows)))
    for fold in range(FOLDS):
        is_test = rows["id"] % FOLDS == fold
        results[:, is_test] = model(rows[~is_test], rows[is_test])
    return results


def plot(percentiles: dict[str, Floats], survey_weight: Floats) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    axes.axhline(0, color="black", linewidth=0.8)
    for (name, percentile), marker in zip(percentiles.items(), "os^", strict=False):
        miss = observed_curve(percentile, survey_weight) - CURVE_PERCENTILES
        axes.plot(CURVE_PERCENTILES, miss, marker=marker, markersize=4, label=name)
    axes.set(title="Calibration on NHANES, held out", xlabel="The model's percentile")
    axes.set(ylabel="People below it, less the percentile (points)", xlim=(0, 100))
    axes.legend()
    figure.savefig(PLOT, dpi=120)


def report_nhanes(rows: pd.DataFrame, models: dict[str, Model]) -> None:
    survey = survey_of(rows)
    share = survey.survey_weight / survey.survey_weight.sum()
    results = {name: held_out(model, rows) for name, model in models.items()}
    print("| Model | Log score | Less the main model's | Calibration, mean | Worst |\n|---|---|---|---|---|")
    for name, (percentile, log_density) in results.items():
        cells, gap = calibrate(survey, percentile), log_density - results["Main"][1]
        standard_error = np.linalg.norm(share * (gap - share @ gap))
        print(
            f"| {name} | {share @ log_density:.4f} | {share @ gap:.4f} ± {standard_error:.4f} "
            f"| {cells.mean:.2f} | {cells.worst:.1f} |"
        )
    print(f"\nBy chance alone the mean would be {cells.by_chance:.2f}.\n")
    plot({name: percentile for name, (percentile, _) in results.items()}, survey.survey_weight)


def report_shipped() -> None:
    print(
        "| Population | People | Men's ages | Women's | Log score | Calibration, mean | By chance | Worst |"
    )
    print("|---" * 8 + "|")
    for code in shipped.CODES:
        fitted = FittedPopulation.from_bytes(shipped.read(code))
        checks, ages = fitted.checks, " | ".join("{}-{}".format(*fitted.ages(sex)) for sex in fitted.sexes)
        assert checks is not None
        print(
            f"| `{code}` | {checks.people:,} | {ages} | {checks.log_score:.3f} "
            f"| {checks.calibration_mean:.2f} | {checks.calibration_by_chance:.2f} "
            f"| {checks.calibration_worst:.1f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_folder", type=Path)
    parser.add_argument("--gamlss", action="store_true", help="needs Rscript, with gamlss, on PATH")
    options = parser.parse_args()
    models: dict[str, Model] = {"Main": main_model, "Classic": classic_model}
    if options.gamlss:
        models["R gamlss"] = gamlss
    report_nhanes(pd.read_csv(options.data_folder / FILES["us"]), models)
    report_shipped()


if __name__ == "__main__":
    main()
