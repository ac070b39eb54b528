import pytest
from babel import Locale

from bot.countries import country_name, find_country, home_country
from bot.language import LANGUAGES, language_for


@pytest.mark.parametrize(
    ("code", "texts"),
    [
        ("us", ["USA", "U.S.A.", "США", "Mỹ", "EEUU", "Estados Unidos", "Amerika Serikat", "us", "🇺🇸"]),
        ("gb", ["UK", "gbr", "England", "Reino Unido", "Великобритания"]),
        ("vn", ["Việt Nam", "viet nam", "Vietnma", "Вьетнам", "VNM"]),
        ("kr", ["Korea", "Hàn Quốc", "Corea del Sur"]),
        ("my", ["my", "Malaysa"]),
        ("ci", ["Côte d'Ivoire", "ivory coast"]),
        ("ne", ["Niger"]),
        ("ng", ["Nigeria", "Nigerria"]),
        ("ir", ["Iran"]),
        ("iq", ["Iraq", "Irak"]),
        ("at", ["Austria", "Austira"]),
        ("au", ["Australia", "Austrailia"]),
        (None, ["", "Iram", "Nigera", "Austrlia", "Atlantis", "eu", "🇪🇺", "zzz", "us-army", "x" * 5000]),
    ],
)
def test_finding_a_country(code, texts):
    assert [find_country(text) for text in texts] == [code] * len(texts)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_name_that_we_show_is_found_again(language):
    codes = [code.lower() for code in Locale("en").territories if find_country(code) == code.lower()]
    assert len(codes) > 240
    assert [code for code in codes if find_country(country_name(code, language_for(language))) != code] == []


def test_names_are_in_the_readers_language():
    assert [country_name("es", language_for(tag)) for tag in ("en", "ru")] == ["Spain", "Испания"]


def test_a_language_tag_points_to_a_country_only_where_one_stands_out():
    homes = {
        "vi": "vn",
        "id": "id",
        "ru": "ru",
        "it": "it",
        "ja": "jp",
        "pt-br": "br",
        "pt_PT": "pt",
        "es-MX": "mx",
    }
    assert {tag: home_country(tag) for tag in homes} == homes
    assert {home_country(tag) for tag in ("en", "es", "es-419", "ar", "fr", "eo", "xx", "", None)} == {None}
