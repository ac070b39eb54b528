"""What an admin is told about a survey file: how it was read, or why it was not."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup

from bot.language import Language, translatable
from inference.survey import SurveyError
from inference.survey_files import errors
from inference.survey_files.report import ColumnUse, DropReason, ReadReport, Role

_LONGEST_TEXT = 40
_MOST_ITEMS = 12
_MOST_COLUMNS = 16

_ROLES: dict[Role, str] = {
    "sex": translatable("Sex"),
    "age": translatable("Age"),
    "height": translatable("Height"),
    "inches": translatable("Inches of height"),
    "weight": translatable("Weight"),
    "height_units": translatable("Unit of height"),
    "weight_units": translatable("Unit of weight"),
    "id": translatable("Person’s id"),
    "survey_weight": translatable("Survey weight"),
    "stratum": translatable("Stratum"),
    "cluster": translatable("Cluster"),
    "pregnant": translatable("Pregnancy"),
}
_UNITS = {
    "cm": translatable("centimetres"),
    "m": translatable("metres"),
    "mm": translatable("millimetres"),
    "in": translatable("inches"),
    "ft": translatable("feet"),
    "kg": translatable("kilograms"),
    "lb": translatable("pounds"),
    "g": translatable("grams"),
    "st": translatable("stone"),
    "years": translatable("years"),
    "months": translatable("months"),
    "days": translatable("days"),
}
_DROPPED: dict[DropReason, str] = {
    "unmatched": translatable("Dropped, id in only one of the files: {count}"),
    "unreadable": translatable("Dropped, a value could not be read: {count}"),
    "missing": translatable("Dropped, sex, age, height or weight missing: {count}"),
    "pregnant": translatable("Dropped, pregnant: {count}"),
    "age_out_of_range": translatable("Dropped, age out of range: {count}"),
    "out_of_range": translatable("Dropped, impossible height or weight: {count}"),
    "implausible": translatable("Dropped, implausible height for the age or weight for the height: {count}"),
    "no_survey_weight": translatable("Dropped, no positive survey weight: {count}"),
    "repeated_id": translatable("Dropped, repeated id: {count}"),
}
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


def describe_report(report: ReadReport, lang: Language) -> Markup:
    """Telegram HTML, short enough for one message however many files there were."""
    lines = [
        lang.say(
            "Rows read: {read}. Rows kept: {kept}.",
            read=lang.number(report.rows_read),
            kept=lang.number(report.rows_kept),
        )
    ]
    if len(report.sources) > 1:
        lines.append(lang.say("Read from: {files}", files=_listed(report.sources)))
    if report.skipped_sources:
        lines.append(lang.say("Skipped, no survey found: {files}", files=_listed(report.skipped_sources)))
    columns = list(dict.fromkeys(_describe_column(use, lang) for use in report.columns))
    lines += columns[:_MOST_COLUMNS] + [Markup("…")] * (len(columns) > _MOST_COLUMNS)
    if report.passed_over:
        lines.append(lang.say("Similar columns not used: {columns}", columns=_listed(report.passed_over)))
    return Markup("\n").join(lines + _describe_dropped(report.dropped, lang))


def _describe_column(use: ColumnUse, lang: Language) -> Markup:
    named = {"role": lang.label(_ROLES[use.role]), "column": _quoted(use.column)}
    units = ", ".join(lang.label(_UNITS[unit]) for unit in use.units)
    if use.role == "sex":
        male, female = _listed(use.male_codes[:3]), _listed(use.female_codes[:3])
        return lang.say(
            "{role}: {column} (male: {male}; female: {female})", male=male, female=female, **named
        )
    if use.unit_from_values:
        return lang.say("{role}: {column} ({units}, judging by the values)", units=units, **named)
    if units:
        return lang.say("{role}: {column} ({units})", units=units, **named)
    return lang.say("{role}: {column}", **named)


def _describe_dropped(dropped: dict[DropReason, int], lang: Language) -> list[Markup]:
    return [lang.say(_DROPPED[reason], count=lang.number(count)) for reason, count in dropped.items()]


def describe_file_error(error: SurveyError, lang: Language) -> Markup:
    """Telegram HTML: the cause, and what to do about it."""
    for describe in (_describe_bad_file, _describe_bad_rows, _describe_open_question):
        if message := describe(error, lang):
            return message
    return lang.say("The survey could not be read.")


def _describe_bad_file(error: SurveyError, lang: Language) -> Markup | None:
    match error:
        case errors.CannotOpenError(source):
            return lang.say("{file} does not exist or cannot be opened.", file=_quoted(source))
        case errors.EmptyFileError(source):
            return lang.say("{file} is empty: it has no rows of data.", file=_quoted(source))
        case errors.WrongFormatError(source, None):
            return lang.say("{file} is not a CSV, TSV, XLSX or SAS XPT file.", file=_quoted(source))
        case errors.WrongFormatError(source, "XLS"):
            return lang.say(
                "{file} is an old Office file or has a password. Save it as XLSX or CSV, with no password.",
                file=_quoted(source),
            )
        case errors.WrongFormatError(source, kind):
            return lang.say(
                "{file} is in the {format} format. Save the survey as CSV, TSV, XLSX or SAS XPT (version 5).",
                file=_quoted(source),
                format=kind,
            )
        case errors.DamagedFileError(source, int(row)):
            return lang.say(
                "{file} is truncated: it ends in the middle of row {row}. Save or download it again.",
                file=_quoted(source),
                row=row,
            )
        case errors.DamagedFileError(source):
            return lang.say(
                "{file} is truncated, damaged or locked with a password. Save or download it again.",
                file=_quoted(source),
            )
        case errors.TooLargeError(source, what, limit):
            shown = lang.number(limit / 1e6 if what.endswith("bytes") else limit)
            return lang.say(_TOO_LARGE[what], file=_quoted(source), limit=shown)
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
                column=_quoted(column),
                file=_quoted(source),
                option=_quoted(f"{role}=…"),
            )
        case errors.UnreadableColumnError(source, role, column, count, row, value):
            return lang.say(
                "Column {column} of {file} has too many values that cannot be read ({count}), such as "
                "{value} in row {row}. Correct them, or name another column with {option}.",
                column=_quoted(column),
                file=_quoted(source),
                count=lang.number(count),
                value=_quoted(value),
                row=row,
                option=_quoted(f"{role}=…"),
            )
        case errors.ImplausibleColumnError(source, role, column, count, row):
            return lang.say(
                "Column {column} of {file} has too many values that do not fit the rest of their row "
                "({count}), such as in row {row}. Check that it keeps to one unit, or set it with {option}.",
                column=_quoted(column),
                file=_quoted(source),
                count=lang.number(count),
                row=row,
                option=_quoted(f"{role}_unit=…"),
            )
        case errors.RaggedRowsError(source, count, row):
            return lang.say(
                "Too many rows of {file} have more cells than its header ({count}), such as row {row}. "
                "If its numbers have decimal commas, save it with semicolons between the cells.",
                file=_quoted(source),
                count=lang.number(count),
                row=row,
            )
        case errors.NoCommonIdsError(sources):
            return lang.say(
                "These files share no id, so they cannot be joined: {files}.", files=_listed(sources)
            )
        case errors.NoUsableRowsError(dropped):
            return Markup("\n").join([lang.say("No row can be used."), *_describe_dropped(dropped, lang)])
    return None


def _describe_missing_columns(error: errors.MissingColumnsError, lang: Language) -> Markup:
    lines = [
        lang.say(
            "Columns missing from {file}: {roles}. Its columns are: {columns}.",
            file=_quoted(error.source),
            roles=", ".join(lang.label(_ROLES[role]).lower() for role in error.missing),
            columns=_listed(error.columns),
        ),
        lang.say(
            "If they are there under other names, add {options}.",
            options=_quoted(" ".join(f"{role}=…" for role in error.missing)),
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
                setting=_quoted(setting),
                choices=Markup(", ").join(map(_quoted, choices)),
            )
        case errors.NoSuchNameError(option, name, names):
            return lang.say(
                "{setting} names nothing in the file. The choices are: {choices}.",
                setting=_quoted(f"{option}={name}"),
                choices=_listed(names),
            )
        case errors.RivalColumnsError():
            return _describe_rivals(error, lang)
        case errors.RivalSheetsError(sheets):
            return lang.say(
                "These sheets hold the same people: {sheets}. Choose one with {options}.",
                sheets=_listed(sheets),
                options=_settings("sheet", sheets),
            )
        case errors.UnclearSexError(source, column, codes):
            return lang.say(
                "Column {column} of {file} gives sex as {codes}, which is ambiguous. "
                "Say which code is which with {male} and {female}, as in {example}.",
                column=_quoted(column),
                file=_quoted(source),
                codes=_listed(sorted(codes[:_MOST_ITEMS])),
                male=_quoted("male=…"),
                female=_quoted("female=…"),
                example=_quoted(f"male={'1' if '1' in codes else codes[0]}"),
            )
        case errors.UnclearUnitError(source, role, column, typical_value, units):
            return lang.say(
                "The unit of column {column} of {file} is not clear: a typical value is {value}. "
                "Set it with one of {options}.",
                column=_quoted(column),
                file=_quoted(source),
                value=lang.number(typical_value, 2),
                options=_settings(f"{role}_unit", units),
            )
        case errors.UnclearIdError(source, column):
            return lang.say(
                "Column {column} of {file} gives the same id to different people. "
                "Name the right column with {option}, or add {none} to count every row.",
                column=_quoted(column),
                file=_quoted(source),
                option=_quoted("id=…"),
                none=_quoted("id=none"),
            )
    return None


def _describe_rivals(error: errors.RivalColumnsError, lang: Language) -> Markup:
    are_distinct = len(set(error.columns)) == len(error.columns)
    lines = [
        lang.say(
            "Several columns of {file} could hold the same thing: {columns}. "
            "Choose one by its name or its number: {options}.",
            file=_quoted(error.source),
            columns=_listed(error.columns),
            options=_settings(error.role, error.columns if are_distinct else ["…"]),
        )
    ]
    if error.role == "weight":
        lines.append(
            lang.say("If one of them holds survey weights, add {option}.", option=_quoted("survey_weight=…"))
        )
    return Markup("\n").join(lines)


def _quoted(text: str) -> Markup:
    """Someone's text: on one line, short, escaped, and free of control characters."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:_LONGEST_TEXT])
    return Markup("<code>{}</code>").format(shown + "…" * (len(text) > _LONGEST_TEXT) or " ")


def _listed(texts: Sequence[str]) -> Markup:
    shown = [*map(_quoted, texts[:_MOST_ITEMS]), *["…"] * (len(texts) > _MOST_ITEMS)]
    return Markup(", ").join(shown or ["—"])


def _settings(key: str, values: Iterable[str]) -> Markup:
    return _listed([f"{key}={value}" for value in values])
