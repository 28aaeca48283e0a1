"""Two web processes, two workers, a scheduler, Redis, two PostgreSQL servers, and their faults."""

import asyncio
import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from uuid import uuid4

import httpx
import psutil
import psycopg
import redis

from tests.chaos.history import Outage
from tests.support.client import wait_for
from tests.support.installation import Installation
from tests.support.light import FIRST_GAME, LightClient, write_request
from tests.support.services import Postgres, Redis, freeze

CROWD = 32
# Longer than any time-out that the service has for the database.
FREEZE_SECONDS = 6
SETTINGS = {
    "KINGDOM_BOT_PROCESSES": 1,
    "KINGDOM_WEBHOOKS_ALLOW_PRIVATE": True,
}
WRITING_BATCH = """SELECT client_port FROM pg_stat_activity
WHERE wait_event = 'relation' AND query LIKE 'WITH step_0%' ORDER BY query_start"""


@contextmanager
def start_cluster(history, chance):
    with Postgres() as postgres, Postgres() as standby, Redis() as broker:
        standby.follow(postgres)
        hosts = ",".join(f"127.0.0.1:{server.port}" for server in (postgres, standby))
        url = f"postgresql://kingdom@{hosts}/postgres?target_session_attrs=read-write"
        with Installation(url, broker.url, **SETTINGS) as installation:
            yield Cluster(installation, postgres, standby, broker, history, chance)


