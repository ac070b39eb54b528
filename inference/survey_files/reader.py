"""Reading survey files as they were saved. docs/survey-files.md has the rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from inference.body import Floats
from inference.survey import Survey
from inference.survey_files.errors import ImplausibleColumnError, NoUsableRowsError
from inference.survey_files.options import NO_COLUMN, ReadOptions
from inference.survey_files.people import People, read_people
from inference.survey_files.plausibility import (
    is_plausible_height,
    is_plausible_weight,
    is_possible_age,
    is_possible_body,
)
from inference.survey_files.repeats import repeated_ids
from inference.survey_files.report import ColumnUse, DropReason, ReadReport, Role
from inference.survey_files.table import Mask
from inference.survey_files.upload import Upload
from inference.survey_files.values import is_too_many

_NO_OPTIONS = ReadOptions()


@dataclass(frozen=True)
class SurveyReading:
    survey: Survey
    report: ReadReport


@dataclass(frozen=True)
class Rows:
    """One entry for each data row of a file, in order. The numbers are NaN where a row is not `valid`."""

    is_male: Mask
    age: Floats  # completed years
    height_cm: Floats
    weight_kg: Floats
    valid: Mask
    report: ReadReport  # its `dropped` counts the rows that are not valid

    def __len__(self) -> int:
        return len(self.valid)


def read_survey(files: Sequence[Path | Upload], options: ReadOptions = _NO_OPTIONS) -> SurveyReading:
    """The people in the files who are fit to model. Raises a `SurveyFileError` rather than guess."""
    with np.errstate(all="ignore"):  # missing and unreadable values are NaN and infinity
        people = read_people(files, options, for_fitting=True)
        sieve = _sift_invalid(people)
        _sift_unfit(people, sieve)
    if not sieve.kept.any():
        raise NoUsableRowsError(sieve.dropped)
    return SurveyReading(_survey(people, sieve.kept), _report(people, sieve))


def read_rows(path: Path, options: ReadOptions = _NO_OPTIONS) -> Rows:
    """Every row of a file, for scoring. Any body that is possible is valid."""
    options = replace(
        options, survey_weight=NO_COLUMN, stratum=NO_COLUMN, cluster=NO_COLUMN, pregnant=NO_COLUMN
    )
    with np.errstate(all="ignore"):
        people = read_people([path], options, for_fitting=False)
        sieve = _sift_invalid(people)
        sieve.drop("age_out_of_range", ~is_possible_age(people.age))
        sieve.drop("out_of_range", ~is_possible_body(people.height_cm, people.weight_kg))
    age, height_cm, weight_kg = np.where(sieve.kept, (people.age, people.height_cm, people.weight_kg), np.nan)
    return Rows(people.sex == 1, age, height_cm, weight_kg, sieve.kept, _report(people, sieve))


class _Sieve:
    """Drops rows, counting each under the first reason that applies to it."""

    def __init__(self, rows: int) -> None:
        self.kept = np.ones(rows, bool)
        self.dropped: dict[DropReason, int] = {}

    def drop(self, reason: DropReason, rows: Mask) -> None:
        if count := int((self.kept & rows).sum()):
            self.dropped[reason] = self.dropped.get(reason, 0) + count
            self.kept &= ~rows


def _sift_invalid(people: People) -> _Sieve:
    sieve = _Sieve(len(people.frame))
    needed = (people.sex, people.age, people.height_cm, people.weight_kg)
    for reason in ("repeated_id", "unmatched"):
        if reason in people.frame:
            sieve.drop(reason, people.frame[reason].to_numpy(bool, na_value=False))
    sieve.drop("unreadable", np.logical_or.reduce([np.isinf(values) for values in needed]))
    sieve.drop("missing", np.logical_or.reduce([np.isnan(values) for values in needed]))
    return sieve


def _sift_unfit(people: People, sieve: _Sieve) -> None:
    frame = people.frame
    if "pregnant" in frame:
        sieve.drop("pregnant", frame["pregnant"].to_numpy(bool, na_value=False))
    sieve.drop("age_out_of_range", ~is_possible_age(people.age))
    odd_height = ~is_plausible_height(people.height_cm, people.age)
    odd_weight = ~is_plausible_weight(people.height_cm, people.weight_kg)
    _refuse_if_common(people, "height", odd_height, sieve.kept)
    _refuse_if_common(people, "weight", odd_weight, sieve.kept & ~odd_height)
    sieve.drop("out_of_range", ~is_possible_body(people.height_cm, people.weight_kg))
    sieve.drop("implausible", odd_height | odd_weight)
    if "survey_weight" in frame:
        weights = frame["survey_weight"].to_numpy(float)
        sieve.drop("no_survey_weight", ~(np.isfinite(weights) & (weights > 0)))
    if "id" in frame:
        sieve.drop("repeated_id", repeated_ids(people, sieve.kept))


def _refuse_if_common(people: People, role: Role, odd: Mask, among: Mask) -> None:
    if is_too_many(odd[among]):
        first = int((odd & among).argmax())
        use, row = people.use_at(first, role), int(people.frame[f"{role}_row"].iloc[first])
        raise ImplausibleColumnError(use.source, role, use.column, int(odd[among].sum()), row)


def _survey(people: People, kept: Mask) -> Survey:
    frame = people.frame
    stratum = _numbered(frame["stratum"], kept) + 1 if "stratum" in frame else None
    cluster = None
    if "cluster" in frame:
        cluster = _numbered(frame["cluster"], kept)
        # Someone without a cluster is a cluster of one. Surveys number clusters afresh in each stratum.
        cluster = np.where(cluster < 0, len(cluster) + np.arange(len(cluster)), cluster)
        if stratum is not None:
            cluster = pd.factorize(stratum * 2 * len(cluster) + cluster)[0].astype(np.int64)
    return Survey(
        is_male=people.sex[kept] == 1,
        age=people.age[kept],
        height_cm=people.height_cm[kept],
        weight_kg=people.weight_kg[kept],
        survey_weight=(
            frame["survey_weight"].to_numpy(float)[kept] if "survey_weight" in frame else np.ones(kept.sum())
        ),
        stratum=stratum,
        cluster=cluster,
    )


def _numbered(labels: pd.Series, kept: Mask) -> NDArray[np.int64]:
    """In order of appearance; -1 for no label."""
    return pd.factorize(labels.to_numpy()[kept])[0].astype(np.int64)


def _report(people: People, sieve: _Sieve) -> ReadReport:
    def order(item: tuple[tuple[int, Role], ColumnUse]) -> tuple[int, int]:
        (table, role), _ = item
        return table, get_args(Role).index(role)

    columns = tuple(use for _, use in sorted(people.uses.items(), key=order))
    return ReadReport(columns, len(people.frame), sieve.dropped, people.skipped_sources, people.passed_over)
