"""Ages from dates and years of birth."""

import re
from contextlib import suppress
from datetime import date

from bot.reading.tokens import Token


def possible_ages(birth: Token, today: date, *, month_first_too: bool) -> list[int]:
    """Each age that a date or year of birth allows. A year alone allows two."""
    if birth.has("year"):
        born = [date(int(birth.value), 12, 31), date(int(birth.value), 1, 1)]
    else:
        born = _dates(birth.text, today, month_first_too)
    ages = {today.year - day.year - ((today.month, today.day) < (day.month, day.day)) for day in born}
    return sorted(age for age in ages if age >= 0)


def _dates(text: str, today: date, month_first_too: bool) -> list[date]:
    first, second, third = map(int, re.findall(r"\d+", text))
    if first > 31:
        orders = [(first, second, third)]
    else:
        year = third if third > 99 else today.year - (today.year - third) % 100
        orders = [(year, second, first)] + [(year, first, second)] * (month_first_too or second > 12)
    dates = []
    for order in orders:
        with suppress(ValueError):
            dates.append(date(*order))
    return dates
