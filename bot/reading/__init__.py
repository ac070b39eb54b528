"""Reads a height, weight, sex and age from what people type. docs/messages.md gives the rules.

A message passes through these modules in order: `tokens` and `numerals` find its words and numbers;
`quantities` joins numbers to units; `cues`, `doubts` and `people` apply the words around them; `sifting`,
`placing` and `judging` fill the fields; `relevance` and `settling` give the verdict. `reader` joins them up.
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
)
from bot.reading.settling import settle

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
