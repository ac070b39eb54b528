"""Brings bot/locales/*.po up to date with the source: python -m scripts.translations

New messages get an empty translation, which fails the tests until it is filled in.
"""

from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from bot.language import DEFAULT_LANGUAGE, LANGUAGES

SOURCE = Path(__file__).parents[1] / "bot"
TRANSLATED = [code for code in LANGUAGES if code != DEFAULT_LANGUAGE]
KEYWORDS = {"say": None, "label": None, "translatable": None, "say_count": (1, 2), "label_count": (1, 2)}


def source_messages():
    template = Catalog(project="Weighin")
    for file, _, message, comments, _ in extract_from_dir(
        SOURCE, keywords=KEYWORDS, comment_tags=["Translators:"]
    ):
        template.add(message, locations=[(file, None)], auto_comments=comments)
    for message in template:
        message.flags.discard("python-format")  # "1% of" is no placeholder
    return template


def path_of(code):
    return SOURCE / "locales" / f"{code}.po"


def catalog_of(code):
    with path_of(code).open("rb") as file:
        return read_po(file, locale=code)


def update(catalog, template):
    catalog.update(template, no_fuzzy_matching=True, update_creation_date=False)
    with path_of(catalog.locale_identifier).open("wb") as file:
        write_po(file, catalog, width=110, ignore_obsolete=True, include_lineno=False)


if __name__ == "__main__":
    messages = source_messages()
    for language in TRANSLATED:
        update(catalog_of(language), messages)
