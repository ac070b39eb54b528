"""The HTTP side of the stand-in, on loopback, in a thread of its own."""

import asyncio
import inspect
import threading
from concurrent.futures import Future

import aiohttp
from aiohttp import web

from .calls import ApiError, Call, too_many_requests
from .faults import Fault
from .limits import MAX_DOWNLOAD_BYTES, MAX_UPLOAD_BYTES
from .methods import METHODS

NO_FAULT = Fault()
HANG_CHECK_S = 0.05


class Server:
    def __init__(self, tg):
        self.tg = tg
        self._port = Future()
        self._stopping = asyncio.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True)
        self._thread.start()
        self.url = f"http://127.0.0.1:{self._port.result(timeout=30)}"

    def close(self):
        if self._thread.is_alive():
            self.tg.loop.call_soon_threadsafe(self._stopping.set)
            self._thread.join()

    async def _serve(self):
        app = web.Application(client_max_size=MAX_UPLOAD_BYTES)
        app.router.add_route("*", "/bot{token}/{method}", self._handle_call)
        app.router.add_get("/file/bot{token}/documents/{file_id}", self._handle_download)
        # Cancelling lets a killed bot's long poll end, rather than conflict with its successor's.
        runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.01)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
        async with aiohttp.ClientSession() as self.tg.client:
            self.tg.loop = asyncio.get_running_loop()
            self._port.set_result(runner.addresses[0][1])
            await self._stopping.wait()
            await runner.cleanup()
            if self.tg.updates.webhook:
                self.tg.updates.webhook.stop()

    async def _handle_call(self, request):
        method = METHODS.get(request.match_info["method"].lower())
        call = Call(method.name if method else request.match_info["method"])
        try:
            await self._admit(request, call, method)
            with self.tg.changed:
                fault = next((fault for fault in self.tg.faults if fault.strikes(call)), NO_FAULT)
                self.tg.changed.notify_all()
            if fault.latency_s and not fault.after:
                await asyncio.sleep(fault.latency_s)
            is_failing = fault.status or fault.hang or fault.drop
            result = await self._run(method, call) if fault.after or not is_failing else None
            if fault.latency_s and fault.after:
                await asyncio.sleep(fault.latency_s)
            if is_failing:
                return await self._fail(request, call, fault)
            call.status = 200
            return web.json_response({"ok": True, "result": result})
        except ApiError as error:
            return self._reject(call, error)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            return self._reject(call, ApiError(400, f"Bad Request: can't parse the parameters: {error!r}"))
        finally:
            call.uploads = {}
            with self.tg.changed:
                self.tg.calls.append(call)
                self.tg.changed.notify_all()

    async def _admit(self, request, call, method):
        if request.match_info["token"] != self.tg.token:
            raise ApiError(401, "Unauthorized")
        if not method:
            raise ApiError(404, "Not Found")
        try:
            await call.read(request)
        except web.HTTPRequestEntityTooLarge:
            raise ApiError(413, "Request Entity Too Large") from None
        method.check_required(call)

    async def _run(self, method, call):
        with self.tg.changed:
            result = method.run(self.tg, call)
            self.tg.changed.notify_all()
        return await result if inspect.isawaitable(result) else result

    async def _fail(self, request, call, fault):
        if fault.status == 429:
            return _answer_error(call, too_many_requests(fault.retry_after))
        if fault.status == 500:
            return _answer_error(call, ApiError(500, "Internal Server Error"))
        if fault.status:  # From the proxy in front of Telegram, which does not speak JSON.
            call.status = fault.status
            return web.Response(
                status=fault.status, text=f"<h1>{fault.status}</h1>", content_type="text/html"
            )
        while fault.hang and not fault.is_over:
            await asyncio.sleep(HANG_CHECK_S)
        if request.transport:
            request.transport.abort()
        return web.Response()

    def _reject(self, call, error):
        response = _answer_error(call, error)
        with self.tg.changed:
            self.tg.rejections.append(call)
        return response

    async def _handle_download(self, request):
        file = self.tg.files.get(request.match_info["file_id"])
        if request.match_info["token"] != self.tg.token or not file or file.size_bytes > MAX_DOWNLOAD_BYTES:
            return self._reject(Call("download"), ApiError(404, "Not Found"))
        with self.tg.changed:
            self.tg.downloads.append(file)
            self.tg.changed.notify_all()
        return web.Response(body=file.data)


def _answer_error(call, error):
    call.status, call.error = error.status, str(error)
    headers = {"Retry-After": str(error.body["parameters"]["retry_after"])} if error.status == 429 else {}
    return web.json_response(error.body, status=error.status, headers=headers)
