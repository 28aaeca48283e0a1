from datetime import UTC, datetime

import pytest


@pytest.fixture
def march(time_machine):
    """Ask for it before a client, whose session would otherwise have expired."""
    time_machine.move_to(datetime(2030, 3, 1, 12, tzinfo=UTC))
