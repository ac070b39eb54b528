"""Decides what is certain about one subject, and what has to be asked."""

from dataclasses import dataclass, field, replace
from datetime import date

from bot.reading.births import possible_ages
from bot.reading.people import Subject
from bot.reading.placing import Placing, fill, is_plausible, measure, place, rival_systems
from bot.reading.quantities import Quantity
from bot.reading.results import FIELDS, RANGES, Doubt, Draft, Field
from inference.body import SEXES

MOST_CHOICES = 4
LONGEST_QUOTE = 24
YOUNGEST_PARENT = 15


@dataclass(frozen=True)
class Query:
    """A doubt about one field, with what each answer would add to the draft."""

    field: Field
    doubt: Doubt
    options: tuple[Draft, ...] = ()
    quote: str = ""


@dataclass
class Findings:
    draft: Draft = field(default_factory=Draft)  # only what is certain
    queries: list[Query] = field(default_factory=list)
    placing: Placing = field(default_factory=dict)  # the quantity behind each field, certain or not
    spare: list[Quantity] = field(default_factory=list)


@dataclass(frozen=True)
class Setting:
    sender: str  # language code
    today: date
    known: Draft = field(default_factory=Draft)  # from an earlier message
    open_fields: tuple[Field, ...] = FIELDS  # in the order that bare numbers fill them


def judge(subject: Subject, setting: Setting) -> Findings:
    found = Findings()
    quantities = _relevant(subject)
    values = {name: [each for each in quantities if each.field == name] for name in RANGES}
    stated = {name: _standing(each)[0] for name, each in values.items() if each}
    born = any(birth.has("birth") for birth in subject.births)
    fields = [name for name in setting.open_fields if name in RANGES and name not in stated]
    fields = [name for name in fields if not (born and name == "age")]
    bare = _without_extras([each for each in quantities if each.field is None], fields, values, stated)
    if len(bare) > len(fields):
        found.placing, found.spare = stated, bare
    else:
        found.placing = place(bare, fields, stated, setting.known)
    _lend_weight_unit(found.placing, subject)
    _judge_numbers(found, values, setting)
    _judge_birth(found, subject, setting)
    _judge_sex(found, subject, setting)
    return found


def _relevant(subject: Subject) -> list[Quantity]:
    """The quantities that may be the subject's own, today."""
    quantities = [each for each in subject.quantities if each.status != "skipped"]
    # Beside a weight, "-5kg" is a change.
    if any(each.field == "weight" and each.value > 0 for each in quantities):
        quantities = [each for each in quantities if not (each.field == "weight" and each.value < 0)]
    grown = any(each.field in ("height", None) and _height_cm(each) > 135 for each in quantities)
    return [
        each
        for each in quantities
        if not (each.spelled and each.field is None and each.value < 10 and not _is_spelled_age(each))
        and not (grown and each.unit in ("months", "weeks", "days") and not each.vouched)
    ]


def _height_cm(quantity: Quantity) -> float:
    return measure(quantity, "height", Draft()).height_cm or 0 if quantity.unit or quantity.value > 8 else 0


def _is_spelled_age(number: Quantity) -> bool:
    return number.likely_age and number.value > 1 and not number.doubt


def _standing(values: list[Quantity]) -> list[Quantity]:
    """Of a field's values, the last marked as current, or else all."""
    return [each for each in values if each.status == "current"][-1:] or values


def _without_extras(
    bare: list[Quantity], fields: list[Field], values: dict[Field, list[Quantity]], stated: Placing
) -> list[Quantity]:
    """Bare numbers, less corrections (which take their place), repeats and counts of other things."""
    kept: list[Quantity] = []
    for number in bare:
        earlier = [each for each in (*kept[-3:], *stated.values()) if each.position < number.position]
        target = _nearest(number, earlier) if number.status == "current" else None
        if target is None:
            kept.append(number)
        else:
            target.value, target.text, target.status = number.value, number.text, "current"
    if len(kept) > len(fields):
        kept = [number for number in kept if not number.doubt]
    if len(kept) > len(fields):
        said = fill(stated, Draft())
        kept = [each for each in kept if not any(_agree(measure(each, name, said), said) for name in stated)]
    return kept


def _nearest(number: Quantity, others: list[Quantity]) -> Quantity | None:
    close = [other for other in others if 0.75 * other.value < number.value < other.value / 0.75]
    return min(close, key=lambda other: abs(number.value / other.value - 1), default=None)


