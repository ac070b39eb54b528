"""python-telegram-bot's HTTP layer on aiohttp, which takes a fraction of httpx's CPU per request."""

from http import HTTPStatus
from typing import Any

import aiohttp
from telegram import Bot
from telegram.error import BadRequest, NetworkError, TimedOut
from telegram.request import BaseRequest, RequestData

_CONNECT_SECONDS = 5
_READ_SECONDS = 20
_REQUEST_SECONDS = 120


class Transport(BaseRequest):
    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session = session

    @property
    def read_timeout(self) -> float:
        return _READ_SECONDS

    async def initialize(self) -> None:
        """The session belongs to the caller, who opens it."""

    async def shutdown(self) -> None:
        """The caller closes it too."""

    async def do_request(  # type: ignore[override]  # the library passes its time-outs by keyword
        self, url: str, method: str, request_data: RequestData | None = None, **_timeouts: Any
    ) -> tuple[int, bytes]:
        try:
            async with self._session.request(method, url, data=await _body(request_data)) as response:
                status, body = response.status, await response.read()
        # The cause is left out, because it names the URL, which holds the token.
        except TimeoutError:
            raise TimedOut from None
        except aiohttp.ClientError as error:
            raise NetworkError(type(error).__name__) from None
        if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            raise NetworkError(str(status))  # often a proxy's page, which the library would log as bad JSON
        if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
            raise BadRequest("too large")  # the library would take it for passing trouble
        return status, body


def open_session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0),  # the dispatcher limits how much is in flight
        timeout=aiohttp.ClientTimeout(
            _REQUEST_SECONDS, sock_connect=_CONNECT_SECONDS, sock_read=_READ_SECONDS
        ),
        cookie_jar=aiohttp.DummyCookieJar(),
    )


def telegram_bot(session: aiohttp.ClientSession, token: str, api_url: str) -> Bot:
    transport, root = Transport(session), api_url.rstrip("/")
    return Bot(token, f"{root}/bot", f"{root}/file/bot", request=transport, get_updates_request=transport)


async def _body(request_data: RequestData | None) -> aiohttp.Payload | dict[str, str] | None:
    if request_data is None:
        return None
    if not request_data.contains_files:
        return request_data.json_parameters
    form = aiohttp.FormData(request_data.json_parameters)
    for field, (file_name, content, content_type) in request_data.multipart_data.items():
        form.add_field(field, content, filename=file_name, content_type=content_type)
    # In one piece: left to itself, the form makes three system calls for every field.
    parts = form()
    return aiohttp.BytesPayload(await parts.as_bytes(), content_type=parts.content_type)
