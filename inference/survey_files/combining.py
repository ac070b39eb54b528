"""Making one frame of several: stacked where they hold the same columns, joined on ids where not."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from inference.survey_files.errors import NoCommonIdsError, RivalSheetsError
from inference.survey_files.formats import missing_columns
from inference.survey_files.report import NEEDED_ROLES, Role
from inference.survey_files.table import Table

_ALL_ROLES = frozenset(NEEDED_ROLES)
_FEWEST_COPIED_ROWS = 20


def combine(tables: Sequence[Table], frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """A row that found no partner has no `*_table` for the roles that the partner would have brought."""
    groups: dict[frozenset[Role], list[int]] = defaultdict(list)
    for index, table in enumerate(tables):
        groups[table.needed_roles].append(index)
    if frozenset().union(*groups) != _ALL_ROLES:
        raise missing_columns(tables)
    _refuse_copied_sheets([(tables[index], frames[index]) for index in groups.get(_ALL_ROLES, ())])
    stacks = {roles: _stack([frames[index] for index in indices]) for roles, indices in groups.items()}
    # Fullest first; then people before their measurements, so that the order of the files changes nothing.
    order = sorted(
        stacks, key=lambda roles: (roles != _ALL_ROLES, [role not in roles for role in NEEDED_ROLES])
    )
    parts = [roles for roles in order if roles != _ALL_ROLES]
    apart = [stacks[_ALL_ROLES]] if _ALL_ROLES in stacks and frozenset().union(*parts) == _ALL_ROLES else []
    first, *others = parts if apart else order
    joined = stacks[first]
    for roles in others:
        if "id" not in joined:
            raise missing_columns([tables[index] for index in groups[roles]])
        if not _partner_rows(joined, stacks[roles]).max() >= 0:
            raise NoCommonIdsError(tuple(tables[groups[key][0]].source for key in (first, roles)))
        joined = _join(joined, stacks[roles])
    return _stack([*apart, joined])


def _stack(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    if len(frames) == 1:
        return frames[0]
    if weighted := [frame["survey_weight"] for frame in frames if "survey_weight" in frame]:
        # Among weighted people, someone from an unweighted table counts as an average one.
        weights = pd.concat(weighted)
        average = weights[np.isfinite(weights)].mean()
        frames = [
            frame if "survey_weight" in frame else frame.assign(survey_weight=average) for frame in frames
        ]
    return pd.concat(frames, ignore_index=True)


def _match_keys(frame: pd.DataFrame) -> pd.DataFrame:
    """Stacked tables may each count their ids from 1: an id's second use then goes with its second use."""
    ids = frame["id"].str.lstrip("0")  # a spreadsheet saves 007 as 7
    return pd.DataFrame({"id": ids, "use": ids.groupby(ids, sort=False).cumcount()})


def _partner_rows(left: pd.DataFrame, right: pd.DataFrame) -> np.typing.NDArray[np.intp]:
    """For each row on the left, its row on the right, or -1."""
    partners = _match_keys(right).dropna().reset_index(names="partner")
    matched = _match_keys(left).merge(partners, how="left", on=["id", "use"])
    return matched["partner"].fillna(-1).to_numpy(np.intp)


def _join(left: pd.DataFrame, right: pd.DataFrame) -> pd.DataFrame:
    partners = _partner_rows(left, right)
    added = right[[name for name in right if name not in left]]
    joined = pd.concat([left, added.reindex(partners).reset_index(drop=True)], axis=1)
    if not any(role in added for role in NEEDED_ROLES):
        return joined
    return pd.concat([joined, right.drop(index=partners[partners >= 0])], ignore_index=True)


def _refuse_copied_sheets(whole: Sequence[tuple[Table, pd.DataFrame]]) -> None:
    """Without ids, a raw and a cleaned sheet of the same people would count each of them twice."""
    sheets = [
        (table.sheet, set(pd.util.hash_pandas_object(frame[list(NEEDED_ROLES)], index=False)))
        for table, frame in whole
        if table.sheet is not None and "id" not in frame and len(whole) > 1
    ]
    for (name, rows), (other_name, other_rows) in combinations(sheets, 2):
        fewest = min(len(rows), len(other_rows))
        if name != other_name and fewest >= _FEWEST_COPIED_ROWS and len(rows & other_rows) > 0.95 * fewest:
            raise RivalSheetsError((name, other_name))
