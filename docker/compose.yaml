# Copy example.env to .env beside this file and fill it in. docs/operations.md has the steps.
name: kingdom

# Left to itself, Docker keeps every line until the disk is full.
x-logging: &logging
  driver: json-file
  options: { max-size: 20m, max-file: "5" }

x-role: &role
  logging: *logging
  build: { context: .., dockerfile: docker/Dockerfile }
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  environment:
    KINGDOM_ENV: production
    DATABASE_URL: postgresql://kingdom:${POSTGRES_PASSWORD:?set it in docker/.env}@postgres:5432/kingdom
    REDIS_URL: redis://redis:6379/0
    KINGDOM_SECRET_KEY: ${KINGDOM_SECRET_KEY:?set it in docker/.env}
    KINGDOM_ALLOWED_HOSTS: ${KINGDOM_ALLOWED_HOSTS:?set it in docker/.env}
    KINGDOM_PUSH_CONTACT: ${KINGDOM_PUSH_CONTACT:-}
    KINGDOM_HTTPS: ${KINGDOM_HTTPS:-true}
    KINGDOM_TRUSTED_PROXIES: ${KINGDOM_TRUSTED_PROXIES:-}
    KINGDOM_METRICS_TOKEN: ${KINGDOM_METRICS_TOKEN:-}
  env_file: [{ path: .env, required: false }]
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-often: &often { interval: 15s, timeout: 10s, retries: 4, start_period: 30s }

services:
  migrate:
    <<: *role
    command: [kingdom, migrate]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *role
    command: [kingdom, web, --host, 0.0.0.0, --port, "8000", --workers, "2"]
    # For the reverse proxy on this host, which brings TLS.
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      <<: *often
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]

  worker:
    <<: *role
    command: [kingdom, worker, --queues, games, webhooks]
    healthcheck: { <<: *often, test: [CMD, kingdom, alive] }

  thinker:
    <<: *role
    command: [kingdom, worker, --queues, bots, coach]
    healthcheck: { <<: *often, test: [CMD, kingdom, alive] }

  scheduler:
    <<: *role
    command: [kingdom, scheduler]
    healthcheck: { <<: *often, test: [CMD, kingdom, alive] }

  postgres:
    image: postgres:17
    logging: *logging
    restart: unless-stopped
    environment:
      POSTGRES_USER: kingdom
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck: { <<: *often, test: [CMD, pg_isready, --host, 127.0.0.1, --username, kingdom] }

  redis:
    image: redis:7
    logging: *logging
    restart: unless-stopped
    volumes: [redis:/data]
    healthcheck: { <<: *often, test: [CMD, redis-cli, ping] }

volumes:
  postgres:
  redis:
