import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from config import environment
from config.redis_url import read_redis_address


@pytest.mark.parametrize(
    ("name", "value", "read"),
    [
        ("LIMIT", "many", lambda folder: environment.read("LIMIT", 1)),
        ("LIMIT", "0", lambda folder: environment.read("LIMIT", 1)),
        ("FLAG", "maybe", lambda folder: environment.read("FLAG", False)),
        ("ENV", "prod", lambda folder: environment.read("ENV", "a", environment.one_of("a", "b"))),
        ("REDIS_URL", "localhost", lambda folder: read_redis_address()),
        (
            "DATABASE_URL",
            "mysql://a:hunter2@b/c",
            lambda folder: environment.read_database(folder),
        ),
        (
            "DATABASE_URL",
            "postgres://a:hunter2@b:x/c",
            lambda folder: environment.read_database(folder),
        ),
    ],
)
def test_a_wrong_setting_is_named_without_its_password(monkeypatch, tmp_path, name, value, read):
    monkeypatch.setenv(name, value)

    with pytest.raises(ImproperlyConfigured, match=name) as caught:
        read(tmp_path)

    assert "hunter2" not in str(caught.value)


def test_the_secret_is_generated_once_and_kept_private(monkeypatch, tmp_path):
    monkeypatch.delenv("KINGDOM_SECRET_KEY", raising=False)

    secret = environment.read_secret(tmp_path / "one")

    assert len(secret) >= 50
    assert (
        environment.read_secret(tmp_path / "one")
        == secret
        != environment.read_secret(tmp_path / "two")
    )
    assert (tmp_path / "one" / "secret_key").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("text", "keys"),
    [("", []), ("one", ["one"]), (" one, two,\n", ["one", "two"]), ('a, "b,c"', ["a", "b,c"])],
)
def test_earlier_secret_keys_reach_django(monkeypatch, text, keys):
    monkeypatch.setenv("KINGDOM_SECRET_KEY_FALLBACKS", text)

    assert runpy.run_path("config/settings.py")["SECRET_KEY_FALLBACKS"] == keys


@pytest.mark.parametrize(
    ("name", "value", "traces"),
    [
        ("OTEL_TRACES_EXPORTER", "", True),
        ("OTEL_TRACES_EXPORTER", "console, OTLP", True),
        ("OTEL_TRACES_EXPORTER", "none", False),
        ("OTEL_TRACES_EXPORTER", " None", False),
        ("OTEL_SDK_DISABLED", "TRUE", False),
        ("OTEL_SDK_DISABLED", "false", True),
    ],
)
def test_opentelemetrys_own_switches_turn_tracing_off(monkeypatch, name, value, traces):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "http://127.0.0.1:4318")
    monkeypatch.setenv(name, value)

    assert runpy.run_path("config/settings.py")["KINGDOM_TRACING"] == traces


def test_a_sockets_folder_is_decoded(monkeypatch, tmp_path):
    monkeypatch.setenv("DATABASE_URL", "postgresql://me@%2Frun%2FPostgres:5433/kingdom")

    database = environment.read_database(tmp_path)

    assert [database[name] for name in ("HOST", "PORT", "NAME")] == [
        "/run/Postgres",
        5433,
        "kingdom",
    ]


def test_an_old_sqlite_is_refused_by_name(monkeypatch, tmp_path):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))

    with pytest.raises(ImproperlyConfigured, match=r"needs 3\.35"):
        environment.read_database(tmp_path)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="it is about the embedded database")
def test_a_commit_reaches_the_drive_on_macos_too(db):
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA fullfsync").fetchone() == (1,)
