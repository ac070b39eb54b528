"""Reading a column of sexes: words, letters or codes."""

import re
from collections import Counter

import numpy as np

from inference.body import Floats, Sex
from inference.survey_files.errors import UnclearSexError
from inference.survey_files.options import ReadOptions
from inference.survey_files.quantities import MISSING, UNREADABLE
from inference.survey_files.report import ColumnUse
from inference.survey_files.table import Column
from inference.survey_files.vocabulary import (
    FEMALE_WORDS,
    MALE_WORDS,
    MISSING_WORDS,
    NO_WORDS,
    OTHER_SEX_WORDS,
    SEX_FLAGS,
    YES_WORDS,
    key_of,
    words_of,
)

_OPPOSITE: dict[Sex, Sex] = {"male": "female", "female": "male"}
_NO_ANSWER = MISSING_WORDS | OTHER_SEX_WORDS | {"7", "8", "9", "77", "88", "98", "99", "999"}
_WHOLE_NUMBER = re.compile(r"(-?\d+)([.,]0+)?")
# "1=male" or "male=1", in a header.
_LEGENDS = (
    re.compile(r"(?P<code>\d)\s*[=:–-]?\s*(?P<word>[^\W\d_]+)"),
    re.compile(r"(?P<word>[^\W\d_]+)\s*[=:–-]\s*(?P<code>\d)"),
)
# M is male or mujer, P pria or perempuan, G girl or garçon: each is the opposite of the other letter.
_TWO_FACED = ("m", "p", "g")
_HEADERS_WHERE_M_IS_UNCLEAR = {"sexo", "sexoa", "genero"}
_MOST_CODES = 1000
_MOST_SLIPS = 2


def sex_named(text: str) -> Sex | None:
    """The sex that a whole word names. A letter alone is not enough."""
    return _sex_of(key_of(text)) if len(key_of(text)) > 1 else None


def read_sexes(column: Column, options: ReadOptions, source: str) -> tuple[Floats, ColumnUse]:
    """1 for male and 0 for female."""
    if len(column.texts) > _MOST_CODES:
        raise UnclearSexError(source, column.name, tuple(column.texts[:5]))
    codes = [_code_of(text) for text in column.texts]
    counts: Counter[str] = Counter()
    for code, count in zip(codes, column.counts().tolist(), strict=True):
        counts[code] += count
    sexes = _meanings(counts, column.name, options)
    unknown = [code for code, _ in counts.most_common() if code not in sexes and code not in _NO_ANSWER]
    seen = {sexes[code] for code in counts if code in sexes}
    could_be_a_sex = len(seen) < 2 or not set(_TWO_FACED).isdisjoint(unknown[:1])
    if (
        unknown
        and could_be_a_sex
        and (not seen or counts[unknown[0]] > max(_MOST_SLIPS, counts.total() / 50))
    ):
        answers = [code for code, _ in counts.most_common() if code not in _NO_ANSWER]
        raise UnclearSexError(source, column.name, tuple(column.texts[codes.index(code)] for code in answers))
    values = [
        float(sexes[code] == "male") if code in sexes else MISSING if code in _NO_ANSWER else UNREADABLE
        for code in codes
    ]
    male, female = (
        tuple(column.texts[codes.index(code)] for code in counts if sexes.get(code) == sex)
        for sex in _OPPOSITE
    )
    use = ColumnUse("sex", column.name, source, male_codes=male, female_codes=female)
    return np.array(values)[column.codes], use


def _code_of(text: str) -> str:
    if number := _WHOLE_NUMBER.fullmatch(text):
        return "" if text.startswith("-") else number[1]
    # "1 - Male", "Male (M)" and "Nam / Male" are told by their words.
    words = [word for word in words_of(text) if not word.isdigit()]
    spelled = [word for word in words if len(word) > 1]
    if set(map(_sex_of, spelled)) in ({"male"}, {"female"}):
        return spelled[0]
    return "".join(words) or key_of(text)


def _sex_of(code: str) -> Sex | None:
    return "male" if code in MALE_WORDS else "female" if code in FEMALE_WORDS else None


def _meanings(counts: Counter[str], header: str, options: ReadOptions) -> dict[str, Sex]:
    sexes = {code: sex for code in counts if (sex := _sex_of(code))} | _told_by_header(header)
    given: dict[Sex, str | None] = {"male": options.male, "female": options.female}
    stated = {_code_of(code): sex for sex, code in given.items() if code is not None}
    if stated.keys() & counts.keys():
        sexes = {code: sex for code, sex in sexes.items() if not code.isdigit()}
    sexes |= stated
    for letter in _TWO_FACED:
        if letter in counts and letter not in sexes and (sex := _letter_means(letter, counts, sexes, header)):
            sexes[letter] = sex
    if len(stated) == 1:
        ((code, sex),) = stated.items()
        others = [
            other for other, _ in counts.most_common() if other not in sexes and other not in _NO_ANSWER
        ]
        # A third code may be a rare "other", but one as common as the second leaves it open which is meant.
        is_plain = len(others) == 1 or (
            others and code in counts and counts[others[0]] > 4 * counts[others[1]]
        )
        if is_plain and _OPPOSITE[sex] not in map(sexes.get, counts):
            sexes[others[0]] = _OPPOSITE[sex]
    return sexes


def _told_by_header(header: str) -> dict[str, Sex]:
    key = key_of(header)
    if key == "riagendr":
        return {"1": "male", "2": "female"}
    if key in SEX_FLAGS:
        yes: Sex = "male" if SEX_FLAGS[key] == "male" else "female"
        return dict.fromkeys(YES_WORDS, yes) | dict.fromkeys(NO_WORDS, _OPPOSITE[yes])
    for legend in _LEGENDS:
        words = {found["code"]: key_of(found["word"]) for found in legend.finditer(header)}
        named = _meanings(Counter(words.values()), "", ReadOptions()) if len(words) > 1 else {}
        sexes = {code: named[word] for code, word in words.items() if word in named}
        if len(set(sexes.values())) == 2:
            return sexes
    return {}


def _letter_means(letter: str, counts: Counter[str], sexes: dict[str, Sex], header: str) -> Sex | None:
    """The opposite of the other letters; failing those, what the letter means in the header's language."""
    rows: Counter[Sex] = Counter()
    for code, count in counts.items():
        if code in sexes and len(code) == 1 and code != "м":
            rows[sexes[code]] += count
    if rows:
        ((commonest, count),) = rows.most_common(1)
        return _OPPOSITE[commonest] if count > 10 * rows[_OPPOSITE[commonest]] else None
    if letter != "m":
        return "female" if letter == "p" and counts.keys() & {"perempuan", "lakilaki", "lk"} else None
    if counts.keys() & {"hombre", "homem", "varon"}:
        return None if counts.keys() & {"masculino", "femenino", "feminino"} else "female"
    is_unclear = counts.keys() & {"mujer", "mulher"} or (
        _HEADERS_WHERE_M_IS_UNCLEAR.intersection(words_of(header)) and not sexes
    )
    return None if is_unclear else "male"
