# SPDX-License-Identifier: Apache-2.0
# A lab in containers. docs/reference/deploying.md is the guide; .env.example lists the settings.
name: boardyard

x-image: &image
  context: .
  dockerfile: deploy/Dockerfile

x-confined: &confined
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-probe: &probe
  interval: 60s
  timeout: 20s
  retries: 2
  start_period: 120s
  start_interval: 3s

x-healthy: &healthy
  condition: service_healthy

x-server: &server
  <<: *confined
  profiles: [server]
  build: {<<: *image, target: server}

x-redis-url: &redis-url redis://:${REDIS_PASSWORD:?Run deploy/make-env first}@redis:6379

# The server's own lab host, whose boards are virtual.
x-virtual-host: &virtual-host
  <<: *confined
  profiles: [server]
  build: {<<: *image, target: host}
  networks: [labgrid]
  volumes:
    - virtual-host:/data
    - type: bind
      source: ${SERVER_BOARDS:-./lab/inventory/virtual.yaml}
      target: /etc/boardyard/boards.yaml
      read_only: true
  environment: &virtual-host-settings
    BOARDYARD_HOME: /data
    BOARDYARD_HOST: server
    BOARDYARD_INVENTORY: /etc/boardyard/boards.yaml
    BOARDYARD_COORDINATOR: coordinator:20408

# The agent kills an attempt's processes by their ids, so it must see the same ids as the worker.
x-virtual-host-driver: &virtual-host-driver
  <<: *virtual-host
  pid: host
  networks: [labgrid, front]
  environment:
    <<: *virtual-host-settings
    BOARDYARD_URL: http://api:8470
    BOARDYARD_BROKER_URL: *redis-url
    BOARDYARD_WORKER_TOKEN: ${WORKER_TOKEN?Run deploy/make-env first}

# A machine with boards plugged in. udev's events and the boards' own network reach only the
# machine's network stack, so its parts use that, and listen on loopback.
x-lab-host: &lab-host
  <<: *confined
  profiles: [lab-host]
  build: {<<: *image, target: host}
  network_mode: host
  volumes:
    - &lab-host-state lab-host:/data
    - &lab-host-folder
      type: bind
      source: ${LAB_HOST_FOLDER:-./deploy/lab-host}
      target: /etc/boardyard
      read_only: true
  environment: &lab-host-settings
    BOARDYARD_HOME: /data
    BOARDYARD_HOST: ${LAB_HOST_NAME:-}
    BOARDYARD_INVENTORY: /etc/boardyard/boards.yaml
    BOARDYARD_COORDINATOR: 127.0.0.1:20408

# The rules let devices be plugged in later. Each one's owner and mode still apply.
x-lab-host-with-usb: &lab-host-with-usb
  <<: *lab-host
  volumes:
    - *lab-host-state
    - *lab-host-folder
    - /dev:/dev
    - /run/udev:/run/udev:ro
  group_add: ["${DIALOUT_GID:-20}", "${PLUGDEV_GID:-46}"]
  device_cgroup_rules:
    - c 189:* rw # USB, through libusb
    - c 188:* rw # ttyUSB
    - c 166:* rw # ttyACM
    - c 180:* rw # USBTMC instruments
    - c 21:* rw # an SD mux's switch
    - b 8:* rw # its card

