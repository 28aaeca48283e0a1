"""Django's settings, from the environment. docs/operations.md lists the variables."""

from datetime import timedelta
from pathlib import Path
from typing import Annotated

from django.utils.translation import to_language
from pydantic import Field, IPvAnyNetwork, NonNegativeInt

from config.environment import (
    check_production,
    find_data_dir,
    one_of,
    read,
    read_database,
    read_push_contact,
    read_secret,
)
from config.redis_url import read_redis_address

PRODUCTION = read("KINGDOM_ENV", "local", one_of("local", "production")) == "production"
if PRODUCTION:
    check_production()

# Limits

KINGDOM_MAX_BODY_BYTES = read("KINGDOM_MAX_BODY_BYTES", 1024 * 1024)
KINGDOM_MAX_CONFIG_BYTES = read("KINGDOM_MAX_CONFIG_BYTES", 16 * 1024 * 1024)
KINGDOM_BODY_SECONDS = read("KINGDOM_BODY_SECONDS", 15)
KINGDOM_MAX_JSON_DEPTH = read("KINGDOM_MAX_JSON_DEPTH", 32)
KINGDOM_MAX_NAME_LENGTH = read("KINGDOM_MAX_NAME_LENGTH", 80)
KINGDOM_MAX_METADATA_BYTES = read("KINGDOM_MAX_METADATA_BYTES", 4096)
KINGDOM_MAX_UNDOS = read("KINGDOM_MAX_UNDOS", 100, NonNegativeInt)
KINGDOM_MAX_GAMES_PER_PLAYER = read("KINGDOM_MAX_GAMES_PER_PLAYER", 100)
KINGDOM_MAX_GAMES_PER_GUEST = read("KINGDOM_MAX_GAMES_PER_GUEST", 5)
KINGDOM_MAX_INVITATIONS = read("KINGDOM_MAX_INVITATIONS", 50)
KINGDOM_MAX_INVITATIONS_PER_PAIR = read("KINGDOM_MAX_INVITATIONS_PER_PAIR", 5)
KINGDOM_MAX_BLOCKS = read("KINGDOM_MAX_BLOCKS", 1000)
KINGDOM_MAX_MESSAGES = read("KINGDOM_MAX_MESSAGES", 200)
KINGDOM_MESSAGES_PER_MINUTE = read("KINGDOM_MESSAGES_PER_MINUTE", 20)
KINGDOM_REPORTS_PER_HOUR = read("KINGDOM_REPORTS_PER_HOUR", 10)
KINGDOM_MAX_CONTESTS = read("KINGDOM_MAX_CONTESTS", 100)
KINGDOM_MAX_TOURNAMENTS_PER_PLAYER = read("KINGDOM_MAX_TOURNAMENTS_PER_PLAYER", 10)
KINGDOM_RATED_GAMES_PER_PAIR = read("KINGDOM_RATED_GAMES_PER_PAIR", 3)
KINGDOM_WALKOUT_SECONDS = read("KINGDOM_WALKOUT_SECONDS", 60, NonNegativeInt)
KINGDOM_MAX_PENDING_ADVICE = read("KINGDOM_MAX_PENDING_ADVICE", 3)
KINGDOM_MAX_FRIENDS = read("KINGDOM_MAX_FRIENDS", 500)
KINGDOM_MAX_DEVICES = read("KINGDOM_MAX_DEVICES", 10)
KINGDOM_MAX_DATA_KEYS = read("KINGDOM_MAX_DATA_KEYS", 50)
KINGDOM_MAX_GUEST_DATA_BYTES = read("KINGDOM_MAX_GUEST_DATA_BYTES", 512 * 1024)
KINGDOM_MAX_SCENARIOS = read("KINGDOM_MAX_SCENARIOS", 1000)
KINGDOM_MAX_UPLOADS = read("KINGDOM_MAX_UPLOADS", 500)
KINGDOM_MAX_KEYS = read("KINGDOM_MAX_KEYS", 20)
KINGDOM_MAX_WEBHOOKS = read("KINGDOM_MAX_WEBHOOKS", 10)
KINGDOM_MAX_STREAMS_PER_PLAYER = read("KINGDOM_MAX_STREAMS_PER_PLAYER", 32)
KINGDOM_MAX_STREAMS_FOR_GUESTS = read("KINGDOM_MAX_STREAMS_FOR_GUESTS", 20_000)
KINGDOM_MAX_STREAMS_PER_APP = read("KINGDOM_MAX_STREAMS_PER_APP", 20_000)
KINGDOM_MAX_PUBLIC_STREAMS = read("KINGDOM_MAX_PUBLIC_STREAMS", 5000)
KINGDOM_MAX_PUBLIC_STREAMS_PER_ADDRESS = read("KINGDOM_MAX_PUBLIC_STREAMS_PER_ADDRESS", 32)
KINGDOM_RATE_PER_PLAYER = read("KINGDOM_RATE_PER_PLAYER", 1200)
KINGDOM_MOVES_OVER_THE_LIMIT = read("KINGDOM_MOVES_OVER_THE_LIMIT", 300)
KINGDOM_RATE_PER_APP = read("KINGDOM_RATE_PER_APP", 1_000_000)
KINGDOM_RATE_FOR_GUESTS = read("KINGDOM_RATE_FOR_GUESTS", 1_000_000)
KINGDOM_RATE_PER_ADDRESS = read("KINGDOM_RATE_PER_ADDRESS", 3000)
KINGDOM_PUBLIC_RATE_PER_ADDRESS = read("KINGDOM_PUBLIC_RATE_PER_ADDRESS", 1200)
KINGDOM_SIGN_UPS_PER_HOUR = read("KINGDOM_SIGN_UPS_PER_HOUR", 3000)
KINGDOM_GAMES_PER_DAY = read("KINGDOM_GAMES_PER_DAY", 300)
KINGDOM_CHANGES_PER_DAY = read("KINGDOM_CHANGES_PER_DAY", 5000)
KINGDOM_REVIEWS_PER_HOUR = read("KINGDOM_REVIEWS_PER_HOUR", 30)
KINGDOM_MAX_GRAPHQL_DEPTH = read("KINGDOM_MAX_GRAPHQL_DEPTH", 12)
KINGDOM_MAX_GRAPHQL_ALIASES = read("KINGDOM_MAX_GRAPHQL_ALIASES", 30)
KINGDOM_MAX_GRAPHQL_COST = read("KINGDOM_MAX_GRAPHQL_COST", 50_000)

