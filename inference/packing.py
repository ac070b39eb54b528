"""Dataclasses of arrays as versioned MessagePack. Reading runs no code, unlike pickle."""

import io
from typing import Self

import msgspec
import numpy as np

FORMAT_VERSION = 1


class UnreadableModelError(ValueError):
    """The bytes are damaged, hold something else, or come from another version of the format."""


class Packable:
    """Gives a dataclass `to_bytes` and `from_bytes`."""

    def to_bytes(self) -> bytes:
        return msgspec.msgpack.encode((FORMAT_VERSION, self), enc_hook=_pack_array)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            version, body = msgspec.msgpack.decode(data, type=tuple[int, msgspec.Raw])
            if version != FORMAT_VERSION:
                raise UnreadableModelError(f"model format {version}, expected {FORMAT_VERSION}")
            return msgspec.msgpack.decode(body, type=cls, dec_hook=_unpack_array)
        except msgspec.DecodeError as error:
            raise UnreadableModelError(f"not a {cls.__name__}: {error}") from error


def _pack_array(array: np.ndarray | np.generic) -> object:
    if isinstance(array, np.generic):
        return array.item()
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def _unpack_array(_: type, data: bytes) -> object:
    return np.load(io.BytesIO(data), allow_pickle=False)
