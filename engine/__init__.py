"""Kingdom Builder as pure functions of immutable values.

The two names here are public, and no other is. docs/offline.md is their guide.
"""

from engine.errors import Refusal
from engine.local import LocalGame

__all__ = ["LocalGame", "Refusal"]
