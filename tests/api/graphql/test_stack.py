import resource

from api.graphql.core.stack import with_roomy_stack

CALLS = 5000


def count_page_faults(depth):
    """Each block of frames that CPython allocates causes at least one."""
    if depth:
        return count_page_faults(depth - 1)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    for _ in range(CALLS):
        do_nothing()
    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before


def do_nothing():
    pass


def test_calls_allocate_no_memory_at_any_depth():
    faults = with_roomy_stack(lambda: [count_page_faults(depth) for depth in range(400)])
    assert max(faults) < CALLS / 2
