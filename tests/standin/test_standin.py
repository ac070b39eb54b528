"""The stand-in is only worth its strictness, so that is tested through Telegram's real client library."""

import asyncio
import io
import json
import queue
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from aiohttp import web
from PIL import Image
from telegram import (
    Bot,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    InlineQueryResultArticle,
    InputMediaPhoto,
    InputTextMessageContent,
)
from telegram.error import BadRequest, ChatMigrated, Conflict, Forbidden, NetworkError, RetryAfter, TimedOut

from tests.standin import FakeClock, Telegram
from tests.standin.methods import METHODS


@pytest.fixture
def tg(tmp_path):
    with Telegram(clock=FakeClock(tmp_path / "clock")) as tg:
        yield tg


@pytest.fixture
def run():
    with asyncio.Runner() as runner:
        yield runner.run


@pytest.fixture
def bot(tg, run):
    bot = Bot(tg.token, base_url=f"{tg.url}/bot", base_file_url=f"{tg.url}/file/bot")
    run(bot.initialize())
    yield bot
    run(bot.shutdown())


@pytest.fixture
def user(tg):
    user = tg.user()
    user.send("/start")
    return user


def picture(width=40, height=30):
    buffer = io.BytesIO()
    Image.new("L", (width, height)).save(buffer, "PNG")
    return buffer.getvalue()


def keyboard(data):
    return InlineKeyboardMarkup([[InlineKeyboardButton("Go on", callback_data=data)]])


def article(id):
    return InlineQueryResultArticle(id, "Title", InputTextMessageContent("<b>8%</b>", "HTML"))


def test_methods_and_required_parameters_are_those_of_the_specification(shared):
    specification = json.loads((shared / "telegram" / "api.json").read_text())["methods"]
    for method in METHODS.values():
        fields = specification[method.name].get("fields", [])
        assert set(method.required) == {field["name"] for field in fields if field["required"]}, method.name


def test_refuses_wrong_tokens_methods_and_parameters(tg, user):
    def status(path, **body):
        return httpx.post(f"{tg.url}/{path}", json=body, trust_env=False).json().get("error_code")

    assert status("bot1:wrong/getMe") == 401
    assert status(f"bot{tg.token}/sendPigeon") == 404
    assert status(f"bot{tg.token}/sendMessage", text="Hello") == 400
    assert status(f"bot{tg.token}/sendMessage", text="Hello", chat_id=user.id) is None
    assert len(tg.rejections) == 3


def test_refuses_what_telegram_would(tg, run, bot, user):
    def say(text, chat_id=user.id, **options):
        return bot.send_message(chat_id, text, "HTML", **options)

    photo = run(bot.send_photo(user.id, picture(), "Plot"))
    big = user.send_document("big.csv", bytes(20 * 2**20 + 1)).document
    refusals = [
        ("Unsupported start tag", lambda: say("<1% of men")),
        ("Unclosed start tag", lambda: say("a <")),
        ("find end tag", lambda: say("<b>a")),
        ("Unmatched end tag", lambda: say("<b><i>a</b></i>")),
        ("Unexpected end tag", lambda: say("a</b>")),
        ("non-empty", lambda: say("<b> </b>")),
        ("too long", lambda: say("a" * 4097)),
        ("caption is too long", lambda: bot.send_photo(user.id, picture(), "a" * 1025)),
        ("BUTTON_DATA_INVALID", lambda: say("a", reply_markup=keyboard("я" * 33))),
        ("IMAGE_PROCESS_FAILED", lambda: bot.send_photo(user.id, b"not a picture")),
        ("PHOTO_INVALID_DIMENSIONS", lambda: bot.send_photo(user.id, picture(210, 10))),
        ("too big for a photo", lambda: bot.send_photo(user.id, picture() + bytes(10 * 2**20))),
        ("too few", lambda: bot.send_media_group(user.id, [InputMediaPhoto(picture())])),
        ("chat not found", lambda: say("a", chat_id=1)),
        ("thread not found", lambda: say("a", tg.group(forum=True).id, message_thread_id=5)),
        ("replied not found", lambda: say("a", reply_to_message_id=99)),
        ("not modified", lambda: photo.edit_caption("Plot")),
        ("no text in the message", lambda: photo.edit_text("a")),
        (
            "MESSAGE_TOO_LONG",
            lambda: bot.answer_callback_query(user.press_data(None, "a", wait=False).id, "a" * 201),
        ),
        (
            "RESULT_ID_DUPLICATE",
            lambda: bot.answer_inline_query(user.inline("", wait=False).id, [article("1")] * 2),
        ),
        ("BOT_COMMAND_INVALID", lambda: bot.set_my_commands([("Start", "Begin")])),
        ("file is too big", lambda: bot.get_file(big.id)),
        ("bad webhook", lambda: bot.set_webhook("https://weighin.invalid/")),
    ]
    for reason, attempt in refusals:
        with pytest.raises(BadRequest, match=f"(?i){reason}"):
            run(attempt())
    assert len(tg.rejections) == len(refusals)
    assert [message.text for message in user.chat.messages] == ["Plot"]


