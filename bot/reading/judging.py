"""Decides what is certain about one subject, and what has to be asked."""

from dataclasses import dataclass, field, replace
from datetime import date

from bot.person import Person
from bot.reading.births import possible_ages
from bot.reading.people import Subject
from bot.reading.placing import Placing, agree, fill, height_of, is_plausible, measure, place, rival_systems
from bot.reading.quantities import Quantity
from bot.reading.results import FIELDS, RANGES, Doubt, Draft, Field, Question, Refusal, Understood, within
from bot.reading.sifting import bare_numbers, is_a_stray_height, nearest, relevant, values_by_field
from inference.body import BMI_RANGE, SEXES

MOST_CHOICES = 4
LONGEST_QUOTE = 24
YOUNGEST_PARENT = 15
UNMISTAKABLE_HEIGHT_CM = (140, 215)


@dataclass(frozen=True, slots=True)
class Setting:
    sender: str  # language code
    today: date
    known: Draft = field(default_factory=Draft)  # from an earlier message
    open_fields: tuple[Field, ...] = FIELDS  # in the order that bare numbers fill them
    weight_unit: str | None = None  # of the weights that an open question offered


@dataclass(frozen=True, slots=True)
class Query:
    """A doubt about one field, with what each answer would add to the draft."""

    field: Field
    doubt: Doubt
    options: tuple[Draft, ...] = ()
    quote: str = ""


@dataclass(slots=True)
class Findings:
    placing: Placing  # the quantity behind each field, certain or not
    spare: list[Quantity]  # all the bare numbers, if there are too many to place
    draft: Draft = field(default_factory=Draft)  # only what is certain
    queries: list[Query] = field(default_factory=list)

    @property
    def given(self) -> set[Field]:
        """The fields that the message says something about."""
        certain = set(FIELDS).difference(self.draft.missing)
        return certain.union(self.placing, (query.field for query in self.queries))


def judge(subject: Subject, setting: Setting) -> Findings:
    quantities = relevant(subject.quantities, setting.known)
    values = values_by_field(quantities)
    stated = {name: own[0] for name, own in values.items()}
    taken = {"sex", *stated, *("age" for birth in subject.births if birth.has("birth"))}
    places = [name for name in setting.open_fields if name not in taken]
    bare = bare_numbers(quantities, stated, len(places))
    if len(bare) > len(places):
        first = next((number for number in bare if not number.likely_age), bare[0])
        if "height" in places and not first.doubts and within(height_of(first)[0], UNMISTAKABLE_HEIGHT_CM):
            stated["height"] = first
            bare = [number for number in bare if number is not first]
        found = Findings(stated, bare)
    else:
        found = Findings(place(bare, places, stated, setting.known), [])
    if (weight := found.placing.get("weight")) and weight.unit is None:
        # In "was 200 lb, now 180" the unit is written once.
        written = [each for each in subject.quantities if each.field == "weight" and each.unit]
        like = nearest(weight, written, 1.6)
        weight.unit = like.unit if like else setting.weight_unit
    _judge_numbers(found, values, setting)
    _judge_birth(found, subject, setting)
    _judge_sex(found, subject)
    return found


def conclude(found: Findings, known: Draft) -> Understood | Question | Refusal:
    draft = found.draft.over(known)
    if not found.queries:
        return settle(draft)
    return _ask(draft.without(*found.given.intersection(found.draft.missing)), found.queries[0])


def settle(draft: Draft) -> Understood | Question | Refusal:
    """A person, the next question, or the refusal of a value that no body has."""
    if draft.weight_unit_assumed:
        draft = fill({}, draft)
    if draft.height_cm is None or draft.weight_kg is None or draft.sex is None or draft.age is None:
        return _ask(draft, Query(draft.missing[0], "missing"))
    if field := draft.impossible:
        return Refusal(field)
    person = Person(draft.height_cm, draft.weight_kg, draft.sex, draft.age, draft.units)
    return Understood(person, draft.country) if within(person.bmi, BMI_RANGE) else Refusal("bmi")


