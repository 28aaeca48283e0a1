"""Offering a shape over GraphQL changes nothing for anybody else."""

import subprocess
import sys

import pytest

from api.graphql.schema import SUBJECTS, schema
from games.play.shapes.log import LogEntry
from tests.support.reference import ROOT


def test_a_shape_that_is_derived_afterwards_still_leaves_out_its_empty_fields():
    class Later(LogEntry):
        pass

    assert "gold_paid" not in Later.model_construct(gold_paid=None).model_dump()


@pytest.mark.slow
def test_the_schema_is_the_same_in_another_order_of_imports():
    names = sorted((subject.__name__ for subject in SUBJECTS), reverse=True)
    script = f"import {', '.join(names)}; from api.graphql.schema import schema; print(schema)"
    command = [sys.executable, ROOT / "manage.py", "shell", "--no-imports", "--command", script]

    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout

    assert printed.strip() == str(schema).strip()
