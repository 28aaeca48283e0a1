"""A network with one hidden layer. It counts in whole numbers, so every machine gets the same."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import chain, compress
from operator import mul, sub
from struct import Struct
from typing import TypedDict

from engine.bots.learned.features import describe
from engine.bots.learned.prospects import Deal
from engine.state import Position

# Weights are stored times this.
SCALE = 1024


class Parameters(TypedDict):
    # For each number of each block, a weight for each hidden unit.
    inputs: Mapping[str, Sequence[Sequence[int]]]
    # For each line of the score sheet, each hidden unit's share in the gold that is yet to come.
    outputs: Mapping[str, Sequence[int]]


class Network:
    """A row of weights is packed into one integer, so that one product serves every unit."""

    def __init__(self, parameters: Parameters) -> None:
        self.outputs = parameters["outputs"]
        units = len(next(iter(self.outputs.values())))
        self._lanes = Struct(f"<{units}i")
        self._signs = int.from_bytes(self._lanes.pack(*[-(2**31)] * units), "little")
        self.inputs = {
            block: list(map(self._pack, rows)) for block, rows in parameters["inputs"].items()
        }

    def _pack(self, row: Sequence[int]) -> int:
        return (int.from_bytes(self._lanes.pack(*row), "little") ^ self._signs) - self._signs

    def unpack(self, packed: int) -> tuple[int, ...]:
        # Adding the sign bits undoes the borrows between lanes, and flipping them the addition.
        raw = ((packed + self._signs) ^ self._signs).to_bytes(self._lanes.size, "little")
        return self._lanes.unpack(raw)


@cache
def load_trained() -> Network:
    """The network that `kingdom train` printed."""
    return Network(json.loads(files(__package__).joinpath("network.json").read_bytes()))


class Valuer:
    """Values positions of one game for one seat."""

    def __init__(self, network: Network, deal: Deal, seat: int) -> None:
        self._network, self._deal, self._seat = network, deal, seat
        self._rows = [row for block in deal.blocks for row in network.inputs[block]]
        shares = zip(*[network.outputs[line] for line in deal.lines], strict=True)
        self._shares = list(map(sum, shares))
        self._numbers, self._sums = [0] * len(self._rows), 0

    def expect_gold(self, position: Position) -> float:
        """The seat's final gold, once `position.seat` has made the last action of its turn."""
        blocks = describe(self._deal, position, self._seat)
        numbers = list(chain.from_iterable(blocks))
        # Plans for one turn have most numbers in common, so only the changes are added.
        changes = list(map(sub, numbers, self._numbers))
        self._sums += sum(map(mul, filter(None, changes), compress(self._rows, changes)))
        self._numbers = numbers
        units = zip(self._network.unpack(self._sums), self._shares, strict=True)
        gain: int = sum([unit * share for unit, share in units if unit > 0])
        return sum([block[0] for block in blocks[: len(self._deal.lines)]]) + gain / SCALE**2
