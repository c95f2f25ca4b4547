# Biseo on PostgreSQL. It takes POSTGRES_PASSWORD from .env; see docs/install.md.
name: biseo

services:
  biseo:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      # In a BISEO_ variable, since Python tools are not given those.
      BISEO_DATA: postgres://biseo:${POSTGRES_PASSWORD:?put one in deploy/.env}@postgres/biseo
      # Each is passed on only if .env or the shell sets it.
      BISEO_PUBLIC_URL:
      BISEO_TRUSTED_PROXIES:
      BISEO_TZ:
      BISEO_MODEL:
      ANTHROPIC_API_KEY:
      GEMINI_API_KEY:
      OPENAI_API_KEY:
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - files:/var/lib/biseo
      - models:/var/cache/biseo
      # On disk, since a restore puts a copy of its backup here.
      - /tmp
    networks: [default, database]
    depends_on:
      postgres:
        condition: service_healthy
    restart: unless-stopped
    # Longer than `drain_seconds`.
    stop_grace_period: 40s
    # Reaps the processes that tools leave behind.
    init: true
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: biseo
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put one in deploy/.env}
    volumes:
      - database:/var/lib/postgresql/data
    networks: [database]
    healthcheck:
      # Over TCP, which stays closed until the first start has made the database.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=biseo]
      interval: 5s
      start_period: 60s
    restart: unless-stopped

networks:
  database:
    internal: true

volumes:
  database:
  files:
  models:
