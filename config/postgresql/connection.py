"""A psycopg connection that gives up on a silent server, and knows when it should be replaced."""

import time
from typing import Any, ClassVar

import psycopg
from psycopg import errors
from psycopg.pq import TransactionStatus


class Connection(psycopg.Connection[Any]):
    # TCP keep-alives don't notice a frozen server, since its kernel still answers them.
    wait_seconds: float | None = None
    is_pooled = False
    # When one connection fails, all others that were open at the time have probably failed too.
    _last_spoiled_at: ClassVar[float] = 0

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._opened_at = time.monotonic()

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        """psycopg sends every exchange through here.

        Temporary failures are raised as `OperationalError`, so that callers answer 503.
        """
        try:
            return super().wait(gen, interval, timeout or self.wait_seconds)
        except psycopg.OperationalError:
            # Still being in mid-exchange means that the time ran out.
            if self.pgconn.transaction_status == TransactionStatus.ACTIVE:
                self._spoil_all()
                self.pgconn.finish()
            raise
        except (errors.ReadOnlySqlTransaction, errors.IdleInTransactionSessionTimeout) as error:
            self._spoil_all()
            raise psycopg.OperationalError(str(error)) from error

    def is_sound(self) -> bool:
        """Whether the server has not hung up. This sends nothing, and reads only what has come."""
        try:
            # The first read may get the server's parting message, and only the second the end.
            self.pgconn.consume_input()
            self.pgconn.consume_input()
        except psycopg.OperationalError:
            return False
        return self._opened_at > self._last_spoiled_at

    @staticmethod
    def _spoil_all() -> None:
        Connection._last_spoiled_at = time.monotonic()
