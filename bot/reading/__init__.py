"""Reads a height, weight, sex and age from what people type. docs/messages.md gives the rules.

A message passes through the modules in this order, and `reader` joins them up:

    text, tokens, lexicon, numerals    find its words and numbers
    units, quantities                  join numbers to units
    cues, doubts, people               apply the words around them
    sifting, placing, births           fill the fields
    judging, relevance                 give the verdict
"""

from bot.reading.judging import settle
from bot.reading.reader import read, read_weight
from bot.reading.results import Doubt, Draft, Field, Question, Reading, Refusal, Understood, Unrelated, Weight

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
