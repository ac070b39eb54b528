"""Every string in the source has a sound translation in every language."""

import re

import pytest

from bot.language import language_for
from scripts.translations import TRANSLATED, catalog_of, source_messages

# Placeholders, tags and commands must come through as they are.
FIXED = re.compile(r"\{\w+\}|</?\w+>|(?<![\w/<])/[a-z]+\b")


@pytest.fixture(scope="module")
def wanted():
    return {message.id for message in source_messages() if message.id}


@pytest.mark.parametrize("code", TRANSLATED)
def test_no_translation_is_missing_or_left_over(code, wanted):
    translated = {
        message.id for message in catalog_of(code) if message.id and not message.fuzzy and all(forms(message))
    }
    assert translated == wanted, "run python -m scripts.translations, and fill in the empty entries"


@pytest.mark.parametrize("code", TRANSLATED)
def test_translations_keep_placeholders_markup_and_commands(code):
    catalog = catalog_of(code)
    for message in filter(lambda message: message.id, catalog):
        english = message.id[-1] if message.pluralizable else message.id
        assert len(forms(message)) == (catalog.num_plurals if message.pluralizable else 1)
        for form in forms(message):
            assert set(FIXED.findall(form)) == set(FIXED.findall(english)), form
            assert [form.count(mark) for mark in "<>{}&"] == [english.count(mark) for mark in "<>{}&"], form


def test_numbers_and_plurals_are_local():
    russian = language_for("ru")
    counted = [russian.label_count("{count} person", "{count} people", count) for count in (21, 3, 30_168)]
    assert counted == ["21 человек", "3 человека", "30\xa0168 человек"]
    assert language_for("pt-BR").weight(81.4, "kg") == "81,4 kg"


def forms(message):
    return message.string if message.pluralizable else (message.string,)
