"""`kingdom migrate`, with the last migration still to be applied."""

import psycopg
from django.db.migrations.loader import MigrationLoader

from tests.support.installation import needs_servers


def step_back(installation):
    graph = MigrationLoader(None).graph
    [(_, before)] = graph.node_map[graph.leaf_nodes("games")[0]].parents
    installation.run("migrate", "games", before, "--skip-checks")


def test_it_names_the_roles_that_still_run_and_goes_ahead_once_they_have_stopped(installation):
    server = installation.listen()
    step_back(installation)

    refused = installation.run("migrate", check=False)
    server.stop()

    assert refused.returncode == 1
    assert "still running: scheduler, web, worker" in refused.stderr
    assert "Applying games." in installation.run("migrate").stdout


@needs_servers
def test_it_gives_up_on_a_lock_and_names_its_holder(installation):
    step_back(installation)

    with psycopg.connect(installation.database_url, application_name="pg_dump") as dump:
        # As a dump does.
        tables = dump.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        dump.execute(f"LOCK TABLE {', '.join(name for [name] in tables)} IN ACCESS SHARE MODE")
        refused = installation.run("migrate", check=False)

        assert refused.returncode == 1
        assert f"pg_dump (process {dump.info.backend_pid}," in refused.stderr
    installation.run("migrate")
