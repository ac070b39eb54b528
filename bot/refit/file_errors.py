"""What an admin is told about why a survey file was refused."""

from collections.abc import Iterable

from markupsafe import Markup

from bot.language import Language, translatable
from bot.refit.file_report import ROLE_NAMES, describe_dropped
from bot.refit.quoting import MOST_ITEMS, listed, quoted
from inference.survey import SurveyError
from inference.survey_files import errors

_TOO_LARGE = {
    "bytes": translatable("{file} is too large: the limit is {limit} MB for all files together."),
    "unpacked_bytes": translatable(
        "{file} expands to more than {limit} MB, which is too large. Save the survey as a plain CSV file."
    ),
    "rows": translatable("{file} has too many rows: the limit is {limit}."),
    "columns": translatable("{file} has too many columns: the limit is {limit}."),
    "cells": translatable(
        "A table in {file} is too large: it spans more than {limit} cells. "
        "Delete any stray cell far from the table, or save the table as CSV."
    ),
    "tables": translatable("{file} holds too many files or sheets: the limit is {limit}."),
}


def describe_file_error(error: SurveyError, lang: Language) -> Markup:
    """Telegram HTML: the cause, and what to do about it."""
    for describe in (_describe_bad_file, _describe_bad_rows, _describe_open_question):
        if message := describe(error, lang):
            return message
    return lang.say("The survey could not be read.")


def _describe_bad_file(error: SurveyError, lang: Language) -> Markup | None:
    match error:
        case errors.CannotOpenError(source):
            return lang.say("{file} does not exist or cannot be opened.", file=quoted(source))
        case errors.EmptyFileError(source):
            return lang.say("{file} is empty: it has no rows of data.", file=quoted(source))
        case errors.WrongFormatError(source, None):
            return lang.say("{file} is not a CSV, TSV, XLSX or SAS XPT file.", file=quoted(source))
        case errors.WrongFormatError(source, "XLS"):
            return lang.say(
                "{file} is an old Office file or has a password. Save it as XLSX or CSV, with no password.",
                file=quoted(source),
            )
        case errors.WrongFormatError(source, kind):
            return lang.say(
                "{file} is in the {format} format. Save the survey as CSV, TSV, XLSX or SAS XPT (version 5).",
                file=quoted(source),
                format=kind,
            )
        case errors.DamagedFileError(source, int(row)):
            return lang.say(
                "{file} is truncated: it ends in the middle of row {row}. Save or download it again.",
                file=quoted(source),
                row=row,
            )
        case errors.DamagedFileError(source):
            return lang.say(
                "{file} is truncated, damaged or locked with a password. Save or download it again.",
                file=quoted(source),
            )
        case errors.TooLargeError(source, what, limit):
            shown = lang.number(limit / 1e6 if what.endswith("bytes") else limit)
            return lang.say(_TOO_LARGE[what], file=quoted(source), limit=shown)
        case errors.KeptDataError():
            return lang.say("The kept data is damaged or from a newer Weighin. Send the survey file again.")
    return None


def _describe_bad_rows(error: SurveyError, lang: Language) -> Markup | None:
    match error:
        case errors.MissingColumnsError():
            return _describe_missing_columns(error, lang)
        case errors.EmptyColumnError(source, role, column):
            return lang.say(
                "Column {column} of {file} has no usable values. Name another column with {option}.",
                column=quoted(column),
                file=quoted(source),
                option=quoted(f"{role}=…"),
            )
        case errors.UnreadableColumnError(source, role, column, count, row, value):
            return lang.say(
                "Column {column} of {file} has too many values that cannot be read ({count}), such as "
                "{value} in row {row}. Correct them, or name another column with {option}.",
                column=quoted(column),
                file=quoted(source),
                count=lang.number(count),
                value=quoted(value),
                row=row,
                option=quoted(f"{role}=…"),
            )
        case errors.ImplausibleColumnError(source, role, column, count, row):
            return lang.say(
                "Column {column} of {file} has too many values that do not fit the rest of their row "
                "({count}), such as in row {row}. Check that it keeps to one unit, or set it with {option}.",
                column=quoted(column),
                file=quoted(source),
                count=lang.number(count),
                row=row,
                option=quoted(f"{role}_unit=…"),
            )
        case errors.RaggedRowsError(source, count, row):
            return lang.say(
                "Too many rows of {file} have more cells than its header ({count}), such as row {row}. "
                "If its numbers have decimal commas, save it with semicolons between the cells.",
                file=quoted(source),
                count=lang.number(count),
                row=row,
            )
        case errors.SecondTableError(source, row):
            return lang.say(
                "{file} has a second table from row {row}, with other columns or units. "
                "Put each table in a sheet or a file of its own.",
                file=quoted(source),
                row=row,
            )
        case errors.NoCommonIdsError(sources):
            return lang.say(
                "These files share no id, so they cannot be joined: {files}.", files=listed(sources)
            )
        case errors.NoUsableRowsError(dropped):
            return Markup("\n").join([lang.say("No row can be used."), *describe_dropped(dropped, lang)])
    return None


