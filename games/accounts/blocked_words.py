"""Keeping an app's blocked words out of names and messages."""

from collections.abc import Iterable

from games.common.errors import Code, Problem
from games.common.text import split_words
from games.models import App, BlockedWord

# The most words that a blocked phrase may have.
MAX_WORDS = 6


def replace_words(app: App, words: Iterable[str]) -> None:
    app.blocked_words.all().delete()
    folded = {" ".join(split_words(word)): word for word in words}
    BlockedWord.objects.bulk_create(
        BlockedWord(app=app, word=word, folded=plain) for plain, word in folded.items()
    )


def refuse_blocked_words(app: App, text: str, pointer: str) -> None:
    """An invisible character may split a word, or join two, so the text is read both ways."""
    phrases = {
        " ".join(words[start : start + length])
        for words in (split_words(text), split_words(text, unseen_as=" "))
        for start in range(len(words))
        for length in range(1, MAX_WORDS + 1)
    }
    if found := app.blocked_words.filter(folded__in=phrases).first():
        detail = f"This app does not allow {found.word!r} here."
        raise Problem(Code.BLOCKED_WORD, detail, pointer=pointer, word=found.word)
