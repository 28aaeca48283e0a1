"""Reading REDIS_URL once, for both of its clients. Each would read its options differently."""

from typing import Any, NamedTuple
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from django.core.exceptions import ImproperlyConfigured
from redis.connection import parse_url

from config.environment import read

_CERTIFICATE_RULES = ("required", "optional", "none")


class RedisAddress(NamedTuple):
    # For redis-py, with every option.
    url: str = ""
    # For Celery, which takes the database in the path and TLS options apart.
    broker_url: str = "memory://localhost/"
    tls: dict[str, Any] | None = None


def read_redis_address() -> RedisAddress:
    url = read("REDIS_URL", "")
    if not url:
        return RedisAddress()
    if not url.startswith(("redis://", "rediss://")):
        raise ImproperlyConfigured("REDIS_URL must begin with redis:// or rediss://.")
    try:
        parts = urlsplit(url)
        query = _read_query(parts.query, is_tls=parts.scheme == "rediss")
        url = parts._replace(query=urlencode(query)).geturl()
        options = parse_url(url)  # type: ignore[no-untyped-call]
    except ValueError:
        raise ImproperlyConfigured("REDIS_URL is not a valid URL.") from None
    tls = {name: value for name, value in options.items() if name.startswith("ssl_")}
    # redis-py also takes these two from the query, and Celery only from before the host.
    user, password = (quote(options.get(name, ""), safe="") for name in ("username", "password"))
    login = f"{user}:{password}@" if user or password else ""
    broker_url = f"redis://{login}{parts.netloc.rpartition('@')[2]}/{options.get('db', 0)}"
    return RedisAddress(url, broker_url, tls or None)


def _read_query(text: str, *, is_tls: bool) -> dict[str, str]:
    query = dict(parse_qsl(text))
    if not is_tls:
        return {name: value for name, value in query.items() if not name.startswith("ssl_")}
    # Celery spells these CERT_REQUIRED, and redis-py `required`.
    rule = query.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
    if rule not in _CERTIFICATE_RULES:
        raise ImproperlyConfigured("In REDIS_URL, ssl_cert_reqs is required, optional or none.")
    return {"ssl_check_hostname": str(rule != "none"), **query, "ssl_cert_reqs": rule}
