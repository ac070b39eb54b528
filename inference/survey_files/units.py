"""Which unit a column's bare numbers are in, judged by the bodies that each unit would give."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from inference.body import Floats, bmi
from inference.survey_files.errors import UnclearUnitError
from inference.survey_files.options import UNIT_CHOICES
from inference.survey_files.plausibility import height_ratio, within
from inference.survey_files.quantities import UNIT_SIZES
from inference.survey_files.report import ColumnUse

# Where the median of a whole group can lie: from jockeys to basketball teams, from famine to obesity clinics.
_MEDIAN_HEIGHT_RATIO = (0.8, 1.25)
_BMI_AGES = (8, 18)
_LOWEST_MEDIAN_BMI = (12.5, 16.5)
_HIGHEST_MEDIAN_BMI = (26.0, 46.0)
# A handful of people can be further out than any group, and is too few to contradict a header.
_HANDFUL = 10
_HANDFUL_LEEWAY = 1.5
_SAMPLE_ROWS = 20_000


@dataclass(frozen=True)
class BareColumn:
    """A column whose numbers may need a unit."""

    use: ColumnUse
    stated: str | None  # by an option or the header
    trusted: bool  # whether to take the stated unit even against the values

    def with_unit(self, unit: str) -> ColumnUse:
        units = tuple(dict.fromkeys((unit, *self.use.units)))
        return replace(self.use, units=units, unit_from_values=self.stated is None)


def height_unit(column: BareColumn, heights: Floats, age: Floats, age_use: ColumnUse | None) -> str:
    """`age_use` is the column of ages if nothing states their unit, for then the fault may be theirs."""
    heights, age = _sample(heights, age)

    def fits(unit: str, years: Floats = age) -> bool:
        return bool(within(np.median(height_ratio(heights * UNIT_SIZES[unit], years)), _MEDIAN_HEIGHT_RATIO))

    units = ("cm", "m", "mm", "in")
    if age_use and len(age) >= _HANDFUL and not any(map(fits, (*units, "ft"))):
        if any(fits(unit, age / 12) for unit in units):
            typical = float(np.median(age))
            raise UnclearUnitError(age_use.source, "age", age_use.column, typical, UNIT_CHOICES["age_unit"])
    return _settle(column, heights, units, fits)


def weight_unit(column: BareColumn, weights: Floats, height_cm: Floats, age: Floats, imperial: bool) -> str:
    weights, height_cm, age = _sample(weights, height_cm, age)
    lowest = np.interp(age, _BMI_AGES, _LOWEST_MEDIAN_BMI)
    highest = np.interp(age, _BMI_AGES, _HIGHEST_MEDIAN_BMI)

    def fits(unit: str) -> bool:
        index = bmi(height_cm, weights * UNIT_SIZES[unit])
        leeway = _HANDFUL_LEEWAY if len(weights) < _HANDFUL or unit == column.stated else 1
        low_leeway = leeway if unit in (column.stated, "kg") and not imperial else 1
        return bool(np.median(index / lowest) >= 1 / low_leeway and np.median(index / highest) <= leeway)

    # Lean people in pounds look like heavy people in kilograms; heights in inches settle that.
    if imperial and column.stated is None and len(weights) and fits("lb"):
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
    if len(fitting) == 1 and column.stated is None:
        return fitting[0]
    use = column.use
    choices = tuple(dict.fromkeys((*fitting, *filter(None, [column.stated])))) if fitting else ()
    raise UnclearUnitError(
        use.source,
        use.role,
        use.column,
        float(np.median(values)),
        choices or UNIT_CHOICES[f"{use.role}_unit"],
    )
