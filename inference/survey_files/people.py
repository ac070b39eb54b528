"""Every row of the files as a person in metric units, before any is dropped."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd

from inference.body import HEIGHT_RANGE_CM, Floats
from inference.survey_files.combining import combine
from inference.survey_files.errors import NoSuchNameError
from inference.survey_files.formats import read_tables
from inference.survey_files.headers import position_of
from inference.survey_files.options import NO_COLUMN, ReadOptions
from inference.survey_files.plausibility import within
from inference.survey_files.quantities import UNIT_SIZES
from inference.survey_files.report import ColumnUse, Role
from inference.survey_files.table import Mask, Table
from inference.survey_files.units import BareColumn, height_unit, weight_unit
from inference.survey_files.values import ValueReader

# Enough to undo the float error of a conversion, so that 1.68 m is exactly 168 cm.
_DECIMALS = 8


@dataclass(frozen=True)
class People:
    """Values are NaN where missing and infinite where unreadable."""

    sex: Floats  # 1 for male, 0 for female
    age: Floats
    height_cm: Floats
    weight_kg: Floats
    frame: pd.DataFrame  # the optional columns, and where each value came from
    uses: dict[tuple[int, Role], ColumnUse]  # by table and role
    skipped_sources: tuple[str, ...]

    def use_at(self, row: int, role: Role) -> ColumnUse:
        return self.uses[int(self.frame[f"{role}_table"].iloc[row]), role]


def read_people(paths: Sequence[Path], options: ReadOptions, for_fitting: bool) -> People:
    tables, skipped = read_tables(paths, options)
    _check_named_columns(tables, options)
    reader = ValueReader(tables, options, for_fitting)
    frame = combine(tables, [reader.frame(index) for index in range(len(tables))])
    age = _ages(frame, reader)
    height_cm = _heights(frame, reader, age)
    weight_kg = _weights(frame, reader, age, height_cm)
    sex = frame["sex"].to_numpy(float)
    return People(sex, np.floor(age), height_cm, weight_kg, frame, reader.uses, tuple(skipped))


def _check_named_columns(tables: Sequence[Table], options: ReadOptions) -> None:
    for role in get_args(Role):
        name = options.column(role)
        if (
            name
            and name.lower() != NO_COLUMN
            and all(position_of(name, table.names) is None for table in tables)
        ):
            raise NoSuchNameError(role, name, tuple(name for table in tables for name in table.names if name))


def _bare_columns(
    frame: pd.DataFrame, reader: ValueReader, role: Role
) -> Iterator[tuple[int, BareColumn, Mask]]:
    bare = frame[f"{role}_bare"].to_numpy(bool, na_value=False)
    for (index, column_role), column in reader.bare_columns.items():
        if column_role == role and (rows := bare & (frame[f"{role}_table"].to_numpy() == index)).any():
            yield index, column, rows


def _ages(frame: pd.DataFrame, reader: ValueReader) -> Floats:
    age = frame["age"].to_numpy(float, copy=True)
    for index, column, rows in _bare_columns(frame, reader, "age"):
        age[rows] *= UNIT_SIZES[column.stated or "years"]
        reader.uses[index, "age"] = column.with_unit(column.stated or "years")
    return age.round(_DECIMALS)


def _heights(frame: pd.DataFrame, reader: ValueReader, age: Floats) -> Floats:
    heights = frame["height"].to_numpy(float, copy=True)
    unstated_ages = (use for use in reader.uses.values() if use.role == "age" and use.unit_from_values)
    age_use = next(unstated_ages, None)
    for index, column, rows in _bare_columns(frame, reader, "height"):
        bare = heights[rows]
        unit = height_unit(column, bare, age[rows], age_use)
        sizes = np.full(len(bare), UNIT_SIZES[unit])
        # Typed columns mix 1.68 with 168, and neither can be taken for the other.
        if unit in ("cm", "m") and column.stated is None:
            sizes[within(bare * 100, HEIGHT_RANGE_CM) & (bare % 1 > 0)] = UNIT_SIZES["m"]
            sizes[within(bare, HEIGHT_RANGE_CM)] = UNIT_SIZES["cm"]
        heights[rows] = bare * sizes
        reader.uses[index, "height"] = column.with_unit(unit)
    return heights.round(_DECIMALS)


def _weights(frame: pd.DataFrame, reader: ValueReader, age: Floats, height_cm: Floats) -> Floats:
    weights = frame["weight"].to_numpy(float, copy=True)
    for index, column, rows in _bare_columns(frame, reader, "weight"):
        height_use = reader.uses.get((index, "height"))
        imperial = height_use is not None and height_use.units[:1] in (("in",), ("ft",))
        unit = weight_unit(column, weights[rows], height_cm[rows], age[rows], imperial)
        weights[rows] *= UNIT_SIZES[unit]
        reader.uses[index, "weight"] = column.with_unit(unit)
    return weights.round(_DECIMALS)
