"""A challenge's ranking, in words and in a picture. It is made of names and scores alone."""

from collections.abc import Collection

from markupsafe import Markup

from bot.games.common import NAMED_IN_TEXT, places
from bot.games.scoring import Challenge, Member
from bot.language import Language
from bot.pictures.ranking import StandingsRow, standings_picture
from bot.replies import phrases
from bot.tracking.diary import day_of


def standings(
    lang: Language, challenge: Challenge, members: Collection[Member], title: str, *, is_final: bool = False
) -> tuple[Markup, bytes | None]:
    dates = f"{lang.day(day_of(challenge.starts_at))} – {lang.day(day_of(challenge.ends_at))} (UTC)"
    heading = phrases.lines(phrases.bold(title), Markup.escape(dates))
    if not members:
        nobody = lang.say("Nobody took part.") if is_final else lang.say("Nobody has joined yet.")
        return phrases.paragraphs(heading, nobody), None
    rows = _ranked(members, is_final)
    unnamed = len(rows) - NAMED_IN_TEXT
    text = phrases.paragraphs(
        heading,
        phrases.lines(
            *(_line(lang, row) for row in rows[:NAMED_IN_TEXT]),
            lang.say_count("…and {count} more.", "…and {count} more.", unnamed) if unnamed > 0 else None,
        ),
        _verdict(lang, rows)
        if is_final
        else lang.say("Each is measured against their own goal, by their trend."),
    )
    return text, standings_picture(lang, rows, title=title, subtitle=dates)


def _ranked(members: Collection[Member], is_final: bool) -> list[StandingsRow]:
    ordered = sorted(members, key=lambda member: (-_points(member), member.name.casefold()))
    return [
        StandingsRow(
            place,
            member.name,
            member.score.progress if member.score else None,
            member.score.chance if member.score and not is_final else None,
        )
        for place, member in zip(places([_points(member) for member in ordered]), ordered, strict=True)
    ]


def _points(member: Member) -> int:
    return member.score.progress if member.score else -1


def _line(lang: Language, row: StandingsRow) -> Markup:
    if row.progress is None:
        return lang.say("{place}. {name}: no weigh-in since joining", place=row.rank, name=row.name)
    if row.chance is None:
        return lang.say("{place}. {name}: {progress}%", place=row.rank, name=row.name, progress=row.progress)
    return lang.say(
        "{place}. {name}: {progress}% (chance of finishing: {chance})",
        place=row.rank,
        name=row.name,
        progress=row.progress,
        chance=lang.percent(row.chance),
    )


def _verdict(lang: Language, rows: list[StandingsRow]) -> Markup:
    winners = [row.name for row in rows if row.rank == 1 and row.progress]
    if not winners:
        return lang.say("No winner this time. Start another with /challenge.")
    if len(winners) > NAMED_IN_TEXT:
        return lang.say("🏆 First place is shared by {number} of you. Well done!", number=len(winners))
    return lang.say("🏆 First place: <b>{names}</b>. Well done!", names=", ".join(winners))