def test_delivers_what_telegram_would(tg, run, bot, user):
    run(bot.send_message(user.id, "<b>" + "&lt;" * 4096 + "</b>", "HTML"))
    assert user.chat.next_message().text == "<" * 4096

    caption = '<a href="https://t.me/a?b&amp;c">A &amp; b</a> > c'
    photo = run(bot.send_photo(user.id, picture(), caption, parse_mode="HTML", reply_markup=keyboard("next")))
    shown = user.chat.next_message()
    assert (shown.text, shown.labels, shown.photo.data) == ("A & b > c", ["Go on"], picture())

    query = user.press(shown, "Go", wait=False)
    assert run(bot.get_updates())[-1].callback_query.data == "next"
    run(bot.answer_callback_query(query.id, "Done"))
    assert query.wait().text == "Done"
    with pytest.raises(BadRequest, match="too old"):
        run(bot.answer_callback_query(query.id))

    run(photo.edit_media(InputMediaPhoto(picture(50, 50), "New")))
    assert (shown.text, shown.buttons, shown.photo.size_px) == ("New", [], (50, 50))
    assert (
        len(run(bot.send_media_group(user.id, [InputMediaPhoto(picture()), InputMediaPhoto(shown.photo.id)])))
        == 2
    )
    run(bot.send_document(user.id, b"a,b\r\n", filename="mine.csv"))
    assert user.chat.wait_for(lambda message: message.document).document.data == b"a,b\r\n"

    upload = user.send_document("survey.csv", b"sex,age").document
    assert run(run(bot.get_file(upload.id)).download_as_bytearray()) == b"sex,age"
    assert tg.downloads == [upload]
    with pytest.raises(AssertionError, match=r"(?s)Waited.*Farewell.*Last messages"):
        user.chat.wait_for("Farewell", timeout=0)


def test_the_client_library_reads_every_kind_of_update(tg, run, bot, user):
    forum = tg.group(forum=True, admins=[user])
    tg.clock.set(datetime(2031, 1, 1, tzinfo=UTC))
    tg.clock.advance(timedelta(days=1))
    user.send("unseen in privacy mode", forum)
    user.edit(user.send("😀 /log", tg.group(privacy=False)), "82")
    user.send("/guess", forum, topic=forum.topic(), as_="anonymous")
    user.send_sticker(), user.send_voice(), user.send_photo(), user.block()

    _, command, edit, in_topic, sticker, voice, photo, block = run(bot.get_updates())
    assert list(command.message.parse_entities().values()) == ["/log"]
    assert command.message.date.date().isoformat() == "2031-01-02"
    assert edit.edited_message.text == "82"
    assert in_topic.message.is_topic_message
    assert in_topic.message.sender_chat.id == forum.id
    assert all([sticker.message.sticker, voice.message.voice, photo.message.photo])
    assert block.my_chat_member.new_chat_member.status == "kicked"
    run(in_topic.message.reply_text("Here"))
    assert forum.next_message().thread_id == in_topic.message.message_thread_id
    assert [admin.user.id for admin in run(bot.get_chat_administrators(forum.id))] == [user.id]
    assert run(bot.get_chat_member(forum.id, tg.user().id)).status == "left"


def test_closed_chats(tg, run, bot, user):
    kicked, moved = tg.group(), tg.group(supergroup=False)
    user.block()
    kicked.kick_bot()
    for chat_id in [user.id, tg.user().id, kicked.id]:
        with pytest.raises(Forbidden):
            run(bot.send_message(chat_id, "Hello"))
    new = moved.migrate()
    with pytest.raises(ChatMigrated) as refusal:
        run(bot.send_message(moved.id, "Hello"))
    assert refusal.value.new_chat_id == new.id


