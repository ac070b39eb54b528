"""A fit's two ends in the database: gathering what it needs, and making its result live.

The work between them is `pipeline`, which needs no database and so can run in another process.
"""

from typing import Literal

import msgspec
from markupsafe import Markup

from bot.errors import UserError
from bot.language import translatable
from bot.populations.publishing import publish, source_of
from bot.populations.sources import SHIPPED, Source
from bot.refit import history
from bot.refit.order import Order
from inference.checks import Checks
from inference.comparison import Comparison
from inference.survey_files.options import ReadOptions
from storage import versions
from storage.transaction import Transaction
from storage.versions import Version

DOWNLOADABLE_POPULATION = "us"

Stage = Literal["downloading", "reading", "fitting", "checking"]


class Plan(msgspec.Struct, frozen=True):
    order: Order
    rows_from: Literal["files", "kept", "publisher"]
    source: Source
    live: Version | None
    live_fitted: bytes | None
    kept_rows: bytes | None = None


class Fit(msgspec.Struct, frozen=True, tag=True):
    fitted: bytes
    checks: Checks
    comparison: Comparison | None
    reading_html: str  # empty for kept rows
    rows_to_keep: bytes | None


class Refusal(msgspec.Struct, frozen=True, tag=True):
    html: str
    lacks_partner: bool = False  # another file with the same ids could complete this one


def make_plan(tx: Transaction, order: Order, *, has_files: bool, how_to_send: Markup) -> Plan:
    """`how_to_send` tells the admin how to supply a file, should one be needed."""
    code = order.population
    live = versions.live(tx, code)
    live_fitted = versions.fitted_of(tx, live) if live else None
    if has_files:
        return Plan(order, "files", order.describe(Source()), live, live_fitted)
    if order.read_options() != ReadOptions():
        raise UserError(
            translatable("Without a file, only year= and method= can be set. {how}"), how=how_to_send
        )
    if live and (rows := history.kept_rows(tx, live)):
        return Plan(order, "kept", order.describe(source_of(live)), live, live_fitted, rows)
    if code == DOWNLOADABLE_POPULATION:
        return Plan(order, "publisher", order.describe(SHIPPED[code]), live, live_fitted)
    if source := SHIPPED.get(code):
        raise UserError(
            translatable(
                "{code} comes with Weighin as a model, without its rows, and I cannot download them. "
                "I need the file of the survey {survey} {years}, with each person's sex, age, height and "
                "weight. {how}"
            ),
            code=code,
            survey=source.survey,
            years=source.years,
            how=how_to_send,
        )
    raise UserError(translatable("No rows are kept for {code}. {how}"), code=code, how=how_to_send)


def go_live(tx: Transaction, plan: Plan, fit: Fit) -> Version | None:
    """None, with nothing changed, if the fit failed its checks."""
    if fit.checks.failures:
        return None
    code = plan.order.population
    tx.lock("versions")
    # A refit must not bring back what was deleted, replaced or rolled back while it ran.
    if plan.rows_from == "kept" and versions.live(tx, code) != plan.live:
        raise UserError(
            translatable("{code} changed while it was being fitted again, so I discarded that fit."),
            code=code,
        )
    version = publish(tx, code, "own", fit.fitted, plan.source)
    if fit.rows_to_keep:
        versions.keep_survey(tx, version, fit.rows_to_keep)
    return version
