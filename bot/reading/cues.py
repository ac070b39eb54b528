"""Applies the words around each quantity: its label, and whether it holds today."""

from dataclasses import dataclass, field

from bot.reading.quantities import Quantity
from bot.reading.results import RANGES, Field
from bot.reading.tokens import Cursor, Token, walk
from bot.reading.units import UNITS

LABELS = frozenset(RANGES)
MAY_TRAIL = LABELS | {"trailing", "suffixed", "other"}
HEADING_UNITS = frozenset({"cm", "in", "kg", "lb", "st", "months"})  # feet and metres show in the number
# Cues that say when, or whether, the next quantity is the person's. Only "now" keeps it.
TIMES = frozenset({"now", "goal", "ideal", "past", "was", "change", "other", "from", "not", "during", "born"})
# A cue replaces the one before it, except in these pairs: "want to lose", "today I was".
OUTLASTS = {("goal", "change"), ("goal", "now"), ("past", "was"), ("past", "change"), ("now", "was")}
# Words that any cue reaches across on its way to its number, and those that only some do.
LINKS = frozenset({"link", "of", "my", "self", "at", "separator", "bound", "almost", "between", "to", "by"})
REACHES_PAST = {"now": ("filler",), "goal": ("filler", "unknown"), "past": ("filler", "unknown")}


@dataclass(slots=True)
class Pending:
    """What has been said since the last quantity."""

    labels: dict[Field, str | None] = field(default_factory=dict)  # each with its unit: "weight (lb): 150"
    is_heading: bool = False  # several labels, and then their values: "height/weight 170/65"
    time: str = ""
    hedge: Token | None = None
    am: bool = False
    journey: str = ""  # whether a "from … to …" is a goal or a change


def apply_cues(tokens: list[Token]) -> None:
    """Set each quantity's field and status from the words before and after it."""
    _apply_trailing(tokens)
    pending = Pending()
    previous: Quantity | None = None
    for token, cursor in walk(tokens):
        if isinstance(token, Quantity):
            token.position = cursor.position
            pending.time = _time_in_place(pending.time, token, cursor)
            # The next number may be part of the same reading: "pressure 130/85", "130 over 85".
            joined = cursor[1].has("by") or (cursor[1].has("separator") and cursor[1].glued)
            is_paired = joined and pending.time == "other"
            pending, previous = _apply(pending, token, previous), token
            pending.time = "other" if is_paired else pending.time
        elif token.has("date", "year") and pending.time == "born":
            token.tags |= {"birth"}
            pending = Pending()
        elif token.has("year", "month") and cursor[-1].has("at") and pending.time != "born":
            if previous and cursor[-2] is previous and previous.field == "weight":
                previous.status = "skipped"  # "88kg in 2019"
            pending = Pending(time="past" if cursor[1].has("self", "was", "verb") else "")
        elif previous and token.has("kg", "lb") and cursor.beyond(-1, "link", "stop").has("correction"):
            previous.unit = min(token.tags & HEADING_UNITS) if previous.field == "weight" else previous.unit
        elif not token.has("spent"):
            pending = _note(pending, cursor)


def _time_in_place(time: str, quantity: Quantity, cursor: Cursor) -> str:
    """The cue that holds for a quantity, given its nearest neighbours."""
    if (before := cursor[-1]).has("at") and cursor.beyond(1, "self").has("was"):  # "at 18 I was"
        return "past"
    is_dated = not time and before.has("dated") and cursor[1].has("at")  # "I weighed 60kg at 18"
    if is_dated and isinstance(age := cursor[2], Quantity) and age.field != "height" and 8 < age.value < 100:
        age.status = "skipped"
        return "past"
    if before.has("age") and before.has("verb") and any(cursor[at].has("recent") for at in (-3, -2, 1)):
        quantity.status = "stated"  # "turned 30 yesterday"
        return ""
    if time == "ideal":  # a goal, unless it is the question that a body follows: "ideal weight 170 65"
        opens_a_body = cursor.beyond(1, "separator").has("quantity") and not 3 < quantity.value < 140
        return "" if opens_a_body else "goal"
    return time


