"""Tells a message about a body from chat that happens to hold numbers."""

from bot.reading.judging import Findings
from bot.reading.people import Subject
from bot.reading.placing import fill, is_plausible
from bot.reading.results import FIELDS, Draft

SHORTEST_LONE_HEIGHT_CM = 140  # a smaller number, alone, could be anything
MOST_SPARE_NUMBERS = 8


def is_about_a_body(subject: Subject, found: Findings, strays: int) -> bool:
    """Weigh the signs of a body against the words and numbers that are about something else."""
    has_sex = "sex" in found.given
    placing = found.placing
    if found.spare and len(found.spare) <= MOST_SPARE_NUMBERS:
        opening = [number for number in found.spare if not number.likely_age]
        placing = dict(zip(FIELDS[:2], opening, strict=False)) | placing
    sizes = [quantity for name, quantity in placing.items() if name != "age"]
    if len(subject.quantities) >= 3 and strays <= 2 and subject.quantities[-1].after_sex:
        return True  # it ends like "m 25"
    if not sizes:
        return has_sex and "age" in found.given and subject.noun is None and not strays
    if any(size.vouched and size.field for size in sizes):
        return True
    signs = (
        has_sex + ("age" in found.given or len(found.spare) > 2) + sum(1 + bool(size.field) for size in sizes)
    )
    if not (
        is_plausible(fill(placing, Draft())) or any(query.doubt == "two_systems" for query in found.queries)
    ):
        # An impossible body is worth a refusal only if it plainly is one.
        return signs >= (5 if strays > 1 else 4) or (has_sex and signs >= 3 and not strays)
    if strays:
        return signs >= (4 if strays > 1 and len(found.spare) < 4 else 3)
    return signs >= 2 or ("height" in placing and sizes[0].value >= SHORTEST_LONE_HEIGHT_CM)
