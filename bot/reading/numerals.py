"""Turns numbers in words into numbers, and dates in words into dates."""

from bot.reading.tokens import NUMBER, Cursor, Token


def join_numerals(tokens: list[Token]) -> list[Token]:
    if not any(token.has("numeral", "month", "months") for token in tokens):
        return tokens
    cursor = Cursor(tokens)
    joined = []
    while cursor:
        if date := _date(cursor):
            joined.append(date)
        elif cursor[0].has("numeral", "number") and _starts_a_number(cursor):
            joined.append(_spelled(cursor))
        else:
            joined.append(cursor.take())
    return joined


def _starts_a_number(cursor: Cursor) -> bool:
    if cursor[0].has("number"):  # "6 chục"
        return cursor[0].value < 10 and cursor[1].has("multiplier") and cursor[1].value == 10
    if cursor[0].has("link"):  # "um" is also "a"
        return cursor.beyond(1, "and").has("numeral", "years", "m")
    return not (cursor[0].has("years") and cursor[-1].has("number"))  # "năm" is also "years"


def _spelled(cursor: Cursor) -> Token:
    glued = cursor[0].glued
    text = f"{_whole(cursor):g}"
    if cursor[0].has("point") and cursor[1].has("numeral") and text.isdecimal():
        cursor.take()
        text += f".{_whole(cursor):.0f}"
        if cursor[0].has("numeral") and cursor[-2].has("point"):
            text += f"{cursor.take().value:.0f}"  # "one point seven five metres"
    return Token(text, NUMBER | {"spelled"}, glued, float(text))


def _whole(cursor: Cursor) -> float:
    """Hundreds, tens and ones, each smaller than the round number before it."""
    total = last = _term(cursor)
    if total in (1, 2) and cursor[0].has("numeral") and 10 <= cursor[0].value < 100:
        total = last = total * 100  # "one seventy"
    elif total < 10 and cursor[-1].has("digit") and cursor[0].has("digit"):
        return total * 10 + cursor.take().value  # "sáu tám"
    while last >= 10 and last % 10 == 0:
        start = cursor.position
        cursor.accept("and")
        term = _term(cursor) if cursor[0].has("numeral") else 0
        if not 0 < term < (100 if last >= 100 else 10) or (term < 10 and cursor[0].has("ft")):
            cursor.position = start
            break
        total, last = total + term, term
    return total


def _term(cursor: Cursor) -> float:
    """One numeral with what multiplies it: "two hundred", "lima puluh", "dua belas"."""
    value = cursor.take().value
    if value < 10 and cursor[0].has("multiplier"):
        return value * cursor.take().value
    return value + 10 if cursor.accept("teen") else value


def _date(cursor: Cursor) -> Token | None:
    """A date such as "14 March 1998" or "14 tháng 3 năm 1998". Without its year it is an aside."""
    if not (cursor[0].has("month") or _is_day(cursor[0])):
        return None
    start = cursor.position
    day = _day(cursor)
    cursor.accept("of")
    numbered = cursor[0].has("months") and _is_day(cursor[1])
    cursor.position += numbered
    if month := cursor.take() if numbered else cursor.accept("month"):
        day = day or _day(cursor)
        cursor.position += cursor[0].has("of", "stop", "years") and is_year(cursor[1])
        if is_year(cursor[0]):
            parts = (cursor.take().text, f"{month.value:.0f}", day.text if day else "")
            return Token("-".join(parts), frozenset({"date"}))
        if day and not numbered:
            return Token(month.text, frozenset({"aside"}))
    cursor.position = start
    return None


def _day(cursor: Cursor) -> Token | None:
    if not _is_day(cursor[0]) or cursor[1].has("years", "years_old", "ft", "kg"):
        return None
    day = cursor.take()
    if cursor[0].glued:
        cursor.accept("ordinal")
    return day


def _is_day(token: Token) -> bool:
    return 1 <= token.value <= 31 and token.text.isdecimal()


def is_year(token: Token) -> bool:
    return 1900 <= token.value < 2100 and token.text.isdecimal()
