"""Resolvers that read the database, and that a subscription's items can reach."""

from collections.abc import Callable
from typing import Any

from strawberry_django import django_resolver

from api.http.threads import with_sound_connection

# A subscription runs on the event loop. There, this runs a function on a thread.
off_the_loop: Callable[[Callable[[], Any]], Any] = django_resolver(with_sound_connection)
