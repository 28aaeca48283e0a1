"""What the bots believe things are worth."""

from typing import NamedTuple


class Weights(NamedTuple):
    """The defaults are the first guesses, from which `kingdom tune` starts. All are positive."""

    # Gold for each turn in which a tile can still be used.
    oracle: float = 1.5
    farm: float = 1.4
    oasis: float = 1.3
    tower: float = 1.4
    tavern: float = 1.2
    barn: float = 1.1
    harbor: float = 1.0
    paddock: float = 1.2
    # Factors on that: for a tile that moves, by the goal cards; for a second tile of one kind.
    mover_when_spreading: float = 1.1
    mover_when_gathering: float = 0.95
    twin: float = 0.85
    # Gold for a line that the Tavern can extend, and for each settlement on the board.
    tavern_line: float = 1.0
    settlement: float = 0.4

    # Gold for a terrain that no settlement touches, and how much more early in the game.
    untouched: float = 1.0
    untouched_early: float = 0.8
    # Factors on that: by the goal cards; for a terrain touched only where it soon runs out; for
    # ground that a held tile builds on.
    untouched_when_spreading: float = 1.3
    untouched_when_gathering: float = 0.6
    pocket: float = 0.5
    tile_ground: float = 0.8
    # What the next card may bring: a share of a tile's worth, a hex that pays, a castle.
    tile_in_reach: float = 0.1
    paying_hex: float = 0.15
    castle_in_reach: float = 0.6

    # What one gold of a goal counts for while the game is young.
    castles: float = 0.9
    fishermen: float = 1.0
    miners: float = 1.0
    workers: float = 1.0
    merchants: float = 1.0
    discoverers: float = 0.7
    knights: float = 0.9
    hermits: float = 1.0
    citizens: float = 1.0
    farmers: float = 1.0
    lords: float = 0.9
    sovereigns: float = 0.9

    # Credit for what does not pay yet.
    merchants_link: float = 0.6
    merchants_decay: float = 0.6
    merchants_town: float = 1.0
    knights_room: float = 0.4
    second_area: float = 0.15
    farmers_foothold: float = 2.5
    lords_foothold: float = 1.0
    # By how many settlements a count may yet change.
    farmers_doubt: float = 3.0
    lords_doubt: float = 1.2
    sovereigns_doubt: float = 2.0


TUNED = Weights(
    oracle=1.397,
    farm=0.996,
    oasis=0.898,
    tower=1.02,
    tavern=1.553,
    barn=0.581,
    harbor=3.854,
    paddock=1.439,
    mover_when_spreading=1.192,
    mover_when_gathering=0.766,
    twin=0.501,
    tavern_line=1.481,
    settlement=0.154,
    untouched=0.944,
    untouched_early=0.35,
    untouched_when_spreading=1.285,
    untouched_when_gathering=0.571,
    pocket=0.463,
    tile_ground=1.46,
    tile_in_reach=0.159,
    paying_hex=0.215,
    castle_in_reach=1.718,
    castles=1.238,
    fishermen=1.247,
    miners=1.324,
    workers=0.546,
    merchants=0.859,
    discoverers=0.18,
    knights=0.615,
    hermits=0.958,
    citizens=1.482,
    farmers=1.651,
    lords=2.449,
    sovereigns=0.592,
    merchants_link=0.577,
    merchants_decay=0.494,
    merchants_town=0.956,
    knights_room=0.764,
    second_area=0.267,
    farmers_foothold=2.459,
    lords_foothold=0.736,
    farmers_doubt=2.583,
    lords_doubt=3.484,
    sovereigns_doubt=4.694,
)