def _describe_missing_columns(error: errors.MissingColumnsError, lang: Language) -> Markup:
    lines = [
        lang.say(
            "Columns missing from {file}: {roles}. Its columns are: {columns}.",
            file=quoted(error.source),
            roles=", ".join(lang.label(ROLE_NAMES[role]).lower() for role in error.missing),
            columns=listed(error.columns),
        ),
        lang.say(
            "If they are there under other names, add {options}.",
            options=quoted(" ".join(f"{role}=…" for role in error.missing)),
        ),
    ]
    if error.has_id:
        lines.append(lang.say("If they are in another file with the same ids, both files are needed."))
    return Markup("\n").join(lines)


def _describe_open_question(error: SurveyError, lang: Language) -> Markup | None:
    match error:
        case errors.BadOptionError(setting, choices):
            return lang.say(
                "{setting} is not an option. The choices are: {choices}.",
                setting=quoted(setting),
                choices=Markup(", ").join(map(quoted, choices)),
            )
        case errors.NoSuchNameError(option, name, names):
            return lang.say(
                "{setting} names nothing in the file. The choices are: {choices}.",
                setting=quoted(f"{option}={name}"),
                choices=listed(names),
            )
        case errors.RivalColumnsError():
            return _describe_rivals(error, lang)
        case errors.RivalSheetsError(sheets):
            return lang.say(
                "These sheets hold the same people: {sheets}. Choose one with {options}.",
                sheets=listed(sheets),
                options=_settings("sheet", sheets),
            )
        case errors.UnclearSexError(source, column, codes):
            return lang.say(
                "Column {column} of {file} gives sex as {codes}, which is ambiguous. "
                "Say which code is which with {male} and {female}, as in {example}.",
                column=quoted(column),
                file=quoted(source),
                codes=listed(sorted(codes[:MOST_ITEMS])),
                male=quoted("male=…"),
                female=quoted("female=…"),
                example=quoted(f"male={'1' if '1' in codes else codes[0]}"),
            )
        case errors.UnclearUnitError(source, role, column, typical_value, units):
            return lang.say(
                "The unit of column {column} of {file} is not clear: a typical value is {value}. "
                "Set it with one of {options}.",
                column=quoted(column),
                file=quoted(source),
                value=lang.number(typical_value, 2),
                options=_settings(f"{role}_unit", units),
            )
        case errors.UnclearIdError(source, column):
            return lang.say(
                "Column {column} of {file} gives the same id to different people. "
                "Name the right column with {option}, or add {none} to count every row.",
                column=quoted(column),
                file=quoted(source),
                option=quoted("id=…"),
                none=quoted("id=none"),
            )
    return None


def _describe_rivals(error: errors.RivalColumnsError, lang: Language) -> Markup:
    are_distinct = len(set(error.columns)) == len(error.columns)
    lines = [
        lang.say(
            "Several columns of {file} could hold the same thing: {columns}. "
            "Choose one by its name or its number: {options}.",
            file=quoted(error.source),
            columns=listed(error.columns),
            options=_settings(error.role, error.columns if are_distinct else ["…"]),
        )
    ]
    if error.role == "weight":
        lines.append(
            lang.say("If one of them holds survey weights, add {option}.", option=quoted("survey_weight=…"))
        )
    return Markup("\n").join(lines)


def _settings(key: str, values: Iterable[str]) -> Markup:
    return listed([f"{key}={value}" for value in values])