class Cluster:
    """A killed process is replaced without waiting for it, so faults overlap."""

    def __init__(self, installation, postgres, standby, broker, history, chance):
        self.installation, self.broker = installation, broker
        self.postgres, self.standby = postgres, standby
        self.history, self.chance = history, chance
        installation.run("migrate")
        self.webs = [installation.start_server("web") for _ in range(2)]
        self.workers = [installation.start("worker") for _ in range(2)]
        self.scheduler = installation.start("scheduler")
        backend, other = (installation.create_app(self.webs[0], name) for name in ("Ours", "Other"))
        self.backends = [backend.at(web.origin) for web in self.webs]
        # An app whose games no check looks at, for probes and floods.
        self.others = [other.at(web.origin) for web in self.webs]
        self.wait_until_whole()

    def wait_until_whole(self):
        for web in self.webs:
            wait_for(web.answers)
        wait_for(self._are_workers_listening)
        assert self.scheduler.poll() is None, self.scheduler.output[-2000:]

    def kill_web(self):
        web = self.chance.choice(self.webs)
        wait_for(web.answers)
        self._replace(web)

    def kill_web_in_a_batch(self):
        with self._catch_in_a_batch() as (web, _):
            self._replace(web)

    def freeze_web_in_a_batch(self):
        """Its write goes through, so it freezes with the whole batch locked and not committed."""
        with self._catch_in_a_batch() as (web, let_write), freeze(web):
            let_write()
            time.sleep(FREEZE_SECONDS)

    def _replace(self, web):
        web.stop(signal.SIGKILL)
        self.webs[self.webs.index(web)] = self.installation.start_server("web", web.port)

    @contextmanager
    def _catch_in_a_batch(self):
        """Hold up a batch's write, and give its process and a function that lets the write go on.

        In case the checked games are all idle, the other app sends moves too.
        """
        for web in self.webs:
            wait_for(web.answers)
        backend, name = self.others[0], uuid4().hex
        player = backend.add_player(name)
        game = backend.start_game(name, "bot:random", setup=FIRST_GAME)

        def move():
            with suppress(httpx.TransportError):
                player.play(game, "E4", "undo", key=uuid4().hex)

        with (
            psycopg.connect(self.installation.database_url) as database,
            ThreadPoolExecutor() as pool,
        ):
            database.execute("LOCK TABLE games_idempotencykey IN SHARE MODE")
            time.sleep(0.3)
            pool.submit(move)
            [(port,), *_] = wait_for(lambda: self.postgres.execute(WRITING_BATCH))
            [web] = [web for web in self.webs if port in _list_ports(web)]
            yield web, database.rollback
            database.rollback()

    def kill_worker(self):
        # Otherwise its replacement would hide a worker that an earlier fault had left disconnected.
        wait_for(self._are_workers_listening)
        number = self.chance.randrange(2)
        self.workers[number].stop(signal.SIGKILL)
        self.workers[number] = self.installation.start("worker")

    def restart_redis(self):
        """It saves nothing, so it comes back empty."""
        self.broker.stop(signal.SIGKILL)
        time.sleep(self.chance.uniform(0.2, 2))
        self.broker.start()

    def wipe_redis(self):
        with redis.Redis.from_url(self.broker.url) as client:
            client.flushall()

    def freeze_redis(self):
        """For longer than any time-out that the service has for it."""
        with self.broker.frozen():
            time.sleep(self.chance.uniform(2.5, 4))

    def fail_redis_over(self):
        with self.broker.demoted():
            time.sleep(self.chance.uniform(1, 3))

    def kill_scheduler(self):
        assert self.scheduler.poll() is None, self.scheduler.output[-2000:]
        self.scheduler.stop(signal.SIGKILL)
        self.scheduler = self.installation.start("scheduler")

    def freeze_web(self):
        with freeze(self.chance.choice(self.webs)):
            time.sleep(FREEZE_SECONDS)

    def freeze_worker(self):
        with freeze(self.chance.choice(self.workers)):
            time.sleep(FREEZE_SECONDS)

    def overload_webs(self):
        """Another app sends each web process many more requests at once than it can queue."""
        key = self.others[0].headers["Authorization"].removeprefix("Bearer ")
        request = write_request(key, "GET", "/games?limit=100")

        async def flood(web):
            client = LightClient(web.port)
            statuses = await client.flood(lambda: request, rate=400, seconds=2, timeout=15)
            client.close()
            return statuses

        async def flood_both():
            return await asyncio.gather(*map(flood, self.webs))

        for web in self.webs:
            wait_for(web.answers)
        self.history.floods += map(Counter, asyncio.run(flood_both()))

    def freeze_postgres(self):
        self._probe_outage(self.postgres.frozen(), seconds=FREEZE_SECONDS, hangs=True)

    def silence_connections(self):
        """Those that are open hang, and new ones work, as when a network drops its state."""
        with self.postgres.frozen(but_accepting=True):
            time.sleep(FREEZE_SECONDS)

    def fail_postgres_over(self):
        wait_for(self.postgres.has_standby)
        self.postgres.stop(signal.SIGQUIT)
        self.postgres, self.standby = self.standby, self.postgres
        self.postgres.execute("SELECT pg_promote()")
        self.standby.follow(self.postgres)

    def restart_postgres(self):
        self._interrupt_postgres(signal.SIGINT)

    def crash_postgres(self):
        """It stops with no checkpoint, and has to recover from its write-ahead log."""
        self._interrupt_postgres(signal.SIGQUIT)

    def _interrupt_postgres(self, how):
        @contextmanager
        def stopped():
            self.postgres.stop(how)
            try:
                yield
            finally:
                self.postgres.start()

        self._probe_outage(stopped(), seconds=self.chance.uniform(0, 2))

    def _probe_outage(self, outage, seconds, hangs=False):
        """Send requests while the database is away, for at least this long."""
        backend = wait_for(
            lambda: [b for b, web in zip(self.backends, self.webs, strict=True) if web.answers()]
        )[0]

        def ask(_):
            began = time.perf_counter()
            response = backend.get("/me")
            return (response.status_code, response.json().get("code")), time.perf_counter() - began

        with outage:
            ends_at = time.monotonic() + seconds
            alone = [ask(number) for number in range(5) if not number or time.monotonic() < ends_at]
            with ThreadPoolExecutor(CROWD) as crowd:
                together = list(crowd.map(ask, range(CROWD)))
            time.sleep(max(0, ends_at - time.monotonic()))
        back = time.perf_counter()
        wait_for(lambda: backend.get("/me").is_success)
        self.history.outages.append(
            Outage(
                answers=[answer for answer, _ in alone + together],
                seconds_alone=[seconds for _, seconds in alone],
                seconds_in_a_crowd=[seconds for _, seconds in together],
                seconds_to_recover=time.perf_counter() - back,
                hangs=hangs,
            )
        )

    def _are_workers_listening(self):
        for worker in self.workers:
            assert worker.poll() is None, worker.output[-2000:]
        with redis.Redis.from_url(self.broker.url) as client:
            return sum(peer["cmd"] == "brpop" for peer in client.client_list()) >= len(self.workers)


def _list_ports(process):
    return [link.laddr.port for link in psutil.Process(process.pid).net_connections("tcp")]


FAULTS = (
    Cluster.kill_web,
    Cluster.kill_worker,
    Cluster.restart_redis,
    Cluster.wipe_redis,
    Cluster.freeze_redis,
    Cluster.restart_postgres,
    Cluster.crash_postgres,
    Cluster.fail_redis_over,
    Cluster.kill_scheduler,
    Cluster.freeze_web,
    Cluster.freeze_worker,
    Cluster.overload_webs,
    Cluster.freeze_postgres,
    Cluster.silence_connections,
    Cluster.fail_postgres_over,
    Cluster.kill_web_in_a_batch,
    Cluster.freeze_web_in_a_batch,
)
