"""Text that one player writes for others to read."""

import re
import unicodedata

_BREAK_BETWEEN_WORDS = re.compile(r"(?<=\S)[\t-\r\x85\u2028\u2029]+(?=\S)")
# Control characters, line and paragraph separators, and direction embeddings, overrides and
# isolates. Joiners and the direction marks stay, since real names and emoji need them.
_REMOVED = re.compile("[\x01-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# Letters and symbols that are drawn as nothing, and what Unicode has reserved for more of them.
_BLANKS = re.compile(
    "[\u115f\u1160\u2065\u2800\u3164\uffa0\ufff0-\ufff8\U0001d159\U000e0000-\U000e0fff]"
)
# Unicode does not take these letters apart into a base and an accent.
_STROKES = str.maketrans("øłđħŧ\u0131", "oldhti")
_UNSEEN_CATEGORIES = ("Zs", "Cf", "Mn", "Me")


def remove_controls(text: str) -> str:
    return _REMOVED.sub("", _BREAK_BETWEEN_WORDS.sub(" ", text))


def shows_something(text: str) -> bool:
    return any(unicodedata.category(c) not in _UNSEEN_CATEGORIES for c in _BLANKS.sub("", text))


def split_words(text: str, *, unseen_as: str = "") -> list[str]:
    """Its runs of letters and of digits, without their case, accents or width."""
    plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    shown = (
        unseen_as if unicodedata.category(c) == "Cf" else c
        for c in _BLANKS.sub(unseen_as, plain.translate(_STROKES))
        if unicodedata.category(c) not in ("Mn", "Mc", "Me")
    )
    return re.findall(r"[^\W\d_]+|\d+", "".join(shown))
