"""The needed columns of one file or sheet, as text, whatever format they came in."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from inference.survey_files.headers import Header, meaning_of, unit_in
from inference.survey_files.report import NEEDED_ROLES, Role
from inference.survey_files.vocabulary import ROLES, SUMMARY_ROW, UNITS, is_missing, key_of, words_of

Mask = NDArray[np.bool_]

# What stands in the first cell for a line of a text file that has nothing on it.
BLANK_LINE = "#"

_PROBE_ROWS = 10_000
# Under another header, no more rows than this are a summary rather than people.
_MOST_SUMMARY_ROWS = 10


@dataclass(frozen=True)
class Column:
    """Cells that repeat are held once, so that the work on text does not grow with the rows."""

    name: str
    texts: list[str]
    codes: NDArray[np.intp]  # for each row, its place in `texts`
    unit: str | None = None

    @classmethod
    def of(cls, name: str, cells: "pd.Series[Any] | NDArray[Any]") -> "Column":
        codes, distinct = np.arange(len(cells)), np.asarray(cells)
        # Ids and survey weights hardly repeat, and looking for their repeats would cost more than it saves.
        if len(pd.unique(distinct[:_PROBE_ROWS])) < 0.9 * _PROBE_ROWS:
            codes, distinct = pd.factorize(distinct, use_na_sentinel=False)
        texts = [cell.strip() if type(cell) is str else cell_text(cell) for cell in distinct.tolist()]
        return cls(name, texts, codes)

    def cell(self, row: int) -> str:
        return self.texts[int(self.codes[row])]

    def where(self, test: Callable[[str], object], among: Mask | None = None) -> Mask:
        if among is None:
            return np.fromiter(map(test, self.texts), bool, len(self.texts))[self.codes]
        passed = np.zeros_like(among)
        passed[among] = self.take(among).where(test)
        return passed

    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes, minlength=len(self.texts))

    def take(self, rows: Mask) -> "Column":
        codes, used = pd.factorize(self.codes[rows])
        return replace(self, texts=[self.texts[code] for code in used.tolist()], codes=codes)


@dataclass(frozen=True, eq=False)
class Table:
    source: str
    names: tuple[str, ...]
    columns: dict[Role, Column]
    row_numbers: NDArray[np.intp]  # as a spreadsheet shows them
    passed_over: tuple[str, ...]  # columns whose names came second for some role
    ragged: Mask  # rows with more cells than the header
    places: Mask  # of all the rows under the header, those that are in this table: not totals, notes or gaps
    second_table_row: int | None  # where a long table with other columns or units starts
    sheet: str | None = None

    def __len__(self) -> int:
        return len(self.row_numbers)

    @property
    def needed_roles(self) -> frozenset[Role]:
        return frozenset(NEEDED_ROLES).intersection(self.columns)

    @property
    def is_whole(self) -> bool:
        return len(self.needed_roles) == len(NEEDED_ROLES)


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
    first = cells[0]
    label_only = np.ones(len(first.codes), bool)
    for column in columns.values():
        if column is not first and label_only.any():
            label_only &= ~column.where(bool)
    empty = first.where(lambda text: not text, among=label_only)
    is_data = ~(empty | _notes(first, label_only) | _totals(first, columns.get("sex")))
    headings = _headings(columns)
    is_data &= ~headings
    if is_data.any() and (stated := _units_row(columns, top := int(is_data.argmax()))):
        units |= stated
        is_data[top] = False
    other_table = _under_other_headings(columns, units, headings, is_data)
    is_second_survey = (is_data & other_table).sum() > _MOST_SUMMARY_ROWS
    is_data &= ~other_table
    if not is_data.all():
        columns = {role: column.take(is_data) for role, column in columns.items()}
    overflow = cells.get(len(header.names))
    return Table(
        source,
        header.names,
        columns={
            role: replace(column, unit=units.get(role))
            for role, column in columns.items()
            if role in NEEDED_ROLES or not all(map(is_missing, column.texts))
        },
        row_numbers=np.flatnonzero(is_data) + first_row,
        passed_over=tuple(
            name
            for position, name in enumerate(header.names)
            if position not in positions.values() and meaning_of(name)
        ),
        ragged=(overflow.where(bool) if overflow else np.zeros_like(is_data))[is_data],
        places=is_data[~first.where(BLANK_LINE.__eq__, among=label_only)],
        second_table_row=int(other_table.argmax()) + first_row if is_second_survey else None,
    )


def _between_first_and_last(rows: Mask) -> Mask:
    return np.logical_or.accumulate(rows) & np.logical_or.accumulate(rows[::-1])[::-1]


def _notes(first: Column, label_only: Mask) -> Mask:
    """Comments anywhere, and text above or below the data that is not just one more person's name."""
    holds_names = not label_only.all() and " " in first.cell(int(label_only.argmin()))
    outside = ~_between_first_and_last(~label_only)
    comments = first.where(lambda text: text and not text[0].isalnum(), among=label_only)
    return comments | first.where(
        lambda text: ":" in text or (" " in text and not holds_names), among=outside
    )


def _totals(first: Column, sex: Column | None) -> Mask:
    if sex is None:
        return first.where(SUMMARY_ROW.match)
    # Someone called Max has a sex.
    return sex.where(SUMMARY_ROW.match) | first.where(SUMMARY_ROW.match, among=sex.where(is_missing))


def _headings(columns: dict[Role, Column]) -> Mask | np.bool_:
    """Rows that repeat the header, or head a table of their own."""
    repeats = sum(
        column.where(column.name.__eq__)
        for column in columns.values()
        if column.name and not column.name.isdigit() and column.name in column.texts
    )
    names = sum(column.where(_mentions_a_role) for role, column in columns.items() if role in NEEDED_ROLES)
    return np.logical_or(repeats > 1, names > 2)


def _mentions_a_role(text: str) -> bool:
    return text[:1].isalpha() and (
        meaning_of(text) is not None or not ROLES.keys().isdisjoint(words_of(text))
    )


def _under_other_headings(
    columns: dict[Role, Column], units: dict[Role, str | None], headings: Mask | np.bool_, is_data: Mask
) -> Mask:
    """The rows from each heading that disagrees with the header, down to the next heading."""

    def agrees(role: Role, row: int) -> bool:
        column, cell = columns[role], columns[role].cell(row)
        meaning = meaning_of(cell)
        unit_below = _units_row(columns, min(row + 1, len(is_data) - 1)).get(role)
        is_same_role = cell in (column.name, "") or (meaning is not None and meaning.role == role)
        unit = unit_below or unit_in(cell or column.name, role)
        return is_same_role and (role not in ("height", "weight") or unit == units[role])

    under = np.zeros_like(is_data)
    # Above the first person, a heading only says more about the header.
    starts = np.flatnonzero(headings & np.logical_or.accumulate(is_data)).tolist()
    for start, end in pairwise([*starts, len(is_data)]):
        under[start:end] = not all(agrees(role, start) for role in NEEDED_ROLES if role in columns)
    return under


def _units_row(columns: dict[Role, Column], row: int) -> dict[Role, str]:
    """The units in a row of them under the header. Empty if the row holds data."""
    cells = {role: key_of(column.cell(row)) for role, column in columns.items() if role in UNITS}
    if any(letter.isdigit() for cell in cells.values() for letter in cell):
        return {}
    return {role: UNITS[role][cell] for role, cell in cells.items() if cell in UNITS[role]}
