# Intake on PostgreSQL and Redis. See docs/deployment.md.
name: tieout

x-tieout: &tieout
  build: .
  init: true
  restart: unless-stopped
  environment:
    TIEOUT_DB: postgresql://tieout@postgres/tieout
    TIEOUT_BROKER: redis://redis:6379/0
    PGPASSWORD: ${TIEOUT_DB_PASSWORD:?choose a password for the database}
    # These are passed on if they are set, in the shell or in .env.
    TIEOUT_IMAP_PASSWORD:
    TIEOUT_IMAP_TOKEN:
    TIEOUT_PROCESSES:
    TIEOUT_TIME_LIMIT:
    TIEOUT_MODEL:
    TIEOUT_MODEL_URL:
    TIEOUT_TEMPERATURE:
    TIEOUT_BUDGET:
    TIEOUT_MODEL_TIMEOUT:
    TIEOUT_MODEL_CONCURRENCY:
    TIEOUT_MODEL_CONTEXT:
    TIEOUT_NO_MODEL_CACHE:
    ANTHROPIC_API_KEY:
    ANTHROPIC_BASE_URL:
    OPENAI_API_KEY:
    OPENAI_BASE_URL:
    XAI_API_KEY:
    XAI_BASE_URL:
    AZURE_OPENAI_ENDPOINT:
    AZURE_OPENAI_API_KEY:
    OPENAI_API_VERSION:
    OPENROUTER_API_KEY:
    OLLAMA_API_KEY:
    OLLAMA_BASE_URL:
    LLAMA_API_KEY:
    LLAMA_BASE_URL:
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  ingest:
    <<: *tieout
    command: ingest /inbox ${TIEOUT_MAILBOX:-} --watch --log-level info
    volumes:
      - ${TIEOUT_INBOX:-./inbox}:/inbox:ro

  worker:
    <<: *tieout
    command: worker

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: tieout
      POSTGRES_PASSWORD: ${TIEOUT_DB_PASSWORD:?choose a password for the database}
    volumes:
      - store:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new database listens only on its socket.
      test: pg_isready --host 127.0.0.1 --username tieout
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    command: redis-server --save "" # it holds nothing that the database lacks

volumes:
  store:
