"""Keeping an app's blocked words out of names and messages."""

import re
from collections.abc import Iterable

from django.db.models import Value
from django.db.models.functions import StrIndex

from games.common.errors import Code, Problem
from games.common.text import fold, is_letter, split_words
from games.models import App, BlockedWord


def fold_word(word: str) -> str:
    """A list that was copied from somewhere may have punctuation around its words."""
    return fold(word).strip(" ,.;\"'")


def replace_words(app: App, words: Iterable[str]) -> None:
    app.blocked_words.all().delete()
    folded = {fold_word(word): word for word in words}
    BlockedWord.objects.bulk_create(
        BlockedWord(app=app, word=word, folded=plain) for plain, word in folded.items()
    )


def refuse_blocked_words(app: App, text: str, pointer: str) -> None:
    # An invisible character may split a word or join two, and a symbol may do either as well.
    spellings = {fold(text), fold(text, unseen_as=" ")}
    readings = "\n".join(spellings | {" ".join(split_words(plain)) for plain in spellings})
    for row in app.blocked_words.alias(at=StrIndex(Value(readings), "folded")).filter(at__gt=0):
        if _holds_whole(readings, row.folded):
            detail = f"This app does not allow {row.word!r} here."
            raise Problem(Code.BLOCKED_WORD, detail, pointer=pointer, word=row.word)


def _holds_whole(text: str, word: str) -> bool:
    has_letters = any(map(is_letter, word))

    def continues(end: str, neighbour: str) -> bool:
        return neighbour.isdigit() if end.isdigit() else has_letters and is_letter(neighbour)

    found = re.findall(f"(?s)(?=(.){re.escape(word)}(.))", f" {text} ")
    return any(not (continues(word[0], a) or continues(word[-1], b)) for a, b in found)
