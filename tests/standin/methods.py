"""The Bot API methods. Each checks the whole call before it changes anything."""

import time
from collections.abc import Callable
from typing import NamedTuple

from . import limits
from .calls import require
from .chats import member_json
from .messages import InlineResult, without_none

MISSING = {
    "chat_id": "chat_id is empty",
    "text": "message text is empty",
    "photo": "there is no photo in the request",
    "document": "there is no document in the request",
    "file_id": "file_id not specified",
    "user_id": "invalid user_id specified",
}
NOT_MODIFIED = (
    "message is not modified: specified new message content and reply markup are exactly the same "
    "as a current content and reply markup of the message"
)


class Method(NamedTuple):
    name: str
    required: tuple
    run: Callable

    def check_required(self, call):
        for name in self.required:
            is_given = name in call.params or name in call.uploads
            require(is_given, MISSING.get(name, f'parameter "{name}" is required'))


METHODS = {}  # By lower-case name: Telegram ignores the case.


def method(name, *required):
    def register(run):
        METHODS[name.lower()] = Method(name, required, run)
        return run

    return register


@method("getMe")
def get_me(tg, call):
    abilities = {
        "can_join_groups": True,
        "can_read_all_group_messages": False,
        "supports_inline_queries": True,
    }
    return tg.me | abilities


@method("getUpdates")
def get_updates(tg, call):
    return tg.updates.poll(call)


@method("setWebhook", "url")
@method("deleteWebhook")
def set_webhook(tg, call):
    return tg.updates.set_webhook(call)


@method("getWebhookInfo")
def get_webhook_info(tg, call):
    info = {"url": "", "has_custom_certificate": False, "pending_update_count": len(tg.updates.pending)}
    if hook := tg.updates.webhook:
        info |= without_none(
            url=hook.url, max_connections=hook.max_connections, last_error_message=hook.last_error
        )
    return info | without_none(allowed_updates=tg.updates.allowed or None)


@method("setMyCommands", "commands")
def set_my_commands(tg, call):
    commands, scope = call.json("commands"), call.json("scope") or {"type": "default"}
    limits.check_commands(commands)
    limits.check_language(call.text("language_code"))
    if "chat_id" in scope:
        chat = tg.chats.get(int(scope["chat_id"]))
        require(chat and (chat.type != "private" or chat.opened), "chat not found")
    menu = {command["command"]: command["description"] for command in commands}
    tg.menus[scope.get("chat_id", scope["type"]), call.text("language_code")] = menu
    return True


@method("setMyDescription")
@method("setMyShortDescription")
def set_my_description(tg, call):
    limits.check_language(call.text("language_code"))
    require(len(call.text("description")) <= 512, "BOT_DESC_INVALID")
    require(len(call.text("short_description")) <= 120, "BOT_SHARETEXT_INVALID")
    return True


@method("sendChatAction", "chat_id", "action")
def send_chat_action(tg, call):
    _chat(tg, call)
    return True


@method("sendMessage", "chat_id", "text")
def send_message(tg, call):
    content = limits.checked_text(call.text("text"), call.text("parse_mode"))
    return _send(tg, call, [{"content": content, "keyboard": _keyboard(call)}])[0]


@method("sendPhoto", "chat_id", "photo")
@method("sendDocument", "chat_id", "document")
def send_file(tg, call):
    kind = call.method.removeprefix("send").lower()
    media = call.params | {"type": kind, "media": call.text(kind) or f"attach://{kind}"}
    return _send(tg, call, [_media(tg, call, media) | {"keyboard": _keyboard(call)}])[0]


@method("sendMediaGroup", "chat_id", "media")
def send_media_group(tg, call):
    album = call.json("media")
    require(len(album) >= 2, "too few messages to send as an album")
    require(len(album) <= 10, "too many messages to send as an album")
    require(
        len({media.get("type") for media in album}) == 1, "document can't be mixed with other media types"
    )
    extra = {"media_group_id": str(tg.new_id())}
    return _send(tg, call, [_media(tg, call, media) | {"extra": dict(extra)} for media in album])


@method("editMessageText")
def edit_message_text(tg, call):
    message = _own_message(tg, call)
    require(not (message.photo or message.document), "there is no text in the message to edit")
    return _edit(tg, call, message, content=limits.checked_text(call.text("text"), call.text("parse_mode")))


@method("editMessageCaption")
def edit_message_caption(tg, call):
    message = _own_message(tg, call)
    require(message.photo or message.document, "there is no caption in the message to edit")
    return _edit(tg, call, message, content=limits.checked_caption(call.params))


@method("editMessageMedia", "media")
def edit_message_media(tg, call):
    return _edit(tg, call, _own_message(tg, call), **_media(tg, call, call.json("media")))


@method("editMessageReplyMarkup")
def edit_message_reply_markup(tg, call):
    return _edit(tg, call, _own_message(tg, call))


@method("deleteMessage", "chat_id", "message_id")
def delete_message(tg, call):
    chat = _chat(tg, call)
    message = chat.history.get(call.integer("message_id"))
    require(message, "message to delete not found")
    require(message.sender is tg.me or chat.type == "private", "message can't be deleted")
    chat.delete(message)
    return True


@method("answerCallbackQuery", "callback_query_id")
def answer_callback_query(tg, call):
    query = _open_query(tg, call, "callback_query")
    require(len(call.text("text")) <= 200, "MESSAGE_TOO_LONG")
    url = call.text("url") or None
    require(not url or url.removeprefix("https://").startswith(f"t.me/{tg.username}?start="), "URL_INVALID")
    query.text, query.show_alert, query.url = call.text("text"), call.flag("show_alert"), url
    query.answered_at = time.monotonic()
    return True


