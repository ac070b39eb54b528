"""What admins can do in a private chat."""

from bot.visit import Visit


def refit(visit: Visit, text: str) -> None:
    raise NotImplementedError


def models(visit: Visit, text: str) -> None:
    raise NotImplementedError


def rollback(visit: Visit, text: str) -> None:
    raise NotImplementedError


def delete(visit: Visit, text: str) -> None:
    raise NotImplementedError


def delete_pressed(visit: Visit, text: str) -> None:
    raise NotImplementedError


def stats(visit: Visit, text: str) -> None:
    raise NotImplementedError
