"""A person's weigh-ins, and the trend through them."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from bot.language import Language
from bot.person import WeightUnit
from bot.pictures.axes import day_axis, weight_axis
from bot.pictures.canvas import DASHED, Canvas
from bot.pictures.palette import DARK_BLUE, INK, LIGHT_BLUE, ORANGE
from bot.pictures.plot import Key, Plot, legend
from inference.body import Floats

MOST_TREND_POINTS = 500  # one for every other pixel


def trend_picture(
    lang: Language,
    *,
    unit: WeightUnit,
    reading_days: Sequence[date],
    readings_kg: Floats,
    trend_days: Sequence[date],
    trend_kg: Floats,
    low_kg: Floats,
    high_kg: Floats,
    goal_kg: float | None,
) -> bytes:
    """Both lists of days are in order and not empty. `low_kg` and `high_kg` bound the 95% band."""
    keys = [
        Key("dot", ORANGE, lang.label("Weigh-ins")),
        Key("line", DARK_BLUE, lang.label("Trend")),
        Key("patch", LIGHT_BLUE, lang.label("95% band")),
    ]
    shown_kg = np.concatenate([readings_kg, low_kg, high_kg, [] if goal_kg is None else [goal_kg]])
    if goal_kg is not None:
        keys.append(Key("dashes", INK, lang.label("Goal: {weight}", weight=lang.weight(goal_kg, unit))))
    first, last = min(reading_days[0], trend_days[0]), max(reading_days[-1], trend_days[-1])

    canvas = Canvas()
    room = canvas.heading(
        lang.label("Trend: {weight}", weight=lang.weight(trend_kg.item(-1), unit, 1)),
        lang.day(last) if first == last else f"{lang.day(first)} – {lang.day(last)}",
    )
    axes = day_axis(lang, first, last), weight_axis(lang, unit, shown_kg.min().item(), shown_kg.max().item())
    plot = Plot(canvas, legend(canvas, room, keys), *axes)

    kept = np.linspace(0, len(trend_days) - 1, min(len(trend_days), MOST_TREND_POINTS)).round().astype(int)
    xs = plot.x(_ordinals(trend_days)[kept])
    if trend_days[0] == trend_days[-1]:  # a single day has no width of its own
        xs, kept = xs[0] + np.array([-40.0, 40.0]), kept[[-1, -1]]
    canvas.fill_between(xs, plot.y(low_kg[kept]), plot.y(high_kg[kept]), LIGHT_BLUE)
    if goal_kg is not None:
        canvas.line([plot.box.left, plot.box.right], [plot.y(goal_kg)] * 2, INK, 3, DASHED)
    radius = min(max(60 / len(reading_days) ** 0.5, 2), 11)
    canvas.dots(plot.x(_ordinals(reading_days)), plot.y(readings_kg), radius, ORANGE)
    canvas.line(xs, plot.y(trend_kg[kept]), DARK_BLUE, 5)
    return canvas.jpeg()


def _ordinals(days: Sequence[date]) -> Floats:
    return np.array([day.toordinal() for day in days], np.float64)
