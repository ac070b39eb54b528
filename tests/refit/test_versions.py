"""Which version is live through fits, rollbacks, deletions and upgrades."""

from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup

from bot.errors import UserError
from bot.language import language_for
from bot.outgoing import button
from bot.populations.publishing import install_shipped
from bot.populations.sources import SHIPPED, Source
from bot.refit import history, overview, pipeline
from bot.refit.order import Order
from bot.refit.plan import go_live, make_plan
from bot.refit.wording import Voice
from inference.fitted import FittedPopulation
from inference.survey_files.upload import Upload
from storage import versions
from storage.database import Database
from tests.conftest import SECRET_KEY
from tests.refit.surveys import csv, survey

ENGLISH = language_for("en")


@pytest.fixture
def tx(tmp_path, database_url):
    with closing(Database(database_url or tmp_path / "weighin.db")) as database:
        database.unlock(SECRET_KEY)
        with database.transaction() as transaction:
            install_shipped(transaction)
            yield transaction


def prepare(tx, code, people=None):
    files = [Upload("survey.csv", csv(survey(people)))] if people else []
    plan = make_plan(tx, Order(code), has_files=bool(files), how_to_send=Markup())
    return plan, pipeline.run(plan, files, ENGLISH, "", lambda *_: None)


def fit(tx, code, people=None):
    plan, result = prepare(tx, code, people)
    go_live(tx, plan, result)
    return result.checks.people


def live_after_restart(tx, code):
    install_shipped(tx)
    return versions.live(tx, code).number


def test_an_upgrade_brings_newer_models_and_respects_what_admins_did(tx, monkeypatch):
    fit(tx, "vn", 200)
    for code in ("vn", "mx"):
        monkeypatch.setitem(SHIPPED, code, Source("A later survey", "2030", "measured"))
    assert live_after_restart(tx, "mx") == 2
    assert live_after_restart(tx, "vn") == 2
    assert [version.origin for version in versions.history(tx, "vn")] == ["shipped", "own", "shipped"]

    history.roll_back(tx, "mx")
    assert live_after_restart(tx, "mx") == 1
    told = overview.rolled_back(Voice(ENGLISH, is_chat=True), tx, history.roll_back(tx, "vn"))
    assert "/rollback vn 3" in told
    assert live_after_restart(tx, "vn") == 1

    history.roll_back(tx, "vn", 2)
    history.delete(tx, "vn")
    assert live_after_restart(tx, "vn") == 3
    assert history.roll_back(tx, "vn").number == 1


def test_a_refit_uses_the_rows_behind_the_live_version(tx):
    fit(tx, "club", 200)
    fit(tx, "club", 300)
    assert [fit(tx, "club"), fit(tx, "club")] == [300, 300]
    assert [history.roll_back(tx, "club").number for _ in range(3)] == [3, 2, 1]
    assert fit(tx, "club") == 200
    assert history.roll_back(tx, "club").number == 1


def test_a_refit_under_way_does_not_undo_a_deletion(tx):
    fit(tx, "club", 200)
    plan, result = prepare(tx, "club")
    history.delete(tx, "club")
    with pytest.raises(UserError, match="changed while"):
        go_live(tx, plan, result)
    assert not versions.history(tx, "club")


def test_small_cells_are_left_out_of_an_upload_s_pictures(tx):
    groups = FittedPopulation.from_bytes(prepare(tx, "club", 3000)[1].fitted).classic_groups
    assert min(count for group in groups for count in group.cells.count) == 5


@given(st.text() | st.text("abZ9_-–es t:/", max_size=30))
def test_any_name_is_refused_or_safe_in_a_button(typed):
    try:
        name = Order.parse(typed, "").population
    except UserError:
        return
    assert name == typed.lower()
    assert not name.endswith("-est")
    assert button("Delete", "delete", name).data.split(":") == ["delete", name]
    assert len(name.encode()) <= 24
