"""Which unit a column's bare numbers are in, judged by the bodies that each unit would give."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

import numpy as np

from inference.body import AGE_RANGE, Floats, bmi
from inference.survey_files.errors import UnclearUnitError
from inference.survey_files.options import UNIT_CHOICES
from inference.survey_files.plausibility import height_ratio
from inference.survey_files.quantities import UNIT_SIZES
from inference.survey_files.report import ColumnUse

# Where the median of a whole group can lie: from jockeys to basketball teams, from famine to obesity clinics.
_MEDIAN_HEIGHT_RATIO = (0.8, 1.25)
_WIDEST_HEIGHT_IQR = 0.17  # about twice that of men and women together
_BMI_AGES = (8, 18)
_LOWEST_MEDIAN_BMI = (12.5, 16.5)
_HIGHEST_MEDIAN_BMI = (26.0, 46.0)
# A handful of people can be further out than any group, and is too few to contradict a header.
_HANDFUL = 10
_HANDFUL_LEEWAY = 1.5
# A very thin group is believed only in the unit that goes with its heights.
_THIN_LEEWAY = 1.3
_MOST_OVERAGE_SHARE = 0.05
_OLDEST_IN_MONTHS_YEARS = 20
_SAMPLE_ROWS = 20_000


@dataclass(frozen=True)
class BareColumn:
    """A column whose numbers may need a unit."""

    use: ColumnUse
    stated: str | None  # by an option or the header
    trusted: bool  # whether to take the stated unit even against the values

    def with_units(self, *units: str) -> ColumnUse:
        judged = self.stated is None and units != ("years",)
        return replace(self.use, units=tuple(dict.fromkeys(units + self.use.units)), unit_from_values=judged)

    def unclear(self, values: Floats, units: tuple[str, ...]) -> UnclearUnitError:
        return UnclearUnitError(
            self.use.source, self.use.role, self.use.column, float(np.median(values)), units
        )


def age_unit(column: BareColumn, ages: Floats, heights: Floats, height_units: Collection[str]) -> str:
    """Years, unless the heights are those of children who are so many months old."""
    ages, heights = _sample(ages, heights)
    if column.stated or len(ages) < _HANDFUL:
        return column.stated or "years"

    def fits(years: Floats) -> bool:
        return any(_heights_fit(heights * UNIT_SIZES[unit], years) for unit in height_units)

    if not fits(ages / 12):
        return "years"
    if np.mean(ages > AGE_RANGE[1]) > _MOST_OVERAGE_SHARE and np.median(ages / 12) < _OLDEST_IN_MONTHS_YEARS:
        return "months"
    if fits(ages):
        return "years"
    raise column.unclear(ages, ("months", "years"))


def _heights_fit(height_cm: Floats, age: Floats) -> bool:
    lowest, highest = _MEDIAN_HEIGHT_RATIO
    return bool(lowest <= np.median(height_ratio(height_cm, age)) <= highest)


def height_unit(column: BareColumn, heights: Floats, age: Floats) -> str:
    heights, age = _sample(heights, age)
    unit = _settle(
        column, heights, ("cm", "m", "mm", "in"), lambda unit: _heights_fit(heights * UNIT_SIZES[unit], age)
    )
    # Kilograms look like inches and centimetres like pounds, but weights vary more than heights can.
    if unit == "in" and column.stated is None and len(heights) >= 3 * _HANDFUL:
        low, high = np.quantile(height_ratio(heights * UNIT_SIZES[unit], age), (0.25, 0.75))
        if high - low > _WIDEST_HEIGHT_IQR:
            raise column.unclear(heights, UNIT_CHOICES["height_unit"])
    return unit


def weight_unit(column: BareColumn, weights: Floats, height_cm: Floats, age: Floats, imperial: bool) -> str:
    """`imperial` says that the heights were in feet or inches, which makes pounds the likelier unit."""
    weights, height_cm, age = _sample(weights, height_cm, age)
    lowest = np.interp(age, _BMI_AGES, _LOWEST_MEDIAN_BMI)
    highest = np.interp(age, _BMI_AGES, _HIGHEST_MEDIAN_BMI) * (_HANDFUL_LEEWAY if len(age) < _HANDFUL else 1)
    likelier = "lb" if imperial and column.stated is None else "kg"

    def fits(unit: str, leeway: float = _THIN_LEEWAY) -> bool:
        index = bmi(height_cm, weights * UNIT_SIZES[unit])
        floor = lowest / leeway if unit == likelier else lowest
        return bool(np.median(index / floor) >= 1 and np.median(index / highest) <= 1)

    # Lean people in pounds look like heavy people in kilograms; heights in inches settle that.
    if imperial and column.stated is None and len(weights) and fits("lb", leeway=1):
        return "lb"
    return _settle(column, weights, ("kg", "lb", "g"), fits)


def _sample(*columns: Floats) -> list[Floats]:
    complete = np.flatnonzero(np.isfinite(columns).all(axis=0))
    rows = complete[:: len(complete) // _SAMPLE_ROWS + 1]
    return [values[rows] for values in columns]


def _settle(column: BareColumn, values: Floats, units: tuple[str, ...], fits: Callable[[str], bool]) -> str:
    if column.stated and (column.trusted or len(values) < _HANDFUL or fits(column.stated)):
        return column.stated
    if not len(values):  # no row is complete, so none will be used
        return units[0]
    fitting = tuple(filter(fits, units))
    if column.stated:
        if fitting:
            raise column.unclear(values, (*fitting, column.stated))
        return column.stated
    if len(fitting) != 1:
        raise column.unclear(values, fitting or UNIT_CHOICES[f"{column.use.role}_unit"])
    return fitting[0]
