"""A Kingdom of its own, run by the real commands as separate processes."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psycopg
import pytest

from tests.support.client import Api, wait_for
from tests.support.reference import ROOT
from tests.support.services import are_installed, find_port

DATABASE_URL = os.environ.get("DATABASE_URL", "")
REDIS_URL = os.environ.get("REDIS_URL", "")

needs_redis = pytest.mark.skipif(not REDIS_URL, reason="separate roles need REDIS_URL")
needs_servers = pytest.mark.skipif(
    not (DATABASE_URL and are_installed()),
    reason="it needs DATABASE_URL, and PostgreSQL and Redis installed; run `make test-postgres`",
)


class Process(subprocess.Popen):
    log: Path
    origin: str
    port: int

    @property
    def output(self):
        return self.log.read_text()

    def find_secrets(self):
        """The demo app's key and the operator's password, if this start has printed them."""
        return re.findall(r"(?:Demo app key|Operator password) +(\S+)", self.output)

    def answers(self):
        assert self.poll() is None, self.output
        try:
            return httpx.get(f"{self.origin}/healthz", trust_env=False, verify=False).is_success
        except httpx.TransportError:
            return False

    def stop(self, how=signal.SIGTERM):
        self.send_signal(how)
        return self.wait(60)


class Installation:
    """On SQLite by default; given a PostgreSQL server, in a scratch database there.

    Its database starts empty, or as a copy of that of `template`, another installation.
    """

    def __init__(
        self,
        database_url=DATABASE_URL,
        redis_url=REDIS_URL,
        program=None,
        template=None,
        **settings,
    ):
        self.folder = Path(tempfile.mkdtemp(prefix="kingdom-installation-"))
        self.program = program or [sys.executable, str(ROOT / "manage.py")]
        self.server_url, self.name = database_url, f"kingdom_{uuid.uuid4().hex}"
        self.database_url = (
            database_url and urlsplit(database_url)._replace(path=self.name).geturl()
        )
        self.template, self.processes = template, []
        inherited = {
            k: v for k, v in os.environ.items() if not k.startswith(("KINGDOM_", "DJANGO_"))
        }
        self.env = inherited | {
            "KINGDOM_DATA_DIR": str(self.folder / "data"),
            "KINGDOM_REDIS_PREFIX": f"{self.name}:",
            "DATABASE_URL": self.database_url,
            "REDIS_URL": redis_url,
            **{name: str(value) for name, value in settings.items()},
        }

    def __enter__(self):
        source = self.template.name if self.template else "template1"
        self._administer(f"CREATE DATABASE {self.name} TEMPLATE {source}")
        if self.template:
            shutil.copytree(self.template.folder / "data", self.folder / "data")
        return self

    def __exit__(self, *error):
        for process in self.processes:
            process.kill()
            process.wait()
            if error[0]:
                print(f"--- {process.log.name}\n{process.output[-4000:]}", file=sys.stderr)
        self._administer(f"DROP DATABASE {self.name} WITH (FORCE)")
        shutil.rmtree(self.folder)

    def run(self, *arguments, check=True, **env):
        command = [*self.program, *arguments]
        done = subprocess.run(
            command,
            env=self.env | env,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0 or not check, done.stderr
        return done

    def start(self, *arguments):
        log = self.folder / f"{arguments[0]}-{len(self.processes)}.log"
        with log.open("w") as output:
            process = Process(
                [*self.program, *arguments],
                env=self.env,
                cwd=self.folder,
                stdout=output,
                stderr=output,
            )
        process.log = log
        self.processes.append(process)
        return process

    def start_server(self, role, port=None, *options):
        port = port or find_port()
        process = self.start(role, "--port", str(port), *options)
        process.port, process.origin = port, f"http://127.0.0.1:{port}"
        return process

    def listen(self, role="serve", port=None):
        process = self.start_server(role, port)
        # Beside a test that runs a whole cluster, a start gets little of the CPU.
        wait_for(process.answers, 180)
        return process

    def create_app(self, server, name="Tests"):
        return Api(server.origin).using(self.run("create_app", name).stdout.splitlines()[-1])

    def _administer(self, statement):
        if self.server_url:
            with psycopg.connect(self.server_url, autocommit=True) as connection:
                connection.execute(statement)