def _ask(draft: Draft, query: Query) -> Question:
    options = tuple(Draft(sex=sex) for sex in SEXES) if query.field == "sex" else query.options
    fields = (query.field, *(other for other in draft.missing if other != query.field))
    return Question(draft, fields, query.doubt, tuple(option.over(draft) for option in options), query.quote)


def _judge_numbers(found: Findings, values: dict[Field, list[Quantity]], setting: Setting) -> None:
    whole = fill(found.placing, setting.known)
    doubted: set[Field] = set()
    if systems := rival_systems(found.placing, setting.known, english=setting.sender == "en"):
        found.queries.append(Query("height", "two_systems", tuple(systems)))
        doubted = {"height", "weight"} if "weight" in found.placing else {"height"}
    elif is_a_stray_height(found.placing, whole):
        found.queries.append(Query("height", "spare_number", quote=found.placing["height"].text))
        doubted = {"height"}
    for name in RANGES:
        if name in found.placing and name not in doubted:
            query = _query(name, values.get(name) or [found.placing[name]], found, whole)
            found.queries += [query] if query else []
    if found.spare and not found.queries:
        name = next(name for name in RANGES if name not in found.placing)
        numbers = " ".join(number.text for number in found.spare)
        found.queries.append(Query(name, "spare_number", quote=numbers[:LONGEST_QUOTE]))
    doubted.update(query.field for query in found.queries)
    found.draft = whole.without(*doubted, *(name for name in FIELDS if name not in found.placing))


def _query(name: Field, values: list[Quantity], found: Findings, whole: Draft) -> Query | None:
    if word := values[0].doubts.get(name) or values[0].unexplained.get(name):
        as_typed = measure(values[0], name, whole)
        may_stand = not values[0].hedge and is_plausible(as_typed.over(whole))
        return Query(name, "unknown_word", (as_typed,) if may_stand else (), word[:LONGEST_QUOTE])
    spare = [number for number in found.spare if _rivalled(number, found.placing, whole) == name]
    rivals = [end for value in values for end in (value, value.rival) if end] + spare
    if len(rivals) == 1:
        return None
    options: list[Draft] = []
    for rival in rivals:
        option = measure(replace(rival, unit=rival.unit or values[0].unit), name, whole)
        if not any(agree(option, other) for other in options):
            options.append(option)
    shown = tuple(filter(is_plausible, options)) if len(options) <= MOST_CHOICES else ()
    if spare:
        return Query(name, "spare_number", shown, spare[0].text)
    return Query(name, "two_values", shown) if len(options) > 1 else None


def _rivalled(number: Quantity, placing: Placing, whole: Draft) -> Field | None:
    """The field that a spare number could replace, when every field is taken."""
    if len(placing) < len(RANGES):
        return None
    fitting = [name for name in RANGES if is_plausible(measure(number, name, whole).over(whole))]
    return min(fitting or RANGES, key=lambda name: abs(number.value - placing[name].value))


def _judge_birth(found: Findings, subject: Subject, setting: Setting) -> None:
    if "age" in found.given or not subject.births:
        return
    birth = next((each for each in subject.births if each.has("birth")), subject.births[0])
    ages = possible_ages(birth, setting.today, month_first_too=setting.sender == "en")
    if len(ages) == 1 and birth.has("birth"):
        found.draft = replace(found.draft, age=ages[0])
    elif len(ages) > 1 and ages[0] >= RANGES["age"][0]:
        found.queries.append(Query("age", "two_values", tuple(Draft(age=age) for age in ages)))


def _judge_sex(found: Findings, subject: Subject) -> None:
    words = subject.sexes
    if found.draft.age is not None and found.draft.age < YOUNGEST_PARENT:
        words = [word for word in words if not word.has("parent")]  # "mum of a 7 year old, 124cm"
    words = [word for word in words if not word.has("faint")] or words
    clear = [word for word in words if not (word.has("male") and word.has("female"))]
    sexes = [sex for sex in SEXES if any(word.has(sex) for word in clear)]
    if any(word.has("other_sex") for word in words):
        found.queries.append(Query("sex", "other_sex"))
    elif len(sexes) == 1:
        found.draft = replace(found.draft, sex=sexes[0])
    elif words:
        found.queries.append(Query("sex", "two_values" if sexes else "letter_m"))
