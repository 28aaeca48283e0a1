"""Finding a word in a text, but not inside another word."""

import re
import unicodedata
from functools import cached_property
from itertools import groupby

from icu4py.breakers import WordBreaker

from games.accounts.blocked_words.lookalikes import find_script
from games.common.text import fold, is_letter, list_accents

_SCRIPTS_WITHOUT_SPACES = {"HAN", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR"}
# Hiragana and katakana share their voicing marks and their sign for a long vowel.
_SHARED_BY_KANA = "\u3099\u309a\u30fc"
# An apostrophe is inside "don't". It stands between two words in "l'idiot" and in "idiot's".
_INNER_APOSTROPHE = re.compile(r"(?<=[\w\u0300-\u036f]{2})['`\u2018\u2019](?!s\b)(?=\w)")


class Reading:
    """A simplified text."""

    def __init__(self, simple: str) -> None:
        self.simple, self.folded = simple, fold(simple)

    def holds(self, word: "Reading") -> bool:
        start = self.folded.find(word.folded)
        while start >= 0:
            if self._stands_alone(word.folded, start) and self._has_accents(word, start):
                return True
            start = self.folded.find(word.folded, start + 1)
        return False

    @cached_property
    def accents(self) -> list[set[str]]:
        return list_accents(self.simple)

    def _has_accents(self, word: "Reading", start: int) -> bool:
        """An added accent is a disguise, but a missing one makes another word."""
        return all(own <= self.accents[at] for at, own in enumerate(word.accents, start))

    def _stands_alone(self, word: str, start: int) -> bool:
        def continues(end: str, neighbour: int, boundary: int) -> bool:
            if not 0 <= neighbour < len(self.folded):
                return False
            if end.isdigit():
                return self.folded[neighbour].isdigit()
            is_joined = is_letter(self.folded[neighbour]) or neighbour in self._inner_apostrophes
            return is_joined and any(map(is_letter, word)) and boundary not in self._unwritten_gaps

        stop = start + len(word)
        return not (continues(word[0], start - 1, start) or continues(word[-1], stop, stop))

    @cached_property
    def _inner_apostrophes(self) -> set[int]:
        return find_inner_apostrophes(self.folded)

    @cached_property
    def _unwritten_gaps(self) -> set[int]:
        """Where words begin and end in the scripts that have no spaces."""
        gaps, at = set(), 0
        for is_run_unspaced, characters in groupby(self.folded, is_unspaced):
            run = "".join(characters)
            for part in _split_by_dictionary(run) if is_run_unspaced else [run]:
                gaps.add(at := at + len(part))
        return gaps


def is_unspaced(c: str) -> bool:
    return find_script(c) in _SCRIPTS_WITHOUT_SPACES or c in _SHARED_BY_KANA


def find_inner_apostrophes(text: str) -> set[int]:
    return {found.start() for found in _INNER_APOSTROPHE.finditer(text)}


def _split_by_dictionary(run: str) -> list[str]:
    # ICU knows words as they are typed, and no normal form puts the Thai or Lao "am" back together.
    typed = unicodedata.normalize("NFC", run)
    typed = typed.replace("\u0e4d\u0e32", "\u0e33").replace("\u0ecd\u0eb2", "\u0eb3")
    return [unicodedata.normalize("NFKD", word) for word in WordBreaker(typed, "und")]
