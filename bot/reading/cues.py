"""Applies the words around each quantity: its label, and whether it holds today."""

from dataclasses import dataclass, field

from bot.reading.quantities import Quantity
from bot.reading.results import RANGES, Field
from bot.reading.tokens import Cursor, Token

LABELS = frozenset(RANGES)
TIMES = frozenset({"now", "goal", "past", "change", "other", "from", "not", "during", "born"})
# Words that a label reaches across on its way to its number.
TRANSPARENT = frozenset({"link", "of", "my", "self", "at", "separator", "bound", "almost", "between", "to"})


@dataclass
class Pending:
    """What has been said since the last quantity."""

    labels: list[Field] = field(default_factory=list)  # several in a heading: "height/weight 170/65"
    time: str = ""
    hedge: Token | None = None
    am: bool = False
    journey: str = ""  # the goal or change that a "from" belongs to


def apply_cues(tokens: list[Token]) -> None:
    """Set each quantity's field and status from the words before and after it."""
    used = _apply_trailing(tokens)
    pending = Pending()
    cursor = Cursor(tokens)
    previous: Quantity | None = None
    while cursor:
        token = cursor[0]
        if isinstance(token, Quantity):
            pending = _apply(pending, token, previous)
            previous = token
        elif token.has("arrow"):
            pending = Pending(time="goal" if pending.time == "goal" else "arrow")
        elif token.has("date", "year") and pending.time == "born":
            token.tags |= {"birth"}
            pending = Pending()
        elif cursor.position not in used:
            pending = _note(pending, cursor)
        cursor.take()


def _note(pending: Pending, cursor: Cursor) -> Pending:
    token = cursor[0]
    if token.has("stop"):
        # A label may stand on the line above its number, and a correction before a comma.
        carries = token.text in "\n.(," and cursor[-1].has(*LABELS, "correction") and not cursor[-2].has("my")
        return pending if carries or _is_bracketed_unit(cursor) else Pending()
    if token.has("am"):
        return Pending(_labels(token), "now" if pending.time == "now" else "", am=True)
    if token.has("bound", "almost"):
        pending.hedge = token
    if labels := _labels(token):
        listed = cursor[-1].has("separator", "stop", "and", *LABELS) and labels[0] not in pending.labels
        pending.labels = pending.labels + labels if listed else labels
        pending.time = "" if pending.time in ("change", "other", "during") else pending.time
    if token.tags & TIMES or token.has("to"):
        _note_time(pending, token)
    elif not labels and not token.tags & TRANSPARENT and not _is_bracketed_unit(cursor):
        far_reaching = pending.time in ("goal", "now") or (pending.time == "past" and token.has("unknown"))
        return Pending(time=pending.time if far_reaching and not token.has("male", "female") else "")
    return pending


def _note_time(pending: Pending, token: Token) -> None:
    time = min(token.tags & TIMES, default="")
    if token.has("from"):
        pending.journey = "goal" if "goal" in (pending.time, time) else pending.time or time
        pending.time = "from"
    elif token.has("to"):
        if pending.time != "goal" and (time or pending.time == "change" or pending.journey):
            pending.time = "goal" if pending.journey == "goal" else "now"
    elif time == "during":
        pending.time = pending.time or time
    elif time == "change" and pending.time == "goal":
        pending.labels = []
    elif not (time == "now" and pending.time == "goal" and not token.has("trailing")):
        pending.time = "now" if pending.time == "now" and token.has("was") else time


def _is_bracketed_unit(cursor: Cursor) -> bool:
    """The "(cm)" of "height (cm): 170"."""
    return any(
        cursor[at].has("cm", "kg", "lb", "in", "m") and cursor[at - 1].text == "(" for at in (-1, 0, 1)
    )


def _labels(token: Token) -> list[Field]:
    return [label for label in RANGES if label in token.tags]


