"""Private PostgreSQL and Redis servers on loopback.

`python -m tests.support.services COMMAND...` runs a command with DATABASE_URL and REDIS_URL set.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
import redis

from tests.support.client import wait_for


def find_port():
    """A port that the system gives to nobody else while its server starts."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        # The side that hangs up first holds its port for a minute, which stops no server.
        with socket.create_connection(listener.getsockname()):
            listener.accept()[0].close()
        return listener.getsockname()[1]


def find_postgres(program):
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"))
    return str(debian[-1]) if debian else shutil.which(program)


@contextmanager
def freeze(*processes):
    def send(number):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)

    send(signal.SIGSTOP)
    try:
        yield
    finally:
        send(signal.SIGCONT)


def _serves_a_client(process):
    with suppress(psutil.NoSuchProcess):
        return " kingdom_" in " ".join(process.cmdline())
    return False


class Service:
    user = None
    stop_signal = signal.SIGTERM

    def __enter__(self):
        self.port, self.folder = find_port(), tempfile.mkdtemp(prefix="kingdom-service-")
        self.prepare()
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        quiet = subprocess.DEVNULL
        self.process = subprocess.Popen(
            self.command, user=self.user, cwd=self.folder, stdout=quiet, stderr=quiet
        )
        wait_for(self.answers)

    @contextmanager
    def frozen(self, *, but_accepting=False):
        """Stop its processes for a while. If it is `but_accepting`, only open connections hang."""
        parent = psutil.Process(self.process.pid)
        stopped = [] if but_accepting else [parent]
        stopped += [c for c in parent.children() if not but_accepting or _serves_a_client(c)]
        with freeze(*stopped):
            yield

    def stop(self, how=None):
        self.process.send_signal(signal.SIGCONT)
        self.process.send_signal(how or self.stop_signal)
        self.process.wait(60)


class Postgres(Service):
    # PostgreSQL refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    stop_signal = signal.SIGINT

    def prepare(self):
        self.url = f"postgresql://kingdom@127.0.0.1:{self.port}/postgres"
        options = ["-h", "127.0.0.1", "-p", str(self.port), "-k", self.folder, "-N", "300"]
        self.command = [find_postgres("postgres"), "-D", self.folder, *options]
        if self.user:
            shutil.chown(self.folder, self.user)
        options = ["-U", "kingdom", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"]
        initdb = [find_postgres("initdb"), "-D", self.folder, *options]
        subprocess.run(initdb, user=self.user, cwd=self.folder, check=True, capture_output=True)

    def answers(self):
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True

    def execute(self, *statements):
        """Gives the last statement's rows, if it has any."""
        with psycopg.connect(self.url, autocommit=True) as connection:
            cursors = [connection.execute(statement) for statement in statements]
            return cursors[-1].fetchall() if cursors[-1].description else None

    def follow(self, primary):
        """Become the primary's synchronous standby, from a fresh copy of its data."""
        self.stop()
        shutil.rmtree(self.folder)
        options = ["-d", primary.url, "-D", self.folder, "-R", "--checkpoint=fast", "--no-sync"]
        copy = [find_postgres("pg_basebackup"), *options]
        primary.execute(
            "ALTER SYSTEM SET synchronous_standby_names = '*'",
            "ALTER SYSTEM SET wal_retrieve_retry_interval = '200ms'",
            "ALTER SYSTEM SET wal_keep_size = '256MB'",
            "SELECT pg_reload_conf()",
        )
        subprocess.run(copy, user=self.user, cwd="/", check=True, capture_output=True)
        self.start()
        wait_for(primary.has_standby)

    def has_standby(self):
        return self.execute("SELECT 1 FROM pg_stat_replication WHERE sync_state = 'sync'")


class PgBouncer(Service):
    """In transaction mode, and otherwise with its defaults."""

    user = Postgres.user
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    answers = Postgres.answers

    def __init__(self, postgres):
        self.postgres = postgres

    def prepare(self):
        folder = Path(self.folder)
        folder.chmod(0o755)
        (folder / "users").write_text('"kingdom" ""')
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self.postgres.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = trust\nauth_file = users\npool_mode = transaction\n"
        )
        self.url = f"postgresql://kingdom@127.0.0.1:{self.port}/postgres"
        self.command = [self.program, "pgbouncer.ini"]


class Redis(Service):
    def __init__(self, *options):
        self.options = options

    def prepare(self):
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.command = [
            "redis-server",
            "--bind",
            "127.0.0.1",
            "--port",
            str(self.port),
            "--save",
            "",
            *self.options,
        ]

    @contextmanager
    def demoted(self):
        """A replica of another, empty Redis for a while, as in a failover."""
        with Redis() as other, redis.Redis.from_url(self.url) as client:
            client.replicaof("127.0.0.1", other.port)
            yield
            client.replicaof("NO", "ONE")

    def answers(self):
        try:
            with redis.Redis.from_url(self.url) as client:
                return client.ping()
        except redis.ConnectionError:
            return False


def are_installed():
    return bool(find_postgres("postgres") and shutil.which("redis-server"))


if __name__ == "__main__":
    with Postgres() as postgres, Redis() as broker:
        # This server is never killed, so waiting for the disk would test nothing.
        postgres.execute("ALTER SYSTEM SET fsync = off", "SELECT pg_reload_conf()")
        urls = {"DATABASE_URL": postgres.url, "REDIS_URL": broker.url}
        status = subprocess.run(sys.argv[1:], env=os.environ | urls).returncode
    sys.exit(status)
