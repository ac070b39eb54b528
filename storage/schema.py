"""The whole schema. Each table is defined beside its queries, and joins `metadata` when imported."""

from storage import cipher, diaries, games, jobs, notes, seen, timers, users, versions
from storage.base import metadata

__all__ = ["cipher", "diaries", "games", "jobs", "metadata", "notes", "seen", "timers", "users", "versions"]
