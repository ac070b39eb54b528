"""The three pictures that teach the classic model: the data, the line, and the percentile."""

import math

import numpy as np

from bot.language import Language
from bot.person import Person
from bot.pictures.axes import height_axis, number_axis, padded, weight_axis
from bot.pictures.canvas import DASHED, Box, Canvas, Dashes
from bot.pictures.lettering import Style
from bot.pictures.palette import BLUE, DARK_BLUE, INK, LIGHT_BLUE, MUTED, WASH, Colour
from bot.pictures.percentile import draw_posterior, interval_note, percentile_heading
from bot.pictures.plot import NOTE, Key, Plot, caption, legend
from inference.body import Floats
from inference.classic import CELL_CM, CELL_KG, Cells, ClassicDraws, ClassicGroup
from inference.standing import Standing

POSTERIOR_LINES = 20
QUARTILES = (25, 50, 75)
CHANCES_HEIGHT = 220
DOT_SIZES = 6
SPREAD = np.array([-2.0, 2.0])  # in standard deviations


def weights_picture(lang: Language, person: Person, group: ClassicGroup, *, subtitle: str) -> bytes:
    """A histogram of the group's weights, with their mean, their median and the person."""
    unit, cells = person.units.weight, group.cells
    canvas = Canvas()
    room = canvas.heading(lang.label("The weights in the group"), subtitle)
    keys = [
        Key("patch", LIGHT_BLUE, lang.label("People")),
        Key("line", BLUE, lang.label("Normal curve")),
        Key("line", INK, lang.label("Mean: {weight}", weight=lang.weight(group.mean_kg, unit, 1))),
        Key("dashes", INK, lang.label("Median: {weight}", weight=lang.weight(group.median_kg, unit, 1))),
    ]
    room = legend(canvas, _note_hidden_people(canvas, room, lang, group), keys)

    counts = np.bincount((cells.weight_kg // CELL_KG).astype(int), cells.count, minlength=1)
    curve_kg, curve_people = _normal_curve(group)
    most = max(counts.max(), curve_people.max())
    shown_kg = [
        person.weight_kg,
        group.median_kg,
        curve_kg[0],
        curve_kg[-1],
        *_reach(cells.weight_kg, CELL_KG),
    ]
    axes = (
        weight_axis(lang, unit, min(shown_kg), max(shown_kg)),
        number_axis(lang, 0, 1.22 * most, least_step=1),
    )
    plot = Plot(canvas, room, *axes)
    for cell in np.flatnonzero(counts).tolist():
        plot.bar(cell * CELL_KG, (cell + 1) * CELL_KG, counts.item(cell), LIGHT_BLUE)
    canvas.line(plot.x(curve_kg), plot.y(curve_people), BLUE, 3)

    box = plot.box
    canvas.line([plot.x(group.mean_kg)] * 2, [box.top + 110, box.bottom - 1], INK, 4)
    canvas.line([plot.x(group.median_kg)] * 2, [box.top + 110, box.bottom], INK, 4, DASHED)
    plot.pin(person.weight_kg, box.top + 70)
    plot.tag(plot.x(person.weight_kg), box.top, lang.weight(person.weight_kg, unit))
    return canvas.jpeg()


def line_picture(
    lang: Language, person: Person, group: ClassicGroup, draws: ClassicDraws, *, subtitle: str
) -> bytes:
    """Weight against height, with the least-squares line, some posterior lines and the person."""
    canvas = Canvas()
    room = canvas.heading(lang.label("Weight against height"), subtitle)
    keys = [
        Key("dot", LIGHT_BLUE, lang.label("People")),
        Key("line", INK, lang.label("Least-squares line")),
        Key("line", BLUE, lang.label("Posterior lines")),
        Key("dashes", MUTED, lang.label("Two standard deviations")),
    ]
    room = legend(canvas, _note_hidden_people(canvas, room, lang, group), keys)

    cells, usual_cm = group.cells, group.mean_cm + SPREAD * group.sd_cm
    usual_kg = group.intercept + group.slope * usual_cm[:, None] + SPREAD * group.sigma
    shown_cm = [person.height_cm, *usual_cm.tolist(), *_reach(cells.height_cm, CELL_CM)]
    shown_kg = [person.weight_kg, *usual_kg.ravel().tolist(), *_reach(cells.weight_kg, CELL_KG)]
    plot = Plot(
        canvas,
        room,
        height_axis(lang, person.units.height, *padded(min(shown_cm), max(shown_cm), 0.04, least_span=10)),
        weight_axis(lang, person.units.weight, min(shown_kg), max(shown_kg)),
    )
    _draw_cells(plot, cells)
    for deviations in SPREAD.tolist():
        _draw_line(plot, group.intercept + deviations * group.sigma, group.slope, MUTED, 2, DASHED)
    for intercept, slope in zip(draws.intercept[:POSTERIOR_LINES], draws.slope, strict=False):
        _draw_line(plot, float(intercept), float(slope), BLUE, 1)
    _draw_line(plot, group.intercept, group.slope, INK, 4)
    label = lang.weight(person.weight_kg, person.units.weight)
    is_above_line = person.weight_kg > group.intercept + group.slope * person.height_cm
    plot.mark_person(person.height_cm, person.weight_kg, label, is_above_line=is_above_line)
    return canvas.jpeg()


def percentile_picture(lang: Language, standing: Standing, *, subtitle: str) -> bytes:
    """A histogram of the percentile over the draws, and the chance that it is under each quartile."""
    canvas = Canvas()
    room = canvas.heading(percentile_heading(lang, standing), subtitle)
    draws = lang.label_count("{count} posterior draw", "{count} posterior draws", len(standing.draws))
    room = caption(canvas, room, draws, interval_note(lang, standing))
    split = room.bottom - CHANCES_HEIGHT
    draw_posterior(canvas, room._replace(bottom=split - 20), lang, standing)

    room = caption(canvas, room._replace(top=split), lang.label("Probabilities"))
    stride = (room.width + 20) / len(QUARTILES)
    for index, quartile in enumerate(QUARTILES):
        left = room.left + index * stride
        tile, x = Box(left, room.top, left + stride - 20, room.bottom - 16), left + stride / 2 - 10
        canvas.rectangle(tile, WASH)
        limit = lang.label("Percentile ≤ {limit}", limit=lang.number(quartile))
        canvas.write(x, tile.top + 38, limit, NOTE, "centre", within=tile)
        chance = lang.percent(100 * standing.p_below(quartile))
        canvas.write(x, tile.top + 100, chance, Style(54, DARK_BLUE, bold=True), "centre")
    return canvas.jpeg()


def _note_hidden_people(canvas: Canvas, room: Box, lang: Language, group: ClassicGroup) -> Box:
    """A private survey keeps no thin cells, and the picture must not pass for the whole group."""
    hidden = group.n - int(group.cells.count.sum())
    if not hidden:
        return room
    note = lang.label_count(
        "For privacy, {count} person is not shown", "For privacy, {count} people are not shown", hidden
    )
    canvas.write(room.left, room.bottom - 18, note, NOTE, within=room)
    return room._replace(bottom=room.bottom - 44)


def _normal_curve(group: ClassicGroup) -> tuple[Floats, Floats]:
    """Weights, and the people that a bar there would hold if the group's weights were Normal."""
    sd_kg = math.hypot(group.sigma, group.slope * group.sd_cm)
    z = np.linspace(max(-3, -group.mean_kg / sd_kg), 3, 80)
    share_per_kg = np.exp(-(z**2) / 2) / (sd_kg * math.sqrt(math.tau))
    return group.mean_kg + sd_kg * z, group.n * CELL_KG * share_per_kg


def _reach(centres: Floats, cell_size: float) -> list[float]:
    """The outer edges of the cells, if there are any."""
    return [centres.min() - cell_size / 2, centres.max() + cell_size / 2] if centres.size else []


def _draw_cells(plot: Plot, cells: Cells) -> None:
    """A dot for each cell, whose area grows with the people in it."""
    cell_width, cell_height = plot.x(CELL_CM) - plot.x(0.0), plot.y(0.0) - plot.y(CELL_KG)
    largest_radius = min(max(0.65 * min(cell_width, cell_height), 6), 26)
    sizes = np.ceil(DOT_SIZES * np.sqrt(cells.count / cells.count.max(initial=1)))
    for size in np.unique(sizes).tolist():
        xs, ys = plot.x(cells.height_cm[sizes == size]), plot.y(cells.weight_kg[sizes == size])
        plot.canvas.dots(xs, ys, max(largest_radius * size / DOT_SIZES, 3), LIGHT_BLUE)


def _draw_line(
    plot: Plot, intercept: float, slope: float, colour: Colour, width: float, dashes: Dashes | None = None
) -> None:
    """The part of the line that is inside the plot."""
    heights_cm = np.linspace(plot.across.low, plot.across.high, 400)
    weights_kg = intercept + slope * heights_cm
    inside = np.flatnonzero((plot.up.low <= weights_kg) & (weights_kg <= plot.up.high))
    if inside.size:
        ends = inside[[0, -1]]
        plot.canvas.line(plot.x(heights_cm[ends]), plot.y(weights_kg[ends]), colour, width, dashes)
