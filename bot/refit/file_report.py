"""What an admin is told about how a survey file was read."""

from markupsafe import Markup

from bot.language import Language, translatable
from bot.refit.quoting import listed, quoted
from inference.survey_files.report import ColumnUse, DropReason, ReadReport, Role

_MOST_COLUMNS = 16

ROLE_NAMES: dict[Role, str] = {
    "sex": translatable("Sex"),
    "age": translatable("Age"),
    "height": translatable("Height"),
    "inches": translatable("Inches of height"),
    "weight": translatable("Weight"),
    "pounds": translatable("Pounds of weight"),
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
    "oz": translatable("ounces"),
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
        lines.append(lang.say("Read from: {files}", files=listed(report.sources)))
    if report.skipped_sources:
        lines.append(lang.say("Skipped, no survey found: {files}", files=listed(report.skipped_sources)))
    columns = list(dict.fromkeys(_describe_column(use, lang) for use in report.columns))
    lines += columns[:_MOST_COLUMNS] + [Markup("…")] * (len(columns) > _MOST_COLUMNS)
    if report.passed_over:
        lines.append(lang.say("Similar columns not used: {columns}", columns=listed(report.passed_over)))
    return Markup("\n").join(lines + describe_dropped(report.dropped, lang))


def _describe_column(use: ColumnUse, lang: Language) -> Markup:
    named = {"role": lang.label(ROLE_NAMES[use.role]), "column": quoted(use.column)}
    units = ", ".join(lang.label(_UNITS[unit]) for unit in use.units)
    if use.role == "sex":
        male, female = listed(use.male_codes[:3]), listed(use.female_codes[:3])
        return lang.say(
            "{role}: {column} (male: {male}; female: {female})", male=male, female=female, **named
        )
    if use.unit_from_values:
        return lang.say("{role}: {column} ({units}, judging by the values)", units=units, **named)
    if units:
        return lang.say("{role}: {column} ({units})", units=units, **named)
    return lang.say("{role}: {column}", **named)


def describe_dropped(dropped: dict[DropReason, int], lang: Language) -> list[Markup]:
    return [lang.say(_DROPPED[reason], count=lang.number(count)) for reason, count in dropped.items()]
