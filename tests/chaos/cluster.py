"""Two web processes, two workers, a scheduler, PostgreSQL and Redis, and what befalls them."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import redis

from tests.chaos.history import Outage
from tests.support.client import wait_for
from tests.support.installation import Installation
from tests.support.services import Postgres, Redis

WEB_THREADS = 4
CROWD = 8 * WEB_THREADS
SETTINGS = {
    "KINGDOM_WEB_THREADS": WEB_THREADS,
    "KINGDOM_BOT_PROCESSES": 1,
    "KINGDOM_WEBHOOKS_ALLOW_PRIVATE": True,
}


@contextmanager
def start_cluster(history, chance):
    with (
        Postgres() as postgres,
        Redis() as broker,
        Installation(postgres.url, broker.url, **SETTINGS) as installation,
    ):
        yield Cluster(installation, postgres, broker, history, chance)


class Cluster:
    """A killed process is replaced without waiting for it, so faults overlap."""

    def __init__(self, installation, postgres, broker, history, chance):
        self.installation, self.postgres, self.broker = installation, postgres, broker
        self.history, self.chance = history, chance
        installation.run("migrate")
        self.webs = [installation.start_server("web") for _ in range(2)]
        self.workers = [installation.start("worker") for _ in range(2)]
        self.scheduler = installation.start("scheduler")
        backend = installation.create_app(self.webs[0])
        self.backends = [backend.at(web.origin) for web in self.webs]
        self.wait_until_whole()

    def wait_until_whole(self):
        for web in self.webs:
            wait_for(web.answers)
        wait_for(self._are_workers_listening)
        assert self.scheduler.poll() is None, self.scheduler.output[-2000:]

    def kill_web(self):
        number = self.chance.randrange(2)
        web = self.webs[number]
        wait_for(web.answers)
        web.stop(signal.SIGKILL)
        self.webs[number] = self.installation.start_server("web", web.port)

    def kill_worker(self):
        # Otherwise its replacement would hide a worker that an earlier fault had left deaf.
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
        self.broker.process.send_signal(signal.SIGSTOP)
        time.sleep(self.chance.uniform(2.5, 4))
        self.broker.process.send_signal(signal.SIGCONT)

    def restart_postgres(self):
        self._interrupt_postgres(signal.SIGINT)

    def crash_postgres(self):
        """It stops with no checkpoint, and has to recover from its write-ahead log."""
        self._interrupt_postgres(signal.SIGQUIT)

    def _interrupt_postgres(self, how):
        backend = wait_for(
            lambda: [b for b, web in zip(self.backends, self.webs, strict=True) if web.answers()]
        )[0]

        def ask(_):
            began = time.perf_counter()
            response = backend.get("/me")
            return (response.status_code, response.json().get("code")), time.perf_counter() - began

        self.postgres.stop(how)
        try:
            alone = [ask(number) for number in range(5)]
            with ThreadPoolExecutor(CROWD) as crowd:
                together = list(crowd.map(ask, range(CROWD)))
            time.sleep(self.chance.uniform(0, 2))
        finally:
            self.postgres.start()
        back = time.perf_counter()
        wait_for(lambda: backend.get("/me").is_success)
        self.history.outages.append(
            Outage(
                answers=[answer for answer, _ in alone + together],
                seconds_alone=[seconds for _, seconds in alone],
                seconds_in_a_crowd=[seconds for _, seconds in together],
                seconds_to_recover=time.perf_counter() - back,
            )
        )

    def _are_workers_listening(self):
        for worker in self.workers:
            assert worker.poll() is None, worker.output[-2000:]
        with redis.Redis.from_url(self.broker.url) as client:
            return sum(peer["cmd"] == "brpop" for peer in client.client_list()) >= len(self.workers)


FAULTS = (
    Cluster.kill_web,
    Cluster.kill_worker,
    Cluster.restart_redis,
    Cluster.wipe_redis,
    Cluster.freeze_redis,
    Cluster.restart_postgres,
    Cluster.crash_postgres,
)
