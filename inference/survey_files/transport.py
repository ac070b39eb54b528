"""SAS transport files, as NHANES publishes them. The layout is in SAS technical paper TS-140."""

import io
import struct
import warnings
from typing import Any

import numpy as np
import pandas as pd

from inference.survey_files.errors import DamagedFileError, EmptyFileError, TooLargeError
from inference.survey_files.headers import choose_columns, find_header
from inference.survey_files.limits import MAX_ROWS
from inference.survey_files.options import ReadOptions
from inference.survey_files.table import Column, Table, build_table

SIGNATURE = b"HEADER RECORD*******LIBRARY HEADER RECORD"
_CARD_BYTES = 80
_CHUNK_ROWS = 100_000
# pandas turns the format's zero into 5.4e-79.
_SMALLEST_NUMBER = 1e-70


def read_transport(data: bytes, source: str, options: ReadOptions) -> Table:
    reader, count = _open(data, source)
    header = find_header([reader.columns], options)
    positions = choose_columns(header.names, options, source)
    wanted = sorted({0, *positions.values()})
    with warnings.catch_warnings(action="ignore", category=pd.errors.PerformanceWarning):
        frame = pd.concat(reader.read(_CHUNK_ROWS).iloc[:, wanted] for _ in range(0, count, _CHUNK_ROWS))
    cells = {}
    for position, (name, series) in zip(wanted, frame.items(), strict=True):
        values = series.to_numpy()
        if values.dtype == float:
            values = np.where(np.abs(values) < _SMALLEST_NUMBER, 0.0, values)
        cells[position] = Column.of(str(name), values)
    return build_table(source, header, positions, cells, first_row=1)


def _open(data: bytes, source: str) -> tuple[Any, int]:
    """pandas' reader, whose stubs omit its attributes, and the number of rows."""
    if len(data) % _CARD_BYTES:
        raise DamagedFileError(source)
    try:
        reader: Any = pd.read_sas(io.BytesIO(data), format="xport", iterator=True)
        count, leftover = divmod(len(data) - reader.record_start, reader.record_length)
    except (ValueError, TypeError, KeyError, ZeroDivisionError, struct.error) as error:
        raise DamagedFileError(source) from error
    # The format has no row count: only blanks may follow the last whole row.
    if data[len(data) - leftover :].strip(b" ") or leftover >= _CARD_BYTES:
        raise DamagedFileError(source, count + 1)
    if reader.nobs <= 0:
        raise EmptyFileError(source)
    if reader.nobs > MAX_ROWS:
        raise TooLargeError(source, "rows", MAX_ROWS)
    return reader, reader.nobs
