"""How hard to fuzz. A long run: KINGDOM_FUZZ_EFFORT=9 KINGDOM_FUZZ_SEED=7 pytest tests/input"""

import os

from hypothesis import HealthCheck, Phase, given, seed, settings

EFFORT = int(os.environ.get("KINGDOM_FUZZ_EFFORT", "1"))
SEED = int(os.environ.get("KINGDOM_FUZZ_SEED", "0"))


def fuzz(examples, **strategies):
    """`given`, seeded, and with nothing that depends on the machine's speed or on earlier runs."""
    options = settings(
        max_examples=examples * EFFORT,
        database=None,
        deadline=None,
        phases=[Phase.explicit, Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    return lambda test: seed(SEED)(options(given(**strategies)(test)))
