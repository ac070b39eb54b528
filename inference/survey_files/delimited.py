"""CSV, TSV and their kin."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import charset_normalizer
import pandas as pd

from inference.survey_files.errors import DamagedFileError, EmptyFileError, TooLargeError, WrongFormatError
from inference.survey_files.headers import Header, choose_columns, find_header
from inference.survey_files.limits import HEADER_SEARCH_ROWS, MAX_COLUMNS, MAX_ROWS, MAX_SHEET_CELLS
from inference.survey_files.options import ReadOptions
from inference.survey_files.table import BLANK_LINE, Column, Table, build_table
from inference.survey_files.vocabulary import FEMALE_WORDS, MALE_WORDS, ROLES, SUMMARY_ROW, words_of

# What spreadsheets save text in, in the countries of our six languages.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "cp1258"]
_SURVEY_WORDS = frozenset(
    word for word in (*ROLES, *MALE_WORDS, *FEMALE_WORDS) if len(word) > 1 or not word.isascii()
)
_SEPARATORS = ",;\t| "
_HEAD_BYTES = 1_000_000
# Read as comments, blank lines are no rows, yet count towards the row numbers that errors give.
_BLANK_LINE = re.compile(rb"\n *(?=\n)")
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x19]")


def read_delimited(data: bytes, source: str, options: ReadOptions) -> Table:
    text = _as_utf8(data, source)
    if not text or text.isspace():
        raise EmptyFileError(source)
    line_count = text.count(b"\n") + 1
    if line_count > MAX_ROWS + HEADER_SEARCH_ROWS:
        raise TooLargeError(source, "rows", MAX_ROWS)
    lines = [line.decode(errors="replace") for line in islice(io.BytesIO(text[:_HEAD_BYTES]), 200)]
    separator, header = _find_layout(lines, options)
    if not header.is_recognised and len(_CONTROL_BYTES.findall(text, 0, 1000)) > 2:
        raise WrongFormatError(source)
    if len(header.names) > MAX_COLUMNS:
        raise TooLargeError(source, "columns", MAX_COLUMNS)
    positions = choose_columns(header.names, options, source) if header.is_recognised else {}
    width = len(header.names)
    body = _after_header(text, lines, separator, header) if positions else b""
    if _ends_mid_row(body, separator, width):
        raise DamagedFileError(source, line_count)
    # Short rows are padded to the header's width, which must not take far longer than the file is large.
    if width * line_count > max(MAX_SHEET_CELLS, len(text)):
        raise TooLargeError(source, "cells", MAX_SHEET_CELLS)
    wanted = sorted({0, width, *positions.values()})
    frame = _parse(body, separator, width, wanted, source)
    names = (*header.names, "")
    cells = {position: Column.of(names[position], frame.pop(str(position))) for position in wanted}
    return build_table(source, header, positions, cells, first_row=header.row + 2)


def _as_utf8(data: bytes, source: str) -> bytes:
    def sense(match: charset_normalizer.CharsetMatch) -> tuple[int, bool]:
        words = words_of(data[:2000].decode(match.encoding, errors="ignore"))
        return len(_SURVEY_WORDS.intersection(words)), match.encoding == "utf_8"

    # The library ranks encodings by how much a text looks like prose. No table does, so our words decide.
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False
    )
    if not matches:
        raise WrongFormatError(source)
    return str(max(matches, key=sense)).encode().replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _rows(lines: Sequence[str], separator: str) -> list[list[str]]:
    try:
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:  # a cell of over 128 KB: not a table, or not with this separator
        return []


def _find_layout(lines: Sequence[str], options: ReadOptions) -> tuple[str, Header]:
    """The separator under which the header makes the most sense."""
    layouts = []
    for separator in _SEPARATORS:
        rows = _rows(lines, separator)
        header = _with_row_numbers(find_header(rows, options), rows)
        # Any title splits at its spaces, so there the next row must split in the same way.
        if separator == " " and [len(row) for row in rows[header.row + 1 :][:1]] != [len(header.names)]:
            continue
        layouts.append((separator, header))
        if header.is_complete:
            break
    return max(layouts, key=lambda layout: (layout[1].score, len(layout[1].names)))


def _with_row_numbers(header: Header, rows: Sequence[list[str]]) -> Header:
    """R numbers the rows in a first column, and writes no cell for it in the header."""
    starts = [(row[:1], len(row)) for row in rows[header.row + 1 :][:3]]
    is_numbered = starts == [([number], len(header.names) + 1) for number in "123"]
    # With a separator at the end of each row, the first column is named, and the extra cell is empty.
    return replace(header, names=("", *header.names)) if is_numbered and rows[header.row + 1][-1] else header


def _after_header(text: bytes, lines: Sequence[str], separator: str, header: Header) -> bytes:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    for _ in islice(reader, header.row + 1):
        pass
    return text[sum(len(line.encode()) for line in lines[: reader.line_num]) :]


def _ends_mid_row(body: bytes, separator: str, width: int) -> bool:
    """Whether the last line is an unfinished row, rather than a whole one or a footer."""
    if body.endswith(b"\n"):
        return False
    if separator != " " and re.search(rb"[,;\t|]\d+\.\Z", body[-20:]):
        return True
    rows = _rows(body[-100_000:].decode(errors="replace").split("\n")[-20:], separator)
    if len(rows) < 2 or not rows[-1] or len(rows[-1]) >= width or len(rows[-2]) < width:
        return False
    start = rows[-1][0].strip()
    if not start or SUMMARY_ROW.match(start):
        return not start and len(rows[-1]) > 1
    if len(rows[-1]) > 1 and (" " not in start or any(cell[:1].isdigit() for cell in rows[-1][1:])):
        return True
    return start[0].isdigit() or any(row[0].startswith(start[:3]) for row in rows[:-1] if row)


def _parse(body: bytes, separator: str, width: int, wanted: list[int], source: str) -> pd.DataFrame:
    """One column more than the header has, to catch rows whose cells have slipped."""
    numbering = separator.join(map(str, range(width + 1))).encode() + b"\n"
    try:
        return pd.read_csv(
            io.BytesIO(_BLANK_LINE.sub(f"\n{BLANK_LINE}".encode(), numbering + body)),
            sep=separator,
            usecols=wanted,
            index_col=False,
            dtype=object,
            na_filter=False,
            skipinitialspace=True,
            skip_blank_lines=False,
        )
    except pd.errors.ParserError as error:
        raise DamagedFileError(source) from error
