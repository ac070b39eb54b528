"""A survey file held in memory, so that its rows never touch the disk."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes
