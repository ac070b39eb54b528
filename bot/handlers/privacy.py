"""/privacy, /export and /forget."""

import csv
import io
from collections.abc import Iterable

import msgspec

from bot.countries import fold
from bot.outgoing import File, button
from bot.replies import phrases
from bot.tracking.diary import Diary, Entry
from bot.visit import Visit
from inference.body import KG_PER_POUND, POUNDS_PER_STONE
from storage import games, notes, users

# More than anyone types, and few enough to undo the rounding error of a trip through kg.
_TYPED_DECIMALS = 6


def privacy(visit: Visit, _: str) -> None:
    lang = visit.lang
    text = phrases.paragraphs(
        lang.say(
            "<b>Questions are not kept.</b> Your message and my reply wait in an encrypted queue until the "
            "reply is delivered, and are then deleted. If I have to ask you something, I keep what you said "
            "so far, encrypted, for up to an hour. For two days I keep Telegram's serial numbers of "
            "updates, with no text or sender, so as not to act twice. My logs hold no measurements."
        ),
        lang.say("I also remember which button you pressed for half a minute, to ignore a double tap."),
        lang.say(
            "<b>What you choose to save</b> is kept encrypted, under your Telegram id, until you delete it: "
            "your settings and, after /track, your height, sex, age, language, weigh-ins and goal. I also "
            "note if you block me, so as to stop writing. Nothing of yours feeds a model or goes to anyone "
            "else."
        ),
        lang.say(
            "<b>In groups</b> I keep your name, encrypted, with your place in a challenge, a round of "
            "/guess or a /lineup until it ends, and on a leaderboard until the group has not played for 180 "
            "days. Ids show who plays or started a game, and in which group. I remember a challenge link "
            "you opened for a day. A group never sees your saved weight, height or goal, only your progress "
            "in per cent. A /lineup shows your percentile if you agree. What you type in a group, everyone "
            "there sees."
        ),
        lang.say(
            "<b>Surveys</b> that this bot's admins upload are kept encrypted, "
            "so that they can be fitted again."
        ),
        lang.say(
            "<b>In private, /export</b> sends you all I keep about you, and <b>/forget</b> deletes it. "
            "Whoever runs this bot holds the key, and their backups may hold your data until those are "
            "deleted. Messages already sent stay in Telegram, under its own policy."
        ),
    )
    visit.reply(text)


def export(visit: Visit, _: str) -> None:
    lang, tx, user_id = visit.lang, visit.tx, visit.sender.id
    diary = Diary.find(tx, user_id)
    entries = diary.everything() if diary else []
    kept = {
        "account": visit.user._asdict() if users.exists(tx, user_id) else None,
        "profile": diary and diary.profile,
        "weigh_in_message_ids": [entry.message_id for entry in entries],
        "games": games.all_of(tx, user_id),
        "short_lived_notes": notes.all_of(tx, user_id),
    }
    if not any(kept.values()):
        visit.reply(lang.say("I keep nothing about you."))
        return
    if diary:
        visit.reply(
            lang.say("Your weigh-ins, as you typed them."), file=File("weigh-ins.csv", _csv_of(entries))
        )
    everything_else = msgspec.json.format(msgspec.json.encode({"telegram_id": user_id, **kept}))
    visit.reply(lang.say("All else that I keep about you."), file=File("about-you.json", everything_else))


def forget(visit: Visit, text: str) -> None:
    lang = visit.lang
    if fold(text.lower()) in ("yes", fold(lang.label("yes"))):
        _forget(visit)
        return
    question = lang.say(
        "Delete your settings, profile, weigh-ins and goal, and take you out of every challenge and "
        "leaderboard? This can't be undone. /export gives you a copy first."
    )
    answers = {"yes": lang.label("Yes, delete everything"), "no": lang.label("No, keep it")}
    visit.reply(question, buttons=[[button(label, "forget", answer)] for answer, label in answers.items()])


def forget_pressed(visit: Visit, answer: str) -> None:
    if answer == "yes":
        _forget(visit)
    else:
        visit.edit(visit.lang.say("I deleted nothing."))


def _forget(visit: Visit) -> None:
    for kept in (games, users, notes):
        kept.forget(visit.tx, visit.sender.id)
    # Rewriting the question takes its button away, so that a stray tap cannot delete what is saved later.
    tell = visit.edit if visit.event.kind == "press" else visit.reply
    tell(visit.lang.say("Deleted. I now keep nothing about you."))


def _csv_of(entries: Iterable[Entry]) -> bytes:
    """Every cell is made here from a number, so none can be a formula."""
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(["date", "time_utc", "weight", "unit"])
    writer.writerows([entry.day, entry.at.time(), _as_typed(entry), entry.unit] for entry in entries)
    return sheet.getvalue().encode()


def _as_typed(entry: Entry) -> str:
    value = round(entry.kg if entry.unit == "kg" else entry.kg / KG_PER_POUND, _TYPED_DECIMALS)
    if entry.unit != "st":
        return f"{value:.9g}"
    stone, pounds = divmod(value, POUNDS_PER_STONE)
    return f"{stone:.0f} st {round(pounds, _TYPED_DECIMALS):.9g} lb"
