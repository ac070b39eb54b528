"""XLSX workbooks."""

import io
from dataclasses import replace
from itertools import chain, islice
from operator import itemgetter
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from inference.survey_files.delimited import read_delimited
from inference.survey_files.errors import DamagedFileError, NoSuchNameError, TooLargeError
from inference.survey_files.headers import choose_columns, find_header, position_of
from inference.survey_files.limits import HEADER_SEARCH_ROWS, MAX_TABLES
from inference.survey_files.options import ReadOptions
from inference.survey_files.sexes import sex_named
from inference.survey_files.sheet_sizes import refuse_huge_sheets
from inference.survey_files.table import Column, Table, build_table, cell_text


def read_workbook(data: bytes, archive: ZipFile, source: str, options: ReadOptions) -> list[Table]:
    refuse_huge_sheets(archive, source)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = _sheets_to_read(workbook, options)
        if len(names) > MAX_TABLES:
            raise TooLargeError(source, "tables", MAX_TABLES)
        return [
            _read_sheet(
                workbook.get_sheet_by_name(name, load_merged_cells=True),
                f"{source}: {name}" if len(names) > 1 else source,
                options,
            )
            for name in names
        ]
    except BaseException as error:
        # The reader panics on the likes of a date out of range, with a class that cannot be imported.
        if isinstance(error, CalamineError) or type(error).__name__ == "PanicException":
            raise DamagedFileError(source) from error
        raise


def _sheets_to_read(workbook: CalamineWorkbook, options: ReadOptions) -> list[str]:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if options.sheet is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    names = tuple(sheet.name for sheet in sheets)
    if (position := position_of(options.sheet, names)) is None:
        raise NoSuchNameError("sheet", options.sheet, names)
    return [names[position]]


def _read_sheet(sheet: CalamineSheet, source: str, options: ReadOptions) -> Table:
    rows = sheet.iter_rows() if sheet.start else iter(())
    if sheet.width == 1 and any(lines := [cell_text(row[0]) for row in rows]):
        # A spreadsheet that expects another separator opens a CSV file as one column, and saves it so.
        return replace(read_delimited("\n".join([*lines, ""]).encode(), source, options), sheet=sheet.name)
    head = list(islice(rows, HEADER_SEARCH_ROWS + 1))
    header = find_header([list(map(cell_text, row)) for row in head], options)
    positions = choose_columns(header.names, options, source) if header.is_recognised else {}
    wanted = sorted({0, *positions.values()})
    body = list(map(itemgetter(*wanted), chain(head[header.row + 1 :], rows))) if positions else []
    grid = np.array(body, dtype=object).reshape(len(body), len(wanted))
    _fill_merged_cells(grid, sheet, header.row + 1, wanted)
    names = header.names or ("",)
    cells = {position: Column.of(names[position], grid[:, place]) for place, position in enumerate(wanted)}
    table = build_table(source, header, positions, cells, first_row=header.row + 2)
    if positions and "sex" not in positions and sex_named(sheet.name):
        sex = Column(sheet.name, [sheet.name], np.zeros(len(table), np.intp))
        table = replace(table, columns={"sex": sex, **table.columns})
    return replace(table, sheet=sheet.name)


def _fill_merged_cells(grid: NDArray[np.object_], sheet: CalamineSheet, top: int, wanted: list[int]) -> None:
    """A cell merged down a column, such as one "Male" beside a whole team, holds for each of its rows."""
    left = sheet.start[1] if sheet.start else 0
    filled_to = dict.fromkeys(wanted, top - 1)
    for (first, column), (last, last_column) in sorted(sheet.merged_cell_ranges or ()):
        if column == last_column and filled_to.get(column - left, first) < first < top + len(grid):
            place = wanted.index(column - left)
            grid[first - top : last - top + 1, place] = grid[first - top, place]
            filled_to[column - left] = last
