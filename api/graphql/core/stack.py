"""Avoiding CPython's issue 142183, which makes calls at some depths of the stack very slow.

CPython keeps frames in blocks of 16 KB. When a loop's calls cross the end of a block, each call
allocates the next block and frees it again. GraphQL's executor runs that deep, and a query whose
fields happened to lie there took five times its usual CPU. This file can go once every supported
Python has the fix.
"""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def with_roomy_stack(work: Callable[[], T]) -> T:
    return work()


# A frame of just over 256 KB gets a block of 512 KB, whose other half holds every frame below it.
with_roomy_stack.__code__ = with_roomy_stack.__code__.replace(co_stacksize=2**15)
