"""Ages from dates and years of birth."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date

from bot.reading.tokens import Token


def possible_ages(birth: Token, today: date, *, month_first_too: bool) -> list[int]:
    """Each age that a date or year of birth allows. A year alone allows two."""
    numbers = [int(digits) for digits in re.findall(r"\d+", birth.text)]
    ages = set()
    for year, month, day in _candidates(numbers, today, month_first_too):
        with suppress(ValueError):  # no such day
            ages.add(today.year - date(year, month, day).year - ((today.month, today.day) < (month, day)))
    return sorted(age for age in ages if age >= 0)


def _candidates(numbers: list[int], today: date, month_first_too: bool) -> list[tuple[int, int, int]]:
    """The earliest and latest year, month and day that the numbers may mean."""
    match numbers:
        case [year, month, day] if year > 31:
            return [(year, month, day)]
        case [day, month, year]:
            year = year if year > 99 else today.year - (today.year - year) % 100
            return [(year, month, day), (year, day, month)][: 2 if month_first_too or month > 12 else 1]
        case [year, month] if month <= 12:
            return [(year, month, 1), (year, month, monthrange(year, month)[1])]
    return [(numbers[0], 1, 1), (numbers[0], 12, 31)]
