"""Letters that look like those of another alphabet, by Unicode's table of confusables."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from confusable_homoglyphs import categories

_ALPHABETS = ("LATIN", "CYRILLIC", "GREEK")
# Digits count only between two letters, as in "gr0t", and not in a hex's name such as "B1".
_WORD = re.compile(r"[^\W\d_](?:[\u0300-\u036f\d]*[^\W\d_])*")


def read_lookalikes(text: str) -> Iterator[str]:
    """The text as it is, and as it looks to a reader of each alphabet."""
    plain = unicodedata.normalize("NFKD", text)
    yield plain
    for alphabet in _ALPHABETS:
        yield _read_in(alphabet, plain)


@lru_cache(maxsize=10_000)
def find_script(c: str) -> str:
    return str(categories.alias(c))


def _read_in(alphabet: str, text: str) -> str:
    # A Russian sentence is no disguise, even if one of its words happens to look like English.
    in_earnest = {find_script(c) for c in {*text} if c.isalpha() and not _find_twin(c, alphabet)}

    def read(word: re.Match[str]) -> str:
        scripts = {find_script(c) for c in word[0]}
        if alphabet in scripts:
            # No real word mixes alphabets, so here it is enough that the capitals look alike.
            return "".join(
                _find_twin(c, alphabet) or _find_twin(c.upper()[0], alphabet) or c for c in word[0]
            )
        if scripts & in_earnest:
            return word[0]
        return "".join(_find_twin(c, alphabet) or c for c in word[0])

    return _WORD.sub(read, text)


@lru_cache(maxsize=10_000)
def _find_twin(c: str, alphabet: str) -> str | None:
    """The alphabet's ordinary letter that looks like this character."""

    def is_ordinary(letter: str) -> bool:
        is_plain = len(letter) == 1 and letter.isalpha()
        return (
            is_plain
            and find_script(letter) == alphabet
            and (alphabet != "LATIN" or letter.isascii())
        )

    if is_ordinary(c):
        return c
    # The table links each character to one model, and the model to all that look like it.
    near = _list_confusables(c)
    alike = near + [other for model in near for other in _list_confusables(model)]
    return min(filter(is_ordinary, alike), default=None)


def _list_confusables(c: str) -> list[str]:
    # Importing it loads a table of several megabytes, which only an app with blocked words needs.
    from confusable_homoglyphs import confusables

    found = confusables.is_confusable(c) if len(c) == 1 else None
    return [glyph["c"] for glyph in found[0]["homoglyphs"]] if found else []
