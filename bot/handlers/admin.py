"""What admins can do in a private chat. The router lets nobody else reach these commands."""

import re

from bot.errors import UserError
from bot.incoming import Attachment
from bot.language import translatable
from bot.outgoing import button
from bot.refit import history, overview
from bot.refit.order import Order, has_name
from bot.refit.request import (
    FIT_LANE,
    LAST_FILE_SECONDS,
    MAX_WAITING_FITS,
    FitRequest,
    LastFile,
    SentFile,
    check_size,
)
from bot.refit.wording import Voice
from bot.visit import Visit
from storage import jobs
from storage.jobs import NewJob
from storage.versions import Version

_NAME_AND_NUMBER = re.compile(r"(\S+)\s+(\d{1,9})")


def refit(visit: Visit, text: str) -> None:
    words, attachment = text.split(), visit.event.attachment
    if attachment and not has_name(words):
        # Or else one forgotten word would put a club's members in the place of a nation.
        _ask_for_name(visit, attachment)
    else:
        _queue(visit, Order.from_words(words), attachment)


def take_file(visit: Visit) -> bool:
    """An admin's file without a caption: the partner that was asked for, or else one to be named."""
    event = visit.event
    if not (visit.is_admin and event.attachment and event.kind == "message") or event.text:
        return False
    last = visit.notes.recall(LastFile)
    if last and last.awaits_partner and last.file.order:
        _queue(visit, Order(last.file.order.population), event.attachment)
    else:
        _ask_for_name(visit, event.attachment)
    return True


def _ask_for_name(visit: Visit, attachment: Attachment) -> None:
    visit.notes.keep(LastFile(SentFile(attachment, None)), LAST_FILE_SECONDS)
    visit.reply(
        visit.lang.say(
            "To make a population from that file, reply to it with /refit and a name, as in "
            "<code>/refit my-club</code>."
        )
    )


def _queue(visit: Visit, order: Order, attachment: Attachment | None) -> None:
    partner = None
    if attachment:
        check_size(attachment.size_bytes)
        last = visit.notes.recall(LastFile)
        partner = last.partner_for(attachment, order.population) if last else None
        visit.notes.keep(LastFile(SentFile(attachment, order), partner), LAST_FILE_SECONDS)
    waiting = jobs.count_in(visit.tx, FIT_LANE)
    if waiting >= MAX_WAITING_FITS:
        raise UserError(translatable("Too many fits are waiting. Send that again when they have finished."))
    request = FitRequest(visit.sender.id, visit.lang.code, order, attachment, partner)
    jobs.add(visit.tx, [NewJob(FIT_LANE, request)])
    if waiting:
        visit.reply(visit.lang.say("Another fit is running. {code} will follow it.", code=order.population))


def models(visit: Visit, text: str) -> None:
    visit.reply(overview.list_models(Voice(visit.lang, is_chat=True), visit.tx, text))


def rollback(visit: Visit, text: str) -> None:
    match = _NAME_AND_NUMBER.fullmatch(text)
    live = (
        history.roll_back(visit.tx, match[1], int(match[2])) if match else history.roll_back(visit.tx, text)
    )
    visit.reply(overview.rolled_back(Voice(visit.lang, is_chat=True), visit.tx, live))


def delete(visit: Visit, text: str) -> None:
    lang, own = visit.lang, history.own_versions(visit.tx, text)
    choices = [
        button(lang.label("Delete"), "delete", own[-1].population, _stamp(own[-1])),
        button(lang.label("Keep"), "delete"),
    ]
    visit.reply(overview.deletion_question(lang, own), buttons=[choices])


def delete_pressed(visit: Visit, text: str) -> None:
    if not (visit.is_admin and visit.event.is_private):
        raise UserError(
            translatable("Only this bot's admins can do that, from their own account in a private chat.")
        )
    code, _, stamp = text.partition(":")
    if not code:
        visit.edit(visit.lang.say("Nothing was deleted."))
        return
    visit.tx.lock("versions")
    if stamp != _stamp(history.own_versions(visit.tx, code)[-1]):
        raise UserError(
            translatable("{code} has changed since I asked. Send /delete {code} again."), code=code
        )
    visit.edit(overview.deleted(visit.lang, code, history.delete(visit.tx, code)))


def _stamp(version: Version) -> str:
    """Ties a button to the versions that it asked about, so that an old one cannot delete later work."""
    return f"{version.created_at:.3f}"


def stats(visit: Visit, _: str) -> None:
    visit.reply(overview.statistics(visit.lang, visit.tx))
