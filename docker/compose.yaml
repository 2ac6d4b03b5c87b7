# One world on three replicas, behind HAProxy at port 8080. docs/scaling.md explains it.
#   NATS_PASSWORD=$(openssl rand -hex 16) docker compose -f docker/compose.yaml up --build
name: conicast

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-nats: &nats
  <<: *confined
  image: nats:2.10-alpine
  command: [nats-server, --config, /etc/nats/nats.conf]
  healthcheck:
    test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz?js-enabled-only=true"]
    interval: 10s

x-nats-password: &nats-password
  NATS_PASSWORD: '"${NATS_PASSWORD:?set it to a secret of letters and digits}"'

services:
  haproxy:
    <<: *confined
    image: haproxy:3.0-alpine
    environment: {REPLICAS: replica}
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]
    ports: ["${PUBLISH:-127.0.0.1:8080}:8080"]
    networks: [default, inner]

  replica:
    <<: *confined
    build: {context: .., dockerfile: docker/Dockerfile}
    deploy: {replicas: 3}
    stop_grace_period: 15s
    environment:
      CONICAST_NATS: >-
        nats://conicast:${NATS_PASSWORD}@nats-0.nats:4222,
        nats://conicast:${NATS_PASSWORD}@nats-1.nats:4222,
        nats://conicast:${NATS_PASSWORD}@nats-2.nats:4222
      CONICAST_TRUSTED_PROXY: 10.213.0.0/24
      # These are taken from your environment, if it has them.
      CONICAST_WORLD: ${CONICAST_WORLD:-/usr/share/conicast/courtyard.yaml}
      CONICAST_NATS_WORLD: ${CONICAST_NATS_WORLD:-}
      CONICAST_PUBLIC_URL: ${CONICAST_PUBLIC_URL:-}
      CONICAST_VIEW_TOKEN: ${CONICAST_VIEW_TOKEN:-}
      CONICAST_EDIT_TOKEN: ${CONICAST_EDIT_TOKEN:-}
      CONICAST_WORKERS: ${CONICAST_WORKERS:-}
    volumes: ["${WORLDS:-../examples}:/worlds:ro"]
    tmpfs: [/tmp]
    networks: [inner]

  nats-0:
    <<: *nats
    environment: {<<: *nats-password, NODE_NAME: nats-0}
    volumes: ["./nats.conf:/etc/nats/nats.conf:ro", "nats-0:/data"]
    networks: {inner: {aliases: [nats-0.nats]}}

  nats-1:
    <<: *nats
    environment: {<<: *nats-password, NODE_NAME: nats-1}
    volumes: ["./nats.conf:/etc/nats/nats.conf:ro", "nats-1:/data"]
    networks: {inner: {aliases: [nats-1.nats]}}

  nats-2:
    <<: *nats
    environment: {<<: *nats-password, NODE_NAME: nats-2}
    volumes: ["./nats.conf:/etc/nats/nats.conf:ro", "nats-2:/data"]
    networks: {inner: {aliases: [nats-2.nats]}}

networks:
  inner:
    internal: true
    ipam: {config: [{subnet: 10.213.0.0/24}]}

volumes:
  nats-0:
  nats-1:
  nats-2:
