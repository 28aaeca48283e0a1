"""Tuning the bots' weights by self-play, with SPSA.

Each trial nudges every weight up or down at random, and plays that bot against the one with the
opposite nudges, on one deal from both seats. The weights then move toward the winner, in proportion
to its margin. One trial is nearly all noise; thousands of them add up to a gradient.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from math import exp
from random import Random
from statistics import fmean

from engine.bots import make_bot
from engine.bots.planner import Strength
from engine.bots.search import Effort
from engine.bots.weights import Weights
from games.training.matches import draw_deal, play_deal
from games.training.workers import Mapper

# Trials between two updates. It is fixed, so that the result is the same on any number of cores.
BATCH = 50

# A narrow search: it plays several times as many games as `hard` would, in much the same style.
_EFFORT = Effort(positions=250, movers=1)
# Weights change by factors, so that they stay positive and their units don't matter.
_NUDGE = 0.4
# These multiply a tile's whole worth, up to three times over, so they get half a nudge.
_DELICATE = frozenset({"mover_when_spreading", "mover_when_gathering"})


def tune(
    start: Weights, trials: int, rate: float, seed: int, run: Mapper
) -> Iterator[tuple[int, Weights]]:
    """The trials played so far and the weights that they led to, after each batch.

    `rate` is the nudges moved for each gold of margin. It falls to zero, so the weights settle.
    """
    weights = start
    for done in range(0, trials, BATCH):
        numbers = range(done, min(done + BATCH, trials))
        pace = rate * (1 - done / trials)
        pulls = list(run(partial(_play_trial, weights, seed), numbers))
        weights = _nudge(weights, [pace * sum(pull) for pull in zip(*pulls, strict=True)])
        yield numbers.stop, weights


def _play_trial(weights: Weights, seed: int, number: int) -> list[float]:
    """How hard one deal pulls on each weight."""
    signs = Random(f"{seed}:{number}").choices((-1, 1), k=len(weights))
    up, down = (
        make_bot(Strength(_EFFORT, weights=_nudge(weights, [way * sign for sign in signs])))
        for way in (1, -1)
    )
    results = play_deal(up, down, draw_deal("tuning", seed, number, seats=2))
    margin = fmean(result.margin for result in results)
    return [margin * sign for sign in signs]


def _nudge(weights: Weights, steps: Sequence[float]) -> Weights:
    return Weights._make(
        weight * exp(step * (_NUDGE / 2 if name in _DELICATE else _NUDGE))
        for name, weight, step in zip(Weights._fields, weights, steps, strict=True)
    )
