"""Tells a message about a body from chat that happens to hold numbers."""

from bot.reading.judging import Findings
from bot.reading.people import Subject
from bot.reading.placing import Placing, fill, is_plausible
from bot.reading.results import FIELDS, Draft

SHORTEST_LONE_HEIGHT_CM = 140  # a smaller number, alone, could be anything
MOST_SPARE_NUMBERS = 8


def is_about_a_body(subject: Subject, found: Findings, strays: int) -> bool:
    """Weigh the signs of a body against `strays`, the words and numbers that are about something else."""
    if len(subject.quantities) >= 3 and strays <= 2 and subject.quantities[-1].after_sex:
        return True  # it ends like "m 25"
    placing = _best_guess(found)
    sizes = [quantity for name, quantity in placing.items() if name != "age"]
    has_sex, has_age = "sex" in found.given, "age" in found.given or len(found.spare) > 1
    if not sizes:
        return has_sex and has_age and subject.noun is None and not strays
    signs = has_sex + has_age + sum(1 + bool(size.field) for size in sizes)
    is_labelled = any(size.vouched and size.field for size in sizes)
    has_rival = any(query.doubt == "two_systems" for query in found.queries)
    if not (has_rival or is_plausible(fill(placing, Draft()))):
        # An impossible body is worth an answer only if it plainly is one.
        is_clean = not strays and (has_sex or is_labelled)
        return signs + is_labelled >= (3 if is_clean else 4 if strays <= 1 else 5)
    if is_labelled:
        return True
    if strays:
        return signs >= (4 if strays > 1 and len(found.spare) < 3 else 3)
    return signs >= 2 or ("height" in placing and sizes[0].value >= SHORTEST_LONE_HEIGHT_CM)


def _best_guess(found: Findings) -> Placing:
    """With too many numbers to place, suppose that the first are the height and the weight."""
    opening = [number for number in found.spare if not number.likely_age]
    sizeless = [name for name in FIELDS[:2] if name not in found.placing]
    guesses = zip(sizeless, opening if len(opening) <= MOST_SPARE_NUMBERS else (), strict=False)
    return found.placing | dict(guesses)
