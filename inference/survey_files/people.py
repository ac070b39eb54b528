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
from inference.survey_files.units import BareColumn, age_unit, height_unit, weight_unit
from inference.survey_files.upload import Upload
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
    passed_over: tuple[str, ...]

    def use_at(self, row: int, role: Role) -> ColumnUse:
        return self.uses[int(self.frame[f"{role}_table"].iloc[row]), role]


def read_people(files: Sequence[Path | Upload], options: ReadOptions, for_fitting: bool) -> People:
    tables, skipped = read_tables(files, options)
    _check_named_columns(tables, options)
    reader = ValueReader(tables, options, for_fitting)
    frame = combine(tables, [reader.frame(index) for index in range(len(tables))])
    age = _ages(frame, reader)
    height_cm = _heights(frame, reader, age)
    weight_kg = _weights(frame, reader, age, height_cm)
    sex = frame["sex"].to_numpy(float)
    passed_over = tuple(dict.fromkeys(name for table in tables for name in table.passed_over))
    return People(sex, np.floor(age), height_cm, weight_kg, frame, reader.uses, tuple(skipped), passed_over)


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
    heights = frame["height"].to_numpy(float)
    stated = [column.stated for _, column, _ in _bare_columns(frame, reader, "height")] or ["cm"]
    height_units = set(filter(None, stated)) if all(stated) else {"cm", "m", "mm", "in", "ft"}
    for index, column, rows in _bare_columns(frame, reader, "age"):
        unit = age_unit(column, age[rows], heights[rows], height_units)
        age[rows] *= UNIT_SIZES[unit]
        reader.uses[index, "age"] = column.with_units(unit)
    return age.round(_DECIMALS)


def _heights(frame: pd.DataFrame, reader: ValueReader, age: Floats) -> Floats:
    heights = frame["height"].to_numpy(float, copy=True)
    for index, column, rows in _bare_columns(frame, reader, "height"):
        bare = heights[rows]
        # Typed columns mix 1.68 with 168, and neither can be taken for the other.
        metres = within(bare * 100, HEIGHT_RANGE_CM) & (bare % 1 > 0)
        is_mixed = column.stated is None and metres.any() and np.mean(within(bare, HEIGHT_RANGE_CM)) > 0.02
        if is_mixed:
            bare = np.where(metres, bare * 100, bare)
        unit = height_unit(column, bare, age[rows])
        heights[rows] = (bare if unit == "cm" else heights[rows]) * UNIT_SIZES[unit]
        reader.uses[index, "height"] = column.with_units(
            *(("cm", "m") if is_mixed and unit == "cm" else (unit,))
        )
    return heights.round(_DECIMALS)


def _weights(frame: pd.DataFrame, reader: ValueReader, age: Floats, height_cm: Floats) -> Floats:
    weights = frame["weight"].to_numpy(float, copy=True)
    for index, column, rows in _bare_columns(frame, reader, "weight"):
        height_use = reader.uses.get((index, "height"))
        imperial = height_use is not None and height_use.units[:1] in (("in",), ("ft",))
        unit = weight_unit(column, weights[rows], height_cm[rows], age[rows], imperial)
        weights[rows] *= UNIT_SIZES[unit]
        reader.uses[index, "weight"] = column.with_units(unit)
    return weights.round(_DECIMALS)
