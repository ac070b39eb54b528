"""One call to the Bot API: its parameters, however they were encoded, and how it can be refused."""

import json
import re
import time
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote


class ApiError(Exception):
    def __init__(self, status, description, **parameters):
        super().__init__(description)
        self.status = status
        self.body = {"ok": False, "error_code": status, "description": description}
        if parameters:
            self.body["parameters"] = parameters


def bad_request(reason, **parameters):
    return ApiError(400, f"Bad Request: {reason}", **parameters)


def too_many_requests(retry_after_s):
    return ApiError(429, f"Too Many Requests: retry after {retry_after_s}", retry_after=retry_after_s)


def require(condition, reason):
    if not condition:
        raise bad_request(reason)


@dataclass
class Call:
    method: str
    params: dict = field(default_factory=dict)
    uploads: dict = field(default_factory=dict, repr=False)  # Field name to (file name, bytes).
    at: float = field(default_factory=time.monotonic, repr=False)
    status: int | None = None  # None while it is open, and if it was never answered.
    error: str | None = None

    @property
    def chat_id(self):
        chat_id = self.text("chat_id")
        return int(chat_id) if re.fullmatch(r"-?[0-9]+", chat_id) else None

    def text(self, name):
        value = self.params.get(name)
        return "" if value is None else str(value)

    def integer(self, name, default=None):
        try:
            return int(float(self.text(name)))
        except ValueError:
            return default

    def flag(self, name):
        return self.text(name).lower() in {"true", "yes", "1"}

    def json(self, name):
        value = self.params.get(name)
        try:
            return json.loads(value) if isinstance(value, str) else value
        except ValueError:
            raise bad_request(f"can't parse {name.replace('_', ' ')} JSON object") from None

    async def read(self, request):
        self.params.update(request.query)
        body = await request.read()
        try:
            if request.content_type == "multipart/form-data":
                self._read_parts(body, request.headers["Content-Type"])
            elif request.content_type == "application/json" and body:
                self.params.update(json.loads(body))
            elif request.content_type == "application/x-www-form-urlencoded":
                self.params.update(parse_qsl(body.decode(), keep_blank_values=True, errors="strict"))
        except (ValueError, TypeError):
            raise bad_request("can't parse the request's body") from None

    def _read_parts(self, body, content_type):
        # aiohttp's own reader spools every upload to disk, at a cost that would show in the benchmarks.
        boundary = re.search(r'boundary="?([^";]+)', content_type)[1].encode()
        for part in (b"\r\n" + body).split(b"\r\n--" + boundary)[1:-1]:
            head, _, data = part.partition(b"\r\n\r\n")
            names = dict(re.findall(r'\b(name|filename)="([^"]*)"', head.decode()))
            if "filename" in names:
                self.uploads[names.get("name")] = (unquote(names["filename"]), data)
            else:
                self.params[names.get("name")] = data.decode()
