# SPDX-License-Identifier: Apache-2.0
"""What can be known of the containers without an engine."""

import re
import subprocess
import tomllib
from pathlib import Path

import pytest

from boardyard.supervision.exports import with_resources
from boardyard_lab.inventory import load_inventory
from boardyard_schemas.problems import BadInputError

SECRETS = ("REDIS_PASSWORD", "POSTGRES_PASSWORD", "ADMIN_TOKEN", "WORKER_TOKEN")


@pytest.fixture(scope="module")
def config(compose, server_env):
    return compose(server_env, COMPOSE_PROFILES="server,tls,lab-host")


@pytest.fixture(scope="module")
def services(config):
    return config["services"]


@pytest.fixture(scope="module")
def dockerfile(checkout):
    return (checkout / "deploy/Dockerfile").read_text()


@pytest.fixture(scope="module")
def stages(dockerfile):
    """Each stage's base and its instructions, by name."""
    found = re.findall(r"^FROM (\S+) AS (\S+)\n((?:(?!FROM ).*\n)*)", dockerfile, re.MULTILINE)
    return {name: (base, body) for base, name, body in found}


def read_secrets(env_file):
    settings = dict(re.findall(r"^(\w+)=(.*)", env_file.read_text(), re.MULTILINE))
    return [settings[name] for name in SECRETS]


def copied_by(instructions):
    lines = re.findall(r"^COPY (?!--from)(?:--\S+ )?(.*) \S+$", instructions, re.MULTILINE)
    return [Path(source) for line in lines for source in line.split()]


def lies_in(path, folders):
    return any(Path(path).is_relative_to(folder) for folder in folders)


def test_there_is_no_default_password(checkout, compose, tmp_path):
    (tmp_path / "empty").touch()
    for env_file in (tmp_path / "empty", checkout / ".env.example"):
        with pytest.raises(ValueError, match="Run deploy/make-env first"):
            compose(env_file, COMPOSE_PROFILES="server")
    assert read_secrets(checkout / ".env.example") == [""] * 4
    text = (checkout / "docker-compose.yml").read_text()
    assert not re.search(r"(PASSWORD|TOKEN):?-[^}]", text)


def test_secrets_are_new_private_and_never_overwritten(checkout, server_env, tmp_path):
    make_env = [checkout / "deploy/make-env", tmp_path / ".env"]
    subprocess.run(make_env, check=True, capture_output=True)
    secrets = read_secrets(tmp_path / ".env")
    assert all(re.fullmatch("[0-9a-f]{48}", secret) for secret in secrets)
    assert len({*secrets, *read_secrets(server_env)}) == 8
    assert (tmp_path / ".env").stat().st_mode & 0o777 == 0o600
    assert subprocess.run(make_env, capture_output=True).returncode == 2
    assert read_secrets(tmp_path / ".env") == secrets


def test_the_example_lists_every_setting_with_its_default(checkout):
    text = (checkout / "docker-compose.yml").read_text()
    used = dict(re.findall(r"\$\{(\w+)(?::-([^}]*))?", text))
    listed = re.findall(r"^#?(\w+)=(.*)", (checkout / ".env.example").read_text(), re.MULTILINE)
    assert dict(listed) == used | {"COMPOSE_PROFILES": "server"}


def test_no_secret_is_in_a_command_and_workers_get_only_their_own(services, server_env):
    _, postgres_password, admin_token, worker_token = secrets = read_secrets(server_env)

    def knowing(secret):
        return {name for name, service in services.items() if secret in str(service)}

    assert knowing(postgres_password) == {"postgres", "api"}
    assert knowing(admin_token) == {"api", "builder"}
    assert knowing(worker_token) == {"api", "agent", "worker"}
    commands = str([(each["command"], each.get("healthcheck")) for each in services.values()])
    assert not any(secret in commands for secret in secrets)


def test_only_loopback_is_published_and_what_has_no_password_is_private(config, services):
    published = {
        name: port["host_ip"] for name, each in services.items() for port in each.get("ports", ())
    }
    assert published == dict.fromkeys(["api", "redis", "proxy"], "127.0.0.1")
    for name in ("coordinator", "boards", "exporter", "influxdb", "postgres"):
        assert all(config["networks"][each].get("internal") for each in services[name]["networks"])
    on_the_machines_network = [each for each in services.values() if "network_mode" in each]
    assert len(on_the_machines_network) == 5
    assert "--bind" not in str([each["command"] for each in on_the_machines_network])


