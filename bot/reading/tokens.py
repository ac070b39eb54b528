"""Turns text into tokens: numbers, dates, and words tagged with what they do."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from bot.countries import flag_country
from bot.reading.lexicon import look_up


@dataclass(slots=True)
class Token:
    text: str
    tags: frozenset[str]
    glued: bool = False  # no space before it
    value: float = 0
    country: str | None = None
    language: str = ""

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)


MOST_PIECES = 500  # words, numbers and signs
MOST_NUMBERS = 40  # more is a table or a log, not a person
MOST_DIGITS = 12

EDGE = Token("", frozenset({"stop", "edge"}))
NUMBER = frozenset({"number"})
UNKNOWN = frozenset({"unknown"})

_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_PIECE = re.compile(
    rf"""(?P<space>[^\S\n]*)(?:
      (?P<date>(?<![\d/])(?:
          {_DAY}(?P<mark>[-./]){_DAY}(?P=mark)(?:19|20)?\d\d | (?:19|20)\d\d[-./]{_DAY}[-./]{_DAY}
      )(?![\w'"]|[-./]\w))
    | (?P<fraction>(?<![\w'/])(?:1/[24]|3/4|\d⁄[2-8])(?![\d/]))
    | (?P<aside>  # a time of day, a bust, waist and hips, or a day and month
          [012]?\d:[0-5]\d(?!\d) | 1?\d[ap]m\b
        | (?<![\d/-])(?:(?:[89]|1[01])\d[-/][5-9]\d[-/](?:[89]|1[012])\d|[34]\d-[23]\d-[34]\d)(?![-/]?\w)
        | (?<![\w'/])(?:{_DAY}/(?:1[012]|0?[1-9])|(?:1[012]|0[1-9])/{_DAY})(?![\w'"/]|[.,]\d|\ (?:st|f[toe]))
      )
    | (?P<digits>\d+(?:[.,]\d+)*)
    | (?P<word>[^\W\d]+)
    | (?P<flag>[🇦-🇿]{{2}})
    | (?P<stop>\n) | (?P<sign>[\s\S])
    )""",
    re.VERBOSE,
)


def tokenise(text: str, sender: str, *, commas_separate: bool = False) -> list[Token]:
    """The tokens of normalised text. Emoji and signs that mean nothing here are left out."""
    pieces = list(islice(_PIECE.finditer(text), MOST_PIECES + 1))
    if len(pieces) > MOST_PIECES:
        return []
    # A comma is looked up as a semicolon, since the word lists are themselves split at commas.
    words = [";" if piece["sign"] == "," else piece[piece.lastgroup or 0] for piece in pieces]
    tokens: list[Token] = []
    for start, length, sense in look_up(words, sender):
        piece, word = pieces[start], " ".join(words[start : start + length])
        glued, kind = start > 0 and not piece["space"] and words[start - 1] != "\n", piece.lastgroup or ""
        if sense:
            tokens.append(Token(word, sense.tags, glued, sense.value, sense.country, sense.language))
        elif kind == "digits":
            tokens += _numbers(word, glued, commas_separate)
        elif kind == "fraction":
            tokens.append(Token(word, frozenset({kind}), glued, int(word[-3]) / int(word[-1])))
        elif kind == "flag":
            tokens.append(Token(word, frozenset({"country"}), glued, country=flag_country(word)))
        elif kind != "sign":
            tokens.append(Token(word, UNKNOWN if kind == "word" else frozenset({kind}), glued))
    return tokens if sum(token.has("number", "numeral") for token in tokens) <= MOST_NUMBERS else []


def _numbers(digits: str, glued: bool, commas_separate: bool) -> list[Token]:
    """One number, or several with marks between them: "1,72,68,4" is 1.72 and 68.4."""
    if digits.isdecimal() and len(digits) <= MOST_DIGITS:
        return [Token(digits, NUMBER, glued, float(digits))]
    separator = "," if "," in digits else "."
    parts = digits.split(separator)
    listed = len(parts) > 2 or (separator == "," and (commas_separate or "." in digits))
    numbers = [parts[0]]
    for part in parts[1:]:
        decimal = not listed or numbers[-1] in ("0", "1") or len(part) == 1
        if decimal and "." not in numbers[-1] + part:
            numbers[-1] += "." + part
        else:
            numbers.append(part)
    tokens = []
    for number in numbers:
        readable = len(number) <= MOST_DIGITS and number.count(".") <= 1
        token = Token(number, NUMBER, glued, float(number)) if readable else Token(number, UNKNOWN, glued)
        tokens += [token, Token(";", frozenset({"stop"}), glued=True)]
    return tokens[:-1]


def walk(tokens: list[Token]) -> Iterator[tuple[Token, "Cursor"]]:
    """Each token, with a cursor that stands on it."""
    cursor = Cursor(tokens)
    for cursor.position, token in enumerate(tokens):
        yield token, cursor


class Cursor:
    """A position in a list of tokens, which sees `EDGE` past either end."""

    __slots__ = ("_tokens", "position")

    def __init__(self, tokens: list[Token], position: int = 0) -> None:
        self._tokens = tokens
        self.position = position

    def __bool__(self) -> bool:
        return self.position < len(self._tokens)

    def __getitem__(self, offset: int) -> Token:
        index = self.position + offset
        return self._tokens[index] if 0 <= index < len(self._tokens) else EDGE

    def take(self) -> Token:
        token = self[0]
        self.position += 1
        return token

    def accept(self, *tags: str) -> Token | None:
        return self.take() if self[0].has(*tags) else None

    def beyond(self, step: int, *tags: str) -> Token:
        """The nearest token on one side (`step` is 1 or -1) past a few that have one of `tags`."""
        for offset in range(step, 6 * step, step):
            if (token := self[offset]).tags.isdisjoint(tags):
                break
        return token

    def until(self, step: int, *tags: str) -> tuple[list[Token], Token]:
        """The tokens on one side, nearest first, up to one with one of `tags` or an edge; and that one."""
        passed: list[Token] = []
        while not (token := self[step * (len(passed) + 1)]).has("edge", *tags):
            passed.append(token)
        return passed, token
