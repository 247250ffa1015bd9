# A host on one machine: all five services in one container, with Postgres and Redis.
# Postgres keeps the password of its first start, so make it once:
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env
name: onceward
services:
  onceward:
    build: .
    command: [up, --json]
    environment:
      ONCEWARD_DATABASE_URL: postgres://onceward:${POSTGRES_PASSWORD:?set it to letters and digits}@postgres/onceward
      ONCEWARD_REDIS_URL: redis://redis
      ONCEWARD_LISTEN: 0.0.0.0
      ONCEWARD_MONITOR_PORT: "7422"
      # Plain text stays on this machine: on Compose's own network, and on the loopback ports below.
      # Before you publish them more widely, replace this with ONCEWARD_TLS_CERT and ONCEWARD_TLS_KEY.
      ONCEWARD_MESH_TLS: "true"
    ports: ["127.0.0.1:7420:7420", "127.0.0.1:7421:7421"]
    volumes: [home:/var/lib/onceward]
    # Commands write credentials files to the current folder.
    working_dir: /var/lib/onceward
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    restart: unless-stopped
    stop_grace_period: 80s
    healthcheck:
      test: [CMD, node, --eval, "fetch('http://127.0.0.1:7422/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 5s
      start_period: 30s
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: onceward
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to letters and digits}
    volumes: [postgres:/var/lib/postgresql/data]
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=onceward]
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    command: [redis-server, --save, "", --maxmemory, 64mb, --maxmemory-policy, allkeys-lru]
    restart: unless-stopped
volumes:
  home:
  postgres:
