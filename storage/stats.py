"""Counts that identify nobody."""

from collections.abc import Iterable

import sqlalchemy as sa

from storage.schema import metadata
from storage.transaction import Transaction


def row_counts(tx: Transaction, table_names: Iterable[str]) -> dict[str, int]:
    count = sa.select(sa.func.count())
    return {name: tx.execute(count.select_from(metadata.tables[name])).scalar_one() for name in table_names}
