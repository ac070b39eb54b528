"""Irons out the ways of typing that mean the same, before a message is split into tokens."""

import re
import unicodedata

LONGEST_TEXT = 4096  # Telegram's own limit

_LOOKALIKES = str.maketrans(
    dict.fromkeys("‘’‚‛′`´ʹʻʼ", "'")
    | dict.fromkeys("“”„‟″ʺ", '"')
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("\u200b\u200c\u200e\u200f\u2060\ufe0e\ufe0f\ufeff\u00ad", "")
    | {"½": " 1/2 ", "¼": " 1/4 ", "¾": " 3/4 ", "ё": "е", "Ё": "е", "٫": ".", "、": ", ", "_": " "}
)
_ADDRESSES = re.compile(r"^\s*/[a-zA-Z_]+|@[a-zA-Z]\w*|https?://\S+")
_LETTER = r"[^\W\d]"
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        # Decoration
        ("\u200d[♀♂]|[\u200d\u20e3\U0001f3fb-\U0001f3ff]", ""),  # 🤷‍♂️ is a shrug, not a sex
        (r"(?m)^[1-6][.)] +(?=\S)", ""),  # a numbered list
        (r"[-=]{1,3}>", "→"),
        # Quote marks that are not feet or inches
        (r"''", '"'),
        (r'(?<![^\s(])"(\w[^"]*)"|^\'(.*)\'$', r"\1\2"),
        (rf"(?<={_LETTER})'(s\b|(?={_LETTER}))|(?<=0)'(?=s\b)", ""),  # dad's, I'm, 40's
        (r"(?<=\d\d)'(?=\d\b|\dk)", "."),  # 70'5 kg
        # Marks within and between numbers
        (r"(?<!\S)\.(?=\d\d ?m)", "0."),  # .98 m
        (r"(?<=\d)[x×х*](?=\d)", "/"),  # 180x75
        (r"(?<=\d\d),(?=[3-7] ?(?:'|ft|foot))", ", "),  # 25,5'8
        (r"(?<=\d),(?=[12]m\d|(?:1[.,]\d\d?|2[.,][01]\d)(?!\d))", ", "),  # 25,1,75
        (r"(\d(?:m|'|ft ?|st ?| foot | stone )\d\d?),(?=\d\d|\d ?[styaлг])", r"\1, "),  # 1m68,58kg
        # Words run together or held apart
        (r"(?<=\d)(cm|kg|lbs|см|кг)(?![srg]\b)(?=[^\W\d])", r"\1 "),  # 55kgf24
        (r"(?<=\d) ?\((cm|in|kg|lbs?|см|кг)\)", r" \1"),  # 150 (lbs)
        (rf"(?<=\b{_LETTER})\.(?={_LETTER}\b)|(?<=\bee)\. ?(?=uu)", ""),  # U.S., EE. UU.
        (r"(?<=laki)2(?!\d)", ""),  # Indonesian writes a doubled word with a 2
        (rf"(?<=\w)-(?={_LETTER})|(?<={_LETTER})-(?=\d)", " "),  # 26-year-old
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