# Lifetimes

DAY = 24 * 60 * 60
KINGDOM_TABLE_SECONDS = read("KINGDOM_TABLE_SECONDS", 7 * DAY)
KINGDOM_IDLE_SECONDS = read("KINGDOM_IDLE_SECONDS", 30 * DAY)
KINGDOM_TICKET_SECONDS = read("KINGDOM_TICKET_SECONDS", DAY)
KINGDOM_DELIVERY_DAYS = read("KINGDOM_DELIVERY_DAYS", 30)

# Streams and webhooks

KINGDOM_HEARTBEAT_SECONDS = read("KINGDOM_HEARTBEAT_SECONDS", 15)
KINGDOM_SLOW_READER_SECONDS = read("KINGDOM_SLOW_READER_SECONDS", 10)
KINGDOM_WEBHOOK_SECONDS = read("KINGDOM_WEBHOOK_SECONDS", 10)
KINGDOM_WEBHOOK_WINDOW = read("KINGDOM_WEBHOOK_WINDOW", 64)
KINGDOM_WEBHOOKS_ALLOW_PRIVATE = read("KINGDOM_WEBHOOKS_ALLOW_PRIVATE", False)

# Storage and processes

KINGDOM_DATA_DIR = find_data_dir()
KINGDOM_WEB_THREADS = read("KINGDOM_WEB_THREADS", 2)
KINGDOM_WORKER_THREADS = read("KINGDOM_WORKER_THREADS", 4)
KINGDOM_STREAM_THREADS = read("KINGDOM_STREAM_THREADS", 2)
KINGDOM_WEBHOOK_THREADS = read("KINGDOM_WEBHOOK_THREADS", 16, Annotated[int, Field(ge=2)])
KINGDOM_PUSH_THREADS = read("KINGDOM_PUSH_THREADS", 3, Annotated[int, Field(ge=2)])
KINGDOM_BOT_PROCESSES = read("KINGDOM_BOT_PROCESSES", 2)
KINGDOM_TRUSTED_PROXIES = list(map(str, read("KINGDOM_TRUSTED_PROXIES", [], list[IPvAnyNetwork])))
KINGDOM_REDIS_PREFIX = read("KINGDOM_REDIS_PREFIX", "kingdom:")
KINGDOM_QUEUE_SECONDS = read("KINGDOM_QUEUE_SECONDS", 4)
KINGDOM_KEEP_ALIVE_SECONDS = read("KINGDOM_KEEP_ALIVE_SECONDS", 75)
KINGDOM_DATABASE_SECONDS = read("KINGDOM_DATABASE_SECONDS", 5)
KINGDOM_PREPARE_STATEMENTS = read("KINGDOM_PREPARE_STATEMENTS", True)
REDIS_URL, CELERY_BROKER_URL, CELERY_BROKER_USE_SSL = read_redis_address()
DATABASES = {"default": read_database(KINGDOM_DATA_DIR)}
# It holds GraphQL's persisted queries, of up to 32 KB each.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "TIMEOUT": None,
        "OPTIONS": {"MAX_ENTRIES": 500},
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# The play page. `kingdom serve` turns it on unless told otherwise.

