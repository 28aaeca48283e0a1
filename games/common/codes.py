"""Short codes that people read out and type: those of tables, and those of players."""

import secrets

# Crockford's base 32 has no letters that are mistaken for digits. Each of them makes five bits.
ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"

_AS_TYPED = str.maketrans("OIL", "011", " -")


def make_code(length: int) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def tidy_code(typed: str) -> str:
    """A character that no code has becomes a question mark, so that it matches none."""
    return "".join(c if c in ALPHABET else "?" for c in typed.upper().translate(_AS_TYPED))
