"""Irons out the ways of typing that mean the same, before a message is split into tokens."""

import re
import unicodedata

LONGEST_TEXT = 4096  # Telegram's own limit

_LOOKALIKES = str.maketrans(
    dict.fromkeys("‘’‚‛′`´ʹʻʼ", "'")
    | dict.fromkeys("“”„‟″ʺ", '"')
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("\u200b\u200c\u200e\u200f\u2060\ufe0e\ufe0f\ufeff\u00ad\u20e3🏻🏼🏽🏾🏿", "")
    | {fraction: f" {fraction} " for fraction in "½⅓⅔¼¾⅛⅜⅝⅞"}
    | {"ё": "е", "Ё": "е", "٫": ".", "、": ", ", "_": " "}
)
_ADDRESSES = re.compile(r"^\s*/[a-zA-Z_]+|@[a-zA-Z]\w*|https?://\S+|^\d+(?:\.\d+){3}$")
_AS_CYRILLIC = str.maketrans("aceopxykmr", "асеорхукмг")
_LETTER = r"[^\W\d]"
_REWRITES = [  # a pattern that opens with a literal, not a lookbehind, is searched for faster
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        # Decoration
        ("(?<![🙋👱🧍])\u200d[♀♂]|\u200d", ""),  # 🤷‍♂️ is a shrug, not a sex
        (r"^1[.)] +(?=.*\n)|(?<=\n)[1-9][.)] +(?=\S)", ""),  # a numbered list
        (r"^1\) .*", lambda line: re.sub(r"(?<!\S)\d\) ", "", line[0])),
        (r"-(?<!.-).*(?:\n-.*)+", lambda bullets: bullets[0][1:].replace("\n-", "\n")),
        (r"[-=]{1,3}>", "→"),
        # Quote marks that are not feet or inches
        (r"''", '"'),
        (r'(?<![^\s(])"(\w[^"]*)"|^\'(.*)\'$', r"\1\2"),
        (rf"(?<={_LETTER})'(s\b|(?={_LETTER}))|(?<=0)'(?=s\b)", ""),  # dad's, I'm, 40's
        (r"(?<=\d\d)['·](?=\d\b|\dk)|(?<=\b1)(?:·|[.,] (?=\d\d ?[mм]))", "."),  # 70'5 kg, 1. 75 m
        # Marks within and between numbers
        (r"\.(?<!\S\.)(?=\d\d ?m)", "0."),  # .98 m
        (r"[mм](?<=\d\d.)2\b(?![.,]\d)", " sqm"),  # 25m2 is an area
        (r"[x×х*](?<=\d.)(?=\d)", "/"),  # 180x75
        (r",(?<=\d\d,)(?=[3-7] ?(?:'|ft|foot))", ", "),  # 25,5'8
        (r",(?<=\d,)(?=[12]m\d|(?:1[.,]\d\d?|2[.,][01]\d)(?!\d))", ", "),  # 25,1,75
        (r"(\d(?:m|'|ft ?|st ?| foot | stone )\d\d?),(?=\d\d(?!\")|\d ?[styaлг])", r"\1, "),  # 1m68,58kg
        (r"1(?<![\w'.,]1)(?<![\dt'] 1)[., ](?=[0-4]\d\d(?:[.,]\d+)? ?(?:lb|фнт))", "1"),  # 1,200 lb
        # Words run together or held apart
        (r"(?<=\d)(cm|kg|lbs|см|кг)(?![srg]\b)(?=[^\W\d])", r"\1 "),  # 55kgf24
        (r"летн(?<=[хиа]летн)", " летн"),  # пятилетняя
        (r"yo(?<=\dyo)(?=[mf]\b)", "yo "),  # 45yom
        (r"(?<=\d) ?\((cm|in|kg|lbs?|см|кг)\)", r" \1"),  # 150 (lbs)
        (rf"\.(?:(?<=\b{_LETTER}\.)(?={_LETTER}\b)|(?<=\bee\.) ?(?=uu))", ""),  # U.S., EE. UU.
        (r"(\d[\d./]{3,9})(?<=(?:19|20)\d\d) ?(?:гр\b\.?|года? рожд\w*)", r"родился \1"),  # 1985 г.р.
        (r"(?<=laki)2(?!\d)|(?<=gw)\d(?!\d)", ""),  # laki2 is a doubled word, GW1 a first goal
        (r"[a-z](?=[а-я])|(?<=[а-я])[a-z]", lambda stray: stray[0].translate(_AS_CYRILLIC)),
        (rf"-(?:(?<=\w-)(?={_LETTER})|(?<={_LETTER}-)(?=\d))", " "),  # 26-year-old
    )
]


def normalise(text: str) -> str:
    """Lower-case text in one spelling. A text too long to be a message comes back empty."""
    if len(text) > LONGEST_TEXT:
        return ""
    text = unicodedata.normalize("NFKC", _ADDRESSES.sub(" ", text).translate(_LOOKALIKES)).lower().strip()
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text
