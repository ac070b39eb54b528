"""The posterior of a percentile as a histogram, for the reply and the lesson."""

from itertools import pairwise

import numpy as np

from bot.language import Language
from bot.pictures.axes import Axis, number_axis, padded
from bot.pictures.canvas import Box, Canvas
from bot.pictures.palette import BLUE, INK, LIGHT_BLUE
from bot.pictures.plot import Plot
from inference.standing import Standing

BAR_WIDTH = 20
LEAST_SPAN = 2  # points: any closer, and the axis would suggest a precision that no survey has
HAIR = 1e-6  # the axis stops this short of 0 and 100, so that neither is ever labelled
INTERVAL_ROOM = 44  # above the bars


def percentile_heading(lang: Language, standing: Standing) -> str:
    return lang.label("Percentile: {percent}", percent=lang.percent(standing.percentile))


def interval_note(lang: Language, standing: Standing) -> str:
    low, high = lang.percent(standing.low), lang.percent(standing.high)
    if low == high:
        return lang.label("95% interval: {percent}", percent=low)
    return lang.label("95% interval: {low} to {high}", low=low, high=high)


def draw_posterior(canvas: Canvas, room: Box, lang: Language, standing: Standing) -> Plot:
    """Bars that are dark inside the 95% interval, under that interval and the person's mark."""
    low, high = padded(standing.low, standing.high, 0.45, LEAST_SPAN)
    low, high = max(min(low, 100 - LEAST_SPAN), 0), min(max(high, LEAST_SPAN), 100)
    counts, edges = np.histogram(standing.draws, min(int(room.width / BAR_WIDTH), 40), (low, high))
    plot = Plot(canvas, room, number_axis(lang, max(low, HAIR), min(high, 100 - HAIR)), Axis(0, 1))
    tallest = 1 - INTERVAL_ROOM / plot.box.height
    for (start, end), top in zip(
        pairwise(edges.tolist()), (tallest * counts / counts.max()).tolist(), strict=True
    ):
        plot.bar(start, end, top, BLUE if end >= standing.low and start <= standing.high else LIGHT_BLUE)

    y, ends = plot.box.top + 18, [plot.x(standing.low), plot.x(standing.high)]
    canvas.line(ends, [y, y], INK, 4)
    for x in ends:
        canvas.rectangle(Box(x - 2, y - 10, x + 2, y + 10), INK)
    canvas.mark(plot.x(standing.percentile), y)
    return plot