def test_every_image_is_pinned(services, stages):
    images = [each["image"] for each in services.values() if "image" in each]
    images += [base for base, _ in stages.values() if base not in stages]
    assert len(images) == 4
    assert all(re.fullmatch(r"[a-z]+:\d+(\.\d+)+-[a-z-]+", image) for image in images)


def test_every_lasting_service_is_checked_restarted_and_has_a_volume(services):
    for name, service in services.items():
        if name != "builder":
            assert service["healthcheck"]["test"], name
            assert service["restart"] == "unless-stopped", name
            kept = [mount["target"] for mount in service["volumes"] if mount["type"] == "volume"]
            assert kept == [service["environment"].get("BOARDYARD_HOME", *kept)], name


def test_our_images_do_not_run_as_root(services, stages):
    users = {
        name: re.findall(r"^USER (\d+)", stages[each["build"]["target"]][1], re.MULTILINE)[-1]
        for name, each in services.items()
        if "build" in each
    }
    assert "0" not in users.values()
    assert users["worker"] != users["api"]
    assert not any(each.get("privileged") for each in services.values())
    assert all(each["cap_drop"] == ["ALL"] for each in services.values())


@pytest.mark.parametrize("prefix", ["", "host-"])
def test_an_agent_can_fence_its_workers_processes(services, prefix):
    agent, worker, boards = (services[prefix + part] for part in ("agent", "worker", "boards"))
    assert agent["pid"] == worker["pid"] == "host"
    assert agent["volumes"][0] == worker["volumes"][0] == boards["volumes"][0]


def test_a_lab_host_has_usb_and_udev(services):
    for name in ("host-exporter", "host-agent", "host-worker"):
        assert {"/dev", "/run/udev"} <= {mount["source"] for mount in services[name]["volumes"]}
        assert "c 189:* rw" in services[name]["device_cgroup_rules"]


def test_every_path_that_is_built_from_or_mounted_exists(checkout, services):
    for service in services.values():
        if build := service.get("build"):
            assert Path(build["context"], build["dockerfile"]) == checkout / "deploy/Dockerfile"
        for mount in service.get("volumes", ()):
            if mount["type"] == "bind" and mount["source"] not in ("/dev", "/run/udev"):
                assert Path(mount["source"]).exists()


def test_every_copied_path_exists_and_is_let_into_the_build(checkout, dockerfile):
    rules = (checkout / ".dockerignore").read_text().splitlines()
    let_in = [rule[1:] for rule in rules if rule.startswith("!")]
    sources = copied_by(dockerfile)
    assert len(sources) > 15
    assert [path for path in sources if not (checkout / path).exists()] == []
    assert [path for path in sources if not lies_in(path, let_in)] == []
    assert "*" in rules
    assert not lies_in(".env", let_in)


def test_all_that_the_wheel_holds_is_copied(checkout, stages):
    project = tomllib.loads((checkout / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    shipped = re.findall(r'^    "(.*)": ', (checkout / "hatch_build.py").read_text(), re.MULTILINE)
    copied = copied_by(stages["package"][1])
    assert [path for path in packages + shipped if not lies_in(path, copied)] == ["frontend/dist"]


def test_the_lab_hosts_example_loads_and_clashes_with_nothing(checkout):
    folder = checkout / "deploy/lab-host"
    ours = {board.name for board in load_inventory(folder / "boards.yaml").boards}
    servers = load_inventory(checkout / "lab/inventory/virtual.yaml").boards
    assert ours.isdisjoint(board.name for board in servers)
    assert with_resources("{}", folder / "exporter.yaml", name="h", hostname="h") == "{}\n"


def test_an_exported_group_may_not_hide_a_virtual_board(checkout):
    file = checkout / "lab/inventory/raspberry-pi/exporter.yaml"
    with pytest.raises(BadInputError, match=r"rpi3-1.*A virtual board has this name"):
        with_resources('{"rpi3-1": {}}', file, name="h", hostname="h")
