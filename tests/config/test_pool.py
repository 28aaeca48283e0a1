import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from unittest import mock

import psycopg
import pytest

from config.postgresql.pool import Pool
from tests.support.installation import DATABASE_URL

needs_postgres = pytest.mark.skipif(not DATABASE_URL, reason="it needs DATABASE_URL")


def connect():
    return psycopg.connect(DATABASE_URL, autocommit=True)


@pytest.fixture
def pool():
    with closing(Pool(connect, size=3)) as fresh:
        yield fresh


@needs_postgres
def test_a_sound_connection_is_used_again(pool):
    first = pool.getconn()
    pool.putconn(first)

    with pool.getconn() as second:
        assert second is first


@needs_postgres
def test_connections_that_the_server_has_ended_are_never_handed_out(pool):
    ended = [pool.getconn() for _ in range(3)]
    with connect() as admin:
        for connection in ended:
            pool.putconn(connection)
            admin.execute("SELECT pg_terminate_backend(%s, 60000)", [connection.info.backend_pid])

    with pool.getconn() as connection:
        assert connection.execute("SELECT 1").fetchone() == (1,)
    assert all(connection.closed for connection in ended)


@needs_postgres
def test_a_connection_that_comes_back_in_a_transaction_is_closed(pool):
    connection = pool.getconn()
    connection.execute("BEGIN")

    pool.putconn(connection)

    assert connection.closed


def test_a_silent_server_holds_one_thread_and_the_others_fail_without_it():
    is_trying, may_answer = threading.Event(), threading.Event()

    def connect_slowly():
        is_trying.set()
        may_answer.wait(60)
        return mock.sentinel.connection

    server = mock.Mock(side_effect=psycopg.OperationalError)
    pool = Pool(server, size=3)
    with pytest.raises(psycopg.OperationalError):
        pool.getconn()
    server.side_effect = connect_slowly

    with ThreadPoolExecutor() as threads:
        trying = threads.submit(pool.getconn)
        is_trying.wait(60)
        with pytest.raises(psycopg.OperationalError, match="another thread"):
            pool.getconn()
        may_answer.set()

    assert trying.result() is pool.getconn() is mock.sentinel.connection
