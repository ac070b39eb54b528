"""Encryption at rest, and proof that a key is the one that a database was written with."""

import base64

import sqlalchemy as sa
from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from storage.base import Sealed, metadata

key_check = sa.Table("key_check", metadata, sa.Column("token", Sealed, primary_key=True))


class WrongKeyError(Exception):
    """The data was encrypted with another key."""


def cipher_for(secret: str) -> Fernet:
    # The secret may be a phrase, so guessing has to be slow.
    key = Scrypt(salt=b"weighin", length=32, n=2**14, r=8, p=1).derive(secret.encode())
    return Fernet(base64.urlsafe_b64encode(key))


def verify(cipher: Fernet, token: bytes) -> None:
    try:
        cipher.decrypt(token)
    except InvalidToken:
        raise WrongKeyError from None
