"""Saying where in a document the cause of a refusal is."""

from collections.abc import Iterator
from contextlib import contextmanager

from engine.errors import Refusal
from games.common.errors import Fault, Problem


@contextmanager
def pointing_at(pointer: str, what: str) -> Iterator[None]:
    """For code that takes one part of the document to be a whole request."""
    try:
        yield
    except (Problem, Refusal) as error:
        problem = error if isinstance(error, Problem) else Problem.from_refusal(error)
        raise move(problem, pointer, f"{what}: {problem.detail}") from None


def move(problem: Problem, pointer: str, detail: str) -> Problem:
    faults = problem.faults or [Fault("", problem.detail)]
    moved = Problem(problem.code, detail, faults=[Fault(pointer + p, d) for p, d in faults])
    moved.params = problem.params
    return moved
