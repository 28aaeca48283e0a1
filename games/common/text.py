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
_PLAINER = str.maketrans(
    {letter: f"{base}\u0338" for letter, base in zip("øłđħŧ", "oldht", strict=True)}
    | {"\u0131": "i", "\u2019": "'"}
)
# Accents that tell words apart: those on Latin and Cyrillic letters, but not the dot of a Turkish
# capital I, nor the dots of the Russian yo, which most writers leave out.
_TELLING_ACCENT = re.compile("(?!i\u0307|\u0435\u0308)[a-z\u0430-\u045f][\u0300-\u036f]")
_ACCENT = re.compile("[\u0300-\u036f]")
# In the scripts of South and Southeast Asia, and in kana, a mark makes a different word.
_SPELT_WITH_MARKS = re.compile("[\u0900-\u109f\u1780-\u17ff\u3040-\u30ff]{2}")
_UNSEEN_CATEGORIES = ("Zs", "Cf", "Mn", "Me")


def remove_controls(text: str) -> str:
    return _REMOVED.sub("", _BREAK_BETWEEN_WORDS.sub(" ", text))


def shows_something(text: str) -> bool:
    return any(unicodedata.category(c) not in _UNSEEN_CATEGORIES for c in _BLANKS.sub("", text))


def replace_unseen(text: str, by: str = "") -> str:
    return "".join(by if unicodedata.category(c) == "Cf" else c for c in _BLANKS.sub(by, text))


def simplify(text: str) -> str:
    """The text without its case, width and extra spaces. Each accent follows its letter."""
    plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    kept, last = [], ""
    for c in replace_unseen(plain.translate(_PLAINER)):
        if not is_mark(c) or _SPELT_WITH_MARKS.match(last + c):
            kept.append(last := c)
        elif _TELLING_ACCENT.match(last + c):
            kept.append(c)
    return " ".join("".join(kept).split())


def fold(simple: str) -> str:
    """Simplified text without its accents."""
    return _ACCENT.sub("", simple)


def list_accents(simple: str) -> list[set[str]]:
    """Those of each character that `fold` leaves."""
    return [set(accents) for _, accents in re.findall(f"(.)({_ACCENT.pattern}*)", simple)]


def is_letter(c: str) -> bool:
    return c.isalpha() or is_mark(c)


def is_mark(c: str) -> bool:
    return unicodedata.category(c).startswith("M")
