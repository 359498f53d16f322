# SPDX-License-Identifier: Apache-2.0
"""Runs Compose's services as plain processes, changing only addresses, ports and paths."""

import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from graphlib import TopologicalSorter
from pathlib import Path

from boardyard.supervision.ports import LOOPBACK, claim_ports
from boardyard_lab.builds import cache_dir
from boardyard_lab.debian import PROXY, provide
from postgres_server import postgres_cluster

EVERY_INTERFACE = "0.0.0.0"
START_LIMIT_S = 120


class Machine:
    """One `docker-compose config`, with its volumes and logs in `folder`.

    `afar` are the ports that another machine has published, which stay as they are.
    """

    def __init__(self, config, folder, afar=()):
        self.services = config["services"]
        self.folder = folder
        self.postgres = None
        self._afar = afar
        self._ports = {}
        self._processes = {}
        self._path = [Path(sys.executable).parent, provide(PROXY).bin, os.defpath]
        self._stack = ExitStack()
        folder.mkdir()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stack.close()

    def up(self):
        """Starts services in waves, each once those that it depends on are ready."""
        needs = {name: service.get("depends_on", {}) for name, service in self.services.items()}
        order = TopologicalSorter(needs)
        order.prepare()
        awaited = []
        while order.is_active():
            wave = order.get_ready()
            for name in wave:
                self.start(name)
            for name in wave:
                if any(name in needed for needed in needs.values()):
                    self.wait_for(name)
                else:
                    awaited.append(name)
            order.done(*wave)
        for name in awaited:
            self.wait_for(name)

    def start(self, name):
        if name == "postgres":
            self._start_postgres(self.services[name]["environment"])
            return
        with (self.folder / f"{name}.log").open("a") as log:
            process = subprocess.Popen(
                **self._call(name, self.services[name]["command"]),
                stdout=log,
                stderr=log,
            )
        self._processes[name] = process
        self._stack.callback(_end, process)

    def _start_postgres(self, settings):
        """Does what the official image's entry point does with these settings."""
        account = settings["POSTGRES_USER"], settings["POSTGRES_PASSWORD"]
        cluster = postgres_cluster(*account, settings["POSTGRES_INITDB_ARGS"].split())
        self.postgres = self._stack.enter_context(cluster)
        self.postgres.start()
        self.postgres.new_database(settings["POSTGRES_DB"])
        self._ports["postgres", 5432] = self.postgres.port
        self._path.append(self.postgres.bin)

    def stop(self, name):
        _end(self._processes[name])

    def wait_for(self, name):
        """Until it is healthy, or has done its one job."""
        process = self._processes.get(name)
        if self.services[name]["restart"] == "no":
            assert process.wait(START_LIMIT_S) == 0, self.log(name)
            return
        deadline = time.monotonic() + START_LIMIT_S
        while complaint := self.complaint(name):
            assert process is None or process.poll() is None, self.log(name)
            assert time.monotonic() < deadline, f"{name}: {complaint}\n{self.log(name)}"
            time.sleep(1)  # a check takes the best part of a second from the services

    def complaint(self, name, **settings):
        """What the service's health check says if it fails, or else None."""
        form, *command = self.services[name]["healthcheck"]["test"]
        assert form == "CMD"
        done = self.exec(name, *command, **settings)
        return f"{done.stdout}{done.stderr}(status {done.returncode})" if done.returncode else None

    def exec(self, name, *command, **settings):
        """As `docker compose exec`."""
        call = self._call(name, command)
        call["env"] |= settings
        return subprocess.run(**call, capture_output=True, text=True)

    def log(self, name):
        if name == "postgres":
            return self.postgres.log()
        return (self.folder / f"{name}.log").read_text()

    def published(self, name):
        """Where other machines reach the service."""
        [mapping] = self.services[name]["ports"]
        return self._port(name, name, mapping["target"])

    def volume(self, name):
        return self.folder / name

    def _call(self, name, command):
        settings = self.services[name].get("environment", {})
        words = [self._adapt(name, word) for word in self._adapt_options(name, command)]
        env = {
            "PATH": os.pathsep.join(map(str, self._path)),
            "HOME": str(self.folder),
            "BOARDYARD_CACHE": str(cache_dir()),
            **{key: self._adapt(name, value) for key, value in settings.items()},
        }
        return {"args": words, "env": env, "cwd": self.folder}

    def _adapt_options(self, name, command):
        """Options give a host and its port apart."""
        options = dict(word.split("=", 1) for word in command if re.match("--.*=", word))
        peers = {"--port": name, "--boards-port": options.get("--boards-host", name)}
        for word in command:
            option, _, value = word.partition("=")
            if option in peers:
                yield f"{option}={self._port(name, peers[option], int(value))}"
            else:
                yield f"{option}={LOOPBACK}" if option == "--boards-host" else word

    def _adapt(self, name, text):
        def address(match):
            host, port = match[1], int(match[2])
            if host in self.services:
                return f"{LOOPBACK}:{self._port(name, host, port)}"
            return match[0] if port in self._afar else f"{host}:{self._port(name, name, port)}"

        def path(match):
            mount = mounts[match[0]]
            named = mount["type"] == "volume"
            return str(self.volume(mount["source"])) if named else mount["source"]

        hosts = "|".join(map(re.escape, [*self.services, LOOPBACK, "localhost"]))
        text = re.sub(rf"(?<![\w-])({hosts}):(\d+)\b(?!\w*@)", address, text)
        mounts = {mount["target"]: mount for mount in self.services[name].get("volumes", ())}
        if mounts:
            text = re.sub(rf"(?<![^= ])({'|'.join(map(re.escape, mounts))})\b", path, text)
        return text.replace(EVERY_INTERFACE, LOOPBACK)

    def _port(self, caller, owner, port):
        """Each container has ports of its own, and reaches only those on a network with it."""
        service = self.services[owner]
        if caller != owner:
            assert service["networks"].keys() & self.services[caller]["networks"].keys()
            assert owner == "postgres" or f"--bind={EVERY_INTERFACE}" in service["command"]
        key = service.get("network_mode", owner), port
        if key not in self._ports:
            self._ports[key] = claim_ports(count=5)  # InfluxDB and the boards take the next too
        return self._ports[key]


def _end(process):
    process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(30)
    process.kill()
    process.wait()
