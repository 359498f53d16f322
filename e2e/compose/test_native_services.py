# SPDX-License-Identifier: Apache-2.0
"""A server and a second lab host as in docs/reference/deploying.md, run without containers."""

import json
import ssl
import tarfile
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import psycopg
import pytest
import redis

from native_compose import Machine

SWITCH = """\
## A physical board's, which nothing here uses.
{{ name }}-pi:
  NetworkPowerPort: {model: rest, host: "http://127.0.0.1:1/{index}", index: 1}
"""


def write_inventory(file, board):
    meter = {"type": "virtual", "stall_limit_ms": 10_000}
    described = {"name": board, "kind": "virt", "virtual": {"cores": 1}, "meter": meter}
    file.write_text(json.dumps({"boards": [described]}))


def boardyard(server, *arguments):
    done = server.exec("api", "boardyard", *arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


@pytest.fixture(scope="module")
def lab(checkout, compose, server_env, tmp_path_factory):
    folder = tmp_path_factory.mktemp("compose")
    with ExitStack() as stack:
        write_inventory(folder / "server.yaml", "near")
        settings = {"COMPOSE_PROFILES": "server,tls", "SERVER_BOARDS": folder / "server.yaml"}
        server = stack.enter_context(Machine(compose(server_env, **settings), folder / "server"))
        server.up()

        write_inventory(folder / "boards.yaml", "far")
        (folder / "exporter.yaml").write_text(SWITCH)
        authority = (server.volume("proxy") / "caddy/pki/authorities/local/root.crt").read_text()
        (folder / "root.crt").write_text(authority)
        https_port, redis_port = server.published("proxy"), server.published("redis")
        config = compose(
            checkout / ".env.example",
            COMPOSE_PROFILES="lab-host",
            REDIS_PASSWORD=server.services["redis"]["environment"]["BOARDYARD_REDIS_PASSWORD"],
            LAB_HOST_NAME="bench",
            LAB_HOST_TOKEN=boardyard(server, "worker-tokens", "issue", "bench"),
            LAB_URL=f"https://localhost:{https_port}",
            LAB_REDIS=f"127.0.0.1:{redis_port}",
            LAB_HOST_FOLDER=folder,
            LAB_AUTHORITY="/etc/boardyard/root.crt",
        )
        bench = stack.enter_context(Machine(config, folder / "bench", {https_port, redis_port}))
        bench.up()

        trust = ssl.create_default_context(cadata=authority)
        url = f"https://localhost:{https_port}/api"
        browser = stack.enter_context(httpx.Client(base_url=url, verify=trust, trust_env=False))
        secret = boardyard(server, "sign-in-link").partition("#")[2]
        browser.post("/session", json={"secret": secret}).raise_for_status()
        yield SimpleNamespace(server=server, bench=bench, browser=browser)


@pytest.mark.timeout(600)  # it is the first, so it also starts both machines
def test_a_campaign_runs_on_both_hosts_after_postgresql_has_crashed(lab, until):
    lab.server.postgres.stop()
    assert lab.server.complaint("postgres")
    assert "answered 500" in lab.server.complaint("api")
    lab.server.postgres.start()
    until(lambda: [board["state"] for board in lab.browser.get("/boards").json()] == ["idle"] * 2)

    commands = ["boardyard metric answer $((6 * 7)) count"]
    spec = {"name": "both", "experiment": "shell", "params": {"commands": commands}, "repeats": 2}
    (lab.server.folder / "both.yaml").write_text(json.dumps(spec))
    results = json.loads(boardyard(lab.server, "run", "both.yaml", "--json"))
    assert {run["board"]: run["metrics"]["answer"]["value"] for run in results["runs"]} == {
        "near": 42,
        "far": 42,
    }
    with psycopg.connect(lab.server.postgres.url("boardyard")) as database:
        assert database.execute("SELECT state FROM runs").fetchall() == [("passed",)] * 2
    for machine, volume, board in (
        (lab.server, "virtual-host", "near"),
        (lab.bench, "lab-host", "far"),
    ):
        switched = (machine.volume(volume) / "host/power.jsonl").read_text().splitlines()
        assert {json.loads(line)["board"] for line in switched} == {board}
    until(lambda: len(lab.browser.get("/power").json()["boards"]) == 2)


def test_the_apis_container_has_all_that_a_backup_needs(lab):
    boardyard(lab.server, "backup", "lab.tar")
    with tarfile.open(lab.server.folder / "lab.tar") as backup:
        assert {"tables", "blobs", "series"} <= {name.split("/")[0] for name in backup.getnames()}


def test_the_api_knows_that_the_proxy_spoke_tls(lab):
    assert [cookie.secure for cookie in lab.browser.cookies.jar] == [True]


def test_redis_needs_its_password(lab):
    stranger = redis.Redis("127.0.0.1", lab.server.published("redis"), retry=None)
    with stranger, pytest.raises(redis.AuthenticationError):
        stranger.ping()
    refused = lab.server.exec("redis", "boardyard", "serve", "redis", "--password=")
    assert "needs a password" in refused.stderr


def test_a_lab_hosts_exporter_offers_its_own_hardware_too(lab):
    [address] = lab.bench.exec("host-agent", "printenv", "BOARDYARD_COORDINATOR").stdout.split()
    listed = lab.bench.exec("host-agent", "labgrid-client", "resources", LG_COORDINATOR=address)
    assert "bench/bench-pi/NetworkPowerPort" in listed.stdout
    assert "near" not in listed.stdout


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ({"BOARDYARD_WORKER_TOKEN": "mistyped"}, "refuses BOARDYARD_WORKER_TOKEN"),
        ({"SSL_CERT_FILE": ""}, "CERTIFICATE_VERIFY_FAILED"),
    ],
)
def test_a_health_check_says_which_setting_is_wrong(lab, setting, complaint):
    assert complaint in lab.bench.complaint("host-worker", **setting)


def test_a_worker_with_another_hosts_token_says_so(lab):
    command = lab.bench.services["host-worker"]["command"]
    done = lab.bench.exec("host-worker", *command, BOARDYARD_HOST="other")
    assert "only for the lab host bench. Check BOARDYARD_HOST" in done.stderr
    assert "Traceback" not in done.stderr


def test_each_health_check_fails_once_its_service_has_stopped(lab):
    users_first = ["worker", "agent", "exporter", "boards", "coordinator", "proxy", "api"]
    for name in [*users_first, "influxdb", "redis"]:
        lab.server.stop(name)
        complaint = lab.server.complaint(name)
        assert complaint, name
        assert "Traceback" not in complaint
