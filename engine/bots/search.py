"""A beam search over the rest of one turn, as wide as its budget of positions allows."""

from collections.abc import Callable, Hashable, Iterable
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from engine.bots.appraisal import Appraiser, find_claimable
from engine.bots.areas import Areas, add_settlement, lift_settlement
from engine.bots.pruning import Choices, Gains, Pruner, find_stirred
from engine.hexes import NOWHERE, ONLY, Hex, Hexes, keep_first, split_areas, unpack
from engine.moves import build, list_options, use_tile
from engine.names import ActionType, Tile
from engine.nomads.actions import act
from engine.nomads.options import find_owed
from engine.settling import settle
from engine.state import Action, Position, pack
from engine.targets import find_builds
from engine.tile_rules import Builds

OutOfTime: TypeAlias = Callable[[], bool]

END_TURN = Action(ActionType.END_TURN)

# Looking a member up on its enum is slow.
_BUILD = ActionType.BUILD
_SETTLING = (ActionType.BUILD, ActionType.MOVE)
# These offer a settlement few targets, so more settlements get a try.
_SHORT_MOVES = (Tile.PADDOCK, Tile.CARAVAN, Tile.RESETTLEMENT)
_SHORT_MOVE_BREADTH = 4
# About what a build earns that is still owed when a card is redrawn.
_OWED_BUILD = 1.0
# A pruned search appraises so little that listing a position's actions counts as this many more.
_UPKEEP = 3


def never() -> bool:
    return False


class Effort(NamedTuple):
    # Positions to evaluate. However small this is, the best one is followed to the turn's end.
    positions: int
    # How many settlements each moving tile tries.
    movers: int
    # How many plans to return.
    plans: int = 1
    # Settlements that no tile may take from the supply.
    keep: int = 0
    # Whether it skips most of the actions that gained little at an earlier depth.
    prunes: bool = False


class Plan(NamedTuple):
    worth: float
    # Up to and including the action that draws a card.
    actions: tuple[Action, ...]
    # The position just before that card is drawn.
    position: Position


class _Node(NamedTuple):
    worth: float
    actions: tuple[Action, ...]
    position: Position
    claimable: Hexes
    areas: Areas


# An action, appraised but not yet made: worth, parent, tile, origin, target, areas after it.
# Most are thrown away, so they are bare tuples.
_Step: TypeAlias = tuple[float, _Node, Tile | None, Hex | None, Hex | None, Areas]
# By the layout that they lead to.
_Steps: TypeAlias = dict[Hashable, _Step]
# By the builds and tiles that they leave to play.
_Stages: TypeAlias = dict[Hashable, _Steps]


def make_action(position: Position, action: Action) -> Position:
    """The position after an action. Ending the turn changes no settlement."""
    _, tile, origin, target = action
    if position.nomads and (tile or target):
        return act(position, action)
    if target is None:
        return position
    return use_tile(position, tile, origin, target) if tile else build(position, target)


