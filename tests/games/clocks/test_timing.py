from datetime import timedelta
from random import Random

from games.clocks.timing import Span, count_seconds, find_end
from tests.games.clocks.conftest import START


def at(second):
    return None if second is None else START + timedelta(seconds=second)


def test_a_clock_runs_in_just_the_seconds_that_no_pause_covers():
    chance = Random(1)
    for _ in range(500):
        starts = [chance.randrange(-10, 40) for _ in range(chance.randrange(5))]
        pauses = [(s, None if chance.random() < 0.1 else s + chance.randrange(15)) for s in starts]
        running = [
            second
            for second in range(200)
            if not any(a <= second and (b is None or second < b) for a, b in pauses)
        ]
        spans, length = [Span(at(a), at(b)) for a, b in pauses], chance.randrange(1, 30)

        end = running[length - 1] + 1 if len(running) >= length else None
        assert find_end(START, timedelta(seconds=length), spans) == at(end)
        assert count_seconds(START, at(length), spans) == sum(s < length for s in running)
