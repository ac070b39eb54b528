"""The whole schema. Each table is defined beside its queries, and joins `metadata` when imported."""

from storage import cipher, jobs, notes, seen, timers, users, versions
from storage.base import metadata

__all__ = ["cipher", "jobs", "metadata", "notes", "seen", "timers", "users", "versions"]
