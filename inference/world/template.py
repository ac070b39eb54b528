"""What the surveys together say of a country, before its BMI shares are looked at."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inference.body import Floats, Sex
from inference.curves import Curve, shifted
from inference.world.examples import Example, votes
from inference.world.profile import AGES, STANDARD_WEIGHTS, Profile, age_pattern
from inference.world.statistics import YEAR, Statistics

# With this many people near an age, a survey's median is as uncertain (0.16 / sqrt(100)) as countries'
# age patterns are unlike. So its pattern there gets half a vote.
_HALF_VOTE_PEOPLE = 100
# A ridge as wide as the surveys' own spread of heaviness, which about halves a trend seen in so few.
_HEAVINESS_RIDGE = 0.1
# At these ages people have stopped growing, and have not begun to shrink.
_FULL_HEIGHT_AGES = (AGES >= 20) & (AGES < 30)


@dataclass(frozen=True)
class Template:
    """For one sex. Arrays are [curve, age]."""

    height: Floats  # its location is the change in log height since 18
    bmi: Floats  # at a heaviness of zero, and before the country's own age pattern is added
    bmi_per_heaviness: Floats
    heaviness_range: tuple[float, float]  # of the surveys; their trend is not followed beyond it
    trust_in_age_pattern: float

    @classmethod
    def learn(cls, examples: Sequence[Example], sex: Sex) -> "Template":
        trust = trust_in_age_pattern(examples)
        examples = [example for example in examples if example.sex == sex]
        heaviness = np.array([example.profile.heaviness for example in examples])
        bmi, per_heaviness = _pooled(examples, [_unexplained_bmi(one, trust) for one in examples], heaviness)
        height, _ = _pooled(examples, [_unexplained_height(one) for one in examples], np.zeros(len(examples)))
        height[Curve.LOCATION] -= height[Curve.LOCATION, _FULL_HEIGHT_AGES].mean()
        return cls(height, bmi, per_heaviness, (heaviness.min(), heaviness.max()), trust)

    def profile(self, statistics: Statistics, heaviness: float) -> Profile:
        bmi = self.bmi + self.bmi_per_heaviness * np.clip(heaviness, *self.heaviness_range)
        return Profile(
            shifted(self.height, {Curve.LOCATION: statistics.log_height_at_18(YEAR)}),
            shifted(bmi, {Curve.LOCATION: heaviness + self.trust_in_age_pattern * statistics.bmi_by_age}),
        )


def trust_in_age_pattern(examples: Sequence[Example]) -> float:
    """How much of a difference between countries' published age patterns their surveys bear out."""
    covariance = variance = 0.0
    for sex in sorted({example.sex for example in examples}):
        of_sex = [example for example in examples if example.sex == sex]
        say = _votes_by_age(of_sex)
        published = np.array([example.statistics.bmi_by_age for example in of_sex])
        surveyed = age_pattern(np.array([example.profile.bmi[Curve.LOCATION] for example in of_sex]))
        published -= (say * published).sum(axis=0)
        covariance += (say * published * surveyed).sum(axis=0) @ STANDARD_WEIGHTS
        variance += (say * published**2).sum(axis=0) @ STANDARD_WEIGHTS
    return covariance / variance


def _unexplained_bmi(example: Example, trust: float) -> Floats:
    explained = example.profile.heaviness + trust * example.statistics.bmi_by_age
    return shifted(example.profile.bmi, {Curve.LOCATION: -explained})


def _unexplained_height(example: Example) -> Floats:
    explained = example.statistics.log_height_at_18(example.source.year)
    return shifted(example.profile.height, {Curve.LOCATION: -explained})


def _pooled(examples: Sequence[Example], curves: Sequence[Floats], heaviness: Floats) -> Floats:
    """The intercept and the slope in heaviness of the examples' curves: [2, curve, age].

    Levels and age patterns are pooled apart, or else a curve would bend where a survey runs out of people.
    """
    patterns = age_pattern(np.array(curves))
    levels = _ridge_line(np.array(curves) - patterns, heaviness, votes(examples)[:, None])
    return levels + age_pattern(_ridge_line(patterns, heaviness, _votes_by_age(examples)))


def _ridge_line(curves: Floats, heaviness: Floats, say: Floats) -> Floats:
    """`curves` is [example, curve, age]. `say` is [example, age], and adds up to one at each age."""
    say, heaviness = say[:, None], heaviness[:, None, None]
    centre = (say * heaviness).sum(axis=0)
    spread = (say * (heaviness - centre) ** 2).sum(axis=0)
    slope = (say * (heaviness - centre) * curves).sum(axis=0) / (spread + _HEAVINESS_RIDGE**2)
    return np.array([(say * curves).sum(axis=0) - slope * centre, slope])


def _votes_by_age(examples: Sequence[Example]) -> Floats:
    people = np.array([example.people_near_age for example in examples])
    say = votes(examples)[:, None] * people / (people + _HALF_VOTE_PEOPLE)
    shares: Floats = say / say.sum(axis=0)
    return shares
