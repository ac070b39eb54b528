"""The picture of a reply, which is also the reveal of the guessing game."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from bot.language import Language
from bot.person import Person
from bot.pictures.axes import Axis, height_axis, padded, weight_axis
from bot.pictures.canvas import DASHED, LONGEST_SIDE, MARGIN, SIDE, Box, Canvas
from bot.pictures.lettering import Style
from bot.pictures.palette import DARK_BLUE, LIGHT_BLUE, MID_BLUE, MUTED, ORANGE, PALE_BLUE
from bot.pictures.percentile import draw_posterior, interval_note, percentile_heading
from bot.pictures.plot import Plot, caption
from bot.pictures.roll import Entry, Group, Roll
from inference.body import WEIGHT_RANGE_KG, Floats
from inference.posterior import USUAL_HEIGHT_PERCENTILES, Peers, Posterior
from inference.standing import Standing

BAND_PERCENTILES = np.array([3.0, 10, 25, 50, 75, 90, 97])
BAND_COLOURS = (PALE_BLUE, LIGHT_BLUE, MID_BLUE)  # from the outside in
MEDIAN = 3
LABEL_PRIORITY = (MEDIAN, 0, 6, 2, 4, 1, 5)
BAND_LABEL = Style(24, MUTED)
BAND_LABEL_ROOM = 70
SHOWN_HEIGHT_PERCENTILES = (2.0, 98.0)  # the axis reaches further only to show the person
COMMON_WEIGHTS = np.array([0.1, 99.3])
# A model stretched far past its survey can give any weight at all; the picture stops here.
DRAWN_RANGE_KG = (WEIGHT_RANGE_KG[0] / 5, WEIGHT_RANGE_KG[1] * 2)

LOWER_PANELS_SHARE = 0.41
PANELS_HEIGHT_WITH_GUESSES = 940
GUESSES_HEADING_ROOM = 60


def reply_picture(
    lang: Language,
    person: Person,
    posterior: Posterior,
    peers: Peers,
    standing: Standing,
    *,
    title: str,
    subtitle: str,
    guesses: Sequence[tuple[str, float]] = (),
) -> bytes:
    """Three panels. `guesses`, as (name, percentile), are listed under them, on a taller picture."""
    if guesses:
        canvas = _canvas_with_guesses(lang, guesses, standing.percentile)
        room = canvas.heading(title, subtitle)._replace(bottom=PANELS_HEIGHT_WITH_GUESSES)
    else:
        canvas = Canvas()
        room = canvas.heading(title, subtitle)
    split, centre = room.bottom - LOWER_PANELS_SHARE * room.height, canvas.width / 2
    _draw_bands(canvas, room._replace(bottom=split - 14), lang, person, posterior, standing)
    _draw_peers(canvas, room._replace(top=split, right=centre - 32), lang, person, peers, standing)
    heading = percentile_heading(lang, standing)
    room = caption(canvas, room._replace(top=split, left=centre + 32), heading, interval_note(lang, standing))
    draw_posterior(canvas, room, lang, standing)
    return canvas.jpeg()


def _draw_bands(
    canvas: Canvas, room: Box, lang: Language, person: Person, posterior: Posterior, standing: Standing
) -> None:
    percentiles = (*USUAL_HEIGHT_PERCENTILES, *SHOWN_HEIGHT_PERCENTILES)
    shortest, tallest, short, tall = posterior.heights_at(person.age, percentiles).tolist()
    low, high = padded(min(short, person.height_cm), max(tall, person.height_cm), 0.03, least_span=4)
    heights_cm = np.unique(np.append(np.linspace(low, high, 16), [max(shortest, low), min(tallest, high)]))
    bands_kg = posterior.bands(person.age, heights_cm, BAND_PERCENTILES).clip(*DRAWN_RANGE_KG)
    lightest, heaviest = min(bands_kg.min(), person.weight_kg), max(bands_kg.max(), person.weight_kg)

    room = caption(canvas, room, lang.label("Weight percentiles by height"))
    plot = Plot(
        canvas,
        room._replace(top=room.top + 8),
        height_axis(lang, person.units.height, low, high),
        weight_axis(lang, person.units.weight, float(lightest), float(heaviest), may_be_log=True),
        gutters=(0, BAND_LABEL_ROOM),
    )
    xs, ys = plot.x(heights_cm), plot.y(bands_kg)
    _label_bands(plot, lang, ys[:, -1].tolist())
    if not shortest <= person.height_cm <= tallest:
        # Hardly anyone surveyed is this tall or short, so out there the bands are only sketched.
        for curve in ys:
            canvas.line(xs, curve, MID_BLUE, 2, DASHED)
        is_usual = (shortest <= heights_cm) & (heights_cm <= tallest)
        xs, ys = xs[is_usual], ys[:, is_usual]
    for band, colour in enumerate(BAND_COLOURS):
        canvas.fill_between(xs, ys[band], ys[-1 - band], colour)
    canvas.line(xs, ys[MEDIAN], DARK_BLUE, 4)
    label = lang.weight(person.weight_kg, person.units.weight)
    plot.mark_person(person.height_cm, person.weight_kg, label, is_above_line=standing.percentile > 50)


def _label_bands(plot: Plot, lang: Language, ends: list[float]) -> None:
    """Where the curves end too close together, the less telling ones go without."""
    taken: list[float] = []
    for band in LABEL_PRIORITY:
        if all(abs(ends[band] - y) >= BAND_LABEL.size for y in taken):
            taken.append(ends[band])
            style = Style(BAND_LABEL.size, DARK_BLUE, bold=True) if band == MEDIAN else BAND_LABEL
            plot.canvas.write(
                plot.box.right + 10, ends[band], lang.percent(BAND_PERCENTILES.item(band)), style
            )


def _draw_peers(
    canvas: Canvas, room: Box, lang: Language, person: Person, peers: Peers, standing: Standing
) -> None:
    light, heavy = peers.weights_at(COMMON_WEIGHTS).clip(*DRAWN_RANGE_KG).tolist()
    weight_kg, units = person.weight_kg, person.units
    axis = weight_axis(lang, units.weight, min(light, weight_kg), max(heavy, weight_kg), may_be_log=True)
    weights_kg = _weights_to_draw(axis, light, heavy, weight_kg)
    # On a log axis, the density of log weight is what keeps areas equal to shares of people.
    density = peers.density(weights_kg) * (weights_kg if axis.is_log else 1)

    heading = lang.label("Weights at {height}", height=lang.height(person.height_cm, units.height))
    note = lang.label("{percent} weigh less", percent=lang.percent(standing.percentile))
    plot = Plot(canvas, caption(canvas, room, heading, note), axis, Axis(0, 1))
    xs, ys = plot.x(weights_kg), plot.y(0.84 * density / (density.max() or 1))
    at = int(np.searchsorted(weights_kg, weight_kg))
    canvas.fill_between(xs[: at + 1], plot.box.bottom, ys[: at + 1], ORANGE)
    canvas.fill_between(xs[at:], plot.box.bottom, ys[at:], PALE_BLUE)
    canvas.line(xs, ys, DARK_BLUE, 3)
    plot.pin(weight_kg, plot.box.top + 18)


def _weights_to_draw(axis: Axis, light_kg: float, heavy_kg: float, person_kg: float) -> Floats:
    """Close together where most people are, with a few across the rest and one at the person."""
    lowest, spread = max(axis.low, DRAWN_RANGE_KG[0]), np.linspace(0, 1, 73)
    crowd = light_kg * (heavy_kg / light_kg) ** (1.5 * spread - 0.15)
    rest = lowest + (axis.high - lowest) * spread[::9]
    return np.unique(np.concatenate([crowd.clip(lowest, axis.high), rest, [person_kg]]))


def _canvas_with_guesses(lang: Language, guesses: Sequence[tuple[str, float]], truth: float) -> Canvas:
    """A row of names for each value guessed, in order, with the answer in its place among them."""
    guessers: defaultdict[float, list[Entry]] = defaultdict(list)
    for name, guess in guesses:
        guessers[guess].append(Entry(name))
    rows = [(guess, Group(lang.percent(guess), names)) for guess, names in guessers.items()]
    rows.append((truth, Group(lang.percent(truth), [Entry(lang.label("The answer"), is_marked=True)], True)))
    groups = [group for _, group in sorted(rows, key=lambda row: row[0])]

    top = PANELS_HEIGHT_WITH_GUESSES + GUESSES_HEADING_ROOM
    room = Box(MARGIN, top, SIDE - MARGIN, LONGEST_SIDE - MARGIN / 2)
    roll = Roll.arrange(groups, room.width, room.height, largest_size=28, longest_name_em=15)
    canvas = Canvas(SIDE, min(math.ceil(top + roll.height + MARGIN / 2), LONGEST_SIDE))
    caption(canvas, room._replace(top=top - 52), lang.label("Guesses"))
    roll.draw(canvas, room)
    return canvas
