"""Hashes by which someone who has left is recognised.

They are keyed with the secret key, so that the database alone can't tell who was ever here.
"""

from django.conf import settings
from django.utils.crypto import salted_hmac


def make_hash(text: str, key: str | None = None) -> str:
    return salted_hmac("games.former_identities", text, key, algorithm="sha256").hexdigest()


def list_hashes(*texts: str) -> set[str]:
    """All that these texts may be stored as. A hash can't be made again when the key changes."""
    keys = [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]
    return {make_hash(text, key) for text in texts for key in keys}
