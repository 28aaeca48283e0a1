"""One seat's prospects, as the whole numbers that the network is given.

They come in a block for each line of the score sheet, and one for each section's tile. Every
number fits in a signed byte.
"""

from engine.bots.learned.goal_features import DESCRIBERS
from engine.bots.learned.prospects import Deal, Numbers, Prospects
from engine.hexes import EDGE, NOWHERE, Hexes, around, around_two, unpack
from engine.names import Goal, Terrain, Tile
from engine.nomads.gold import find_untaken
from engine.rulesets import NOMADS
from engine.state import BUILDS_PER_TURN, Position

# The castles' block also has all that concerns no one goal card, and the Treasure's has the nomads.
LINES = (Goal.CASTLES, Goal.TREASURE, *NOMADS.goal_cards)
BLOCKS: tuple[Goal | Tile, ...] = (*LINES, *NOMADS.sections)

# What a patch counts for when its size no longer matters, and when the seat does not touch it.
_ROOMY, _UNTOUCHED = 8, 10
_SPECIAL_TILES = (
    Tile.RESETTLEMENT,
    Tile.OUTPOST,
    Tile.SWORD,
    Tile.DONATION_WATER,
    Tile.DONATION_MOUNTAIN,
)


def describe(deal: Deal, position: Position, seat: int) -> list[Numbers]:
    """Each of the deal's blocks. It begins with the line's gold or the tiles held, and then a 1."""
    prospects, board = Prospects(deal, position, seat), position.board
    offered = _find_offered(position, seat)
    payments = position.nomads.payments if position.nomads else ()
    blocks = []
    for line in deal.lines:
        gold, _ = board.rules.scorers[line](board, prospects.own, prospects.rivals)
        if board.rules.pays_during_play(line):
            gold = sum([paid.gold for paid in payments if paid.seat == seat and paid.goal is line])
        if line in DESCRIBERS:
            numbers = DESCRIBERS[line](prospects, line)
        elif line is Goal.CASTLES:
            numbers = _describe_whole(prospects, offered)
        else:
            numbers = _describe_nomads(prospects)
        blocks.append([gold, 1, *numbers])
    return blocks + [_describe_tile(prospects, h, offered & h) for h in deal.sections.values()]


def _find_offered(position: Position, seat: int) -> Hexes:
    """The locations that still have one of their two tiles for this seat."""
    once = twice = NOWHERE
    for tiles in position.tiles:
        once, twice = once | tiles.ever_taken, twice | once & tiles.ever_taken
    return position.board.locations & ~(twice | position.tiles[seat].ever_taken)


def _describe_whole(seat: Prospects, offered: Hexes) -> Numbers:
    board, deal, own, adjacent, turns = seat.board, seat.deal, seat.own, seat.adjacent, seat.turns
    frontier, rivals = seat.rings[0], sum(seat.rivals)
    castles = board.hexes_of[Terrain.CASTLE] & ~adjacent
    held = seat.held[seat.seat] & board.locations
    by_tiles = list(filter(None, seat.by_tiles.values()))
    jumps = len([targets for targets in by_tiles if not targets & adjacent])
    return [
        *seat.timing,
        *_describe_terrains(seat),
        *(turns * held.bit_count(), turns * (held & deal.builders).bit_count()),
        *(len(by_tiles), jumps, turns * jumps),
        *seat.access(around(offered)),
        castles.bit_count(),
        *seat.access(around(castles)),
        *[(around(ring) & castles).bit_count() for ring in seat.rings],
        *seat.access(deal.pays_twice),
        min((adjacent & board.hexes_of[Terrain.WATER] & seat.free).bit_count(), 6),
        min((frontier & EDGE).bit_count(), 6),
        frontier.bit_count() // 2,
        seat.rings[2].bit_count() // 4,
        (frontier & around(rivals)).bit_count(),
        # Settlements that stand alone, that stand in a crowd, and that a tile could move cheaply.
        (own & ~adjacent).bit_count(),
        (own & around_two(own)).bit_count(),
        (own & ~(deal.pays_once | deal.beside_towns)).bit_count(),
    ]


def _describe_terrains(seat: Prospects) -> Numbers:
    """How much room each card has beside the seat, the least first, and how much of that pays."""
    patches = sorted(
        (
            min(reach.bit_count(), _ROOMY) if first & seat.adjacent else _UNTOUCHED,
            min((reach & seat.deal.pays_once).bit_count(), BUILDS_PER_TURN),
        )
        for first, reach in seat.cards
    )
    sizes, paying = zip(*patches, strict=True)
    untouched, ones, twos = sizes.count(_UNTOUCHED), sizes.count(1), sizes.count(2)
    turns = seat.turns
    return [*sizes, *paying, untouched, ones, twos, turns * untouched, turns * (ones + twos)]


def _describe_tile(seat: Prospects, homes: Hexes, offered: Hexes) -> Numbers:
    held, turns = unpack(seat.held[seat.seat] & homes), seat.turns
    targets = seat.by_tiles[held[0]] if held else NOWHERE
    at_once = cards = nearness = 0
    if offered:
        beside = around(offered)
        at_once, cards, _, _ = seat.access(beside)
        nearness = seat.measure_nearness(beside)
    later = max(turns - 1, 0)
    return [
        *(len(held), 1, turns if held else 0, turns if len(held) > 1 else 0),
        min(targets.bit_count(), 6),
        turns if targets and not targets & seat.adjacent else 0,
        min((targets & seat.deal.pays_once).bit_count(), 3),
        *(later * offered.bit_count(), later * at_once, later * cards, later * nearness),
        0 if held else later * (cards + nearness) // 2,
        len([tiles for tiles in seat.held if tiles & homes]) - bool(held),
    ]


def _describe_nomads(seat: Prospects) -> Numbers:
    board, homes = seat.board, seat.board.locations_of
    held = seat.held[seat.seat] & board.nomad_spaces if seat.turns else NOWHERE
    donations, untaken = held & seat.deal.builders, find_untaken(seat.position)
    treasures = untaken & homes.get(Tile.TREASURE, NOWHERE)
    paying = jumps = 0
    for home in unpack(donations):
        first = seat.by_tiles[home]
        paying += min(((first | around(first) & seat.free) & seat.deal.pays_once).bit_count(), 3)
        jumps += not first & seat.adjacent
    swords = homes.get(Tile.SWORD, NOWHERE)
    numbers = [
        *(donations.bit_count(), paying, jumps),
        *[(held & homes.get(tile, NOWHERE)).bit_count() for tile in _SPECIAL_TILES],
        len([tiles for tiles in seat.held if tiles & swords & ~held]),
    ]
    gifts = untaken & seat.deal.builders
    for spaces in (treasures, gifts, untaken ^ treasures ^ gifts):
        beside = around(spaces)
        numbers += [spaces.bit_count(), seat.measure_nearness(beside), *seat.access(beside)]
    return numbers
