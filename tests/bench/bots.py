"""Whether thinking bots slow the requests of the embedded mode down."""

import time
from statistics import median

from tests.bench.measuring import Row
from tests.support.client import wait_for
from tests.support.installation import Installation


def measure():
    with Installation("", "") as installation:
        backend = installation.create_app(installation.listen())
        game = backend.start_game(None, None)

        def time_request():
            time.sleep(0.01)
            began = time.perf_counter()
            backend.read(game)
            return 1000 * (time.perf_counter() - began)

        idle = median(time_request() for _ in range(300))
        thinkers = [backend.start_game(*["bot:expert"] * 5) for _ in range(12)]
        wait_for(lambda: all(backend.read(path)["turn"]["number"] > 1 for path in thinkers))
        busy = median(time_request() for _ in range(300))
        assert all(backend.read(path)["status"] == "active" for path in thinkers)
    yield Row(
        "A request while experts think, over one at rest",
        f"{busy:.1f} ms against {idle:.1f} ms",
        busy / idle,
    )
