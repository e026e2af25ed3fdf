# cp .env.example .env, set the password, then: docker compose up --detach --build --scale worker=4
x-romulus: &romulus
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://romulus:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}@postgres:5432/romulus
    REDIS_URL: redis://redis:6379/0
    ALLOWED_HOSTS: web,${ALLOWED_HOSTS:-}  # `web` is the name under which Prometheus finds it
    PUBLISHED_PORT: ${PORT:-8000}
    LOG_LEVEL: ${LOG_LEVEL:-INFO}
    # Passed on only when they are set.
    PUBLIC_URL:
    PROXY_COUNT:
    SECRET_KEY:
    METRICS_TOKEN:
    WEB_CONCURRENCY:
    BULK_WORKERS:
    HEARTBEAT_SECONDS:
    RETRAIN_AFTER:
    API_REQUESTS_PER_HOUR:
    ROME_URL:
    TIME_ZONE:
    EMAIL_URL:
    EMAIL_FROM:
  depends_on:
    setup:
      condition: service_completed_successfully
  logging:
    driver: local  # rotates

x-worker: &worker
  <<: *romulus
  healthcheck:
    test: [CMD, romulus, status, --worker]
    interval: 60s
    timeout: 30s
    start_period: 60s

services:
  setup:
    <<: *romulus
    command: [romulus, setup]
    restart: "no"
    volumes:
      - web:/data  # so that the first admin's link is signed with the web server's key
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_healthy

  web:
    <<: *romulus
    command: [romulus, serve]
    ports:
      - 127.0.0.1:${PORT:-8000}:8000
    volumes:
      - web:/data  # the generated secret key
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import os, http.client as h; c = h.HTTPConnection("127.0.0.1", os.environ["ROMULUS_PORT"]); c.request("GET", "/readyz"); assert c.getresponse().status == 200
      interval: 15s
      timeout: 10s
      start_period: 30s

  # Large imports and re-scoring: this is the one to scale.
  worker:
    <<: *worker
    command: [celery, --app, romulus, worker, --queues, bulk]
    deploy:
      replicas: 2

  # What someone is waiting for, which therefore never stands behind a large import.
  quick:
    <<: *worker
    command: [celery, --app, romulus, worker, --queues, quick]

  training:
    <<: *worker
    command: [celery, --app, romulus, worker, --queues, training]

  # Sends lost work again and starts the upkeep.
  beat:
    <<: *romulus
    command: [celery, --app, romulus, beat]

  postgres:
    image: postgres:15
    command: [postgres, -c, shared_buffers=1GB, -c, max_wal_size=8GB, -c, checkpoint_timeout=15min, -c, random_page_cost=1.1, -c, jit=off]
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: romulus
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, romulus]
      interval: 5s
      retries: 12

  # No volume: it carries only ids, and whatever it loses is sent again from the database.
  redis:
    image: redis:7
    command: [redis-server, --save, "", --appendonly, "no"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
      retries: 12

volumes:
  postgres:
  web:
