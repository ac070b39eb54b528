"""What a reading took from the files, and what it left out."""

from dataclasses import dataclass
from typing import Literal

Role = Literal[
    "sex",
    "age",
    "height",
    "inches",
    "height_units",
    "weight",
    "pounds",
    "weight_units",
    "id",
    "survey_weight",
    "stratum",
    "cluster",
    "pregnant",
]
Measure = Literal["age", "height", "weight"]
NEEDED_ROLES: tuple[Role, ...] = ("sex", "age", "height", "weight")

# A row with several faults counts under the first.
DropReason = Literal[
    "unmatched",
    "unreadable",
    "missing",
    "pregnant",
    "age_out_of_range",
    "out_of_range",
    "implausible",
    "no_survey_weight",
    "repeated_id",
]


@dataclass(frozen=True)
class ColumnUse:
    role: Role
    column: str
    source: str  # the file, and the sheet or ZIP member within it
    units: tuple[str, ...] = ()
    unit_from_values: bool = False  # neither an option, the header nor the cells named the unit
    male_codes: tuple[str, ...] = ()
    female_codes: tuple[str, ...] = ()


@dataclass(frozen=True)
class ReadReport:
    columns: tuple[ColumnUse, ...]
    rows_read: int  # after joining; titles, totals and empty rows are not rows
    dropped: dict[DropReason, int]  # only the reasons that occurred
    skipped_sources: tuple[str, ...] = ()  # sheets and ZIP members that hold no survey
    passed_over: tuple[str, ...] = ()  # columns that looked useful, but came second

    @property
    def rows_kept(self) -> int:
        return self.rows_read - sum(self.dropped.values())

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(use.source for use in self.columns))
