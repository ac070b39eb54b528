"""Measuring a workbook's sheets before they are loaded.

The reader fills the rectangle around a sheet's cells, and copies a shared text into each cell that uses it.
Either can turn a tiny file into a request for more memory than there is, which ends the process.
"""

import re
from collections.abc import Iterator
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray

from inference.survey_files.errors import TooLargeError
from inference.survey_files.limits import MAX_BYTES, MAX_SHEET_CELLS

_HARMLESS_CELLS = 2_000_000
_PIECE_BYTES = 4_000_000

# A cell whose tag closes itself carries only formatting, and takes no room.
_FILLED_ADDRESS = re.compile(rb"""r\s*=\s*["']([A-Za-z]+)(\d{1,12})[^<>]*+(?<!/)>""")
_ANY_ADDRESS = re.compile(rb"""r\s*=\s*["']([A-Za-z]*)(\d{1,12})""")
_CELL_WITHOUT_ADDRESS = re.compile(rb"""c(?<=[<:]c)(?! r=)(?=[\s/>])(?![^<>]*\sr=)""")
_ROW_WITHOUT_ADDRESS = re.compile(rb"""row(?<=[<:]row)(?=[\s/>])(?![^<>]*\sr=)""")
_STRING_START = re.compile(rb"<(?:\w+:)?si[\s/>]")
_STRING_USE = re.compile(rb"""t\s*=\s*["']s["'][^<>]*+>\s*<[\w:]+>\s*(\d{1,9})""")


def refuse_huge_sheets(archive: ZipFile, source: str) -> None:
    string_bytes = _shared_string_bytes(archive)
    for member in archive.infolist():
        xml = archive.read(member)
        if b"sheetData" not in xml:
            continue
        # A cell takes tens of bytes to write, so a sheet of more cells than bytes is nearly all gaps.
        most_cells = min(MAX_SHEET_CELLS, max(_HARMLESS_CELLS, len(xml)))
        if _cells_spanned(xml) > most_cells:
            raise TooLargeError(source, "cells", most_cells)
        could_be_too_much = int(string_bytes.max()) * xml.count(b"v>") // 2 > MAX_BYTES
        if could_be_too_much and _text_bytes(xml, string_bytes) > MAX_BYTES:
            raise TooLargeError(source, "unpacked_bytes", MAX_BYTES)


def _shared_string_bytes(archive: ZipFile) -> NDArray[np.int64]:
    names = [name for name in archive.namelist() if name.lower() == "xl/sharedstrings.xml"]
    xml = b"".join(map(archive.read, names))
    return np.diff([*(found.start() for found in _STRING_START.finditer(xml)), len(xml), len(xml)])


def _pieces(xml: bytes) -> Iterator[bytes]:
    """Whole rows, a few megabytes at a time, which bounds the lists of matches."""
    start = 0
    while start < len(xml):
        end = xml.find(b"row>", start + _PIECE_BYTES) + 1 or len(xml)
        yield xml[start:end]
        start = end


def _cells_spanned(xml: bytes) -> int:
    # A cell without an address follows the cell or the row before it, filled or not.
    all_addressed = not _CELL_WITHOUT_ADDRESS.search(xml)
    width = height = 0
    for piece in _pieces(xml):
        addresses = (_FILLED_ADDRESS if all_addressed else _ANY_ADDRESS).findall(piece)
        width = max([width, *map(_column_number, {letters for letters, _ in addresses})])
        height = max([height, *map(int, {digits for _, digits in addresses})])
    if not all_addressed:
        width += max(len(_CELL_WITHOUT_ADDRESS.findall(row)) for row in xml.split(b"row>"))
        height += len(_ROW_WITHOUT_ADDRESS.findall(xml))
    return width * height


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[:8].upper()[::-1]))


def _text_bytes(xml: bytes, string_bytes: NDArray[np.int64]) -> int:
    uses = (np.array(list(map(int, _STRING_USE.findall(piece))), np.intp) for piece in _pieces(xml))
    return sum(int(string_bytes.take(used, mode="clip").sum()) for used in uses)
