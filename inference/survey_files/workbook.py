"""XLSX workbooks."""

import io
import re
from dataclasses import replace
from itertools import chain, islice
from operator import itemgetter
from zipfile import ZipFile

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from inference.survey_files.errors import DamagedFileError, NoSuchNameError, TooLargeError
from inference.survey_files.headers import choose_columns, find_header, position_of
from inference.survey_files.limits import HEADER_SEARCH_ROWS, MAX_BYTES, MAX_SHEET_CELLS, MAX_TABLES
from inference.survey_files.options import ReadOptions
from inference.survey_files.sexes import sex_named
from inference.survey_files.table import Column, Table, build_table, cell_text

_HARMLESS_CELLS = 2_000_000
_SCAN_BYTES = 4_000_000
# Cells and rows that hold something: a tag that closes itself carries only formatting.
_COLUMN_LETTERS = re.compile(rb"""r\s*=\s*["']([A-Za-z]+)\d+["'][^<>]*+(?<!/)>""")
_ROW_DIGITS = re.compile(rb"""r\s*=\s*["'][A-Za-z]*(\d{1,12})\d*["'][^<>]*+(?<!/)>""")
_CELL_WITHOUT_ADDRESS = re.compile(rb"""[<:]c(?=[\s/>])(?![^<>]*\sr=)""")
_STRING_START = re.compile(rb"<(?:\w+:)?si[\s/>]")
_STRING_USE = re.compile(rb"""t=["']s["'][^<>]*>\s*<[\w:]+>\s*(\d{1,9})""")


def read_workbook(data: bytes, archive: ZipFile, source: str, options: ReadOptions) -> list[Table]:
    _refuse_huge_sheets(archive, source)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = _sheets_to_read(workbook, options)
        if len(names) > MAX_TABLES:
            raise TooLargeError(source, "tables", MAX_TABLES)
        return [
            _read_sheet(
                workbook.get_sheet_by_name(name), f"{source}: {name}" if len(names) > 1 else source, options
            )
            for name in names
        ]
    except CalamineError as error:
        raise DamagedFileError(source) from error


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
    head = list(islice(rows, HEADER_SEARCH_ROWS + 1))
    header = find_header([list(map(cell_text, row)) for row in head], options)
    positions = choose_columns(header.names, options, source) if header.is_recognised else {}
    wanted = sorted({0, *positions.values()})
    body = list(map(itemgetter(*wanted), chain(head[header.row + 1 :], rows))) if positions else []
    grid = np.array(body, dtype=object).reshape(len(body), len(wanted))
    names = header.names or ("",)
    cells = {position: Column.of(names[position], grid[:, place]) for place, position in enumerate(wanted)}
    table = build_table(source, header, positions, cells, first_row=header.row + 2)
    if positions and "sex" not in positions and sex_named(sheet.name):
        sex = Column(sheet.name, [sheet.name], np.zeros(len(table), np.intp))
        table = replace(table, columns={"sex": sex, **table.columns})
    return replace(table, sheet=sheet.name)


def _refuse_huge_sheets(archive: ZipFile, source: str) -> None:
    """The reader fills the rectangle around a sheet's cells, and copies a shared text into each use.

    Either can ask for more memory than there is, which ends the process, so both are measured first.
    """
    string_bytes = np.zeros(1, np.int64)
    for member in archive.infolist():
        if member.filename.lower().endswith("sharedstrings.xml"):
            strings = archive.read(member)
            starts = [found.start() for found in _STRING_START.finditer(strings)]
            string_bytes = np.diff([*starts, len(strings), len(strings)])
    for member in archive.infolist():
        cells, text_bytes = _measure(archive.read(member), string_bytes)
        # A cell takes tens of bytes to write, so a sheet of more cells than bytes is nearly all gaps.
        most_cells = min(MAX_SHEET_CELLS, max(_HARMLESS_CELLS, member.file_size))
        if cells > most_cells:
            raise TooLargeError(source, "cells", most_cells)
        if text_bytes > MAX_BYTES:
            raise TooLargeError(source, "unpacked_bytes", MAX_BYTES)


def _measure(xml: bytes, string_bytes: np.typing.NDArray[np.int64]) -> tuple[int, int]:
    """The cells in the rectangle of a sheet, and the bytes of shared text that they use."""
    if b"sheetData" not in xml:
        return 0, 0
    width = height = text_bytes = start = 0
    while start < len(xml):
        end = xml.find(b"row>", start + _SCAN_BYTES) + 1 or len(xml)
        piece, start = xml[start:end], end
        width = max([width, *map(_column_number, set(_COLUMN_LETTERS.findall(piece)))])
        height = max([height, *map(int, set(_ROW_DIGITS.findall(piece)))])
        if _CELL_WITHOUT_ADDRESS.search(piece):
            width = max(width, *(len(_CELL_WITHOUT_ADDRESS.findall(row)) for row in piece.split(b"row>")))
        uses = np.array(list(map(int, _STRING_USE.findall(piece))), np.intp)
        text_bytes += int(string_bytes.take(uses, mode="clip").sum())
    return width * max(height, xml.count(b"row>") // 2), text_bytes


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[:8].upper()[::-1]))
