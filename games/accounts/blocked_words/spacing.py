"""Gaps that were put between the letters of a word, or between the words of a phrase."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from statistics import mode

from games.accounts.blocked_words.whole_words import find_inner_apostrophes, is_unspaced
from games.common.text import is_letter, is_mark

# These may be a word beside the spelt one, as in "what a g r o t".
_ONE_LETTER_WORDS = {*"aiuAIU"}
# Two single letters meet by chance too often.
_SHORTEST_SPELT_WORD = 3
_PAUSE = re.compile("[,!?\u3001\u3002]")


def even_out_gaps(text: str) -> str:
    """The text's words and numbers, with one space between each two."""
    return " ".join(word for _, word in _split(text))


def close_gaps(text: str) -> Iterator[str]:
    """What the text says once its spaced-out letters are put together."""
    words = _split(unicodedata.normalize("NFKC", text))
    yield _join_unspaced(words)
    for are_letters, run in groupby(words, lambda pair: _is_one_letter(pair[1])):
        if are_letters:
            yield from filter(_is_long_enough, _join_letters(list(run)))


def _split(text: str) -> list[tuple[str, str]]:
    """Each word or number, after the gap that comes before it."""
    inner = find_inner_apostrophes(text)
    words, gap = [], ""
    for kind, run in groupby(
        enumerate(text), lambda at: (is_letter(at[1]) or at[0] in inner, at[1].isdigit())
    ):
        part = "".join(c for _, c in run)
        if any(kind):
            words.append((gap, part))
        gap = "" if any(kind) else part
    return words


def _join_unspaced(words: list[tuple[str, str]]) -> str:
    """In a script without spaces, a gap means nothing unless it ends a clause."""
    text = ""
    for gap, word in words:
        is_idle = text and is_unspaced(text[-1]) and is_unspaced(word[0]) and not _PAUSE.search(gap)
        text += word if is_idle else gap + word
    return text


def _join_letters(run: list[tuple[str, str]]) -> Iterator[str]:
    letters = [letter for _, letter in run]
    for start in {0, int(letters[0] in _ONE_LETTER_WORDS)}:
        for end in {len(letters), len(letters) - (letters[-1] in _ONE_LETTER_WORDS)}:
            yield "".join(letters[start:end])
    # A gap that is unlike the others may part two words, as in "b i g  g r o t".
    if gaps := [gap for gap, _ in run[1:]]:
        usual = mode(gaps)
        yield "".join(letter if gap == usual else f" {letter}" for gap, letter in run)


def _is_one_letter(word: str) -> bool:
    return word[0].isalpha() and all(map(is_mark, word[1:]))


def _is_long_enough(spelt: str) -> bool:
    """A Korean syllable counts as the letters that it is made of."""
    return len(unicodedata.normalize("NFD", spelt.replace(" ", ""))) >= _SHORTEST_SPELT_WORD
