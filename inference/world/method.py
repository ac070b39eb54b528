"""The whole method: from surveys and national statistics to every country's estimate."""

from collections.abc import Sequence

import numpy as np

from inference.body import SEXES, Floats
from inference.world.estimates import World
from inference.world.examples import Example, votes, without
from inference.world.matching import match
from inference.world.profile import to_splines
from inference.world.statistics import Nation
from inference.world.template import Template


def estimate_world(nations: dict[str, Nation], examples: Sequence[Example]) -> World:
    templates = {sex: Template.learn(examples, sex) for sex in SEXES}
    matches = [[match(templates[sex], nation[sex]) for sex in SEXES] for nation in nations.values()]
    return World(
        countries=tuple(nations),
        height=np.array([[to_splines(one.profile.height) for one in pair] for pair in matches], np.float32),
        weight=np.array([[to_splines(one.profile.weight) for one in pair] for pair in matches], np.float32),
        national_errors=np.array([[one.errors for one in pair] for pair in matches], np.float32),
        method_errors=to_splines(_method_errors(examples)).astype(np.float32),
    )


def _method_errors(examples: Sequence[Example]) -> Floats:
    """[example, curve, age]: how each survey is missed when its country is left out.

    They are scaled so that their sum, with standard Normal factors, has the misses' mean square at
    every age, and their correlations across ages and curves.
    """
    misses = []
    for example in examples:
        template = Template.learn(without(example.source.country, examples), example.sex)
        misses.append(match(template, example.statistics).profile.error_against(example.profile))
    return np.array(misses) * np.sqrt(votes(examples))[:, None, None]
