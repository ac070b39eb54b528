import numpy as np
import pytest
from babel import Locale
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.language import LANGUAGES, language_for
from bot.pictures.compare import compare_picture, world_picture
from bot.pictures.palette import BLUE, ORANGE
from bot.pictures.ranking import StandingsRow, lineup_picture, standings_picture
from inference.standing import Standing
from tests.pictures.looking import ENGLISH, Seen, languages, names, percentiles

TRACK_LEFT, TRACK_WIDTH = 40, 1000


def members(count):
    return [StandingsRow(rank, f"Member {rank}", 100 - rank / 2, rank / 2) for rank in range(1, count + 1)]


@pytest.mark.parametrize("count", [1, 5, 19, 20, 21, 38, 39, 84, 85, 137, 200])
def test_every_member_is_named_in_legible_type(count):
    rows = members(count)
    for seen in (
        Seen(standings_picture, ENGLISH, rows, title="Standings", subtitle="Week 2"),
        Seen(lineup_picture, ENGLISH, [(row.name, row.chance) for row in rows], title="Lineup"),
    ):
        seen.assert_tidy(1280 if count <= 20 else 2560)
        named = [text for text in seen.texts if text.words.startswith("Member")]
        assert [text.words for text in named] == [row.name for row in rows]
        assert min(text.size for text in named) >= 23


def test_members_past_two_hundred_are_counted():
    seen = Seen(standings_picture, ENGLISH, members(230), title="Standings", subtitle="Week 2")
    seen.assert_tidy(2560)
    assert {"Member 200", "Not shown: 30"} <= set(seen.words)


@settings(max_examples=30)
@given(
    languages,
    names,
    st.lists(st.tuples(names, st.none() | percentiles, st.none() | percentiles), max_size=45),
)
def test_standings_are_tidy_with_any_names(lang, title, rows):
    rows = [StandingsRow(rank, *row) for rank, row in enumerate(rows, 1)]
    Seen(standings_picture, lang, rows, title=title, subtitle=title).assert_tidy(2560)


def test_bars_are_as_long_as_the_progress():
    rows = [StandingsRow(1, "A", 100, None), StandingsRow(2, "B", 40, None), StandingsRow(3, "C", None, None)]
    seen = Seen(standings_picture, ENGLISH, rows, title="Result", subtitle="")
    blue = seen.coloured(BLUE).sum(axis=1)
    full, part, none = (blue[round(seen.find(name)[0].box.bottom) :][:40].max() for name in "ABC")
    assert (part / full, none) == (pytest.approx(0.4, abs=0.01), 0)
    assert "No weigh-in yet" in seen.words
    assert "Chance of finishing" not in seen.words


def test_marks_lie_at_their_percentiles():
    values = [3.0, 50.0, 81.0]
    standings = [("Survey", Standing.of(np.linspace(value - 2, value + 2, 99))) for value in values]
    for seen in (
        Seen(compare_picture, ENGLISH, standings, title="Compare"),
        Seen(lineup_picture, ENGLISH, [("Ann", value) for value in values], title="Lineup"),
    ):
        marked = [100 * (x - TRACK_LEFT) / TRACK_WIDTH for x, _ in seen.blobs(ORANGE)]
        assert marked == pytest.approx(values, abs=0.2)


@settings(max_examples=20)
@given(languages, st.lists(st.tuples(names, percentiles, percentiles), min_size=1, max_size=20))
def test_a_comparison_is_tidy(lang, rows):
    standings = [(name, Standing.of(np.linspace(*ends, 50))) for name, *ends in rows]
    Seen(compare_picture, lang, standings, title="Compare").assert_tidy()


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize("spread", [(0, 100), (0, 0), (100, 100)])
def test_the_world_names_every_country_in_full_beside_its_percentile(code, spread):
    lang = language_for(code)
    named = [name for key, name in Locale(code).territories.items() if key.isalpha() and len(name) < 36][:200]
    countries = list(zip(named, np.linspace(*spread, 200).tolist(), strict=True))
    seen = Seen(world_picture, lang, countries, title="The world", highlight=named[7])
    seen.assert_tidy()
    for name, percentile in countries:
        assert seen.words[seen.words.index(" ".join(name.split())) + 1] == lang.percent(percentile)
    assert min(text.size for text in seen.texts) >= 17


def test_countries_are_grouped_as_their_percentiles_are_rounded_and_sorted_without_accents():
    countries = [("Zambia", 22), ("Đức", 25), ("Áo", 19.6), ("Peru", 19.4)]
    seen = Seen(world_picture, ENGLISH, countries, title="", highlight=None)
    assert seen.words[1:] == ["10–19%", "Peru", "19%", "20–29%", "Áo", "20%", "Đức", "25%", "Zambia", "22%"]