@method("answerInlineQuery", "inline_query_id", "results")
def answer_inline_query(tg, call):
    query = _open_query(tg, call, "inline_query")
    offered, button = call.json("results"), call.json("button")
    require(len(offered) <= 50, "RESULTS_TOO_MUCH")
    results = [_inline_result(tg, result) for result in offered]
    require(len({result["id"] for result in offered}) == len(offered), "RESULT_ID_DUPLICATE")
    require(len(call.text("next_offset").encode()) <= 64, "NEXT_OFFSET_INVALID")
    if button and "web_app" not in button:
        limits.check_start_parameter(button.get("start_parameter", ""))
    query.results, query.button = results, button
    query.is_personal, query.cache_time = call.flag("is_personal"), call.integer("cache_time", 300)
    query.answered_at = time.monotonic()
    if not query.is_personal:
        tg.inline_cache[query.asked] = query
    return True


@method("getChatMember", "chat_id", "user_id")
def get_chat_member(tg, call):
    chat = _chat(tg, call)
    if call.integer("user_id") == tg.me["id"]:
        return member_json(tg.me, chat.bot_status)
    user = tg.users.get(call.integer("user_id"))
    require(user, "user not found")
    return member_json(user.to_json(), chat.status_of(user))


@method("getChatAdministrators", "chat_id")
def get_chat_administrators(tg, call):
    chat = _chat(tg, call)
    require(chat.type != "private", "there are no administrators in the private chat")
    return [member_json(admin.to_json(), "administrator") for admin in chat.admins]


@method("getFile", "file_id")
def get_file(tg, call):
    file = tg.files.get(call.text("file_id"))
    require(file, "invalid file_id")
    require(file.size_bytes <= limits.MAX_DOWNLOAD_BYTES, "file is too big")
    fields = {"file_id": file.id, "file_unique_id": f"u{file.id}", "file_size": file.size_bytes}
    return fields | {"file_path": f"documents/{file.id}"}


def _chat(tg, call):
    require(call.text("chat_id"), MISSING["chat_id"])
    chat = tg.chats.get(call.chat_id)
    require(chat, "chat not found")
    chat.check_access()
    return chat


def _keyboard(call):
    return limits.checked_keyboard(call.json("reply_markup"))


def _known_file(tg, file_id, kind):
    file = tg.files.get(file_id)
    require(file and bool(file.size_px) == (kind == "photo"), "wrong file identifier/HTTP URL specified")
    return file


def _media(tg, call, media):
    """The fields of a message that shows an InputMedia."""
    kind, source = media.get("type"), media.get("media", "")
    require(
        kind in {"photo", "document"}, "can't parse InputMedia: the stand-in knows photos and documents only"
    )
    content = limits.checked_caption(media)
    if source.startswith("attach://"):
        upload = call.uploads.get(source.removeprefix("attach://"))
        require(upload, "can't parse InputMedia: media not found")
        name, data = upload
        require(data, "file must be non-empty")
        file = tg.store_file(name, data, limits.checked_photo_size(data) if kind == "photo" else None)
    else:
        file = _known_file(tg, source, kind)
    return {"content": content, "photo": None, "document": None, kind: file}


def _send(tg, call, contents):
    chat = _chat(tg, call)
    thread_id = call.integer("message_thread_id") or None
    require(thread_id is None or thread_id in chat.topics, "message thread not found")
    reply_to = _reply_target(chat, call)
    if tg.rate_limits:
        tg.rate_limits.spend(chat, len(contents))
    return [
        chat.post(tg.me, thread_id=thread_id, reply_to=reply_to, **fields).to_json() for fields in contents
    ]


def _reply_target(chat, call):
    reply = call.json("reply_parameters") or {
        "message_id": call.integer("reply_to_message_id"),
        "allow_sending_without_reply": call.flag("allow_sending_without_reply"),
    }
    if not reply.get("message_id"):
        return None
    target = chat.history.get(int(reply["message_id"]))
    require(target or reply.get("allow_sending_without_reply"), "message to be replied not found")
    return target


def _own_message(tg, call):
    require(not call.text("inline_message_id"), "MESSAGE_ID_INVALID")
    message = _chat(tg, call).history.get(call.integer("message_id"))
    require(message, "message to edit not found")
    require(message.sender is tg.me, "message can't be edited")
    return message


def _edit(tg, call, message, **changes):
    def appearance(fields):
        content = fields["content"]
        return content.text, content.entities, fields["keyboard"], fields["photo"], fields["document"]

    changes["keyboard"] = _keyboard(call)  # An edit that names no buttons removes them.
    require(appearance(vars(message) | changes) != appearance(vars(message)), NOT_MODIFIED)
    if tg.rate_limits:
        tg.rate_limits.spend(message.chat)
    vars(message).update(changes)
    message.edits += 1
    message.extra["edit_date"] = tg.timestamp()
    return message.to_json()


def _open_query(tg, call, kind):
    query = tg.queries.get(call.text(f"{kind}_id"))
    is_open = query and query.kind == kind and not (query.answered_at or query.expired)
    require(
        is_open and time.monotonic() - query.at < tg.answer_window_s,
        "query is too old and response timeout expired or query ID is invalid",
    )
    return query


def _inline_result(tg, result):
    text = limits.checked_inline_result(result).text
    photo = _known_file(tg, result["photo_file_id"], "photo") if "photo_file_id" in result else None
    return InlineResult(result.get("title", ""), result.get("description", ""), text, photo, result)
