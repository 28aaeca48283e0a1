"""Fitting the network to games, by temporal differences.

Each line of the score sheet has an output of its own, which predicts the gold that it has yet to
gain. Its target blends the predictions for later turns with the line's true final gold.
"""

from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from engine.bots.learned.features import LINES
from engine.bots.learned.network import SCALE, Layers, Parameters
from games.training.self_play import Story

Array = Any

HIDDEN = 64
EPOCHS = 24
_BATCH = 512
_RATE = 0.004
_DECAY = 0.02
# How much of a turn's target comes from the target after it, and not from the prediction.
_LAMBDA = 0.8
# Outputs are learned in units of this much gold.
_GOLD = 8


class Samples:
    """Every moment of every story, as a row with a block of columns for each line."""

    def __init__(self) -> None:
        self._stories: list[dict[int, Array]] = []

    def add(self, stories: Iterable[Story]) -> None:
        for lines, moments in stories:
            blocks = (np.array(block, np.int8) for block in zip(*moments, strict=True))
            self._stories.append(dict(zip(map(LINES.index, lines), blocks, strict=True)))

    def tabulate(self) -> tuple[Array, list[int], Array]:
        """The rows, the column at which each block begins, and each row's turns until the end."""
        widths = {line: block.shape[1] for story in self._stories for line, block in story.items()}
        starts = [0, *accumulate(widths.get(line, 2) for line in range(len(LINES)))]
        left = np.concatenate([np.arange(len(story[0]))[::-1] for story in self._stories])
        rows, top = np.zeros((len(left), starts[-1]), np.int8), 0
        for story in self._stories:
            for line, block in story.items():
                rows[top : top + len(block), starts[line] : starts[line + 1]] = block
            top += len(story[0])
        return rows, starts, left


def fit(samples: Samples, seed: int) -> Parameters:
    rows, starts, left = samples.tabulate()
    chance = np.random.default_rng(seed)
    gold = rows[:, starts[:-1]].astype(np.float32)
    in_play = rows[:, np.array(starts[:-1]) + 1].astype(np.float32)
    network = _Network(_find_standard(rows[::7], starts), chance)
    for epoch in range(EPOCHS):
        # The first targets are the true results alone, since nothing is known yet.
        targets = _find_targets(gold + network.predict(rows), gold, left, _LAMBDA if epoch else 1)
        gains, order = (targets - gold) / _GOLD, chance.permutation(len(rows))
        for batch in np.array_split(order, -(-len(order) // _BATCH)):
            network.learn(rows[batch], gains[batch], in_play[batch], _RATE * (1 - epoch / EPOCHS))
    inputs = np.rint(SCALE * network.standard @ network.weights[0]).astype(int)
    outputs = np.rint(SCALE * _GOLD * network.weights[1].T).astype(int)
    return {
        line: Layers(inputs[starts[n] : starts[n + 1]].tolist(), outputs[n].tolist())
        for n, line in enumerate(LINES)
    }


def _find_standard(rows: Array, starts: list[int]) -> Array:
    """A matrix that gives each number a mean of 0 and a spread of 1 where its line is in play."""
    standard = np.eye(starts[-1], dtype=np.float32)
    for start, stop in pairwise(starts):
        # A block's second number is 1 just when its line is in play.
        if len(present := rows[rows[:, start + 1] == 1].astype(np.float32)):
            for column in {*range(start, stop)} - {start + 1}:
                spread = max(present[:, column].std(), 0.5)
                standard[column, column] = 1 / spread
                standard[start + 1, column] = -present[:, column].mean() / spread
    return standard


def _find_targets(predicted: Array, gold: Array, left: Array, share: float) -> Array:
    targets = gold.copy()
    predicted[left == 0] = gold[left == 0]
    for turns in range(1, left.max() + 1):
        [now] = np.nonzero(left == turns)
        targets[now] = share * targets[now + 1] + (1 - share) * predicted[now + 1]
    return targets


class _Network:
    """In floating point, with Adam's steps."""

    def __init__(self, standard: Array, chance: np.random.Generator) -> None:
        self.standard, self._steps = standard, 0
        shapes = ((len(standard), HIDDEN), (HIDDEN, len(LINES)))
        self.weights = [chance.normal(0, 0.07, shape).astype(np.float32) for shape in shapes]
        self._means, self._squares = ([np.zeros_like(w) for w in self.weights] for _ in range(2))

    def predict(self, rows: Array) -> Array:
        first, second = self.standard @ self.weights[0], _GOLD * self.weights[1]
        parts = np.array_split(rows, -(-len(rows) // 10_000))
        return np.concatenate([np.maximum(part @ first, 0) @ second for part in parts])

    def learn(self, rows: Array, gains: Array, in_play: Array, rate: float) -> None:
        inputs = rows @ self.standard
        hidden = np.maximum(inputs @ self.weights[0], 0)
        error = (hidden @ self.weights[1] - gains) * in_play / len(rows)
        slopes = inputs.T @ np.where(hidden > 0, error @ self.weights[1].T, 0), hidden.T @ error
        self._steps += 1
        for weights, slope, mean, square in zip(
            self.weights, slopes, self._means, self._squares, strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope**2 - square)
            spread = np.sqrt(square / (1 - 0.999**self._steps)) + 1e-8
            weights -= rate * (mean / (1 - 0.9**self._steps) / spread + _DECAY * weights)