class Searcher:
    """Plans turns for one seat with one appraiser, and counts the positions that it evaluates."""

    def __init__(self, appraiser: Appraiser, effort: Effort, out_of_time: OutOfTime) -> None:
        self.evaluated = 0
        self._appraiser = appraiser
        self._effort = effort
        self._out_of_time = out_of_time
        self._extras = appraiser.extras
        self._spares: dict[Hexes, list[Hex]] = {}

    def search(self, start: Position) -> list[Plan]:
        """The best ways found to play the rest of the turn, best first. There is always one."""
        budget = self.evaluated + self._effort.positions
        root = self._make_node((), start)
        beam: Iterable[_Node] = [root]
        depth = _count_steps(start)
        pruner = Pruner() if self._effort.prunes else None
        plans: dict[Hexes, Plan] = {}
        while True:
            share = (budget - self.evaluated) // depth if depth > 0 else 0
            limit, depth = self.evaluated + share, depth - 1
            stages: _Stages = {}
            for rank, node in enumerate(beam):
                widen = not rank or (self.evaluated < limit and not self._out_of_time())
                if not widen and rank >= self._effort.plans:
                    break
                position = node.position
                redraws = position.builds_left and not find_builds(position)
                if redraws or not (position.builds_left or find_owed(position)):
                    plan, layout = _conclude(node), position.settlements[start.seat]
                    if layout not in plans or plan.worth > plans[layout].worth:
                        plans[layout] = plan
                if widen and not redraws:
                    self._expand(root, node, stages, pruner)
            if not stages:
                return sorted(plans.values(), key=itemgetter(0), reverse=True)[: self._effort.plans]
            if pruner:
                pruner.remember(_list_gains(stages))
            beam = map(_take, _interleave(stages))

    def appraise(self, actions: tuple[Action, ...], position: Position) -> Plan:
        """The plan for builds and moves that came from elsewhere and led to this position."""
        return _conclude(self._make_node(actions, position))

    def _make_node(self, actions: tuple[Action, ...], position: Position) -> _Node:
        own, claimable = position.settlements[position.seat], find_claimable(position)
        areas = split_areas(own) if self._appraiser.needs_areas else []
        worth = self._appraiser.appraise(own, areas, claimable)
        if self._extras:
            worth += self._extras.weigh(position)
        return _Node(worth, actions, position, claimable, areas)

    def _expand(self, root: _Node, node: _Node, stages: _Stages, pruner: Pruner | None) -> None:
        _, actions, position, _, _ = node
        stirred = NOWHERE
        if pruner:
            stirred = find_stirred(position, actions[-1].target if actions else None)
            self.evaluated += _UPKEEP
        add_steps = self._add_steps_with_extras if self._extras else self._add_steps
        for tile, choices in self._list_choices(root, position):
            steps = stages.setdefault(_find_stage(position, tile), {})
            known = len(steps)
            add_steps(
                node, tile, pruner.narrow(tile, choices, stirred) if pruner else choices, steps
            )
            self.evaluated += len(steps) - known

    def _add_steps(self, node: _Node, tile: Tile | None, choices: Choices, steps: _Steps) -> None:
        appraise, needs_areas = self._appraiser.appraise, self._appraiser.needs_areas
        _, _, position, claimable, areas = node
        own = position.settlements[position.seat]
        for origin, targets in choices.items():
            rest = own if origin is None else own ^ ONLY[origin]
            after = before = lift_settlement(areas, origin) if origin and needs_areas else areas
            for target in unpack(targets):
                layout = rest | ONLY[target]
                if layout not in steps:
                    if needs_areas:
                        after = add_settlement(before, target)
                    worth = appraise(layout, after, claimable)
                    steps[layout] = worth, node, tile, origin, target, after

    def _add_steps_with_extras(
        self, node: _Node, tile: Tile | None, choices: Choices, steps: _Steps
    ) -> None:
        """With Nomads, one layout can come with more gold or less, and an action may keep it."""
        assert self._extras is not None
        appraise, needs_areas = self._appraiser.appraise, self._appraiser.needs_areas
        _, _, position, claimable, areas = node
        own, weigh = position.settlements[position.seat], self._extras.foresee(position, tile)
        room, settles = position.free | own, _get_kind(position, tile) in _SETTLING
        unchanged = 0.0 if settles else appraise(own, areas, claimable)
        for origin, targets in choices.items():
            rest = own if origin is None else own ^ ONLY[origin]
            after = before = lift_settlement(areas, origin) if origin and needs_areas else areas
            for target in unpack(targets) or (None,):
                spot = ONLY[target] if target else NOWHERE
                extra = weigh(spot)
                key = (rest | spot, room, extra) if settles else (own, room ^ spot, extra)
                if key not in steps:
                    if target and settles and needs_areas:
                        after = add_settlement(before, target)
                    worth = appraise(rest | spot, after, claimable) if settles else unchanged
                    steps[key] = worth + extra, node, tile, origin, target, after

    def _list_choices(self, root: _Node, position: Position) -> list[tuple[Tile | None, Choices]]:
        """For each tile: every build, or the moves of the settlements that are missed least."""
        choices: list[tuple[Tile | None, Choices]] = []
        moves: dict[Tile | None, dict[Hex, Hexes]] = {}
        for _, tile, origins, targets in list_options(position):
            if origins:
                if tile not in moves:
                    targets_of = moves[tile] = {}
                for origin in unpack(origins):
                    targets_of[origin] = targets
            elif (targets or tile) and not self._is_too_dear(position, tile):
                choices.append((tile, {None: targets}))
        for tile, targets_of in moves.items():
            movers = [origin for origin in self._rank_spares(root) if origin in targets_of]
            if tile in _SHORT_MOVES:
                # A settlement placed this turn may be a stepping stone.
                placed = unpack(position.settlements[position.seat] & root.position.free)
                movers = movers[: self._effort.movers * _SHORT_MOVE_BREADTH]
                movers += [origin for origin in placed if origin in targets_of]
            else:
                movers = movers[: self._effort.movers]
            choices.append((tile, {origin: targets_of[origin] for origin in movers}))
        return choices

    def _is_too_dear(self, position: Position, tile: Tile | None) -> bool:
        keep = self._effort.keep
        return bool(keep and tile) and count_spare(position, tile) < keep

    def _rank_spares(self, root: _Node) -> list[Hex]:
        """The settlements that the turn began with, those that would be missed least first."""
        own = root.position.settlements[root.position.seat]
        if own not in self._spares:
            self._spares[own] = sorted(
                unpack(own),
                key=lambda origin: self._appraiser.appraise(
                    own ^ ONLY[origin], lift_settlement(root.areas, origin), root.claimable
                ),
                reverse=True,
            )
            self.evaluated += own.bit_count()
        return self._spares[own]


