"""What a journal hands to the streams of its game, so that they need not read it."""

from games.events import outbox
from games.play.journal import Journal
from games.runtime.announcements import Announcement, Topic


def list_announcements(journal: Journal) -> list[Announcement]:
    game = journal.game
    topics = outbox.list_topics(journal.events, game.app_id)
    return [
        Announcement(t) for t in ([Topic("game", game.pk)] if journal.steps else []) + list(topics)
    ]
