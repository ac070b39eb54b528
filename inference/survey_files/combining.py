"""Making one frame of several: stacked where they hold the same columns, joined on ids where not."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from inference.survey_files.errors import NoCommonIdsError, RivalSheetsError, UnclearIdError
from inference.survey_files.formats import missing_columns
from inference.survey_files.report import NEEDED_ROLES, Role
from inference.survey_files.table import Table

_Part = tuple[Table, pd.DataFrame]

_ALL_ROLES = frozenset(NEEDED_ROLES)
_FEWEST_COPIED_ROWS = 20


def combine(tables: Sequence[Table], frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Joining adds two flags: `unmatched` for a row with no partner, and `repeated_id` for a second one."""
    groups: dict[frozenset[Role], list[_Part]] = defaultdict(list)
    for table, frame in zip(tables, frames, strict=True):
        groups[table.needed_roles].append((table, frame))
    whole, extras = groups.pop(_ALL_ROLES, []), groups.pop(frozenset(), [])
    if frozenset().union(*groups) != _ALL_ROLES and (groups or not whole):
        raise missing_columns([table for table in tables if not table.is_whole])
    _refuse_copied_sheets(whole)
    people = [frame for _, frame in whole]
    if groups:
        # People before their measurements, so that the order of the files changes nothing.
        first, *others = sorted(groups, key=lambda roles: [role not in roles for role in NEEDED_ROLES])
        joined = _stack_for_joining(groups[first])
        for roles in others:
            joined = _join(joined, groups[roles], groups[first][0][0].source)
        people.append(joined)
    # Tables of nothing but ids and, say, survey weights.
    return _join(_stack(people), extras, tables[0].source) if extras else _stack(people)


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


def _stack_for_joining(parts: Sequence[_Part]) -> pd.DataFrame:
    """Tables that each count their ids from 1 leave it open whose partner a row is."""
    stacked = _stack([frame for _, frame in parts])
    if len(parts) > 1:
        values = ["id", *parts[0][0].needed_roles]
        firsts = pd.concat(frame[values].dropna(subset="id").drop_duplicates("id") for _, frame in parts)
        if firsts.drop_duplicates()["id"].duplicated().any():
            table = parts[-1][0]
            raise UnclearIdError(table.source, table.columns["id"].name)
    return stacked


def _join(left: pd.DataFrame, parts: Sequence[_Part], left_source: str) -> pd.DataFrame:
    right = _stack_for_joining(parts)
    # A spreadsheet saves 007 as 7.
    ids = pd.concat([left.get("id", pd.Series(None, left.index, object)), right["id"]]).str.lstrip("0")
    codes, distinct = pd.factorize(ids)
    left_codes, right_codes = codes[: len(left)], codes[len(left) :]
    first_right = np.full(len(distinct) + 1, -1)  # the last place is for rows without an id
    present, first_rows = np.unique(right_codes, return_index=True)
    first_right[present] = np.where(present >= 0, first_rows, -1)
    partners = first_right[left_codes]
    if (partners < 0).all():
        raise NoCommonIdsError((left_source, parts[0][0].source))
    added = right[[name for name in right if name not in left]].reindex(partners).reset_index(drop=True)
    joined = pd.concat([left, added], axis=1)
    if not parts[0][0].needed_roles:
        return joined
    joined["unmatched"] = (partners < 0) | left.get("unmatched", False)
    is_repeat = (right_codes >= 0) & (first_right[right_codes] != np.arange(len(right)))
    spare = right.assign(unmatched=True, repeated_id=is_repeat)[~np.isin(np.arange(len(right)), partners)]
    return pd.concat([joined, spare], ignore_index=True)


def _refuse_copied_sheets(whole: Sequence[_Part]) -> None:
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
