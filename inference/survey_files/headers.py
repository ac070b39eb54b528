"""Finding a table's header, and which of its columns holds what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from typing import get_args

from inference.survey_files.errors import RivalColumnsError
from inference.survey_files.limits import HEADER_SEARCH_ROWS
from inference.survey_files.options import NO_COLUMN, ReadOptions
from inference.survey_files.report import NEEDED_ROLES, Measure, Role
from inference.survey_files.vocabulary import (
    FOREIGN_WORDS,
    NEUTRAL_WORDS,
    ROLES,
    SECOND_CHOICES,
    SEX_FLAGS,
    UNITS,
    key_of,
    words_of,
)

_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
_NUMBER = re.compile(r"\s*[-+]?\d")
_LETTER = re.compile(r"[^\W\d_]")
_LONGEST_HEADER = 200
_LONGEST_NAME_WORDS = 4

# Where a quantity comes in several units, the first of these is taken.
_UNIT_PREFERENCE = ("cm", "m", "mm", "ft", "in", "kg", "g", "st", "lb", "oz", "years", "months", "days")
_NHANES_UNITS = {"bmxht": "cm", "bmxwt": "kg", "ridageyr": "years"}
_BARE_UNITS: dict[str, tuple[Role, str]] = {
    **dict.fromkeys(("feet", "ft"), ("height", "ft")),
    **dict.fromkeys(("inches", "in"), ("height", "in")),
    "cm": ("height", "cm"),
    "kg": ("weight", "kg"),
    **dict.fromkeys(("stone", "stones"), ("weight", "st")),
    **dict.fromkeys(("lb", "lbs", "pounds"), ("weight", "lb")),
}
_GLUED_UNITS = {
    name + word: (role, unit)
    for name, role in ROLES.items()
    for word, unit in UNITS.get(role, {}).items()
    if len(name + word) > 3
}


@dataclass(frozen=True)
class Split:
    """A measure in two columns: whole units, and the rest in a smaller unit."""

    unit: str
    rest: Role
    rest_unit: str
    whole_from: int  # a rest this large is the whole measure over again


SPLITS: dict[Measure, Split] = {
    "height": Split("ft", "inches", "in", 24),
    "weight": Split("st", "pounds", "lb", 15),
}


@dataclass(frozen=True)
class Meaning:
    role: Role
    unit: str | None = None
    doubt: int = 0  # 0 for `height_cm`, more for `self_height_cm`


@dataclass(frozen=True)
class Header:
    row: int  # counted from 0
    names: tuple[str, ...]
    score: tuple[int, bool, int]  # needed columns named; whether numbers follow; all columns named

    @property
    def is_complete(self) -> bool:
        return self.score[:2] == (len(NEEDED_ROLES), True)

    @property
    def is_recognised(self) -> bool:
        return self.score[2] >= 2


def find_header(rows: Sequence[Sequence[str]], options: ReadOptions) -> Header:
    """The row that names the most columns; the first row with text, if none names any."""
    filled = [index for index, row in enumerate(rows[:HEADER_SEARCH_ROWS]) if any(map(str.strip, row))]
    best = Header(0, (), (-1, False, 0))
    for place, index in enumerate(filled):
        numbers_follow = any(
            _NUMBER.match(cell) for below in filled[place + 1 : place + 2] for cell in rows[below]
        )
        for names in (rows[index], _under_merged_cells(rows[index], rows[index - 1] if index else ())):
            roles = _roles_named(names, options)
            score = (len(roles.intersection(NEEDED_ROLES)), numbers_follow and bool(roles), len(roles))
            if score > best.score:
                best = Header(index, tuple(name.strip() for name in names), score)
        if best.is_complete:
            break
    if (
        sum(bool(_NUMBER.match(name)) for name in best.names) >= max(3, len(best.names) / 2)
        and sum(map(bool, map(meaning_of, best.names))) < 2
    ):
        # There is no header, and the columns go by their numbers.
        return Header(best.row - 1, tuple(str(place + 1) for place in range(len(best.names))), best.score)
    return best


def _under_merged_cells(row: Sequence[str], above: Sequence[str]) -> list[str]:
    """A cell merged across two header rows keeps its text in the upper one."""
    if any(map(_NUMBER.match, row)):
        return []
    return [name.strip() or upper for name, upper in zip_longest(row, above, fillvalue="")]


def _roles_named(names: Sequence[str], options: ReadOptions) -> set[Role]:
    roles = {meaning.role for name in names if (meaning := meaning_of(name))}
    return roles | {role for role in NEEDED_ROLES if position_of(options.column(role), names) is not None}


def position_of(wanted: str | None, names: Sequence[str]) -> int | None:
    """The column or sheet that an option means: by its exact name, its loose name or its number."""
    if wanted is None:
        return None
    if wanted in names:
        return names.index(wanted)
    keys = [key_of(name[:_LONGEST_HEADER]) for name in names]
    if key_of(wanted) and key_of(wanted) in keys:
        return keys.index(key_of(wanted))
    return int(wanted) - 1 if wanted in map(str, range(1, len(names) + 1)) else None


@lru_cache(1024)  # a header may come again on every page of an export
def meaning_of(name: str) -> Meaning | None:
    if len(name) > _LONGEST_HEADER or not _LETTER.search(name):
        return None
    key = key_of(name)
    if key in ROLES:
        return Meaning(ROLES[key], _NHANES_UNITS.get(key), doubt=key in SECOND_CHOICES)
    if key in SEX_FLAGS or name.strip().lower() in ("m/f", "l/p"):
        return Meaning("sex", doubt=2)
    if key in _GLUED_UNITS:
        return Meaning(*_GLUED_UNITS[key])
    if key in _BARE_UNITS:
        return Meaning(*_BARE_UNITS[key], doubt=2)
    return _meaning_of_phrase(_header_words(name))


def _header_words(name: str) -> tuple[str, ...]:
    return words_of(_CAMEL_HUMP.sub(" ", name))


def _spans(count: int) -> list[tuple[int, int]]:
    """Every run of words that could be a name, longest first, so `survey weight` is not `weight`."""
    lengths = range(min(count, _LONGEST_NAME_WORDS), 0, -1)
    return [(start, start + length) for length in lengths for start in range(count - length + 1)]


def _meaning_of_phrase(words: tuple[str, ...]) -> Meaning | None:
    for start, end in _spans(len(words)):
        name = "".join(words[start:end])
        if (role := ROLES.get(name)) is None:
            continue
        rest = words[:start] + words[end:]
        unknown = set(rest) - NEUTRAL_WORDS - UNITS.get(role, {}).keys()
        if role == "sex":
            unknown -= {"birth", "at", "assigned"}
        # `household_id` is no id, and `cluster_size` no cluster.
        if unknown & FOREIGN_WORDS or (unknown and role not in (*NEEDED_ROLES, "survey_weight")):
            return None
        return Meaning(role, _unit_among(rest, role), doubt=2 if unknown else name in SECOND_CHOICES)
    return None


def _unit_among(words: Sequence[str], role: Role) -> str | None:
    units = [UNITS[role][word] for word in words if word in UNITS.get(role, {})]
    # The `in` of "height in cm" is no unit, and "feet and inches" starts with its feet.
    return min(units, key=_UNIT_PREFERENCE.index, default=None)


def unit_in(name: str, role: Role) -> str | None:
    """The unit that a header names, whether or not the rest of it is understood."""
    meaning = meaning_of(name)
    return meaning.unit if meaning and meaning.role == role else _unit_among(_header_words(name), role)


def choose_columns(names: Sequence[str], options: ReadOptions, source: str) -> dict[Role, int]:
    """The position of each role's column. Options come first; a true tie is an error."""
    chosen: dict[Role, int] = {}
    for role in get_args(Role):
        if (position := position_of(options.column(role), names)) is not None:
            chosen[role] = position
    meanings = {
        position: meaning
        for position, name in enumerate(names)
        if position not in chosen.values() and (meaning := meaning_of(name))
    }
    for role in get_args(Role):
        rivals = {position: meaning for position, meaning in meanings.items() if meaning.role == role}
        if rivals and role not in chosen and (options.column(role) or "").lower() != NO_COLUMN:
            chosen[role] = _best_of(rivals, names, source)
    for role, split in SPLITS.items():
        if role in chosen and (options.unit(role) or unit_in(names[chosen[role]], role)) == split.unit:
            rests = [position for position, meaning in meanings.items() if meaning.unit == split.rest_unit]
            if rests:
                chosen[split.rest] = min((abs(position - chosen[role]), position) for position in rests)[1]
    return chosen


def _best_of(rivals: dict[int, Meaning], names: Sequence[str], source: str) -> int:
    least_doubt = min(meaning.doubt for meaning in rivals.values())
    tied = {position: meaning for position, meaning in rivals.items() if meaning.doubt == least_doubt}
    first = next(iter(tied))
    role = tied[first].role
    if len(tied) == 1:
        return first
    units = [meaning.unit or ("years" if role == "age" else "") for meaning in tied.values()]
    if all(units) and len(set(units)) == len(units):
        return list(tied)[units.index(min(units, key=_UNIT_PREFERENCE.index))]
    raise RivalColumnsError(source, role, tuple(names[position] for position in tied))