def count_spare(position: Position, tile: Tile | None = None) -> int:
    """The supply that is left once all owed builds are made, and those of this tile."""
    spare = position.count_supply(position.seat) - position.builds_left
    rule = position.board.rules.tiles[tile] if tile else None
    # A Donation that is under way can't be refused.
    begins = isinstance(rule, Builds) and tile is not find_owed(position)
    return spare - rule.steps if rule and begins else spare


def _count_steps(position: Position) -> int:
    rules, ready = position.board.rules, unpack(position.tiles[position.seat].ready)
    tiles = [rules.tiles[position.board.tile_at(home)].steps for home in ready]
    return (
        position.builds_left + sum(tiles) + (position.nomads.steps_left if position.nomads else 0)
    )


def _find_stage(position: Position, tile: Tile | None) -> Hashable:
    """What is left to play after a step with this tile."""
    ready, nomads = position.tiles[position.seat].ready, position.nomads
    if tile is None:
        return position.builds_left - 1, ready
    if nomads and tile is nomads.under_way:
        return position.builds_left, ready, nomads.steps_left
    return position.builds_left, ready ^ keep_first(ready & position.board.locations_of[tile])


def _get_kind(position: Position, tile: Tile | None) -> ActionType:
    return position.board.rules.tiles[tile].action if tile else _BUILD


def _interleave(stages: _Stages) -> list[_Step]:
    """The best step of each stage, then the second best of each, and so on.

    Worth alone would be unfair to a stage that has its best tile still to play.
    """
    ranked = [sorted(steps.values(), key=itemgetter(0), reverse=True) for steps in stages.values()]
    if len(ranked) == 1:
        return ranked[0]
    places = [(place, -step[0], step) for steps in ranked for place, step in enumerate(steps)]
    return [step for _, _, step in sorted(places, key=itemgetter(0, 1))]


def _list_gains(stages: _Stages) -> Gains:
    """What each action gained. Where it was tried more than once, the best parent's try counts."""
    return {
        (tile, origin, target): worth - parent[0]
        for steps in reversed(stages.values())
        for worth, parent, tile, origin, target, _ in reversed(steps.values())
        if target
    }


def _take(step: _Step) -> _Node:
    worth, (_, actions, position, claimable, _), tile, origin, target, areas = step
    action = pack(Action, (_get_kind(position, tile), tile, origin, target))
    # The step was listed as legal, so the base game's checks can be spared.
    is_plain = not position.nomads
    position = (
        settle(position, tile, origin, target) if target and is_plain else act(position, action)
    )
    if origin:
        tiles = position.tiles[position.seat]
        claimable ^= claimable & tiles.ever_taken & ~tiles.held
    return pack(_Node, (worth, (*actions, action), position, claimable, areas))


def _conclude(node: _Node) -> Plan:
    worth, actions, position, _, _ = node
    if position.builds_left:
        return Plan(worth + _OWED_BUILD * position.builds_left, actions, position)
    return Plan(worth, (*actions, END_TURN), position)
