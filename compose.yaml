# Set POSTGRES_PASSWORD and SEATMETER_UID, put seatmeter.toml beside this file, then
# `docker compose up -d`. docs/schedule.md has the steps.
services:
  seatmeter:
    build:
      context: .
      args:
        # Transcripts have mode 600, so only their owner can read them. Set this to that user's `id -u`.
        UID: ${SEATMETER_UID:-1000}
    restart: unless-stopped
    stop_grace_period: 1m
    depends_on:
      postgres:
        condition: service_healthy
    environment:
      SEATMETER_DATABASE_URL: postgresql://seatmeter@postgres/seatmeter
      # Apart from the URL, so that it may hold any character.
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
      SEATMETER_SMTP_PASSWORD: ${SEATMETER_SMTP_PASSWORD:-}
      SEATMETER_CHAT_URLS: ${SEATMETER_CHAT_URLS:-}
    volumes:
      - home:/data
      - type: bind
        source: ./seatmeter.toml
        target: /data/seatmeter.toml
        read_only: true
        bind:
          create_host_path: false
      # For machines reached over SSH: a folder with a key and known_hosts, owned by that same user.
      # - ./ssh:/home/seatmeter/.ssh:ro
      # For this machine's own transcripts, with path = ["/claude", "/codex"] in the settings.
      # - ~/.claude/projects:/claude/projects:ro
      # - ~/.codex/sessions:/codex/sessions:ro

  postgres:
    # The same major version as the image's pg_dump, which cannot back up a newer one.
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: seatmeter
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new volume answers on the socket too.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, seatmeter]
      interval: 5s
      retries: 12

volumes:
  home:
  postgres:
