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
from pathlib import Path

import psycopg
import redis

from tests.support.client import wait_for


def find_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def find_postgres(program):
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"))
    return str(debian[-1]) if debian else shutil.which(program)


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


class Redis(Service):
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
        ]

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
        urls = {"DATABASE_URL": postgres.url, "REDIS_URL": broker.url}
        status = subprocess.run(sys.argv[1:], env=os.environ | urls).returncode
    sys.exit(status)
