# SPDX-License-Identifier: Apache-2.0
# Three images: server, host and builder. Build them from the checkout's root, or with Compose.

FROM node:22.20.0-bookworm-slim AS console
WORKDIR /src
COPY package.json package-lock.json ./
COPY frontend/package.json frontend/
COPY e2e/browser/package.json e2e/browser/
RUN npm ci --workspace frontend --no-audit --no-fund
COPY frontend frontend
RUN npm run build

FROM debian:12.14-slim AS python
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates python3 \
    && rm -rf /var/lib/apt/lists/*

FROM python AS package
RUN apt-get update && apt-get install --yes --no-install-recommends python3-venv
WORKDIR /src
COPY pyproject.toml requirements.txt ./
# requirements.txt only pins versions and hashes here, which leaves out the tools for tests.
RUN python3 -m venv /opt/uv \
    && /opt/uv/bin/pip install "$(grep -o '^uv==[^ ]*' requirements.txt)" \
    && python3 -m venv --without-pip /opt/boardyard/venv \
    && /opt/uv/bin/uv pip install --python /opt/boardyard/venv --no-cache --compile-bytecode \
        --requirement pyproject.toml --constraint requirements.txt
COPY LICENSE README.md hatch_build.py ./
COPY backend/boardyard_backend backend/boardyard_backend
COPY cli/boardyard cli/boardyard
COPY lab/boardyard_lab lab/boardyard_lab
COPY lab/campaigns lab/campaigns
COPY lab/inventory lab/inventory
COPY lab/systems lab/systems
COPY schemas/boardyard_schemas schemas/boardyard_schemas
COPY workers/boardyard_workers workers/boardyard_workers
COPY firmware firmware
COPY --from=console /src/frontend/dist frontend/dist
RUN /opt/uv/bin/uv pip install --python /opt/boardyard/venv --no-cache --compile-bytecode --no-deps .

FROM python AS boardyard
COPY --from=package /opt/boardyard/venv /opt/boardyard/venv
ENV PATH=/opt/boardyard/venv/bin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    BOARDYARD_CACHE=/opt/boardyard/cache \
    BOARDYARD_HOME=/data \
    PYTHONUNBUFFERED=1

# The API, Redis, InfluxDB and the coordinator.
FROM boardyard AS server
RUN python -m boardyard_lab.debian servers && rm -rf /opt/boardyard/cache/apt \
    && useradd --uid 10001 --create-home boardyard \
    && install -d -o boardyard -g boardyard -m 700 /data
USER 10001
CMD ["boardyard", "serve", "api"]

# A lab host's parts. Workers see the machine's processes, so their user is not the server's.
FROM boardyard AS host
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        fastboot libudev1 openssh-client rsync ser2net sispmctl uhubctl usbsdmux \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10002 --create-home boardyard \
    && install -d -o boardyard -g boardyard -m 700 /data \
    && install -d -o boardyard -g boardyard /opt/boardyard/cache
COPY --chmod=755 deploy/ser2net /usr/local/bin/ser2net
USER 10002
RUN boardyard setup && python -m boardyard_lab.debian sigrok && rm -rf /opt/boardyard/cache/apt
# Now, since the virtual boards' container has no network, and does not see the worker's cache.
RUN python -m boardyard_lab.virtual.qemu_build \
    && rm -rf /opt/boardyard/cache/apt /opt/boardyard/cache/builds/qemu-tools-* \
        /opt/boardyard/cache/builds/source-qemu-*
CMD ["boardyard", "serve", "worker"]

# The same, with the toolchains for programs, kernels and boot firmware.
FROM host AS builder
USER 0
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        bc bison build-essential cpio crossbuild-essential-arm64 crossbuild-essential-armhf \
        device-tree-compiler flex git libssl-dev xz-utils \
    && rm -rf /var/lib/apt/lists/*
USER 10002
CMD ["boardyard", "images", "stock"]