KINGDOM_PLAY_PAGE = read("KINGDOM_PLAY_PAGE", False)
KINGDOM_PLAY_APP = read("KINGDOM_PLAY_APP", "demo")

# Django

DEBUG = read("KINGDOM_DEBUG", False)
SECRET_KEY = read_secret(KINGDOM_DATA_DIR)
# An earlier key may have leaked. It opens what is stored, and vouches for nothing that is sent.
SECRET_KEY_FALLBACKS: list[str] = read("KINGDOM_SECRET_KEY_FALLBACKS", [], list[str])
ALLOWED_HOSTS = read("KINGDOM_ALLOWED_HOSTS", ["localhost", "127.0.0.1", "[::1]"])
KINGDOM_PUSH_CONTACT = read_push_contact()
KINGDOM_FCM_URL = read("KINGDOM_FCM_URL", "https://fcm.googleapis.com")
ROOT_URLCONF = "config.urls"
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en"
FORMAT_MODULE_PATH = "games.operators.formats"
KINGDOM_CATALOGUES = {
    to_language(path.parents[1].name): path
    for path in sorted(Path(__file__).parents[1].glob("games/locale/*/LC_MESSAGES/django.po"))
}
LANGUAGES = [(code, code) for code in (LANGUAGE_CODE, *KINGDOM_CATALOGUES)]
DATA_UPLOAD_MAX_MEMORY_SIZE = KINGDOM_MAX_BODY_BYTES

INSTALLED_APPS = [
    # This comes first, so that its `createsuperuser` is the one that runs.
    "config",
    # These two come early, so that permissions exist by the time that `games` grants them.
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "api",
    "games",
    "axes",
    "corsheaders",
    "games.operators.apps.AdminConfig",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_otp",
    "django_otp.plugins.otp_static",
    "django_otp.plugins.otp_totp",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "api.http.middleware.observe_request",
    "api.http.compression.CompressLargeAnswers",
    "api.http.compression.restore_tags",
    "corsheaders.middleware.CorsMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.http.ConditionalGetMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_otp.middleware.OTPMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
# Whoever has an earlier secret key could forge a cookie of messages.
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
# By address: locking a user name would let anyone lock the operator on call out.
AXES_LOCKOUT_PARAMETERS = ["ip_address"]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_CLIENT_IP_CALLABLE = "games.operators.lockouts.find_address"
OTP_TOTP_ISSUER = "Kingdom"

# TLS ends at a proxy. uvicorn believes its X-Forwarded-Proto if it is a trusted one.
_HTTPS = read("KINGDOM_HTTPS", PRODUCTION)
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _HTTPS
SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz|metrics)$"]
SECURE_HSTS_SECONDS = 365 * DAY if _HTTPS else 0
# These bind every other site of the domain, and take months to undo, so they are the owner's call.
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = read("KINGDOM_HSTS_WHOLE_DOMAIN", False)
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

STATIC_URL = "/static/"
# Served straight from the installed packages, so there is no collectstatic step to forget.
WHITENOISE_USE_FINDERS = True

