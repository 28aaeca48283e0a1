"""Reading settings from the environment, with a plain message for each mistake."""

import csv
import os
import secrets
import sqlite3
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import unquote, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock
from pydantic import BeforeValidator, PositiveInt, TypeAdapter, ValidationError

from config.push_contact import find_contact_fault

T = TypeVar("T")

SQLITE = "django.db.backends.sqlite3"
POSTGRESQL = "config.postgresql"
_CONNECTION_OPTIONS = {
    # Left to the system, a connection to a host that has vanished hangs for many minutes.
    "connect_timeout": 3,
    "keepalives_idle": 5,
    "keepalives_interval": 1,
    "tcp_user_timeout": 10_000,
    # Of several hosts, this picks the primary. It also refuses one that a failover left read-only.
    "target_session_attrs": "read-write",
    # PostgreSQL can then prepare a statement that comes again and again.
    "server_side_binding": True,
}


def read(name: str, default: T, kind: Any = None) -> T:
    """A variable, which pydantic reads as `kind`, or else as the type of its default."""
    if not (text := os.environ.get(name, "").strip()):
        return default
    kind = kind or (PositiveInt if type(default) is int else type(default))
    given = _split(text) if isinstance(default, list) else text
    try:
        value: T = TypeAdapter(kind).validate_python(given)
    except ValidationError as error:
        raise ImproperlyConfigured(
            f"{name} can't be {text!r}. {error.errors()[0]['msg']}."
        ) from None
    return value


def one_of(*choices: str) -> Any:
    return Annotated[Literal[choices], BeforeValidator(str.lower)]


def check_production() -> None:
    """Name all that is missing at once, so that it takes one try to fix."""
    required = ("DATABASE_URL", "REDIS_URL", "KINGDOM_SECRET_KEY", "KINGDOM_ALLOWED_HOSTS")
    faults = [f"{name} is not set" for name in required if not read(name, "")]
    secret = read("KINGDOM_SECRET_KEY", "")
    if secret and (len(secret) < 50 or len(set(secret)) < 5):
        faults.append("KINGDOM_SECRET_KEY must be at least 50 random characters")
    if read("KINGDOM_DEBUG", False):
        faults.append("KINGDOM_DEBUG must be off")
    if read("KINGDOM_HTTPS", True) and not read("KINGDOM_TRUSTED_PROXIES", ""):
        faults.append(
            "KINGDOM_TRUSTED_PROXIES must name the TLS proxy (or set KINGDOM_HTTPS=false)"
        )
    if fault := find_contact_fault(read_push_contact()):
        faults.append(fault)
    if faults:
        raise ImproperlyConfigured(f"With KINGDOM_ENV=production: {'; '.join(faults)}.")


def read_push_contact() -> str:
    hosts = read("KINGDOM_ALLOWED_HOSTS", ["localhost"])
    return read("KINGDOM_PUSH_CONTACT", f"https://{hosts[0].lstrip('.')}")


def find_data_dir() -> Path:
    """The default never depends on the working directory, so every command finds the same data."""
    if chosen := read("KINGDOM_DATA_DIR", ""):
        return Path(chosen).expanduser().resolve()
    root = Path(__file__).resolve().parent.parent
    if (root / "manage.py").is_file():
        return root / ".data"
    return Path(read("XDG_DATA_HOME", "~/.local/share")).expanduser() / "kingdom"


def read_secret(data_dir: Path) -> str:
    if given := read("KINGDOM_SECRET_KEY", ""):
        return given
    path = _create(data_dir) / "secret_key"
    with FileLock(data_dir / "secret_key.lock"):
        if not path.exists() or not path.read_text():
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()


def read_database(data_dir: Path) -> dict[str, Any]:
    url = read("DATABASE_URL", "")
    if not url:
        if sqlite3.sqlite_version_info < (3, 35):
            raise ImproperlyConfigured(
                f"This Python has SQLite {sqlite3.sqlite_version}, and Kingdom needs 3.35 or "
                "later. Use a newer Python, or set DATABASE_URL."
            )
        path = _create(data_dir) / "kingdom.sqlite3"
        # The file holds the seeds of running games, so create it as private. Don't open one that
        # exists, since closing it would drop SQLite's locks on it.
        if not path.exists():
            path.touch(mode=0o600)
        options = {
            # Taking the write lock up front is what stands in for row locks.
            "transaction_mode": "IMMEDIATE",
            "timeout": 8,
            # On macOS, only `fullfsync` makes the drive write its own cache out.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
        }
        return {"ENGINE": SQLITE, "NAME": path, "OPTIONS": options, "CONN_MAX_AGE": None}
    if not url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured("DATABASE_URL must begin with postgres:// or postgresql://.")
    try:
        database: dict[str, Any] = environ.Env.db_url_config(url, engine=POSTGRESQL)
    except ValueError:
        raise ImproperlyConfigured("DATABASE_URL is not a valid URL.") from None
    # The folder of a Unix socket is written as a host with %2F for each slash.
    host = urlsplit(url).netloc.rpartition("@")[2]
    if host.upper().startswith("%2F"):
        database["HOST"] = unquote(host.partition(":")[0])
    options = {**_CONNECTION_OPTIONS, **database.get("OPTIONS", {})}
    return database | {
        "OPTIONS": options,
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
        # PgBouncer may give a cursor's next fetch to another session.
        "DISABLE_SERVER_SIDE_CURSORS": True,
    }


def _split(text: str) -> list[str]:
    """Commas separate the items. One that holds a comma, as a key may, goes in double quotes."""
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    return [item.strip() for row in rows for item in row if item.strip()]


def _create(data_dir: Path) -> Path:
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"KINGDOM_DATA_DIR can't be used: {error}") from None
    if not os.access(data_dir, os.W_OK):
        raise ImproperlyConfigured(f"KINGDOM_DATA_DIR is not writable: {data_dir}")
    return data_dir
