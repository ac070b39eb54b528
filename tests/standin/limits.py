"""What Telegram accepts as a text, a keyboard, a photo, an inline result and a command menu."""

import io
import re

from PIL import Image

from . import markup
from .calls import bad_request, require

MEGABYTE = 2**20
MAX_PHOTO_BYTES = 10 * MEGABYTE
MAX_DOWNLOAD_BYTES = 20 * MEGABYTE
MAX_UPLOAD_BYTES = 50 * MEGABYTE
BUTTON_ACTIONS = {
    "url",
    "callback_data",
    "web_app",
    "login_url",
    "copy_text",
    "switch_inline_query",
    "switch_inline_query_current_chat",
    "switch_inline_query_chosen_chat",
}
INLINE_RESULT_FIELDS = {"article": ["title", "input_message_content"], "photo": []}


# Lengths are in UTF-16 units: reports differ on whether Telegram counts those or code points,
# and what passes by the stricter count passes by both.
def checked_text(source, parse_mode):
    content = markup.parse(source, parse_mode)
    require(source, "message text is empty")
    require(content.text, "text must be non-empty")
    require(markup.utf16_length(content.text) <= 4096, "message is too long")
    return content


def checked_caption(fields):
    content = markup.parse(str(fields.get("caption") or ""), fields.get("parse_mode"))
    require(markup.utf16_length(content.text) <= 1024, "message caption is too long")
    return content


def checked_keyboard(reply_markup):
    """The rows of an inline keyboard; none for any other kind of markup."""
    require(isinstance(reply_markup or {}, dict), "object expected as reply markup")
    rows = (reply_markup or {}).get("inline_keyboard", [])
    require(
        isinstance(rows, list) and all(isinstance(row, list) for row in rows),
        'field "inline_keyboard" of the InlineKeyboardMarkup must be an Array of Arrays',
    )
    require(sum(map(len, rows)) <= 100, "reply markup is too long")
    for row in rows:
        for button in row:
            _check_button(button)
    return [row for row in rows if row]


def _check_button(button):
    fault = "can't parse inline keyboard button"
    require(isinstance(button, dict) and button.get("text"), f'{fault}: Can\'t find field "text"')
    has_action = BUTTON_ACTIONS & button.keys() and button.get("callback_data") != ""
    require(has_action, f"{fault}: Text buttons are unallowed in the inline keyboard")
    require(len(str(button.get("callback_data", "")).encode()) <= 64, "BUTTON_DATA_INVALID")
    require("url" not in button or re.fullmatch(r"(https?|tg)://\S+", button["url"]), "BUTTON_URL_INVALID")


def checked_photo_size(data):
    """Width and height in pixels, from the header alone."""
    require(
        len(data) <= MAX_PHOTO_BYTES,
        f"file of size {len(data)} bytes is too big for a photo; the maximum size is {MAX_PHOTO_BYTES} bytes",
    )
    try:
        size = Image.open(io.BytesIO(data), formats=["JPEG", "PNG", "GIF", "WEBP"]).size
    except (OSError, Image.DecompressionBombError):
        raise bad_request("IMAGE_PROCESS_FAILED") from None
    require(sum(size) <= 10_000 and max(size) <= 20 * min(size), "PHOTO_INVALID_DIMENSIONS")
    return size


def checked_inline_result(result):
    """The text that choosing this result would post."""
    fault = "can't parse inline query result"
    require(
        result.get("type") in INLINE_RESULT_FIELDS, f"{fault}: the stand-in knows articles and photos only"
    )
    by_url = result["type"] == "photo" and "photo_file_id" not in result
    for name in ["id", *INLINE_RESULT_FIELDS[result["type"]], *["photo_url", "thumbnail_url"] * by_url]:
        require(result.get(name), f'{fault}: Can\'t find field "{name}"')
    require(len(str(result["id"]).encode()) <= 64, "RESULT_ID_INVALID")
    checked_keyboard(result.get("reply_markup"))
    if content := result.get("input_message_content"):
        return checked_text(content.get("message_text", ""), content.get("parse_mode"))
    return checked_caption(result)


def check_start_parameter(parameter):
    require(re.fullmatch(r"[A-Za-z0-9_-]{1,64}", parameter), "START_PARAM_INVALID")


def check_language(code):
    require(re.fullmatch(r"([a-z]{2})?", code), "invalid language code specified")


def check_commands(commands):
    require(isinstance(commands, list), "expected an Array of BotCommand")
    require(len(commands) <= 100, "BOT_COMMANDS_TOO_MUCH")
    for command in commands:
        require(re.fullmatch(r"/?[a-z0-9_]{1,32}", command.get("command", "")), "BOT_COMMAND_INVALID")
        description = command.get("description", "").strip()
        require(description, "command description must be non-empty")
        require(len(description) <= 256, "command description length must not exceed 256")
