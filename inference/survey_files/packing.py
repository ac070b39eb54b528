"""A cleaned survey as compact bytes, so that nothing but its needed columns is kept."""

import io
import zlib
from dataclasses import fields
from zipfile import BadZipFile

import numpy as np

from inference.survey import Survey
from inference.survey_files.errors import KeptDataError

_SIGNATURE = b"weighin survey 1\n"


def survey_to_bytes(survey: Survey) -> bytes:
    columns = {field.name: getattr(survey, field.name) for field in fields(survey)}
    packed = io.BytesIO()
    present = {name: values for name, values in columns.items() if values is not None}
    np.savez_compressed(packed, allow_pickle=False, **present)
    return _SIGNATURE + packed.getvalue()


def survey_from_bytes(data: bytes) -> Survey:
    if not data.startswith(_SIGNATURE):
        raise KeptDataError
    try:
        with np.load(io.BytesIO(data.removeprefix(_SIGNATURE)), allow_pickle=False) as columns:
            return Survey(**columns)
    except (BadZipFile, EOFError, TypeError, ValueError, zlib.error) as error:
        raise KeptDataError from error
