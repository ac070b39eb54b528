"""Applies the words around each quantity: its label, and whether it holds today."""

from dataclasses import dataclass, field

from bot.reading.quantities import Quantity
from bot.reading.results import RANGES, Field
from bot.reading.tokens import Cursor, Token, walk
from bot.reading.units import UNITS

LABELS = frozenset(RANGES)
MAY_TRAIL = LABELS | {"trailing", "suffixed", "other"}
HEADING_UNITS = frozenset({"cm", "in", "kg", "lb", "st"})  # feet and metres show in the number
# Cues that say when, or whether, the next quantity is the person's. Only "now" keeps it.
TIMES = frozenset({"now", "goal", "past", "was", "change", "other", "from", "not", "during", "born"})
# A cue replaces the one before it, except in these pairs: "want to lose", "today I was".
OUTLASTS = {("goal", "change"), ("goal", "now"), ("past", "was"), ("past", "change"), ("now", "was")}
# Words that a cue reaches across on its way to its number.
LINKS = frozenset({"link", "of", "my", "self", "at", "separator", "bound", "almost", "between", "to", "by"})


@dataclass(slots=True)
class Pending:
    """What has been said since the last quantity."""

    labels: list[Field] = field(default_factory=list)  # several in a heading: "height/weight 170/65"
    unit: str | None = None  # from a heading: "weight (lb): 150"
    time: str = ""
    hedge: Token | None = None
    am: bool = False
    journey: str = ""  # whether a "from … to …" is a goal or a change


def apply_cues(tokens: list[Token]) -> None:
    """Set each quantity's field and status from the words before and after it."""
    trailing = _apply_trailing(tokens)
    pending = Pending()
    previous: Quantity | None = None
    for token, cursor in walk(tokens):
        if isinstance(token, Quantity):
            token.position = cursor.position
            is_paired = pending.time == "other" and _is_paired(cursor)
            pending, previous = _apply(pending, token, previous), token
            pending.time = "other" if is_paired else pending.time
        elif token.has("date", "year") and pending.time == "born":
            token.tags |= {"birth"}
            pending = Pending()
        elif token.has("year") and cursor[-1].has("at"):  # "in 2019 I weighed"
            pending = Pending(time="past" if cursor[1].has("self", "was", "verb") else "")
        elif cursor.position not in trailing:
            pending = _note(pending, cursor)


def _is_paired(cursor: Cursor) -> bool:
    """Whether the next number is part of the same reading: "pressure 130/85", "130 over 85"."""
    return cursor[1].has("by") or (cursor[1].has("separator") and cursor[1].glued)


def _note(pending: Pending, cursor: Cursor) -> Pending:
    """What is pending after a token that is no quantity."""
    token = cursor[0]
    if token.has("suffixed") and token.has("other"):
        return pending  # "to lose", with no number before it
    if pending.labels and token.has("letter", *UNITS) and not token.has("place", *LABELS):
        pending.unit = None if token.has("mark") else max(token.tags & HEADING_UNITS, default=pending.unit)
        return pending
    if token.has("stop"):
        # A label may stand on the line above its number, and a correction before a comma.
        carries = cursor[-1].has(*LABELS, "correction") and not cursor[-2].has("my")
        return pending if carries and token.text in "\n.(;" else Pending()
    if token.has("arrow") and not pending.labels:
        return Pending(time="goal" if pending.journey == "goal" else "arrow")
    if token.has("am"):
        return Pending(time="now" if pending.time == "now" else "", am=True)
    if token.has("bound", "almost"):
        pending.hedge = token
    if label := _label(token):
        listed = cursor[-1].has("separator", "stop", "and", *LABELS) and label not in pending.labels
        pending.labels = [*pending.labels, label] if listed else [label]
        pending.time = "" if pending.time in ("change", "during") else pending.time
    if token.has("to", *TIMES):
        _note_time(pending, token)
    elif not (label or token.has("arrow", *LINKS)):
        return Pending(time=pending.time if _reaches_past(pending.time, token) else "")
    return pending


def _reaches_past(time: str, word: Token) -> bool:
    if time == "now":
        return word.has("filler")
    return time in ("goal", "past") and word.has("filler", "unknown")


def _note_time(pending: Pending, token: Token) -> None:
    time = min(token.tags & TIMES, default="")
    if token.has("from"):
        pending.journey = "goal" if "goal" in (pending.time, *token.tags) else pending.time or time
        pending.time = "from"
    elif token.has("to"):
        if pending.time != "goal" and (time or pending.time == "change" or pending.journey):
            pending.time = "goal" if pending.journey == "goal" else "now"
    elif time == "during":
        pending.time = pending.time or time
    elif (pending.time, time) not in OUTLASTS or (time == "now" and token.has("trailing")):
        pending.time = time


def _label(token: Token) -> Field | None:
    return next((label for label in RANGES if label in token.tags), None)


