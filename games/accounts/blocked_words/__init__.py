"""Keeping an app's blocked words out of names and messages."""

from collections.abc import Iterable, Iterator

from games.accounts.blocked_words.lookalikes import read_lookalikes
from games.accounts.blocked_words.spacing import close_gaps, even_out_gaps
from games.accounts.blocked_words.whole_words import Reading
from games.common.errors import Code, Problem
from games.common.text import fold, replace_unseen, simplify
from games.models import App, BlockedWord


def simplify_word(word: str) -> str:
    """A list that was copied from somewhere may have punctuation around its words."""
    return simplify(word).strip(" ,.;\"'")


def replace_words(app: App, words: Iterable[str]) -> None:
    app.blocked_words.all().delete()
    distinct = {simplify_word(word): word for word in words}
    BlockedWord.objects.bulk_create(
        BlockedWord(app=app, word=word, folded=fold(simple)) for simple, word in distinct.items()
    )


def refuse_blocked_words(app: App, text: str, pointer: str) -> None:
    listed = list(app.blocked_words.values_list("word", "folded"))
    if not listed:
        return
    readings = [Reading(simple) for simple in {*_undo_disguises(text)}]
    # A word is looked for only if its first letters occur, which keeps a long list fast.
    searched = "\n".join(reading.folded for reading in readings)
    pieces = {searched[at : at + size] for size in (1, 2, 3) for at in range(len(searched))}
    for word in (word for word, folded in listed if folded[:3] in pieces and folded in searched):
        wanted = Reading(simplify_word(word))
        if any(reading.holds(wanted) for reading in readings):
            detail = f"This app does not allow {word!r} here."
            raise Problem(Code.BLOCKED_WORD, detail, pointer=pointer, word=word)


def _undo_disguises(text: str) -> Iterator[str]:
    """Each way in which a person might read the text, simplified."""
    # Many type "don't" with an acute accent, which Unicode would turn into a space.
    text = text.replace("n\u00b4t", "n't")
    # An invisible character may split a word or join two.
    spellings = {replace_unseen(text, by) for by in ("", " ")}
    spellings |= {closed for spelling in spellings for closed in close_gaps(spelling)}
    spellings = {read for spelling in spellings for read in read_lookalikes(spelling)}
    for simple in {*map(simplify, spellings)}:
        yield from (simple, even_out_gaps(simple))
