"""Telling what a file is from its content, since its name is only the sender's claim."""

import io
import zlib
from collections.abc import Sequence
from lzma import LZMAError
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from inference.survey_files import transport
from inference.survey_files.delimited import read_delimited
from inference.survey_files.errors import (
    CannotOpenError,
    DamagedFileError,
    EmptyFileError,
    MissingColumnsError,
    SurveyFileError,
    TooLargeError,
    WrongFormatError,
)
from inference.survey_files.limits import HARMLESS_BYTES, MAX_BYTES, MAX_EXPANSION, MAX_TABLES, MAX_TOTAL_ROWS
from inference.survey_files.options import ReadOptions
from inference.survey_files.report import NEEDED_ROLES
from inference.survey_files.table import Table
from inference.survey_files.upload import Upload
from inference.survey_files.workbook import read_workbook

_OTHER_SIGNATURES = {
    b"%PDF": "PDF",
    b"\x89PNG": "PNG",
    b"\xff\xd8\xff": "JPEG",
    b"GIF8": "GIF",
    b"\xd0\xcf\x11\xe0": "XLS",
    b"\x1f\x8b": "GZIP",
    b"Rar!": "RAR",
    b"7z\xbc\xaf": "7Z",
    b"$FL2": "SPSS",
    b"<stata_dta>": "Stata",
    b"PAR1": "Parquet",
    b"SQLite format": "SQLite",
    b"HEADER RECORD*******LIBV8": "XPT 8",
    b"<!DOCTYPE": "HTML",
    b"<!doctype": "HTML",
    b"<html": "HTML",
    b"<?xml": "XML",
    b"{": "JSON",
    b"[{": "JSON",
}
_OTHER_ARCHIVES = {"content.xml": "OpenDocument", "word/document.xml": "DOCX", "xl/workbook.bin": "XLSB"}
_FEWEST_SURVEY_ROWS = 10
# What zipfile raises for corrupt, encrypted and oddly compressed members.
_ZIP_FAULTS = (BadZipFile, zlib.error, LZMAError, EOFError, OSError, RuntimeError, ValueError)


def read_tables(files: Sequence[Path | Upload], options: ReadOptions) -> tuple[list[Table], list[str]]:
    """The tables in the files, and the names of the sheets and ZIP members that hold no survey."""
    opener = _Opener(options)
    tables = [table for file in files for table in opener.open(file)]
    return tables, opener.skipped


def missing_columns(tables: Sequence[Table]) -> MissingColumnsError:
    return MissingColumnsError(
        ", ".join(table.source for table in tables),
        tuple(role for role in NEEDED_ROLES if not any(role in table.columns for table in tables)),
        tuple(dict.fromkeys(name for table in tables for name in table.names if name)),
        has_id=all("id" in table.columns for table in tables),
    )


class _Opener:
    """Keeps count across files, so that the limits hold for all of them together."""

    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.skipped: list[str] = []
        self._bytes_left = MAX_BYTES
        self._rows_left = MAX_TOTAL_ROWS

    def open(self, file: Path | Upload) -> list[Table]:
        try:
            size = file.stat().st_size if isinstance(file, Path) else len(file.content)
            if size > self._bytes_left:
                raise TooLargeError(file.name, "bytes", MAX_BYTES)
            data = file.read_bytes() if isinstance(file, Path) else file.content
        except OSError as error:
            raise CannotOpenError(file.name) from error
        self._bytes_left -= len(data)
        tables = self._read(data, file.name, packed_bytes=len(data))
        surveys = _surveys_among(tables)
        if not surveys:
            closest = max(tables, key=lambda table: (len(table.columns), len(table.names)), default=None)
            if closest is None or not closest.names or (closest.columns and not len(closest)):
                raise EmptyFileError(file.name)
            raise missing_columns([closest])
        self.skipped += [table.source for table in tables if table.names and table not in surveys]
        return surveys

    def _read(self, data: bytes, source: str, packed_bytes: int, in_zip: bool = False) -> list[Table]:
        if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            try:
                return self._read_archive(data, source, packed_bytes, in_zip)
            except SurveyFileError:
                raise
            except _ZIP_FAULTS as error:
                raise DamagedFileError(source) from error
        for signature, name in _OTHER_SIGNATURES.items():
            if data.startswith(signature):
                raise WrongFormatError(source, name)
        read = transport.read_transport if data.startswith(transport.SIGNATURE[:20]) else read_delimited
        return self._counted([read(data, source, self.options)])

    def _read_archive(self, data: bytes, source: str, packed_bytes: int, in_zip: bool) -> list[Table]:
        archive = ZipFile(io.BytesIO(data))
        names = archive.namelist()
        unpacked_bytes = sum(member.file_size for member in archive.infolist())
        most_bytes = min(MAX_BYTES, max(HARMLESS_BYTES, MAX_EXPANSION * packed_bytes))
        if unpacked_bytes > min(most_bytes, self._bytes_left):
            raise TooLargeError(source, "unpacked_bytes", most_bytes)
        self._bytes_left -= unpacked_bytes
        if "xl/workbook.xml" in names:
            return self._counted(read_workbook(data, archive, source, self.options))
        other = next((kind for name, kind in _OTHER_ARCHIVES.items() if name in names), None)
        if other or in_zip:
            raise WrongFormatError(source, other or "ZIP")
        return self._read_members(archive, source)

    def _read_members(self, archive: ZipFile, source: str) -> list[Table]:
        members = [
            member
            for member in archive.infolist()
            if member.file_size and not PurePosixPath(member.filename).name.startswith(".")
        ]
        if len(members) > MAX_TABLES:
            raise TooLargeError(source, "tables", MAX_TABLES)
        tables, refusals = [], []
        for member in members:
            try:
                tables += self._read(archive.read(member), member.filename, member.compress_size, in_zip=True)
            except (WrongFormatError, EmptyFileError) as refusal:  # a codebook or a licence
                refusals.append(refusal)
        if refusals and not tables:
            raise refusals[0]
        self.skipped += [refusal.source for refusal in refusals]
        return tables

    def _counted(self, tables: list[Table]) -> list[Table]:
        for table in tables:
            self._rows_left -= len(table)
            if self._rows_left < 0:
                raise TooLargeError(table.source, "rows", MAX_TOTAL_ROWS)
        return tables


def _surveys_among(tables: Sequence[Table]) -> list[Table]:
    """Leaves out a file's codebooks, summaries and side tables, but not a survey that lacks one column."""
    whole = [table for table in tables if table.is_whole and len(table)]
    parts = [table for table in tables if not table.is_whole and "id" in table.columns and len(table)]
    if whole and len(frozenset().union(*(table.needed_roles for table in parts))) < len(NEEDED_ROLES):
        parts = [table for table in parts if not table.needed_roles]
    surveys = [table for table in tables if table in whole or (table in parts and len(table.columns) > 1)]
    for table in tables:
        is_nearly_whole = len(table.needed_roles) == len(NEEDED_ROLES) - 1
        if is_nearly_whole and len(table) >= _FEWEST_SURVEY_ROWS and table not in surveys:
            raise missing_columns([table])
    return surveys