def _note(pending: Pending, cursor: Cursor) -> Pending:
    """What is pending after a token that is no quantity."""
    token = cursor[0]
    if token.has("suffixed") and token.has("other"):
        return pending  # "to lose", with no number before it
    if pending.labels and token.has("letter", *UNITS) and not token.has("place", *LABELS):
        units = () if token.has("mark") else token.tags & HEADING_UNITS
        pending.labels |= {UNITS[unit][0]: unit for unit in units if UNITS[unit][0] in pending.labels}
        return pending
    if pending.is_heading and pending.labels and token.has("stop", "and", "male", "female"):
        return pending
    if token.has("stop"):
        # A label may stand on the line above its number, and a correction before a comma.
        carries = cursor[-1].has(*LABELS, "sex", "correction", *(UNITS if pending.labels else ()))
        return pending if carries and not cursor[-2].has("my") and token.text in "\n.(;|" else Pending()
    if token.has("arrow") and not pending.labels:
        return Pending(time="goal" if pending.journey == "goal" else "arrow")
    if token.has("am"):
        return Pending(time="now" if pending.time == "now" else "", am=True)
    if token.has("bound", "almost") or (token.has("to") and cursor[-1].has(*LABELS) and not pending.time):
        pending.hedge = token
    if label := min(LABELS & token.tags, default=None):
        listed = cursor[-1].has("separator", "stop", "and", "sex", *LABELS, *HEADING_UNITS)
        pending.labels = (pending.labels if listed and label not in pending.labels else {}) | {label: None}
        pending.is_heading = len(pending.labels) > 1
        pending.time = "" if pending.time in ("change", "during") else pending.time
    if token.has("to", *TIMES):
        _note_time(pending, cursor)
    elif not (label or token.has("arrow", "sex", *LINKS) or (token.has("and") and pending.labels)):
        return Pending(time=pending.time if token.has(*REACHES_PAST.get(pending.time, ())) else "")
    return pending


def _note_time(pending: Pending, cursor: Cursor) -> None:
    token, time = cursor[0], min(cursor[0].tags & TIMES, default="")
    if cursor[-1].text == "/" and cursor[-2].has(*TIMES):
        pending.time = ""  # "now/goal: 80/70" is asked about
    elif token.has("from"):
        pending.journey = "goal" if "goal" in (pending.time, *token.tags) else pending.time or time
        pending.time = "from"
    elif token.has("to"):
        if pending.time != "goal" and (time or pending.time == "change" or pending.journey):
            pending.time = "goal" if pending.journey == "goal" else "now"
    elif time == "during":
        pending.time = pending.time or time
    elif (pending.time, time) not in OUTLASTS or (time == "now" and token.has("trailing")):
        pending.time = time


def _apply(pending: Pending, quantity: Quantity, previous: Quantity | None) -> Pending:
    """Apply what was pending to a quantity, and return what is still pending after it."""
    rest = Pending()
    if (label := next(iter(pending.labels), None)) and quantity.field in (None, label):
        unit = pending.labels.pop(label)
        quantity.field, quantity.unit, quantity.vouched = label, quantity.unit or unit, True
        rest = Pending(pending.labels, pending.is_heading)
    if pending.am:
        quantity.vouched, quantity.likely_age = True, quantity.field is None
    quantity.hedge = pending.hedge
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
    if end and (quantity.status == "skipped" or (journey == "from" and quantity.field in ("age", "height"))):
        return  # "from 80 to 65kg is the goal", "from 25 to 30 years"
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


def _apply_trailing(tokens: list[Token]) -> None:
    """Apply the cues that follow their quantity ("75kg goal"), and tag them as spent.

    A cue between two quantities belongs to the second, unless that has a like cue of its own
    after it: "90kg last year, 80kg now". So the tokens are read from the right.
    """
    claimed: set[tuple[int, bool]] = set()  # a quantity's id, and whether it was a label that trailed it
    cursor = Cursor(tokens)
    for cursor.position, cue in reversed(list(enumerate(tokens))):
        if cue.tags.isdisjoint(MAY_TRAIL) or cue.has("verb"):
            continue
        label = None if cue.has(*TIMES) else min(LABELS & cue.tags, default=None)
        before = cursor.beyond(-1, "link", "of", "my", "at", "bracket", "years", "months", "weeks")
        if not isinstance(before, Quantity) or (label and before.field not in (None, label)):
            continue
        after = cursor.beyond(1, *LINKS, "was", "weight", "verb")
        # A label that another label or a loose slash follows has nothing else to name: "81 weight / age 43".
        is_closed = cursor[1].has(*LABELS - cue.tags) or (cursor[1].text == "/" and not cursor[1].glued)
        is_taken = (label and is_closed and cursor[-1] is before) or (id(after), bool(label)) in claimed
        if cue.has("suffixed") or is_taken or _trails(cue, label, before, after):
            cue.tags |= {"spent"}
            claimed.add((id(before), bool(label)))
            if label:
                before.field, before.vouched = label, True
            elif cue.has("now"):
                before.status = "current"
            elif _skips(min(cue.tags & TIMES), before):
                before.status = "skipped"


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
