"""Fitting the network to games, by temporal differences.

Each line of the score sheet has an output of its own, which predicts the gold that it has yet to
gain. Its target blends the predictions for later turns with the line's true final gold.
"""

import numpy as np

from engine.bots.learned.features import LINES
from engine.bots.learned.network import SCALE, Parameters
from games.training.samples import Array, Samples, lay_out_columns

HIDDEN = 64
EPOCHS = 12
_BATCH = 1024
_RATE = 0.004
_DECAY = 0.02
# How much of a turn's target comes from the target after it, and not from the prediction.
_LAMBDA = 0.7
# Outputs are learned in units of this much gold.
_GOLD = 8
# Enough rows to tell each number's mean and spread.
_SURVEYED = 100_000


def fit(samples: Samples, seed: int) -> Parameters:
    rows, left = samples
    columns, chance = lay_out_columns(), np.random.default_rng(seed)
    starts = np.array([columns[line].start for line in LINES])
    gold, in_play = rows[:, starts].astype(np.float32), rows[:, starts + 1]
    network = _Network(rows[chance.permutation(len(rows))[:_SURVEYED]], chance)
    for epoch in range(EPOCHS):
        # The first targets are the true results alone, since nothing is known yet.
        predicted = gold + network.predict(rows) if epoch else gold.copy()
        targets = _find_targets(predicted, gold, left, _LAMBDA if epoch else 1)
        gains, order = (targets - gold) / _GOLD, chance.permutation(len(rows))
        batches = np.array_split(order, -(-len(order) // _BATCH))
        for number, batch in enumerate(batches):
            done = (epoch + number / len(batches)) / EPOCHS
            network.learn(rows[batch], gains[batch], in_play[batch], _RATE * (1 - done))
    inputs = np.rint(SCALE * network.find_input_weights()).astype(int)
    outputs = np.rint(SCALE * _GOLD * network.weights[1].T).astype(int)
    return {
        "inputs": {block: inputs[part].tolist() for block, part in columns.items()},
        "outputs": dict(zip(LINES, outputs.tolist(), strict=True)),
    }


def _find_targets(predicted: Array, gold: Array, left: Array, share: float) -> Array:
    targets = gold.copy()
    predicted[left == 0] = gold[left == 0]
    for turns in range(1, left.max() + 1):
        [now] = np.nonzero(left == turns)
        targets[now] = share * targets[now + 1] + (1 - share) * predicted[now + 1]
    return targets


class _Network:
    """In floating point, with Adam's steps.

    It learns as if each number had a mean of 0 and a spread of 1 where its block is in play. That
    is folded into the weights, which are far fewer than the rows.
    """

    def __init__(self, rows: Array, chance: np.random.Generator) -> None:
        blocks, width = lay_out_columns().values(), rows.shape[1]
        # A block's second number is 1 just when it is in play.
        self._flags = [block.start + 1 for block in blocks]
        self._scales = np.ones((width, 1), np.float32)
        self._shifts = np.zeros((len(blocks), width), np.float32)
        for shifts, block, flag in zip(self._shifts, blocks, self._flags, strict=True):
            if len(present := rows[rows[:, flag] == 1, block]):
                self._scales[block, 0] = 1 / np.maximum(present.std(axis=0), 0.5)
                shifts[block] = -present.mean(axis=0) * self._scales[block, 0]
                self._scales[flag], shifts[flag] = 1, 0
        shapes = ((width, HIDDEN), (HIDDEN, len(LINES)))
        self.weights = [chance.normal(0, 0.05, shape).astype(np.float32) for shape in shapes]
        self._means, self._squares = ([np.zeros_like(w) for w in self.weights] for _ in range(2))
        self._steps = 0

    def find_input_weights(self) -> Array:
        """For the numbers as they are."""
        weights = self._scales * self.weights[0]
        weights[self._flags] += self._shifts @ self.weights[0]
        return weights

    def predict(self, rows: Array) -> Array:
        first, second = self.find_input_weights(), _GOLD * self.weights[1]
        parts = (part.astype(np.float32) for part in np.array_split(rows, -(-len(rows) // _BATCH)))
        return np.concatenate([np.maximum(part @ first, 0) @ second for part in parts])

    def learn(self, rows: Array, gains: Array, in_play: Array, rate: float) -> None:
        inputs = rows.astype(np.float32)
        hidden = np.maximum(inputs @ self.find_input_weights(), 0)
        error = (hidden @ self.weights[1] - gains) * in_play / len(rows)
        raw = inputs.T @ (error @ self.weights[1].T * (hidden > 0))
        slopes = self._scales * raw + self._shifts.T @ raw[self._flags], hidden.T @ error
        self._steps += 1
        for weights, slope, mean, square in zip(
            self.weights, slopes, self._means, self._squares, strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope**2 - square)
            spread = np.sqrt(square / (1 - 0.999**self._steps)) + 1e-8
            weights -= rate * (mean / (1 - 0.9**self._steps) / spread + _DECAY * weights)
