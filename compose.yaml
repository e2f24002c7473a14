# A server, PostgreSQL, NATS and two workers. docs/scale.md says how to start them.
name: minerbench

x-minerbench: &minerbench
  build: .
  restart: unless-stopped

services:
  server:
    <<: *minerbench
    ports: ["127.0.0.1:8080:8080"]
    environment:
      MINERBENCH_DATABASE: postgres://minerbench:${DATABASE_PASSWORD:?choose one of letters and digits}@postgres/minerbench
      MINERBENCH_NATS: &broker nats://minerbench:${NATS_PASSWORD:?choose one of letters and digits}@nats:4222
    networks: [data, work]
    depends_on:
      postgres: { condition: service_healthy }
      nats: { condition: service_started }

  worker:
    <<: *minerbench
    command: [worker, --threads, "1", --log, json]
    environment:
      MINERBENCH_NATS: *broker
    networks: [work]
    healthcheck: { disable: true }
    deploy: { replicas: 2 }
    depends_on: [nats]

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: minerbench
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    networks: [data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, minerbench]
      interval: 5s

  # It needs no volume: the server hands out again whatever the broker loses.
  nats:
    image: nats:2
    restart: unless-stopped
    command: [--jetstream, --user, minerbench, --pass, "${NATS_PASSWORD}"]
    networks: [work]

networks:
  data:
  work:

volumes:
  postgres:
