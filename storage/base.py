"""What all tables share."""

import sqlalchemy as sa

# Named constraints can be altered by later migrations, on SQLite too.
metadata = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
    }
)

# 64 bits everywhere: SQLite's INTEGER has them, and only that spelling counts up by itself.
Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
# Seconds since 1970, which mean the same in both databases and in every time zone.
Timestamp = sa.Double[float]()
# Bytes from `Transaction.seal`.
Sealed = sa.LargeBinary()