x-lab-host-driver: &lab-host-driver
  <<: *lab-host-with-usb
  pid: host
  environment:
    <<: *lab-host-settings
    BOARDYARD_URL: ${LAB_URL:-http://127.0.0.1:8470}
    BOARDYARD_BROKER_URL: redis://:${REDIS_PASSWORD:?Run deploy/make-env first}@${LAB_REDIS:-127.0.0.1:6379}
    BOARDYARD_WORKER_TOKEN: ${LAB_HOST_TOKEN:-}
    SSL_CERT_FILE: ${LAB_AUTHORITY:-/etc/ssl/certs/ca-certificates.crt}

services:
  api:
    <<: *server
    command: [boardyard, serve, api, --bind=0.0.0.0, --port=8470]
    environment:
      BOARDYARD_HOME: /data
      BOARDYARD_DATABASE_URL: postgresql://boardyard:${POSTGRES_PASSWORD?Run deploy/make-env first}@postgres:5432/boardyard
      BOARDYARD_BROKER_URL: *redis-url
      BOARDYARD_INFLUX_URL: http://influxdb:8086
      BOARDYARD_ADMIN_TOKEN: &admin-token ${ADMIN_TOKEN?Run deploy/make-env first}
      BOARDYARD_WORKER_TOKEN: ${WORKER_TOKEN?Run deploy/make-env first}
      # For `docker compose exec api boardyard ...`.
      BOARDYARD_URL: http://127.0.0.1:8470
      BOARDYARD_TOKEN: *admin-token
      # Safe only because the port is published on loopback alone: all else comes by a proxy.
      FORWARDED_ALLOW_IPS: "*"
    ports: ["127.0.0.1:8470:8470"]
    networks: [front, storage]
    volumes: ["results:/data"]
    depends_on: {postgres: *healthy, redis: *healthy, influxdb: *healthy}
    healthcheck:
      <<: *probe
      test: [CMD, boardyard, serve, probe, api, --port=8470]

  postgres:
    <<: *confined
    profiles: [server]
    image: postgres:17.10-bookworm
    user: postgres
    shm_size: 256mb
    environment:
      POSTGRES_USER: boardyard
      POSTGRES_DB: boardyard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD?Run deploy/make-env first}
      POSTGRES_INITDB_ARGS: --data-checksums
    networks: [storage]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *probe
      # Over TCP, since the server that makes a new database answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --port=5432, --username=boardyard]

  redis:
    <<: *server
    command: [boardyard, serve, redis, --bind=0.0.0.0, --port=6379]
    environment:
      BOARDYARD_HOME: /data
      BOARDYARD_REDIS_PASSWORD: ${REDIS_PASSWORD:?Run deploy/make-env first}
    ports: ["${REDIS_PUBLISHED:-127.0.0.1:6379}:6379"]
    networks: [front]
    volumes: ["redis:/data"]
    healthcheck:
      <<: *probe
      test: [CMD, boardyard, serve, probe, redis, --port=6379]

  influxdb:
    <<: *server
    command: [boardyard, serve, influxdb, --bind=0.0.0.0, --port=8086]
    environment:
      BOARDYARD_HOME: /data
    networks: [storage]
    volumes: ["influxdb:/data"]
    healthcheck:
      <<: *probe
      test: [CMD, boardyard, serve, probe, influxdb, --port=8086]

  # Adds the stock image to the lab and exits. `docker compose run builder` lends its toolchains.
  builder:
    <<: *confined
    profiles: [server]
    build: {<<: *image, target: builder}
    restart: "no"
    command: [boardyard, images, stock]
    environment:
      BOARDYARD_URL: http://api:8470
      BOARDYARD_TOKEN: *admin-token
    networks: [front]
    depends_on: {api: *healthy}

  coordinator:
    <<: *server
    command: [boardyard, serve, coordinator, --bind=0.0.0.0, --port=20408]
    environment:
      BOARDYARD_HOME: /data
    networks: [labgrid]
    volumes: ["coordinator:/data"]
    healthcheck: &coordinator-probe
      <<: *probe
      test: [CMD, boardyard, serve, probe, coordinator, --port=20408]

  boards:
    <<: *virtual-host
    command: [boardyard, serve, boards, --bind=0.0.0.0, --port=20500]
    healthcheck: &boards-probe
      <<: *probe
      test: [CMD, boardyard, serve, probe, boards, --port=20500]

  exporter:
    <<: *virtual-host
    command: [boardyard, serve, exporter, --boards-host=boards, --boards-port=20500]
    depends_on: {boards: *healthy, agent: *healthy} # which makes the places that it fills
    healthcheck: &exporter-probe
      <<: *probe
      test: [CMD, boardyard, serve, probe, exporter]

  agent:
    <<: *virtual-host-driver
    command: [boardyard, serve, agent]
    depends_on: {api: *healthy, coordinator: *healthy}
    healthcheck: &agent-probe
      <<: *probe
      test: [CMD, boardyard, serve, probe, agent]

  # It stops first, while its attempts can still power their boards off and say so.
  worker:
    <<: *virtual-host-driver
    command: [boardyard, serve, worker]
    stop_grace_period: 30s
    depends_on:
      exporter: *healthy
      builder: {condition: service_completed_successfully}
    healthcheck: &worker-probe
      <<: *probe
      test: [CMD, boardyard, serve, probe, worker]

  proxy:
    <<: *confined
    profiles: [tls]
    image: caddy:2.11.4-alpine
    cap_add: [NET_BIND_SERVICE, DAC_OVERRIDE] # for port 443, and a key that only its owner may read
    command: [caddy, run, --config=/etc/caddy/Caddyfile, --adapter=caddyfile]
    environment:
      XDG_DATA_HOME: /data
      XDG_CONFIG_HOME: /data
      PROXY_BIND: 0.0.0.0
      PROXY_SITE: https://${LAB_NAME:-localhost}:443
      PROXY_CERTIFICATE: ${LAB_CERTIFICATE:-internal}
      PROXY_PROBE: http://127.0.0.1:8080
      PROXY_UPSTREAM: api:8470
    ports: ["${HTTPS_PUBLISHED:-127.0.0.1:443}:443"]
    networks: [front]
    volumes: ["proxy:/data", "./deploy/proxy:/etc/caddy:ro"]
    healthcheck:
      <<: *probe
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:8080/api/health"]

  # No attempt spans two hosts, so each has a coordinator of its own and none crosses a network.
  host-coordinator:
    <<: *lab-host
    command: [boardyard, serve, coordinator, --port=20408]
    healthcheck: *coordinator-probe

  host-boards:
    <<: *lab-host
    command: [boardyard, serve, boards, --port=20500]
    healthcheck: *boards-probe

  host-exporter:
    <<: *lab-host-with-usb
    command: [boardyard, serve, exporter, --boards-port=20500, --resources=/etc/boardyard/exporter.yaml]
    depends_on: {host-boards: *healthy, host-agent: *healthy}
    healthcheck: *exporter-probe

  host-agent:
    <<: *lab-host-driver
    command: [boardyard, serve, agent]
    depends_on: {host-coordinator: *healthy}
    healthcheck: *agent-probe

  host-worker:
    <<: *lab-host-driver
    command: [boardyard, serve, worker]
    stop_grace_period: 30s
    depends_on: {host-exporter: *healthy}
    healthcheck: *worker-probe

networks:
  front:
  # These have no way in or out: the coordinator, the boards and InfluxDB ask for no password.
  storage: {internal: true}
  labgrid: {internal: true}

volumes:
  results:
  postgres:
  redis:
  influxdb:
  coordinator:
  virtual-host:
  proxy:
  lab-host:
