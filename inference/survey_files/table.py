"""The needed columns of one file or sheet, as text, whatever format they came in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from inference.survey_files.headers import Header, unit_in
from inference.survey_files.report import NEEDED_ROLES, Role
from inference.survey_files.vocabulary import SUMMARY_ROW, UNITS, is_missing, key_of

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Column:
    """Each distinct cell is held once, so that the work on text does not grow with the rows."""

    name: str
    texts: list[str]
    codes: NDArray[np.intp]  # for each row, its place in `texts`
    unit: str | None = None

    @classmethod
    def of(cls, name: str, cells: "pd.Series[Any] | NDArray[Any]") -> "Column":
        codes, distinct = pd.factorize(np.asarray(cells), use_na_sentinel=False)
        texts = [cell.strip() if type(cell) is str else cell_text(cell) for cell in distinct.tolist()]
        return cls(name, texts, codes)

    def cell(self, row: int) -> str:
        return self.texts[int(self.codes[row])]

    def where(self, test: Callable[[str], object]) -> Mask:
        return np.fromiter(map(test, self.texts), bool, len(self.texts))[self.codes]

    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes, minlength=len(self.texts))

    def take(self, rows: Mask) -> "Column":
        codes, used = pd.factorize(self.codes[rows])
        return replace(self, texts=[self.texts[code] for code in used.tolist()], codes=codes)


@dataclass(frozen=True)
class Table:
    source: str
    names: tuple[str, ...]
    columns: dict[Role, Column]
    row_numbers: NDArray[np.intp]  # as a spreadsheet shows them
    ragged: Mask  # rows with more cells than the header
    sheet: str | None = None

    def __len__(self) -> int:
        return len(self.row_numbers)

    @property
    def needed_roles(self) -> frozenset[Role]:
        return frozenset(NEEDED_ROLES).intersection(self.columns)


def cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return "" if cell != cell else repr(cell).removesuffix(".0")
    return (cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)).strip()


def build_table(
    source: str, header: Header, positions: dict[Role, int], cells: dict[int, Column], first_row: int
) -> Table:
    """From the columns at `positions`, the first column, and any that overflows the header."""
    columns = {role: cells[position] for role, position in positions.items()}
    units = {role: unit_in(column.name, role) for role, column in columns.items() if role in UNITS}
    is_data = ~_decoration(list(columns.values()), cells[0], columns.get("sex"))
    if is_data.any() and (stated := _units_row(columns, int(is_data.argmax()))):
        units |= stated
        is_data[is_data.argmax()] = False
    if not is_data.all():
        columns = {role: column.take(is_data) for role, column in columns.items()}
    overflow = cells.get(len(header.names))
    return Table(
        source,
        header.names,
        {
            role: replace(column, unit=units.get(role))
            for role, column in columns.items()
            if role in NEEDED_ROLES or not all(map(is_missing, column.texts))
        },
        np.flatnonzero(is_data) + first_row,
        (overflow.where(bool) if overflow else np.zeros_like(is_data))[is_data],
    )


def _decoration(columns: Sequence[Column], first: Column, sex: Column | None) -> Mask:
    """Rows that are nobody: empty ones, notes, totals, and the header again."""
    rest_empty = np.ones(len(first.codes), bool)
    repeats_header = np.zeros(len(first.codes), np.int8)
    for column in columns:
        if column is not first and rest_empty.any():
            rest_empty &= ~column.where(bool)
        if column.name and column.name in column.texts:
            repeats_header += column.where(column.name.__eq__)
    decoration = (repeats_header >= 2) | first.where(SUMMARY_ROW.match)
    if sex is not None:
        decoration |= sex.where(SUMMARY_ROW.match)
    if rest_empty.any():
        decoration[rest_empty] |= first.take(rest_empty).where(_is_blank_or_note)
    return decoration


def _is_blank_or_note(text: str) -> bool:
    return not text[:1].isalnum() or " " in text or ":" in text


def _units_row(columns: dict[Role, Column], row: int) -> dict[Role, str]:
    """The units in a row of them under the header. Empty if the row holds data."""
    cells = {role: key_of(column.cell(row)) for role, column in columns.items() if role in UNITS}
    if any(letter.isdigit() for cell in cells.values() for letter in cell):
        return {}
    return {role: UNITS[role][cell] for role, cell in cells.items() if cell in UNITS[role]}
