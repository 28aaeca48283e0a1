"""Avoiding CPython's issue 142183, which makes calls at some depths of the stack very slow.

CPython keeps frames in blocks of 16 KB. When a loop's calls cross the end of a block, each call
allocates the next block and frees it again. GraphQL's executor nests its calls deeply enough to
reach the end of a block, and a query can then take five times its usual CPU. This file can go once
every supported Python has the fix.
"""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def with_roomy_stack(work: Callable[[], T]) -> T:
    return work()


# This makes the function's frame just over 256 KB, so CPython allocates a block of 512 KB for it.
# The frames of everything that `work` calls fit into the rest of that block.
with_roomy_stack.__code__ = with_roomy_stack.__code__.replace(co_stacksize=2**15)
