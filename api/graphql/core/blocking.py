"""Resolvers that read the database, and that a subscription's items can reach."""

from collections.abc import Callable
from typing import Any

from strawberry_django import django_resolver

from api.http.threads import with_sound_connection

# In a subscription, which runs on the event loop, this calls its argument on a thread. In a query
# or a mutation it calls it directly.
off_the_loop: Callable[[Callable[[], Any]], Any] = django_resolver(with_sound_connection)
