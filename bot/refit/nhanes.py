"""Downloading the US survey from its publisher, the CDC."""

import time
from collections.abc import Callable
from http.client import HTTPException, IncompleteRead
from urllib.request import urlopen

from bot.errors import UserError
from bot.language import translatable
from inference.survey_files.upload import Upload

# Demographics and body measures of 2015-2016, 2017-March 2020 and 2021-2023. The reader joins them, and
# weights each cycle by its length.
FILES = (
    "2015/DataFiles/DEMO_I.xpt",
    "2015/DataFiles/BMX_I.xpt",
    "2017/DataFiles/P_DEMO.xpt",
    "2017/DataFiles/P_BMX.xpt",
    "2021/DataFiles/DEMO_L.xpt",
    "2021/DataFiles/BMX_L.xpt",
)
MAX_FILE_MB = 20  # each has a few
_ALL_FILES_SECONDS = 300
_SILENCE_SECONDS = 20
_CHUNK_BYTES = 1 << 16


def download(base_url: str, on_progress: Callable[[float], None]) -> list[Upload]:
    deadline = time.monotonic() + _ALL_FILES_SECONDS
    uploads = []
    for done, path in enumerate(FILES):
        on_progress(done / len(FILES))
        url = f"{base_url.rstrip('/')}/{path}"
        try:
            uploads.append(Upload(path.rpartition("/")[2], _fetch(url, deadline)))
        except (OSError, HTTPException) as error:
            raise UserError(
                translatable(
                    "I could not download {url} ({reason}). Try again later, or fit NHANES's DEMO and BMX "
                    "files from a copy of your own."
                ),
                url=url,
                reason=getattr(error, "reason", None) or type(error).__name__,
            ) from None
    return uploads


def _fetch(url: str, deadline: float) -> bytes:
    content = bytearray()
    with urlopen(url, timeout=_SILENCE_SECONDS) as response:
        while chunk := response.read1(_CHUNK_BYTES):
            content += chunk
            if time.monotonic() > deadline:
                raise TimeoutError
            if len(content) > MAX_FILE_MB * 1e6:
                raise UserError(
                    translatable("{url} is over {limit} MB, so it is not the NHANES file that I expect."),
                    url=url,
                    limit=MAX_FILE_MB,
                )
        if response.length:  # what the header promised and the server did not send
            raise IncompleteRead(b"")
    return bytes(content)