def _apply(pending: Pending, quantity: Quantity, previous: Quantity | None) -> Pending:
    """Apply what was pending to a quantity, and return what is still pending after it."""
    if pending.labels and quantity.field in (None, pending.labels[0]):
        quantity.field, quantity.vouched = pending.labels[0], True
    if pending.am:
        quantity.vouched = True
        quantity.likely_age = quantity.field is None
    if pending.hedge and (pending.hedge.has("bound") or quantity.field == "age" or quantity.likely_age):
        quantity.doubt = pending.hedge.text
    rest = Pending(pending.labels[1:], journey=pending.journey if pending.time == "from" else "")
    if pending.time == "from":
        _apply_from(quantity, pending.journey)
        rest.journey = rest.journey or "change"
    elif pending.time in ("now", "arrow"):
        _apply_now(quantity, previous, pending.time)
    elif _skips(pending.time, quantity) and (quantity.status != "current" or pending.time != "past"):
        quantity.status = "skipped"
        rest.time = "past" if pending.time == "past" and quantity.field == "height" else ""
    return rest


def _skips(time: str, quantity: Quantity) -> bool:
    if time in ("goal", "change"):
        return quantity.field == "weight" or quantity.field is None or quantity.value < 12
    if time == "during":
        return quantity.field == "age" and quantity.unit != "years_old" and not quantity.vouched
    return bool(time)


def _apply_from(quantity: Quantity, journey: str) -> None:
    """ "From 80" is the past, unless the journey is still ahead. With no journey it opens a range."""
    if journey == "goal":
        quantity.status, quantity.rival = "current", None
    elif quantity.rival and (journey or abs(quantity.rival.value / quantity.value - 1) > 0.1):
        quantity.status, quantity.value, quantity.rival = "current", quantity.rival.value, None
    elif not quantity.rival:
        quantity.status = "skipped"


def _apply_now(quantity: Quantity, previous: Quantity | None, cue: str) -> None:
    if quantity.status == "skipped":
        return
    quantity.status = "current"
    if previous is None or not (cue == "arrow" or previous.status == "skipped"):
        return
    alike = None in (previous.field, quantity.field) or previous.field == quantity.field
    if alike and (
        previous.field and quantity.field or previous.value / 2 < quantity.value < previous.value * 2
    ):
        quantity.field = quantity.field or previous.field
        previous.status = "skipped"


def _apply_trailing(tokens: list[Token]) -> set[int]:
    """Apply the cues that follow their quantity ("75kg goal"), and return their positions.

    A cue between two quantities belongs to the second, unless that has a like cue of its own
    after it: "90kg last year 80kg now". So the tokens are read from the right.
    """
    used: set[int] = set()
    cursor = Cursor(tokens)
    claimed: dict[int, bool] = {}  # whether a label (or else a time) trails the quantity of this id
    for cursor.position in reversed(range(len(tokens))):
        cue = cursor[0]
        if not cue.has("trailing", "suffixed", *LABELS) or cue.has("am", "verb"):
            continue
        before, after = _neighbour(cursor, -1), _neighbour(cursor, 1)
        label = next(iter(_labels(cue)), None) if not cue.tags & TIMES else None
        if not isinstance(before, Quantity) or (label and before.field not in (None, label)):
            continue
        if isinstance(after, Quantity):
            trails = claimed.get(id(after)) == bool(label) or bool(label and after.field not in (None, label))
        else:
            trails = after.has("stop", "and") or (cue.has("now", "other") and not after.has("am", "verb"))
        if trails or cue.has("suffixed"):
            used.add(cursor.position)
            claimed[id(before)] = bool(label)
            if label:
                before.field, before.vouched = label, True
            elif cue.has("now"):
                before.status = "current"
            elif _skips(min(cue.tags & TIMES), before):
                before.status = "skipped"
    return used


def _neighbour(cursor: Cursor, step: int) -> Token:
    """The nearest token on one side that is more than a linking word."""
    passes = ("link", "of", "my", "at") if step < 0 else (*TRANSPARENT, "was", "weight", "verb")
    for offset in range(step, 5 * step, step):
        if cursor[offset].has("and") or not (cursor[offset].has(*passes) or cursor[offset].text == "("):
            break
    return cursor[offset]
