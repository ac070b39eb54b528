"""Reads a height, weight, sex and age from what people type. docs/messages.md gives the rules.

A message passes through these modules in order: `tokens` (with `lexicon` and `numerals`),
`quantities`, `cues`, `people`, `placing` and `judging`. `reader` joins them up.
"""

from bot.reading.reader import read, read_weight
from bot.reading.results import (
    Doubt,
    Draft,
    Field,
    Question,
    Reading,
    Refusal,
    Understood,
    Unrelated,
    Weight,
    settle,
)

__all__ = [
    "Doubt",
    "Draft",
    "Field",
    "Question",
    "Reading",
    "Refusal",
    "Understood",
    "Unrelated",
    "Weight",
    "read",
    "read_weight",
    "settle",
]
