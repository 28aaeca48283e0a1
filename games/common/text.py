"""Text that one player writes for others to read."""

import re
import unicodedata
from itertools import groupby

_BREAK_BETWEEN_WORDS = re.compile(r"(?<=\S)[\t-\r\x85\u2028\u2029]+(?=\S)")
# Control characters, line and paragraph separators, and direction embeddings, overrides and
# isolates. Joiners and the direction marks stay, since real names and emoji need them.
_REMOVED = re.compile("[\x01-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# Letters and symbols that are drawn as nothing, and what Unicode has reserved for more of them.
_BLANKS = re.compile(
    "[\u115f\u1160\u2065\u2800\u3164\uffa0\ufff0-\ufff8\U0001d159\U000e0000-\U000e0fff]"
)
# Unicode does not take these letters apart into a base and an accent. Phones curl an apostrophe.
_PLAINER = str.maketrans("øłđħŧ\u0131\u2019", "oldhti'")
# In the scripts of South and Southeast Asia, and in kana, a mark makes a different word.
_SPELT_WITH_MARKS = re.compile("[\u0900-\u109f\u1780-\u17ff\u3040-\u30ff]{2}")
_UNSEEN_CATEGORIES = ("Zs", "Cf", "Mn", "Me")


def remove_controls(text: str) -> str:
    return _REMOVED.sub("", _BREAK_BETWEEN_WORDS.sub(" ", text))


def shows_something(text: str) -> bool:
    return any(unicodedata.category(c) not in _UNSEEN_CATEGORIES for c in _BLANKS.sub("", text))


def fold(text: str, *, unseen_as: str = "") -> str:
    """The text without its case, accents, width and extra spaces."""
    plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    shown = ""
    for c in _BLANKS.sub(unseen_as, plain.translate(_PLAINER)):
        category = unicodedata.category(c)
        if not category.startswith("M") or _SPELT_WITH_MARKS.match(shown[-1:] + c):
            shown += unseen_as if category == "Cf" else c
    return " ".join(shown.split())


def split_words(folded: str) -> list[str]:
    """Its runs of letters and of digits."""
    runs = groupby(folded, lambda c: (is_letter(c), c.isdigit()))
    return ["".join(run) for kind, run in runs if any(kind)]


def is_letter(c: str) -> bool:
    return unicodedata.category(c).startswith(("L", "M"))
