"""Runs the pipeline in a process of its own, so that no file can stall or crash the bot.

Both ends are here. The task goes down the child's stdin, and progress and the result come up its
stdout, each as MessagePack after its length. The child ends when its stdin closes, as it does when
the bot dies.
"""

import asyncio
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

import msgspec

from bot import logs
from bot.config import Config
from bot.language import language_for
from bot.refit.plan import Fit, Plan, Refusal, Stage
from inference.survey_files.upload import Upload

_NICENESS = 10
_LENGTH_BYTES = 8


class Task(msgspec.Struct, frozen=True):
    plan: Plan
    uploads: list[Upload]
    language: str


class Progress(msgspec.Struct, frozen=True, tag=True):
    stage: Stage


class ChildDiedError(Exception):
    """It was killed, or it crashed."""


_REPLY = msgspec.msgpack.Decoder(Progress | Fit | Refusal)


async def run_in_child(task: Task, on_stage: Callable[[Stage], None]) -> Fit | Refusal:
    """Cancelling this kills the child."""
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __name__),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},  # the same code as the bot's
        process_group=0,  # Ctrl-C is for the bot, which then lets a short fit finish
    )
    assert child.stdin
    assert child.stdout
    try:
        child.stdin.write(_framed(task))
        while True:
            length = int.from_bytes(await child.stdout.readexactly(_LENGTH_BYTES))
            reply: Progress | Fit | Refusal = _REPLY.decode(await child.stdout.readexactly(length))
            if not isinstance(reply, Progress):
                return reply
            on_stage(reply.stage)
    except asyncio.IncompleteReadError:
        raise ChildDiedError from None
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        child.stdin.close()
        await child.stdout.read()  # a pipe left full would keep `wait` waiting
        await child.wait()


def _framed(message: msgspec.Struct) -> bytes:
    body = msgspec.msgpack.encode(message)
    return len(body).to_bytes(_LENGTH_BYTES) + body


def _serve_task() -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)
    config = Config.from_environment()
    logs.configure(config.weighin_log_level, str(config.telegram_bot_token))
    length = int.from_bytes(sys.stdin.buffer.read(_LENGTH_BYTES))
    task = msgspec.msgpack.decode(sys.stdin.buffer.read(length), type=Task)
    threading.Thread(target=_exit_with_parent, daemon=True).start()

    from bot.refit import pipeline  # here, because the bot imports this module and must not load pandas

    lang, url = language_for(task.language), config.weighin_nhanes_url
    _reply(pipeline.run(task.plan, task.uploads, lang, url, lambda stage, _: _reply(Progress(stage))))


def _reply(message: Progress | Fit | Refusal) -> None:
    with open(sys.stdout.fileno(), "wb", closefd=False) as pipe:
        pipe.write(_framed(message))


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    _serve_task()
