"""A fit's evidence: whether the right share of held-out people falls below each percentile."""

import numpy as np

from bot.language import Language
from bot.pictures.axes import number_axis
from bot.pictures.canvas import DASHED, Canvas
from bot.pictures.palette import BLUE, DARK_BLUE, MUTED
from bot.pictures.plot import Key, Plot, caption, legend
from inference.checks import Checks

MISSES_HEIGHT = 300
LEAST_MISS_SHOWN = 2  # points: a closer view would make chance look like a fault


def calibration_picture(lang: Language, checks: Checks, *, title: str) -> bytes:
    """The observed share against the nominal one, and under it their difference, magnified."""
    nominal, observed = np.array(checks.nominal), np.array(checks.observed)
    subtitle = lang.label(
        "Mean miss in points: {miss}; by chance alone: {chance}",
        miss=lang.number(checks.calibration_mean, 1),
        chance=lang.number(checks.calibration_by_chance, 1),
    )
    canvas = Canvas()
    room = caption(canvas, canvas.heading(title, subtitle), lang.label("People below each percentile, in %"))
    keys = [
        Key("dot", DARK_BLUE, lang.label("Held-out people")),
        Key("dashes", MUTED, lang.label("A perfect model")),
    ]
    room = legend(canvas, room._replace(top=room.top - 10), keys)
    split, percentiles, ends = room.bottom - MISSES_HEIGHT, number_axis(lang, 0, 100), np.array([0.0, 100.0])

    shares = Plot(canvas, room._replace(bottom=split - 10), percentiles, percentiles)
    reach = 1.15 * max(np.abs(observed - nominal).max().item(), LEAST_MISS_SHOWN)
    room = caption(canvas, room._replace(top=split), lang.label("The difference, in points"))
    misses = Plot(
        canvas, room, percentiles, number_axis(lang, -reach, reach), gutters=(shares.box.left - room.left, 0)
    )
    for plot, perfect, found in ((shares, ends, observed), (misses, 0 * ends, observed - nominal)):
        canvas.line(plot.x(ends), plot.y(perfect), MUTED, 3, DASHED)
        canvas.line(plot.x(nominal), plot.y(found), BLUE, 3)
        canvas.dots(plot.x(nominal), plot.y(found), 7, DARK_BLUE)
    return canvas.jpeg()
