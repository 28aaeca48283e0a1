"""Records and saved games. docs/records.md describes the format."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from engine.bots import BotLevel
from engine.chance import commit_to
from engine.errors import Refusal, Rule, UnknownRules
from engine.formats.fields import Field
from engine.formats.games import describe_entry, describe_result
from engine.formats.scenarios import Terms, describe_terms, read_recorded_terms
from engine.formats.setups import describe_setup, read_setup, read_turns
from engine.formats.starts import describe_tiles
from engine.game import replay
from engine.names import EndReason, EntryType, Status, Tile
from engine.record import list_draws
from engine.scoring import score_game
from engine.setup import MAX_SEATS, MIN_SEATS, TIMEOUTS_TO_FORFEIT, Setup, set_up_board
from engine.state import Entry, State
from engine.view import narrate

FORMAT = "kingdom-record"
FORMAT_VERSION = 5

# What each type of entry states. The rest of it follows from the replay. Any other has a seat.
_STATED = {
    EntryType.BUILD: ("seat", "tile", "to"),
    EntryType.MOVE: ("seat", "tile", "from", "to"),
    EntryType.WALL: ("seat", "tile", "to"),
    EntryType.REMOVE: ("seat", "tile", "to"),
    EntryType.USE: ("seat", "tile"),
    EntryType.JOINED: ("seat", "bot"),
    EntryType.REPLACED: ("seat", "bot"),
    EntryType.ABORTED: ("reason",),
    EntryType.FINISHED: (),
}
_NOT_FROM_THE_REPLAY = ("at", "by", "deadline")


class Checked(NamedTuple):
    log: list[Entry]
    state: State


def describe_record(
    state: State, log: Sequence[Entry], terms: Terms | None = None
) -> dict[str, Any]:
    """All of a record that follows from its set-up, its log and an offline scenario's terms."""
    setup, board = state.setup, state.position.board
    is_scored = state.table.status is Status.FINISHED
    chosen = {"seed": setup.seed.hex()} if setup.has_chosen_seed else {}
    return {
        "format": FORMAT,
        "format_version": _choose_format_version(setup, terms),
        "rules_version": setup.rules_version,
        **(describe_terms(terms) if terms else {}),
        "status": state.table.status,
        "end_reason": state.table.end_reason,
        "setup": describe_setup(setup, with_script=True) | {"cards": list(setup.cards)} | chosen,
        "seed": setup.seed.hex(),
        "commitment": commit_to(setup.seed),
        "cards": list_draws(setup, log),
        **({"nomads": describe_tiles(board.nomad_spaces, board)} if setup.expansions else {}),
        "result": describe_result(score_game(state)) if is_scored else None,
    }


def check_record(record: Field) -> Checked:
    """Replay a record. Raises `invalid_record`, pointing at the first thing that does not hold."""
    with blaming_the_record():
        setup = _read_deal(record)
        listed = record["log"].read_list(1)
        log = [_read_entry(entry) for entry in listed]
        _check_log(setup, log, listed)
        state = replay(setup, log)
        true = describe_record(state, log)
        if any(record[name].value != true[name] for name in ("status", "end_reason")):
            found = f"{true['status']}, with the end reason {true['end_reason']}"
            detail = f"After its last entry, {state.version}, the game is {found}."
            raise record["status"].refuse(detail)
        if record["cards"].value != true["cards"]:
            raise record["cards"].refuse("These are not the cards that the seed deals.")
        if record["result"].value != true["result"]:
            gold = [seat["gold"] for seat in true["result"]["seats"]] if true["result"] else "none"
            detail = f"The result is not what the replay scores, whose gold is {gold}."
            raise record["result"].refuse(detail)
    return Checked(log, state)


@contextmanager
def blaming_the_record() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        refusal.rule = Rule.INVALID_RECORD
        raise


def _choose_format_version(setup: Setup, terms: Terms | None) -> int:
    """The oldest that can hold the game, so that older releases read all that they can play."""
    if terms:
        return 5
    if setup.has_chosen_seed:
        return 4
    if setup.start or setup.turns:
        return 3
    return 2 if setup.expansions else 1


def _read_deal(record: Field) -> Setup:
    if record["format"].value != FORMAT:
        raise record["format"].refuse(f"A record has the format {FORMAT}.")
    if (version := record["format_version"].read_number(1, 2**31)) > FORMAT_VERSION:
        detail = f"This release reads records up to format version {FORMAT_VERSION}; upgrade it."
        raise record["format_version"].refuse(detail)
    seats, seed = record["seats"].read_list(MIN_SEATS, MAX_SEATS), record["seed"].read_seed()
    try:
        rules_version = record["rules_version"].read_number(0, 2**31)
        setup = read_setup(record["setup"].without("turns"), len(seats), seed, rules_version)
    except UnknownRules as error:
        raise record["rules_version"].refuse(f"{error} Upgrade Kingdom.") from None
    setup = setup._replace(turns=read_turns(record["setup"]["turns"]))
    if version != (fitting := _choose_format_version(setup, read_recorded_terms(record))):
        detail = f"A game with this set-up has format version {fitting}."
        raise record["format_version"].refuse(detail)
    if setup.seed != seed:
        raise record["setup"]["seed"].refuse("This is not the record's `seed`.")
    if commit_to(seed) != record["commitment"].value:
        raise record["seed"].refuse("The seed's SHA-256 is not the record's commitment.")
    board = set_up_board(setup)
    dealt = describe_tiles(board.nomad_spaces, board) if setup.expansions else None
    if record["nomads"].value != dealt:
        raise record["nomads"].refuse("These are not the nomad tiles that the seed deals.")
    forfeits_at_once = record["options"]["on_timeout"].value == "forfeit"
    return setup._replace(
        invited=tuple(n for n, seat in enumerate(seats) if seat["invited"].read_flag()),
        timeouts_to_forfeit=1 if forfeits_at_once else TIMEOUTS_TO_FORFEIT,
    )


def _read_entry(field: Field) -> Entry:
    kind = field["type"].read_name("entry type", EntryType)
    has = {name for name in _STATED.get(kind, ("seat",)) if field[name]}
    return Entry(
        kind,
        seat=field["seat"].read_number(0, MAX_SEATS - 1) if "seat" in has else None,
        tile=field["tile"].read_name("tile", Tile) if "tile" in has else None,
        origin=field["from"].read_hex() if "from" in has else None,
        target=field["to"].read_hex() if "to" in has else None,
        bot=field["bot"].read_name("bot", BotLevel).value if "bot" in has else None,
        reason=field["reason"].read_name("end reason", EndReason) if "reason" in has else None,
    )


def _check_log(setup: Setup, log: Sequence[Entry], listed: Sequence[Field]) -> None:
    events, board = narrate(setup, log), set_up_board(setup)
    for version, given in enumerate(listed, start=1):
        try:
            true = describe_entry(next(events), board)
        except Refusal as broken:
            refusal = given.refuse(f"Entry {version} breaks a rule. {broken.detail}")
            refusal.params = {"version": version, "rule": broken.rule}
            raise refusal from None
        for name in given.value | true:
            if name not in _NOT_FROM_THE_REPLAY and given.value.get(name) != true.get(name):
                detail = (
                    f"Entry {version} has the wrong `{name}`; the replay gives {true.get(name)}."
                )
                raise given.refuse(detail, version=version)