def test_an_inline_answer_that_is_not_personal_is_served_to_others(tg, run, bot, user):
    for text, is_personal in [("mine", True), ("ours", False)]:
        run(
            bot.answer_inline_query(user.inline(text, wait=False).id, [article("1")], is_personal=is_personal)
        )
    assert tg.user().inline("ours").results[0].text == "8%"
    assert not tg.user().inline("mine", wait=False).results


def test_updates_stay_until_confirmed(tg, run, bot, user):
    def poll(offset=None, **options):
        return [update.update_id for update in run(bot.get_updates(offset, **options))]

    first = user.chat.history[1]
    [first_id] = poll()
    assert poll() == [first_id]
    assert poll(first_id + 1) == []
    tg.redeliver(first)
    assert poll(first_id + 1) == [first_id]
    assert poll(first_id + 1, allowed_updates=["message"]) == []
    tg.set_next_update_id(5)
    user.edit(user.send("a"), "unwanted"), user.send("b")
    assert poll(first_id + 1, limit=1) == [5]
    assert poll(first_id + 1) == [5, 6]


def test_a_second_poller_ends_the_first_and_an_update_wakes_it(tg, run, bot):
    async def compete():
        first = asyncio.create_task(bot.get_updates(timeout=20))
        await asyncio.to_thread(tg.wait_until, lambda: tg.updates.poll_count)
        async with Bot(tg.token, base_url=f"{tg.url}/bot") as rival:
            second = asyncio.create_task(rival.get_updates(timeout=600))
            with pytest.raises(Conflict):
                await first
            tg.user().send("Hello")
            return await asyncio.wait_for(second, 20)

    assert run(compete())[0].message.text == "Hello"


def test_a_webhook_is_retried_in_order_across_replicas(tg, run, bot):
    accepted = queue.Queue()

    async def replica(status):
        async def receive(request):
            if status == 200:
                text = (await request.json())["message"]["text"]
                accepted.put((request.path, request.headers["X-Telegram-Bot-Api-Secret-Token"], text))
            return web.Response(status=status)

        runner = web.ServerRunner(web.Server(receive))
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        tg.webhook_ports.append(runner.addresses[0][1])
        return runner

    replicas = [run(replica(503)), run(replica(200))]
    user = tg.user()
    user.send("a")
    run(bot.set_webhook("https://weighin.invalid/hook", secret_token="secret"))
    user.send("b"), user.send("c")
    run(asyncio.to_thread(tg.wait_confirmed))
    assert list(accepted.queue) == [("/hook", "secret", text) for text in "abc"]
    with pytest.raises(Conflict):
        run(bot.get_updates())
    run(bot.delete_webhook())
    assert run(bot.get_updates()) == ()
    for runner in replicas:
        run(runner.cleanup())


@pytest.mark.parametrize(
    ("fault", "error", "delivered"),
    [
        ({"status": 429}, RetryAfter, 0),
        ({"status": 502}, NetworkError, 0),
        ({"hang": True}, TimedOut, 0),
        ({"drop": True}, NetworkError, 0),
        ({"drop": True, "after": True}, NetworkError, 1),
    ],
)
def test_a_fault_strikes_its_own_chat_as_often_as_asked(tg, run, bot, user, fault, error, delivered):
    tg.fail(chat=user.chat, times=1, **fault)
    run(bot.send_message(tg.group().id, "Elsewhere"))
    with pytest.raises(error):
        run(bot.send_message(user.id, "First", read_timeout=0.3 if error is TimedOut else 20))
    run(bot.send_message(user.id, "Second"))
    assert len(user.chat.messages) == delivered + 1
    assert not tg.rejections


def test_a_group_has_a_rate_limit_of_its_own(tg, run, bot, user):
    tg.limit_rates()
    group = tg.group()
    for _ in range(20):
        run(bot.send_message(group.id, "Hello"))
    with pytest.raises(RetryAfter):
        run(bot.send_message(group.id, "Hello"))
    run(bot.send_message(user.id, "Hello"))
    assert [call.status for call in tg.rejections] == [429]
