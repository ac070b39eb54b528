"""Why a survey file was refused. The errors carry facts; `bot.refit.file_errors` words them."""

from dataclasses import dataclass
from typing import Literal

from inference.survey import SurveyError
from inference.survey_files.report import DropReason, Role


@dataclass(eq=False, repr=False)
class SurveyFileError(SurveyError):
    def __str__(self) -> str:
        """Only the kind: the fields quote people's cells, which must stay out of logs."""
        return type(self).__name__

    __repr__ = __str__


@dataclass(eq=False, repr=False)
class BadOptionError(SurveyFileError):
    setting: str
    choices: tuple[str, ...]


@dataclass(eq=False, repr=False)
class CannotOpenError(SurveyFileError):
    source: str


@dataclass(eq=False, repr=False)
class EmptyFileError(SurveyFileError):
    source: str


@dataclass(eq=False, repr=False)
class WrongFormatError(SurveyFileError):
    source: str
    looks_like: str | None = None  # a format's usual name, such as PDF


@dataclass(eq=False, repr=False)
class DamagedFileError(SurveyFileError):
    """Cut short, corrupt, or locked with a password."""

    source: str
    row: int | None = None


@dataclass(eq=False, repr=False)
class TooLargeError(SurveyFileError):
    source: str
    what: Literal["bytes", "unpacked_bytes", "rows", "columns", "cells", "tables"]
    limit: int


@dataclass(eq=False, repr=False)
class MissingColumnsError(SurveyFileError):
    source: str
    missing: tuple[Role, ...]
    columns: tuple[str, ...]
    has_id: bool = False  # a partner file with the same ids could supply what is missing


@dataclass(eq=False, repr=False)
class NoSuchNameError(SurveyFileError):
    """An option names a column or a sheet that is not there."""

    option: str
    name: str
    names: tuple[str, ...]


@dataclass(eq=False, repr=False)
class RivalColumnsError(SurveyFileError):
    source: str
    role: Role
    columns: tuple[str, ...]


@dataclass(eq=False, repr=False)
class RivalSheetsError(SurveyFileError):
    """Two sheets hold the same people, as a raw and a cleaned copy do."""

    sheets: tuple[str, str]


@dataclass(eq=False, repr=False)
class UnclearSexError(SurveyFileError):
    source: str
    column: str
    codes: tuple[str, ...]


@dataclass(eq=False, repr=False)
class UnclearUnitError(SurveyFileError):
    source: str
    role: Role
    column: str
    typical_value: float
    units: tuple[str, ...]


@dataclass(eq=False, repr=False)
class UnclearIdError(SurveyFileError):
    """Ids repeat on different people, as a number within a household or within a file does."""

    source: str
    column: str


@dataclass(eq=False, repr=False)
class EmptyColumnError(SurveyFileError):
    source: str
    role: Role
    column: str


@dataclass(eq=False, repr=False)
class UnreadableColumnError(SurveyFileError):
    source: str
    role: Role
    column: str
    count: int
    row: int
    value: str


@dataclass(eq=False, repr=False)
class ImplausibleColumnError(SurveyFileError):
    """Too many values fit no body, as when a column mixes units."""

    source: str
    role: Role
    column: str
    count: int
    row: int


@dataclass(eq=False, repr=False)
class RaggedRowsError(SurveyFileError):
    """Rows have more cells than the header, as when a comma marks both decimals and cells."""

    source: str
    count: int
    row: int


@dataclass(eq=False, repr=False)
class SecondTableError(SurveyFileError):
    """Lower down, another header changes the columns or their units."""

    source: str
    row: int


@dataclass(eq=False, repr=False)
class NoCommonIdsError(SurveyFileError):
    sources: tuple[str, ...]


@dataclass(eq=False, repr=False)
class NoUsableRowsError(SurveyFileError):
    dropped: dict[DropReason, int]


@dataclass(eq=False, repr=False)
class KeptDataError(SurveyFileError):
    """Bytes that `survey_to_bytes` did not write, or that a newer version wrote."""
