"""Makes one call to Telegram, and says what is to be done about the outcome."""

import logging
from dataclasses import dataclass
from typing import Any

import telegram
from msgspec.structs import replace
from telegram.constants import ParseMode
from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError

from bot.delivery.backoff import pause_after
from bot.logs import without_digits
from bot.outgoing import Call, ChatCall, Edit, InlineAnswer, Keyboard, Message, Toast

log = logging.getLogger(__name__)

_LONGEST_PAUSE_SECONDS = 30
# A message is tried for about a day. An answer to a press or a query is of no use after seconds.
_MESSAGE_ATTEMPTS = 3_000
_ANSWER_ATTEMPTS = 5
_NO_PREVIEW = telegram.LinkPreviewOptions(is_disabled=True)


@dataclass(frozen=True)
class Done:
    """Delivered, or never going to be."""

    message_id: int | None = None


@dataclass(frozen=True)
class Later:
    seconds: float


@dataclass(frozen=True)
class Moved:
    new_chat_id: int


@dataclass(frozen=True)
class Barred:
    """The person blocked the bot, or the group removed it."""


Outcome = Done | Later | Moved | Barred


async def deliver(bot: telegram.Bot, call: Call, attempt: int = 1) -> Outcome:
    try:
        return Done(await _make(bot, call))
    except ChatMigrated as error:
        return Moved(error.new_chat_id)
    except Forbidden:
        return Barred()
    except BadRequest as error:
        reason = error.message.lower()
        if "thread not found" in reason and isinstance(call, Message) and call.topic_id:
            return await deliver(bot, replace(call, topic_id=None), attempt)  # the topic was deleted
        if "not modified" not in reason:
            log.warning("Telegram refused a %s: %s", type(call).__name__, without_digits(reason))
        return Done()
    except TelegramError as error:
        limit = _MESSAGE_ATTEMPTS if isinstance(call, ChatCall) else _ANSWER_ATTEMPTS
        if attempt >= limit and not isinstance(error, RetryAfter):
            log.error("Gave up on a %s after %d attempts", type(call).__name__, attempt)
            return Done()
        log.info("A %s has to wait: %s", type(call).__name__, type(error).__name__)
        return Later(pause_after(error, attempt, _LONGEST_PAUSE_SECONDS))


async def _make(bot: telegram.Bot, call: Call) -> int | None:
    match call:
        case Message():
            return (await _send(bot, call)).message_id
        case Edit():
            await bot.edit_message_text(
                call.html,
                call.chat_id,
                call.message_id,
                parse_mode=ParseMode.HTML,
                reply_markup=_keyboard(call.buttons),
                link_preview_options=_NO_PREVIEW,
            )
        case Toast():
            await bot.answer_callback_query(call.query_id, call.text or None, call.is_alert or None)
        case InlineAnswer():
            await _answer_inline(bot, call)
    return None


async def _send(bot: telegram.Bot, message: Message) -> telegram.Message:
    quote = None
    if message.reply_to:
        quote = telegram.ReplyParameters(message.reply_to, allow_sending_without_reply=True)
    common: dict[str, Any] = {
        "chat_id": message.chat_id,
        "message_thread_id": message.topic_id,
        "parse_mode": ParseMode.HTML,
        "reply_markup": _keyboard(message.buttons),
        "reply_parameters": quote,
    }
    if message.photo:
        return await bot.send_photo(photo=message.photo, filename="plot.jpg", caption=message.html, **common)
    if file := message.file:
        return await bot.send_document(
            document=file.content, filename=file.name, caption=message.html, **common
        )
    return await bot.send_message(text=message.html, link_preview_options=_NO_PREVIEW, **common)


async def _answer_inline(bot: telegram.Bot, answer: InlineAnswer) -> None:
    results = []
    if card := answer.card:
        content = telegram.InputTextMessageContent(card.html, ParseMode.HTML)
        results.append(
            telegram.InlineQueryResultArticle("card", card.title, content, description=card.description)
        )
    hint = telegram.InlineQueryResultsButton(answer.hint, start_parameter="help") if answer.hint else None
    # By default Telegram would serve this result to anyone who types the same query.
    await bot.answer_inline_query(answer.query_id, results, cache_time=0, is_personal=True, button=hint)


def _keyboard(buttons: Keyboard) -> telegram.InlineKeyboardMarkup | None:
    rows = [
        [telegram.InlineKeyboardButton(key.label, key.url, key.data) for key in row] for row in buttons if row
    ]
    return telegram.InlineKeyboardMarkup(rows) if rows else None
