"""Reads NCD-RisC's national statistics."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from babel.core import get_global
from numpy.polynomial import Polynomial

from inference.body import SEXES, Floats, Sex
from inference.world.profile import AGES, age_pattern

# The year of the BMI statistics, and so of the estimates.
YEAR = 2022

_CATEGORIES = ["bmi_lt_18_5", "bmi_18_5_20", "bmi_20_25", "bmi_25_30", "bmi_30_35", "bmi_35_40", "bmi_ge_40"]
# South Sudan has no heights of its own, and was part of Sudan when all its adults were born.
_HEIGHTS_FROM = {"SSD": "SDN"}
# A few countries' means have dents where their source's fit failed. A quartic in age passes over them.
_MEAN_BMI_DEGREE = 4


@dataclass(frozen=True)
class Statistics:
    """Of one sex in one country."""

    shares: Floats  # of the standard population in each BMI category
    low: Floats  # with `high`, their 95% uncertainty interval
    high: Floats
    bmi_by_age: Floats  # the `age_pattern` of log mean BMI
    birth_years: Floats
    height_at_18_cm: Floats

    def log_height_at_18(self, year: int) -> Floats:
        """For the people of each age in that year. Those born after the last cohort are as tall as it."""
        height_cm: Floats = np.interp(year - AGES, self.birth_years, self.height_at_18_cm)
        return np.log(height_cm)


Nation = dict[Sex, Statistics]


def read_nations(folder: Path) -> dict[str, Nation]:
    """By alpha-2 code, in lower case and in order."""
    categories, means, heights = (
        pd.read_csv(folder / name).groupby(["iso3", "sex"])
        for name in (f"bmi_categories_{YEAR}.csv", f"mean_bmi_by_age_{YEAR}.csv", "height_by_birth_year.csv")
    )
    aliases = get_global("territory_aliases")
    iso3_of = {aliases[iso3][0].lower(): iso3 for iso3 in categories["iso3"].first()}
    return {
        country: {
            sex: _statistics(
                categories.get_group((iso3, sex)),
                means.get_group((iso3, sex)),
                heights.get_group((_HEIGHTS_FROM.get(iso3, iso3), sex)).sort_values("birth_year"),
            )
            for sex in SEXES
        }
        for country, iso3 in sorted(iso3_of.items())
    }


def _statistics(categories: pd.DataFrame, means: pd.DataFrame, heights: pd.DataFrame) -> Statistics:
    row = categories.iloc[0]
    shares, low, high = np.array([[row[name + end] for name in _CATEGORIES] for end in ("", "_lo", "_hi")])
    middle_ages = [AGES[-1] if group.endswith("plus") else int(group[:2]) + 2 for group in means["age_group"]]
    log_mean_bmi = Polynomial.fit(middle_ages, np.log(means["mean_bmi"]), _MEAN_BMI_DEGREE)
    return Statistics(
        shares,
        low,
        high,
        bmi_by_age=age_pattern(log_mean_bmi(AGES)),
        birth_years=heights["birth_year"].to_numpy(float),
        height_at_18_cm=heights["mean_height_cm"].to_numpy(float),
    )
