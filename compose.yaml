# Surtido at http://127.0.0.1:8080, with its own PostgreSQL and Redis. docs/install.md says what to put in .env.
name: surtido

services:
  surtido:
    build: .
    restart: unless-stopped
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    stop_grace_period: 20s
    ports: ["127.0.0.1:8080:8080"]
    environment:
      SURTIDO_DATABASE_URL: postgres://surtido:${APP_PASSWORD:?}@postgres/surtido
      SURTIDO_REDIS_URL: redis://redis:6379
      # What the host sends to the published port comes from this network's gateway.
      SURTIDO_TRUSTED_PROXIES: 172.29.86.1
      SURTIDO_WEBHOOK_SECRET: ${SURTIDO_WEBHOOK_SECRET:-}
      SURTIDO_LOGISTICS_URL: ${SURTIDO_LOGISTICS_URL:-}
      SURTIDO_ALERT_URL: ${SURTIDO_ALERT_URL:-}
    depends_on:
      migrate: { condition: service_completed_successfully }
      redis: { condition: service_started }

  # The only service that connects as the owner of the tables.
  migrate:
    build: .
    command: [migrate, --app-role, surtido]
    environment:
      SURTIDO_DATABASE_URL: postgres://surtido_owner:${OWNER_PASSWORD:?}@postgres/surtido
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    command: [postgres, -c, max_connections=200, -c, shared_buffers=256MB]
    environment:
      POSTGRES_DB: surtido
      POSTGRES_USER: surtido_owner
      POSTGRES_PASSWORD: ${OWNER_PASSWORD:?}
      POSTGRES_INITDB_ARGS: --data-checksums --encoding=UTF8 --locale=C
    configs:
      - { source: app-role, target: /docker-entrypoint-initdb.d/app-role.sql }
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which opens only once the first start has finished.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, surtido_owner, --dbname, surtido]
      interval: 2s
      retries: 60

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --maxmemory-policy, noeviction]

configs:
  app-role:
    content: CREATE ROLE surtido LOGIN PASSWORD '${APP_PASSWORD:?}';

networks:
  default:
    ipam:
      config: [{ subnet: 172.29.86.0/24, gateway: 172.29.86.1 }]

volumes:
  postgres:
