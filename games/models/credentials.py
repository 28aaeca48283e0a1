import hashlib
import secrets
from typing import ClassVar

from django.db import models


class Credential(models.Model):
    """A bearer secret, of which only the hash is kept."""

    PREFIX: ClassVar[str]

    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    @classmethod
    def make_secret(cls, prefix: str | None = None) -> str:
        return (prefix or cls.PREFIX) + secrets.token_hex(24)

    @staticmethod
    def hash(secret: str) -> str:
        """The secret is 192 random bits, so a slow hash would add nothing."""
        return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