def _apply(pending: Pending, quantity: Quantity, previous: Quantity | None) -> Pending:
    """Apply what was pending to a quantity, and return what is still pending after it."""
    if pending.labels and quantity.field in (None, pending.labels[0]):
        quantity.field, quantity.vouched = pending.labels[0], True
        if quantity.unit is None and pending.unit and UNITS[pending.unit][0] == quantity.field:
            quantity.unit = pending.unit
    if pending.am:
        quantity.vouched, quantity.likely_age = True, quantity.field is None
    quantity.hedge = pending.hedge
    rest = Pending(pending.labels[1:])
    if pending.time == "from":
        _apply_from(quantity, pending.journey)
        rest.journey = pending.journey
    elif pending.time in ("now", "arrow"):
        _apply_now(quantity, previous, pending.time)
    elif _skips(pending.time, quantity):
        quantity.status = "skipped"
        rest.journey = "goal" if pending.time == "goal" else ""
        # "When I was 20 I weighed 60": the past lasts until its weight.
        is_weight = quantity.field == "weight" or (quantity.field is None and quantity.value > 40)
        rest.time = "past" if pending.time in ("past", "was") and not is_weight else ""
    return rest


def _skips(time: str, quantity: Quantity) -> bool:
    if time in ("goal", "change"):
        return quantity.field in ("weight", None) or (quantity.unit in ("cm", "in") and quantity.value < 30)
    if time == "during":
        return quantity.field == "age" and quantity.unit != "years_old" and not quantity.vouched
    if time == "was":
        return quantity.status != "current"  # "was 81 this morning"
    return bool(time)


def _apply_from(quantity: Quantity, journey: str) -> None:
    """A starting point is in the past, unless the journey is a goal. Close ends make a range."""
    end = quantity.rival
    if end:
        quantity.field = quantity.field or "weight"
    if journey == "goal":
        quantity.status, quantity.rival = "current", None
    elif end is None:
        quantity.status = "skipped"
    elif journey != "from" or not 0.9 * quantity.value < end.value < 1.15 * quantity.value:
        quantity.status, quantity.value, quantity.rival = "current", end.value, None


def _apply_now(quantity: Quantity, previous: Quantity | None, cue: str) -> None:
    """Mark a value as current, and as the successor of a like value: "was 230 lb, now 196"."""
    if quantity.status == "skipped":
        return
    quantity.status = "current"
    if previous is None or not (cue == "arrow" or previous.status == "skipped"):
        return
    if previous.field and quantity.field:
        alike = previous.field == quantity.field
    else:
        alike = previous.value / 1.7 < quantity.value < previous.value * 1.7
    if alike and not (quantity.likely_age and quantity.value <= RANGES["age"][1]):
        quantity.field, previous.status = quantity.field or previous.field or "weight", "skipped"


def _apply_trailing(tokens: list[Token]) -> set[int]:
    """Apply the cues that follow their quantity ("75kg goal"), and return their positions.

    A cue between two quantities belongs to the second, unless that has a like cue of its own
    after it: "90kg last year, 80kg now". So the tokens are read from the right.
    """
    positions: set[int] = set()
    claimed: set[tuple[int, bool]] = set()  # a quantity's id, and whether it was a label that trailed it
    cursor = Cursor(tokens)
    for cursor.position, cue in reversed(list(enumerate(tokens))):
        if cue.tags.isdisjoint(MAY_TRAIL) or cue.has("verb"):
            continue
        label = None if cue.has(*TIMES) else _label(cue)
        before = cursor.beyond(-1, "link", "of", "my", "at", "bracket", "years", "months", "weeks")
        if not isinstance(before, Quantity) or (label and before.field not in (None, label)):
            continue
        after = cursor.beyond(1, *LINKS, "was", "weight", "verb")
        if cue.has("suffixed") or (id(after), bool(label)) in claimed or _trails(cue, label, before, after):
            positions.add(cursor.position)
            claimed.add((id(before), bool(label)))
            if label:
                before.field, before.vouched = label, True
            elif cue.has("now"):
                before.status = "current"
            elif _skips(min(cue.tags & TIMES), before):
                before.status = "skipped"
    return positions


def _trails(cue: Token, label: Field | None, before: Quantity, after: Token) -> bool:
    """Whether nothing after a cue has a better claim to it than the quantity before."""
    if cue.has("other") and not isinstance(after, Quantity):
        # "140kg deadlift" and "22 BMI", but not "60kg size M" or "30, shoes 5/6".
        return (cue.has("trailing") or before.unit is None) and not after.has("aside", "letter", "year")
    if not isinstance(after, Quantity):
        return after.has("stop", "and", "with", "male", "female") or (cue.has("now") and not after.has("am"))
    if label:
        return after.field not in (None, label)
    return not cue.has("other") and before.field in ("weight", None) and after.field in ("height", "age")
