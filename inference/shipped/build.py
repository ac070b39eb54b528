"""Fits the shipped populations again: python -m inference.shipped.build DATA_FOLDER"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from inference import shipped
from inference.fitted import FittedPopulation
from inference.fitting import fit_population
from inference.survey_files.reader import SurveyReading, read_survey

# The first is the parent of the rest. docs/models.md credits the publishers.
FILES = {
    "us": "surveys/us_nhanes_2015_2023.csv",
    "vn": "surveys/vietnam_2016.csv",
    "us-nlsy97": "as-published/nlsy97.csv",
    "mx": "surveys/mexico_ensanut_2018.csv",
    "br": "surveys/brazil_pof_2017_2018.csv",
    "es": "surveys/spain_esde_2023.csv",
    "us-army": "surveys/us_army_ansur2_2012.csv",
}


def fit_all(data_folder: Path) -> Iterator[tuple[str, SurveyReading, FittedPopulation]]:
    parent = None
    for code, file in FILES.items():
        reading = read_survey([data_folder / file])
        fitted = fit_population(reading.survey, parent=parent, private=False)
        parent = parent or fitted
        yield code, reading, fitted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_folder", type=Path, help=f"holds {', '.join(FILES.values())}")
    data_folder = parser.parse_args().data_folder
    if missing := [file for file in FILES.values() if not (data_folder / file).is_file()]:
        parser.error(f"{data_folder} lacks {', '.join(missing)}")
    fits = list(fit_all(data_folder))
    for code, _, fitted in fits:
        if fitted.checks and fitted.checks.failures:
            raise SystemExit(
                f"{code} failed its checks ({', '.join(fitted.checks.failures)}); nothing was written"
            )
    for code, reading, fitted in fits:
        shipped.path_of(code).write_bytes(fitted.to_bytes())
        print(f"{code}: {fitted.people:,} people; rows dropped: {reading.report.dropped or 'none'}")


if __name__ == "__main__":
    main()