def _agree(one: Draft, other: Draft) -> bool:
    """Whether a one-field draft repeats another's value, allowing for a rounded conversion."""
    if one.height_cm is not None and other.height_cm is not None:
        metric = {one.units.height, other.units.height} & {"cm", "m"}
        imperial = {one.units.height, other.units.height} & {"ft", "in"}
        return abs(one.height_cm - other.height_cm) <= (2 if metric and imperial else 0.01)
    if one.weight_kg is not None and other.weight_kg is not None:
        return abs(one.weight_kg - other.weight_kg) <= (1 if one.units.weight != other.units.weight else 0.01)
    return one.age is not None and one.age == other.age


def _lend_weight_unit(placing: Placing, subject: Subject) -> None:
    """In "was 200 lb, now 180" the unit is written once."""
    weight = placing.get("weight")
    if weight and weight.unit is None:
        for other in subject.quantities:
            if (
                other.field == "weight"
                and other.unit
                and other.value / 1.6 < weight.value < other.value * 1.6
            ):
                weight.unit = other.unit
                return


def _judge_numbers(found: Findings, values: dict[Field, list[Quantity]], setting: Setting) -> None:
    whole = fill(found.placing, setting.known)
    certain = dict(found.placing)
    if systems := rival_systems(found.placing, whole, english=setting.sender == "en"):
        found.queries.append(Query("height", "two_systems", tuple(systems)))
        del certain["height"], certain["weight"]
    for name, quantity in list(certain.items()):
        rivals = [end for each in _standing(values[name]) or [quantity] for end in (each, each.rival) if end]
        spare = [each for each in found.spare[:MOST_CHOICES] if _rivalled(each, found.placing, whole) == name]
        options = _distinct([measure(each, name, whole) for each in rivals[:20] + spare])
        if _is_doubtful(quantity, name):
            found.queries.append(Query(name, "unknown_word", quote=quantity.doubt[:LONGEST_QUOTE]))
        elif len(options) > 1:
            doubt: Doubt = "spare_number" if spare else "two_values"
            shown = tuple(filter(is_plausible, options)) if len(options) <= MOST_CHOICES else ()
            found.queries.append(Query(name, doubt, shown, spare[0].text if spare else ""))
        else:
            continue
        del certain[name]
    if found.spare and not any(query.doubt == "spare_number" for query in found.queries):
        name = next((name for name in RANGES if name not in certain), "age")
        found.queries.append(Query(name, "spare_number", quote=found.spare[-1].text))
        certain.pop(name, None)
    for name in certain:
        found.draft = measure(certain[name], name, whole).over(found.draft)


def _rivalled(number: Quantity, placing: Placing, whole: Draft) -> Field | None:
    """The field that a spare number could replace, when every field is taken."""
    if len(placing) < len(RANGES):
        return None
    fitting = [name for name in RANGES if is_plausible(measure(number, name, whole).over(whole))]
    return min(fitting or RANGES, key=lambda name: abs(number.value - placing[name].value))


def _is_doubtful(quantity: Quantity, name: Field) -> bool:
    return bool(quantity.doubt)


def _distinct(options: list[Draft]) -> list[Draft]:
    distinct: list[Draft] = []
    for option in options:
        if not any(_agree(option, other) for other in distinct):
            distinct.append(option)
    return distinct


def _judge_birth(found: Findings, subject: Subject, setting: Setting) -> None:
    if "age" in found.placing or not subject.births:
        return
    birth = next((each for each in subject.births if each.has("birth")), subject.births[0])
    ages = possible_ages(birth, setting.today, month_first_too=setting.sender == "en")
    if len(ages) == 1 and birth.has("birth"):
        found.draft = replace(found.draft, age=ages[0])
    elif len(ages) > 1 and ages[0] >= RANGES["age"][0]:
        found.queries.append(Query("age", "two_values", tuple(Draft(age=age) for age in ages)))


def _judge_sex(found: Findings, subject: Subject, setting: Setting) -> None:
    words = subject.sexes
    if found.draft.age is not None and found.draft.age < YOUNGEST_PARENT:
        words = [word for word in words if not word.has("parent")]
    if any(not word.has("guarded") for word in words):
        words = [word for word in words if not word.has("guarded")]
    unclear = [word for word in words if word.text == "m" and (setting.sender == "es" or word.has("female"))]
    sexes = [sex for sex in SEXES if any(word.has(sex) for word in words if word not in unclear[:3])]
    if any(word.has("other_sex") for word in words):
        found.queries.append(Query("sex", "other_sex"))
    elif len(sexes) == 1:
        found.draft = replace(found.draft, sex=sexes[0])
    elif words:
        found.queries.append(Query("sex", "two_values" if sexes else "letter_m"))