KINGDOM_METRICS_TOKEN = read("KINGDOM_METRICS_TOKEN", "")
SENTRY_DSN = read("SENTRY_DSN", "")
KINGDOM_TRACING = bool(
    (read("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "") or read("OTEL_EXPORTER_OTLP_ENDPOINT", ""))
    and "otlp" in read("OTEL_TRACES_EXPORTER", "otlp").lower()
    and read("OTEL_SDK_DISABLED", "").lower() != "true"
)
if KINGDOM_TRACING:
    MIDDLEWARE.insert(0, "config.telemetry.tracing.trace_request")
_IS_EMBEDDED = not read("DATABASE_URL", "")
_LOG_FORMAT = read("KINGDOM_LOG_FORMAT", "text" if _IS_EMBEDDED else "json", one_of("text", "json"))
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
        "json": {"()": "config.logs.JsonFormatter"},
    },
    "filters": {"hide_paths": {"()": "config.logs.HidePaths"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": _LOG_FORMAT}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": []},
        "django.request": {"handlers": [], "level": "ERROR", "filters": ["hide_paths"]},
        "kingdom.requests": {
            "level": "INFO" if read("KINGDOM_LOG_REQUESTS", not _IS_EMBEDDED) else "WARNING"
        },
    },
}

# Which origins are allowed is for each app to say; see api/http/origins.py.
CORS_URLS_REGEX = r"^/(api/v1/|graphql)"
CORS_ALLOW_HEADERS = [
    "authorization",
    "content-type",
    "idempotency-key",
    "if-match",
    "if-none-match",
    "last-event-id",
    "x-app",
    "x-player",
    # What Apollo's clients and tracing libraries add by themselves.
    *("apollo-require-preflight", "apollographql-client-name", "apollographql-client-version"),
    *("x-apollo-operation-id", "x-apollo-operation-name", "x-request-id"),
    *("b3", "baggage", "newrelic", "sentry-trace", "traceparent", "tracestate", "x-amzn-trace-id"),
    *(f"x-b3-{name}" for name in ("parentspanid", "sampled", "spanid", "traceid")),
    *(f"x-datadog-{name}" for name in ("origin", "parent-id", "sampling-priority", "trace-id")),
]
CORS_EXPOSE_HEADERS = ["date", "etag", "location", "retry-after", "x-request-id"]
CORS_PREFLIGHT_MAX_AGE = 600

# REST

REST_FRAMEWORK: dict[str, object] = {
    "DEFAULT_SCHEMA_CLASS": "api.rest.openapi.Schema",
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "UNAUTHENTICATED_USER": None,
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Kingdom",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {
        "deepLinking": True,
        "persistAuthorization": True,
        "validatorUrl": None,
    },
    "APPEND_COMPONENTS": {
        "securitySchemes": {
            "app": {
                "type": "apiKey",
                "in": "header",
                "name": "X-App",
                "description": "The id of an app that has `public_api`, in place of a credential.",
            }
        }
    },
    "PREPROCESSING_HOOKS": ["api.rest.openapi.drop_optional_slashes"],
    "POSTPROCESSING_HOOKS": [
        "api.rest.openapi.describe_events",
        "api.rest.openapi.list_known_values",
        "api.rest.examples.add_examples",
    ],
}

# Celery. The database holds the work and the sweep re-sends it, so a message may be lost.

CELERY_BROKER_TRANSPORT_OPTIONS = (
    # Without time-outs, publishing to a frozen Redis would block a request for good.
    {
        "global_keyprefix": KINGDOM_REDIS_PREFIX,
        "socket_timeout": 2,
        "socket_connect_timeout": 2,
        "max_retries": 0,
    }
    if REDIS_URL
    else {"polling_interval": 0.02}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
# A Redis that has become a replica answers with errors, and does not hang up.
CELERY_BROKER_CHANNEL_ERROR_RETRY = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "games"
CELERY_TASK_ROUTES = ["games.runtime.jobs.find_route"]
CELERY_WORKER_POOL = "threads"
# Searches, the coach's two kinds of advice, webhooks and pushes each have threads of their own, so
# the worker's own are always free for clocks, scoring and quick bots.
CELERY_WORKER_CONCURRENCY = (
    KINGDOM_WORKER_THREADS
    + KINGDOM_BOT_PROCESSES
    + 2
    + KINGDOM_WEBHOOK_THREADS
    + KINGDOM_PUSH_THREADS
)
# Celery would close a thread's database connection after every task; see config/celery.py.
CELERY_DB_REUSE_MAX = 10**9
# With any limit, the in-memory transport leaves a task waiting for a second.
CELERY_WORKER_PREFETCH_MULTIPLIER = 16 if REDIS_URL else 0
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_BEAT_SCHEDULER = "config.scheduler:Scheduler"
CELERY_BEAT_MAX_LOOP_INTERVAL = 1
CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "games.operations.sweep.sweep", "schedule": 1, "options": {"expires": 30}},
    "prune": {
        "task": "games.operations.pruning.prune",
        "schedule": 600,
        "options": {"expires": 600},
    },
}
