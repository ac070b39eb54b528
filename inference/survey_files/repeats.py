"""Which rows are a person who has been counted already."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from inference.survey_files.errors import UnclearIdError
from inference.survey_files.people import People
from inference.survey_files.table import Mask

# Two measurements of one person differ by less, and most pairs of people by more.
_SAME_HEIGHT_CM = 3.0


def repeated_ids(people: People, kept: Mask) -> Mask:
    """Of the kept rows, those whose id an earlier kept row has."""
    repeated = np.zeros(len(kept), bool)
    rows = np.flatnonzero(kept & people.frame["id"].notna().to_numpy())
    ids, distinct = pd.factorize(people.frame["id"].to_numpy()[rows])
    if len(distinct) == len(rows):
        return repeated
    tables = people.frame["height_table"].to_numpy()[rows].astype(np.intp)
    first = _first_with_same(ids, rows)
    across = tables != people.frame["height_table"].to_numpy()[first]
    alike = (people.sex[rows] == people.sex[first]) & (
        np.abs(people.height_cm[rows] - people.height_cm[first]) <= _SAME_HEIGHT_CM
    )
    # Stacked tables that each count from 1 give the same ids to different people.
    if across.any() and alike[across].mean() < 0.75:
        first = _first_with_same(ids * (tables.max() + 1) + tables, rows)
    again = first != rows
    if again.mean() > 0.5 and (people.sex[rows] != people.sex[first])[again].mean() > 0.2:
        use = next(use for use in people.uses.values() if use.role == "id")
        raise UnclearIdError(use.source, use.column)
    repeated[rows[again]] = True
    return repeated


def _first_with_same(keys: NDArray[np.intp], rows: NDArray[np.intp]) -> NDArray[np.intp]:
    _, first, groups = np.unique(keys, return_index=True, return_inverse=True)
    return rows[first[groups]]
