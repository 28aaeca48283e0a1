"""A game that is played on this device, with no server. docs/offline.md is the guide.

This is the one file of the engine that reads a clock or draws a seed.
"""

import json
import secrets
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from random import Random
from typing import Any, Self

from engine.bots import BotLevel, coach, finish_turn, name_chance
from engine.chance import SEED_BYTES, commit_to
from engine.errors import Refusal, Rule
from engine.formats.actions import describe_hint, read_actions
from engine.formats.fields import Field
from engine.formats.games import describe_entry, describe_game, describe_result
from engine.formats.records import blaming_the_record, check_record, describe_record
from engine.formats.scenarios import Terms, read_recorded_terms, read_terms
from engine.formats.setups import read_setup, read_turns
from engine.game import apply, begin, play_each
from engine.names import EntryType, Status
from engine.scoring import score_game
from engine.setup import MAX_SEATS, MIN_SEATS
from engine.stars import award_stars
from engine.state import Entry
from engine.tables import get_bot, list_stand_ins
from engine.turns import require_turn
from engine.view import look, narrate

Json = dict[str, Any]

# The same as a server's default.
UNDO_LIMIT = 100


class LocalGame:
    """Every method takes and gives what REST does. One that raises a `Refusal` changes nothing."""

    def __init__(self, seats: Sequence[Json], setup: Json | None = None) -> None:
        self._begin(Field({"seats": seats, "setup": setup}))

    @classmethod
    def from_scenario(cls, scenario: Json, player: str = "player") -> Self:
        given = Field(scenario)
        bots = [BotLevel.EASY]
        if given["bots"]:
            listed = given["bots"].read_list(MIN_SEATS - 1, MAX_SEATS - 1)
            bots = [bot.read_name("bot", BotLevel) for bot in listed]
        seats = [{"player": player}, *({"bot": bot} for bot in bots)]
        table = Field({"seats": seats, "setup": given["setup"].value})
        turns, terms = read_turns(given["turns"]), read_terms(given, given["slug"])
        game = cls.__new__(cls)
        game._begin(table, turns, terms)  # noqa: SLF001
        return game

    @classmethod
    def load(cls, text: str | bytes) -> Self:
        """Take up a saved game, or open a record."""
        game = cls.__new__(cls)
        with blaming_the_record():
            game._restore(_parse(text))  # noqa: SLF001
        return game

    def save(self) -> str:
        record = describe_record(self._state, self._log, self._terms)
        return json.dumps(record | self._facts | {"log": self.log()}, separators=(",", ":"))

    def view(self, seat: int | None = None) -> Json:
        """The game as that seat may see it, or as a spectator does."""
        state = self._state
        view = look(state, None if seat is None else self._check(seat), undo_limit=UNDO_LIMIT)
        game = describe_game(view, state.setup, with_script=False)
        for described, stored in zip(game["seats"], self._facts["seats"], strict=True):
            described["player"] = stored["player"]
        if self._get_bot_to_move():
            game["legal"] = []
        return _to_json(game | self._describe_scores())

    def log(self, after: int = 0) -> list[Json]:
        """The entries above this version."""
        after = Field(after, "/after").read_number(0, 2**31 - 1)
        events, board = narrate(self._state.setup, self._log), self._state.position.board
        entries = zip(events, self._stamps, strict=True)
        return [_to_json(describe_entry(e, board) | at) for e, at in entries if e.version > after]

    def play(self, seat: int, actions: Sequence[Json]) -> Json:
        """Play all of the actions or none. Gives the seat's new view."""
        read, seat = read_actions(actions), self._check(seat)
        self._require_human(seat)
        entries = [entry for entry, _ in play_each(self._state, seat, read, undo_limit=UNDO_LIMIT)]
        self._append("player", *entries)
        return self.view(seat)

    def play_bots(self) -> None:
        """Play until a human is to move, or the game is over."""
        while bot := self._get_bot_to_move():
            chance = Random(name_chance(self._state, commit_to(self._state.setup.seed)))
            self._append("bot", *finish_turn(self._state, BotLevel(bot), chance))

    def resign(self, seat: int) -> None:
        self._append("player", Entry(EntryType.RESIGNED, self._check(seat)))
        self._append("system", *list_stand_ins(self._state.table))

    def hint(self, seat: int) -> Json:
        """The best rest of the seat's turn that the coach finds, with its reasons."""
        seat = self._check(seat)
        if self._terms and not self._terms.hints:
            raise Refusal(Rule.FORBIDDEN, "Hints are turned off in this game.")
        self._require_human(seat)
        hint = coach.suggest(look(self._state, require_turn(self._state, seat), undo_limit=0))
        return _to_json({"version": self._state.version} | describe_hint(hint))

    def _describe_scores(self) -> Json:
        state, terms = self._state, self._terms or Terms()
        is_finished = state.table.status is Status.FINISHED
        shows_running = bool(self._facts["options"].get("running_scores"))
        is_running = shows_running and state.table.status is Status.ACTIVE
        scores = describe_result(score_game(state)) if is_finished or is_running else None
        stars = None
        if is_finished and self._terms:
            earned = award_stars(state, terms.stars, must_win=terms.must_win)
            stars = earned.stars if earned else 0
        return {
            "scenario": terms.slug,
            "stars": stars,
            "hints": terms.hints,
            "running_scores": shows_running,
            "running_result": scores if is_running else None,
            "result": scores if is_finished else None,
        }

    def _begin(self, table: Field, turns: int | None = None, terms: Terms | None = None) -> None:
        sitters = table["seats"].read_list(MIN_SEATS, MAX_SEATS)
        bots = [_read_bot(sitter) for sitter in sitters]
        seed = secrets.token_bytes(SEED_BYTES)
        requested = table["setup"] or Field({})
        self._state = begin(read_setup(requested, len(sitters), seed)._replace(turns=turns))
        self._log: list[Entry] = []
        # Terms that say nothing would only keep older releases from reading the record.
        self._terms = None if terms == Terms() else terms
        # What the record holds besides the game itself.
        self._facts: Json = {
            "created_at": datetime.now(UTC).isoformat(),
            "options": {"running_scores": True} if terms else {},
            "seats": [{"player": _read_player(sitter), "invited": False} for sitter in sitters],
        }
        self._stamps: list[Json] = []
        self._append("player", *(Entry(EntryType.JOINED, n, bot=bot) for n, bot in enumerate(bots)))
        self._append("system", Entry(EntryType.STARTED, 0))

    def _restore(self, record: Field) -> None:
        self._log, self._state = check_record(record)
        self._terms = read_recorded_terms(record)
        seats, entries = record["seats"].read_list(), record["log"].read_list()
        self._facts = {
            "created_at": _read_time(record["created_at"]),
            "options": record["options"].value,
            "seats": [{name: seat[name].value for name in ("player", "invited")} for seat in seats],
        }
        self._stamps = [
            {"at": _read_time(e["at"]), "by": e["by"].read_text(), "deadline": e["deadline"].value}
            for e in entries
        ]

    def _append(self, by: str, *entries: Entry) -> None:
        # Times in a log never run backwards, even if the device's clock does.
        last = self._stamps[-1]["at"] if self._stamps else self._facts["created_at"]
        now = max(datetime.now(UTC), datetime.fromisoformat(last))
        for entry in entries:
            self._state = apply(self._state, entry)
            self._log.append(entry)
            self._stamps.append({"at": now.isoformat(), "by": by, "deadline": None})
        if self._state.table.status is Status.SCORING:
            self._append("system", Entry(EntryType.FINISHED))

    def _get_bot_to_move(self) -> str | None:
        position = self._state.position
        return position.terrain and get_bot(self._state.table.seats[position.seat])

    def _check(self, seat: int) -> int:
        return Field(seat, "/seat").read_number(0, self._state.setup.seats - 1)

    def _require_human(self, seat: int) -> None:
        table = self._state.table
        if get_bot(table.seats[seat]) and table.status is Status.ACTIVE:
            to_move = self._state.position.seat
            raise Refusal(Rule.NOT_YOUR_TURN, "A bot is playing this seat.", seat=to_move)


