"""From a table's text to a frame of values, one row for each of its rows."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from inference.body import Floats
from inference.survey_files.errors import (
    EmptyColumnError,
    RaggedRowsError,
    SecondTableError,
    UnclearUnitError,
    UnreadableColumnError,
)
from inference.survey_files.headers import SPLITS, Split
from inference.survey_files.options import ReadOptions
from inference.survey_files.quantities import (
    MISSING,
    UNIT_SIZES,
    UNREADABLE,
    Quantities,
    could_be_feet_point_inches,
    read_quantities,
)
from inference.survey_files.report import ColumnUse, Measure, Role
from inference.survey_files.sexes import read_sexes
from inference.survey_files.table import Column, Mask, Table
from inference.survey_files.units import BareColumn
from inference.survey_files.vocabulary import UNITS, YES_WORDS, is_missing, key_of

# More faulty rows than both of these is a misread column, not a few slips.
_MOST_FAULTY_SHARE = 0.1
_MOST_FAULTY_ROWS = 2
_MISSING_CODES = (777, 888, 996, 997, 998, 999, 999.9, 999.99, 7777, 8888, 9998, 9999, 99999)
_SHORTEST_MM = 500
_UNIT_COLUMNS: dict[Role, Role] = {"height": "height_units", "weight": "weight_units"}
_NO_LABEL = frozenset(("", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "-", ".", "?"))
# NCHS weights each cycle to the whole country, so pooled cycles count by their length in years.
_NHANES_CYCLE_YEARS = {"wtmec2yr": 2.0, "wtmecprp": 3.2}


def is_too_many(faulty: Mask) -> bool:
    return bool(faulty.sum() > max(_MOST_FAULTY_ROWS, _MOST_FAULTY_SHARE * len(faulty)))


@dataclass
class ValueReader:
    """Reads the tables of one survey.

    Heights and weights may stay bare, since the ages that tell their unit may be in another table. Beside
    each, `*_bare` says which rows, `*_table` from which table, and `*_row` from which of its rows.
    """

    tables: list[Table]
    options: ReadOptions
    for_fitting: bool  # if not, each row stands for itself, and no share of faulty rows is too large
    uses: dict[tuple[int, Role], ColumnUse] = field(default_factory=dict)
    bare_columns: dict[tuple[int, Role], BareColumn] = field(default_factory=dict)

    def frame(self, index: int) -> pd.DataFrame:
        table = self.tables[index]
        if table.second_table_row is not None:
            raise SecondTableError(table.source, table.second_table_row)
        if self.for_fitting and is_too_many(table.ragged):
            first = int(table.row_numbers[table.ragged.argmax()])
            raise RaggedRowsError(table.source, int(table.ragged.sum()), first)
        values: dict[str, NDArray[np.generic] | pd.Series] = {}
        for role, column in table.columns.items():
            self.uses[index, role] = ColumnUse(role, column.name, table.source)
            match role:
                case "sex":
                    sexes, self.uses[index, role] = read_sexes(column, self.options, table.source)
                    values[role] = self._checked(table, role, sexes)
                case "age" | "height" | "weight":
                    values[role], values[f"{role}_bare"] = self._measures(index, role)
                    values[f"{role}_table"] = np.full(len(table), index, np.int16)
                    values[f"{role}_row"] = table.row_numbers.astype(np.int32)
                case "survey_weight":
                    values[role] = self._survey_weights(table)
                case "pregnant":
                    values[role] = column.where(lambda text: key_of(text.removesuffix(".0")) in YES_WORDS)
                case "id" | "stratum" | "cluster":
                    values[role] = _labels(column)
        frame = pd.DataFrame(values, copy=False)
        if self.for_fitting or table.places.all():
            return frame
        return frame.set_axis(np.flatnonzero(table.places)).reindex(range(len(table.places)))

    def _checked(self, table: Table, role: Role, values: Floats) -> Floats:
        unreadable = np.isinf(values)
        filled = ~np.isnan(values)
        column = table.columns[role]
        if self.for_fitting and not filled.any():
            raise EmptyColumnError(table.source, role, column.name)
        if is_too_many(unreadable[filled]) and (self.for_fitting or unreadable[filled].all()):
            first = int(unreadable.argmax())
            row, count = int(table.row_numbers[first]), int(unreadable.sum())
            raise UnreadableColumnError(table.source, role, column.name, count, row, column.cell(first))
        return np.where(table.ragged, UNREADABLE, values)

    def _measures(self, index: int, role: Measure) -> tuple[Floats, Mask]:
        table = self.tables[index]
        column = table.columns[role]
        option = self.options.unit(role)
        stated = option or column.unit
        values, bare, units = read_quantities(column, role, stated)
        values[(values < 0) | ((values == 0) & (role != "age"))] = MISSING
        # 998 is a code in a column of centimetres, and a child in a column of millimetres.
        if stated not in ("mm", "g", "days") and (stated or np.mean(values < _SHORTEST_MM) > 0.05):
            values[bare & np.isin(values, _MISSING_CODES)] = MISSING
        if self.for_fitting and _is_spike(values, 99):
            values[values == 99] = MISSING
        if option is None and role != "age" and (unit_column := table.columns.get(_UNIT_COLUMNS[role])):
            values, bare, units = _with_unit_column(Quantities(values, bare, units), unit_column, role)
        if (split := SPLITS.get(role)) and (rest := table.columns.get(split.rest)):
            values, bare, units = _with_rest(values, bare, rest, split), bare & False, (split.unit,)
        elif stated == "ft" and option is None and could_be_feet_point_inches(column):
            raise UnclearUnitError(
                table.source, role, column.name, float(np.median(values[bare])), ("ft", "ft.in")
            )
        use = self.uses[index, role] = ColumnUse(role, column.name, table.source, units)
        trusted = option is not None or not self.for_fitting
        self.bare_columns[index, role] = BareColumn(use, "ft" if stated == "ft.in" else stated, trusted)
        values = self._checked(table, role, values)
        return values, bare & np.isfinite(values)

    def _survey_weights(self, table: Table) -> Floats:
        column = table.columns["survey_weight"]
        values = self._checked(table, "survey_weight", read_quantities(column, "survey_weight").values)
        if years := _cycle_years(table):
            return values * (years / sum(map(_cycle_years, self.tables)))
        return values


def _cycle_years(table: Table) -> float:
    column = table.columns.get("survey_weight")
    return _NHANES_CYCLE_YEARS.get(key_of(column.name), 0.0) if column else 0.0


def _is_spike(values: Floats, code: int) -> bool:
    """A code for "no answer" is far commoner than its neighbours, where a real 99 is not."""
    count = int((values == code).sum())
    return count > _MOST_FAULTY_ROWS and count > int((np.abs(values - code) < 10).sum()) - count


def _with_unit_column(read: Quantities, column: Column, role: Role) -> Quantities:
    """Each row in the unit that stands beside it."""
    units = [UNITS[role].get(key_of(text)) for text in column.texts]
    sizes = np.array([UNIT_SIZES[unit] if unit else UNREADABLE for unit in units])[column.codes]
    named = read.bare & ~column.where(is_missing)
    all_units = tuple(dict.fromkeys(filter(None, (*units, *read.units))))
    return Quantities(np.where(named, read.values * sizes, read.values), read.bare & ~named, all_units)


def _with_rest(whole: Floats, bare: Mask, column: Column, split: Split) -> Floats:
    rest = read_quantities(column, split.rest).values
    rest = np.where(rest < 0, MISSING, np.where(column.where(bool), rest, 0))
    whole_metric = np.where(rest >= split.whole_from, 0, whole * UNIT_SIZES[split.unit])
    return np.where(bare, whole_metric + rest * UNIT_SIZES[split.rest_unit], whole)


def _labels(column: Column) -> pd.Series:
    """Ids and the like, as text. A long id that Excel has rounded to 1.2E+11 tells nobody apart."""
    labels = [None if text in _NO_LABEL or "E+" in text else text.removesuffix(".0") for text in column.texts]
    return pd.Series(np.array(labels, dtype=object)[column.codes], dtype=object, copy=False)