def _read_bot(seat: Field) -> str | None:
    seat.allow("player", "bot")
    if bool(seat["player"]) == bool(seat["bot"]):
        raise seat.refuse("A seat takes either a `player` or a `bot`.")
    return seat["bot"].read_name("bot", BotLevel).value if seat["bot"] else None


def _read_player(seat: Field) -> Json | None:
    """Like the server, this takes a whole number for the text of its digits."""
    player = seat["player"]
    if not player:
        return None
    is_number = isinstance(player.value, int | float)
    name = str(player.read_number(0, 2**53 - 1)) if is_number else player.read_text()
    return {"id": name, "name": name}


def _read_time(field: Field) -> str:
    with suppress(ValueError):
        if datetime.fromisoformat(text := field.read_text()).tzinfo:
            return text
    raise field.refuse("A time is RFC 3339 with its zone, such as 2026-01-31T12:00:00Z.")


def _parse(text: str | bytes) -> Field:
    try:
        return Field(json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text))
    except (TypeError, ValueError, RecursionError) as error:
        raise Field(text).refuse(f"This is not valid JSON: {error}.") from None


def _to_json(value: Json) -> Json:
    """A copy that holds only plain values, which every bridge to another language can convert."""
    copy: Json = json.loads(json.dumps(value))
    return copy
